package sqldb

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hc/hc/schema"
)

// calls is what one statement's table functions have returned.
type calls struct {
	// contents goes by the call's text, so that a self-join or a subquery does not work it out again.
	contents map[string]*content
	held     atomic.Int64
	unread   []schema.Unread
}

func called(ctx *sql.Context, function *schema.Function, arguments []string) (*content, error) {
	s, key := sessionOf(ctx), fmt.Sprintf("%s%q", function.Name, arguments)
	if known := s.calls.contents[key]; known != nil {
		return known, nil
	}
	db, err := s.project(ctx)
	if err != nil {
		return nil, err
	}
	caller, ok := db.source.(schema.Caller)
	if !ok {
		return nil, fmt.Errorf("%s needs the whole project", function.Name)
	}
	// Past the limit, admit ends the context.
	hold := func(bytes int64) { _ = s.budget.admit(s.calls.held.Add(bytes)) }
	rows, err := caller.Call(schema.WithHolder(ctx, hold), function, arguments)
	if err != nil {
		return nil, err
	}
	if partial, ok := rows.(schema.PartialRows); ok {
		s.calls.warn(ctx, partial.Unread)
	}
	if s.calls.contents == nil {
		s.calls.contents = map[string]*content{}
	}
	s.calls.contents[key] = contentOf(rows, function.Columns())
	return s.calls.contents[key], nil
}

// warn names each file once, however many calls could not read it.
func (c *calls) warn(ctx *sql.Context, unread []schema.Unread) {
	byFile := func(a, b schema.Unread) int { return cmp.Compare(a.File, b.File) }
	known := c.unread
	for _, file := range unread {
		if _, found := slices.BinarySearchFunc(known, file, byFile); !found {
			c.unread = append(c.unread, file)
			ctx.Warn(mysql.ERUnknownError, "%s", file.Notice())
		}
	}
	slices.SortFunc(c.unread, byFile)
}

// Warnings returns how many the client's last statement left for SHOW WARNINGS.
func (c *Client) Warnings() uint16 {
	select {
	case <-c.idle:
		return c.base.WarningCount()
	default:
		return 0
	}
}
