package sqldb

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// family is what MySQL goes by when it compares or mixes two types.
type family int

const (
	nulls family = iota
	integers
	decimals
	floats
	texts
	documents
	moments
	others
)

func familyOf(kind sql.Type) family {
	switch {
	case kind == types.Null:
		return nulls
	case types.IsInteger(kind):
		return integers
	case types.IsText(kind):
		return texts
	case types.IsDecimal(kind):
		return decimals
	case types.IsFloat(kind):
		return floats
	case types.IsJSON(kind):
		return documents
	case types.IsTime(kind) || types.IsTimespan(kind):
		return moments
	}
	return others
}

// widened leaves one type for each sort of number: the engine's narrow ones overflow.
func widened(kind sql.Type) sql.Type {
	switch {
	case types.IsInteger(kind) && !types.IsBoolean(kind) && kind != types.Uint64:
		return types.Int64
	case types.IsFloat(kind):
		return types.Float64
	}
	return kind
}

// plain is widened for a value.
func plain(value any) any {
	switch value := value.(type) {
	case nil, string, int64, bool:
	case float32:
		return float64(value)
	case types.Timespan:
	default:
		if number, ok := integer(value); ok {
			return number
		}
	}
	return value
}

func scaleOf(kind sql.Type) int {
	if decimal, ok := kind.(sql.DecimalType); ok {
		return int(decimal.Scale())
	}
	return 0
}

func decimalType(scale int) sql.Type {
	return types.MustCreateDecimalType(types.DecimalTypeMaxPrecision, uint8(min(scale, types.DecimalTypeMaxScale)))
}

// commonType is the type of a CASE with these results, or of a UNION with these columns.
func commonType(choices []*expr) sql.Type {
	var common sql.Type = types.Null
	for _, e := range choices {
		a, b := familyOf(common), familyOf(e.kind)
		switch {
		case b == nulls || types.IsBoolean(common) && types.IsBoolean(e.kind):
		case a == nulls || a == b && a >= documents && common.Equals(e.kind):
			common = e.kind
		case a == integers && b == integers && (common == types.Uint64) == (e.kind == types.Uint64):
			if common != types.Uint64 {
				common = types.Int64
			}
		case max(a, b) <= decimals:
			common = decimalType(max(scaleOf(common), scaleOf(e.kind)))
		case max(a, b) == floats:
			common = types.Float64
		case types.IsTime(common) && types.IsTime(e.kind):
			common = types.Datetime
		case isBytes(common) || isBytes(e.kind):
			common = types.LongBlob
		default:
			common = types.LongText
		}
	}
	return common
}

func isBytes(kind sql.Type) bool { return types.IsText(kind) && !types.IsTextOnly(kind) }

// as converts an expression's values to a type.
func (p *planner) as(kind sql.Type, e *expr) *expr {
	to, from := familyOf(kind), familyOf(e.kind)
	if e.spelled != nil && types.IsTextOnly(kind) {
		return e.spelled
	}
	if to == nulls || from == nulls || to == from && to != moments && scaleOf(kind) == scaleOf(e.kind) &&
		isBytes(kind) == isBytes(e.kind) && types.IsBoolean(kind) == types.IsBoolean(e.kind) {
		return e
	}
	return p.strict("convert", kind, []*expr{e}, func(v []any) any {
		switch {
		case to == integers:
			return p.toInteger(v[0])
		case to == decimals:
			return rounded(p.toDecimal(v[0]), scaleOf(kind), apd.RoundHalfUp)
		case to == floats:
			return p.toFloat(v[0])
		case isBytes(kind):
			return []byte(p.toText(v[0], e.kind))
		case to == texts:
			return p.toText(v[0], e.kind)
		}
		converted, _, err := kind.Convert(p.ctx, v[0])
		return must(converted, err)
	})
}

