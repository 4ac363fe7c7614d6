package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// whole serves every table for the whole project, each built when it is first asked for.
type whole struct {
	*questions
	tables   map[*schema.Table]func() (schema.Rows, error)
	narrowed func() *Narrowed
}

// Tables serves tables and table functions.
type Tables interface {
	schema.Source
	schema.Caller
}

// Whole returns the tables of the whole project.
func (p *Program) Whole() Tables {
	w := &whole{tables: map[*schema.Table]func() (schema.Rows, error){}}
	included := sync.OnceValue(func() []project.File {
		return slices.DeleteFunc(slices.Clone(p.project.Files()), func(file project.File) bool { return file.Excluded })
	})
	w.narrowed = sync.OnceValue(func() *Narrowed { return p.Narrow(included(), true) })
	w.tables[schema.Files] = sync.OnceValues(p.fileRows)
	serve(w, p, included, schema.Symbols, lister.symbols)
	serve(w, p, included, schema.Classes, lister.classes)
	serve(w, p, included, schema.Bases, lister.bases)
	serve(w, p, included, schema.Members, lister.members)
	serve(w, p, included, schema.Params, lister.params)
	serve(w, p, included, schema.Imports, lister.imports)
	serve(w, p, included, schema.Refs, lister.refs)
	serve(w, p, included, schema.CallSites, lister.callSites)
	serve(w, p, included, schema.Ignores, lister.ignores)
	p.serveGraph(w)
	w.questions = p.serveQuestions(w, included)
	w.serveLiveness(p)
	return w
}

func (w *whole) Rows(table *schema.Table) (schema.Rows, error) {
	if build := w.tables[table]; build != nil {
		return build()
	}
	return w.narrowed().Rows(table)
}

// lister lists the rows of one file.
type lister struct {
	*infer.File
	rel   string
	world *infer.World
	e     *infer.Evaluator
}

// serve makes a table of the rows that list gives for each file that parses.
func serve[Row any](w *whole, p *Program, included func() []project.File, table *schema.Table, list func(lister) []Row) {
	w.tables[table] = sync.OnceValues(func() (schema.Rows, error) {
		files := included()
		rows, crashes := make([][]Row, len(files)), make([]string, len(files))
		p.each(len(files), func(i int) {
			defer crashed(&crashes[i])
			if files[i].Problem != "" {
				return
			}
			if f := p.world.File(files[i].Path); f.File != nil {
				rows[i] = list(lister{f, files[i].Rel, p.world, p.world.NewEvaluator()})
			}
		})
		if i := slices.IndexFunc(crashes, func(crash string) bool { return crash != "" }); i >= 0 {
			return nil, fmt.Errorf("cannot build table %s from %s: %s", table.Name, files[i].Rel, crashes[i])
		}
		return schema.RowsOf(table, slices.Concat(rows...)), nil
	})
}

func (p *Program) fileRows() (schema.Rows, error) {
	files := p.project.Files()
	rows := make([]schema.File, len(files))
	p.each(len(files), func(i int) { rows[i] = p.fileRow(files[i]) })
	return schema.RowsOf(schema.Files, rows), nil
}

func (p *Program) fileRow(file project.File) schema.File {
	row := schema.File{File: file.Rel, Module: p.project.ModuleName(file.Path), Status: "not checked", Reason: file.Problem}
	if file.Excluded {
		row.Status = "excluded"
	}
	if file.Excluded || file.Problem != "" {
		return row
	}
	f := p.world.File(file.Path)
	var invalid *syntax.Error
	switch {
	case errors.As(f.Err, &invalid):
		row.Status, row.Reason = "syntax error", invalid.Message
	case f.Err != nil:
		row.Reason = reasonOf(f.Err)
	default:
		row.Status, row.Lines = "ok", strings.Count(f.Source, "\n")
		if f.Source != "" && !strings.HasSuffix(f.Source, "\n") {
			row.Lines++
		}
	}
	return row
}
