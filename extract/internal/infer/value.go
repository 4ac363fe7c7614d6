package infer

import (
	"strconv"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
)

// Value returns what is known about the value of an expression.
func (e *Evaluator) Value(f *File, node syntax.ID) *Type {
	r := f.Runtime
	switch f.Kind(node) {
	case syntax.Invalid, syntax.Ellipsis, syntax.Yield, syntax.YieldFrom, syntax.Starred, syntax.TString:
		return unknown
	case syntax.Str, syntax.FString:
		return r.instance("builtins.str", Exact)
	case syntax.Bytes:
		return r.instance("builtins.bytes", Exact)
	case syntax.Int:
		return r.instance("builtins.int", Exact)
	case syntax.Float:
		return r.instance("builtins.float", Exact)
	case syntax.Imaginary:
		return r.instance("builtins.complex", Exact)
	case syntax.True, syntax.False:
		return r.instance("builtins.bool", Exact)
	case syntax.NoneLiteral:
		return r.none()
	case syntax.Slice:
		return r.instance("builtins.slice", Exact)
	default:
	}
	if f.Origin == InStdlib {
		e = e.quick()
	}
	return memo.Get(e.Stack, f.cell(e.mode, node), unknown, func() *Type { return e.evaluate(f, node) })
}

func (e *Evaluator) evaluate(f *File, node syntax.ID) *Type {
	kids := f.Kids(node)
	switch f.Kind(node) {
	case syntax.Name:
		return e.name(f, node)
	case syntax.Attribute:
		return e.attribute(f, node)
	case syntax.Call:
		return e.callAt(f, node)
	case syntax.Subscript:
		return e.subscript(f, node)
	case syntax.Await:
		return e.awaited(e.Value(f, kids[0]))
	case syntax.NamedExpr:
		return e.Value(f, kids[1])
	case syntax.IfExp:
		return union(e.Value(f, kids[1]), e.Value(f, kids[2]))
	case syntax.BoolOp:
		return e.boolean(f, node)
	case syntax.BinOp:
		return e.binary(f, node, e.Value(f, kids[0]), kids[1])
	case syntax.UnaryOp:
		if f.Op(node) == syntax.OpNot {
			return f.Runtime.instance("builtins.bool", Exact)
		}
		return e.callMethod(e.Value(f, kids[0]), "__"+operatorName(f.Op(node))+"__")
	case syntax.Lambda:
		return f.FunctionAt(node).Object()
	case syntax.Compare:
		if op := f.Op(kids[1]); op >= syntax.OpIs && op <= syntax.OpNotIn {
			return f.Runtime.instance("builtins.bool", Exact)
		}
		return unknown
	default:
		return e.collection(f, node)
	}
}

func (e *Evaluator) boolean(f *File, node syntax.ID) *Type {
	kids, result := f.Kids(node), never
	for i, operand := range kids {
		value := e.Value(f, operand)
		if i < len(kids)-1 && f.Op(node) == syntax.OpOr {
			value = value.keep(func(each *Type) bool { return !each.IsNone() })
		}
		result = union(result, value)
	}
	return result
}

// Longer displays are tables of data, whose elements are not worth evaluating.
const longestDisplay = 32

func (e *Evaluator) collection(f *File, node syntax.ID) *Type {
	r, kids := f.Runtime, f.Kids(node)
	switch f.Kind(node) {
	case syntax.Tuple:
		if len(kids) > longestDisplay {
			return r.instance("builtins.tuple", Exact)
		}
		elements := make([]*Type, len(kids))
		for i, kid := range kids {
			if f.Kind(kid) == syntax.Starred {
				return r.instance("builtins.tuple", Exact)
			}
			elements[i] = e.Value(f, kid)
		}
		return r.instance("builtins.tuple", Exact|fixed, elements...)
	case syntax.List:
		return r.instance("builtins.list", Exact, e.displayed(f, node))
	case syntax.Set:
		return r.instance("builtins.set", Exact, e.displayed(f, node))
	case syntax.Dict:
		return r.instance("builtins.dict", Exact)
	case syntax.ListComp:
		return r.instance("builtins.list", Exact, e.Value(f, kids[0]).orUnknown().inferred())
	case syntax.SetComp:
		return r.instance("builtins.set", Exact, e.Value(f, kids[0]).orUnknown().inferred())
	case syntax.DictComp:
		return r.instance("builtins.dict", Exact, e.Value(f, f.Kid(kids[0], 0)).orUnknown().inferred(), unknown)
	case syntax.GeneratorExp:
		if f.Has(kids[1], syntax.FlagAsync) {
			return unknown
		}
		return r.instance("types.GeneratorType", Exact, e.Value(f, kids[0]).orUnknown(), unknown, unknown)
	default:
		return unknown
	}
}

// displayed returns the element type of a list or set display. One that is kept may later get anything.
func (e *Evaluator) displayed(f *File, node syntax.ID) *Type {
	kids := f.Kids(node)
	if kind := f.Kind(f.Parent(node)); kind != syntax.For && kind != syntax.CompFor || len(kids) > longestDisplay {
		return unknown
	}
	result := never
	for _, kid := range kids {
		result = union(result, e.Value(f, kid))
	}
	return result.orUnknown()
}

