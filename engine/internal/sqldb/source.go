package sqldb

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hc/hc/schema"
)

// source is a table of a FROM, or the results of aggregates or windows, with the row that it is at.
type source struct {
	id      int
	name    string
	columns []*expr
	at      position
	// moves counts the changes of at.
	moves int

	// The rest is for a table. declared says which columns have an index.
	declared []schema.Column
	load     func() *content
	// stream, if set, moves the source through its rows and keeps none. It returns false if it cannot.
	stream func(yield func() bool) bool
	// free holds the columns of other sources that its rows depend on.
	free    []*expr
	explain func() string
	// stored is set for a base table or a table function, and recursive for the last round of a CTE.
	stored, recursive bool
}

// position is a row of a content, or else some values. The zero value is a row of NULLs.
type position struct {
	content *content
	row     int
	values  sql.Row
}

func (p *planner) newSource(name string) *source {
	p.sources++
	return &source{id: p.sources - 1, name: name}
}

func (s *source) move(to position) {
	s.at = to
	s.moves++
}

// add gives the source a column with the type and collation of like.
func (s *source) add(name string, like *expr) *expr {
	column := len(s.columns)
	e := &expr{name: name, kind: like.kind, collating: like.collating, source: s, column: column}
	var value any
	read := 0
	e.eval = func() any {
		switch {
		case s.at.values != nil:
			return s.at.values[column]
		case s.at.content == nil:
			return nil
		case read != s.moves:
			value, read = s.at.content.cell(s.at.row, column), s.moves
		}
		return value
	}
	s.columns = append(s.columns, e)
	return e
}

// addDerived adds a column that a join may build an index for.
func (s *source) addDerived(name string, like *expr) *expr {
	indexed := schema.JSON // which stands for no index
	if familyOf(like.kind) == integers {
		indexed = schema.Integer
	} else if types.IsTextOnly(like.kind) {
		indexed = schema.Text
	}
	s.declared = append(s.declared, schema.Column{Name: name, Type: indexed})
	e := s.add(name, like)
	e.coercibility = columnCollation
	return e
}

func (s *source) holding(rows []sql.Row) *content {
	return newContent(len(rows), s.declared, func(row, column int) any { return rows[row][column] })
}

func (s *source) visible() []visible {
	return each(s.columns, func(e *expr) visible { return visible{table: s.name, name: e.name, value: e} })
}

// mark is where some sources are. Sorting and grouping keep that, and no cells.
type mark []position

func (p *planner) mark(sources []*source) mark {
	var size int64
	at := make(mark, len(sources))
	for i, s := range sources {
		at[i] = s.at
		size += rowBytes(s.at.values)
	}
	p.keep(size)
	return at
}

func (m mark) restore(sources []*source) {
	for i, s := range sources {
		s.move(m[i])
	}
}
