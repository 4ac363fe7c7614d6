package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

func (e Calls) declaredResult(fn *world.Function) *types.Type {
	if annotation := fn.ResultAnnotation(); annotation != syntax.None {
		return e.Annotation(fn.File, annotation)
	}
	return nil
}

// resultOf returns what a call gives, in terms of the function's type variables.
func (e Calls) resultOf(fn *world.Function) *types.Type {
	result := e.writtenResult(fn)
	return types.Join(result, e.besidesCoroutine(fn, result))
}

func (e Calls) writtenResult(fn *world.Function) *types.Type {
	f := fn.File
	if fn.ResultAnnotation() != syntax.None && !claims(e).doubts(f) {
		e = e.Quick().Calls
	} else if fn.Class == nil || f.Origin != schema.InProject {
		// What a function returns to one caller is not what another passed it.
		e = e.Untraced().Calls
	}
	return memo.Get(e.Stack, ofFunction(fn).result.For(e.Evaluator), types.Anything, func() *types.Type {
		async, generator := f.Has(fn.Node, syntax.FlagAsync), fn.IsGenerator()
		result := e.declaredResult(fn)
		switch {
		case result == nil && generator && async:
			return types.Standard(f.Runtime, "types.AsyncGeneratorType", types.Exact, e.yielded(fn), types.Anything)
		case result == nil && generator:
			return types.Standard(f.Runtime, "types.GeneratorType", types.Exact, e.yielded(fn), types.Anything, types.Anything)
		case result == nil && fn.ReturnsNothing():
			result = types.None(f.Runtime).Inferred()
		case result == nil:
			result = e.returned(fn).OrUnknown().Inferred()
		case generator && result.Kind == types.Instance && result.Class.File.Origin != schema.InStdlib:
			// A generator is not what it is declared to give; a decorator will make it so.
			return types.Anything
		default:
			result = types.Join(result, claims(e).ofResult(fn, result))
		}
		if async && !generator {
			return types.Standard(f.Runtime, "types.CoroutineType", types.Exact, types.Anything, types.Anything, result)
		}
		return result
	})
}

// returned returns the union of the values in a function's return statements.
func (e Calls) returned(fn *world.Function) *types.Type {
	f := fn.File
	if f.Kind(fn.Node) == syntax.Lambda {
		return e.Value(f, f.Kid(fn.Node, 1))
	}
	result := types.Nothing
	for _, statement := range fn.Body().Returns {
		if value := f.Kid(statement, 0); value != syntax.None && f.Text(value) != "NotImplemented" {
			result = types.Join(result, e.Value(f, value))
		}
	}
	if len(fn.Body().Returns) == 1 && fn.Class != nil && slices.Contains([]string{"[]", "()", "{}", `""`, "''"}, f.Text(f.Kid(fn.Body().Returns[0], 0))) {
		// A hook with an empty default, for subclasses to fill with what they like.
		return types.Anything
	}
	return result
}

func (e Calls) yielded(fn *world.Function) *types.Type {
	f, result := fn.File, types.Nothing
	for _, node := range fn.Body().Yields {
		value := e.Value(f, f.Kid(node, 0))
		if f.Kind(node) == syntax.YieldFrom {
			value = e.Operators.element(value, false)
		}
		result = types.Join(result, value)
	}
	return result.OrUnknown().Inferred()
}
