package python

import (
	"errors"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/notebook"
)

// BrokenCell is a cell that does not parse. None of it can run, so in the tree it is one `pass`.
type BrokenCell struct {
	*notebook.Cell
	// Err has a line of the whole notebook.
	Err *syntax.Error
}

// ExtractNotebook is Salvage for a notebook. Its syntax error is that of the first broken cell that is meant to run.
func ExtractNotebook(src []byte) (*File, error) {
	n, err := notebook.Read(src)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	var broken []BrokenCell
	for i, cell := range n.Cells {
		if invalid, ok := errors.AsType[*syntax.Error](syntax.CheckCell(cell.Python)); ok {
			invalid.Line += cell.FirstLine - 1
			broken = append(broken, BrokenCell{&n.Cells[i], invalid})
			cell.Python = "pass" + strings.Repeat("\n", strings.Count(cell.Python, "\n"))
		}
		text.WriteString(cell.Python)
	}
	tree, err := syntax.ParseCells(text.String())
	if err != nil {
		return nil, err
	}
	file := (&File{Tree: tree, Notebook: n, BrokenCells: broken}).bind(true)
	if i := slices.IndexFunc(broken, func(c BrokenCell) bool { return !c.MayFail }); i >= 0 {
		return file, broken[i].Err
	}
	return file, nil
}

// CellOf returns the cell that holds a node, or nil outside a notebook.
func (f *File) CellOf(node syntax.ID) *notebook.Cell {
	if f.Notebook == nil {
		return nil
	}
	return f.Notebook.CellAt(f.Line(f.Nodes[node].Start))
}

// IsBoundInAnotherCell reports whether a notebook's global may have been bound before the cell of a node began.
func (f *File) IsBoundInAnotherCell(node syntax.ID, symbol *Symbol) bool {
	return f.Notebook != nil && symbol != nil && symbol.Scope == f.Module &&
		slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return f.CellOf(binding) != f.CellOf(node) })
}

// cells binds a module's statements. The flow starts anew with each cell, since any other may have run before it.
func (b *binder) cells(module syntax.ID) {
	var current *notebook.Cell
	for _, statement := range b.file.Kids(module) {
		if cell := b.file.CellOf(statement); cell != current {
			current, b.flow = cell, b.add(Flow{Kind: FlowStart, Node: module})
		}
		b.statement(statement)
	}
}
