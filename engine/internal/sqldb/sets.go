package sqldb

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

const maxRounds = 10_001

// merged returns a query, still without rows, whose columns can hold those of each part, and converts the parts to them.
func (p *planner) merged(names []string, parts [][]*expr) (*query, *source) {
	s := p.newSource("")
	for i, part := range parts {
		if len(part) != len(names) {
			check(planbuilder.ErrUnionSchemasDifferentLength.New(len(names), len(part)))
		}
		parts[i] = slices.Clone(part)
	}
	for i, name := range names {
		choices := each(parts, func(part []*expr) *expr { return part[i] })
		column := s.add(name, &expr{kind: commonType(choices), collating: collatingOf(choices...)})
		for _, part := range parts {
			part[i] = p.as(column.kind, part[i])
		}
	}
	return &query{names: names, outputs: s.columns}, s
}

// combine is UNION, INTERSECT or EXCEPT.
func (p *planner) combine(operation string, left, right *query) *query {
	parts := [][]*expr{left.outputs, right.outputs}
	q, s := p.merged(left.names, parts)
	keys, all := each(q.outputs, p.sortable), strings.HasSuffix(operation, "all")
	q.explain = func() string { return outline(operation, left.explain(), right.explain()) }
	q.rows = func(yield func() bool) {
		seen, more := map[string]int{}, true
		read := func(side *query, cells []*expr, wanted func() bool) {
			side.rows(func() bool {
				s.move(position{values: evalAll(cells)})
				more = !wanted() || yield()
				return more
			})
		}
		if strings.HasPrefix(operation, ast.UnionStr) {
			fresh := func() bool { return all || p.tally(seen, evalAll(keys)) == 1 }
			if read(left, parts[0], fresh); more {
				read(right, parts[1], fresh)
			}
			return
		}
		others, intersect := map[string]int{}, strings.HasPrefix(operation, ast.IntersectStr)
		read(right, parts[1], func() bool { return p.tally(others, evalAll(keys)) < 0 })
		read(left, parts[0], func() bool {
			row := evalAll(keys)
			count := p.tally(seen, row)
			return (all || count == 1) && count <= others[p.identity(row)] == intersect
		})
	}
	return q
}

func (p *planner) values(outer *scope, rows ast.Values) *query {
	parts := each(rows, func(row ast.ValTuple) []*expr { return p.scalars(outer, row) })
	var names []string
	for i := range parts[0] {
		names = append(names, fmt.Sprint("column_", i))
	}
	q, s := p.merged(names, parts)
	q.explain = func() string { return "Values" }
	q.rows = func(yield func() bool) {
		for _, part := range parts {
			if s.move(position{values: evalAll(part)}); !yield() {
				return
			}
		}
	}
	return q
}

// with adds CTEs to a scope. Each is bound when it is first named.
func (p *planner) with(outer *scope, with *ast.With) *scope {
	if with == nil {
		return outer
	}
	ctes := map[string]*named{}
	for _, written := range with.Ctes {
		name, body := strings.ToLower(written.As.String()), written.Expr.(*ast.Subquery).Select
		if ctes[name] != nil {
			check(sql.ErrDuplicateAliasOrTable.New(name))
		}
		sees, cte := &scope{outer: outer, ctes: maps.Clone(ctes)}, &named{columns: written.Columns}
		ctes[name], cte.bind = cte, func() *query { return p.query(sees, body) }
		if with.Recursive {
			sees.ctes[name] = cte
			if union, ok := body.(*ast.SetOp); ok {
				cte.bind = func() *query {
					inner := p.with(sees, union.With)
					return p.ordered(inner, union, func() *query { return p.recursive(inner, cte, union) })
				}
			}
		}
	}
	return &scope{outer: outer, ctes: ctes}
}

