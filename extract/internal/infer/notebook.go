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

// withMagics makes a global's value unknown if a notebook's magic may have replaced it.
func (w *flowWalk) withMagics(value *types.Type) *types.Type {
	f := w.file
	// A script that is run imports the same modules under the same names.
	if f.Notebook == nil || w.symbol != nil && w.symbol.Scope != f.Module || value.Some(func(t *types.Type) bool { return t.Kind == types.ModuleObject }) {
		return value
	}
	if w.World.MagicBinding(f, w.spelling) != 0 {
		return types.Anything
	}
	return value
}
