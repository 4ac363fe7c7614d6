package infer

// StarSource returns the module from which one of a file's star imports brings a name, or nil.
func (w *World) StarSource(f *File, name string) *Module {
	// A later import replaces what an earlier one brought.
	for i := len(f.Module.Stars) - 1; i >= 0; i-- {
		if source := w.starSource(f, f.Module.Stars[i], name, []*File{f}); source != nil {
			return source
		}
	}
	return nil
}
