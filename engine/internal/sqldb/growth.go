package sqldb

import (
	"math"
	"strings"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	builtins "github.com/dolthub/go-mysql-server/sql/expression/function"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// estimate returns about how many bytes a function will make of its arguments.
type estimate func(ctx *sql.Context, arguments sql.Row) float64

// growthOf returns nil unless the function's result can be far larger than its arguments. One call of
// such a function could take all memory before any row is seen.
func growthOf(name string) estimate {
	switch name {
	case "space":
		return func(ctx *sql.Context, a sql.Row) float64 { return numberOf(ctx, a[0]) }
	case "replace":
		return func(ctx *sql.Context, a sql.Row) float64 {
			text := textOf(ctx, a[0])
			return float64(len(text)) + float64(strings.Count(text, textOf(ctx, a[1])))*float64(len(textOf(ctx, a[2])))
		}
	case "regexp_replace":
		return func(ctx *sql.Context, a sql.Row) float64 {
			return float64(len(textOf(ctx, a[0]))) * float64(1+len(textOf(ctx, a[2])))
		}
	case "concat_ws":
		return func(_ *sql.Context, a sql.Row) float64 { return float64(rowBytes(a) + int64(len(a))*valueBytes(a[0])) }
	case "concat", "make_set":
		return times(1)
	case "hex", "to_base64", "json_quote":
		return times(2)
	case "export_set":
		return times(64)
	}
	return nil
}

func times(factor int64) estimate {
	return func(_ *sql.Context, arguments sql.Row) float64 { return float64(factor * rowBytes(arguments)) }
}

// textOf and numberOf leave a bad argument for the function itself to report.
func textOf(ctx *sql.Context, value any) string {
	converted, _, _ := types.LongText.Convert(ctx, value)
	text, _ := converted.(string)
	return text
}

func numberOf(ctx *sql.Context, value any) float64 {
	converted, _, _ := types.Float64.Convert(ctx, value)
	number, _ := converted.(float64)
	return max(number, 0)
}

// growing returns the engine's function of this name, charged to the statement before each call.
func growing(name string) (sql.Function, bool) {
	size := growthOf(name)
	if size == nil {
		return nil, false
	}
	for _, builtIn := range builtins.BuiltIns {
		if builtIn.FunctionName() == name {
			return sql.FunctionN{Name: name, Fn: func(ctx *sql.Context, arguments ...sql.Expression) (sql.Expression, error) {
				return newChargedCall(ctx, builtIn, size, arguments)
			}}, true
		}
	}
	return nil, false
}

// chargedCall looks like the call as written, and works its arguments out first.
type chargedCall struct {
	sql.Expression
	builtIn   sql.Function
	size      estimate
	arguments []sql.Expression
	// onValues is the call on a row of its arguments' values.
	onValues func() (sql.Expression, error)
}

func newChargedCall(ctx *sql.Context, builtIn sql.Function, size estimate, arguments []sql.Expression) (sql.Expression, error) {
	written, err := builtIn.NewInstance(ctx, arguments)
	if err != nil {
		return nil, err
	}
	return &chargedCall{written, builtIn, size, arguments, sync.OnceValues(func() (sql.Expression, error) {
		fields := make([]sql.Expression, len(arguments))
		for i, argument := range arguments {
			fields[i] = expression.NewGetField(i, argument.Type(ctx), "", true)
		}
		return builtIn.NewInstance(ctx, fields)
	})}, nil
}

func (c *chargedCall) Children() []sql.Expression { return c.arguments }

func (c *chargedCall) WithChildren(ctx *sql.Context, arguments ...sql.Expression) (sql.Expression, error) {
	return newChargedCall(ctx, c.builtIn, c.size, arguments)
}

func (c *chargedCall) CollationCoercibility(ctx *sql.Context) (sql.CollationID, byte) {
	return sql.GetCoercibility(ctx, c.Expression)
}

func (c *chargedCall) Eval(ctx *sql.Context, row sql.Row) (_ any, err error) {
	values := make(sql.Row, len(c.arguments))
	for i, argument := range c.arguments {
		if values[i], err = argument.Eval(ctx, row); err != nil {
			return nil, err
		}
	}
	size := int64(min(c.size(ctx, values), math.MaxInt64/4))
	if err := sessionOf(ctx).spend(ctx, size); err != nil {
		return nil, err
	}
	if _, ok := c.Expression.(*builtins.Space); ok && values[0] != nil {
		return strings.Repeat(" ", int(size)), nil // the engine's takes time in the square of the length
	}
	call, err := c.onValues()
	if err != nil {
		return nil, err
	}
	return call.Eval(ctx, values)
}
