package salvage

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hc/hc/extract/internal/syntax"
)

// token is a word, a string or an operator of text that the lexer may refuse.
type token struct {
	syntax.Span
	text string
	// first says that it begins its line.
	first bool
}

// tokens reads a span, without its comments. A quote that is not closed is a token by itself, as it may be a stray one.
func (f *file) tokens(span syntax.Span) iter.Seq[token] {
	return func(yield func(token) bool) {
		first := true
		for at := span.Start; at < span.End; {
			rest, size := f.text[at:span.End], 0
			switch c := rest[0]; {
			case c == '\n' || c == ' ' || c == '\t' || c == '\f':
				at, first = at+1, first || c == '\n'
				continue
			case c == '#':
				at += uint32(lineLength(rest))
				continue
			case strings.HasPrefix(rest, "\\\n"):
				at += 2
				continue
			case c == '"' || c == '\'':
				size = stringLength(rest, at < f.unquoted)
			case c == '\\' && len(rest) > 1 && (rest[1] == '"' || rest[1] == '\''), strings.HasPrefix(rest[1:], "=") && strings.IndexByte("=!<>:", c) >= 0:
				size = 2
			default:
				if size = len(wordAt(rest)); size == 0 {
					_, size = utf8.DecodeRuneInString(rest)
				}
			}
			if !yield(token{syntax.Span{Start: at, End: at + uint32(size)}, rest[:size], first}) {
				return
			}
			at, first = at+uint32(size), false
		}
	}
}

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

func wordAt(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
	})
	return text[:len(text)-len(rest)]
}

func isTripleQuoted(text string) bool {
	return strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''")
}

func stringLength(text string, pairsTriples bool) int {
	quote := text[:1]
	if isTripleQuoted(text) {
		if quote = text[:3]; !pairsTriples {
			return len(quote)
		}
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '\n' && len(quote) == 1:
			return 1
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		}
	}
	if len(quote) == 1 {
		return 1
	}
	return len(text)
}

// isName reports whether a token is an identifier and no keyword.
func isName(text string) bool {
	const keywords = " False None True and as assert async await break class continue def del elif else except finally for from global " +
		"if import in is lambda nonlocal not or pass raise return try while with yield __debug__ "
	return text != "" && wordAt(text) == text && (text[0] < '0' || text[0] > '9') && !strings.Contains(keywords, " "+text+" ")
}

// indentAt returns the width of the indentation of the line that holds an offset.
func (f *file) indentAt(offset uint32) (width int) {
	for _, c := range f.text[strings.LastIndexByte(f.text[:offset], '\n')+1:] {
		switch c {
		case ' ':
			width++
		case '\t':
			width = (width/8 + 1) * 8
		case '\f':
			width = 0
		default:
			return width
		}
	}
	return width
}
