package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// KeywordSetter returns the __init__ that copies its **kwargs onto an instance, if no other setattr can give it a name; or nil.
func (e Dynamic) KeywordSetter(receiver *types.Type, name string) (init *world.Function) {
	if receiver.Kind != types.Instance {
		return nil
	}
	for _, opening := range e.Setattrs(receiver, name) {
		setter := copierAt(opening.At)
		if setter == nil || init != nil && setter != init {
			return nil
		}
		init = setter
	}
	return init
}

// copierAt returns the __init__ around a write whose names are just the keywords that it was called with, or nil.
func copierAt(at world.Place) *world.Function {
	f := at.File
	scope := f.ScopeAt(at.Node).Frame()
	if f.Origin != schema.InProject || f.Kind(scope.Node) != syntax.FunctionDef {
		return nil
	}
	fn, writes := f.FunctionAt(scope.Node), f.Within(scope.Node)
	keywords := fn.ParamOf(syntax.ParamVarKeywords)
	if fn.Name != "__init__" || fn.Class == nil || keywords == "" || len(fn.Body().Own(keywords).Bindings) > 1 {
		return nil
	}
	var sources []syntax.ID
	for _, write := range writes {
		if write.Node == at.Node && write.Computed() {
			source := mappingBehind(f, write)
			if f.Text(source) != keywords {
				return nil
			}
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 || slices.ContainsFunc(fn.Uses(keywords), func(use syntax.ID) bool { return !slices.Contains(sources, use) && mayAddKeys(f, use) }) {
		return nil
	}
	return fn
}

// mappingBehind returns the mapping whose keys a write sets: `m` in `vars(self).update(m)`, or in `for k, v in m.items()`.
func mappingBehind(f *world.File, write python.Write) syntax.ID {
	switch {
	case f.Kind(write.Namer) == syntax.DoubleStarred:
		return f.Kid(write.Namer, 0)
	case f.Kind(write.Namer) != syntax.Name:
		return syntax.None
	case write.Value == syntax.None:
		return write.Namer
	}
	symbol := f.ScopeAt(write.Namer).Lookup(f.Spelling(write.Namer))
	if symbol == nil || len(symbol.Bindings) != 1 {
		return syntax.None
	}
	target, view := symbol.Bindings[0], "keys"
	if pair := f.Parent(target); f.Kind(pair) == syntax.Tuple && f.Kid(pair, 0) == target {
		target, view = pair, "items"
	}
	switch loop := f.Parent(target); {
	case f.Kind(loop) != syntax.For && f.Kind(loop) != syntax.CompFor:
		return syntax.None
	case python.CalleeName(f.Tree, f.Kid(loop, 1)) == view:
		return f.Kid(f.Kid(f.Kid(loop, 1), 0), 0)
	default:
		return f.Kid(loop, 1)
	}
}

// mayAddKeys is false for a use of a dictionary that only reads it or removes from it.
func mayAddKeys(f *world.File, use syntax.ID) bool {
	switch parent := f.Parent(use); f.Kind(parent) {
	case syntax.Subscript:
		return f.Has(parent, syntax.FlagStore)
	case syntax.Attribute:
		return !slices.Contains([]string{"get", "pop", "items", "keys", "values"}, python.LastName(f.Tree, parent))
	case syntax.Comparison, syntax.If, syntax.DoubleStarred:
		return false
	default:
		return true
	}
}
