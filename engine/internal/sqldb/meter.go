package sqldb

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
)

// meter puts a check of the limits after each node of a plan. Most of the engine's own loops never look
// at their context.
type meter struct{ engine sql.NodeExecBuilder }

// metering marks the context with which meter asks the engine for a node, as the engine asks meter first.
type metering struct{ *session }

// Build returns nil to leave a node to the engine.
func (m meter) Build(ctx *sql.Context, node sql.Node, row sql.Row) (sql.RowIter, error) {
	if marked, ok := ctx.Session.(metering); ok {
		ctx.Session = marked.session
		return nil, nil
	}
	s := sessionOf(ctx)
	if s.budget == nil {
		return nil, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	marked := ctx.WithContext(ctx.Context)
	marked.Session = metering{s}
	rows, err := m.engine.Build(marked, node, row)
	if err != nil {
		return nil, err
	}
	// The engine is about to count this node for EXPLAIN ANALYZE a second time.
	if counted, ok := rows.(sql.CountingRowIter); ok {
		if _, again := node.(sql.WithDescribeStats); again {
			rows = counted.RowIter
			counted.Stats.NumberOfIterations--
		}
	}
	return &meteredRows{rows, s.budget}, nil
}

type meteredRows struct {
	sql.RowIter
	budget *budget
}

func (m *meteredRows) Next(ctx *sql.Context) (sql.Row, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	row, err := m.RowIter.Next(ctx)
	if err != nil {
		return nil, err
	}
	return row, m.budget.charge(rowOverhead + rowBytes(row))
}

// ruleBytes is charged for each rule that the analyzer applies: a plan can double with each CTE.
const ruleBytes = 16 << 10

func metered(apply analyzer.RuleFunc) analyzer.RuleFunc {
	return func(ctx *sql.Context, a *analyzer.Analyzer, node sql.Node, scope *plan.Scope, rules analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
		if err := sessionOf(ctx).spend(ctx, ruleBytes); err != nil {
			return nil, transform.SameTree, err
		}
		return apply(ctx, a, node, scope, rules, flags)
	}
}

// stoppableField is a column of a sort or a window. Those work on for long after their last row has come.
type stoppableField struct{ *expression.GetField }

func (f stoppableField) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return f.GetField.Eval(ctx, row)
}

func makeStoppable(ctx *sql.Context, node sql.Node) (_ sql.Node, err error) {
	switch node.(type) {
	case *plan.Sort, *plan.Window:
		node, _, err = transform.OneNodeExpressions(ctx, node, func(_ *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
			if field, ok := e.(*expression.GetField); ok {
				return stoppableField{field}, transform.NewTree, nil
			}
			return e, transform.SameTree, nil
		})
	}
	return node, err
}
