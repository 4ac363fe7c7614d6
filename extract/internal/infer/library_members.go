package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// This file applies what libraries.toml says about the names that classes and modules have.

func (e *Evaluator) libraryOpenings(receiver *Type) []string {
	var reasons []string
	class, fetched := receiver.Class, receiver.Kind == Instance && !receiver.Has(Exact|Self)
	e.knownAncestors(class, func(c *Class, known *classKnowledge) bool {
		if known.Anything {
			reasons = append(reasons, OpenByDesign)
		}
		if known.Reads || fetched && slices.ContainsFunc(known.ReadsWhen, func(method string) bool { return e.World.ProjectIndex().Has(python.Spread, method) }) {
			reasons = append(reasons, OpenReads)
		}
		if slices.ContainsFunc(known.OpenWhen, func(word string) bool { return e.mentionedBelow(class, c, word) }) {
			reasons = append(reasons, OpenLibrary)
		}
		return false
	})
	return reasons
}

// mentionedBelow reports whether a word stands in the body of a class, or of one between it and a base.
func (e *Evaluator) mentionedBelow(class, base *Class, word string) bool {
	return slices.ContainsFunc(e.Order(class), func(c *Class) bool {
		if c.IsGap() || e.Inherits(base, c) {
			return false
		}
		found := false
		python.Walk(c.File.Tree, c.Node, func(node syntax.ID) bool {
			found = found || e.spells(c.File, node, word)
			return !found && (c.File.Kind(node) != syntax.FunctionDef || c.File.Text(c.File.Kid(node, 0)) == word)
		})
		return found
	})
}

// spells reports whether a node is the word, or a constant defined with it.
func (e *Evaluator) spells(f *File, node syntax.ID, word string) bool {
	switch f.Kind(node) {
	case syntax.Str:
		text, _ := f.StringValue(node)
		return text == word
	case syntax.Ident:
		return f.Text(node) == word
	case syntax.Name:
		return f.Text(node) == word || !f.Has(node, syntax.FlagStore) && slices.ContainsFunc(e.Definitions(f, node), func(p Place) bool {
			return p.File.Origin == InProject && strings.Contains(p.File.Text(python.AssignedValue(p.File.Tree, p.Node)), word)
		})
	default:
		return false
	}
}

// librarySupplier returns the library class that gives a class a name at run time, or "".
func (e *Evaluator) librarySupplier(receiver *Type, name string, groups []*index.Group) (source string) {
	class := receiver.Class
	e.knownAncestors(class, func(c *Class, known *classKnowledge) bool {
		supplied := known.Attributes[name] != "" || e.listsMember(known, class, name, groups) ||
			slices.Contains(known.Spelt, "quoted") && groups[0].Has(python.Quoted, name) ||
			slices.Contains(known.Spelt, "keyword") && groups[0].Has(python.Keyworded, name) ||
			slices.Contains(known.Spelt, "label") && e.World.labeller(name) != "" || (c.File.Origin != InStdlib || !receiver.Has(Exact)) && !receiver.Has(Self) && e.alikeHas(c.File, known, name)
		if supplied {
			source = c.Qualname
		}
		return supplied
	})
	return source
}

func (e *Evaluator) listsMember(known *classKnowledge, class *Class, name string, groups []*index.Group) bool {
	patterns := known.Members
	for template, pattern := range known.Templates {
		if groups[0].Has(python.Quoted, template) {
			patterns = append(slices.Clip(patterns), pattern)
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return e.fitsTemplate(pattern, name, class, groups) })
}

// fitsTemplate matches a pattern in which {member} is a member of the class, and {class} any class's name in lower case.
func (e *Evaluator) fitsTemplate(pattern, name string, class *Class, groups []*index.Group) bool {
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
			if python.Matches(after, name[end:]) && (hole == "member" && e.ClassHas(class, part) || hole == "class" && anyHas(groups, python.ClassNamed, part)) {
				return true
			}
		}
	}
	return false
}

// isExplained reports whether a file belongs to a library whose effects on the receiver are all listed.
func (e *Evaluator) isExplained(f *File, receiver *Type) bool {
	return receiver.Class != nil && e.knownAncestors(receiver.Class, func(c *Class, known *classKnowledge) bool {
		return known.Closed && topOf(c.File.Name) == topOf(f.Name)
	})
}

// librarySignature returns the constructor of a class that takes, by keyword, just the names that it has.
func (e *Evaluator) librarySignature(class *Class) (signature Signature, known bool) {
	e.knownAncestors(class, func(c *Class, about *classKnowledge) bool {
		initializer := e.owner(e.Order(class), "__init__")
		known = about.Keywords == "members" && c != class && !hasGap(e.Order(class)) && e.Inherits(c, initializer) &&
			!slices.ContainsFunc(e.Order(class), e.generatesInit) && len(e.Openings(class.instance(0), "")) == 0
		return known
	})
	if !known {
		return Signature{}, false
	}
	signature.Definition = class.Place
	if e.knownAncestors(class, func(_ *Class, about *classKnowledge) bool { return about.Positional }) {
		signature.Params = []Param{{Name: "args", Kind: syntax.ParamVarArgs}}
	}
	for _, c := range e.Order(class) {
		for name := range c.Own() {
			if !strings.HasPrefix(name, "__") && keywordTarget(signature.Params, name) < 0 {
				signature.Params = append(signature.Params, Param{Name: name, Kind: syntax.ParamKeywordOnly})
			}
		}
	}
	slices.SortFunc(signature.Params, func(a, b Param) int { return cmp.Or(int(a.Kind)-int(b.Kind), strings.Compare(a.Name, b.Name)) })
	return signature, true
}

