package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (e Dynamic) MetaclassOpenings(metaclass *world.Class) []Opening {
	var openings []Opening
	var explained []*world.Class
	for _, c := range e.Classes.Order(metaclass) {
		if known := c.Known; known != nil && known.Closed {
			explained = append(explained, e.Classes.Order(c)...)
		}
		switch {
		case slices.Contains(explained, c) || !c.IsGap() && c.File.Origin == schema.InStdlib:
		case c.IsGap() || c.File.Stub || c.Scope == nil || c.Own()["__prepare__"] != nil:
			openings = append(openings, anyName(schema.OpenMetaclass, c.Place)...)
		default:
			openings = append(openings, openingsFor(schema.OpenMetaclass, c.Place, types.ClassObject, e.Patterns.servedByClass(c))...)
			openings = append(openings, openingsFor(schema.OpenMetaclass, c.Place, types.Unknown, e.namesSetByMetaclass(c))...)
		}
	}
	return openings
}

func (e Dynamic) namesSetByMetaclass(metaclass *world.Class) []string {
	f := metaclass.File
	var names []string
	for _, write := range f.Within(metaclass.Node) {
		if !AddsNoNames(f, write) {
			names = append(names, e.Patterns.WrittenNames(f, write)...)
		}
	}
	if initializer := e.Classes.Method(metaclass, "__init__"); initializer != nil && initializer.Class == metaclass {
		names = append(names, e.Patterns.namesSetByHelpers(initializer)...)
	}
	creator := e.Classes.Method(metaclass, "__new__")
	if creator == nil || creator.Class != metaclass {
		return names
	}
	for _, value := range creator.ReturnValues() {
		if f.Kind(value) == syntax.Name {
			names = append(names, e.Patterns.namesSetOn(creator, f.Text(value), Escape{})...)
		}
	}
	if len(creator.Params) < 4 || creator.Params[3].Kind > syntax.ParamNormal {
		return names
	}
	bases, namespace := creator.Params[2].Name, creator.Params[3].Name
	handedOn := false
	for _, use := range creator.Uses(namespace) {
		patterns, passed := namespaceUse(f, use)
		names, handedOn = append(names, patterns...), handedOn || passed
	}
	if !handedOn || len(creator.Body().Own(bases).Bindings) > 1 {
		names = append(names, "*")
	}
	return names
}

// namespaceUse returns the names that one use of a metaclass's namespace may add, and whether it makes the class from it.
func namespaceUse(f *world.File, use syntax.ID) (patterns []string, handedOn bool) {
	parent := f.Parent(use)
	switch method := python.LastName(f.Tree, parent); {
	case method == "update" && python.IsCallee(f.Tree, parent):
		for _, argument := range f.Kids(f.Parent(parent))[1:] {
			if patterns = append(patterns, "*"); f.Kind(argument) == syntax.Keyword {
				patterns[len(patterns)-1] = f.Text(f.Kid(argument, 0))
			}
		}
		return patterns, false
	case f.Has(use, syntax.FlagStore), method == "update":
		return []string{"*"}, false
	case f.Kind(parent) == syntax.Subscript && f.Has(parent, syntax.FlagStore):
		return []string{python.NamePattern(f.Tree, f.Kid(parent, 1))}, false
	case method == "setdefault":
		return []string{python.NamePattern(f.Tree, f.Kid(f.Parent(parent), 1))}, false
	case f.Kind(parent) != syntax.Call && f.Kind(parent) != syntax.Keyword:
		return nil, false
	}
	switch callee := python.CalleeName(f.Tree, parent); {
	case strings.Contains(callee, "new") && f.Kid(parent, 4) == use:
		return nil, true
	case callee == "list" || callee == "sorted" || callee == "len":
		return nil, false
	default:
		return []string{"*"}, false
	}
}
