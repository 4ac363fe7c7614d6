package sqldb

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hc/hc/schema"
)

// fewRows is a match so small that trying another index would cost more than checking it.
const fewRows = 4

// search is the access path for a FROM and its WHERE: nested index lookups.
type search struct {
	*planner
	steps []step
}

// step is one loop of a search: it moves one source.
type step struct {
	*source
	outer bool // the right side of a LEFT JOIN
	keys  []key
	// matches decide whether a row joins; filters also see the NULL row of a left join that found none.
	matches, filters []*expr
}

// key narrows a step to the rows whose column equals a value, or is NULL when there is no value.
// It only narrows: the condition that it came from is still checked.
type key struct {
	column int
	value  *expr
}

// condition is one conjunct of a WHERE or an ON.
type condition struct {
	test *expr
	// on is the right side of the left join that it belongs to, or nil.
	on *source
}

func conjuncts(test *expr, on *source) (all []condition) {
	if test.name != "and" || test.source != nil {
		return []condition{{test, on}}
	}
	for _, term := range test.arguments {
		all = append(all, conjuncts(term, on)...)
	}
	return all
}

// arrange orders the loops, and attaches each condition to the first loop that can test it.
func (p *planner) arrange(from joined) *search {
	s := &search{planner: p}
	waiting, pending := slices.Clone(from.steps), from.conditions
	for len(waiting) > 0 {
		i := s.next(waiting, pending)
		next := waiting[i]
		next.keys = s.keys(next, waiting, pending)
		waiting = slices.Delete(waiting, i, i+1)
		pending = s.attach(&next, waiting, pending)
		s.steps = append(s.steps, next)
	}
	return s
}

// next takes the first source that has a key, or else the first one left.
// The right side of a left join waits for all the tables written before it.
func (s *search) next(waiting []step, pending []condition) int {
	if i := slices.IndexFunc(waiting, func(to step) bool { return to.recursive && !to.outer }); i >= 0 {
		return i
	}
	for i, to := range waiting {
		if known, _ := s.known(waiting, to.free...); known && (!to.outer || i == 0) && len(s.keys(to, waiting, pending)) > 0 {
			return i
		}
	}
	return 0
}

// known says whether the expressions read no source that is waiting, and whether they have a subquery.
func (s *search) known(waiting []step, expressions ...*expr) (known, costly bool) {
	known = true
	for _, e := range expressions {
		s.visit(e, func(e *expr) bool {
			costly = costly || e.subquery
			known = known && (e.source == nil || !slices.ContainsFunc(waiting, func(to step) bool { return to.source == e.source }))
			return true
		})
	}
	return known, costly
}

// attach gives the step the conditions that it can test, and returns the rest.
// Those with a subquery go last, in written order, so that they see the fewest rows.
func (s *search) attach(to *step, waiting []step, pending []condition) (rest []condition) {
	var lastMatches, lastFilters []*expr
	for _, c := range pending {
		switch known, costly := s.known(waiting, c.test); {
		case c.on == to.source && costly:
			lastMatches = append(lastMatches, c.test)
		case c.on == to.source:
			to.matches = append(to.matches, c.test)
		case c.on != nil || !known || costly && len(waiting) > 0:
			rest = append(rest, c)
		case costly:
			lastFilters = append(lastFilters, c.test)
		default:
			to.filters = append(to.filters, c.test)
		}
	}
	to.matches, to.filters = append(to.matches, lastMatches...), append(to.filters, lastFilters...)
	return rest
}

