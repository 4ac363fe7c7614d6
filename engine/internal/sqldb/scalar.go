package sqldb

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	builtins "github.com/dolthub/go-mysql-server/sql/expression/function"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// placeholder names the stand-in for a value that a prepared statement does not have yet.
const placeholder = "?"

func bare(written ast.Expr) ast.Expr {
	for inner, ok := written.(*ast.ParenExpr); ok; inner, ok = written.(*ast.ParenExpr) {
		written = inner.Expr
	}
	return written
}

// operands binds a value, or a row of values.
func (p *planner) operands(s *scope, written ast.Expr) []*expr {
	switch written := bare(written).(type) {
	case ast.ValTuple:
		return p.scalars(s, written)
	case *ast.Subquery:
		return p.onlyRow(s, written)
	}
	return []*expr{p.scalar(s, written)}
}

func (p *planner) scalars(s *scope, written []ast.Expr) []*expr {
	return each(written, func(item ast.Expr) *expr { return p.scalar(s, item) })
}

func (p *planner) arguments(s *scope, written ast.SelectExprs) []*expr {
	return each(written, func(item ast.SelectExpr) *expr {
		argument, ok := item.(*ast.AliasedExpr)
		if !ok {
			check(sql.ErrStarUnsupported.New())
		}
		return p.scalar(s, argument.Expr)
	})
}

// countedArguments also takes the star of COUNT(*).
func (p *planner) countedArguments(s *scope, name string, written ast.SelectExprs) []*expr {
	if name == "count" && len(written) == 1 {
		if _, star := written[0].(*ast.StarExpr); star {
			return []*expr{literal(int64(1), types.Int64)}
		}
	}
	return p.arguments(s, written)
}

func (p *planner) scalar(s *scope, written ast.Expr) *expr {
	switch v := bare(written).(type) {
	case *ast.ColName:
		return p.column(s, v)
	case *ast.SQLVal:
		return p.value(v)
	case ast.BoolVal:
		return literal(bool(v), types.Boolean)
	case *ast.NullVal:
		return literal(nil, types.Null)
	case *ast.AndExpr:
		return p.and(p.scalar(s, v.Left), p.scalar(s, v.Right))
	case *ast.OrExpr:
		return p.or(p.scalar(s, v.Left), p.scalar(s, v.Right))
	case *ast.XorExpr:
		return p.strict("xor", types.Boolean, p.scalars(s, []ast.Expr{v.Left, v.Right}), func(v []any) any { return p.holds(v[0]) != p.holds(v[1]) })
	case *ast.NotExpr:
		return p.not(p.scalar(s, v.Expr))
	case *ast.IsExpr:
		return p.is(v.Operator, p.scalar(s, v.Expr))
	case *ast.ComparisonExpr:
		operator, negated := strings.CutPrefix(v.Operator, "not ")
		return p.negatedIf(negated, p.predicate(s, operator, v))
	case *ast.RangeCond:
		value, from, to := p.operands(s, v.Left), p.operands(s, v.From), p.operands(s, v.To)
		if all := collatingOf(value[0], from[0], to[0]); all.coercibility < value[0].coercibility {
			value[0] = p.collated(value[0], all)
		}
		return p.negatedIf(v.Operator == ast.NotBetweenStr, p.and(p.comparison(ast.GreaterEqualStr, value, from), p.comparison(ast.LessEqualStr, value, to)))
	case *ast.ExistsExpr:
		return p.exists(s, v.Subquery)
	case *ast.Subquery, ast.ValTuple:
		row := p.operands(s, v)
		if len(row) != 1 {
			check(sql.ErrInvalidOperandColumns.New(1, len(row)))
		}
		return row[0]
	case *ast.CaseExpr:
		return p.caseOf(s, v)
	case *ast.BinaryExpr:
		return p.binary(v.Operator, p.scalar(s, v.Left), p.scalar(s, v.Right))
	case *ast.UnaryExpr:
		return p.unary(s, v)
	case *ast.FuncExpr:
		return p.functionCall(s, v)
	case *ast.GroupConcatExpr:
		return p.aggregated(s, "group_concat", func() *aggregate { return p.groupConcat(s, v) })
	}
	return p.specialForm(s, bare(written))
}

