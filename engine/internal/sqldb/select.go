package sqldb

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// clause is the part of a SELECT that is being bound. Each sees other names.
type clause int

const (
	inWhere clause = iota
	inGroupBy
	inAggregate
	inHaving
	inWindow
	inSelect
	inOrderBy
)

// block is one SELECT.
type block struct {
	*planner
	query
	scope  *scope
	clause clause
	// sources ends with the three that hold drawn values, and the results of aggregates and of windows.
	sources                  []*source
	drawn, totals, overTotal *source

	draws      []*expr
	groupBy    []*expr
	aggregates []*aggregate
	windows    []*window
	defined    ast.Window
}

func (p *planner) query(outer *scope, statement ast.SelectStatement) *query {
	p.keep(0)
	switch statement := statement.(type) {
	case *ast.Select:
		if statement.Into != nil {
			check(errInto)
		}
		outer = p.with(outer, statement.With)
		if len(statement.From) == 0 {
			return p.block(outer, alone(p.dual()), statement)
		}
		return p.block(outer, p.from(outer, nil, statement.From), statement)
	case *ast.SetOp:
		if statement.Into != nil {
			check(errInto)
		}
		outer = p.with(outer, statement.With)
		return p.ordered(outer, statement, func() *query {
			return p.combine(statement.Type, p.query(outer, statement.Left), p.query(outer, statement.Right))
		})
	case *ast.ParenSelect:
		return p.query(outer, statement.Select)
	}
	panic(failure{sql.ErrUnsupportedSyntax.New(ast.String(statement))})
}

// ordered applies the ORDER BY and LIMIT of a set operation.
func (p *planner) ordered(outer *scope, operation *ast.SetOp, bind func() *query) *query {
	if operation.OrderBy == nil && operation.Limit == nil {
		return bind()
	}
	all := &ast.Select{SelectExprs: ast.SelectExprs{&ast.StarExpr{}}, OrderBy: operation.OrderBy, Limit: operation.Limit}
	return p.block(outer, alone(p.derived(outer, "", &named{bind: bind})), all)
}

func (p *planner) block(outer *scope, from joined, written *ast.Select) *query {
	if written.QueryOpts.SQLCalcFoundRows {
		fail("SQL_CALC_FOUND_ROWS is not supported: select COUNT(*) OVER ()")
	}
	b := &block{planner: p, drawn: p.newSource(""), totals: p.newSource(""), overTotal: p.newSource(""), defined: written.Window}
	b.scope = &scope{outer: outer, columns: from.columns, block: b}
	if written.Where != nil {
		from.conditions = append(from.conditions, conjuncts(p.scalar(b.scope, written.Where.Expr), nil)...)
	}
	b.clause = inSelect
	for _, item := range written.SelectExprs {
		b.selectItem(item)
	}
	b.clause = inGroupBy
	b.groupBy = each(written.GroupBy, b.term)
	var having []*expr
	if b.clause = inHaving; written.Having != nil {
		having = append(having, p.scalar(b.scope, written.Having.Expr))
	}
	b.clause = inOrderBy
	order := b.ordering(written.OrderBy, b.term)

	search := p.arrange(from)
	b.rows, b.explain, b.sources = search.rows, search.explain, from.sources()
	if b.draws != nil {
		b.sources = append(b.sources, b.drawn)
		b.filter("Draw", func() bool {
			b.drawn.move(position{values: evalAll(b.draws)})
			return true
		})
	}
	if len(b.groupBy) > 0 || len(b.aggregates) > 0 {
		b.group(slices.Concat(b.outputs, having, order.keys))
	}
	if having != nil {
		b.filter("Having", func() bool { return p.passes(having) })
	}
	if b.windows != nil {
		b.window()
	}
	skip, count := p.limits(written.Limit)
	// Where ORDER BY has more than the select list, DISTINCT keeps the row that sorts first.
	sortFirst := written.QueryOpts.Distinct && slices.ContainsFunc(order.keys, func(key *expr) bool { return !slices.Contains(b.outputs, key) })
	if sortFirst {
		b.sort(order, endless)
	}
	if written.QueryOpts.Distinct {
		b.distinct()
	}
	if len(order.keys) > 0 && !sortFirst {
		b.sort(order, skip+count)
	}
	if written.Limit != nil {
		b.limit(skip, count)
	}
	return &b.query
}

