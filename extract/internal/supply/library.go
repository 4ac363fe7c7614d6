package supply

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// librarySupplier returns the library class that gives a class a name at run time, and the code that makes it do so.
func (e Finder) librarySupplier(receiver *types.Type, name string, groups []*index.Group) (found Supplier) {
	e.Libraries.KnownAncestors(receiver.Class, func(c *world.Class, known *library.Class) bool {
		mayBeAlike := (c.File.Origin != schema.InStdlib || !receiver.Has(types.Exact)) && !receiver.Has(types.Self)
		if known.Attributes[name] != "" || mayBeAlike && e.alikeHas(c.File, known, name) {
			found = ByClass(schema.ByLibrary, c, name)
		} else {
			found = e.gains(c, receiver.Class, name, groups)
		}
		return found.Kind != ""
	})
	if found.Kind == "" && receiver.Class.File.Origin == schema.InProject {
		return e.mapper(receiver.Class)
	}
	return found
}

// mapper finds the call that maps a plain class onto a table, which often stands far from both the class and its users.
func (e Finder) mapper(class *world.Class) Supplier {
	for _, function := range library.Known().Functions.Maps {
		for _, f := range e.World.ProjectFilesWith(python.Called, function) {
			for i := range f.Scan() {
				call := syntax.ID(i)
				if python.CalleeName(f.Tree, call) == function && e.Value(f, f.Kid(call, 1)).Some(func(t *types.Type) bool {
					return t.Kind == types.ClassObject && t.Class != nil && e.Classes.Inherits(class, t.Class)
				}) {
					return ByCode(schema.ByLibrary, f.At(call))
				}
			}
		}
	}
	return Supplier{}
}

// gains applies what the data on a library's class says about the names of its subclasses.
func (e Finder) gains(base, class *world.Class, name string, groups []*index.Group) Supplier {
	known := base.Known
	patterns := known.Members
	for plugin, pattern := range known.Plugins {
		if slices.Contains(groups[0].Imports(), plugin) {
			patterns = append(slices.Clip(patterns), pattern)
		}
	}
	if slices.ContainsFunc(patterns, func(pattern string) bool { return e.fitsTemplate(pattern, name, class, groups) }) {
		return ByClass(schema.ByLibrary, base, name)
	}
	var at world.Place
	if known.Naming != nil {
		n := namer{e, base, known.Naming}
		if at = n.defaultAccessor(class, name, groups); at.File == nil {
			at = n.requestFor(class, name, groups)
		}
	}
	for _, how := range known.Spelt {
		if at.File == nil {
			at = e.firstMention(groups[:1], speltRoles[how], name)
		}
	}
	if at.File == nil {
		return Supplier{}
	}
	return ByCode(schema.ByLibrary, at)
}

var speltRoles = map[string]python.Role{"quoted": python.Quoted, "keyword": python.Keyworded}

// firstMention returns where some files first use a name in a role, or nowhere.
func (e Finder) firstMention(groups []*index.Group, role python.Role, name string) world.Place {
	for _, group := range groups {
		if paths := group.Files(role, name); len(paths) > 0 {
			return e.World.File(paths[0]).Mention(name)
		}
	}
	return world.Place{}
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
// The installed packages of the files beside it are searched too.
func (e Finder) Field(model *types.Type, name string, lookup bool, beside ...*world.File) Supplier {
	if openings := e.modelOpenings(model, name); len(openings) > 0 {
		return Supplier{schema.ByLibrary, string(openings[0].Kind), openings[0].At}
	}
	class := model.Class
	groups := e.World.GroupsOf(append(beside, class.File)...)
	if lookup {
		// In a class method of an abstract model, the query is on a subclass.
		return cmp.Or(e.librarySupplier(model, name, groups), e.subclassSupplier(model, name))
	}
	// A constructor's keyword may be a field's alias.
	if class.File.Origin != schema.Installed {
		groups = groups[:1]
	}
	if at := e.firstMention(groups, python.Quoted, name); at.File != nil {
		return ByCode(schema.ByLibrary, at)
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
	return slices.ContainsFunc(madeNames(), func(made madeName) bool {
		return python.Matches(made.pattern, name) && slices.Contains(w.ProjectIndex().Imports(), made.library)
	})
}

// madeName is a pattern of the names that a library makes from others.
type madeName struct{ library, pattern string }

var madeNames = sync.OnceValue(func() (all []madeName) {
	for class, known := range library.Known().Class {
		templates := known.Members
		if known.Naming != nil {
			for _, suffix := range known.Naming.Accessors {
				templates = append(slices.Clip(templates), "{class}"+suffix)
			}
		}
		for _, template := range templates {
			if pattern := strings.ReplaceAll(strings.ReplaceAll(template, "{member}", "*"), "{class}", "*"); pattern != template && pattern != "*" {
				all = append(all, madeName{world.TopOf(class), pattern})
			}
		}
	}
	return all
})
