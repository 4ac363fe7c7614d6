package framework

import (
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file reads a function's body as one call runs it, so that a helper which adds routes hides no names.

// bind gives a function's parameters the arguments of a call, until unbind is called. With * or ** they stay unknown.
func (r reader) bind(fn *world.Function, arguments []infer.Argument) (unbind func()) {
	f, params := fn.File, python.Params(fn.File.Tree, fn.Node)
	if !slices.ContainsFunc(arguments, func(a infer.Argument) bool {
		return a.File == nil || kindOf(a.Place) == syntax.Starred || kindOf(a.Place) == syntax.DoubleStarred
	}) {
		given := make([][]world.Place, len(params))
		infer.Pair(fn.Params, arguments, func(param world.Param, argument infer.Argument) {
			i := slices.Index(fn.Params, param)
			given[i] = append(given[i], argument.Place)
		})
		for i, param := range params {
			if given[i] == nil && f.Kid(param, 2) != syntax.None {
				given[i] = append(given[i], f.At(f.Kid(param, 2)))
			}
			r.passed[f.At(param)] = append([]world.Place{}, given[i]...)
		}
	}
	return func() {
		for _, param := range params {
			delete(r.passed, f.At(param))
		}
	}
}

// passedAs returns the arguments for the parameter that an expression names; nil if it is no parameter that is bound.
func (r reader) passedAs(at world.Place) []world.Place {
	if len(r.passed) == 0 || kindOf(at) != syntax.Name {
		return nil
	}
	if bindings := r.Modules.Definitions(at.File, at.Node); len(bindings) == 1 {
		return r.passed[bindings[0]]
	}
	return nil
}

// actual returns the argument that an expression stands for, or else the expression.
func (r reader) actual(at world.Place) world.Place {
	if passed := r.passedAs(at); len(passed) == 1 {
		return passed[0]
	}
	return at
}

// forEachCaller visits a call once for each call of the function around it, if those are all in sight, and else just once.
// It gives the outer of the two.
func (r reader) forEachCaller(call world.Place, visit func(outer world.Place)) {
	f, scope := call.File, call.File.ScopeAt(call.Node).Frame()
	if f.Origin == schema.InProject && f.Kind(scope.Node) == syntax.FunctionDef && scope.Method() == nil && len(python.Params(f.Tree, scope.Node)) > 0 {
		fn := f.FunctionAt(scope.Node)
		if callers := r.Search.Callers(fn); callers.Complete && len(callers.Calls) > 0 {
			for _, caller := range callers.Calls {
				unbind := r.bind(fn, caller.Arguments)
				visit(caller.Place)
				unbind()
			}
			return
		}
	}
	visit(call)
}