func (p *planner) toText(value any, kind sql.Type) string {
	switch value := value.(type) {
	case string:
		return value
	case []byte:
		return string(value)
	case *apd.Decimal:
		return value.Text('f')
	case float64:
		return formatFloat(value)
	case sql.JSONWrapper:
		return must(types.JsonToMySqlString(p.ctx, value))
	case time.Time, types.Timespan:
	default:
		if number, ok := integer(value); ok {
			return strconv.FormatInt(number, 10)
		}
	}
	return must(kind.SQL(p.ctx, nil, value)).ToString()
}

func formatFloat(value float64) string {
	if size := math.Abs(value); size == 0 || size >= 1e-15 && size < 1e15 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(value, 'e', -1, 64), "e+", "e", 1)
}

var leadingNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?`) })

// numeral returns the number that MySQL reads in a value: in text, the one that it starts with, or 0.
func (p *planner) numeral(value any) string {
	switch value := value.(type) {
	case sql.JSONWrapper:
		return p.numeral(must(value.ToInterface(p.ctx)))
	case nil, []any, map[string]any:
		return "0"
	case uint64:
		return strconv.FormatUint(value, 10)
	case time.Time:
		return strings.TrimSuffix(value.Format("20060102150405"), "000000")
	case types.Timespan:
		return strings.ReplaceAll(value.String(), ":", "")
	}
	if number := leadingNumber().FindString(strings.TrimLeft(p.toText(value, types.LongText), " \t\n")); number != "" {
		return number
	}
	return "0"
}

func (p *planner) toFloat(value any) float64 {
	if number, ok := value.(float64); ok {
		return number
	} else if number, ok := integer(value); ok {
		return float64(number)
	}
	number, _ := strconv.ParseFloat(p.numeral(value), 64) // one that is too large gives infinity
	return max(-math.MaxFloat64, min(number, math.MaxFloat64))
}

func (p *planner) toDecimal(value any) *apd.Decimal {
	if number, ok := value.(*apd.Decimal); ok {
		return number
	} else if number, ok := integer(value); ok {
		return apd.New(number, 0)
	}
	number, _, err := apd.NewFromString(p.numeral(value))
	return must(number, err)
}

// toInteger rounds a number, and cuts text at its first character that is no digit.
func (p *planner) toInteger(value any) int64 {
	if number, ok := integer(value); ok {
		return number
	}
	if document, ok := value.(sql.JSONWrapper); ok {
		value = must(document.ToInterface(p.ctx))
	}
	rounding := apd.RoundHalfUp
	switch text := value.(type) {
	case float64:
		rounding = apd.RoundHalfEven
	case string:
		value, _, _ = strings.Cut(strings.ToLower(text), "e")
		rounding = apd.RoundDown
	}
	whole := rounded(p.toDecimal(value), 0, rounding)
	number, err := whole.Int64()
	if err != nil && whole.Negative {
		return math.MinInt64
	} else if err != nil {
		return math.MaxInt64
	}
	return number
}

// decimalDigits is more than any product of two DECIMALs has, or any DOUBLE.
const decimalDigits = 1100

func decimalContext(rounding apd.Rounder) *apd.Context {
	context := apd.BaseContext.WithPrecision(decimalDigits)
	context.Rounding = rounding
	return context
}

func rounded(number *apd.Decimal, scale int, rounding apd.Rounder) *apd.Decimal {
	// Quantize gives 0 for a number that is far below the last digit, whichever way it is to round.
	if !number.IsZero() && int(number.NumDigits())+int(number.Exponent) < -scale {
		number = apd.New(int64(number.Sign()), int32(-scale-1))
	}
	result := new(apd.Decimal)
	must(decimalContext(rounding).Quantize(result, number, int32(-scale)))
	result.Negative = result.Negative && !result.IsZero()
	return result
}

// holds says whether a value is true; NULL is not.
func (p *planner) holds(value any) bool {
	if truth, ok := value.(bool); ok || value == nil {
		return truth
	}
	if _, document := value.(sql.JSONWrapper); document {
		return p.compare(value, int64(0)) != 0 // so even JSON's false holds, as in MySQL
	}
	return p.toFloat(value) != 0
}
