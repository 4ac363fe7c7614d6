package infer

import (
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/python"
)

// atCellStart returns the value that a notebook's global has when a cell begins: that of any cell.
func (w *flowWalk) atCellStart() *types.Type {
	f, bindings := w.file, w.symbol.Bindings
	if len(bindings) > mostBindings || f.KernelHas(w.spelling) {
		return types.Anything
	}
	value := w.fallback()
	for _, binding := range bindings {
		// `df = df.dropna()` gives nothing until this very read has succeeded.
		if binding == w.use || f.Contains(python.AssignedValue(f.Tree, binding), w.use) {
			continue
		}
		bound := w.Variables.Bound(f, binding)
		if bound.Kind == types.Unknown {
			// Notebooks reuse names, so what other cells give says nothing about this one.
			return bound
		}
		value = types.Join(value, bound)
	}
	return value
}

// withMagics adds to a global's value what a notebook's magics may have put in its place.
func (w *flowWalk) withMagics(value *types.Type) *types.Type {
	f := w.file
	if f.Notebook == nil || w.symbol != nil && w.symbol.Scope != f.Module {
		return value
	}
	magic := w.World.MagicBinding(f, w.spelling)
	switch {
	// Unknown code would import the same modules under the same names.
	case magic.Unknown && !value.Some(func(t *types.Type) bool { return t.Kind == types.ModuleObject }):
		return types.Anything
	case w.symbol == nil && len(magic.Files) > 0:
		value = w.fallback()
	}
	for _, ran := range magic.Files {
		left := w.Modules.Global(ran, w.spelling)
		if left.Kind == types.Unknown {
			return left
		}
		value = types.Join(value, left)
	}
	return value
}
