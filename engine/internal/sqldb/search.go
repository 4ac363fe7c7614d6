package sqldb

import (
	"errors"
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
)

// search is the access path for a FROM and its WHERE: nested index lookups that read a
// cell only when a condition needs it or its row has passed. The engine's own joins read every column
// once a query has a subquery, scan the table for a subquery that is correlated on two columns, and
// can lose rows when they move an inner join below a left join.
//
// Conditions see the engine's row layout: the enclosing query's row, then each table's columns in
// written order. A search yields the tables' columns alone, and is a sql.Table so that the engine
// puts the enclosing row in front.
type search struct {
	sources    []source
	conditions []*condition
	schema     sql.Schema
	// base is the length of the enclosing row, and steps is the order of work; both are set at first use.
	base  int
	steps []step
}

// condition is one conjunct of a WHERE or an ON.
type condition struct {
	test  sql.Expression
	width int // how many of the tables' columns its clause sees
	on    int // the outer source whose ON it belongs to, or -1
	// fields lists every column that it names, in subqueries too.
	fields      []*expression.GetField
	hasSubquery bool
}

var (
	_ sql.ExecSourceRel = (*search)(nil)
	_ sql.Table         = (*search)(nil)
)

// searchable says whether node is filters over a chain of inner and left joins.
func searchable(node sql.Node) bool {
	for filter, ok := node.(*plan.Filter); ok; filter, ok = node.(*plan.Filter) {
		node = filter.Child
	}
	if alone, ok := readable(node).(*plan.SubqueryAlias); ok && !alone.OuterScopeVisibility {
		return false // it is read once, so keeping its rows gains nothing
	}
	for join, ok := node.(*plan.JoinNode); ok; join, ok = node.(*plan.JoinNode) {
		if op := join.Op; op != plan.JoinTypeLeftOuter && op != plan.JoinTypeInner && op != plan.JoinTypeCross || readable(join.Right()) == nil {
			return false
		}
		node = join.Left()
	}
	return readable(node) != nil
}

// newSearch returns nil unless node is searchable.
func newSearch(ctx *sql.Context, node sql.Node) *search {
	if !searchable(node) {
		return nil
	}
	s := &search{}
	s.add(ctx, node)
	return s
}

func (s *search) add(ctx *sql.Context, node sql.Node) {
	switch node := node.(type) {
	case *plan.Filter:
		s.add(ctx, node.Child)
		s.addConditions(ctx, node.Expression, -1)
	case *plan.JoinNode:
		s.add(ctx, node.Left())
		on := -1
		if node.Op == plan.JoinTypeLeftOuter {
			on = len(s.sources)
		}
		s.addSource(ctx, node.Right(), on >= 0)
		s.addConditions(ctx, node.Filter, on)
	default:
		s.addSource(ctx, node, false)
	}
}

func (s *search) addSource(ctx *sql.Context, node sql.Node, outer bool) {
	source := newSource(ctx, node)
	source.offset, source.outer = len(s.schema), outer
	s.sources = append(s.sources, source)
	s.schema = append(s.schema, node.Schema(ctx)...)
}

func (s *search) addConditions(ctx *sql.Context, clause sql.Expression, on int) {
	for _, test := range expression.SplitConjunction(ctx, clause) {
		s.conditions = append(s.conditions, &condition{test: test, width: len(s.schema), on: on})
	}
}

// placeBelow notes what each condition reads, and gives subqueries and derived tables searches of their own.
func (s *search) placeBelow(ctx *sql.Context) (err error) {
	for i, source := range s.sources {
		if source.derived != nil {
			if s.sources[i].derived, err = placeSearches(ctx, source.derived, false); err != nil {
				return err
			}
		}
	}
	for _, c := range s.conditions {
		c.fields, c.hasSubquery = fieldsOf(ctx, c.test)
		if c.test, _, err = transform.Expr(ctx, c.test, placeInSubquery); err != nil {
			return err
		}
	}
	return nil
}

func fieldsOf(ctx *sql.Context, e sql.Expression) (fields []*expression.GetField, hasSubquery bool) {
	walkExpression(ctx, e, func(sql.Node) { hasSubquery = true }, func(e sql.Expression) {
		if field, ok := e.(*expression.GetField); ok {
			fields = append(fields, field)
		}
	})
	return fields, hasSubquery
}

func (s *search) RowIter(ctx *sql.Context, enclosing sql.Row) (sql.RowIter, error) {
	cursor := &cursor{search: s}
	return cursor, cursor.start(ctx, enclosing)
}

func (s *search) String() string {
	var lines []string
	for _, source := range s.sources {
		join := "table"
		if source.outer {
			join = "left join"
		}
		if source.derived != nil {
			lines = append(lines, fmt.Sprintf("%s: %s", join, source.derived))
		} else {
			lines = append(lines, fmt.Sprintf("%s: %s AS %s", join, source.table, source.name))
		}
	}
	for _, c := range s.conditions {
		lines = append(lines, "condition: "+c.test.String())
	}
	printer := sql.NewTreePrinter()
	_ = printer.WriteNode("Search") // it fails only when called twice
	_ = printer.WriteChildren(lines...)
	return printer.String()
}

func (s *search) Name() string                   { return "search" }
func (s *search) Resolved() bool                 { return true }
func (s *search) IsReadOnly() bool               { return true }
func (s *search) Children() []sql.Node           { return nil }
func (s *search) Schema(*sql.Context) sql.Schema { return s.schema }
func (s *search) Collation() sql.CollationID     { return sql.Collation_utf8mb4_0900_bin }

func (s *search) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return plan.NillaryWithChildren(s, children...)
}

func (s *search) Partitions(*sql.Context) (sql.PartitionIter, error) {
	return nil, errors.ErrUnsupported
}

func (s *search) PartitionRows(*sql.Context, sql.Partition) (sql.RowIter, error) {
	return nil, errors.ErrUnsupported
}

// probe is EXISTS over a search, without building a plan and a row for each test.
type probe struct {
	exists *plan.ExistsSubquery
	cursor cursor
}

// newProbe returns nil where the subquery does more than search, or where the engine caches its answer.
func newProbe(exists *plan.ExistsSubquery) *probe {
	node := exists.Query.Query
	for project, ok := node.(*plan.Project); ok; project, ok = node.(*plan.Project) {
		node = project.Child
	}
	search, ok := node.(*search)
	if !ok || exists.Query.Correlated().Empty() {
		return nil
	}
	return &probe{exists: exists, cursor: cursor{search: search}}
}

func (p *probe) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	if err := p.cursor.start(ctx, row); err != nil {
		return nil, err
	}
	return p.cursor.advance(ctx)
}

func (p *probe) Resolved() bool                 { return true }
func (p *probe) String() string                 { return p.exists.String() }
func (p *probe) Type(ctx *sql.Context) sql.Type { return p.exists.Type(ctx) }
func (p *probe) IsNullable(*sql.Context) bool   { return false }
func (p *probe) Children() []sql.Expression     { return nil }

func (p *probe) WithChildren(*sql.Context, ...sql.Expression) (sql.Expression, error) { return p, nil }
