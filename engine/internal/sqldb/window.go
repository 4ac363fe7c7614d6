package sqldb

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// window is one call of a function with OVER.
type window struct {
	*planner
	name      string
	partition []*expr
	order     ordering
	inputs    []*expr
	// aggregate is nil for a function that is only a window function, and number is its constant argument.
	aggregate *aggregate
	number    int
	// The frame goes by rows, or else by the value of the order's key.
	byRows     bool
	start, end bound
}

// bound is one end of a frame.
type bound struct {
	kind     ast.BoundType
	distance int
	// value, for a RANGE with a distance, is the key of the row that the frame would end at.
	value *expr
}

func (p *planner) windowed(s *scope, name string, call *ast.FuncExpr) *expr {
	if s == nil || s.block == nil || s.block.clause < inSelect {
		fail("%s() OVER can be only in the select list or ORDER BY: select it in a derived table, and use it outside", name)
	}
	if call.Distinct {
		fail("a window function takes no DISTINCT: group the rows in a derived table, and join that")
	}
	b, w := s.block, &window{planner: p, name: name}
	was := b.clause
	b.clause = inWindow
	defer func() { b.clause = was }()
	over := b.definition(ast.WindowDef(*call.Over), len(b.defined))
	w.partition = each(p.scalars(s, over.PartitionBy), p.sortable)
	w.order = p.ordering(over.OrderBy, func(term ast.Expr) *expr { return p.scalar(s, term) })
	w.bindFrame(over.Frame)
	result := w.bindArguments(s, call.Exprs)
	b.windows = append(b.windows, w)
	return p.shown(b.overTotal.add(name+"(...) over", result))
}

// definition fills in what a window takes from a named one, through at most depth names.
func (b *block) definition(over ast.WindowDef, depth int) ast.WindowDef {
	if over.NameRef.IsEmpty() {
		return over
	}
	i := slices.IndexFunc(b.defined, func(named *ast.WindowDef) bool { return named.Name.Equal(over.NameRef) })
	if i < 0 {
		check(sql.ErrUnknownWindowName.New(over.NameRef.String()))
	} else if depth == 0 {
		check(sql.ErrCircularWindowInheritance.New())
	}
	base := b.definition(*b.defined[i], depth-1)
	if len(over.PartitionBy) > 0 || len(over.OrderBy) > 0 && len(base.OrderBy) > 0 || over.Frame != nil && base.Frame != nil {
		fail("a window that builds on %s can only add the ORDER BY or the frame that it lacks", over.NameRef.String())
	}
	base.OrderBy, base.Frame = slices.Concat(base.OrderBy, over.OrderBy), cmp.Or(over.Frame, base.Frame)
	return base
}

func (w *window) bindFrame(frame *ast.Frame) {
	w.start, w.end = bound{kind: ast.UnboundedPreceding}, bound{kind: ast.CurrentRow}
	if frame == nil {
		return
	}
	w.byRows = frame.Unit == ast.RowsUnit
	if w.start = w.bindBound(frame.Extent.Start); frame.Extent.End != nil {
		w.end = w.bindBound(frame.Extent.End)
	}
	if w.start.kind == ast.UnboundedFollowing || w.end.kind == ast.UnboundedPreceding {
		fail("a frame cannot start at UNBOUNDED FOLLOWING, nor end at UNBOUNDED PRECEDING")
	}
}

func (w *window) bindBound(written *ast.FrameBound) bound {
	made, preceding := bound{kind: written.Type}, written.Type == ast.ExprPreceding
	switch {
	case written.Expr == nil:
	case w.byRows:
		if made.distance = w.count("ROWS", written.Expr, 0); preceding {
			made.distance = -made.distance
		}
	case len(w.order.keys) != 1 || familyOf(w.order.keys[0].kind) > floats && familyOf(w.order.keys[0].kind) != moments:
		fail("RANGE with a distance needs an ORDER BY of one number or time: use ROWS")
	case preceding == w.order.descending[0]:
		made.value = w.binary(ast.PlusStr, w.order.keys[0], w.scalar(nil, written.Expr))
	default:
		made.value = w.binary(ast.MinusStr, w.order.keys[0], w.scalar(nil, written.Expr))
	}
	return made
}

// bindArguments returns something with the type of the result.
func (w *window) bindArguments(s *scope, written ast.SelectExprs) *expr {
	w.inputs = w.countedArguments(s, w.name, written)
	number := func(place, least int) int {
		if w.number = 1; place < len(written) {
			w.number = w.count(strings.ToUpper(w.name), written[place].(*ast.AliasedExpr).Expr, 1)
		}
		if w.number < least {
			fail("%s takes a number from %d up", strings.ToUpper(w.name), least)
		}
		return w.number
	}
	switch w.name {
	case "row_number", "rank", "dense_rank":
		return literal(nil, types.Int64)
	case "percent_rank", "cume_dist":
		return literal(nil, types.Float64)
	case "ntile":
		number(0, 1)
		return literal(nil, types.Int64)
	case "first_value", "last_value", "nth_value":
		number(1, 1)
		return w.inputs[0]
	case "lag", "lead":
		number(1, 0)
		choices := []*expr{w.inputs[0], literal(nil, types.Null)}
		if len(w.inputs) > 2 {
			choices[1] = w.inputs[2]
		}
		result := w.coalesce(choices...)
		w.inputs = each(choices, func(e *expr) *expr { return w.as(result.kind, e) })
		return result
	}
	w.aggregate = w.newAggregate(w.name, w.inputs, false)
	w.inputs = w.aggregate.inputs
	return &w.aggregate.result
}

