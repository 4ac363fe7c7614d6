package resolve

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/check"
	"github.com/hc/hc/extract/internal/liveness"
	"github.com/hc/hc/extract/internal/lookup"
	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Tables serves tables and table functions.
type Tables interface {
	schema.Source
	schema.Caller
}

// whole serves every table for the whole project, each built when it is first asked for.
type whole struct {
	world   *world.World
	code    *tables.Code
	tables  tables.Builders
	checked func() *check.Result
	// last is the latest look-up, as one question calls several functions for it.
	last atomic.Pointer[lookedUp]
}

type lookedUp struct {
	arguments []string
	*lookup.Result
}

// Whole returns the tables of the whole project.
func (p *Program) Whole() Tables {
	w := &whole{world: p.world, code: tables.New(p.world), tables: tables.Builders{}}
	for _, builders := range []tables.Builders{w.code.Builders(), p.graph.Builders(), liveness.Builders(p.world)} {
		for table, build := range builders {
			w.tables[table] = sync.OnceValues(build)
		}
	}
	w.tables[schema.Changes] = func() (schema.Rows, error) { return p.past.Rows(), nil }
	w.checked = sync.OnceValue(func() *check.Result {
		return check.Files(p.world, w.code.Checked(), check.Options{Settles: p.silences, Past: p.past})
	})
	return w
}

func (w *whole) Rows(table *schema.Table) (schema.Rows, error) {
	if build := w.tables[table]; build != nil {
		return build()
	}
	return w.checked().Rows(table)
}

// Call returns the rows of a function.
func (w *whole) Call(ctx context.Context, function *schema.Function, arguments []string) (schema.Rows, error) {
	switch function {
	case schema.PackageAPIs:
		return schema.RowsOf(function.Table, w.code.PackageAPIs(w.world.EmptyFile(), arguments[0])), nil
	case schema.SyntaxMatches:
		return w.code.SyntaxMatches(ctx, arguments[0])
	case schema.Overlaps:
		return w.code.Overlaps(ctx, arguments[0], arguments[1])
	}
	result, err := w.lookUp(arguments)
	switch {
	case err != nil:
		return nil, err
	case function == schema.LookUp:
		return schema.RowsOf(function.Table, result.Starts), nil
	default:
		return result.Rows(schema.LookupHelpers[function])
	}
}

func (w *whole) lookUp(arguments []string) (result *lookup.Result, err error) {
	if last := w.last.Load(); last != nil && slices.Equal(last.arguments, arguments) {
		return last.Result, nil
	}
	if arguments[0] == "api" {
		result = lookup.API(w.world, arguments[1])
	} else if result, err = lookup.Symbol(w.world, arguments[1], arguments[2]); err != nil {
		return nil, err
	}
	w.last.Store(&lookedUp{arguments, result})
	return result, nil
}