// keys returns the ways to look up a source's rows.
// A column that is not declared as indexed gets an index only when a join would otherwise scan many rows for each row.
func (s *search) keys(to step, waiting []step, pending []condition) []key {
	var constant, varying, undeclared []key
	for _, c := range pending {
		if to.outer && c.on != to.source || !to.outer && c.on != nil {
			continue
		}
		found, ok := s.keyOf(c.test, to.source, waiting)
		if !ok {
			continue
		}
		switch column, varies := to.declared[found.column], found.value != nil && !found.value.constant; {
		case column.Key && found.value != nil:
			return []key{found}
		case column.Indexed && varies:
			varying = append(varying, found)
		case column.Indexed:
			constant = append(constant, found)
		case varies:
			undeclared = append(undeclared, found)
		}
	}
	if len(varying) == 0 {
		return append(undeclared, constant...)
	}
	// A join on file and line would take each of a file's rows for each of them. Numbers are cheap to index.
	undeclared = slices.DeleteFunc(undeclared, func(k key) bool { return to.declared[k.column].Type != schema.Integer })
	return slices.Concat(varying, constant, undeclared)
}

// keyOf reads `column = value` or `column IS NULL` from a condition.
func (s *search) keyOf(test *expr, of *source, waiting []step) (key, bool) {
	if test.source != nil || test.name != ast.IsNullStr && test.name != ast.EqualStr {
		return key{}, false
	}
	for i, column := range test.arguments {
		if column.source != of || of.declared[column.column].Type == schema.JSON {
			continue
		}
		if test.name == ast.IsNullStr {
			return key{column: column.column}, true
		}
		value := test.arguments[1-i]
		if known, costly := s.known(waiting, value); known && !costly && familyOf(value.kind) == familyOf(column.kind) && !isBytes(value.kind) && value.kind != types.Uint64 {
			return key{column.column, value}, true
		}
	}
	return key{}, false
}

func (s *search) rows(yield func() bool) {
	for i := range s.steps {
		// A table that cannot be built fails the statement, even if no row would have reached it.
		if s.steps[i].stored {
			s.steps[i].load()
		}
	}
	if only := &s.steps[0]; len(s.steps) == 1 && only.stream != nil && only.stream(func() bool { return !s.passes(only.filters) || yield() }) {
		return
	}
	s.descend(s.steps, yield)
}

// descend runs the first loop, and the others inside it. It returns false once yield has.
func (s *search) descend(steps []step, yield func() bool) bool {
	if len(steps) == 0 {
		return yield()
	}
	step := &steps[0]
	content, matched := step.load(), false
	order, start, end := step.candidates(content)
	for row := start; row < end; row++ {
		s.alive()
		at := position{content: content, row: row}
		if order != nil {
			at.row = int(order[row])
		}
		if step.move(at); s.passes(step.matches) {
			if matched = true; s.passes(step.filters) && !s.descend(steps[1:], yield) {
				return false
			}
		}
	}
	if !step.outer || matched {
		return true
	}
	step.move(position{})
	return !s.passes(step.filters) || s.descend(steps[1:], yield)
}

// candidates returns the smallest set of rows that a key gives: order[start:end], or all rows if order is nil.
func (s *step) candidates(content *content) (order []int32, start, end int) {
	end = content.len
	for _, key := range s.keys {
		if end-start <= fewRows {
			break
		}
		index := content.indexes[key.column]()
		if index == nil {
			continue
		}
		from, to, usable := 0, index.nulls, true
		if key.value != nil {
			to = 0
			if value := key.value.eval(); value != nil {
				from, to, usable = index.span(value)
			}
		}
		if usable && to-from < end-start {
			order, start, end = index.order, from, to
		}
	}
	return order, start, end
}

func (p *planner) passes(tests []*expr) bool {
	for _, test := range tests {
		if !p.holds(test.eval()) {
			return false
		}
	}
	return true
}

func (s *search) explain() string {
	var lines []string
	for _, step := range s.steps {
		join := "table: "
		if step.outer {
			join = "left join: "
		}
		lines = append(lines, join+step.explain())
		for _, key := range step.keys {
			lines = append(lines, "key: "+step.columns[key.column].String())
		}
		for _, test := range slices.Concat(step.matches, step.filters) {
			lines = append(lines, "condition: "+test.String())
		}
	}
	return outline("Search", lines...)
}
