package infer

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// This file gives a traced evaluator what a quick one leaves unknown: the values that callers pass, and those in
// displays. They are evidence and no declaration, so Unknown stands beside them wherever there may be others.

// worthTracing reports whether tracing may add to what a quick evaluation gave.
func worthTracing(t *types.Type) bool {
	return t.Kind == types.Never || t.Some(func(each *types.Type) bool {
		return each.Kind == types.Unknown || each.Kind == types.Instance && each.Class.File.Name == "builtins" && isCollection(each.Class.Name) &&
			(len(each.Args) == 0 || each.Args[len(each.Args)-1].Kind == types.Unknown)
	})
}

func isCollection(name string) bool {
	return name == "dict" || name == "list" || name == "set" || name == "tuple"
}

// passed returns what the callers in sight, and its default, give an unannotated parameter.
func (e Variables) passed(fn *world.Function, param syntax.ID) *types.Type {
	f, callers := fn.File, e.Search.callers(fn, e.depth <= nearDepth)
	name, result, inProduction := f.Text(f.Kid(param, 0)), types.Nothing, false
	if fallback := f.Kid(param, 2); fallback != syntax.None {
		result = e.nearer().Value(f, fallback)
	}
	for _, call := range callers.Calls {
		value := e.passedBy(call, fn, name)
		if call.File.IsTest() && !f.IsTest() {
			value = value.Keep(func(t *types.Type) bool { return !e.isDouble(t) })
		} else if !value.Known().All((*types.Type).IsPlaceholder) && value.Known().Kind != types.Never {
			inProduction = true
		}
		result = types.Join(result, value)
	}
	if !callers.Complete || !inProduction {
		result = types.Join(result, types.Anything)
	}
	// The caller's self is not the callee's.
	return result.Each(func(t *types.Type) *types.Type { return t.Without(types.Self) }).Inferred().OrUnknown()
}

func (e Variables) passedBy(call Call, fn *world.Function, parameter string) *types.Type {
	argument, spread := call.Passed(fn, parameter)
	f := call.File
	switch {
	case argument.File == nil && !spread:
		return types.Nothing
	case argument.File == nil || f.ExpectsError(call.Node), !call.Certain && stdlib.Spelled(fn.Name):
		return types.Anything
	}
	value := e.atDepth(0).Value(f, argument.Node)
	if tests, test := f.TestsBefore(call.Node, argument.Node); tests == python.TestsOfIt && strings.HasPrefix(python.CalleeName(f.Tree, test), "is_") {
		// A predicate such as is_sparse(x) may keep every known value from the call.
		return types.Anything
	}
	if worthTracing(value) {
		// What the caller was passed may be sorted out by its tests before it is handed on.
		switch tests, _ := f.TestsBefore(call.Node, argument.Node); tests {
		case python.TestsOfIt:
		case python.OtherTests:
			value = types.Join(e.nearer().Value(f, argument.Node), value.Keep(types.IsUnknown))
		default:
			value = e.nearer().Value(f, argument.Node)
		}
	}
	if !call.Certain {
		return types.Join(e.Concrete(value), types.Anything)
	}
	return e.Concrete(value)
}

// isDouble reports whether a value is a mock, or of a class that a test defines.
func (e Variables) isDouble(t *types.Type) bool {
	return t.Class != nil && (t.Class.File.Origin == schema.InProject && t.Class.File.IsTest() || e.Libraries.AnswersAnyName(t.Class))
}

var displayClasses = [256]string{syntax.List: "builtins.list", syntax.Set: "builtins.set", syntax.Dict: "builtins.dict"}

// displayedSoFar returns a list, set or dict display with the items that it starts with, or nil for any other node.
func (e *Evaluator) displayedSoFar(f *world.File, node syntax.ID) *types.Type {
	class := displayClasses[f.Kind(node)]
	if class == "" || len(f.Kids(node)) > longestDisplay {
		return nil
	}
	items := types.Anything
	for _, item := range f.Kids(node) {
		if f.Kind(item) == syntax.Pair {
			item = f.Kid(item, 1)
		}
		// One constant among the values of a record says nothing of the others.
		items = types.Join(items, e.Value(f, item).Keep(func(t *types.Type) bool {
			return f.Kind(node) != syntax.Dict || t.Class == nil || t.Class.File.Name != "builtins" || t.Class.Name == "dict"
		}).Inferred())
	}
	if f.Kind(node) == syntax.Dict {
		return types.Standard(f.Runtime, class, types.Exact, types.Anything, items)
	}
	return types.Standard(f.Runtime, class, types.Exact, items)
}
