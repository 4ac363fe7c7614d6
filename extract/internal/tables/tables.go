// Package tables lists what a project's files define and refer to, as the rows of the public tables.
package tables

import (
	"slices"
	"sync"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// Builders holds, for each of some tables, the function that builds it. Each is called once at most.
type Builders = map[*schema.Table]func() (schema.Rows, error)

// Code builds the tables that describe a project's code.
type Code struct {
	world *world.World
	// listed holds the files that have rows, excluded ones and templates among them.
	listed func() []project.File
	shapes func() (*shapes, error)
}

// New returns the tables of a world. Nothing is read until rows are asked for.
func New(w *world.World) *Code { return newCode(w, sync.OnceValue(w.Project.FilesAndTemplates)) }

// NewFor is New with the rows of only some files. Their names still resolve in the whole project.
func NewFor(w *world.World, files []project.File) *Code {
	return newCode(w, func() []project.File { return files })
}

func newCode(w *world.World, listed func() []project.File) *Code {
	q := &Code{world: w, listed: listed}
	q.shapes = sync.OnceValues(q.findShapes)
	return q
}

// Builders returns the builder of each table.
func (q *Code) Builders() Builders {
	distributions := sync.OnceValues(q.distributions)
	all := q.FileBuilders()
	all[schema.FrameworkNames] = q.frameworkNames
	all[schema.Shapes] = func() (schema.Rows, error) {
		found, err := q.shapes()
		return schema.RowsOf(schema.Shapes, found.rows), err
	}
	all[schema.Distributions] = func() (schema.Rows, error) {
		rows, err := distributions()
		return schema.RowsOf(schema.Distributions, rows), err
	}
	all[schema.APICounts] = func() (schema.Rows, error) {
		rows, err := distributions()
		if err != nil {
			return nil, err
		}
		return q.apiCounts(rows)
	}
	return all
}

// FileBuilders is Builders for the tables in which each file's rows can be listed alone.
func (q *Code) FileBuilders() Builders {
	all := Builders{schema.Files: q.files, schema.SourceLines: q.sourceLines, schema.Ignores: q.ignores}
	serve(all, q, schema.Symbols, lister.symbols)
	serve(all, q, schema.Classes, lister.classes)
	serve(all, q, schema.Bases, lister.bases)
	serve(all, q, schema.Ancestors, lister.ancestors)
	serve(all, q, schema.Members, lister.members)
	serve(all, q, schema.Defs, lister.functions)
	serve(all, q, schema.Params, lister.params)
	serve(all, q, schema.Decorators, lister.decorators)
	serve(all, q, schema.Imports, lister.imports)
	serve(all, q, schema.Refs, lister.refs)
	serve(all, q, schema.CallSites, lister.callSites)
	serve(all, q, schema.Arguments, lister.arguments)
	serve(all, q, schema.Subscripts, lister.subscripts)
	serve(all, q, schema.Literals, lister.literals)
	serve(all, q, schema.Handlers, lister.handlers)
	serve(all, q, schema.Raises, lister.raises)
	serve(all, q, schema.Assignments, lister.assignments)
	return all
}

// lister lists the rows of one file.
type lister struct {
	*world.File
	rel   string
	world *world.World
	e     *infer.Evaluator
}

func serve[Row any](all Builders, q *Code, table *schema.Table, list func(lister) []Row) {
	all[table] = func() (schema.Rows, error) {
		rows, err := listAll(q, list)
		return schema.RowsOf(table, rows), err
	}
}

func listAll[Row any](q *Code, list func(lister) []Row) ([]Row, error) {
	return ofReadable(q, func(f *world.File, rel string) []Row {
		if f.File == nil {
			return nil
		}
		return list(lister{f, rel, q.world, infer.New(q.world)})
	})
}

// sources returns the listed files that are not templates.
func (q *Code) sources() []project.File {
	return slices.DeleteFunc(slices.Clone(q.listed()), func(file project.File) bool { return project.IsTemplate(file.Path) })
}

func isExcluded(file project.File) bool { return file.Excluded }

// Included returns the project's files that no setting excludes.
func Included(w *world.World) []project.File {
	return slices.DeleteFunc(slices.Clone(w.Project.Files()), isExcluded)
}

// ofReadable joins what list gives for each included file that can be read.
func ofReadable[Row any](q *Code, list func(f *world.File, rel string) []Row) ([]Row, error) {
	w, files := q.world, slices.DeleteFunc(q.sources(), isExcluded)
	rows, err := workers.Map(w.Workers, len(files), func(i int) string { return files[i].Rel }, func(i int) []Row {
		if files[i].Problem != "" || w.Halted() != nil {
			return nil
		}
		return list(w.File(files[i].Path), files[i].Rel)
	})
	return slices.Concat(rows...), err
}

// OfParsed joins what list gives for each included file that parses.
func OfParsed[Row any](w *world.World, list func(f *world.File, rel string) []Row) ([]Row, error) {
	return listAll(New(w), func(l lister) []Row { return list(l.File, l.rel) })
}

// CountSymbols returns how many rows these files have in the symbols table.
func CountSymbols(w *world.World, files []project.File) (count int) {
	// Verifying reports the same fault.
	defer workers.Recover(new(string))
	for _, file := range files {
		if file.Problem != "" {
			continue
		}
		if f := w.File(file.Path); f.File != nil {
			count += len(lister{f, file.Rel, w, infer.New(w)}.symbols())
		}
	}
	return count
}
