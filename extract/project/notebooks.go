package project

import (
	"github.com/hc/hc/extract/notebook"
)

// Notebook returns the notebook at a path. It is nil for another file, and for one that cannot be read.
func (p *Project) Notebook(path string) *notebook.Notebook {
	if !notebook.IsName(path) {
		return nil
	}
	return p.notebooks.get(path, func() (read *notebook.Notebook) {
		if data, err := p.Read(path); err == nil {
			read, _ = notebook.Read(data) // checking the file names the fault
		}
		return read
	})
}

// IsSource reports whether a file of this name is one to check.
func IsSource(name string) bool { return isPythonName(name) || notebook.IsName(name) }

// isSource is IsSource, but leaves out notebooks under a seal from before they were checked.
func (f *folders) isSource(name string) bool {
	return isPythonName(name) || notebook.IsName(name) && (f.sealed == nil || f.sealed.Notebooks)
}
