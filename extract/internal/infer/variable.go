package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// Variables says what bindings give their targets.
type Variables struct{ *Evaluator }

// Bound returns the value that a binding, or a store to an attribute, gives its target.
func (e Variables) Bound(f *world.File, node syntax.ID) *types.Type {
	e = e.within(f).Variables
	return memo.Get(e.Stack, cell(f, e.Evaluator, node), types.Anything, func() *types.Type {
		if value := specialBinding(f, node); value != nil {
			return value
		}
		switch f.Kind(node) {
		case syntax.Param:
			if value := Fixtures(e).parameter(f, node); value != nil {
				return value
			}
			if passed := e.Libraries.LambdaParameter(f, node); passed != nil {
				return passed
			}
			return types.JoinAll([]*types.Type{e.parameter(f, node), claims(e).ofParameter(f, node), claims(e).foreignReceiver(f, node)})
		case syntax.Alias:
			return e.Modules.imported(f, node)
		case syntax.FunctionDef:
			return e.Decorators.definedFunction(f, node)
		case syntax.ClassDef:
			if class := f.ClassAt(node); len(python.Decorators(f.Tree, node)) == 0 || f.Stub || !e.Decorators.DecorationOf(class).replaced {
				return types.OfClass(class)
			}
			return types.Anything
		case syntax.TypeParam:
			return &types.Type{Kind: types.Form, Inner: types.OfVariable(f.VariableAt(node))}
		default:
			return e.boundTarget(f, node)
		}
	})
}

func (e Variables) boundTarget(f *world.File, target syntax.ID) *types.Type {
	if declared := e.declaration(f, target); declared != nil {
		return types.Join(declared, e.undeclared(f, target, declared))
	}
	value := e.assignedTo(f, target)
	if claims(e).isWaived(f, python.AssignedValue(f.Tree, target)) {
		// The clash that the comment waives may be the fault of the annotation that this value rests on.
		return types.Join(value, types.Anything)
	}
	if f.Kind(target) != syntax.Name || !value.Some(types.IsUnknown) {
		return value
	}
	symbol := f.ScopeAt(target).Lookup(f.Spelling(target))
	if symbol == nil || len(symbol.Bindings) < 2 || f.Kind(symbol.Bindings[0]) == syntax.Param {
		return value
	}
	if declared := e.declaredType(f, symbol); declared != nil {
		return types.Join(declared, value.Known())
	}
	return value
}

// undeclared returns the values that an annotated assignment gives in spite of its annotation.
func (e Variables) undeclared(f *world.File, target syntax.ID, declared *types.Type) *types.Type {
	value := python.AssignedValue(f.Tree, target)
	// A class body uses its fields as what they were assigned: `@port.validator`.
	inClass := f.Kind(target) == syntax.Name && f.ScopeAt(target).Kind == python.ClassScope
	switch {
	case value == syntax.None || f.Stub:
		return types.Nothing
	case inClass && f.Kind(value) == syntax.Call:
		return types.Anything
	case e.mode == quick:
		return types.Nothing
	}
	return types.Join(claims(e).against(declared, f, value), claims(e).contradiction(declared, e.Value(f, value)))
}

// declaration returns the type in the annotation of an assignment's target, or nil.
func (e Variables) declaration(f *world.File, target syntax.ID) *types.Type {
	annotation := python.Annotation(f.Tree, target)
	if annotation == syntax.None || f.Kind(target) == syntax.Param {
		return nil
	}
	switch python.LastName(f.Tree, annotation) {
	case "TypeAlias", "Final", "ClassVar":
		return nil
	default:
		return e.Annotation(f, annotation)
	}
}

// declaredType returns the union of a variable's annotations, or nil.
func (e Variables) declaredType(f *world.File, symbol *python.Symbol) *types.Type {
	var result *types.Type
	for _, binding := range symbol.Bindings {
		declared := e.declaration(f, binding)
		switch {
		case declared == nil || specialBinding(f, binding) != nil:
		case result == nil:
			result = declared
		default:
			result = types.Join(result, declared)
		}
	}
	return result
}

// anyValue returns every value that a variable is given, for a reader that may run at any time.
func (e Variables) anyValue(f *world.File, symbol *python.Symbol) *types.Type {
	if len(symbol.Bindings) == 1 {
		return e.Bound(f, symbol.Bindings[0])
	}
	if len(symbol.Bindings) > mostBindings {
		return types.Anything
	}
	result := types.Nothing
	for i, binding := range symbol.Bindings {
		if i+1 == len(symbol.Bindings) || !world.IsOverload(f, binding) || f.Kind(symbol.Bindings[i+1]) != syntax.FunctionDef {
			result = types.Join(result, e.Bound(f, binding))
		}
	}
	return result
}

