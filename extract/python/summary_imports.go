package python

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// ImportedNames returns the two spellings of a module in the role Imported: its last two parts, and its last after
// a dot, as a relative import has it.
func ImportedNames(module string) (absolute, relative string) {
	parts := strings.Split(module, ".")
	return strings.Join(parts[max(0, len(parts)-2):], "."), "." + parts[len(parts)-1]
}

// imported notes each module on a dotted path, and those that a `from` statement may take from the last.
func (s *summarizer) imported(from syntax.ID, path []syntax.ID) {
	t, parent := s.tree, ""
	if t.Op(from) > 0 {
		parent = "."
	}
	for _, ident := range path {
		s.add(Imported, parent+t.Text(ident))
		parent = t.Text(ident) + "."
	}
	if from != syntax.None {
		for _, alias := range t.Kids(from)[1:] {
			s.add(Imported, parent+t.Text(t.Kid(alias, 0)))
		}
	}
}
