package sqldb

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// textCall is the values of a string function's arguments.
type textCall struct {
	*planner
	arguments []*expr
	values    []any
	// bytes is set if the text is binary, so that each byte is a character.
	bytes bool
}

func (c *textCall) text(i int) string { return c.toText(c.values[i], c.arguments[i].kind) }

func (c *textCall) number(i int) int {
	return int(max(-endless, min(c.toInteger(c.values[i]), endless)))
}

func (c *textCall) length(text string) int {
	if c.bytes {
		return len(text)
	}
	return utf8.RuneCountInString(text)
}

// cut splits text after some characters.
func (c *textCall) cut(text string, count int) (before, after string) {
	at := min(max(count, 0), len(text))
	if !c.bytes {
		for at = 0; count > 0 && at < len(text); count-- {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
		}
	}
	return text[:at], text[at:]
}

// onText makes a string function that is NULL if an argument is.
func (p *planner) onText(name string, kind sql.Type, arguments []*expr, apply func(*textCall) any) *expr {
	call := &textCall{planner: p, arguments: arguments, bytes: slices.ContainsFunc(arguments, func(e *expr) bool { return isBytes(e.kind) })}
	if call.bytes && kind == types.LongText {
		kind = types.LongBlob
	}
	return p.strict(name, kind, arguments, func(values []any) any {
		call.values = values
		return apply(call)
	})
}

// folding returns a function that maps the characters that a collation takes for equal to one, one for one.
func folding(collation sql.CollationID) func(string) []rune {
	return func(text string) []rune {
		if collation == sql.Collation_binary {
			return each([]byte(text), func(b byte) rune { return rune(b) })
		}
		if collation == byBytes {
			return []rune(text)
		}
		return each([]rune(text), collation.Sorter())
	}
}

// textFunction has those of the engine's that count bytes for characters, or take no heed of collations or NULL.
func (p *planner) textFunction(name string, a []*expr) *expr {
	var apply func(c *textCall) any
	switch name {
	case "locate", "position":
		return p.locate(a)
	case "instr":
		return p.locate([]*expr{a[1], a[0]})
	case "strcmp":
		left, right := p.comparable(p.as(types.LongText, a[0]), p.as(types.LongText, a[1]))
		return p.strict(name, types.Int64, []*expr{left, right}, func(v []any) any { return int64(p.compare(v[0], v[1])) })
	case "left":
		apply = func(c *textCall) any {
			before, _ := c.cut(c.text(0), c.number(1))
			return before
		}
	case "right":
		apply = func(c *textCall) any {
			_, after := c.cut(c.text(0), c.length(c.text(0))-c.number(1))
			return after
		}
	case "substring", "substr", "mid":
		apply = substring
	case "lpad", "rpad":
		apply = func(c *textCall) any { return pad(c, name == "lpad") }
	case "field":
		return p.field(a)
	case "find_in_set":
		fold := folding(collatingOf(a...).collation)
		return p.onText(name, types.Int64, a, func(c *textCall) any {
			wanted, list := fold(c.text(0)), c.text(1)
			if list == "" {
				return int64(0)
			}
			return int64(1 + slices.IndexFunc(strings.Split(list, ","), func(item string) bool { return slices.Equal(fold(item), wanted) }))
		})
	case "quote":
		escapes := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\x00", `\0`, "\x1a", `\Z`)
		return p.coalesce(p.onText(name, types.LongText, a, func(c *textCall) any {
			p.keep(2 * rowBytes(c.values))
			return "'" + escapes.Replace(c.text(0)) + "'"
		}), literal("NULL", types.LongText))
	case "substring_index":
		apply = substringIndex
	case "repeat":
		apply = func(c *textCall) any {
			count := max(c.number(1), 0)
			p.keep(int64(min(float64(len(c.text(0)))*float64(count), endless)))
			return strings.Repeat(c.text(0), count)
		}
	case "insert":
		apply = func(c *textCall) any {
			text, start, count := c.text(0), c.number(1), c.number(2)
			if start < 1 || start > c.length(text) {
				return text
			} else if count < 0 {
				count = len(text)
			}
			before, rest := c.cut(text, start-1)
			_, after := c.cut(rest, count)
			p.keep(rowBytes(c.values))
			return before + c.text(3) + after
		}
	default:
		return nil
	}
	return p.onText(name, types.LongText, a, apply)
}

func substring(c *textCall) any {
	text, start := c.text(0), c.number(1)
	if start < 0 {
		start += c.length(text) + 1
	}
	if start < 1 {
		return ""
	}
	if _, text = c.cut(text, start-1); len(c.values) > 2 {
		text, _ = c.cut(text, c.number(2))
	}
	return text
}

func substringIndex(c *textCall) any {
	text, mark, count := c.text(0), c.text(1), c.number(2)
	if mark == "" || count == 0 {
		return ""
	}
	parts := strings.Split(text, mark)
	if count > 0 {
		return strings.Join(parts[:min(count, len(parts))], mark)
	}
	return strings.Join(parts[max(len(parts)+count, 0):], mark)
}

// field compares text only if all its arguments are text.
func (p *planner) field(a []*expr) *expr {
	if slices.ContainsFunc(a, func(e *expr) bool { return familyOf(e.kind) != texts && familyOf(e.kind) != nulls }) {
		a = each(a, func(e *expr) *expr { return p.as(types.Float64, e) })
	}
	var tests, places []*expr
	for i, choice := range a[1:] {
		tests, places = append(tests, p.equals(a[0], choice)), append(places, literal(int64(i+1), types.Int64))
	}
	return p.choose(tests, append(places, literal(int64(0), types.Int64)))
}

func pad(c *textCall, left bool) any {
	size, filler := c.number(1), c.text(2)
	text, _ := c.cut(c.text(0), size)
	missing := size - c.length(text)
	switch {
	case size < 0:
		return nil
	case missing == 0:
		return text
	case filler == "":
		return ""
	}
	c.keep(int64(missing))
	if filler, _ = c.cut(strings.Repeat(filler, missing/c.length(filler)+1), missing); left {
		return filler + text
	}
	return text + filler
}

func (p *planner) locate(a []*expr) *expr {
	collation := collatingOf(a[:2]...).collation
	fold := folding(collation)
	return p.onText("locate", types.Int64, a, func(c *textCall) any {
		wanted, text, skip := c.text(0), c.text(1), 0
		if len(a) > 2 {
			if skip = c.number(2) - 1; skip < 0 || skip > c.length(text) {
				return int64(0)
			}
			_, text = c.cut(text, skip)
		}
		if collation == byBytes || c.bytes {
			if before, _, found := strings.Cut(text, wanted); found {
				return int64(skip + c.length(before) + 1)
			}
			return int64(0)
		}
		for folded, part, i := fold(text), fold(wanted), 0; i+len(part) <= len(folded); i++ {
			if p.alive(); slices.Equal(folded[i:i+len(part)], part) {
				return int64(skip + i + 1)
			}
		}
		return int64(0)
	})
}

func (p *planner) trim(side string, text, unwanted *expr) *expr {
	return p.onText("trim "+side, types.LongText, []*expr{text, unwanted}, func(c *textCall) any {
		text, unwanted := c.text(0), c.text(1)
		for side != ast.Trailing && unwanted != "" && strings.HasPrefix(text, unwanted) {
			text = text[len(unwanted):]
		}
		for side != ast.Leading && unwanted != "" && strings.HasSuffix(text, unwanted) {
			text = text[:len(text)-len(unwanted)]
		}
		return text
	})
}
