package resolve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// questions serves the tables and functions behind search, similar, deps and the look-ups by name.
type questions struct {
	*Program
	included func() []project.File
	shapes   func() (*shapes, error)
}

var _ schema.Caller = (*whole)(nil)

func (p *Program) serveQuestions(w *whole, included func() []project.File) *questions {
	q := &questions{Program: p, included: included}
	q.shapes = sync.OnceValues(q.findShapes)
	distributions := sync.OnceValues(q.distributions)
	w.tables[schema.SourceLines] = sync.OnceValues(q.sourceLines)
	w.tables[schema.Shapes] = func() (schema.Rows, error) {
		found, err := q.shapes()
		return schema.RowsOf(schema.Shapes, found.rows), err
	}
	w.tables[schema.Distributions] = func() (schema.Rows, error) {
		rows, err := distributions()
		return schema.RowsOf(schema.Distributions, rows), err
	}
	w.tables[schema.APICounts] = sync.OnceValues(func() (schema.Rows, error) {
		rows, err := distributions()
		if err != nil {
			return nil, err
		}
		return q.apiCounts(rows)
	})
	return q
}

// Call returns the rows of a function.
func (q *questions) Call(ctx context.Context, function *schema.Function, arguments []string) (schema.Rows, error) {
	switch function {
	case schema.LookupAPI:
		return schema.RowsOf(function.Table, q.lookUpAPI(arguments[0])), nil
	case schema.LookupSymbol:
		rows, err := q.lookUpSymbol(arguments[0], arguments[1])
		return schema.RowsOf(function.Table, rows), err
	case schema.PackageAPIs:
		return schema.RowsOf(function.Table, q.packageAPIs(q.world.EmptyFile(), arguments[0])), nil
	case schema.Overlaps:
		return q.overlaps(ctx, arguments[0], arguments[1])
	default:
		return nil, fmt.Errorf("unknown function %s", function.Name)
	}
}

// gather joins what list gives for each item, on the program's workers. A panic there becomes an error.
func gather[Item, Row any](p *Program, items []Item, list func(Item) []Row) ([]Row, error) {
	rows, crashes := make([][]Row, len(items)), make([]string, len(items))
	p.each(len(items), func(i int) {
		defer crashed(&crashes[i])
		rows[i] = list(items[i])
	})
	if i := slices.IndexFunc(crashes, func(crash string) bool { return crash != "" }); i >= 0 {
		return nil, errors.New(crashes[i])
	}
	return slices.Concat(rows...), nil
}

// gatherParsed is gather over the files that parse.
func gatherParsed[Row any](q *questions, list func(lister) []Row) ([]Row, error) {
	return gather(q.Program, q.included(), func(file project.File) []Row {
		if file.Problem != "" || q.world.File(file.Path).File == nil {
			return nil
		}
		return list(lister{File: q.world.File(file.Path), rel: file.Rel, world: q.world})
	})
}
