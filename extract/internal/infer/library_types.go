package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// This file applies what libraries.toml says about the types of values.

// named returns the top-level value with a dotted name, as seen from a file.
func (e *Evaluator) named(from *File, dotted string) *Type {
	parts := strings.Split(dotted, ".")
	modules, reached := e.World.Import(from, nil, parts[:len(parts)-1])
	if reached < len(parts)-1 {
		return unknown
	}
	return e.quick().Attribute(ModulesType(modules), parts[len(parts)-1])
}

// libraryType reads a type of libraries.toml for a receiver.
func (e *Evaluator) libraryType(from *File, text string, receiver *Type) *Type {
	if first, rest, several := strings.Cut(text, " | "); several {
		return union(e.libraryType(from, first, receiver), e.libraryType(from, rest, receiver))
	}
	name, argument, generic := strings.Cut(strings.TrimSuffix(text, "]"), "[")
	switch name {
	case "?":
		return unknown
	case "Row":
		return argAt(receiver.Args, 0)
	case "Self":
		return receiver.Class.instance(Inferred)
	}
	instance := e.instancesOf(e.named(from, name)).inferred()
	if generic && instance.Kind == Instance {
		var args []*Type
		for item := range strings.SplitSeq(argument, ", ") {
			args = append(args, e.libraryType(from, item, receiver))
		}
		if name == "builtins.tuple" {
			instance = instance.with(fixed)
		}
		return instance.withArgs(args)
	}
	return instance
}

func (e *Evaluator) libraryTypes(c *Class, texts []string) []*Type {
	types := make([]*Type, len(texts))
	for i, text := range texts {
		types[i] = e.libraryType(c.File, text, nil).without(Inferred)
	}
	return types
}

// libraryAttribute returns the value that a library gives an attribute, or nil. found is what the source says, if anything.
func (e *Evaluator) libraryAttribute(receiver *Type, name string, found *Type) (value *Type) {
	if found != nil && found.Kind != Unknown {
		return nil
	}
	e.knownAncestors(receiver.Class, func(c *Class, known *classKnowledge) bool {
		owner := e.owner(e.Order(receiver.Class), name)
		if known.Anything && owner == nil && !strings.HasPrefix(name, "__") {
			value = c.instance(0)
		} else if text := known.Attributes[name]; text != "" && (owner == nil || e.Inherits(c, owner)) {
			value = e.libraryType(c.File, text, receiver)
		} else if len(known.Keeps) > 0 && owner != nil && owner.assigned(name) != syntax.None {
			value = e.fieldValue(Place{owner.File, owner.assigned(name)}, known, receiver)
		}
		return value != nil
	})
	return value
}

// fieldValue returns what a library makes of a value assigned in a class's body, or nil.
func (e *Evaluator) fieldValue(at Place, known *classKnowledge, receiver *Type) *Type {
	assigned := e.Value(at.File, at.Node)
	if assigned.Kind != Instance {
		return nil
	}
	switch text := known.Values[assigned.Class.Qualname]; {
	case slices.ContainsFunc(known.Keeps, func(name string) bool { return e.inheritsNamed(assigned.Class, name) }):
		return assigned.Class.instance(Inferred).withArgs([]*Type{receiver.Class.instance(Inferred)})
	case text == "" || receiver.Kind != Instance || at.File.Kind(at.Node) != syntax.Call:
		return nil
	case text == "First":
		return e.instancesOf(e.Value(at.File, at.File.Kid(at.Node, 1))).inferred()
	default:
		return e.libraryType(at.File, text, receiver)
	}
}

// libraryResult returns what a library's method gives, or nil.
func (e *Evaluator) libraryResult(callee *Type) *Type {
	owner := callee.Func.Class
	if owner == nil && callee.Func.File.Origin == Installed && slices.Contains(library().Functions.Opaque, callee.Func.Qualname()) {
		return unknown
	}
	if owner == nil || owner.Known == nil || callee.Inner == nil || callee.Inner.Class == nil || owner.Known.Results[callee.Func.Name] == "" {
		return nil
	}
	return e.libraryType(owner.File, owner.Known.Results[callee.Func.Name], callee.Inner)
}

// mayConvert reports whether a validator or converter may keep something else in a field than it declares.
func (e *Evaluator) mayConvert(owner *Class, member *Member, declared *Type, receiver *Class) bool {
	f := owner.File
	if member.Symbol == nil || f.Stub || !e.rewritesBody(owner) {
		return false
	}
	converts := func(text string) bool {
		return slices.ContainsFunc(library().Functions.Converts, func(word string) bool { return strings.Contains(text, word) })
	}
	binding := member.Symbol.Bindings[0]
	if converts(f.Text(f.Parent(binding))) || slices.ContainsFunc(e.Definitions(f, python.Annotation(f.Tree, binding)), func(alias Place) bool {
		return alias.File.Kind(alias.Node) == syntax.Name && converts(alias.File.Text(alias.File.Parent(alias.Node)))
	}) {
		return true
	}
	isEnum := declared.some(func(t *Type) bool { return t.Class != nil && e.inheritsNamed(t.Class, "enum.Enum") })
	return slices.ContainsFunc(e.Order(receiver), func(c *Class) bool {
		if c.IsGap() || c.File.Origin != InProject {
			return false
		}
		text := c.File.Text(c.Node)
		return isEnum && strings.Contains(text, "use_enum_values") ||
			strings.Contains(text, "validator(") && (strings.Contains(text, `"`+member.Name+`"`) || strings.Contains(text, "'"+member.Name+"'"))
	})
}
