// Package notebook reads a Jupyter notebook as one Python source, made of its code cells in order. A line that is
// given as a number alone is a line of that source. It sees no other file, and is not for outside use.
package notebook

import (
	"fmt"
	"sort"
	"strings"

	"github.com/hc/hc/extract/internal/lazy"
)

// MaxBytes is the size of the largest notebook. Nearly all of a large one is output.
const MaxBytes = 256 << 20

// IsName reports whether a file is named like a notebook.
func IsName(path string) bool { return strings.HasSuffix(path, ".ipynb") }

// Notebook is the code of a notebook. It never changes.
type Notebook struct {
	// Kernel names a kernel that does not run Python 3, and then there are no Cells.
	Kernel string
	// Hosts holds the kernel's name and the keys of the metadata, which tell the services that it is made for.
	Hosts []string
	// Cells holds the code cells that are not empty.
	Cells []Cell
	// Text is the cells as written. Python has the same lines and columns, with what only IPython understands masked.
	Text, Python string
	Magics       []Magic
}

// Cell is a code cell.
type Cell struct {
	// Number counts the cells of every type, from 1.
	Number int
	ID     string
	// FirstLine is where it starts in the notebook's source.
	FirstLine int
	Python    string
	// MayFail is set by a tag that says that it raises, or is never run.
	MayFail bool

	fileLines []int
}

// Place is a line as people find it. The zero value is a place in no notebook.
type Place struct {
	Cell, Line int
	CellID     string
	// FileLine is the line of the JSON that holds it.
	FileLine int
}

// Describe words a line of a file: as `app.py:14`, or with a place as `plots.ipynb:cell 3:2`.
func (p Place) Describe(file string, line int) string {
	if p.Cell == 0 {
		return fmt.Sprintf("%s:%d", file, line)
	}
	return fmt.Sprintf("%s:cell %d:%d", file, p.Cell, p.Line)
}

// Read decodes a notebook. Its error says what is wrong with the file as a notebook; the code is not parsed.
func Read(data []byte) (*Notebook, error) {
	d, err := decode(data)
	if err != nil {
		return nil, err
	}
	n := &Notebook{Kernel: d.otherKernel(), Hosts: append(d.metadataKeys, d.kernelName)}
	if n.Kernel != "" {
		return n, nil
	}
	var text, python strings.Builder
	next := 1
	for i, stored := range d.cells {
		if stored.kind != "code" || strings.TrimSpace(stored.source) == "" {
			continue
		}
		lines := strings.Split(strings.TrimSuffix(stored.source, "\n"), "\n")
		text.WriteString(strings.Join(lines, "\n") + "\n")
		if stored.language != "" && stored.language != "python" {
			clear(lines)
		}
		cell := Cell{Number: i + 1, ID: stored.id, FirstLine: next, MayFail: stored.mayFail, fileLines: stored.fileLines}
		n.Magics = append(n.Magics, mask(lines, next)...)
		cell.Python = strings.Join(lines, "\n") + "\n"
		python.WriteString(cell.Python)
		n.Cells, next = append(n.Cells, cell), next+len(lines)
	}
	n.Text, n.Python = text.String(), python.String()
	return n, nil
}

var pythonLanguage = lazy.Regexp(`(?i)^i?python ?(3.*)?$`)

// otherKernel names the kernel, unless it may be one for Python 3.
func (d *document) otherKernel() string {
	for _, language := range []string{d.kernelLanguage, d.language} {
		if language != "" && !pythonLanguage().MatchString(language) && language != "pyspark" {
			return language
		}
	}
	switch {
	case strings.HasPrefix(d.version, "2.") || d.version == "" && d.kernelName == "python2":
		return "Python 2"
	case d.kernelName == "ir", strings.HasPrefix(d.kernelName, "julia"), strings.HasPrefix(d.kernelName, "sage"):
		return d.kernelName
	}
	return ""
}

// CellAt returns the cell that holds a line, or nil. The notebook may be nil.
func (n *Notebook) CellAt(line int) *Cell {
	if n == nil {
		return nil
	}
	i := sort.Search(len(n.Cells), func(i int) bool { return n.Cells[i].FirstLine > line })
	if i == 0 {
		return nil
	}
	return &n.Cells[i-1]
}

// Place returns the place of a line. The notebook may be nil.
func (n *Notebook) Place(line int) Place {
	cell := n.CellAt(line)
	if cell == nil {
		return Place{}
	}
	within := line - cell.FirstLine
	return Place{cell.Number, within + 1, cell.ID, cell.fileLines[min(within, len(cell.fileLines)-1)]}
}

// Line is the reverse of Place.
func (n *Notebook) Line(number, within int) (int, error) {
	for _, cell := range n.Cells {
		if cell.Number != number {
			continue
		}
		if lines := strings.Count(cell.Python, "\n"); within < 1 || within > lines {
			return 0, fmt.Errorf("cell %d has no line %d: it has %d", number, within, lines)
		}
		return cell.FirstLine + within - 1, nil
	}
	return 0, fmt.Errorf("there is no Python in a cell %d; cells of every type count, from 1", number)
}
