package sqldb

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hc/hc/schema"
)

// calls is what one statement's table functions have returned.
type calls struct {
	// any says that the statement names one.
	any bool
	// contents goes by the call's text, so that a self-join or a subquery does not work it out again.
	contents map[string]*content
	held     atomic.Int64
	unread   []schema.Unread
}

func (t *calledTable) content(ctx *sql.Context) (*content, error) {
	s, key := sessionOf(ctx), t.String()
	if known := s.calls.contents[key]; known != nil {
		return known, nil
	}
	db, err := s.project(ctx)
	if err != nil {
		return nil, err
	}
	caller, ok := db.source.(schema.Caller)
	if !ok {
		return nil, fmt.Errorf("%s needs the whole project", t.Name())
	}
	// Past the limit, admit ends the context.
	hold := func(bytes int64) { _ = s.budget.admit(s.calls.held.Add(bytes)) }
	rows, err := caller.Call(schema.WithHolder(ctx, hold), t.function, t.arguments)
	if err != nil {
		return nil, err
	}
	if partial, ok := rows.(schema.PartialRows); ok {
		s.calls.warn(ctx, partial.Unread)
	}
	if s.calls.contents == nil {
		s.calls.contents = map[string]*content{}
	}
	s.calls.contents[key] = contentOf(rows, t.function.Columns())
	return s.calls.contents[key], nil
}

// numberCalls gives each call's table the ids of its columns. The engine gives them to the call's alias, and then looks
// for them in the table: in a join, it would read the wrong cells.
func numberCalls(ctx *sql.Context, _ *analyzer.Analyzer, root sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	if !sessionOf(ctx).calls.any {
		return root, transform.SameTree, nil
	}
	walk(ctx, root, func(node sql.Node) {
		alias, ok := node.(*plan.TableAlias)
		if !ok {
			return
		}
		if table, ok := alias.Child.(*plan.ResolvedTable); ok && table.Columns().Empty() {
			alias.Child = table.WithColumns(alias.Columns()).WithId(alias.Id())
		}
	}, func(sql.Expression) {})
	return root, transform.SameTree, nil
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