func (b *block) selectItem(item ast.SelectExpr) {
	switch item := item.(type) {
	case *ast.StarExpr:
		table, before := item.TableName.Name.String(), len(b.outputs)
		for _, column := range b.scope.columns {
			if table == "" && !column.merged || table != "" && strings.EqualFold(column.table, table) {
				b.names, b.outputs = append(b.names, column.name), append(b.outputs, column.value)
			}
		}
		if len(b.outputs) == before && table == "" {
			check(sql.ErrNoTablesUsed.New())
		} else if len(b.outputs) == before {
			check(sql.ErrTableNotFound.New(table))
		}
	case *ast.AliasedExpr:
		value, name := b.scalar(b.scope, item.Expr), cmp.Or(item.As.String(), item.InputExpression)
		if column, ok := bare(item.Expr).(*ast.ColName); ok && item.As.IsEmpty() && !strings.HasPrefix(name, "@") {
			name = column.Name.String()
		} else if name == "" {
			name = ast.String(item.Expr)
		}
		b.names, b.outputs = append(b.names, name), append(b.outputs, value)
	default:
		check(sql.ErrUnsupportedSyntax.New(ast.String(item)))
	}
}

// selected returns nil unless the select list has the name.
func (b *block) selected(name string) (found *expr) {
	for i, output := range b.outputs {
		if strings.EqualFold(b.names[i], name) {
			if found != nil && found != output && found.source != nil && output.source != nil {
				fail("ambiguous column name %q: give its place in the select list", name)
			}
			found = cmp.Or(found, output)
		}
	}
	return found
}

// lookUp finds a name with no table, which may be an alias. inner is set for a subquery's.
func (b *block) lookUp(name string, inner bool) *expr {
	if b.clause == inHaving {
		for _, column := range b.scope.columns {
			if strings.EqualFold(column.name, name) && slices.Contains(b.groupBy, column.value) {
				return column.value
			}
		}
		if found := b.selected(name); found != nil {
			return b.usable(name, found)
		}
	}
	found := find(b.scope.columns, "", name)
	if found != nil || b.clause == inWhere || b.clause == inSelect && !inner {
		return found
	}
	return b.usable(name, b.selected(name))
}

// usable refuses an item of the select list that is worked out later than the clause that names it.
func (b *block) usable(name string, item *expr) *expr {
	if item != nil {
		b.visit(item, func(e *expr) bool {
			if e.source == b.totals && b.clause < inHaving || e.source == b.overTotal && b.clause < inSelect {
				fail("%s is an aggregate or a window function, and is not known yet here: select it in a derived table, and use it outside", name)
			}
			return true
		})
	}
	return item
}

// term binds an item of GROUP BY or ORDER BY, which may be a place or a name in the select list.
func (b *block) term(written ast.Expr) *expr {
	switch written := bare(written).(type) {
	case *ast.SQLVal:
		if place, err := strconv.ParseUint(string(written.Val), 10, 31); written.Type == ast.IntVal && err == nil {
			if place < 1 || int(place) > len(b.outputs) {
				fail("there is no column %d in the select list", place)
			}
			return b.usable(b.names[place-1], b.outputs[place-1])
		}
	case *ast.ColName:
		name := written.Name.String()
		ambiguous := len(slices.DeleteFunc(slices.Clone(b.scope.columns), func(c visible) bool { return c.merged || !strings.EqualFold(c.name, name) })) > 1
		if written.Qualifier.IsEmpty() && (b.clause == inOrderBy || ambiguous) {
			if found := b.selected(name); found != nil {
				return b.usable(name, found)
			}
		}
	}
	return b.scalar(b.scope, written)
}

