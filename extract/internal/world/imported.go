package world

import (
	"bytes"
	"slices"

	"github.com/hc/hc/extract/python"
)

// ImportWords returns the words, in the role Imported, of which an import of a file has one.
func ImportWords(f *File) []string {
	absolute, relative := python.ImportedNames(f.Name)
	return []string{absolute, relative, relative[1:]}
}

// MayImport returns a test of whether a module of the project has an import that spells a file's name. It seldom parses the module.
func (w *World) MayImport(f *File) func(m *Module) bool {
	spellings := ImportWords(f)
	words := make([]python.Word, len(spellings))
	for i, spelling := range spellings {
		words[i] = python.WordOf(python.Imported, spelling)
		if w.Tracked {
			w.ProjectIndex().Files(python.Imported, spelling) // these facts stand for every module's summary
		}
	}
	return func(m *Module) bool {
		var summary python.Summary
		path := m.Location.Source
		if w.indexed.Load() {
			summary, _ = w.ProjectIndex().SummaryOf(path)
		}
		if summary == nil {
			if src, err := w.Project.Read(path); err != nil || !bytes.Contains(src, []byte(spellings[2])) {
				return false
			}
			summary = w.Summary(w.File(path))
		}
		return slices.ContainsFunc(words, summary.Has)
	}
}
