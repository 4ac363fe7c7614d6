package infer

import (
	"slices"
	"strings"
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
	// variable is the type variable Var.
	variable
	// callable is declared as Callable, and returns Inner.
	callable
	// property is an attribute computed by the function Inner.
	property
	// form is a value such as `Optional[int]` that stands for the type Inner.
	form
	// special is the special form of typing named by text.
	special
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
	// fixed marks a tuple whose Args are its elements.
	fixed
	staticMethod
	classMethod
	// anyArguments marks a function whose decorators may have changed its parameters.
	anyArguments
	// anyResult marks a function whose decorators may have changed its result.
	anyResult
	// managed marks a generator made into a context manager.
	managed
	// override marks a subclass's version of the method that was looked up.
	override
	decorated
	// StandIn marks a proxy that a declaration passes off as another class: only its own members count.
	StandIn
	// keywordOnlyMarker, classVariable and typeGuard come from the annotations of those names.
	keywordOnlyMarker
	classVariable
	typeGuard
)

// Type is what is known about a value. It never changes.
type Type struct {
	Kind   Kind
	depth  uint8
	Flags  Flags
	Class  *Class
	Args   []*Type
	Inner  *Type
	Func   *Function
	Module *Module
	Var    *TypeVar
	// text holds a special form's name, or a Literal's values, each between NULs.
	text string
}

var (
	unknown = &Type{Kind: Unknown}
	never   = &Type{Kind: Never}
)

// Limits that keep types small, whatever the code does.
const (
	widestUnion    = 24
	deepestType    = 5
	longestLiteral = 2000
)

// Has reports whether the type has any of the flags.
func (t *Type) Has(flags Flags) bool { return t.Flags&flags != 0 }

func (t *Type) with(flags Flags) *Type { return t.reflag(t.Flags | flags) }

func (t *Type) without(flags Flags) *Type { return t.reflag(t.Flags &^ flags) }

func (t *Type) reflag(flags Flags) *Type {
	if flags == t.Flags || t.Kind == Unknown || t.Kind == Never {
		return t
	}
	if t.Kind == Instance && t.Args == nil && t.text == "" && flags <= Exact|Self|Inferred {
		return t.Class.instance(flags)
	}
	changed := *t
	changed.Flags = flags
	return &changed
}

func (t *Type) withInner(inner *Type) *Type {
	changed := *t
	changed.Inner = inner
	return &changed
}

func (t *Type) withArgs(args []*Type) *Type {
	changed := *t
	changed.Args, changed.depth = args, 0
	for _, arg := range args {
		changed.depth = max(changed.depth, arg.depth+1)
	}
	if changed.depth > deepestType {
		changed.Args, changed.depth, changed.Flags = nil, 0, t.Flags&^fixed
	}
	return &changed
}