// stage puts a step of work after those that the query has.
func (q *query) stage(title string, work func(rows loop, yield func() bool)) {
	rows, explain := q.rows, q.explain
	q.rows = func(yield func() bool) { work(rows, yield) }
	q.explain = func() string { return outline(title, explain()) }
}

func (q *query) filter(title string, passes func() bool) {
	q.stage(title, func(rows loop, yield func() bool) { rows(func() bool { return !passes() || yield() }) })
}

func (b *block) distinct() {
	keys := each(b.outputs, b.sortable)
	b.stage("Distinct", func(rows loop, yield func() bool) {
		seen := map[string]int{}
		rows(func() bool { return b.tally(seen, evalAll(keys)) > 1 || yield() })
	})
}

// tally counts a row, and returns how often it has come.
func (p *planner) tally(seen map[string]int, row sql.Row) int {
	key := p.identity(row)
	count := seen[key] + 1
	if seen[key] = count; count == 1 {
		p.keep(int64(len(key)))
	}
	return count
}

// ordering is an ORDER BY.
type ordering struct {
	keys       []*expr
	descending []bool
}

func (p *planner) ordering(written ast.OrderBy, bind func(ast.Expr) *expr) (order ordering) {
	for _, term := range written {
		order.keys, order.descending = append(order.keys, p.sortable(bind(term.Expr))), append(order.descending, term.Direction == ast.DescScr)
	}
	return order
}

func (p *planner) compareBy(order ordering, a, b sql.Row) int {
	p.alive()
	for i, descending := range order.descending {
		if sign := p.compare(a[i], b[i]); sign != 0 && descending {
			return -sign
		} else if sign != 0 {
			return sign
		}
	}
	return 0
}

// keyed is something with the keys to sort it by. Ties stay in the order of number.
type keyed[T any] struct {
	keys   sql.Row
	number int
	item   T
}

func sortKeyed[T any](p *planner, order ordering, items []keyed[T]) {
	slices.SortFunc(items, func(a, b keyed[T]) int { return cmp.Or(p.compareBy(order, a.keys, b.keys), a.number-b.number) })
}

// sort holds not many more rows than are wanted.
func (b *block) sort(order ordering, wanted int) {
	const spare = 1024
	sources := b.sources
	b.stage("Sort", func(rows loop, yield func() bool) {
		var all []keyed[mark]
		number := 0
		for range rows {
			keys := evalAll(order.keys)
			b.keep(rowBytes(keys))
			number++
			if all = append(all, keyed[mark]{keys, number, b.mark(sources)}); len(all)/2 > wanted+spare {
				sortKeyed(b.planner, order, all)
				all = slices.Delete(all, wanted, len(all))
			}
		}
		sortKeyed(b.planner, order, all)
		for _, row := range all {
			if row.item.restore(sources); !yield() {
				return
			}
		}
	})
}

// endless is more rows than there can be, and can be added to itself.
const endless = math.MaxInt / 4

func (p *planner) limits(written *ast.Limit) (skip, count int) {
	if written == nil {
		return 0, endless
	}
	return p.count("OFFSET", written.Offset, 0), p.count("LIMIT", written.Rowcount, endless)
}

// count reads a constant number of rows.
func (p *planner) count(of string, written ast.Expr, otherwise int) int {
	if written == nil {
		return otherwise
	}
	e := p.scalar(nil, written)
	if e.literal && e.name == placeholder {
		return otherwise
	}
	value := e.eval()
	if value == nil || p.toFloat(value) < 0 || p.toFloat(value) != math.Trunc(p.toFloat(value)) {
		fail("%s takes a whole number that is not negative, not %s", of, e)
	}
	return int(min(p.toInteger(value), endless))
}

func (q *query) limit(skip, count int) {
	q.stage("Limit", func(rows loop, yield func() bool) {
		if seen := 0; count > 0 {
			rows(func() bool {
				seen++
				return seen <= skip || yield() && seen < skip+count
			})
		}
	})
}
