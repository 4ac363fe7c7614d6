package sqldb

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hc/hc/schema"
)

// step is one loop of a search: it binds a row of one source.
type step struct {
	source int
	keys   []key
	// matches decide whether a row joins; filters also see the NULL row of a left join that found none.
	matches, filters []check
}

// slot is one column of one source.
type slot struct{ source, column int }

// check is an expression and the cells to read before it is evaluated.
type check struct {
	test  sql.Expression
	width int
	reads []slot
}

// key narrows a step to the rows whose column equals a value, or is NULL when there is no test.
// It only narrows: the condition that it came from is still checked.
type key struct {
	column int
	value  check
}

// arrange orders the search's loops and attaches each condition to the first loop that can test it.
func (s *search) arrange(ctx *sql.Context, enclosing sql.Row) error {
	s.base = s.findBase(enclosing)
	bound := make([]bool, len(s.sources))
	pending := slices.Clone(s.conditions)
	var steps []step
	for range s.sources {
		next := s.nextStep(ctx, bound)
		err := s.sources[next.source].load(ctx, enclosing[:min(s.base, len(enclosing))])
		if err != nil {
			return err
		}
		bound[next.source] = true
		if pending, err = s.attach(ctx, &next, pending, bound); err != nil {
			return err
		}
		steps = append(steps, next)
	}
	s.steps = steps
	return nil
}

// findBase trusts a column's place over the row at hand, which under one of the engine's joins
// also holds the columns of tables that this query block cannot see.
func (s *search) findBase(enclosing sql.Row) int {
	for _, c := range s.conditions {
		for _, field := range c.fields {
			for _, source := range s.sources {
				if first, ok := source.ids.Next(1); ok && source.ids.Contains(field.Id()) {
					return field.Index() - int(field.Id()-first) - source.offset
				}
			}
		}
	}
	return len(enclosing)
}

// nextStep takes the first source that has a key, or else the first one left.
// The right side of a left join waits for all the tables written before it.
func (s *search) nextStep(ctx *sql.Context, bound []bool) step {
	first := slices.Index(bound, false)
	for i, source := range s.sources {
		if bound[i] || source.outer && i != first {
			continue
		}
		if keys := s.keys(ctx, i, bound); len(keys) > 0 {
			return step{source: i, keys: keys}
		}
	}
	return step{source: first}
}

// attach gives the step the conditions that it can test, and returns the rest.
// Those with a subquery go last, in written order, so that they see the fewest rows.
func (s *search) attach(ctx *sql.Context, to *step, pending []*condition, bound []bool) (rest []*condition, err error) {
	last := !slices.Contains(bound, false)
	for _, costly := range []bool{false, true} {
		for _, c := range pending {
			if c.hasSubquery != costly {
				continue
			}
			check := check{width: s.base + c.width, reads: s.slots(c.fields, c.width)}
			if c.on != to.source && (c.on >= 0 || costly && !last || !allBound(check.reads, bound)) {
				rest = append(rest, c)
				continue
			}
			if check.test, _, err = transform.Expr(ctx, c.test, fastComparison); err != nil {
				return nil, err
			}
			if c.on == to.source {
				to.matches = append(to.matches, check)
			} else {
				to.filters = append(to.filters, check)
			}
		}
	}
	return rest, nil
}

func allBound(slots []slot, bound []bool) bool {
	return !slices.ContainsFunc(slots, func(at slot) bool { return !bound[at.source] })
}

// slots returns the cells, among the first width of the search's own, that the fields name.
func (s *search) slots(fields []*expression.GetField, width int) []slot {
	var slots []slot
	for _, field := range fields {
		place := field.Index() - s.base
		for i, source := range s.sources {
			at := slot{i, place - source.offset}
			if place < width && at.column >= 0 && at.column < len(source.columns) && !slices.Contains(slots, at) {
				slots = append(slots, at)
			}
		}
	}
	return slots
}

// keys returns the ways to look up a source's rows, given the sources that are bound.
// A column that is not declared as indexed gets an index only when a join would otherwise scan the table for each row.
func (s *search) keys(ctx *sql.Context, target int, bound []bool) []key {
	on := -1
	if s.sources[target].outer {
		on = target
	}
	var constant, joined, undeclared []key
	for _, c := range s.conditions {
		if c.on != on || c.hasSubquery {
			continue
		}
		found, varies, ok := s.keyOf(ctx, c, target, bound)
		if !ok {
			continue
		}
		switch column := s.sources[target].columns[found.column]; {
		case column.Key && found.value.test != nil:
			return []key{found}
		case column.Indexed && varies:
			joined = append(joined, found)
		case column.Indexed:
			constant = append(constant, found)
		case varies:
			undeclared = append(undeclared, found)
		}
	}
	if len(joined) == 0 {
		joined = undeclared
	}
	return append(joined, constant...)
}

// keyOf reads `column = value` or `column IS NULL` from a condition; varies says that the value names a column.
func (s *search) keyOf(ctx *sql.Context, c *condition, target int, bound []bool) (found key, varies, ok bool) {
	switch test := c.test.(type) {
	case *expression.IsNull:
		found.column, ok = s.columnOf(test.Child, target)
		return found, false, ok
	case *expression.Equals:
		if !comparesPlainly(ctx, test) {
			break
		}
		for _, sides := range [][2]sql.Expression{{test.Left(), test.Right()}, {test.Right(), test.Left()}} {
			fields, _ := fieldsOf(ctx, sides[1])
			value := check{test: sides[1], width: s.base + c.width, reads: s.slots(fields, c.width)}
			if column, ok := s.columnOf(sides[0], target); ok && allBound(value.reads, bound) {
				return key{column, value}, len(fields) > 0, true
			}
		}
	}
	return key{}, false, false
}

func (s *search) columnOf(e sql.Expression, target int) (column int, ok bool) {
	field, ok := e.(*expression.GetField)
	if !ok {
		return 0, false
	}
	columns := s.sources[target].columns
	column = field.Index() - s.base - s.sources[target].offset
	return column, column >= 0 && column < len(columns) && columns[column].Type != schema.JSON
}