// recursive binds the SELECTs of a CTE. Those that name the CTE run again on each round's new rows.
func (p *planner) recursive(outer *scope, cte *named, union *ast.SetOp) *query {
	operations := []*ast.SetOp{union}
	for {
		left, ok := operations[0].Left.(*ast.SetOp)
		if !ok || left.OrderBy != nil || left.Limit != nil || left.With != nil {
			break
		}
		operations = slices.Insert(operations, 0, left)
	}
	first := p.query(outer, operations[0].Left)
	// The steps read round, so that what they remember lasts for one round.
	round, named := p.newSource(""), 0
	moved := round.add("", first.outputs[0])
	cte.round = func(alias string) *source {
		named++
		s := p.newSource(alias)
		for i, name := range renamed(first.names, cte.columns) {
			s.addDerived(name, first.outputs[i])
		}
		p.read, round.declared, s.recursive = append(p.read, moved), s.declared, true
		s.load, s.explain = func() *content { return round.at.content }, func() string { return "the last round AS " + alias }
		return s
	}
	defer func() { cte.round = nil }()
	var steps []*query
	distinct := false
	for _, operation := range operations {
		named = 0
		switch next := p.query(&scope{outer: outer, repeats: true}, operation.Right); {
		case named == 0 && steps == nil:
			first = p.combine(operation.Type, first, next)
		case named != 1 || !strings.HasPrefix(operation.Type, ast.UnionStr):
			fail("a recursive CTE is a UNION of SELECTs that do not name it, and then of SELECTs that name it once")
		case len(next.outputs) != len(first.outputs):
			check(planbuilder.ErrUnionSchemasDifferentLength.New(len(first.outputs), len(next.outputs)))
		default:
			steps, distinct = append(steps, next), distinct || operation.Type != ast.UnionAllStr
		}
	}
	if steps == nil {
		return first
	}
	return p.rounds(round, first, steps, distinct, hasHint(operations[0].Left, keepLeast))
}

// keepLeast lets a recursive CTE drop a row whose last column is no less than that of an earlier row which is otherwise the same.
// A walk that counts its steps then ends where it stops finding shorter ways, and does not go round cycles up to its bound.
const keepLeast = "KEEP_LEAST"

func hasHint(statement ast.SelectStatement, hint string) bool {
	selection, ok := statement.(*ast.Select)
	return ok && slices.ContainsFunc(selection.Comments, func(comment []byte) bool {
		hints, ok := strings.CutPrefix(strings.TrimSuffix(string(comment), "*/"), "/*+")
		return ok && slices.Contains(strings.Fields(strings.ToUpper(hints)), hint)
	})
}

// lowers reports whether a row's last column is the least so far among rows that are otherwise the same.
func (p *planner) lowers(least map[string]any, row sql.Row) bool {
	key, last := p.identity(row[:len(row)-1]), row[len(row)-1]
	earlier, seen := least[key]
	if !seen {
		p.keep(int64(len(key)))
	} else if p.compare(last, earlier) >= 0 {
		return false
	}
	least[key] = last
	return true
}

// rounds gives the columns the types that they start with, as MySQL does. One that starts as NULL takes a step's.
func (p *planner) rounds(round *source, first *query, steps []*query, distinct, onlyLeast bool) *query {
	s := p.newSource("")
	for i, like := range first.outputs {
		if familyOf(like.kind) == nulls {
			like = steps[0].outputs[i]
		}
		s.add(first.names[i], like)
		for _, step := range steps {
			step.outputs[i] = p.as(like.kind, step.outputs[i])
		}
	}
	keys := each(s.columns, p.sortable)
	explain := func() string {
		return outline("Recursive", each(append([]*query{first}, steps...), func(q *query) string { return q.explain() })...)
	}
	return &query{names: first.names, outputs: s.columns, explain: explain, rows: func(yield func() bool) {
		seen, least, parts := map[string]int{}, map[string]any{}, []*query{first}
		isNew := func() bool {
			if onlyLeast {
				return p.lowers(least, evalAll(keys))
			}
			return !distinct || p.tally(seen, evalAll(keys)) == 1
		}
		for range maxRounds {
			var fresh []sql.Row
			for _, part := range parts {
				for range part.rows {
					if s.move(position{values: evalAll(part.outputs)}); !isNew() {
						continue
					}
					p.keep(rowBytes(s.at.values))
					if fresh = append(fresh, s.at.values); !yield() {
						return
					}
				}
			}
			if parts = steps; fresh == nil {
				return
			}
			round.move(position{content: round.holding(fresh)})
		}
		check(sql.ErrCteRecursionLimitExceeded.New())
	}}
}
