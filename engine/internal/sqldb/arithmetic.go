package sqldb

import (
	"math"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

const (
	// quotientDigits is how many decimals a division adds, and MySQL works them out wordDigits at a time.
	quotientDigits = 4
	wordDigits     = 9
)

// unrounded returns the expression as an operand of further arithmetic.
func unrounded(e *expr) *expr {
	if e.exact == nil {
		return e
	}
	operand := *e
	operand.eval = e.exact
	return &operand
}

// shown makes a DECIMAL show as many decimals as its type has.
func (p *planner) shown(e *expr) *expr {
	if familyOf(e.kind) != decimals {
		return e
	}
	exact, scale := e.eval, scaleOf(e.kind)
	e.exact, e.eval = exact, func() any {
		if value := exact(); value != nil {
			return rounded(p.toDecimal(value), scale, apd.RoundHalfUp)
		}
		return nil
	}
	return e
}

// arithmetic is + - * / DIV and %. Division by zero gives NULL, and an overflow is an error.
func (p *planner) arithmetic(operator string, left, right *expr) *expr {
	operands := []*expr{unrounded(left), unrounded(right)}
	family := max(familyOf(left.kind), familyOf(right.kind))
	switch {
	case operator == ast.IntDivStr || family <= integers && operator != ast.DivStr:
		kind := sql.Type(types.Int64)
		if left.kind == types.Uint64 || right.kind == types.Uint64 && operator != ast.ModStr {
			kind = types.Uint64
		}
		return p.strict(operator, kind, operands, func(v []any) any { return p.wholeResult(operator, v[0], v[1], kind) })
	case family > decimals:
		return p.strict(operator, types.Float64, operands, func(v []any) any { return floatResult(operator, p.toFloat(v[0]), p.toFloat(v[1])) })
	}
	scale := max(scaleOf(left.kind), scaleOf(right.kind))
	switch operator {
	case ast.MultStr:
		scale = scaleOf(left.kind) + scaleOf(right.kind)
	case ast.DivStr:
		scale = scaleOf(left.kind) + quotientDigits
	}
	return p.shown(p.strict(operator, decimalType(scale), operands, func(v []any) any {
		return decimalResult(operator, p.toDecimal(v[0]), p.toDecimal(v[1]))
	}))
}

func (p *planner) wholeResult(operator string, left, right any, kind sql.Type) any {
	a, leftFits := integer(left)
	b, rightFits := integer(right)
	if leftFits && rightFits && kind == types.Int64 && a == int64(int32(a)) && b == int64(int32(b)) {
		switch {
		case operator == ast.PlusStr:
			return a + b
		case operator == ast.MinusStr:
			return a - b
		case operator == ast.MultStr:
			return a * b
		case b == 0:
			return nil
		case operator == ast.ModStr:
			return a % b
		}
		return a / b
	}
	result, ok := decimalResult(operator, p.toDecimal(left), p.toDecimal(right)).(*apd.Decimal)
	if !ok {
		return nil
	}
	whole := rounded(result, 0, apd.RoundDown)
	if kind == types.Uint64 && !whole.Negative && whole.Coeff.IsUint64() {
		return plain(whole.Coeff.Uint64())
	}
	number, err := whole.Int64()
	if err != nil || kind == types.Uint64 {
		fail("%s %s %s is out of range for %s: cast an operand to DECIMAL(65)", p.numeral(left), operator, p.numeral(right), kind)
	}
	return number
}

func floatResult(operator string, a, b float64) any {
	var result float64
	switch {
	case operator == ast.PlusStr:
		result = a + b
	case operator == ast.MinusStr:
		result = a - b
	case operator == ast.MultStr:
		result = a * b
	case b == 0:
		return nil
	case operator == ast.ModStr:
		result = math.Mod(a, b)
	default:
		result = a / b
	}
	if math.IsInf(result, 0) {
		fail("%g %s %g is out of range for double", a, operator, b)
	}
	return result
}

func decimalResult(operator string, a, b *apd.Decimal) any {
	result, context := new(apd.Decimal), decimalContext(apd.RoundDown)
	switch {
	case operator == ast.PlusStr:
		must(context.Add(result, a, b))
	case operator == ast.MinusStr:
		must(context.Sub(result, a, b))
	case operator == ast.MultStr:
		must(context.Mul(result, a, b))
	case b.IsZero():
		return nil
	case operator == ast.ModStr:
		must(context.Rem(result, a, b))
	default:
		inWords := func(digits int32) int32 { return (max(digits, 0) + wordDigits - 1) / wordDigits * wordDigits }
		scale := max(inWords(-a.Exponent)+inWords(-b.Exponent), inWords(quotientDigits-a.Exponent-b.Exponent))
		shifted := new(apd.Decimal).Set(a)
		shifted.Exponent += scale
		must(context.QuoInteger(result, shifted, b))
		result.Exponent -= scale
	}
	return result
}

// round is ROUND, TRUNCATE, FLOOR and CEILING.
func (p *planner) round(name string, number, places *expr, rounding apd.Rounder) *expr {
	kind, family := number.kind, familyOf(number.kind)
	switch {
	case family > decimals:
		kind = types.Float64
	case family <= integers:
		kind = commonType([]*expr{number, literal(int64(0), types.Int64)})
	case places.constant && places.eval() != nil:
		kind = decimalType(int(min(max(p.toInteger(places.eval()), 0), int64(scaleOf(kind)))))
	}
	return p.strict(name, kind, []*expr{unrounded(number), places}, func(v []any) any {
		const most = 300
		digits := int(min(max(p.toInteger(v[1]), -most), most))
		if family > decimals {
			cut := map[apd.Rounder]func(float64) float64{apd.RoundHalfUp: math.RoundToEven, apd.RoundDown: math.Trunc, apd.RoundFloor: math.Floor, apd.RoundCeiling: math.Ceil}[rounding]
			value, unit := p.toFloat(v[0]), math.Pow10(max(digits, -digits))
			if digits < 0 {
				return cut(value/unit) * unit
			} else if math.IsInf(value*unit, 0) {
				return value
			}
			return cut(value*unit) / unit
		}
		result := rounded(rounded(p.toDecimal(v[0]), min(digits, scaleOf(kind)), rounding), scaleOf(kind), rounding)
		if familyOf(kind) == integers {
			return p.toInteger(result)
		}
		return result
	})
}

// bitsOf reads a number as 64 bits.
func (p *planner) bitsOf(value any) uint64 {
	if large, ok := value.(uint64); ok {
		return large
	}
	number := p.toInteger(value)
	if number < math.MaxInt64 {
		return uint64(number)
	}
	if whole := rounded(p.toDecimal(value), 0, apd.RoundHalfUp); whole.Coeff.IsUint64() {
		return whole.Coeff.Uint64()
	}
	return math.MaxUint64
}

func (p *planner) bitwise(operator string, left, right *expr) *expr {
	return p.strict(operator, types.Uint64, []*expr{left, right}, func(v []any) any {
		switch a, b := p.bitsOf(v[0]), p.bitsOf(v[1]); operator {
		case ast.BitAndStr:
			return plain(a & b)
		case ast.BitOrStr:
			return plain(a | b)
		case ast.BitXorStr:
			return plain(a ^ b)
		case ast.ShiftLeftStr:
			return plain(a << b)
		default:
			return plain(a >> b)
		}
	})
}
