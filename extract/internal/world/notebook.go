package world

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/python"
)

// IsNotebook reports whether the file is a Jupyter notebook, whose cells may have run in any order.
func (f *File) IsNotebook() bool { return notebook.IsName(f.Path) }

// extractor returns what reads the file at a path.
func extractor(path string) func([]byte) (*python.File, error) {
	if notebook.IsName(path) {
		return python.ExtractNotebook
	}
	return python.Salvage
}

func summarize(path string, src []byte) []byte {
	if notebook.IsName(path) {
		return newParse(src, python.ExtractNotebook).summary()
	}
	return python.Summarize(src)
}

// KernelHas reports whether the file is a notebook whose kernel defines a name before any cell runs.
func (f *File) KernelHas(name string) bool {
	if f.Notebook == nil {
		return false
	}
	known := library.Known().Notebook
	// The history has _7 for a result, and _i7 for an input.
	if stem := strings.TrimRight(name, "0123456789"); stem != name && (stem == "_" || stem == "_i") {
		return true
	}
	return slices.Contains(known.Names, name) || slices.ContainsFunc(f.Notebook.Hosts, func(host string) bool { return slices.Contains(known.Hosts[host], name) })
}

// StatementAt returns the first statement on a line, such as the one that stands for a magic; or else the whole file.
func (f *File) StatementAt(line int) Place {
	for i := range f.Scan() {
		node := syntax.ID(i)
		if kind := f.Kind(f.Parent(node)); (kind == syntax.Module || kind == syntax.Block) && f.Line(f.Nodes[node].Start) == line {
			return f.At(node)
		}
	}
	return f.At(syntax.None)
}

// MagicBinding says how a notebook's magics may bind a global name.
type MagicBinding struct {
	// Line is that of one such magic, or 0 if there is none.
	Line int
	// Files holds those that are run, and have the name. Unknown says that it may get a value elsewhere too.
	Files   []*File
	Unknown bool
}

// MagicBinding returns the zero value for a file that is no notebook.
func (w *World) MagicBinding(f *File, name string) MagicBinding { return w.magicBinding(f, name, nil) }

func (w *World) magicBinding(f *File, name string, visiting []*File) (all MagicBinding) {
	if f.Notebook == nil {
		return all
	}
	for _, magic := range f.Notebook.Magics {
		one := MagicBinding{Unknown: magic.MayBind(name)}
		if file, runs := magic.Runs(); runs {
			one = w.leftBy(w.ranBy(f, file), name, append(visiting, f))
		}
		if one.Unknown || len(one.Files) > 0 {
			all = MagicBinding{magic.Line, append(all.Files, one.Files...), all.Unknown || one.Unknown}
		}
	}
	return all
}

// ranBy returns the file that a notebook's `%run` names, or nil if it is not to be found.
func (w *World) ranBy(f *File, name string) *File {
	if name == "" || filepath.IsAbs(name) {
		return nil
	}
	for _, extension := range []string{"", ".py", ".ipynb"} {
		if path := filepath.Join(filepath.Dir(f.Path), name+extension); w.Project.Exists(path) {
			return w.File(path)
		}
	}
	return nil
}

// leftBy says how running a file, which is nil if it is unknown, may bind a name.
func (w *World) leftBy(f *File, name string, visiting []*File) (left MagicBinding) {
	if slices.Contains(visiting, f) {
		return left
	} else if f == nil || f.Err != nil {
		return MagicBinding{Unknown: true}
	}
	if left = w.magicBinding(f, name, visiting); w.FileHas(f, name) {
		left.Files = append(left.Files, f)
	}
	left.Unknown = left.Unknown ||
		slices.ContainsFunc(f.Writes().Computed, func(write python.Write) bool { return write.Object == syntax.None }) ||
		slices.ContainsFunc(f.Module.Stars, func(star syntax.ID) bool { return len(w.Sources(f, star)) == 0 })
	return left
}
