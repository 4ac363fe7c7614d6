package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file has what async code gives in spite of its declarations.

// besidesCoroutine returns what else the call of an async method may give, whose declared result is known.
func (e Calls) besidesCoroutine(fn *world.Function, result *types.Type) *types.Type {
	if e.mode != thorough || fn.Class == nil || fn.File.Origin == schema.InStdlib || !IsCoroutine(result) {
		return types.Nothing
	}
	// An interface declares an async generator, or a context manager made from one, without the yield that makes it so.
	if declared := types.ArgAt(result.Args, 2); len(fn.Body().Returns) == 0 && declared.Kind == types.Instance && e.Specials.Has(declared, "__aiter__") {
		return declared
	}
	if e.isMadeBlocking(fn) {
		return types.Anything
	}
	return types.Nothing
}

// isMadeBlocking reports whether a method's package wraps the async methods of classes so that a call runs them, as telethon.sync does.
func (e Calls) isMadeBlocking(fn *world.Function) bool {
	f := fn.File
	var files []*world.File
	if f.Origin == schema.InProject {
		files = e.World.ProjectFilesWith(python.Dynamic, python.WritesComputedName)
	} else {
		files = e.World.PackageFilesWith(f.Runtime, f.Name, python.Dynamic, python.WritesComputedName)
	}
	if metaclass := e.Classes.Metaclass(fn.Class); metaclass != nil && !metaclass.IsGap() {
		files = append(files, metaclass.File)
	}
	return slices.ContainsFunc(files, func(each *world.File) bool {
		mentions := func(word string) bool { return each.Mentions(word) }
		return mentions("iscoroutinefunction") && slices.ContainsFunc([]string{"run_until_complete", "asyncio.run", "async_to_sync"}, mentions) && (!each.IsTest() || f.IsTest())
	})
}

// gathered returns the value of asyncio.gather, whose result is declared as a tuple and is a list.
func (e Calls) gathered(f *world.File, call syntax.ID, callee *types.Type) *types.Type {
	future := e.Call(callee, Arguments(f, call))
	if e.mode != thorough || future.Kind != types.Instance {
		return future
	}
	results := types.ArgAt(future.Args, 0)
	return future.WithArgs([]*types.Type{types.Join(results, types.Standard(f.Runtime, "builtins.list", types.Exact, e.Operators.element(results, false)))})
}

// waits reports whether a generator expression may be asynchronous: it has an `async for` or an `await`.
func waits(f *world.File, generator syntax.ID) (found bool) {
	f.Walk(generator, func(node syntax.ID) bool {
		found = found || f.Kind(node) == syntax.Await || f.Kind(node) == syntax.CompFor && f.Has(node, syntax.FlagAsync)
		return !found
	})
	return found
}
