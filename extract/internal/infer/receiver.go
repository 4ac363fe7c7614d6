package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// foreignReceiver returns what a method gets as self, besides an instance, from a decorator that keeps the
// plain function and calls it later.
func (e claims) foreignReceiver(f *world.File, param syntax.ID) *types.Type {
	method, found := f.Parent(f.Parent(param)), types.Nothing
	if !e.doubts(f) || f.FunctionAt(method).Class == nil || python.Params(f.Tree, method)[0] != param {
		return found
	}
	// What is no descriptor is never bound, so its maker decides what the function gets.
	if e.Decorators.definedFunction(f, method).All(func(t *types.Type) bool {
		return t.Kind == types.Instance && t.Origin() == schema.Installed && !e.Classes.MayHave(t, "__get__")
	}) {
		return types.Anything
	}
	for _, node := range python.Decorators(f.Tree, method) {
		called := f.Kind(node) == syntax.Call
		if called {
			node = f.Kid(node, 0)
		}
		decorator := e.Quick().Value(f, node)
		if slices.Contains(library.Known().Decorators.Resolvers, CalleeName(decorator)) {
			return types.Anything
		}
		if decorator.Kind != types.FunctionObject || decorator.Func.File.Stub {
			continue
		}
		keepers := []*world.Function{decorator.Func}
		if called {
			keepers, _ = innerDecorators(decorator.Func)
		}
		for _, keeper := range keepers {
			for _, registry := range registriesOf(keeper) {
				found = types.Join(found, types.Join(e.passedFirst(keeper.File, registry), e.passedFirst(f, registry)))
			}
		}
	}
	return found
}

// registriesOf returns the last names of the mappings in which a decorator stores what it is given.
func registriesOf(decorator *world.Function) (names []string) {
	f := decorator.File
	for _, use := range decorator.Uses(decorator.FirstParam()) {
		if statement := f.Parent(use); f.Kind(statement) == syntax.Assign && f.Kind(f.Kid(statement, 0)) == syntax.Subscript {
			names = append(names, python.LastName(f.Tree, f.Kid(f.Kid(statement, 0), 0)))
		}
	}
	return names
}

// passedFirst returns the known first arguments of a file's calls of the form `registry[key](...)`.
func (e claims) passedFirst(f *world.File, registry string) *types.Type {
	found := types.Nothing
	for i := range f.Scan() {
		call := syntax.ID(i)
		if f.Kind(call) == syntax.Call && f.Kind(f.Kid(call, 0)) == syntax.Subscript && python.LastName(f.Tree, f.Kid(f.Kid(call, 0), 0)) == registry {
			found = types.Join(found, e.Quick().Value(f, f.Kid(call, 1)).Known())
		}
	}
	return found
}
