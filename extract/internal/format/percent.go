// Package format reads the placeholders of Python's format strings, as CPython does.
package format

import (
	"strings"
	"unicode/utf8"
)

// Placeholder is one conversion of a `%` format string.
type Placeholder struct {
	Text  string
	Key   string
	Keyed bool
	// Stars counts the values that it takes for its width and precision, before its own.
	Stars int
	Type  rune
}

// Percent returns the placeholders of a `%` format string, up to the first that is malformed, and that one's text.
func Percent(template string) (placeholders []Placeholder, malformed string) {
	for {
		start := strings.IndexByte(template, '%')
		if start < 0 {
			return placeholders, ""
		}
		if template = template[start:]; strings.HasPrefix(template, "%%") {
			template = template[2:]
			continue
		}
		p := placeholder(template)
		if !strings.ContainsRune("diouxXeEfFgGcrsa", p.Type) {
			return placeholders, p.Text
		}
		placeholders, template = append(placeholders, p), template[len(p.Text):]
	}
}

func placeholder(text string) (p Placeholder) {
	rest := text[1:]
	if strings.HasPrefix(rest, "(") {
		end := closing(rest, '(', ')')
		if end < 0 {
			return Placeholder{Text: text}
		}
		p.Key, p.Keyed, rest = rest[1:end], true, rest[end+1:]
	}
	number := func(text string) string {
		if after, isStar := strings.CutPrefix(text, "*"); isStar {
			p.Stars++
			return after
		}
		return strings.TrimLeft(text, digits)
	}
	if rest = number(strings.TrimLeft(rest, "-+ #0")); strings.HasPrefix(rest, ".") {
		rest = number(rest[1:])
	}
	if strings.IndexAny(rest, "hlL") == 0 {
		rest = rest[1:]
	}
	last, size := utf8.DecodeRuneInString(rest)
	p.Text, p.Type = text[:len(text)-len(rest)+size], last
	return p
}

const digits = "0123456789"

// closing returns the offset of the bracket that closes the one with which a text starts, or -1.
func closing(text string, opener, closer byte) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
