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

// MayImport reports whether a module of the project has an import that spells a file's name. It seldom parses the module.
func (w *World) MayImport(m *Module, f *File) bool {
	words, path := ImportWords(f), m.Location.Source
	var summary python.Summary
	if w.indexed.Load() {
		summary, _ = w.ProjectIndex().SummaryOf(path)
	}
	if summary == nil {
		if src, err := w.Project.Read(path); err != nil || !bytes.Contains(src, []byte(words[2])) {
			return false
		}
		summary = w.File(path).summary()
	}
	return slices.ContainsFunc(words, func(word string) bool { return summary.Has(python.WordOf(python.Imported, word)) })
}