// windowRow is what a window needs of a row. Its number is the row's place before any sorting.
type windowRow = keyed[windowCells]

type windowCells struct {
	inputs     sql.Row
	start, end any
}

func (b *block) window() {
	sources := b.sources
	b.sources = append(slices.Clip(sources), b.overTotal)
	b.stage("Window", func(rows loop, yield func() bool) {
		var marks []mark
		var results []sql.Row
		for range rows {
			marks, results = append(marks, b.mark(sources)), append(results, make(sql.Row, len(b.windows)))
		}
		for column, w := range b.windows {
			partitions := map[string][]windowRow{}
			for i, at := range marks {
				at.restore(sources)
				key := b.identity(evalAll(w.partition))
				row := windowRow{evalAll(w.order.keys), i, windowCells{evalAll(w.inputs), w.start.at(), w.end.at()}}
				b.keep(rowBytes(row.keys) + rowBytes(row.item.inputs))
				partitions[key] = append(partitions[key], row)
			}
			for _, partition := range partitions {
				sortKeyed(b.planner, w.order, partition)
				w.compute(partition, func(i int, value any) {
					b.keep(valueBytes(value))
					results[partition[i].number][column] = value
				})
			}
		}
		for i, at := range marks {
			at.restore(sources)
			if b.overTotal.move(position{values: results[i]}); !yield() {
				return
			}
		}
	})
}

func (b bound) at() any {
	if b.value == nil {
		return nil
	}
	return b.value.eval()
}

// edge returns the place of the first row that sorts with the keys or later, or with past set, later only.
func (w *window) edge(rows []windowRow, keys sql.Row, past bool) int {
	return sort.Search(len(rows), func(i int) bool {
		sign := w.compareBy(w.order, rows[i].keys, keys)
		return sign > 0 || sign == 0 && !past
	})
}

// frame returns the rows from start up to end, which are those that row i sees.
func (w *window) frame(rows []windowRow, i int) (start, end int) {
	place := func(b bound, value any, past int) int {
		switch {
		case b.kind == ast.UnboundedPreceding:
			return 0
		case b.kind == ast.UnboundedFollowing:
			return len(rows)
		case w.byRows:
			return min(max(i+b.distance+past, 0), len(rows))
		case b.value != nil:
			return w.edge(rows, sql.Row{value}, past > 0)
		}
		return w.edge(rows, rows[i].keys, past > 0)
	}
	start = place(w.start, rows[i].item.start, 0)
	return start, max(start, place(w.end, rows[i].item.end, 1))
}

// compute gives each row of a sorted partition its result.
func (w *window) compute(rows []windowRow, give func(i int, value any)) {
	if w.aggregate != nil {
		w.accumulate(rows, give)
		return
	}
	first, distinct := 0, 1
	for i := range rows {
		if w.compareBy(w.order, rows[first].keys, rows[i].keys) != 0 {
			first, distinct = i, distinct+1
		}
		switch w.name {
		case "row_number":
			give(i, int64(i+1))
		case "rank":
			give(i, int64(first+1))
		case "dense_rank":
			give(i, int64(distinct))
		case "percent_rank":
			give(i, float64(first)/float64(max(len(rows)-1, 1)))
		case "cume_dist":
			give(i, float64(w.edge(rows, rows[i].keys, true))/float64(len(rows)))
		case "ntile":
			// The first buckets have one row more.
			size, larger := len(rows)/w.number, len(rows)%w.number
			if i < larger*(size+1) {
				give(i, int64(i/(size+1)+1))
			} else {
				give(i, int64((i-larger)/size+1))
			}
		default:
			give(i, w.otherRow(rows, i))
		}
	}
}

// otherRow is LAG, LEAD, FIRST_VALUE, LAST_VALUE and NTH_VALUE.
func (w *window) otherRow(rows []windowRow, i int) (value any) {
	start, end := w.frame(rows, i)
	place := start + w.number - 1
	switch w.name {
	case "last_value":
		place = end - 1
	case "lag":
		start, end, place, value = 0, len(rows), i-w.number, rows[i].item.inputs[1]
	case "lead":
		start, end, place, value = 0, len(rows), i+w.number, rows[i].item.inputs[1]
	}
	if place >= start && place < end {
		return rows[place].item.inputs[0]
	}
	return value
}

// accumulate starts afresh only for a frame that has lost a row, and goes the way in which frames grow.
func (w *window) accumulate(rows []windowRow, give func(i int, value any)) {
	backward := w.end.kind == ast.UnboundedFollowing && slices.Contains([]string{"count", "sum", "avg", "min", "max"}, w.name)
	var sum accumulator
	var total any
	from, to := 0, 0
	for n := range rows {
		i := n
		if backward {
			i = len(rows) - 1 - n
		}
		start, end := w.frame(rows, i)
		if n == 0 || start != from || end != to {
			if n == 0 || start > from || end < to || start < from && !backward {
				sum, from, to = w.aggregate.start(), start, start
			}
			for _, gained := range [][]windowRow{rows[start:from], rows[to:end]} {
				for _, row := range gained {
					w.alive()
					w.aggregate.feed(sum, row.item.inputs)
				}
			}
			total, from, to = sum.total(), start, end
		}
		give(i, total)
	}
}
