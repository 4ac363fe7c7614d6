package sqldb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// statement plans SELECT and EXPLAIN, and leaves SHOW and SET to the engine.
func (p *planner) statement(engine *sqle.Engine, parsed ast.Statement, text string) *planned {
	switch parsed := parsed.(type) {
	case ast.SelectStatement:
		return p.selection(parsed)
	case *ast.Explain:
		if selection, ok := parsed.Statement.(ast.SelectStatement); ok {
			return p.describe(p.query(nil, selection), parsed.Analyze)
		}
	case *ast.Show:
		if hasSubquery(parsed) {
			check(errShowSubquery)
		}
	case *ast.Set:
		for _, assignment := range parsed.Exprs {
			if hasSubquery(assignment.Expr) {
				assignment.Expr = ast.InjectedExpr{Expression: injected{p.scalar(nil, assignment.Expr)}}
			}
		}
	}
	if p.bindings != nil {
		p.engine.SetBindings(p.bindings)
	}
	root, flags, err := p.engine.BindOnly(parsed, text, nil)
	root = must(engine.Analyzer.Analyze(p.ctx, must(root, err), nil, flags))
	return &planned{p.ctx, root.Schema(p.ctx), func(visit func(sql.Row) error) error {
		_, rows, _, err := engine.PrepQueryPlanForExecution(p.ctx, text, root, flags)
		if err != nil {
			return err
		}
		for err == nil {
			var row sql.Row
			if row, err = rows.Next(p.ctx); err == nil {
				err = visit(row)
			}
		}
		if closing := rows.Close(p.ctx); errors.Is(err, io.EOF) {
			return closing
		}
		return err
	}}
}

// hasSubquery goes by the tokens, as the parser's own walk leaves nodes out.
func hasSubquery(node ast.SQLNode) bool {
	tokens := ast.NewStringTokenizer(ast.String(node))
	for kind, _ := tokens.Scan(); kind != 0 && kind != ast.LEX_ERROR; kind, _ = tokens.Scan() {
		if kind == ast.SELECT {
			return true
		}
	}
	return false
}

// injected hands the engine a value that was worked out here.
type injected struct{ value *expr }

func (i injected) WithResolvedChildren(context.Context, []any) (any, error) {
	return expression.NewLiteral(i.value.eval(), i.value.kind), nil
}

func (p *planner) selection(written ast.SelectStatement) *planned {
	q := p.query(nil, written)
	if unwanted := p.session.unwanted; slices.Contains(q.names, unwanted.Column) {
		first := q.outputs[slices.Index(q.names, unwanted.Column)]
		q.filter("Wanted", func() bool {
			text, ok := first.eval().(string)
			return !ok || !slices.Contains(unwanted.Values, text)
		})
	}
	if limitOf(written) == nil {
		if unset, most := sql.HasDefaultValue(p.ctx, p.ctx.Session, "sql_select_limit"); !unset {
			q.limit(0, int(min(p.toInteger(most), endless)))
		}
	}
	columns := make(sql.Schema, len(q.outputs))
	for i, output := range q.outputs {
		columns[i] = &sql.Column{Name: q.names[i], Type: output.kind, Nullable: true}
		if output.source != nil {
			columns[i].Source = output.source.name
		}
	}
	return &planned{p.ctx, columns, func(visit func(sql.Row) error) error {
		var count int64
		for range q.rows {
			count++
			check(visit(evalAll(q.outputs)))
		}
		p.ctx.GetLastQueryInfo().FoundRows.Store(count)
		return nil
	}}
}

func limitOf(written ast.SelectStatement) *ast.Limit {
	switch written := written.(type) {
	case *ast.Select:
		return written.Limit
	case *ast.SetOp:
		return written.Limit
	}
	return nil
}

// describe gives the plan, a line to a row. With analyze, it runs the query, and adds what that took.
func (p *planner) describe(q *query, analyze bool) *planned {
	return &planned{p.ctx, plan.DescribePlanSchema, func(visit func(sql.Row) error) error {
		text := q.explain()
		if analyze {
			count, start := 0, time.Now()
			for range q.rows {
				evalAll(q.outputs)
				count++
			}
			text += fmt.Sprintf("%d rows in %s", count, time.Since(start).Round(time.Microsecond))
		}
		for line := range strings.Lines(text) {
			check(visit(sql.Row{strings.TrimSuffix(line, "\n")}))
		}
		return nil
	}}
}