func argAt(args []*Type, i int) *Type {
	if i < len(args) {
		return args[i]
	}
	return unknown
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

// each applies change to every alternative.
func (t *Type) each(change func(*Type) *Type) *Type {
	switch t.Kind {
	case Never:
		return t
	case Union:
		result := never
		for _, alternative := range t.Args {
			result = union(result, change(alternative))
		}
		return result
	default:
		return change(t)
	}
}

func (t *Type) some(test func(*Type) bool) bool {
	if t.Kind == Union {
		return slices.ContainsFunc(t.Args, test)
	}
	return t.Kind != Never && test(t)
}

func (t *Type) all(test func(*Type) bool) bool {
	return t.Kind != Never && !t.some(func(each *Type) bool { return !test(each) })
}

func (t *Type) keep(test func(*Type) bool) *Type {
	if t.all(test) {
		return t
	}
	return t.each(func(each *Type) *Type {
		if test(each) {
			return each
		}
		return never
	})
}

func isUnknown(t *Type) bool { return t.Kind == Unknown }

func (t *Type) known() *Type { return t.keep(func(each *Type) bool { return each.Kind != Unknown }) }

// IsNone reports whether the type is that of None.
func (t *Type) IsNone() bool { return t.isInstanceOf("types.NoneType") }

func (t *Type) isInstanceOf(qualname string) bool {
	return t.Kind == Instance && t.Class.Qualname == qualname
}

// IsPlaceholder reports whether the value only marks an absence: None or a bare object().
func (t *Type) IsPlaceholder() bool { return t.IsNone() || t.isInstanceOf("builtins.object") }

// orUnknown is for a place that so far holds only placeholders, and so gets its value somewhere unseen.
func (t *Type) orUnknown() *Type {
	if t.Kind == Never || t.all((*Type).IsPlaceholder) {
		return unknown
	}
	return t
}

func (t *Type) inferred() *Type {
	return t.each(func(each *Type) *Type {
		if each.Kind == Instance || each.Kind == ClassObject {
			return each.with(Inferred)
		}
		return each
	})
}

func union(a, b *Type) *Type {
	switch {
	case a == b || b.Kind == Never:
		return a
	case a.Kind == Never:
		return b
	case b.Kind == Union:
		for _, alternative := range b.Args {
			a = union(a, alternative)
		}
		return a
	case a.Kind != Union:
		if merged := merge(a, b); merged != nil {
			return merged
		}
		return &Type{Kind: Union, Args: []*Type{a, b}, depth: max(a.depth, b.depth)}
	}
	for i, alternative := range a.Args {
		if merged := merge(alternative, b); merged == alternative {
			return a
		} else if merged != nil {
			args := slices.Clone(a.Args)
			args[i] = merged
			return &Type{Kind: Union, Args: args, depth: max(a.depth, merged.depth)}
		}
	}
	if len(a.Args) >= widestUnion && b.Kind != Unknown {
		return union(a, unknown)
	}
	return &Type{Kind: Union, Args: append(slices.Clip(a.Args), b), depth: max(a.depth, b.depth)}
}

func unionOf(types []*Type) *Type {
	result := never
	for _, each := range types {
		result = union(result, each)
	}
	return result
}

// merge returns one type that covers two of the same class, function or module, and otherwise nil.
func merge(a, b *Type) *Type {
	switch {
	case a == b:
		return a
	case a.Kind != b.Kind || a.Class != b.Class || a.Func != b.Func || a.Module != b.Module || a.Var != b.Var:
		return nil
	case a.Class != nil && a.Kind != Super:
		return mergeSameClass(a, b)
	case a.text != b.text || a.Flags&^override != b.Flags&^override || (a.Inner == nil) != (b.Inner == nil):
		return nil
	case a.Inner == b.Inner:
		return a
	case a.Kind == FunctionObject && a.Inner.Class != b.Inner.Class:
		return a
	default:
		return a.withInner(union(a.Inner, b.Inner))
	}
}

func mergeSameClass(a, b *Type) *Type {
	merged := a.reflag(a.Flags&b.Flags | (a.Flags|b.Flags)&Inferred)
	if a.text != b.text {
		changed := *merged
		changed.text = ""
		if a.text != "" && b.text != "" && len(a.text) < longestLiteral {
			changed.text = a.text + b.text
		}
		merged = &changed
	}
	if slices.Equal(a.Args, b.Args) {
		return merged
	}
	left, right := a.Args, b.Args
	if a.Has(fixed) != b.Has(fixed) || len(left) != len(right) {
		merged, left, right = merged.without(fixed), a.typeArguments(), b.typeArguments()
	}
	args := make([]*Type, max(len(left), len(right)))
	for i := range args {
		args[i] = union(argAt(left, i), argAt(right, i))
	}
	return merged.withArgs(args)
}

// typeArguments returns Args as the class declares them: for a fixed tuple, one.
func (t *Type) typeArguments() []*Type {
	if t.Has(fixed) {
		return []*Type{unionOf(t.Args)}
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
