package sqldb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// expr is a bound expression. It takes no row: a column reads the current row of its source,
// so a cell is worked out only when it is needed, and a subquery sees the enclosing row where it is.
type expr struct {
	// name is the operator, function or column.
	name string
	kind sql.Type
	collating
	// arguments holds, for a subquery, the outer columns that it reads.
	arguments []*expr
	eval      func() any

	// source is set for a column.
	source *source
	column int
	// constant is set if eval always gives the same value, and literal if that value is written out.
	constant, literal bool
	subquery          bool
	// exact, if set, gives a quotient with the digits that MySQL keeps for further arithmetic.
	exact func() any
	// number is what a hexadecimal literal is worth beside a number.
	number *expr
	// spelled, if set, is the value as text: a CASE of decimals keeps the digits of the branch.
	spelled *expr
	// interval is set for INTERVAL, which the engine's functions know by its Go type.
	interval *expression.Interval
}

// collating is a collation and its coercibility: of two, the one with the lower number is used.
type collating struct {
	collation    sql.CollationID
	coercibility byte
}

const (
	byBytes = sql.Collation_utf8mb4_0900_bin

	namedCollation, columnCollation, literalCollation, noCollation = 0, 2, 4, 6
)

func collatingOf(arguments ...*expr) collating {
	best := collating{byBytes, noCollation}
	for _, e := range arguments {
		if types.IsText(e.kind) && (e.coercibility < best.coercibility || e.coercibility == best.coercibility && e.collation == byBytes) {
			best = e.collating
		}
	}
	return best
}

// failure carries an error up from binding or evaluation, as a panic that survive ends.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func fail(format string, values ...any) { check(fmt.Errorf(format, values...)) }

func literal(value any, kind sql.Type) *expr {
	e := &expr{kind: kind, collating: collating{byBytes, literalCollation}, constant: true, literal: true}
	if text, ok := kind.(sql.StringType); ok {
		e.collation = text.Collation()
	}
	e.eval = func() any { return value }
	return e
}

func (p *planner) compute(name string, kind sql.Type, arguments []*expr, eval func() any) *expr {
	return &expr{
		name: name, kind: kind, collating: collatingOf(arguments...), arguments: arguments,
		constant: !slices.ContainsFunc(arguments, func(e *expr) bool { return !e.constant }),
		eval: func() any {
			p.alive()
			return eval()
		},
	}
}

// strict computes NULL if an argument is NULL.
func (p *planner) strict(name string, kind sql.Type, arguments []*expr, apply func(values []any) any) *expr {
	values := make([]any, len(arguments))
	return p.compute(name, kind, arguments, func() any {
		for i, argument := range arguments {
			if values[i] = argument.eval(); values[i] == nil {
				return nil
			}
		}
		return apply(values)
	})
}

// adopt takes one of the engine's expressions, made of these arguments.
func (p *planner) adopt(name string, made sql.Expression, arguments ...*expr) *expr {
	e := p.compute(name, widened(made.Type(p.ctx)), arguments, func() any { return plain(must(made.Eval(p.ctx, nil))) })
	if varying, ok := made.(sql.NonDeterministicExpression); ok && varying.IsNonDeterministic() {
		e.constant = false
	}
	if types.IsBinaryType(e.kind) && !types.IsJSON(e.kind) {
		e.collating = collating{sql.Collation_binary, columnCollation}
	}
	return e
}

// visit calls back on the expression, and on the arguments of each one for which that returns true.
func (p *planner) visit(e *expr, descend func(*expr) bool) {
	if p.alive(); descend(e) {
		for _, argument := range e.arguments {
			p.visit(argument, descend)
		}
	}
}

func evalAll(expressions []*expr) sql.Row {
	row := make(sql.Row, len(expressions))
	for i, e := range expressions {
		row[i] = e.eval()
	}
	return row
}

func each[From, To any](items []From, change func(From) To) []To {
	changed := make([]To, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// forEngine returns the expression as an argument of one of the engine's.
func (e *expr) forEngine() sql.Expression {
	switch {
	case e.interval != nil:
		return e.interval
	case e.literal:
		return expression.NewLiteral(e.eval(), e.kind)
	}
	return e
}

// Children shows the engine a column, without which it would keep the first value of a pattern for all rows.
func (e *expr) Children() []sql.Expression {
	if e.constant {
		return nil
	}
	return []sql.Expression{expression.NewGetField(0, e.kind, e.name, true)}
}

func (e *expr) String() string {
	switch {
	case e.literal:
		return e.forEngine().String()
	case e.source != nil && e.source.name != "":
		return e.source.name + "." + e.name
	case e.source != nil || e.subquery:
		return e.name
	}
	const longest = 1000
	var text strings.Builder
	for i, argument := range e.arguments {
		if text.Len() > longest {
			break
		} else if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(argument.String())
	}
	return e.name + "(" + text.String() + ")"
}

func (e *expr) Eval(*sql.Context, sql.Row) (any, error) { return e.eval(), nil }
func (e *expr) Resolved() bool                          { return true }
func (e *expr) Type(*sql.Context) sql.Type              { return e.kind }
func (e *expr) IsNullable(*sql.Context) bool            { return true }

func (e *expr) WithChildren(*sql.Context, ...sql.Expression) (sql.Expression, error) { return e, nil }

func (e *expr) CollationCoercibility(*sql.Context) (sql.CollationID, byte) {
	return e.collation, e.coercibility
}
