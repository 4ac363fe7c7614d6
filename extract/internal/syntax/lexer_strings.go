package syntax

import "strings"

// maxSpecDepth is how deep fields nest in the format specs of one f-string.
const maxSpecDepth = 2

const featureFreeFields = "A reused quote, backslash, comment or line break in an f-string field"

// prefix is what the letters before a string's quote say.
type prefix struct {
	raw  bool
	sort byte // 'b', 'f', 't', or 0 for plain text
}

func parsePrefix(word string) (pre prefix, ok bool) {
	if word == "u" || word == "U" {
		return pre, true
	}
	for i := range len(word) {
		switch c := word[i] | 0x20; {
		case c == 'r' && !pre.raw:
			pre.raw = true
		case (c == 'b' || c == 'f' || c == 't') && pre.sort == 0:
			pre.sort = c
		default:
			return pre, false
		}
	}
	return pre, true
}

// quoted is a string that is being scanned.
type quoted struct {
	prefix
	start int
	quote string // one character, or three
}

func openingQuote(text string) string {
	if len(text) >= 3 && text[1] == text[0] && text[2] == text[0] {
		return text[:3]
	}
	return text[:1]
}

var stringStops = [256]bool{'"': true, '\'': true, '\\': true, '\n': true}

// scanString scans a literal whose prefix is at start and whose quote is at i.
func (l *lexer) scanString(start, i int, pre prefix) int {
	s := quoted{pre, start, openingQuote(l.src[i:])}
	i += len(s.quote)
	if pre.sort == 'f' || pre.sort == 't' {
		return l.scanFString(&s, i)
	}
	end := l.findClosingQuote(&s, i)
	kind, body := tString, l.src[i:end]
	if pre.sort == 'b' {
		kind = tBytes
		if strings.ContainsFunc(body, func(r rune) bool { return r >= 0x80 }) {
			l.rejectQuietly(start, "bytes can only contain ASCII literal characters")
		}
	}
	l.checkEscapes(&s, body)
	end += len(s.quote)
	l.emit(kind, start, end)
	return end
}

func (l *lexer) findClosingQuote(s *quoted, i int) int {
	src := l.src
	if len(s.quote) == 3 {
		return l.findTripleQuote(s, i)
	}
	for ; i < len(src); i++ {
		switch c := src[i]; {
		case !stringStops[c]:
		case c == s.quote[0]:
			return i
		case c == '\\':
			i++
		case c == '\n':
			l.unterminated(s, i)
		}
	}
	l.unterminated(s, len(src)-1)
	return 0
}

func (l *lexer) findTripleQuote(s *quoted, i int) int {
	for ; ; i++ {
		n := strings.IndexByte(l.src[i:], s.quote[0])
		if n < 0 {
			l.unterminated(s, len(l.src)-1)
		}
		i += n
		escaped := false
		for j := i - 1; l.src[j] == '\\'; j-- {
			escaped = !escaped
		}
		if !escaped && strings.HasPrefix(l.src[i:], s.quote) {
			return i
		}
	}
}

func (l *lexer) unterminated(s *quoted, detected int) {
	name := "string"
	if s.sort == 'f' || s.sort == 't' {
		name = string(s.sort) + "-string"
	} else if l.fstringDepth > 0 {
		l.reject(s.start, "f-string: expecting '}'")
	}
	if len(s.quote) == 3 {
		name = "triple-quoted " + name
	}
	l.reject(s.start, "unterminated %s literal (detected at line %d)", name, lineAt(l.src, detected))
}

func (l *lexer) checkEscapes(s *quoted, body string) {
	if s.raw {
		return
	}
	if message := escapeError(body, s.sort == 'b'); message != "" {
		l.rejectQuietly(s.start, message)
	}
}

// scanFString emits an f-string's or t-string's quotes and fields. Its literal text gets no token.
func (l *lexer) scanFString(s *quoted, i int) int {
	kind := tFStart
	if s.sort == 't' {
		kind = tTStart
	}
	l.emit(kind, s.start, i)
	l.fstringDepth++
	l.limit(l.fstringDepth, maxFStringDepth, s.start, "too many nested f-strings")
	for {
		i = l.scanLiteralText(s, i)
		switch c := l.at(i); {
		case c == s.quote[0]:
			l.fstringDepth--
			l.emit(tFEnd, i, i+len(s.quote))
			return i + len(s.quote)
		case c != '{' && c != '}':
			l.unterminated(s, min(i, len(l.src)-1))
		case l.at(i+1) == c:
			i += 2
		case c == '{':
			i = l.scanField(s, i, 0)
		default:
			l.reject(i, "%c-string: single '}' is not allowed", s.sort)
		}
	}
}

// scanLiteralText skips to a brace, the closing quote, or a line end that the string cannot hold.
func (l *lexer) scanLiteralText(s *quoted, start int) int {
	i, inName := start, false
scan:
	for ; i < len(l.src); i++ {
		switch c := l.src[i]; {
		case c == '}' && inName:
			inName = false
		case c == '{', c == '}', c == '\n' && len(s.quote) == 1, c == s.quote[0] && strings.HasPrefix(l.src[i:], s.quote):
			break scan
		case c != '\\':
		case !s.raw && strings.HasPrefix(l.src[i:], `\N{`):
			i, inName = i+2, true
		case l.at(i+1) != '{' && l.at(i+1) != '}' && i+1 < len(l.src):
			i++
		}
	}
	l.checkEscapes(s, l.src[start:i])
	return i
}

// scanField scans from a field's opening brace to past its closing one.
func (l *lexer) scanField(s *quoted, open, specDepth int) int {
	if specDepth > maxSpecDepth {
		l.reject(open, "%c-string: expressions nested too deeply", s.sort)
	}
	if specDepth == maxSpecDepth {
		l.need("A field nested two deep in a format spec", 12, uint32(open))
	}
	l.open(tFieldOpen, open)
	comments := len(l.comments)
	i := l.scanCode(open+1, len(l.brackets))
	if s.sort == 'f' && !l.needs(featureFreeFields) {
		code := l.src[open:i]
		if len(l.comments) > comments || strings.Contains(code, s.quote) || strings.Contains(code, `\`) ||
			len(s.quote) == 1 && strings.Contains(code, "\n") {
			l.need(featureFreeFields, 12, uint32(open))
		}
	}
	if l.at(i) == ':' {
		l.emit(tFieldSpec, i, i+1)
		i = l.scanSpec(s, i+1, specDepth)
	}
	if i == len(l.src) {
		l.quiet = true
		panic(l.unclosed())
	}
	if l.src[i] != '}' {
		l.reject(i, "%c-string: expecting '}'", s.sort)
	}
	l.close(tFieldClose, i)
	return i + 1
}

func (l *lexer) scanSpec(s *quoted, i, specDepth int) int {
	for {
		i = l.scanLiteralText(s, i)
		switch l.at(i) {
		case '{':
			i = l.scanField(s, i, specDepth+1)
		case '\n':
			l.need(featureFreeFields, 12, uint32(i))
			l.retire(13, uint32(i), "f-string: newlines are not allowed in format specifiers for single quoted f-strings")
			i = len(l.src) - len(strings.TrimLeft(l.src[i:], " \t\n"))
			if l.at(i) != '{' {
				return i
			}
		default:
			return i
		}
	}
}
