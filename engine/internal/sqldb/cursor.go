package sqldb

import (
	"io"

	"github.com/dolthub/go-mysql-server/sql"
)

const (
	// nullRow stands for the row of NULLs that a left join gives when nothing matches.
	nullRow = -1
	// cancelEvery is how many rows pass between two looks at the context.
	cancelEvery = 1024
	// fewRows is a match so small that trying another index would cost more than checking it.
	fewRows = 4
)

// cursor is one run of a search. It can be started again.
type cursor struct {
	*search
	row   sql.Row
	loops []loop
	depth int
	// current holds each source's row number, and filled says for each cell the row it was read from, plus 2.
	current []int
	filled  []int
	tried   int
}

// loop is the state of one step.
type loop struct {
	candidates rowSet
	matched    bool
}

func (c *cursor) start(ctx *sql.Context, enclosing sql.Row) error {
	if c.steps == nil {
		if err := c.arrange(ctx, enclosing); err != nil {
			return err
		}
	}
	if c.row == nil {
		c.row = make(sql.Row, c.base+len(c.schema))
		c.loops = make([]loop, len(c.steps))
		c.current = make([]int, len(c.sources))
		c.filled = make([]int, len(c.schema))
	}
	copy(c.row[:c.base], enclosing)
	c.depth = 0
	return c.enter(ctx)
}

// enter starts the loop at the current depth, on the smallest set of rows that a key gives.
func (c *cursor) enter(ctx *sql.Context) error {
	step := &c.steps[c.depth]
	content := c.sources[step.source].content
	best := rowSet{end: content.len}
	for _, key := range step.keys {
		if best.len() <= fewRows {
			break
		}
		index := content.indexes[key.column]()
		if index == nil {
			continue
		}
		start, end, usable := 0, index.nulls, true
		if key.value.test != nil {
			value, err := key.value.test.Eval(ctx, c.read(&key.value))
			if err != nil {
				return err
			}
			if end = 0; value != nil {
				start, end, usable = index.span(value)
			}
		}
		if usable && end-start < best.len() {
			best = rowSet{order: index.order, next: start, end: end}
		}
	}
	c.loops[c.depth] = loop{candidates: best}
	return nil
}

// advance moves to the next combination of rows that passes every condition.
func (c *cursor) advance(ctx *sql.Context) (bool, error) {
	for c.depth >= 0 {
		found, err := c.nextRow(ctx)
		switch {
		case err != nil:
			return false, err
		case !found:
			c.depth--
		case c.depth == len(c.steps)-1:
			return true, nil
		default:
			c.depth++
			if err := c.enter(ctx); err != nil {
				return false, err
			}
		}
	}
	return false, nil
}

// nextRow moves the loop at the current depth to its next row that passes.
func (c *cursor) nextRow(ctx *sql.Context) (bool, error) {
	step, loop := &c.steps[c.depth], &c.loops[c.depth]
	for {
		if c.tried++; c.tried%cancelEvery == 0 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		if row, ok := loop.candidates.take(); ok {
			c.current[step.source] = row
			if ok, err := c.passes(ctx, step.matches); err != nil {
				return false, err
			} else if !ok {
				continue
			}
		} else if c.sources[step.source].outer && !loop.matched {
			c.current[step.source] = nullRow
		} else {
			return false, nil
		}
		loop.matched = true
		if ok, err := c.passes(ctx, step.filters); ok || err != nil {
			return ok, err
		}
	}
}

func (c *cursor) passes(ctx *sql.Context, checks []check) (bool, error) {
	for i := range checks {
		verdict, err := sql.EvaluateCondition(ctx, checks[i].test, c.read(&checks[i]))
		if err != nil || !sql.IsTrue(verdict) {
			return false, err
		}
	}
	return true, nil
}

// read returns the row that a check expects, with the cells that it names filled in.
func (c *cursor) read(check *check) sql.Row {
	for _, at := range check.reads {
		c.fill(at)
	}
	return c.row[:check.width:check.width]
}

// fill reads one cell of a source's current row, unless it is already there, and returns its place.
func (c *cursor) fill(at slot) int {
	source, row := &c.sources[at.source], c.current[at.source]
	place := source.offset + at.column
	if c.filled[place] != row+2 {
		c.filled[place] = row + 2
		c.row[c.base+place] = nil
		if row != nullRow {
			c.row[c.base+place] = source.content.cell(row, at.column)
		}
	}
	return place
}

func (c *cursor) Next(ctx *sql.Context) (sql.Row, error) {
	if found, err := c.advance(ctx); err != nil {
		return nil, err
	} else if !found {
		return nil, io.EOF
	}
	row := make(sql.Row, len(c.schema))
	for i, source := range c.sources {
		for _, column := range source.wanted {
			place := c.fill(slot{i, column})
			row[place] = c.row[c.base+place]
		}
	}
	return row, nil
}

func (c *cursor) Close(*sql.Context) error { return nil }