// A variable bound more often than this is not followed.
const mostBindings = 200

// finalValue returns the value that a module's or class's variable has at the end of the body.
func (e Variables) finalValue(f *world.File, symbol *python.Symbol) *types.Type {
	scope := symbol.Scope
	if len(symbol.Bindings) == 1 && len(scope.Stars) == 0 || symbol.Shared || scope == f.Module && f.Notebook != nil || f.Flows[scope.End].Kind == python.FlowDead {
		return e.anyValue(f, symbol)
	}
	if declared := e.declaredType(f, symbol); declared != nil {
		return types.Join(declared, claims(e).ofVariable(f, symbol, declared))
	}
	walk := flowWalk{Evaluator: e.Evaluator, file: f, key: python.NameKey(symbol.Name), symbol: symbol, final: true}
	if value := walk.at(scope.End); value.Kind != types.Never {
		return value
	}
	return e.anyValue(f, symbol)
}

// assignedTo returns the value that the statement around a target gives it.
func (e Variables) assignedTo(f *world.File, target syntax.ID) *types.Type {
	parent := f.Parent(target)
	switch f.Kind(parent) {
	case syntax.Assign, syntax.NamedExpr, syntax.AnnAssign:
		value := python.AssignedValue(f.Tree, target)
		if python.LastName(f.Tree, python.Annotation(f.Tree, target)) == "TypeAlias" && python.LastName(f.Tree, value) == "" {
			return &types.Type{Kind: types.Form, Inner: e.Annotation(f, value)}
		}
		return e.Value(f, value)
	case syntax.TypeAlias:
		alias := &types.Type{Kind: types.Form, Inner: e.Annotation(f, f.Kid(parent, 2))}
		for _, param := range f.Kids(f.Kid(parent, 1)) {
			alias.Args = append(alias.Args, types.OfVariable(f.VariableAt(param)))
		}
		return alias
	case syntax.AugAssign:
		return e.Operators.binary(f, parent, e.evaluate(f, target), f.Kid(parent, 1))
	case syntax.For, syntax.CompFor:
		return e.Operators.element(e.Value(f, f.Kid(parent, 1)), f.Has(parent, syntax.FlagAsync))
	case syntax.WithItem:
		manager := e.Value(f, f.Kid(parent, 0))
		if f.Has(f.Parent(f.Parent(parent)), syntax.FlagAsync) {
			return e.Operators.awaited(e.Calls.callMethod(manager, "__aenter__")).OrUnknown()
		}
		return e.Calls.callMethod(manager, "__enter__").OrUnknown()
	case syntax.Handler:
		if f.Has(parent, syntax.FlagStar) {
			return types.Anything
		}
		return e.instancesOf(e.Value(f, f.Kid(parent, 0)))
	case syntax.Tuple, syntax.List:
		return e.unpacked(f, target)
	case syntax.Starred, syntax.MatchStar:
		return types.Standard(f.Runtime, "builtins.list", types.Exact)
	case syntax.MatchAs:
		if pattern := f.Kid(parent, 0); f.Kind(pattern) == syntax.MatchClass {
			return e.instancesOf(e.Value(f, f.Kid(pattern, 0)))
		}
		return types.Anything
	default:
		return types.Anything
	}
}

// instancesOf returns the values that pass isinstance against a class, a union or a tuple of them.
func (e Variables) instancesOf(classes *types.Type) *types.Type {
	return classes.Each(func(each *types.Type) *types.Type {
		switch {
		case each.Kind == types.ClassObject && each.Class != nil:
			return types.Of(each.Class, each.Flags&types.Self)
		case each.Kind == types.Form:
			return each.Inner
		case each.IsInstanceOf("builtins.tuple") && len(each.Args) > 0:
			return e.instancesOf(types.JoinAll(each.Args))
		default:
			return types.Anything
		}
	})
}

func (e Variables) unpacked(f *world.File, target syntax.ID) *types.Type {
	targets := f.Kids(f.Parent(target))
	position := slices.Index(targets, target)
	star := slices.IndexFunc(targets, func(each syntax.ID) bool { return f.Kind(each) == syntax.Starred })
	return e.Bound(f, f.Parent(target)).Each(func(whole *types.Type) *types.Type {
		switch {
		case whole.IsNone():
			return types.Nothing
		case !whole.Has(types.Fixed):
			return e.Operators.element(whole, false)
		case star < 0 && len(whole.Args) != len(targets), len(whole.Args) < len(targets)-1:
			return types.Anything
		case star >= 0 && position > star:
			return whole.Args[len(whole.Args)-len(targets)+position]
		default:
			return whole.Args[position]
		}
	}).OrUnknown()
}
