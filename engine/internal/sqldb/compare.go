package sqldb

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// comparison compares two integers or two texts directly. The engine's own converts both sides
// for each row, and takes a stack trace whenever one of them is NULL.
type comparison struct {
	expression.Comparer
	// holds gives the answer when the left side is less, equal and greater.
	holds [3]bool
}

func fastComparison(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
	var holds [3]bool
	switch e.(type) {
	case *expression.Equals:
		holds = [3]bool{false, true, false}
	case *expression.LessThan:
		holds = [3]bool{true, false, false}
	case *expression.LessThanOrEqual:
		holds = [3]bool{true, true, false}
	case *expression.GreaterThan:
		holds = [3]bool{false, false, true}
	case *expression.GreaterThanOrEqual:
		holds = [3]bool{false, true, true}
	default:
		return e, transform.SameTree, nil
	}
	if comparer := e.(expression.Comparer); comparesPlainly(ctx, comparer) {
		return &comparison{Comparer: comparer, holds: holds}, transform.NewTree, nil
	}
	return e, transform.SameTree, nil
}

// comparesPlainly says whether both sides are integers, or both are text that compares by its bytes.
func comparesPlainly(ctx *sql.Context, comparer expression.Comparer) bool {
	left, right := comparer.Left(), comparer.Right()
	if types.IsInteger(left.Type(ctx)) && types.IsInteger(right.Type(ctx)) {
		return true
	}
	return isPlainText(ctx, left) && isPlainText(ctx, right)
}

func isPlainText(ctx *sql.Context, e sql.Expression) bool {
	text, ok := e.Type(ctx).(sql.StringType)
	collation, _ := sql.GetCoercibility(ctx, e)
	return ok && text.Collation() == sql.Collation_utf8mb4_0900_bin && collation == sql.Collation_utf8mb4_0900_bin
}

func (c *comparison) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	left, err := c.Left().Eval(ctx, row)
	if left == nil || err != nil {
		return nil, err
	}
	right, err := c.Right().Eval(ctx, row)
	if right == nil || err != nil {
		return nil, err
	}
	if a, ok := left.(string); ok {
		if b, ok := right.(string); ok {
			return c.holds[strings.Compare(a, b)+1], nil
		}
	} else if a, ok := integer(left); ok {
		if b, ok := integer(right); ok {
			return c.holds[cmp.Compare(a, b)+1], nil
		}
	}
	return c.Comparer.Eval(ctx, row)
}
