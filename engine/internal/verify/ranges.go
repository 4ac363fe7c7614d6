package verify

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/resolve"
)

// Range is the text that a finding is about.
type Range struct{ Start, End resolve.Position }

func (f Finding) mark() resolve.Mark {
	return resolve.Mark{Kind: f.Kind, Symbol: f.Symbol, Line: f.Line, Col: f.Col}
}

// RangesOnDisk returns the range of each finding, from its file as that is now.
func RangesOnDisk(root string, findings []Finding) []Range {
	return ranges(root, findings, func(path string) *resolve.Source {
		// A team's rule can name any path.
		const largest = 16 << 20
		var src []byte
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
			src, _ = os.ReadFile(path)
		}
		return resolve.ParseSource(src, isPython(path))
	})
}

// ranges opens each file once if the findings are sorted. Where it has no text to go by, as in a notebook, a range is one character.
func ranges(root string, findings []Finding, open func(path string) *resolve.Source) []Range {
	all := make([]Range, len(findings))
	var source *resolve.Source
	for i, f := range findings {
		if i == 0 || f.File != findings[i-1].File {
			if source = nil; !notebook.IsName(f.File) {
				source = open(filepath.Join(root, f.File))
			}
		}
		if source != nil {
			all[i].Start, all[i].End = source.Range(f.mark())
		}
		if start := all[i].Start; start.Line != f.Line || start.Col != f.Col {
			at := func(col int) resolve.Position {
				return resolve.Position{Line: f.Line, Col: col, ColUTF16: col, ColUTF8: col}
			}
			all[i] = Range{at(f.Col), at(f.Col + 1)}
		}
	}
	return all
}

// isPython takes a file with no extension for a script.
func isPython(path string) bool {
	return slices.Contains([]string{".py", ".pyi", ""}, filepath.Ext(path))
}
