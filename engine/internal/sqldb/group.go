package sqldb

import (
	"maps"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// aggregate is one call of an aggregate function.
type aggregate struct {
	result expr
	inputs []*expr
	// required is how many of the first inputs must not be NULL for a row to count.
	required int
	// distinct, if set, tells rows apart.
	distinct []*expr
	start    func() accumulator
}

// accumulator can be asked for its total, and then be given more rows.
type accumulator struct {
	add   func(inputs sql.Row)
	total func() any
}

func (a *aggregate) feed(to accumulator, inputs sql.Row) {
	if !slices.Contains(inputs[:a.required], nil) {
		to.add(inputs)
	}
}

func isAggregate(name string) bool {
	return slices.Contains([]string{
		"count", "sum", "avg", "min", "max", "json_arrayagg", "json_objectagg", "bit_and", "bit_or", "bit_xor",
		"std", "stddev", "stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp", "first", "last",
	}, name)
}

func (p *planner) newAggregate(name string, inputs []*expr, distinct bool) *aggregate {
	if wanted := 1 + strings.Count(name, "objectagg"); len(inputs) != wanted && (name != "count" || !distinct) {
		check(sql.ErrInvalidArgumentNumber.New(name, wanted, len(inputs)))
	}
	input := inputs[0]
	a := &aggregate{result: expr{kind: input.kind, collating: input.collating}, inputs: inputs, required: len(inputs)}
	if distinct {
		a.distinct = each(inputs, p.sortable)
	}
	switch name {
	case "count":
		a.result.kind, a.start = types.Int64, func() accumulator {
			var count int64
			return accumulator{func(sql.Row) { count++ }, func() any { return count }}
		}
	case "sum", "avg":
		p.sum(a, name == "avg")
	case "min", "max", "first", "last":
		a.inputs = append(inputs, p.sortable(input))
		if a.inputs[1] == input {
			a.inputs = inputs
		}
		a.start = func() accumulator {
			best, key := make(sql.Row, len(a.inputs)), len(a.inputs)-1
			return accumulator{func(row sql.Row) {
				if sign := p.compare(row[key], best[key]); best[0] == nil || name == "last" || name == "min" && sign < 0 || name == "max" && sign > 0 {
					best = row
				}
			}, func() any { return best[0] }}
		}
	case "json_arrayagg", "json_objectagg":
		p.gatherJSON(a)
	default:
		if !strings.HasPrefix(name, "bit_") {
			a.inputs = []*expr{p.as(types.Float64, input)}
		} else {
			a.inputs = []*expr{p.as(types.Int64, input)}
		}
		function, _ := p.catalog.Function(p.ctx, "", name)
		made := must(function.NewInstance(p.ctx, []sql.Expression{expression.NewGetField(0, a.inputs[0].kind, "", false)})).(sql.Aggregation)
		if a.result.kind = types.Float64; strings.HasPrefix(name, "bit_") {
			a.result.kind = types.Uint64
		}
		a.start = func() accumulator {
			buffer := must(made.NewBuffer(p.ctx))
			return accumulator{func(row sql.Row) { check(buffer.Update(p.ctx, row)) }, func() any { return plain(must(buffer.Eval(p.ctx))) }}
		}
	}
	return a
}

func (p *planner) sum(a *aggregate, mean bool) {
	input, exact := a.inputs[0], familyOf(a.inputs[0].kind) <= decimals
	if a.result.kind = types.Float64; exact && mean {
		a.result.kind = decimalType(scaleOf(input.kind) + quotientDigits)
	} else if exact {
		a.result.kind = decimalType(scaleOf(input.kind))
	}
	a.start = func() accumulator {
		var count, small int64
		var loose float64
		large := new(apd.Decimal)
		return accumulator{func(row sql.Row) {
			count++
			if number, ok := integer(row[0]); !exact {
				loose += p.toFloat(row[0])
			} else if ok && number == int64(int32(number)) {
				small += number
			} else {
				large = decimalResult(ast.PlusStr, large, p.toDecimal(row[0])).(*apd.Decimal)
			}
		}, func() any {
			switch {
			case count == 0:
				return nil
			case !exact && mean:
				return loose / float64(count)
			case !exact:
				return loose
			}
			total := decimalResult(ast.PlusStr, large, apd.New(small, 0)).(*apd.Decimal)
			if mean {
				return decimalResult(ast.DivStr, total, apd.New(count, 0))
			}
			return total
		}}
	}
}

func (p *planner) gatherJSON(a *aggregate) {
	a.result.kind, a.required = types.JSON, 0
	a.start = func() accumulator {
		var array []any
		object := map[string]any{}
		return accumulator{func(row sql.Row) {
			p.keep(rowBytes(row))
			if len(row) == 1 {
				array = append(array, p.toJSON(row[0]))
			} else if row[0] == nil {
				check(sql.ErrJSONObjectAggNullKey.New())
			} else {
				object[p.toText(row[0], a.inputs[0].kind)] = p.toJSON(row[1])
			}
		}, func() any {
			if len(object) > 0 {
				return types.JSONDocument{Val: maps.Clone(object)}
			} else if array != nil {
				return types.JSONDocument{Val: slices.Clip(array)}
			}
			return nil
		}}
	}
}

func (p *planner) groupConcat(s *scope, written *ast.GroupConcatExpr) *aggregate {
	parts := p.arguments(s, written.Exprs)
	order := p.ordering(written.OrderBy, func(term ast.Expr) *expr {
		e := p.scalar(s, term)
		if place, ok := e.eval, e.literal && familyOf(e.kind) == integers; ok {
			if i := p.toInteger(place()); i >= 1 && int(i) <= len(parts) {
				return parts[i-1]
			}
			fail("GROUP_CONCAT has no argument %s to order by", e)
		}
		return e
	})
	separator := ","
	if !written.Separator.DefaultSeparator {
		separator = written.Separator.SeparatorString
	}
	longest := must(p.ctx.GetSessionVariable(p.ctx, groupConcatVariable))
	a := &aggregate{result: expr{kind: types.LongText, collating: collatingOf(parts...)}, inputs: slices.Concat(parts, order.keys), required: len(parts)}
	if written.Distinct != "" {
		a.distinct = each(parts, p.sortable)
	}
	a.start = func() accumulator {
		var pieces []keyed[string]
		size := -int64(len(separator))
		return accumulator{func(row sql.Row) {
			piece := ""
			for i, part := range parts {
				piece += p.toText(row[i], part.kind)
			}
			p.keep(rowBytes(row))
			size += int64(len(piece) + len(separator))
			if check(p.session.budget.admit(size)); size > p.toInteger(longest) {
				fail("GROUP_CONCAT would be cut short at %v bytes: raise %s", longest, groupConcatVariable)
			}
			pieces = append(pieces, keyed[string]{row[len(parts):], len(pieces), piece})
		}, func() any {
			if pieces == nil {
				return nil
			}
			sortKeyed(p, order, pieces)
			return strings.Join(each(pieces, func(piece keyed[string]) string { return piece.item }), separator)
		}}
	}
	return a
}

// aggregated binds a call, and gives it to the innermost SELECT whose columns it reads.
func (p *planner) aggregated(s *scope, name string, bind func() *aggregate) *expr {
	if s == nil || s.block == nil {
		fail("%s() is an aggregate, and cannot be used here", name)
	}
	owner, start := s.block, len(p.read)
	was := owner.clause
	owner.clause = inAggregate
	a := bind()
	owner.clause = was
	for around := s; around != nil; around = around.outer {
		own := func(e *expr) bool {
			return slices.ContainsFunc(around.columns, func(c visible) bool { return c.value.source == e.source })
		}
		if around.block != nil && slices.ContainsFunc(p.read[start:], own) {
			// A subquery that has the call reads its total, and not those columns.
			owner, p.read = around.block, append(p.read[:start], slices.DeleteFunc(p.read[start:], own)...)
			break
		}
	}
	if owner.clause < inHaving {
		fail("%s() is an aggregate, and cannot be in WHERE, GROUP BY or another aggregate: use HAVING, or a derived table", name)
	}
	owner.aggregates = append(owner.aggregates, a)
	total := owner.totals.add(name+"(...)", &a.result)
	p.read = append(p.read, total)
	return p.shown(total)
}

// loose returns the columns that the expressions use outside aggregates and what is grouped by.
func (b *block) loose(used []*expr) (columns []*expr) {
	if !sql.LoadSqlMode(b.ctx).OnlyFullGroupBy() {
		return nil
	}
	var same func(x, y *expr) bool
	same = func(x, y *expr) bool {
		return x == y || x.source == nil && y.source == nil && x.name == y.name && x.literal == y.literal &&
			(!x.literal || b.compare(x.eval(), y.eval()) == 0) && slices.EqualFunc(x.arguments, y.arguments, same)
	}
	for _, w := range b.windows {
		used = slices.Concat(used, w.partition, w.order.keys, w.inputs)
	}
	for _, e := range used {
		b.visit(e, func(e *expr) bool {
			if e.name == "any_value" && e.source == nil || slices.ContainsFunc(b.groupBy, func(key *expr) bool { return same(key, e) }) {
				return false
			}
			if e.source != b.drawn && slices.Contains(b.sources, e.source) && !slices.Contains(columns, e) {
				columns = append(columns, e)
			}
			return true
		})
	}
	return columns
}

// group keeps each group's first row, for the columns outside aggregates. Those must be the same in all its rows.
func (b *block) group(used []*expr) {
	type group struct {
		first  mark
		loose  sql.Row
		totals []accumulator
		seen   map[string]int
	}
	sources, keys, loose := b.sources, each(b.groupBy, b.sortable), b.loose(used)
	b.sources = append(slices.Clip(sources), b.totals)
	start := func(first mark) *group {
		return &group{first: first, totals: each(b.aggregates, func(a *aggregate) accumulator { return a.start() }), seen: map[string]int{}}
	}
	b.stage("Group", func(rows loop, yield func() bool) {
		var groups []*group
		byKey := map[string]*group{}
		for range rows {
			key := b.identity(evalAll(keys))
			g := byKey[key]
			if g == nil {
				g = start(b.mark(sources))
				g.loose, byKey[key], groups = evalAll(loose), g, append(groups, g)
				b.keep(int64(len(key)))
			}
			for i, column := range loose {
				if b.compare(column.eval(), g.loose[i]) != 0 {
					fail("%s has several values in one group: add it to GROUP BY, or put it in an aggregate such as MIN() or ANY_VALUE()", column)
				}
			}
			for i, a := range b.aggregates {
				if a.distinct == nil || b.tally(g.seen, append(evalAll(a.distinct), i)) == 1 {
					a.feed(g.totals[i], evalAll(a.inputs))
				}
			}
		}
		if groups == nil && len(keys) == 0 {
			groups = append(groups, start(make(mark, len(sources))))
		}
		for _, g := range groups {
			g.first.restore(sources)
			if b.totals.move(position{values: each(g.totals, func(a accumulator) any { return a.total() })}); !yield() {
				return
			}
		}
	})
}
