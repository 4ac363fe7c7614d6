package syntax

import (
	"cmp"
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
)

// StringValue returns the value of a Str node, and false for any other kind.
// A lone surrogate, or a \N{name} that is not a character's formal name, becomes U+FFFD.
func (t *Tree) StringValue(id ID) (string, bool) {
	if t.Kind(id) != Str {
		return "", false
	}
	text := t.Text(id)
	pre, quote, body := splitLiteral(text)
	if strings.Index(body, quote) == len(body)-len(quote) && (pre.raw || !strings.Contains(body, `\`)) {
		return body[:len(body)-len(quote)], true
	}
	return literalParts(text)[0], true
}

// StringParts returns the literal text around the top-level fields of an FString or TString: one more
// part than there are such fields. The text that `{x=}` prints counts as literal. Other kinds give nil.
func (t *Tree) StringParts(id ID) []string {
	if kind := t.Kind(id); kind != FString && kind != TString {
		return nil
	}
	return literalParts(t.Text(id))
}

// LiteralForm spells a Bytes, FString or TString, less its expressions, in a way that its quotes do not change.
func (t *Tree) LiteralForm(id ID) string {
	text := t.Text(id)
	if t.Kind(id) == Bytes && (strings.Contains(text, `\N`) || strings.Contains(strings.ToLower(text), `\u`)) {
		return text // in bytes, these are no escapes
	}
	parts := literalParts(text)
	p := acquire(text, true)
	defer p.release()
	p.tokenize()
	// Each field's conversion and format follow, as written.
	depth, start := 0, uint32(0)
	for _, token := range p.toks {
		switch {
		case depth == 1 && start == 0 && (token.kind == tBang || token.kind == tFieldSpec):
			start = token.start
		case depth == 1 && token.kind == tFieldClose:
			parts, start = append(parts, text[cmp.Or(start, token.start):token.start]), 0
		}
		depth += token.kind.nesting()
	}
	return strings.Join(parts, "\x00")
}

// splitLiteral takes a string apart; rest is all that follows the opening quote.
func splitLiteral(text string) (pre prefix, quote, rest string) {
	i := 0
	for wordBytes[text[i]] != 0 {
		i++
	}
	pre, _ = parsePrefix(text[:i])
	quote = openingQuote(text[i:])
	return pre, quote, text[i+len(quote):]
}

// literalParts decodes adjacent valid literals, starting a new part at each top-level field.
func literalParts(text string) []string {
	p := acquire(text, true)
	defer p.release()
	p.tokenize()
	var parts []string
	var part []byte
	var pre prefix
	depth := 0
	for i, t := range p.toks {
		if depth == 0 {
			switch t.kind {
			case tString, tBytes:
				plain, quote, rest := splitLiteral(text[t.start:t.end])
				plain.sort = 0 // braces are plain in bytes too
				part = appendText(part, rest[:len(rest)-len(quote)], plain)
			case tFStart, tTStart:
				pre, _, _ = splitLiteral(text[t.start:t.end])
			case tFEnd, tFieldOpen:
				part = appendText(part, text[p.toks[i-1].end:t.start], pre)
			}
			if t.kind == tFieldOpen {
				parts = append(parts, string(part)+p.echoedText(p.toks[i:]))
				part = part[:0]
			}
		}
		depth += t.kind.nesting()
	}
	return append(parts, string(part))
}

// echoedText returns the "x=" of a field `{x=}`, whose brace is toks[0], or "".
func (l *lexer) echoedText(toks []token) string {
	depth := 0
	for i, t := range toks {
		if depth == 1 && (t.kind == tBang || t.kind == tFieldSpec || t.kind == tFieldClose) {
			if toks[i-1].kind == tAssign {
				return l.withoutComments(toks[0].end, t.start)
			}
			break
		}
		depth += t.kind.nesting()
	}
	return ""
}

func (l *lexer) withoutComments(start, end uint32) string {
	var out strings.Builder
	i := sort.Search(len(l.comments), func(i int) bool { return l.comments[i].Start >= start })
	for ; i < len(l.comments) && l.comments[i].Start < end; i++ {
		out.WriteString(l.src[start:l.comments[i].Start])
		start = l.comments[i].End
	}
	return out.String() + l.src[start:end]
}

// appendText decodes literal text: its escapes unless raw, and in an f-string its doubled braces.
func appendText(out []byte, text string, pre prefix) []byte {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && !pre.raw && i+1 < len(text):
			var size int
			out, size = appendEscape(out, text[i:])
			i += size - 1
		case (c == '{' || c == '}') && pre.sort != 0:
			out = append(out, c)
			i++
		default:
			out = append(out, c)
		}
	}
	return out
}

// appendEscape decodes the valid escape that starts text, and returns its length.
func appendEscape(out []byte, text string) ([]byte, int) {
	c := text[1]
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return append(out, "\\'\"\a\b\f\n\r\t\v"[i]), 2
	}
	switch {
	case c == '\n':
		return out, 2
	case c == 'N':
		end := strings.IndexByte(text, '}')
		return utf8.AppendRune(out, runeNamed(text[3:end])), end + 1
	case hexWidth(c) > 0:
		value, size := readDigits(text[2:], 16, hexWidth(c))
		return utf8.AppendRune(out, rune(value)), 2 + size
	case digitValue(c) < 8:
		value, size := readDigits(text[1:], 8, 3)
		return utf8.AppendRune(out, rune(value)), 1 + size
	}
	return append(out, '\\'), 1
}

// hexWidth returns how many hexadecimal digits follow an escape's letter.
func hexWidth(c byte) int {
	switch c {
	case 'x':
		return 2
	case 'u':
		return 4
	case 'U':
		return 8
	}
	return 0
}

func readDigits(text string, radix, most int) (value int64, size int) {
	for size < most && size < len(text) && digitValue(text[size]) < radix {
		value = value*int64(radix) + int64(digitValue(text[size]))
		size++
	}
	return value, size
}

var runesByName = sync.OnceValue(func() map[string]rune {
	names := make(map[string]rune, 1<<15)
	for r := range rune(0x20000) {
		if name := runenames.Name(r); name != "" && name[0] != '<' {
			names[name] = r
		}
	}
	return names
})

func runeNamed(name string) rune {
	if r, ok := runesByName()[strings.ToUpper(name)]; ok {
		return r
	}
	return utf8.RuneError
}

// escapeError returns CPython's message for the first bad escape in a literal's text, or "".
func escapeError(text string, isBytes bool) string {
	for i := 0; i < len(text); i += 2 {
		n := strings.IndexByte(text[i:], '\\')
		if i += n; n < 0 || i+1 == len(text) {
			break
		}
		if isBytes && text[i+1] != 'x' {
			continue
		}
		problem, size := escapeProblem(text[i+1], text[i+2:])
		switch {
		case problem == "":
		case isBytes:
			return fmt.Sprintf(`(value error) invalid \x escape at position %d`, i)
		default:
			return fmt.Sprintf("(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: %s", i, i+1+size, problem)
		}
	}
	return ""
}

// escapeProblem checks what follows an escape's letter; size is how much of it was read.
func escapeProblem(c byte, rest string) (problem string, size int) {
	if c == 'N' {
		end := strings.IndexByte(rest, '}')
		if end < 2 || rest[0] != '{' {
			return `malformed \N character escape`, 0
		}
		if strings.ContainsFunc(rest[1:end], func(r rune) bool { return r > 'z' || wordBytes[r] == 0 && r != ' ' && r != '-' }) {
			return "unknown Unicode character name", end + 1
		}
		return "", 0
	}
	width := hexWidth(c)
	value, size := readDigits(rest, 16, width)
	if size < width {
		return fmt.Sprintf(`truncated \%c%s escape`, c, strings.Repeat("X", width)), size
	}
	if value > unicode.MaxRune {
		return "illegal Unicode character", size
	}
	return "", 0
}
