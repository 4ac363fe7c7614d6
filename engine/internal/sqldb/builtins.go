package sqldb

import (
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// apply calls a function by name: the engine's, unless that is known to give wrong values.
func (p *planner) apply(name string, arguments ...*expr) *expr {
	if name == "any_value" && len(arguments) == 1 {
		return p.compute(name, arguments[0].kind, arguments, arguments[0].eval)
	}
	function, ok := p.catalog.Function(p.ctx, "", name)
	if !ok && tableFunctionNamed(name) != nil {
		check(sql.ErrTableFunctionNotInFrom.New(name))
	} else if !ok {
		check(sql.ErrFunctionNotFound.New(name))
	}
	// The engine's also checks the number of arguments.
	made := must(function.NewInstance(p.ctx, each(arguments, func(e *expr) sql.Expression {
		return p.asArgument(name, e).forEngine()
	})))
	for _, mend := range []func(string, []*expr) *expr{p.logicFunction, p.numberFunction, p.textFunction, p.regexpFunction, p.jsonFunction} {
		if mended := mend(name, arguments); mended != nil {
			return mended
		}
	}
	return p.adopt(name, made, arguments...)
}

// asArgument converts what the engine's function would misread: a truth value as a word, a decimal as JSON text.
func (p *planner) asArgument(function string, e *expr) *expr {
	switch family := familyOf(e.kind); {
	case function == "evidence" || function == "fingerprint":
	case strings.HasPrefix(function, "json_"):
		if family == decimals {
			return p.as(types.Float64, e)
		}
	case types.IsBoolean(e.kind):
		return p.as(types.Int64, e)
	case strings.HasPrefix(function, "concat") && (family == floats || family == decimals):
		return p.as(types.LongText, e)
	}
	return e
}

func (p *planner) logicFunction(name string, a []*expr) *expr {
	switch name {
	case "if":
		return p.choose(a[:1], a[1:])
	case "ifnull", "coalesce":
		return p.coalesce(a...)
	case "nullif":
		return p.choose([]*expr{p.equals(a[0], a[1])}, []*expr{literal(nil, types.Null), a[0]})
	case "greatest", "least":
		kind, collation := commonType(a), collatingOf(a...).collation
		if types.IsJSON(kind) {
			kind = types.LongText
		}
		values := each(a, func(e *expr) *expr { return p.as(kind, e) })
		keys := each(values, func(e *expr) *expr { return p.weighed(e, collation) })
		return p.strict(name, kind, keys, func(v []any) any {
			best := 0
			for i := range v {
				if sign := p.compare(v[i], v[best]); name == "least" && sign < 0 || name == "greatest" && sign > 0 {
					best = i
				}
			}
			if keys[best] == values[best] {
				return v[best]
			}
			return values[best].eval()
		})
	}
	return nil
}

func (p *planner) numberFunction(name string, a []*expr) *expr {
	zero := literal(int64(0), types.Int64)
	switch name {
	case "round":
		return p.round(name, a[0], append(a, zero)[1], apd.RoundHalfUp)
	case "truncate":
		return p.round(name, a[0], a[1], apd.RoundDown)
	case "floor":
		return p.round(name, a[0], zero, apd.RoundFloor)
	case "ceil", "ceiling":
		return p.round(name, a[0], zero, apd.RoundCeiling)
	case "mod":
		return p.arithmetic(ast.ModStr, a[0], a[1])
	case "sign":
		return p.strict(name, types.Int64, a, func(v []any) any { return int64(p.compare(p.toFloat(v[0]), 0.0)) })
	case "abs":
		sign := p.strict(name, types.Int64, a, func(v []any) any { return int64(p.compare(p.toFloat(v[0]), 0.0) | 1) })
		return p.arithmetic(ast.MultStr, a[0], sign)
	}
	return nil
}

func (p *planner) cast(value *expr, to *ast.ConvertType) *expr {
	size := func(written *ast.SQLVal) int {
		if written == nil {
			return 0
		}
		return p.count("CAST", written, 0)
	}
	name, one := strings.ToLower(to.Type), []*expr{value}
	switch name {
	case "signed":
		return p.strict(name, types.Int64, []*expr{unrounded(value)}, func(v []any) any { return int64(p.bitsOf(v[0])) })
	case "unsigned":
		return p.strict(name, types.Uint64, []*expr{unrounded(value)}, func(v []any) any { return plain(p.bitsOf(v[0])) })
	case "double", "real":
		return p.strict(name, types.Float64, []*expr{unrounded(value)}, func(v []any) any { return p.toFloat(v[0]) })
	case "decimal":
		const usualDigits = 10
		digits, scale := size(to.Length), size(to.Scale)
		if digits == 0 {
			digits = usualDigits
		}
		if digits > types.DecimalTypeMaxPrecision || scale > min(digits, types.DecimalTypeMaxScale) {
			fail("a DECIMAL has up to 65 digits, of which up to 30 are decimals")
		}
		largest := decimalResult(ast.MinusStr, apd.New(1, int32(digits-scale)), apd.New(1, int32(-scale))).(*apd.Decimal)
		return p.strict(name, decimalType(scale), []*expr{unrounded(value)}, func(v []any) any {
			number := rounded(p.toDecimal(v[0]), scale, apd.RoundHalfUp)
			if new(apd.Decimal).Abs(number).Cmp(largest) > 0 {
				number.Coeff.Set(&largest.Coeff)
			}
			return number
		})
	case "char", "nchar":
		text := p.collated(p.as(types.LongText, value), collating{byBytes, columnCollation})
		if text.kind = types.LongText; to.Length != nil {
			return p.apply("left", text, p.value(to.Length))
		}
		return text
	case "binary":
		one[0] = p.as(types.LongBlob, value)
	case "json":
		if familyOf(value.kind) != texts {
			return p.strict(name, types.JSON, one, func(v []any) any { return types.JSONDocument{Val: p.toJSON(v[0])} })
		}
	}
	return p.adopt(name, expression.NewConvertWithLengthAndScale(one[0].forEngine(), name, size(to.Length), size(to.Scale)), value)
}
