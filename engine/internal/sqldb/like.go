package sqldb

import (
	"math"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// keepWildcardEscapes doubles the backslash of each \_ and \% in a string literal.
// MySQL keeps that backslash, for LIKE to see, and the engine's parser drops it.
func keepWildcardEscapes(text string) string {
	if !strings.Contains(text, `\_`) && !strings.Contains(text, `\%`) {
		return text
	}
	var out strings.Builder
	var quote byte
	for text != "" {
		length := 1
		switch c := text[0]; {
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0:
			length = inertLength(text)
		case c == quote:
			quote = 0
		case c == '\\' && len(text) > 1:
			if length = 2; text[1] == '_' || text[1] == '%' {
				out.WriteByte('\\')
			}
		}
		out.WriteString(text[:length])
		text = text[length:]
	}
	return out.String()
}

// inertLength returns the length of the comment or quoted name that starts text, or else 1.
func inertLength(text string) int {
	if strings.HasPrefix(text, "/*!") {
		return 1 // the parser reads what is inside
	}
	for _, pair := range [...][2]string{{"`", "`"}, {"/*", "*/"}, {"--", "\n"}, {"#", "\n"}, {"//", "\n"}} {
		if rest, ok := strings.CutPrefix(text, pair[0]); ok {
			_, after, _ := strings.Cut(rest, pair[1])
			return len(text) - len(after)
		}
	}
	return 1
}

// These stand for the wildcards in a pattern. No character has their weight.
const (
	anyOne  = math.MinInt32
	anyMany = math.MinInt32 + 1
)

func (p *planner) like(text, pattern, escape *expr) *expr {
	collation := collatingOf(text, pattern).collation
	fold, split := folding(collation), folding(byBytes)
	if isBytes(text.kind) || isBytes(pattern.kind) {
		fold, split = folding(sql.Collation_binary), folding(sql.Collation_binary)
	}
	var last [2]string
	var parts []rune
	return p.onText("like", types.Boolean, []*expr{text, pattern, escape}, func(c *textCall) any {
		if now := [2]string{c.text(1), c.text(2)}; now != last {
			if c.length(now[1]) > 1 {
				fail("ESCAPE takes one character")
			}
			written, weights := split(now[0]), fold(now[0])
			last, parts = now, nil
			for i := 0; i < len(written); i++ {
				switch {
				case string(written[i]) == now[1] && i+1 < len(written):
					i++
				case written[i] == '_':
					weights[i] = anyOne
				case written[i] == '%':
					weights[i] = anyMany
				}
				parts = append(parts, weights[i])
			}
		}
		return p.fits(fold(c.text(0)), parts)
	})
}

// fits goes back only to the last %, which then takes one more character.
func (p *planner) fits(text, pattern []rune) bool {
	at, part, retryAt, retryPart := 0, 0, 0, -1
	for at < len(text) || part < len(pattern) {
		switch {
		case part < len(pattern) && pattern[part] == anyMany:
			part++
			retryAt, retryPart = at, part
		case part < len(pattern) && at < len(text) && (pattern[part] == anyOne || pattern[part] == text[at]):
			at, part = at+1, part+1
		case retryPart < 0 || retryAt == len(text):
			return false
		default:
			if part > retryPart {
				p.alive()
			}
			retryAt++
			at, part = retryAt, retryPart
		}
	}
	return true
}
