package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Specials says which operations a value supports. Python looks their methods up on the value's class.
type Specials struct{ *Evaluator }

// Holder returns the value as an instance: for a class, one of its metaclass. What cannot be told is unknown.
func (e Specials) Holder(t *types.Type) *types.Type {
	switch {
	case t.Kind == types.Instance || t.Kind == types.ModuleObject:
		return t
	case t.Kind == types.FunctionObject && !t.Has(types.Decorated) && (!t.Func.File.Stub || t.Func.File.Origin == schema.InStdlib):
		return types.Standard(t.Func.File.Runtime, "types.FunctionType", types.Exact)
	case t.Kind == types.ClassObject && t.Has(types.Exact) && t.Class.Scope != nil && !world.HasGap(e.Classes.Order(t.Class)) &&
		(!t.Class.File.Stub || t.Class.File.Name == "builtins") && !e.Classes.metaclassOf(t.Class).IsGap():
		return types.ExactInstance(e.Classes.metaclassOf(t.Class))
	default:
		return types.Anything
	}
}

// Has reports whether a value has a special method, or may have it for all that is known.
func (e Specials) Has(t *types.Type, method string) bool {
	if t.Kind == types.ClassObject && (method == "__call__" || method == "__getitem__" && e.mayBeGeneric(t.Class)) {
		return true
	}
	if t = e.Holder(t); t.Kind != types.Instance {
		return !t.IsKnown()
	}
	if owner := e.Classes.Owner(t, method); owner != nil && owner.Qualname != "builtins.object" {
		return true
	}
	switch method {
	case "__lt__", "__le__", "__gt__", "__ge__":
		return slices.ContainsFunc(e.Classes.Order(t.Class), e.generatesOrder)
	case "__await__":
		// types.coroutine makes a generator awaitable without changing its class.
		return e.Classes.InheritsNamed(t.Class, "typing.Generator")
	default:
		return false
	}
}

// Disowns reports whether a value's class sets a special method to None, which also rules out those that could serve for it.
func (e Specials) Disowns(t *types.Type, method string) bool {
	if t.Kind != types.Instance {
		return false
	}
	owner := e.Classes.Owner(t, method)
	return owner != nil && owner.Scope != nil && !owner.File.Stub && owner.File.Kind(owner.Assigned(method)) == syntax.NoneLiteral && len(owner.Own()[method].Symbol.Bindings) == 1
}

// HasNumberedItems reports whether a value's subscripts are those of a built-in sequence.
func (e Specials) HasNumberedItems(t *types.Type, method string) bool {
	if t.Kind != types.Instance {
		return false
	}
	owner := e.Classes.Owner(t, method)
	return owner != nil && owner.File.Name == "builtins" && e.Classes.InheritsNamed(owner, "typing.Sequence") && (owner == t.Class || !t.Class.File.Stub)
}

// mayBeGeneric is true of any class of a library, since such packages as django-stubs-ext make those generic.
func (e Specials) mayBeGeneric(class *world.Class) bool {
	return slices.ContainsFunc(e.Classes.Order(class), func(c *world.Class) bool {
		return c.Qualname != "builtins.object" && (c.File.Origin != schema.InProject || c.File.Stub || c.Scope == nil || c.Own()["__class_getitem__"] != nil ||
			c.File.Kid(c.Node, 2) != syntax.None || slices.ContainsFunc(c.Arguments(), func(base syntax.ID) bool { return c.File.Kind(base) == syntax.Subscript }))
	})
}

func (e Specials) generatesOrder(c *world.Class) bool {
	if c.IsGap() || c.Scope == nil {
		return false
	}
	d := e.Decorators.DecorationOf(c)
	return slices.Contains(d.Names, "__lt__") || d.Fields != syntax.None && (d.Style != DataclassStyle || DecoratorOption(c.File, d.Fields, "order") != syntax.None || strings.Contains(c.File.Text(d.Fields), "**"))
}

// Takes reports whether a value's special method may accept an operand. Only the declarations of some
// modules of the standard library are trusted to say that it does not.
func (e Specials) Takes(t *types.Type, method string, operand *types.Type) bool {
	if !e.Has(t, method) {
		return false
	}
	t, operand = e.Holder(t), e.Holder(operand)
	if t.Kind != types.Instance || operand.Kind != types.Instance || !IsStrict(t) || t.Class == operand.Class && method != "__getitem__" && method != "__setitem__" {
		return true
	}
	bound := e.Quick().Members.Attribute(t, method)
	return bound.Kind != types.FunctionObject || e.Overloads.takes(bound, types.Of(operand.Class, operand.Flags&types.Exact))
}

// IsStrict reports whether an instance's class is one whose operators take just what they declare.
func IsStrict(t *types.Type) bool {
	return t.Kind == types.Instance && t.Class.File.Origin == schema.InStdlib && slices.Contains(library.Known().Strict, world.TopOf(t.Class.File.Name))
}

// OperatorMethods returns the special methods that an operator tries on its left and on its right operand.
func OperatorMethods(op syntax.Op) (left, right string) {
	switch op {
	case syntax.OpLt:
		return "__lt__", "__gt__"
	case syntax.OpLtEq:
		return "__le__", "__ge__"
	case syntax.OpGt:
		return "__gt__", "__lt__"
	case syntax.OpGtEq:
		return "__ge__", "__le__"
	default:
		return operatorMethods[op][0], operatorMethods[op][1]
	}
}

var operatorMethods = func() (all [syntax.OpMinus + 1][2]string) {
	for op := range all {
		name := operatorName(syntax.Op(op))
		all[op] = [2]string{"__" + name + "__", "__r" + name + "__"}
	}
	return all
}()

// Length returns how many items a tuple is known to have, or -1.
func (e Specials) Length(t *types.Type) int {
	switch {
	case t.Kind != types.Instance:
		return -1
	case t.Has(types.Fixed):
		// People write tuple[int] for any number of them.
		if len(t.Args) < 2 && !t.Has(types.Exact) {
			return -1
		}
		return len(t.Args)
	case !e.Classes.HierarchyOf(t.Class).NamedTuple || t.Class.File.Stub || t.Class.Own()["__iter__"] != nil:
		return -1
	case t.Class.Scope == nil:
		return len(t.Class.Own())
	default:
		return len(claims(e).annotatedFields(t.Class))
	}
}

// IsCoroutine reports whether a value is what an async def returns.
func IsCoroutine(t *types.Type) bool {
	return t.Has(types.Exact) && t.IsInstanceOf("types.CoroutineType")
}
