package sqldb

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

func (p *planner) subquery(s *scope, written *ast.Subquery) (q *query, free []*expr) {
	free = p.outside(func() { q = p.query(&scope{outer: s, repeats: true}, written.Select) })
	return q, free
}

func fromSubquery(like *expr, reads []*expr, eval func() any) *expr {
	return &expr{name: "(subquery)", kind: like.kind, collating: like.collating, arguments: reads, subquery: true, eval: eval}
}

func (p *planner) exists(s *scope, written *ast.Subquery) *expr {
	q, free := p.subquery(s, written)
	found := false
	stop := func() bool {
		found = true
		return false
	}
	return fromSubquery(literal(nil, types.Boolean), free, remembered(free, func() any {
		found = false
		q.rows(stop)
		return found
	}))
}

// onlyRow returns the cells of a subquery that has at most one row.
func (p *planner) onlyRow(s *scope, written *ast.Subquery) (cells []*expr) {
	q, free := p.subquery(s, written)
	row := remembered(free, func() (row sql.Row) {
		for range q.rows {
			if row != nil {
				check(sql.ErrExpectedSingleRow.New())
			}
			row = evalAll(q.outputs)
		}
		return row
	})
	for i, output := range q.outputs {
		cells = append(cells, fromSubquery(output, free, func() any {
			if row := row(); row != nil {
				return row[i]
			}
			return nil
		}))
	}
	return cells
}

// rowSet answers IN.
type rowSet struct {
	rows []sql.Row
	// known, if set, has the identity of each row, and partial has the rows with a NULL.
	known   map[string]int
	partial []sql.Row
}

func (p *planner) newRowSet(rows []sql.Row, hashed bool) *rowSet {
	set := &rowSet{rows: rows}
	if hashed && len(rows) > fewRows {
		set.known, set.rows = map[string]int{}, nil
		for _, row := range rows {
			if p.tally(set.known, row) == 1 {
				if set.rows = append(set.rows, row); slices.Contains(row, nil) {
					set.partial = append(set.partial, row)
				}
			}
		}
	}
	return set
}

// has gives NULL if the row could be in the set, were its NULLs or the set's known.
func (p *planner) has(set *rowSet, row sql.Row) (answer any) {
	candidates, whole := set.rows, !slices.Contains(row, nil)
	if set.known != nil && whole {
		if set.known[p.identity(row)] > 0 {
			return true
		}
		candidates = set.partial
	}
	answer = false
	for _, candidate := range candidates {
		p.alive()
		if !slices.EqualFunc(row, candidate, func(a, b any) bool { return a == nil || b == nil || p.compare(a, b) == 0 }) {
			continue
		} else if !whole {
			return nil
		} else if !slices.Contains(candidate, nil) {
			return true
		}
		answer = nil
	}
	return answer
}

// hashable says whether equal values of the two have one identity.
func hashable(a, b *expr) bool {
	x, y := familyOf(a.kind), familyOf(b.kind)
	return x == y && x != nulls || min(x, y) == integers && max(x, y) == decimals
}

func (p *planner) inSubquery(s *scope, left []*expr, written *ast.Subquery) *expr {
	q, free := p.subquery(s, written)
	if len(left) != len(q.outputs) {
		check(sql.ErrInvalidOperandColumns.New(len(left), len(q.outputs)))
	}
	right, hashed := slices.Clone(q.outputs), true
	for i := range left {
		hashed = hashed && hashable(left[i], right[i])
		left[i], right[i] = p.comparable(left[i], right[i])
	}
	set := remembered(free, func() *rowSet {
		var rows []sql.Row
		for range q.rows {
			rows = append(rows, evalAll(right))
			p.keep(rowBytes(rows[len(rows)-1]))
		}
		return p.newRowSet(rows, hashed)
	})
	return fromSubquery(literal(nil, types.Boolean), slices.Concat(left, free), func() any { return p.has(set(), evalAll(left)) })
}

func (p *planner) inList(s *scope, left []*expr, written ast.ValTuple) *expr {
	items := each(written, func(item ast.Expr) []*expr { return p.operands(s, item) })
	if len(left) > 1 || slices.ContainsFunc(items, func(item []*expr) bool { return len(item) > 1 || !item[0].literal || !hashable(left[0], item[0]) }) {
		// One collation serves the whole list.
		if all := collatingOf(slices.Concat(append(items, left)...)...); len(left) == 1 && all.coercibility < left[0].coercibility {
			left = []*expr{p.collated(left[0], all)}
		}
		return p.or(each(items, func(item []*expr) *expr { return p.comparison(ast.EqualStr, left, item) })...)
	}
	wanted, _ := p.comparable(left[0], items[0][0])
	set := p.newRowSet(each(items, func(item []*expr) sql.Row {
		_, value := p.comparable(left[0], item[0])
		return sql.Row{value.eval()}
	}), true)
	return p.strict("in "+ast.String(written), types.Boolean, []*expr{wanted}, func(v []any) any { return p.has(set, v) })
}
