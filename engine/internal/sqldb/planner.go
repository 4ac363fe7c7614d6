package sqldb

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// planner binds one statement's SELECTs, and stays with them while they run.
//
// The engine's own binder knows an aggregate, a window and many a column by their lower-case text, and
// gives wrong rows where two look alike. So it binds only SHOW and SET, and lends its types and functions.
type planner struct {
	ctx      *sql.Context
	session  *session
	catalog  sql.Catalog
	engine   *planbuilder.Builder
	bindings map[string]ast.Expr
	views    map[string]*named
	// sources counts those made so far, and read lists the columns that were named.
	sources int
	read    []*expr
}

// alive fails once the statement must stop.
func (p *planner) alive() { check(p.ctx.Err()) }

// keep charges the statement for a row that it holds on to.
func (p *planner) keep(size int64) { check(p.session.spend(p.ctx, rowOverhead+size)) }

// loop calls back once for each row, with the sources moved to it, until that returns false.
type loop = func(yield func() bool)

// query is a bound SELECT. Its outputs give the cells of the row that its loop is at.
type query struct {
	names   []string
	outputs []*expr
	rows    loop
	explain func() string
}

// outside binds something, and returns the columns that it reads of sources that are not its own.
func (p *planner) outside(bind func()) (free []*expr) {
	start, older := len(p.read), p.sources
	bind()
	for _, column := range p.read[start:] {
		if column.source.id < older && !slices.Contains(free, column) {
			free = append(free, column)
		}
	}
	p.read = append(p.read[:start], free...)
	return free
}

// remembered works a value out again only when the source of one of the columns has moved.
func remembered[T any](free []*expr, work func() T) func() T {
	var value T
	last := -1
	return func() T {
		moves := 0
		for _, column := range free {
			moves += column.source.moves
		}
		if moves != last {
			value, last = work(), moves
		}
		return value
	}
}

// scope is the names that an expression can see.
type scope struct {
	outer   *scope
	columns []visible
	ctes    map[string]*named
	// block is set in the clauses of a SELECT, bar its FROM.
	block *block
	// view is set at the top of a view, and repeats in the step of a recursive CTE.
	view, repeats bool
}

// visible is a column under one of its names.
type visible struct {
	table, name string
	value       *expr
	// merged is set for a column of USING, which only its table's name reaches.
	merged bool
}

// find returns nil if none of the columns has the name.
func find(columns []visible, table, name string) (found *expr) {
	for _, column := range columns {
		if strings.EqualFold(column.name, name) && (table == "" && !column.merged || table != "" && strings.EqualFold(column.table, table)) {
			if found != nil {
				fail("ambiguous column name %q: put its table's name before it", name)
			}
			found = column.value
		}
	}
	return found
}

func (p *planner) column(from *scope, written *ast.ColName) *expr {
	table, name := written.Qualifier.Name.String(), written.Name.String()
	if table == "" && strings.HasPrefix(name, "@") || strings.HasPrefix(table, "@") {
		return p.byEngine(written)
	}
	tableSeen := false
	for s := from; s != nil; s = s.outer {
		var found *expr
		if s.block != nil && table == "" {
			found = s.block.lookUp(name, s != from)
		} else {
			found = find(s.columns, table, name)
		}
		if found != nil {
			p.visit(found, func(e *expr) bool {
				if e.source != nil {
					p.read = append(p.read, e)
				}
				return e.source == nil
			})
			return found
		}
		tableSeen = tableSeen || slices.ContainsFunc(s.columns, func(c visible) bool { return strings.EqualFold(c.table, table) })
	}
	switch {
	case table == "":
		check(sql.ErrColumnNotFound.New(name))
	case tableSeen:
		check(sql.ErrTableColumnNotFound.New(table, name))
	}
	panic(failure{sql.ErrTableNotFound.New(table)})
}

func outline(title string, below ...string) string {
	printer := sql.NewTreePrinter()
	_ = printer.WriteNode("%s", title) // it fails only when called twice
	_ = printer.WriteChildren(below...)
	return printer.String()
}