func operatorName(op syntax.Op) string {
	return [...]string{
		syntax.OpAdd: "add", syntax.OpSub: "sub", syntax.OpMul: "mul", syntax.OpMatMul: "matmul", syntax.OpDiv: "truediv",
		syntax.OpFloorDiv: "floordiv", syntax.OpMod: "mod", syntax.OpPow: "pow", syntax.OpLShift: "lshift", syntax.OpRShift: "rshift",
		syntax.OpBitOr: "or", syntax.OpBitXor: "xor", syntax.OpBitAnd: "and", syntax.OpInvert: "invert", syntax.OpPlus: "pos", syntax.OpMinus: "neg",
	}[op]
}

// binary evaluates a BinOp or an AugAssign.
func (e *Evaluator) binary(f *File, node syntax.ID, left *Type, rightNode syntax.ID) *Type {
	op := f.Op(node)
	if op == syntax.OpBitOr && f.Kind(node) == syntax.BinOp && left.some(denotesType) {
		return &Type{Kind: form, Inner: e.annotation(f, node)}
	}
	name := operatorName(op)
	return e.Concrete(left).each(func(left *Type) *Type {
		if left.Kind != Instance || left.IsNone() {
			return unknown
		}
		if op == syntax.OpMod && (left.isInstanceOf("builtins.str") || left.isInstanceOf("builtins.bytes")) {
			return left.Class.instance(0)
		}
		if f.Kind(node) == syntax.AugAssign && e.ClassHas(left.Class, "__i"+name+"__") {
			return left
		}
		return e.Concrete(e.Value(f, rightNode)).each(func(right *Type) *Type { return e.operate(left, name, right) })
	}).orUnknown()
}

func (e *Evaluator) operate(left *Type, name string, right *Type) *Type {
	if right.IsNone() {
		return never
	}
	// An unknown operand may be an array that takes over the operation.
	if right.Kind != Instance && left.Class.File.Origin == InStdlib && name != "truediv" || right.Kind != Instance && left.Class.File.Name == "builtins" {
		return unknown
	}
	method, result := e.Attribute(left, "__"+name+"__"), never
	if right.Kind != Instance || method.Kind == FunctionObject && e.takes(method, right) {
		result = e.Call(method, []Argument{{value: right}})
		if right.Kind != Instance || right.Class == left.Class || right.Class.File.Origin == InStdlib || !e.mayHave(right, "__r"+name+"__") {
			return result
		}
	}
	return union(result, e.callMethod(right, "__r"+name+"__", left))
}

func (e *Evaluator) subscript(f *File, node syntax.ID) *Type {
	base, index := e.Value(f, f.Kid(node, 0)), f.Kid(node, 1)
	if base.Kind == form || base.Kind == special {
		return &Type{Kind: form, Inner: e.annotation(f, node)}
	}
	return e.Concrete(base).each(func(each *Type) *Type {
		switch {
		case each.IsNone():
			return never
		case each.Kind == ClassObject && e.inheritsNamed(each.Class, "enum.Enum"):
			return instanceOf(each)
		case each.Kind == ClassObject && len(e.hierarchyOf(each.Class).params) > 0:
			if denoted := e.annotation(f, node); denoted.Kind == Instance && denoted.Class == each.Class {
				return classOf(denoted).with(each.Flags)
			}
			return unknown
		case each.Kind != Instance:
			return unknown
		}
		if item := e.literalItem(f, each, index); item != nil {
			return item
		}
		return e.Call(e.Attribute(each, "__getitem__"), []Argument{{Place: Place{f, index}}})
	}).orUnknown()
}

// literalItem returns a tuple's element or a TypedDict's value at a literal index, or nil.
func (e *Evaluator) literalItem(f *File, container *Type, index syntax.ID) *Type {
	if container.Has(fixed) {
		position, err := strconv.Atoi(f.Text(index))
		if position < 0 {
			position += len(container.Args)
		}
		if err == nil && position >= 0 && position < len(container.Args) {
			return container.Args[position]
		}
	}
	if key, ok := f.StringValue(index); ok && e.hierarchyOf(container.Class).typedDict {
		for _, c := range e.Order(container.Class) {
			if member := c.Own()[key]; member != nil && e.hierarchyOf(c).typedDict {
				if declared, _ := e.memberAnnotation(c, member); declared != nil {
					return e.specialize(declared, c, container)
				}
			}
		}
	}
	return nil
}

// element returns what iterating over a value gives.
func (e *Evaluator) element(iterable *Type, async bool) *Type {
	return e.Concrete(iterable).each(func(each *Type) *Type {
		switch {
		case each.IsNone():
			return never
		case each.Has(fixed):
			return unionOf(each.Args)
		case async:
			return e.awaited(e.callMethod(e.callMethod(each, "__aiter__"), "__anext__"))
		case each.Kind == ClassObject:
			if e.inheritsNamed(each.Class, "enum.Enum") {
				return instanceOf(each)
			}
			return unknown
		default:
			return e.callMethod(e.callMethod(each, "__iter__"), "__next__")
		}
	}).orUnknown()
}

func (e *Evaluator) awaited(awaitable *Type) *Type {
	return e.Concrete(awaitable).each(func(each *Type) *Type {
		if each.Kind != Instance {
			return unknown
		}
		r := each.Class.File.Runtime
		if args, ok := e.argumentsAs(each, r.class("typing.Awaitable")); ok {
			return argAt(args, 0)
		}
		if generator := e.callMethod(each, "__await__"); generator.Kind == Instance {
			args, _ := e.argumentsAs(generator, r.class("typing.Generator"))
			return argAt(args, 2)
		}
		return unknown
	})
}
