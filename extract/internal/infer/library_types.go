package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file applies what the data on libraries says about the types of values.

// Named returns the top-level value with a dotted name, as seen from a file.
func (e Libraries) Named(from *world.File, dotted string) *types.Type {
	parts := strings.Split(dotted, ".")
	modules, reached := e.World.Import(from, nil, parts[:len(parts)-1])
	if reached < len(parts)-1 {
		return types.Anything
	}
	return e.Quick().Members.Attribute(types.OfModules(modules), parts[len(parts)-1])
}

func (e Libraries) libraryTypes(c *world.Class, texts []string) []*types.Type {
	all := make([]*types.Type, len(texts))
	for i, text := range texts {
		all[i] = e.libraryType(c.File, text, nil).Without(types.Inferred)
	}
	return all
}

// libraryAttribute returns the value that a library gives an attribute, or nil. found is what the source says, if anything.
func (e Libraries) libraryAttribute(receiver *types.Type, name string, found *types.Type) (value *types.Type) {
	unknown := found == nil || found.Kind == types.Unknown
	e.KnownAncestors(receiver.Class, func(c *world.Class, known *library.Class) bool {
		if !unknown && (known.Attributes[name] == "" || receiver.Kind != types.Instance) {
			return false
		}
		owner := e.Classes.OwnerIn(e.Classes.Order(receiver.Class), name)
		if known.Anything && owner == nil && !strings.HasPrefix(name, "__") {
			value = types.Of(c, 0)
		} else if text := known.Attributes[name]; text != "" && e.definedInLibrary(receiver.Class, c, name) {
			value = e.choose(text, use{from: c.File, receiver: receiver})
			if value != nil && receiver.Has(types.Maybe) {
				value = flagInstances(value, types.Maybe)
			}
		} else if len(known.Keeps) > 0 && owner != nil && owner.Assigned(name) != syntax.None {
			value = e.fieldValue(world.Place{File: owner.File, Node: owner.Assigned(name)}, known, receiver)
		}
		return value != nil
	})
	return value
}

// fieldValue returns what a library makes of a value assigned in a class's body, or nil.
func (e Libraries) fieldValue(at world.Place, known *library.Class, receiver *types.Type) *types.Type {
	assigned := e.Value(at.File, at.Node)
	if assigned.Kind != types.Instance {
		return nil
	}
	switch text := known.Values[assigned.Class.Qualname]; {
	case slices.ContainsFunc(known.Keeps, func(name string) bool { return e.Classes.InheritsNamed(assigned.Class, name) }):
		return types.Of(assigned.Class, types.Inferred).WithArgs([]*types.Type{types.Of(receiver.Class, types.Inferred)})
	case text == "" || receiver.Kind != types.Instance || at.File.Kind(at.Node) != syntax.Call:
		return nil
	case text == "First":
		return e.Variables.instancesOf(e.Value(at.File, at.File.Kid(at.Node, 1))).Inferred()
	default:
		return e.libraryType(at.File, text, receiver)
	}
}

// mayConvert reports whether a validator or converter may keep something else in a field than it declares.
func (e Libraries) mayConvert(owner *world.Class, member *world.Member, declared *types.Type, receiver *world.Class) bool {
	f := owner.File
	if member.Symbol == nil || f.Stub || !e.Decorators.rewritesBody(owner) {
		return false
	}
	converts := func(text string) bool {
		return slices.ContainsFunc(library.Known().Functions.Converts, func(word string) bool { return strings.Contains(text, word) })
	}
	binding := member.Symbol.Bindings[0]
	if converts(f.Text(f.Parent(binding))) || slices.ContainsFunc(e.Modules.Definitions(f, python.Annotation(f.Tree, binding)), func(alias world.Place) bool {
		return alias.File.Kind(alias.Node) == syntax.Name && converts(alias.File.Text(alias.File.Parent(alias.Node)))
	}) {
		return true
	}
	isEnum := declared.Some(func(t *types.Type) bool { return t.Class != nil && e.Classes.InheritsNamed(t.Class, "enum.Enum") })
	return slices.ContainsFunc(e.Classes.Order(receiver), func(c *world.Class) bool {
		if c.IsGap() || c.File.Origin != schema.InProject {
			return false
		}
		text := c.File.Text(c.Node)
		return isEnum && strings.Contains(text, "use_enum_values") ||
			strings.Contains(text, "validator(") && (strings.Contains(text, `"`+member.Name+`"`) || strings.Contains(text, "'"+member.Name+"'"))
	})
}
