package sqldb

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// Unwanted names rows that the caller will drop: those whose result column holds one of the values.
// It is a hint. A query may leave such rows out, and so never work out their other cells.
type Unwanted struct {
	Column string
	Values []string
}

// filter tests the column before the rest of the select list, in a plan that is only projections
// over a search. It runs once each column has its place, so the expression is not planned again.
func (u Unwanted) filter(ctx *sql.Context, node sql.Node) (sql.Node, error) {
	project, ok := node.(*plan.Project)
	if !ok || len(u.Values) == 0 {
		return node, nil
	}
	child := project.Child
	if !searchable(child) {
		filtered, err := u.filter(ctx, child)
		if err != nil {
			return nil, err
		}
		return project.WithChildren(ctx, filtered)
	}
	for _, e := range project.Projections {
		if alias, ok := e.(*expression.Alias); ok && alias.Name() == u.Column {
			var values expression.Tuple
			for _, value := range u.Values {
				values = append(values, expression.NewLiteral(value, types.LongText))
			}
			test := expression.NewNot(expression.NewIsTrue(expression.NewInTuple(alias.Child, values)))
			return project.WithChildren(ctx, plan.NewFilter(ctx, test, child))
		}
	}
	return node, nil
}