// specialForm binds the functions that have a syntax of their own.
func (p *planner) specialForm(s *scope, written ast.Expr) *expr {
	switch v := written.(type) {
	case *ast.CollateExpr:
		return p.collated(p.as(types.LongText, p.scalar(s, v.Expr)), collating{must(sql.ParseCollation("", v.Collation, false)), namedCollation})
	case *ast.ConvertExpr:
		return p.cast(p.scalar(s, v.Expr), v.Type)
	case *ast.ConvertUsingExpr:
		value, set := p.as(types.LongText, p.scalar(s, v.Expr)), must(sql.ParseCharacterSet(v.Type))
		return p.adopt("convert", expression.NewConvertUsing(value.forEngine(), set), value)
	case *ast.SubstrExpr:
		arguments := []ast.Expr{v.StrVal, v.From, v.To}
		if v.Name != nil {
			arguments[0] = v.Name
		}
		if v.To == nil {
			arguments = arguments[:2]
		}
		return p.apply("substring", p.scalars(s, arguments)...)
	case *ast.TrimExpr:
		return p.trim(v.Dir, p.scalar(s, v.Str), p.scalar(s, v.Pattern))
	case *ast.CharExpr:
		codes := p.arguments(s, v.Exprs)
		made := must(builtins.NewChar(p.ctx, each(codes, (*expr).forEngine)...)).(*builtins.Char)
		made.Collation = must(sql.ParseCollation(v.Type, "", true))
		return p.adopt("char", made, codes...)
	case *ast.IntervalExpr:
		return p.intervalOf(p.scalar(s, v.Expr), v.Unit)
	case *ast.TimestampFuncExpr:
		first, second := p.scalar(s, v.Expr1), p.scalar(s, v.Expr2)
		if v.Name == "timestampadd" {
			return p.apply("date_add", second, p.intervalOf(first, v.Unit))
		}
		return p.adopt(v.Name+" "+v.Unit, builtins.NewTimestampDiff(p.ctx, expression.NewLiteral(v.Unit, types.LongText), first.forEngine(), second.forEngine()), first, second)
	case *ast.ExtractFuncExpr:
		value := p.scalar(s, v.Expr)
		return p.adopt("extract "+v.Unit, builtins.NewExtract(p.ctx, expression.NewLiteral(strings.ToUpper(v.Unit), types.LongText), value.forEngine()), value)
	}
	panic(failure{sql.ErrUnsupportedSyntax.New(ast.String(written))})
}

func (p *planner) intervalOf(amount *expr, unit string) *expr {
	e := p.compute("interval "+unit, types.Int64, []*expr{amount}, func() any {
		panic(failure{sql.ErrUnsupportedSyntax.New("an INTERVAL that is not added to a date, nor taken from one")})
	})
	e.interval = expression.NewInterval(amount.forEngine(), unit)
	return e
}

func (p *planner) value(written *ast.SQLVal) *expr {
	if written.Type == ast.ValArg {
		if bound, ok := p.bindings[strings.TrimPrefix(string(written.Val), ":")]; ok {
			return p.scalar(nil, bound)
		} else if p.bindings != nil {
			fail("the statement has a placeholder, and no value for it")
		}
		unknown := literal(nil, types.LongText)
		unknown.name = placeholder
		return unknown
	}
	made := p.engine.ConvertVal(written)
	e := literal(plain(must(made.Eval(p.ctx, nil))), widened(made.Type(p.ctx)))
	if bytes, ok := e.eval().([]byte); ok {
		e.number = literal(plain(new(big.Int).SetBytes(bytes).Uint64()), types.Uint64)
	}
	return e
}

// byEngine binds a variable, or text with a character set.
func (p *planner) byEngine(written ast.Expr) *expr {
	bound, _, err := p.engine.BindOnly(&ast.Select{SelectExprs: ast.SelectExprs{&ast.AliasedExpr{Expr: written}}}, "", nil)
	made := must(bound, err).(*plan.Project).Projections[0]
	value, kind := plain(must(made.Eval(p.ctx, nil))), made.Type(p.ctx)
	if system, ok := kind.(sql.SystemVariableType); ok {
		kind = system.UnderlyingType()
	}
	if _, ok := value.(string); ok && !types.IsText(kind) {
		kind = types.LongText
	}
	return literal(value, widened(kind))
}

func (p *planner) negatedIf(negated bool, e *expr) *expr {
	if negated {
		return p.not(e)
	}
	return e
}

func (p *planner) collated(e *expr, as collating) *expr {
	made := p.compute("collate "+as.collation.Name(), e.kind, []*expr{e}, e.eval)
	made.collating = as
	return made
}

