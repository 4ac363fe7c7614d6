package sqldb

import (
	"cmp"
	"encoding/binary"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// compare orders two values, with NULL first and text by its bytes: see weighed.
func (p *planner) compare(a, b any) int {
	switch x := a.(type) {
	case string:
		if y, ok := b.(string); ok {
			return strings.Compare(x, y)
		}
	case int64:
		if y, ok := b.(int64); ok {
			return cmp.Compare(x, y)
		}
	}
	x, y := familyOfValue(a), familyOfValue(b)
	switch wider := max(x, y); {
	case x == nulls || y == nulls:
		return cmp.Compare(x, y)
	case wider == integers:
		return cmp.Compare(p.toInteger(a), p.toInteger(b))
	case wider == decimals:
		return p.toDecimal(a).Cmp(p.toDecimal(b))
	case wider == documents:
		return must(types.CompareJSON(p.ctx, p.toJSON(a), p.toJSON(b)))
	case wider == moments && min(x, y) >= texts:
		if _, span := a.(types.Timespan); span {
			return must(types.Time.Compare(p.ctx, a, b))
		} else if _, span := b.(types.Timespan); span {
			return -p.compare(b, a)
		}
		return must(types.DatetimeMaxPrecision.Compare(p.ctx, a, b))
	case x == texts && y == texts:
		return strings.Compare(p.toText(a, nil), p.toText(b, nil))
	}
	return cmp.Compare(p.toFloat(a), p.toFloat(b))
}

func familyOfValue(value any) family {
	switch value.(type) {
	case nil:
		return nulls
	case *apd.Decimal, uint64:
		return decimals
	case float64, float32:
		return floats
	case string, []byte:
		return texts
	case sql.JSONWrapper:
		return documents
	case time.Time, types.Timespan:
		return moments
	}
	return integers
}

// ligatures are letters that weigh as two. The engine gives each character one weight.
var ligatures = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("ß", "ss", "ẞ", "ss", "æ", "ae", "Æ", "ae", "œ", "oe", "Œ", "oe", "ĳ", "ij", "Ĳ", "ij", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl")
})

// weighed gives text as bytes that compare as the text does in a collation.
func (p *planner) weighed(e *expr, collation sql.CollationID) *expr {
	if collation == byBytes || collation == sql.Collation_binary || !types.IsTextOnly(e.kind) {
		return e
	}
	// The engine's weights have one level. In MySQL's, accents only break ties, and case breaks those that are left.
	levels, padded := []sql.CollationID{collation}, collation.PadAttribute() == "PAD SPACE"
	if collation == sql.Collation_utf8mb4_0900_as_cs || collation == sql.Collation_utf8mb4_0900_as_ci {
		levels = []sql.CollationID{sql.Collation_utf8mb4_0900_ai_ci, sql.Collation_utf8mb4_0900_as_ci, collation}
	}
	expands := collation == sql.Collation_utf8mb4_0900_ai_ci
	sorters := each(levels, sql.CollationID.Sorter)
	if sorters[0] == nil {
		fail("the collation %s is not supported: use utf8mb4_0900_ai_ci or utf8mb4_0900_bin", collation.Name())
	}
	return p.strict("weight", e.kind, []*expr{e}, func(v []any) any {
		text := p.toText(v[0], e.kind)
		if padded {
			text = strings.TrimRight(text, " ")
		}
		if expands {
			text = ligatures().Replace(text)
		}
		var weights []byte
		for _, weight := range sorters {
			for _, r := range text {
				weights = binary.BigEndian.AppendUint32(weights, uint32(weight(r))^1<<31)
			}
			weights = append(weights, 0)
		}
		return string(weights)
	})
}

// sortable is what to sort, group or tell apart an expression's values by.
func (p *planner) sortable(e *expr) *expr { return p.weighed(e, e.collation) }

// comparable returns the two sides of a comparison, in the collation that they compare in.
func (p *planner) comparable(left, right *expr) (*expr, *expr) {
	if familyOf(left.kind) != texts || familyOf(right.kind) != texts {
		return cmp.Or(left.number, left), cmp.Or(right.number, right)
	}
	if isBytes(left.kind) || isBytes(right.kind) {
		return left, right
	}
	if left.coercibility == namedCollation && right.coercibility == namedCollation && left.collation != right.collation {
		fail("the two sides of a comparison name different collations, %s and %s: name one", left.collation.Name(), right.collation.Name())
	}
	collation := collatingOf(left, right).collation
	return p.weighed(left, collation), p.weighed(right, collation)
}

