// Package types describes values, and joins them into unions. It evaluates nothing.
package types

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Kind says what sort of thing a Type describes.
type Kind uint8

// Kinds of type.
const (
	// Unknown may be anything.
	Unknown Kind = iota
	// Never has no value: the code is not reached, or the name not bound.
	Never
	// Instance is an instance of Class, with type arguments Args.
	Instance
	// ClassObject is Class itself; without a Class, it is `type[Inner]`.
	ClassObject
	ModuleObject
	// FunctionObject is Func, bound to the receiver Inner if there is one.
	FunctionObject
	// Union is any of Args.
	Union
	// Super is `super()` in a method of Class, whose receiver is Inner.
	Super
	// Variable is the type variable Var.
	Variable
	// Callable is declared as Callable, and returns Inner.
	Callable
	// Property is an attribute computed by the function Inner.
	Property
	// Form is a value such as `Optional[int]` that stands for the type Inner.
	Form
	// Special is the special form of typing named by text.
	Special
)

// Flags qualify a Type.
type Flags uint32

// Flags of a type.
const (
	// Exact rules out subclasses.
	Exact Flags = 1 << iota
	// Self marks a method's own receiver.
	Self
	// Inferred marks what rests on assignments or return statements, not on a declaration.
	Inferred
	// Fixed marks a tuple whose Args are its elements.
	Fixed
	StaticMethod
	ClassMethod
	// AnyArguments marks a function whose decorators may have changed its parameters.
	AnyArguments
	// AnyResult marks a function whose decorators may have changed its result.
	AnyResult
	// Managed marks a generator made into a context manager.
	Managed
	// Override marks a subclass's version of the method that was looked up.
	Override
	Decorated
	// StandIn marks a proxy that a declaration passes off as another class: only its own members count.
	StandIn
	// Maybe marks an alternative that counts only for the names that it has.
	Maybe
	// KeywordOnlyMarker, classVariable and typeGuard come from the annotations of those names.
	KeywordOnlyMarker
	classVariable
	TypeGuard
)

// Type is what is known about a value. It never changes.
type Type struct {
	Kind   Kind
	depth  uint8
	Flags  Flags
	Class  *world.Class
	Args   []*Type
	Inner  *Type
	Func   *world.Function
	Module *world.Module
	Var    *world.TypeVar
	// Literal holds a special form's name, or a Literal's values, each between NULs.
	Literal string
}

var (
	Anything = &Type{Kind: Unknown}
	Nothing  = &Type{Kind: Never}
)

// Limits that keep types small, whatever the code does.
const (
	widestUnion    = 24
	deepestType    = 5
	longestLiteral = 2000
)

// Has reports whether the type has any of the flags.
func (t *Type) Has(flags Flags) bool { return t.Flags&flags != 0 }

func (t *Type) With(flags Flags) *Type { return t.Reflag(t.Flags | flags) }

func (t *Type) Without(flags Flags) *Type { return t.Reflag(t.Flags &^ flags) }

func (t *Type) Reflag(flags Flags) *Type {
	if flags == t.Flags || t.Kind == Unknown || t.Kind == Never {
		return t
	}
	if t.Kind == Instance && t.Args == nil && t.Literal == "" && flags <= Exact|Self|Inferred {
		return Of(t.Class, flags)
	}
	changed := *t
	changed.Flags = flags
	return &changed
}

func (t *Type) WithInner(inner *Type) *Type {
	changed := *t
	changed.Inner = inner
	return &changed
}

func (t *Type) WithArgs(args []*Type) *Type {
	changed := *t
	changed.Args, changed.depth = args, 0
	for _, arg := range args {
		changed.depth = max(changed.depth, arg.depth+1)
	}
	if changed.depth > deepestType {
		changed.Args, changed.depth, changed.Flags = nil, 0, t.Flags&^Fixed
	}
	return &changed
}

func ArgAt(args []*Type, i int) *Type {
	if i < len(args) {
		return args[i]
	}
	return Anything
}

// Alternatives returns the members of a union, or the type alone.
func (t *Type) Alternatives() []*Type {
	switch t.Kind {
	case Union:
		return t.Args
	case Never:
		return nil
	default:
		return []*Type{t}
	}
}

// Each applies change to every alternative.
func (t *Type) Each(change func(*Type) *Type) *Type {
	switch t.Kind {
	case Never:
		return t
	case Union:
		result := Nothing
		for _, alternative := range t.Args {
			result = Join(result, change(alternative))
		}
		return result
	default:
		return change(t)
	}
}

func (t *Type) Some(test func(*Type) bool) bool {
	if t.Kind == Union {
		return slices.ContainsFunc(t.Args, test)
	}
	return t.Kind != Never && test(t)
}

func (t *Type) All(test func(*Type) bool) bool {
	return t.Kind != Never && !t.Some(func(each *Type) bool { return !test(each) })
}

func (t *Type) Keep(test func(*Type) bool) *Type {
	if t.All(test) {
		return t
	}
	return t.Each(func(each *Type) *Type {
		if test(each) {
			return each
		}
		return Nothing
	})
}

func IsUnknown(t *Type) bool { return t.Kind == Unknown }

func (t *Type) Known() *Type { return t.Keep(func(each *Type) bool { return each.Kind != Unknown }) }

// IsNone reports whether the type is that of None.
func (t *Type) IsNone() bool { return t.IsInstanceOf("types.NoneType") }

func (t *Type) IsInstanceOf(qualname string) bool {
	return t.Kind == Instance && t.Class.Qualname == qualname
}

// IsPlaceholder reports whether the value only marks an absence: None or a bare object().
func (t *Type) IsPlaceholder() bool { return t.IsNone() || t.IsInstanceOf("builtins.object") }

// OrUnknown is for a place that so far holds only placeholders, and so gets its value somewhere unseen.
func (t *Type) OrUnknown() *Type {
	if t.Kind == Never || t.All((*Type).IsPlaceholder) {
		return Anything
	}
	return t
}

func (t *Type) Inferred() *Type {
	return t.Each(func(each *Type) *Type {
		if each.Kind == Instance || each.Kind == ClassObject {
			return each.With(Inferred)
		}
		return each
	})
}

// TypeArguments returns Args as the class declares them: for a fixed tuple, one.
func (t *Type) TypeArguments() []*Type {
	if t.Has(Fixed) {
		return []*Type{JoinAll(t.Args)}
	}
	return t.Args
}

// Describe names the type for people.
func (t *Type) Describe() string {
	switch {
	case t.Kind == Union:
		names := make([]string, len(t.Args))
		for i, alternative := range t.Args {
			names[i] = alternative.Describe()
		}
		return strings.Join(names, " | ")
	case t.IsNone():
		return "None"
	case t.Kind == ClassObject && t.Class != nil:
		return "type[" + t.Class.Qualname + "]"
	case t.Class != nil:
		return t.Class.Qualname
	case t.Module != nil:
		return t.Module.Name
	case t.Func != nil:
		return t.Func.Qualname()
	default:
		return "?"
	}
}

func (t *Type) OrUnknownIfNever() *Type {
	if t.Kind == Never {
		return Anything
	}
	return t
}

// IsKnown reports whether anything is known about the value.
func (t *Type) IsKnown() bool { return t.Kind != Unknown }

// Origin says where a module, function or class comes from; "" for any other type.
func (t *Type) Origin() schema.Origin {
	switch {
	case t.Module != nil:
		return t.Module.Origin
	case t.Func != nil:
		return t.Func.File.Origin
	case t.Class != nil:
		return t.Class.File.Origin
	default:
		return ""
	}
}
