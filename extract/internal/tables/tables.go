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
	world  *world.World
	shapes func() (*shapes, error)
}

// New returns the tables of a world. Nothing is read until rows are asked for.
func New(w *world.World) *Code {
	q := &Code{world: w}
	q.shapes = sync.OnceValues(q.findShapes)
	return q
}

// Builders returns the builder of each table.
func (q *Code) Builders() Builders {
	distributions := sync.OnceValues(q.distributions)
	all := Builders{
		schema.Files:          q.files,
		schema.SourceLines:    q.sourceLines,
		schema.Ignores:        q.ignores,
		schema.FrameworkNames: q.frameworkNames,
		schema.Shapes: func() (schema.Rows, error) {
			found, err := q.shapes()
			return schema.RowsOf(schema.Shapes, found.rows), err
		},
		schema.Distributions: func() (schema.Rows, error) {
			rows, err := distributions()
			return schema.RowsOf(schema.Distributions, rows), err
		},
		schema.APICounts: func() (schema.Rows, error) {
			rows, err := distributions()
			if err != nil {
				return nil, err
			}
			return q.apiCounts(rows)
		},
	}
	serve(all, q.world, schema.Symbols, lister.symbols)
	serve(all, q.world, schema.Classes, lister.classes)
	serve(all, q.world, schema.Bases, lister.bases)
	serve(all, q.world, schema.Members, lister.members)
	serve(all, q.world, schema.Params, lister.params)
	serve(all, q.world, schema.Imports, lister.imports)
	serve(all, q.world, schema.Refs, lister.refs)
	serve(all, q.world, schema.CallSites, lister.callSites)
	return all
}

// lister lists the rows of one file.
type lister struct {
	*world.File
	rel   string
	world *world.World
	e     *infer.Evaluator
}

func serve[Row any](all Builders, w *world.World, table *schema.Table, list func(lister) []Row) {
	all[table] = func() (schema.Rows, error) {
		rows, err := listAll(w, list)
		return schema.RowsOf(table, rows), err
	}
}

func listAll[Row any](w *world.World, list func(lister) []Row) ([]Row, error) {
	return OfParsed(w, func(f *world.File, rel string) []Row { return list(lister{f, rel, w, infer.New(w)}) })
}

// Included returns the project's files that no setting excludes.
func Included(w *world.World) []project.File {
	return slices.DeleteFunc(slices.Clone(w.Project.Files()), func(file project.File) bool { return file.Excluded })
}

// ofReadable joins what list gives for each included file that can be read.
func ofReadable[Row any](w *world.World, list func(f *world.File, rel string) []Row) ([]Row, error) {
	files := Included(w)
	rows, err := workers.Map(w.Workers, len(files), func(i int) string { return files[i].Rel }, func(i int) []Row {
		if files[i].Problem != "" {
			return nil
		}
		return list(w.File(files[i].Path), files[i].Rel)
	})
	return slices.Concat(rows...), err
}

// OfParsed joins what list gives for each included file that parses.
func OfParsed[Row any](w *world.World, list func(f *world.File, rel string) []Row) ([]Row, error) {
	return ofReadable(w, func(f *world.File, rel string) []Row {
		if f.File == nil {
			return nil
		}
		return list(f, rel)
	})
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
