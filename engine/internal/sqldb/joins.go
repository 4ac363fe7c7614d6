package sqldb

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// joined is a FROM, or a part of one, as a chain of inner and left joins.
type joined struct {
	steps      []step
	conditions []condition
	columns    []visible
	// free holds the columns that it reads of other tables.
	free []*expr
}

func alone(s *source) joined {
	return joined{steps: []step{{source: s}}, columns: s.visible(), free: s.free}
}

func (j joined) sources() []*source { return each(j.steps, func(s step) *source { return s.source }) }

func (j joined) with(right joined) joined {
	for _, step := range right.steps {
		if step.name != "" && slices.ContainsFunc(j.columns, func(c visible) bool { return strings.EqualFold(c.table, step.name) }) {
			check(sql.ErrDuplicateAliasOrTable.New(step.name))
		}
	}
	return joined{
		steps: slices.Concat(j.steps, right.steps), conditions: slices.Concat(j.conditions, right.conditions),
		columns: slices.Concat(j.columns, right.columns),
	}
}

// from binds a list of tables. A lateral one sees the columns before it.
func (p *planner) from(outer *scope, before []visible, tables ast.TableExprs) (all joined) {
	for _, table := range tables {
		all = all.with(p.operand(outer, slices.Concat(before, all.columns), table))
	}
	return all
}

func (p *planner) operand(outer *scope, before []visible, table ast.TableExpr) (made joined) {
	free := p.outside(func() {
		switch table := table.(type) {
		case *ast.ParenTableExpr:
			made = p.from(outer, before, table.Exprs)
		case *ast.JoinTableExpr:
			made = p.join(outer, before, table)
		default:
			made = alone(p.table(outer, &scope{outer: outer, columns: before}, table))
		}
	})
	made.free = free
	return made
}

func (p *planner) join(outer *scope, before []visible, join *ast.JoinTableExpr) (both joined) {
	kind := strings.ToLower(join.Join)
	full, swapped := strings.Contains(kind, "full"), strings.Contains(kind, "right")
	first, second := join.LeftExpr, join.RightExpr
	if swapped {
		first, second = second, first
	}
	var left, right joined
	var test *expr
	optional := full || swapped || strings.Contains(kind, "left")
	free := p.outside(func() {
		if left = p.operand(outer, before, first); full {
			left = p.nest(left)
		} else {
			before = slices.Concat(before, left.columns)
		}
		if right = p.operand(outer, before, second); optional {
			right = p.nest(right)
		}
		both = left.with(right)
		if strings.Contains(kind, "natural") || len(join.Condition.Using) > 0 {
			test, both.columns = p.using(left.columns, right.columns, join.Condition.Using, full)
			return
		}
		if swapped {
			both.columns = slices.Concat(right.columns, left.columns)
		}
		if test = p.and(); join.Condition.On != nil {
			test = p.scalar(&scope{outer: outer, columns: both.columns}, join.Condition.On)
		}
	})
	var on *source
	if optional {
		on, both.steps[len(left.steps)].outer = right.steps[0].source, true
	}
	both.conditions, both.free = append(both.conditions, conjuncts(test, on)...), free
	if !full {
		return both
	}
	kept := left.steps[0].source
	forward := p.arrange(both)
	backward := p.arrange(joined{steps: []step{{source: on}, {source: kept, outer: true}}, conditions: conjuncts(test, kept)})
	return p.nested(both, func() string { return outline("Full join", forward.explain()) }, func(yield func() bool) {
		forward.rows(yield)
		backward.rows(func() bool { return kept.at.content != nil || yield() })
	})
}

// using returns the condition and the columns of a join with USING, or with no names, of a natural join.
func (p *planner) using(left, right []visible, names ast.Columns, full bool) (*expr, []visible) {
	for _, name := range names {
		if find(left, "", name.String()) == nil || find(right, "", name.String()) == nil {
			check(sql.ErrUnknownColumn.New(name.String(), "from clause"))
		}
	}
	var tests []*expr
	var shared []visible
	all := slices.Concat(left, right)
	for _, column := range left {
		if column.merged || names != nil && names.FindColumn(ast.NewColIdent(column.name)) < 0 {
			continue
		}
		if other := find(right, "", column.name); other != nil {
			value := find(left, "", column.name)
			if tests = append(tests, p.equals(value, other)); full {
				value = p.coalesce(value, other)
			}
			shared = append(shared, visible{name: column.name, value: value})
			for i := range all {
				all[i].merged = all[i].merged || strings.EqualFold(all[i].name, column.name)
			}
		}
	}
	return p.and(tests...), append(shared, all...)
}

// nest makes one table of several, as the optional side of a join must be.
func (p *planner) nest(inner joined) joined {
	if len(inner.steps) == 1 {
		return inner
	}
	search := p.arrange(inner)
	return p.nested(inner, search.explain, search.rows)
}

func (p *planner) nested(inner joined, explain func() string, rows loop) joined {
	s, members := p.newSource(""), inner.sources()
	s.free, s.explain = inner.free, explain
	columns := each(inner.columns, func(column visible) visible {
		column.value = s.addDerived(column.name, column.value)
		return column
	})
	s.load = remembered(s.free, func() *content {
		var marks []mark
		for range rows {
			marks = append(marks, p.mark(members))
		}
		return newContent(len(marks), s.declared, func(row, column int) any {
			marks[row].restore(members)
			return inner.columns[column].value.eval()
		})
	})
	return joined{steps: []step{{source: s}}, columns: columns, free: s.free}
}
