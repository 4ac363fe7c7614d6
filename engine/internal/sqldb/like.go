package sqldb

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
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

// spellOutEscape gives a LIKE whose pattern has a backslash an ESCAPE clause. The engine turns one
// without that clause into a comparison with the pattern, backslashes and all.
func spellOutEscape(e sql.Expression) {
	like, ok := e.(*expression.Like)
	if !ok || like.Escape != nil {
		return
	}
	// Any other constant becomes a literal before the engine looks at it.
	if pattern, ok := like.RightChild.(*expression.Literal); ok {
		if text, _ := pattern.Value().(string); !strings.Contains(text, `\`) {
			return
		}
	}
	like.Escape = expression.NewLiteral(`\`, types.LongText)
}
