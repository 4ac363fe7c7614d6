package world

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/schema"
)

// Filler returns where a submodule that a package imports, with `from . import name`, takes the package out of
// sys.modules to fill it. It has no File if none does.
func (w *World) Filler(f *File) Place {
	if f.Origin == schema.InStdlib || !strings.HasSuffix(f.Path, "__init__.py") {
		return Place{}
	}
	handles := []string{"sys.modules['" + f.Name + "']", `sys.modules["` + f.Name + `"]`}
	for _, statement := range f.Kids(f.Root) {
		if f.Kind(statement) != syntax.ImportFrom || f.Op(statement) != 1 || len(f.Kids(f.Kid(statement, 0))) > 0 {
			continue
		}
		for _, alias := range f.Kids(statement)[1:] {
			name := f.Text(f.Kid(alias, 0))
			child := w.Package(f, 1)[0].Child(name)
			// A public submodule is imported for its own sake, and a package may have hundreds.
			if child == nil || !strings.HasPrefix(name, "_") {
				continue
			}
			if source := child.File(); source != nil && source.File != nil && slices.ContainsFunc(handles, func(text string) bool { return source.Mentions(text) }) {
				return source.Mention("modules")
			}
		}
	}
	return Place{}
}
