package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// librarySupplier returns the library class that gives a class a name at run time.
func (e Finder) librarySupplier(receiver *types.Type, name string, groups []*index.Group) (found Supplier) {
	class := receiver.Class
	e.Libraries.KnownAncestors(class, func(c *world.Class, known *library.Class) bool {
		supplied := known.Attributes[name] != "" || e.listsMember(known, class, name, groups) ||
			slices.Contains(known.Spelt, "quoted") && groups[0].Has(python.Quoted, name) ||
			slices.Contains(known.Spelt, "keyword") && groups[0].Has(python.Keyworded, name) ||
			slices.Contains(known.Spelt, "label") && labeller(e.World, name).Kind != "" || (c.File.Origin != schema.InStdlib || !receiver.Has(types.Exact)) && !receiver.Has(types.Self) && e.alikeHas(c.File, known, name)
		if supplied {
			found = ByClass(schema.ByLibrary, c, name)
		}
		return supplied
	})
	return found
}

func (e Finder) listsMember(known *library.Class, class *world.Class, name string, groups []*index.Group) bool {
	patterns := known.Members
	for template, pattern := range known.Templates {
		if groups[0].Has(python.Quoted, template) {
			patterns = append(slices.Clip(patterns), pattern)
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return e.fitsTemplate(pattern, name, class, groups) })
}

// fitsTemplate matches a pattern in which {member} is a member of the class, and {class} any class's name in lower case.
func (e Finder) fitsTemplate(pattern, name string, class *world.Class, groups []*index.Group) bool {
	before, rest, templated := strings.Cut(pattern, "{")
	if !templated {
		return python.Matches(pattern, name)
	}
	hole, after, _ := strings.Cut(rest, "}")
	for start := range name {
		if !python.Matches(before, name[:start]) {
			continue
		}
		for end := start + 1; end <= len(name); end++ {
			part := name[start:end]
			if python.Matches(after, name[end:]) && (hole == "member" && e.Classes.ClassHas(class, part) || hole == "class" && world.AnyHas(groups, python.ClassNamed, part)) {
				return true
			}
		}
	}
	return false
}

// isExplained reports whether a file belongs to a library whose effects on the receiver are all listed.
func (e Finder) isExplained(f *world.File, receiver *types.Type) bool {
	return receiver.Class != nil && e.Libraries.KnownAncestors(receiver.Class, func(c *world.Class, known *library.Class) bool {
		return known.Closed && world.TopOf(c.File.Name) == world.TopOf(f.Name)
	})
}

// Field finds what may make a name a field of a model, other than its own use as a keyword in such a call.
func (e Finder) Field(model *types.Type, name string, lookup bool) Supplier {
	if openings := e.Dynamic.Openings(model, name); len(openings) > 0 {
		return Supplier{schema.ByLibrary, string(openings[0].Kind), openings[0].At}
	}
	class := model.Class
	groups := e.World.GroupsOf(class.File)
	if groups[0].Has(python.Quoted, name) || class.File.Origin == schema.Installed && world.AnyHas(groups, python.Quoted, name) {
		return Supplier{schema.ByLibrary, "a string", class.Place}
	}
	if !lookup {
		return Supplier{}
	}
	if e.Libraries.KnownAncestors(class, func(_ *world.Class, known *library.Class) bool { return e.listsMember(known, class, name, groups) }) {
		return ByClass(schema.ByLibrary, class, name)
	}
	return labeller(e.World, name)
}

// labeller finds code that passes a keyword to something other than a lookup or a class, and so may coin the name.
func labeller(w *world.World, name string) Supplier {
	var lookups []string
	for _, known := range library.Known().Class {
		lookups = append(lookups, known.Lookups...)
	}
	for _, f := range w.ProjectFilesWith(python.Keyworded, name) {
		for i := range f.Nodes {
			node := syntax.ID(i)
			if f.Kind(node) != syntax.Keyword || f.Text(f.Kid(node, 0)) != name {
				continue
			}
			if callee := python.CalleeName(f.Tree, f.Parent(node)); !slices.Contains(lookups, callee) && !python.LooksLikeClass(callee) {
				return ByCode(schema.ByLibrary, f.At(node))
			}
		}
	}
	return Supplier{}
}

// alikeHas reports whether the class that libraries return in place of a declared one has a name.
func (e Finder) alikeHas(from *world.File, known *library.Class, name string) bool {
	if known.Alike == "" {
		return false
	}
	imports := e.World.ProjectIndex().Imports()
	if !slices.ContainsFunc(known.AlikeWith, func(top string) bool { return slices.Contains(imports, top) }) {
		return false
	}
	if from.Origin == schema.InStdlib {
		from = &world.File{Origin: schema.Installed, Runtime: from.Runtime, Context: e.World.RootContext()}
	}
	alike := e.Libraries.Named(from, known.Alike)
	return alike.Kind != types.ClassObject || e.Classes.ClassHas(alike.Class, name)
}

// libraryMakes reports whether a library that the project imports makes names of this shape for its users' classes.
func libraryMakes(w *world.World, name string) bool {
	for class, known := range library.Known().Class {
		for _, template := range known.Members {
			pattern := strings.ReplaceAll(strings.ReplaceAll(template, "{member}", "*"), "{class}", "*")
			if pattern != template && pattern != "*" && python.Matches(pattern, name) && slices.Contains(w.ProjectIndex().Imports(), world.TopOf(class)) {
				return true
			}
		}
	}
	return false
}
