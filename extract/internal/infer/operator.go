package infer

import (
	"strconv"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Operators evaluates arithmetic, subscripts, iteration and await.
type Operators struct{ *Evaluator }

func operatorName(op syntax.Op) string {
	return [...]string{
		syntax.OpAdd: "add", syntax.OpSub: "sub", syntax.OpMul: "mul", syntax.OpMatMul: "matmul", syntax.OpDiv: "truediv",
		syntax.OpFloorDiv: "floordiv", syntax.OpMod: "mod", syntax.OpPow: "pow", syntax.OpLShift: "lshift", syntax.OpRShift: "rshift",
		syntax.OpBitOr: "or", syntax.OpBitXor: "xor", syntax.OpBitAnd: "and", syntax.OpInvert: "invert", syntax.OpPlus: "pos", syntax.OpMinus: "neg",
	}[op]
}

// binary evaluates a BinOp or an AugAssign.
func (e Operators) binary(f *world.File, node syntax.ID, left *types.Type, rightNode syntax.ID) *types.Type {
	op := f.Op(node)
	if op == syntax.OpBitOr && f.Kind(node) == syntax.BinOp && left.Some(denotesType) {
		return &types.Type{Kind: types.Form, Inner: e.Annotation(f, node)}
	}
	name := operatorName(op)
	return e.Concrete(left).Each(func(left *types.Type) *types.Type {
		if left.Kind != types.Instance || left.IsNone() {
			return types.Anything
		}
		if op == syntax.OpMod && (left.IsInstanceOf("builtins.str") || left.IsInstanceOf("builtins.bytes")) {
			return types.Of(left.Class, 0)
		}
		if f.Kind(node) == syntax.AugAssign && e.Classes.ClassHas(left.Class, "__i"+name+"__") {
			if left.Class.File.Origin == schema.InStdlib {
				return left
			}
			return types.Join(left, e.takenOver(left, name, e.Concrete(e.Value(f, rightNode))))
		}
		return e.Concrete(e.Value(f, rightNode)).Each(func(right *types.Type) *types.Type { return e.operate(left, name, right) })
	}).OrUnknown()
}

// takenOver returns what an in-place operator gives if it yields to its right operand, as an array does to a sparse matrix.
func (e Operators) takenOver(left *types.Type, name string, right *types.Type) *types.Type {
	return right.OrUnknown().Each(func(right *types.Type) *types.Type {
		if !right.IsKnown() && e.IsThorough() {
			if known := e.Libraries.specialResult(left, "__i"+name+"__", []Argument{{value: right}}); known != nil {
				return known
			}
		}
		if right.Kind != types.Instance || right.Class.File.Origin == schema.InStdlib || world.TopOf(right.Class.File.Name) == world.TopOf(left.Class.File.Name) ||
			!e.Classes.ClassHas(right.Class, "__r"+name+"__") {
			return types.Nothing
		}
		return e.Calls.callMethod(right, "__r"+name+"__", left)
	})
}

func (e Operators) operate(left *types.Type, name string, right *types.Type) *types.Type {
	if right.IsNone() {
		return types.Nothing
	}
	if known := e.Libraries.specialResult(left, "__"+name+"__", []Argument{{value: right}}); known != nil {
		return known
	}
	// The first overload of tuple.__add__ would keep only the left side's items.
	if name == "add" && left.Class.Qualname == "builtins.tuple" && right.Kind == types.Instance && e.Classes.Inherits(right.Class, left.Class) {
		return types.Of(left.Class, 0).WithArgs([]*types.Type{types.Join(e.element(left, false), e.element(right, false))})
	}
	// An unknown operand may be an array that takes over the operation.
	if right.Kind != types.Instance && left.Class.File.Origin == schema.InStdlib && name != "truediv" || right.Kind != types.Instance && left.Class.File.Name == "builtins" {
		return types.Anything
	}
	method, result := e.Members.Attribute(left, "__"+name+"__"), types.Nothing
	// Only the standard library is sure to have no operator that is attached later, or takes more than it declares.
	if right.Kind != types.Instance || method.Kind == types.FunctionObject && e.Overloads.takes(method, right) || left.Class.File.Origin != schema.InStdlib {
		result = e.Calls.Call(method, []Argument{{value: right}})
		if right.Kind != types.Instance || right.Class == left.Class || right.Class.File.Origin == schema.InStdlib || !e.Classes.MayHave(right, "__r"+name+"__") {
			return result
		}
	}
	if known := e.Libraries.specialResult(right, "__"+name+"__", []Argument{{value: left}}); known != nil {
		return types.Join(result, known)
	}
	return types.Join(result, e.Calls.callMethod(right, "__r"+name+"__", left))
}

// compared returns the value of a comparison, which only a library's data can tell: a declared bool may be an array.
func (e Operators) compared(f *world.File, node syntax.ID) *types.Type {
	if len(f.Kids(node)) != 2 {
		return types.Anything
	}
	right := []Argument{{Place: f.At(f.Kid(f.Kid(node, 1), 0))}}
	return e.Concrete(e.Value(f, f.Kid(node, 0))).Each(func(left *types.Type) *types.Type {
		if left.Kind == types.Instance {
			if known := e.Libraries.specialResult(left, "__eq__", right); known != nil {
				return known
			}
		}
		return types.Anything
	}).OrUnknown()
}

func (e Operators) subscript(f *world.File, node syntax.ID) *types.Type {
	base, index := e.Value(f, f.Kid(node, 0)), f.Kid(node, 1)
	if base.Kind == types.Form || base.Kind == types.Special {
		return &types.Type{Kind: types.Form, Inner: e.Annotation(f, node)}
	}
	return e.Concrete(base).Each(func(each *types.Type) *types.Type {
		switch {
		case each.IsNone():
			return types.Nothing
		case each.Kind == types.ClassObject && e.Classes.InheritsNamed(each.Class, "enum.Enum"):
			return types.InstanceOf(each)
		case each.Kind == types.ClassObject && len(e.Classes.HierarchyOf(each.Class).params) > 0:
			if denoted := e.Annotation(f, node); denoted.Kind == types.Instance && denoted.Class == each.Class {
				return types.ClassOf(denoted).With(each.Flags)
			}
			return types.Anything
		case each.Kind != types.Instance:
			return types.Anything
		}
		if item := e.literalItem(f, each, index); item != nil {
			return item
		}
		return e.Calls.Call(e.Members.Attribute(each, "__getitem__"), []Argument{{Place: world.Place{File: f, Node: index}}})
	}).OrUnknown()
}

// literalItem returns a tuple's element or a TypedDict's value at a literal index, or nil.
func (e Operators) literalItem(f *world.File, container *types.Type, index syntax.ID) *types.Type {
	if container.Has(types.Fixed) {
		position, err := strconv.Atoi(f.Text(index))
		if position < 0 {
			position += len(container.Args)
		}
		if err == nil && position >= 0 && position < len(container.Args) {
			return container.Args[position]
		}
	}
	if key, ok := f.StringValue(index); ok && e.Classes.HierarchyOf(container.Class).TypedDict {
		for _, c := range e.Classes.Order(container.Class) {
			if member := c.Own()[key]; member != nil && e.Classes.HierarchyOf(c).TypedDict {
				if declared, _ := e.Members.memberAnnotation(c, member); declared != nil {
					return e.Generics.specialize(declared, c, container)
				}
			}
		}
	}
	return nil
}

// element returns what iterating over a value gives.
func (e Operators) element(iterable *types.Type, async bool) *types.Type {
	return e.Concrete(iterable).Each(func(each *types.Type) *types.Type {
		switch {
		case each.IsNone():
			return types.Nothing
		case each.Has(types.Fixed):
			return types.JoinAll(each.Args)
		case async:
			return e.awaited(e.Calls.callMethod(e.Calls.callMethod(each, "__aiter__"), "__anext__"))
		case each.Kind == types.ClassObject:
			if e.Classes.InheritsNamed(each.Class, "enum.Enum") {
				return types.InstanceOf(each)
			}
			return types.Anything
		default:
			return e.Calls.callMethod(e.Calls.callMethod(each, "__iter__"), "__next__")
		}
	}).OrUnknown()
}

func (e Operators) awaited(awaitable *types.Type) *types.Type {
	return e.Concrete(awaitable).Each(func(each *types.Type) *types.Type {
		if each.Kind != types.Instance {
			return types.Anything
		}
		r := each.Class.File.Runtime
		if args, ok := e.Generics.argumentsAs(each, r.StdlibClass("typing.Awaitable")); ok {
			return types.ArgAt(args, 0)
		}
		if generator := e.Calls.callMethod(each, "__await__"); generator.Kind == types.Instance {
			args, _ := e.Generics.argumentsAs(generator, r.StdlibClass("typing.Generator"))
			return types.ArgAt(args, 2)
		}
		return types.Anything
	})
}