// identity returns text that is the same for two rows only if their values are, column by column.
func (p *planner) identity(row sql.Row) string {
	var key []byte
	for _, value := range row {
		var text string
		family := familyOfValue(value)
		switch family {
		case nulls:
		case integers:
			text = strconv.FormatInt(p.toInteger(value), 10)
		case decimals, floats:
			reduced, _ := new(apd.Decimal).Reduce(p.toDecimal(value))
			family, text = integers, reduced.Text('f')
		case documents:
			text = string(must(types.MarshallJsonValue(p.toJSON(value))))
		case texts:
			text = p.toText(value, nil)
		default:
			text = p.numeral(value)
			if moment, ok := value.(time.Time); ok {
				text = moment.Format(time.RFC3339Nano)
			}
		}
		key = append(binary.AppendUvarint(append(key, byte(family)), uint64(len(text))), text...)
	}
	return string(key)
}

// comparison compares two values, or two rows of values.
func (p *planner) comparison(operator string, left, right []*expr) *expr {
	if len(left) != len(right) {
		check(sql.ErrInvalidOperandColumns.New(len(left), len(right)))
	}
	if len(left) > 1 {
		rest := p.comparison(operator, left[1:], right[1:])
		switch first := func(operator string) *expr { return p.comparison(operator, left[:1], right[:1]) }; operator {
		case ast.EqualStr, ast.NullSafeEqualStr:
			return p.and(first(operator), rest)
		case ast.NotEqualStr:
			return p.or(first(operator), rest)
		default:
			return p.or(first(operator[:1]), p.and(first(ast.EqualStr), rest))
		}
	}
	a, b := p.comparable(unrounded(left[0]), unrounded(right[0]))
	if operator == ast.NullSafeEqualStr {
		return p.compute(operator, types.Boolean, []*expr{a, b}, func() any { return p.compare(a.eval(), b.eval()) == 0 })
	}
	// The answers for a left side that is less, equal and greater.
	answers := [3]bool{strings.ContainsAny(operator, "<!"), operator != ast.NotEqualStr && strings.Contains(operator, "="), strings.ContainsAny(operator, ">!")}
	return p.compute(operator, types.Boolean, []*expr{a, b}, func() any {
		if x := a.eval(); x != nil {
			if y := b.eval(); y != nil {
				return answers[cmp.Compare(p.compare(x, y), 0)+1]
			}
		}
		return nil
	})
}

func (p *planner) equals(left, right *expr) *expr {
	return p.comparison(ast.EqualStr, []*expr{left}, []*expr{right})
}

func (p *planner) and(terms ...*expr) *expr { return p.connect("and", false, terms) }
func (p *planner) or(terms ...*expr) *expr  { return p.connect("or", true, terms) }

// connect stops at the first term that has the decisive value.
func (p *planner) connect(name string, decisive bool, terms []*expr) *expr {
	return p.compute(name, types.Boolean, terms, func() any {
		var answer any = !decisive
		for _, term := range terms {
			if value := term.eval(); value == nil {
				answer = nil
			} else if p.holds(value) == decisive {
				return decisive
			}
		}
		return answer
	})
}

func (p *planner) not(e *expr) *expr {
	return p.strict("not", types.Boolean, []*expr{e}, func(v []any) any { return !p.holds(v[0]) })
}

func (p *planner) is(operator string, e *expr) *expr {
	negated, ofNull, truth := strings.Contains(operator, "not"), strings.HasSuffix(operator, "null"), strings.HasSuffix(operator, "true")
	return p.compute(operator, types.Boolean, []*expr{e}, func() any {
		value := e.eval()
		if ofNull {
			return value == nil != negated
		}
		return (value != nil && p.holds(value) == truth) != negated
	})
}

// choose gives the first result whose test holds. A result past the tests is the default.
func (p *planner) choose(tests, results []*expr) *expr {
	kind := commonType(results)
	converted := p.allAs(kind, results)
	e := p.compute("case", kind, append(tests[:len(tests):len(tests)], results...), func() any {
		for i, result := range converted {
			if i == len(tests) || p.holds(tests[i].eval()) {
				return result.eval()
			}
		}
		return nil
	})
	e.collating = collatingOf(results...)
	if familyOf(kind) == decimals {
		e.spelled = p.choose(tests, each(results, func(e *expr) *expr { return p.as(types.LongText, e) }))
	}
	return p.shown(e)
}

// allAs converts the choices to their common type. Decimals keep all their digits, for shown to round.
func (p *planner) allAs(kind sql.Type, choices []*expr) []*expr {
	return each(choices, func(e *expr) *expr {
		if familyOf(kind) == decimals {
			return unrounded(e)
		}
		return p.as(kind, e)
	})
}

func (p *planner) coalesce(choices ...*expr) *expr {
	kind := commonType(choices)
	converted := p.allAs(kind, choices)
	return p.shown(p.compute("coalesce", kind, choices, func() any {
		for _, choice := range converted {
			if value := choice.eval(); value != nil {
				return value
			}
		}
		return nil
	}))
}