func (p *planner) predicate(s *scope, operator string, written *ast.ComparisonExpr) *expr {
	switch operator {
	case ast.InStr:
		switch right := written.Right.(type) {
		case *ast.Subquery:
			return p.inSubquery(s, p.operands(s, written.Left), right)
		case ast.ValTuple:
			if inner, ok := bare(right[0]).(*ast.Subquery); ok && len(right) == 1 {
				return p.inSubquery(s, p.operands(s, written.Left), inner)
			}
			return p.inList(s, p.operands(s, written.Left), right)
		}
	case ast.LikeStr:
		escape := literal(`\`, types.LongText)
		if written.Escape != nil {
			escape = p.scalar(s, written.Escape)
		}
		return p.like(p.scalar(s, written.Left), p.scalar(s, written.Right), escape)
	case ast.RegexpStr:
		return p.apply("regexp_like", p.scalar(s, written.Left), p.scalar(s, written.Right))
	case ast.EqualStr, ast.NotEqualStr, ast.NullSafeEqualStr, ast.LessThanStr, ast.LessEqualStr, ast.GreaterThanStr, ast.GreaterEqualStr:
		return p.comparison(operator, p.operands(s, written.Left), p.operands(s, written.Right))
	}
	panic(failure{sql.ErrUnsupportedSyntax.New(ast.String(written))})
}

func (p *planner) caseOf(s *scope, written *ast.CaseExpr) *expr {
	var subject *expr
	if written.Expr != nil {
		subject = p.scalar(s, written.Expr)
	}
	var tests, results []*expr
	for _, when := range written.Whens {
		test := p.scalar(s, when.Cond)
		if subject != nil {
			test = p.equals(subject, test)
		}
		tests, results = append(tests, test), append(results, p.scalar(s, when.Val))
	}
	if written.Else != nil {
		results = append(results, p.scalar(s, written.Else))
	}
	return p.choose(tests, results)
}

func (p *planner) binary(operator string, left, right *expr) *expr {
	left, right = cmp.Or(left.number, left), cmp.Or(right.number, right)
	switch operator {
	case ast.JSONExtractOp:
		return p.apply("json_extract", left, right)
	case ast.JSONUnquoteExtractOp:
		return p.apply("json_unquote", p.apply("json_extract", left, right))
	case ast.BitAndStr, ast.BitOrStr, ast.BitXorStr, ast.ShiftLeftStr, ast.ShiftRightStr:
		return p.bitwise(operator, left, right)
	case ast.PlusStr:
		if left.interval != nil {
			left, right = right, left
		}
		if right.interval != nil {
			return p.apply("date_add", left, right)
		}
	case ast.MinusStr:
		if right.interval != nil {
			return p.apply("date_sub", left, right)
		}
	}
	return p.arithmetic(operator, left, right)
}

func (p *planner) unary(s *scope, written *ast.UnaryExpr) *expr {
	if strings.HasPrefix(written.Operator, "_") {
		return p.byEngine(written)
	}
	operand := p.scalar(s, written.Expr)
	switch written.Operator {
	case ast.UMinusStr:
		if operand.kind == types.Uint64 {
			operand = p.as(decimalType(0), operand)
		}
		return p.arithmetic(ast.MinusStr, literal(int64(0), types.Int64), operand)
	case ast.BangStr:
		return p.not(operand)
	case ast.TildaStr:
		return p.bitwise(ast.BitXorStr, operand, literal(int64(-1), types.Int64))
	case ast.BinaryStr:
		return p.cast(operand, &ast.ConvertType{Type: "binary"})
	}
	return operand
}

func (p *planner) functionCall(s *scope, call *ast.FuncExpr) *expr {
	name := call.Name.Lowered()
	switch {
	case call.Over != nil:
		return p.windowed(s, name, call)
	case isAggregate(name):
		return p.aggregated(s, name, func() *aggregate { return p.newAggregate(name, p.countedArguments(s, name, call.Exprs), call.Distinct) })
	case call.Distinct:
		fail("%s() takes no DISTINCT", name)
	}
	e := p.apply(name, p.arguments(s, call.Exprs)...)
	if (name == "rand" || name == "uuid") && s != nil && s.block != nil && s.block.clause == inSelect {
		// ORDER BY and HAVING must see the value that is selected.
		s.block.draws = append(s.block.draws, e)
		return s.block.drawn.add(name+"()", e)
	}
	return e
}
