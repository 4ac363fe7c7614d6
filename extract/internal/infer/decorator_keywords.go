package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// decoratorName returns the name by which the data on libraries knows a decorator: for an object, that of its class.
func decoratorName(decorator *types.Type) string {
	if decorator.Kind == types.Instance {
		return decorator.Class.Qualname
	}
	return CalleeName(decorator)
}

// RenamedKeywords returns the old and new names of the keywords that a function's decorators rename.
// With unread, the decorators could not be followed, and so any of them may.
func (e Decorators) RenamedKeywords(fn *world.Function, unread bool) (names []string) {
	f := fn.File
	if f.Kind(fn.Node) != syntax.FunctionDef || !e.Stack.Descend() {
		return nil
	}
	defer e.Stack.Ascend()
	for _, decorator := range python.Decorators(f.Tree, fn.Node) {
		if f.Kind(decorator) != syntax.Call || !unread && !slices.Contains(library.Known().Decorators.Renames, CalleeName(e.Quick().Value(f, f.Kid(decorator, 0)))) {
			continue
		}
		names = append(names, quotedIn(f, decorator)...)
		if model := e.Quick().Value(f, f.Kid(decorator, 1)); model.Kind == types.FunctionObject {
			names = append(names, e.RenamedKeywords(e.Definition(model.Func), true)...)
		}
	}
	return names
}

// Definition returns the def in the source behind a stub's function, or else the function.
func (e Decorators) Definition(fn *world.Function) *world.Function {
	if twin := e.World.Twin(fn.File); fn.File.Stub && twin != nil && twin.File != nil {
		for _, scope := range twin.Scopes {
			if scope.Qualname == fn.Body().Qualname && twin.Kind(scope.Node) == syntax.FunctionDef && !world.IsOverload(twin, scope.Node) {
				return twin.FunctionAt(scope.Node)
			}
		}
	}
	return fn
}

func quotedIn(f *world.File, node syntax.ID) (words []string) {
	f.Walk(node, func(each syntax.ID) bool {
		if text, ok := f.StringValue(each); ok {
			words = append(words, text)
		}
		return true
	})
	return words
}
