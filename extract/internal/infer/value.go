package infer

import (
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
)

// Value returns what is known about the value of an expression.
func (e *Evaluator) Value(f *world.File, node syntax.ID) *types.Type {
	r := f.Runtime
	switch f.Kind(node) {
	case syntax.Invalid, syntax.Ellipsis, syntax.Yield, syntax.YieldFrom, syntax.Starred, syntax.TString:
		return types.Anything
	case syntax.Str, syntax.FString:
		return types.Standard(r, "builtins.str", types.Exact)
	case syntax.Bytes:
		return types.Standard(r, "builtins.bytes", types.Exact)
	case syntax.Int:
		return types.Standard(r, "builtins.int", types.Exact)
	case syntax.Float:
		return types.Standard(r, "builtins.float", types.Exact)
	case syntax.Imaginary:
		return types.Standard(r, "builtins.complex", types.Exact)
	case syntax.True, syntax.False:
		return types.Standard(r, "builtins.bool", types.Exact)
	case syntax.NoneLiteral:
		return types.None(r)
	case syntax.Slice:
		return types.Standard(r, "builtins.slice", types.Exact)
	default:
	}
	if e.World.Halted() != nil {
		return types.Anything
	}
	e = e.within(f)
	if e.depth > 0 {
		if value := e.Untraced().Value(f, node); !worthTracing(value) {
			return value
		}
	}
	return memo.Get(e.Stack, cell(f, e, node), types.Anything, func() *types.Type {
		f.Enter(node)
		if e.depth > 0 {
			if display := e.displayedSoFar(f, node); display != nil {
				return display
			}
		}
		return e.evaluate(f, node)
	})
}

func (e *Evaluator) evaluate(f *world.File, node syntax.ID) *types.Type {
	kids := f.Kids(node)
	switch f.Kind(node) {
	case syntax.Name:
		return e.nameAt(f, node)
	case syntax.Attribute:
		return e.attributeAt(f, node)
	case syntax.Call:
		return e.Calls.callAt(f, node)
	case syntax.Subscript:
		return e.Operators.subscript(f, node)
	case syntax.Await:
		return e.Operators.awaited(e.Value(f, kids[0]))
	case syntax.NamedExpr:
		return e.Value(f, kids[1])
	case syntax.IfExp:
		return types.Join(e.Value(f, kids[1]), e.Value(f, kids[2]))
	case syntax.BoolOp:
		return e.boolean(f, node)
	case syntax.BinOp:
		return e.Operators.binary(f, node, e.Value(f, kids[0]), kids[1])
	case syntax.UnaryOp:
		if f.Op(node) == syntax.OpNot {
			return types.Standard(f.Runtime, "builtins.bool", types.Exact)
		}
		return e.Calls.callMethod(e.Value(f, kids[0]), "__"+operatorName(f.Op(node))+"__")
	case syntax.Lambda:
		return types.OfFunction(f.FunctionAt(node))
	case syntax.Compare:
		if op := f.Op(kids[1]); op >= syntax.OpIs && op <= syntax.OpNotIn {
			return types.Standard(f.Runtime, "builtins.bool", types.Exact)
		}
		return e.Operators.compared(f, node)
	default:
		return e.collection(f, node)
	}
}

func (e *Evaluator) boolean(f *world.File, node syntax.ID) *types.Type {
	kids, result := f.Kids(node), types.Nothing
	for i, operand := range kids {
		value := e.Value(f, operand)
		if i < len(kids)-1 && f.Op(node) == syntax.OpOr {
			value = value.Keep(func(each *types.Type) bool { return !each.IsNone() })
		}
		result = types.Join(result, value)
	}
	return result
}

// Longer displays are tables of data, whose elements are not worth evaluating.
const longestDisplay = 32

func (e *Evaluator) collection(f *world.File, node syntax.ID) *types.Type {
	r, kids := f.Runtime, f.Kids(node)
	switch f.Kind(node) {
	case syntax.Tuple:
		if len(kids) > longestDisplay {
			return types.Standard(r, "builtins.tuple", types.Exact)
		}
		elements := make([]*types.Type, len(kids))
		for i, kid := range kids {
			if f.Kind(kid) == syntax.Starred {
				return types.Standard(r, "builtins.tuple", types.Exact)
			}
			elements[i] = e.Value(f, kid)
		}
		return types.Standard(r, "builtins.tuple", types.Exact|types.Fixed, elements...)
	case syntax.List:
		return types.Standard(r, "builtins.list", types.Exact, e.displayed(f, node))
	case syntax.Set:
		return types.Standard(r, "builtins.set", types.Exact, e.displayed(f, node))
	case syntax.Dict:
		return types.Standard(r, "builtins.dict", types.Exact)
	case syntax.ListComp:
		return types.Standard(r, "builtins.list", types.Exact, e.Value(f, kids[0]).OrUnknown().Inferred())
	case syntax.SetComp:
		return types.Standard(r, "builtins.set", types.Exact, e.Value(f, kids[0]).OrUnknown().Inferred())
	case syntax.DictComp:
		return types.Standard(r, "builtins.dict", types.Exact, e.Value(f, f.Kid(kids[0], 0)).OrUnknown().Inferred(), types.Anything)
	case syntax.GeneratorExp:
		if waits(f, node) {
			return types.Anything
		}
		return types.Standard(r, "types.GeneratorType", types.Exact, e.Value(f, kids[0]).OrUnknown(), types.Anything, types.Anything)
	default:
		return types.Anything
	}
}

// displayed returns the element type of a list or set display. One that is kept may later get anything.
func (e *Evaluator) displayed(f *world.File, node syntax.ID) *types.Type {
	kids := f.Kids(node)
	if kind := f.Kind(f.Parent(node)); kind != syntax.For && kind != syntax.CompFor || len(kids) > longestDisplay {
		return types.Anything
	}
	result := types.Nothing
	for _, kid := range kids {
		result = types.Join(result, e.Value(f, kid))
	}
	return result.OrUnknown()
}

// Concrete replaces what only stands for a value, such as a type variable, by what is known of that value.
func (e *Evaluator) Concrete(t *types.Type) *types.Type {
	return t.Each(func(each *types.Type) *types.Type {
		switch {
		case each.Kind == types.Variable:
			return e.Generics.upperBound(each.Var)
		case each.Kind == types.ClassObject && each.Class == nil:
			return types.ClassOf(e.Concrete(each.Inner))
		case each.Kind == types.Instance && each.Class.Qualname == "builtins.object" && !each.Has(types.Exact),
			each.IsInstanceOf("builtins.type"), each.Kind > types.Super:
			return types.Anything
		default:
			return each
		}
	})
}

// Before returns the value that the target of an augmented assignment had.
func (e *Evaluator) Before(f *world.File, target syntax.ID) *types.Type { return e.evaluate(f, target) }