// TakesMembers reports whether a signature's keywords are its class's members, which other code may add to.
func (e *Evaluator) TakesMembers(s Signature) bool {
	if s.Class == nil || s.Func != nil {
		return false
	}
	_, known := e.librarySignature(s.Class)
	return known
}

// tableKeys returns the names that a lazy module serves from the dictionaries listed for it.
func (e *Evaluator) tableKeys(f *File, tables []string) []string {
	var names []string
	for _, table := range tables {
		dot := strings.LastIndexByte(table, '.')
		parts := strings.Split(table[:dot], ".")
		modules, reached := e.World.Import(f, nil, parts)
		if reached < len(parts) {
			return anyName()
		}
		places := e.World.globalDefinitions(modules[0].File(), table[dot+1:], 0)
		if len(places) == 0 {
			return anyName()
		}
		keys, ok := python.StringList(places[0].File.Tree, python.AssignedValue(places[0].File.Tree, places[0].Node))
		if !ok {
			return anyName()
		}
		for _, key := range keys {
			// A key is a name, or module:name.
			if module, name, qualified := strings.Cut(key, ":"); !qualified {
				names = append(names, key)
			} else if module == f.Name {
				names = append(names, name)
			}
		}
	}
	return names
}

// FieldOwner returns the instance whose fields a call's keywords must name, going by what is known of
// a library; or nil. With lookup, a keyword may go on after `__`.
func (e *Evaluator) FieldOwner(callee *Type) (owner *Type, lookup bool) {
	if callee.Kind == FunctionObject && callee.Inner != nil && callee.Func.Class != nil && callee.Func.Class.Known != nil {
		if row := argAt(callee.Inner.Args, 0); row.Kind == Instance && slices.Contains(callee.Func.Class.Known.Lookups, callee.Func.Name) {
			return row, true
		}
	}
	if callee.Kind != ClassObject || !callee.Has(Exact) {
		return nil, false
	}
	class := callee.Class
	drops := e.knownAncestors(class, func(c *Class, known *classKnowledge) bool {
		return known.Keywords == "dropped" && e.owner(e.Order(class), "__init__") == c &&
			!slices.ContainsFunc(known.RenamesWhen, func(word string) bool { return e.mentionedBelow(class, c, word) })
	})
	if drops {
		return class.instance(Exact), false
	}
	return nil, false
}

// FieldSupplier returns what may make a name a field of a class, other than its own use as a keyword in such a call; or "".
func (e *Evaluator) FieldSupplier(class *Class, name string, lookup bool) string {
	groups := e.World.groupsOf(class.File)
	if groups[0].Has(python.Quoted, name) || class.File.Origin == Installed && anyHas(groups, python.Quoted, name) {
		return "a string"
	}
	if !lookup {
		return ""
	}
	if e.knownAncestors(class, func(_ *Class, known *classKnowledge) bool { return e.listsMember(known, class, name, groups) }) {
		return "the library"
	}
	return e.World.labeller(name)
}

// labeller returns a module that passes a keyword to something other than a lookup or a class, and so may coin the name; or "".
func (w *World) labeller(name string) string {
	var lookups []string
	for _, known := range library().Class {
		lookups = append(lookups, known.Lookups...)
	}
	for _, f := range w.ProjectFilesWith(python.Keyworded, name) {
		for i := range f.Nodes {
			node := syntax.ID(i)
			if f.Kind(node) != syntax.Keyword || f.Text(f.Kid(node, 0)) != name {
				continue
			}
			if callee := python.CalleeName(f.Tree, f.Parent(node)); !slices.Contains(lookups, callee) && !python.LooksLikeClass(callee) {
				return f.Name
			}
		}
	}
	return ""
}

// alikeHas reports whether the class that libraries return in place of a declared one has a name.
func (e *Evaluator) alikeHas(from *File, known *classKnowledge, name string) bool {
	if known.Alike == "" {
		return false
	}
	imports := e.World.ProjectIndex().Imports()
	if !slices.ContainsFunc(known.AlikeWith, func(top string) bool { return slices.Contains(imports, top) }) {
		return false
	}
	if from.Origin == InStdlib {
		from = &File{Origin: Installed, Runtime: from.Runtime, Context: e.World.rootContext()}
	}
	alike := e.named(from, known.Alike)
	return alike.Kind != ClassObject || e.ClassHas(alike.Class, name)
}

// libraryMakes reports whether a library that the project imports makes names of this shape for its users' classes.
func (w *World) libraryMakes(name string) bool {
	for class, known := range library().Class {
		for _, template := range known.Members {
			pattern := strings.ReplaceAll(strings.ReplaceAll(template, "{member}", "*"), "{class}", "*")
			if pattern != template && pattern != "*" && python.Matches(pattern, name) && slices.Contains(w.ProjectIndex().Imports(), topOf(class)) {
				return true
			}
		}
	}
	return false
}
