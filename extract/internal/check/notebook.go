package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/schema"
)

// brokenCells records a syntax error for each cell that has one, since each is compiled by itself.
func (o *observer) brokenCells() {
	o.syntax = nil
	for _, cell := range o.file.BrokenCells {
		if !cell.MayFail {
			o.syntax = append(o.syntax, schema.Syntax{File: o.rel, Line: cell.Err.Line, Col: cell.Err.Col, Message: cell.Err.Message})
		}
	}
}

// lookIntoNotebook finds what could explain a miss in the parts of a notebook that are not Python.
func (q *inquiry) lookIntoNotebook(at syntax.ID) {
	f := q.file
	if f.Notebook == nil {
		return
	}
	if f.CellOf(at).MayFail {
		q.supply(supply.ByCode(schema.ByCellTag, f.At(f.TopStatement(at))))
	}
	switch q.Kind {
	case schema.MissName:
		if symbol := f.ScopeAt(at).Lookup(q.Name); symbol != nil && symbol.Scope != f.Module {
			return
		}
		if line := q.world.MagicBinding(f, q.Name).Line; line != 0 {
			q.supply(supply.ByCode(schema.ByMagic, f.StatementAt(line)))
		}
		for _, cell := range f.BrokenCells {
			if notebook.HasWord(cell.Python, q.Name) || strings.Contains(cell.Python, "import *") {
				q.supply(supply.ByCode(schema.ByBrokenFile, f.StatementAt(cell.FirstLine)))
			}
		}
	case schema.MissPackage, schema.MissSubmodule, schema.MissImport:
		q.lookIntoNotebookImport(at)
	default:
	}
}

func (q *inquiry) lookIntoNotebookImport(at syntax.ID) {
	f, known, missing := q.file, library.Known().Notebook, q.Name
	if q.Kind == schema.MissImport {
		missing = q.Owner + "." + q.Name
	}
	// A part that is missing from an installed IPython is missing for good.
	if slices.ContainsFunc(known.Modules, func(module string) bool {
		return strings.HasPrefix(f.Text(f.Parent(at))+".", module+".") && strings.HasPrefix(module+".", missing+".")
	}) {
		q.supply(supply.Supplier{Kind: schema.ByKernel, Source: "the notebook's host"})
	}
	for _, magic := range f.Notebook.Magics {
		if magic.Writes(strings.ReplaceAll(missing, ".", "/")) {
			q.supply(supply.ByCode(schema.ByMagic, f.StatementAt(magic.Line)))
		}
	}
	path := filepath.Join(filepath.Dir(f.Path), strings.ReplaceAll(missing, ".", "/")+".ipynb")
	for _, importer := range known.Importers {
		if notebook.HasWord(f.Source(), importer) && q.world.Project.Exists(path) {
			q.supply(supply.ByCode(schema.ByKernel, f.Mention(importer)))
		}
	}
}
