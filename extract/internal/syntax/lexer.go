package syntax

import "strings"

// CPython's limits, which are syntax errors.
const (
	maxBrackets     = 200
	maxIndents      = 99
	maxFStringDepth = 149
)

// indent measures a line twice, with tabs as 8 columns and as 1. The two must order lines alike.
type indent struct{ wide, narrow int }

// lexer turns a whole source into tokens before the parser starts.
type lexer struct {
	versions
	src      string
	toks     []token
	comments []Span
	brackets []uint32 // offsets of those that are open
	indents  []indent
	// bracketed reads the source as if it stood inside brackets.
	bracketed    bool
	fstringDepth int

	// lexFault is why the tokens end in tError.
	lexFault *fault
	// quiet says that CPython reports lexFault only if its parser gets that far.
	quiet bool
	// overLimit is set on passing a limit of CPython's. Lexing goes on, since MaxDepth takes precedence.
	overLimit *fault
}

func (l *lexer) reset(src string, bracketed bool) {
	*l = lexer{
		versions: versions{features: l.features[:0]},
		src:      src, bracketed: bracketed,
		toks: l.toks[:0], comments: l.comments[:0], brackets: l.brackets[:0], indents: append(l.indents[:0], indent{}),
	}
}

// tokenize fills l.toks, which ends in enough tEOF or tError tokens for the parser to look ahead.
func (l *lexer) tokenize() {
	l.scanSource()
	last := tEOF
	if l.lexFault != nil {
		last = tError
	}
	for range 3 {
		l.emit(last, len(l.src), len(l.src))
	}
}

func (l *lexer) scanSource() {
	defer catch(&l.lexFault)
	start, end := 0, len(l.src)
	if !l.bracketed {
		start = l.scanIndent(0)
	}
	l.scanCode(start, 0)
	if len(l.brackets) > 0 {
		l.quiet = true
		panic(l.unclosed())
	}
	if l.bracketed {
		return
	}
	if n := len(l.toks); n > 0 && l.toks[n-1].kind != tNewline {
		l.emit(tNewline, end, end)
	}
	for range l.indents[1:] {
		l.emit(tDedent, end, end)
	}
}

func (l *lexer) emit(kind tok, start, end int) {
	// Filling the token in place is faster than copying one that was just built field by field.
	l.toks = append(l.toks, token{})
	t := &l.toks[len(l.toks)-1]
	t.kind, t.start, t.end = kind, uint32(start), uint32(end)
}

func (l *lexer) reject(offset int, format string, args ...any) {
	panic(faultf(uint32(offset), format, args...))
}

func (l *lexer) rejectQuietly(offset int, message string) {
	l.quiet = true
	l.reject(offset, "%s", message)
}

func (l *lexer) unclosed() *fault {
	open := l.brackets[len(l.brackets)-1]
	return faultf(open, "'%c' was never closed", l.src[open])
}

// limit enforces one of CPython's limits on nesting, and ours.
func (l *lexer) limit(depth, most, offset int, message string) {
	if depth > MaxDepth {
		panic(tooDeep)
	}
	if depth > most && l.overLimit == nil {
		l.overLimit = &fault{offset: uint32(offset), message: message}
	}
}

// at returns the byte at i, or 0 past the end.
func (l *lexer) at(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

// scanCode scans from i to the end of the source. Inside an f-string's field, whose brace is
// bracket number field, it stops at the colon or brace that ends the expression.
func (l *lexer) scanCode(i, field int) int {
	src := l.src
	for i < len(src) {
		c := src[i]
		if c == ' ' {
			i++
			continue
		}
		if wordBytes[c] == letter {
			start := i
			for i++; i < len(src) && wordBytes[src[i]] != 0; i++ {
			}
			if next := l.at(i); next == '"' || next == '\'' || next >= 0x80 {
				i = l.scanOddWord(start, i)
			} else {
				l.emit(wordKind(src[start:i]), start, i)
			}
			continue
		}
		switch c {
		case '\t', '\f':
			i++
		case '\n':
			i = l.scanNewline(i)
		case '#':
			i = l.scanComment(i)
		case '\\':
			i = l.scanContinuation(i)
		case '"', '\'':
			i = l.scanString(i, i, prefix{})
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			i = l.scanNumber(i)
		case ',':
			l.emit(tComma, i, i+1)
			i++
		case '.':
			i = l.scanDot(i)
		case '(', '[', '{':
			l.open(singles[c], i)
			i++
		case ')', ']', '}':
			if field > 0 && len(l.brackets) == field {
				if c != '}' {
					l.reject(i, "f-string: unmatched '%c'", c)
				}
				return i
			}
			l.close(singles[c], i)
			i++
		case ':':
			if field > 0 && len(l.brackets) == field {
				return i
			}
			i = l.scanOperator(i)
		default:
			i = l.scanOperator(i)
		}
	}
	return i
}

func (l *lexer) scanNewline(i int) int {
	if len(l.brackets) > 0 || l.bracketed {
		return skipSpaces(l.src, i+1)
	}
	if n := len(l.toks); n > 0 && l.toks[n-1].kind != tNewline {
		l.emit(tNewline, i, i+1)
	}
	return l.scanIndent(i + 1)
}

func skipSpaces(src string, i int) int {
	for i+4 <= len(src) && src[i:i+4] == "    " {
		i += 4
	}
	for i < len(src) && src[i] == ' ' {
		i++
	}
	return i
}

func (l *lexer) scanComment(i int) int {
	end := len(l.src)
	if n := strings.IndexByte(l.src[i:], '\n'); n >= 0 {
		end = i + n
	}
	l.comments = append(l.comments, Span{uint32(i), uint32(end)})
	return end
}

func (l *lexer) scanContinuation(i int) int {
	if i+1 < len(l.src) && l.src[i+1] != '\n' {
		l.rejectQuietly(i+1, "unexpected character after line continuation character")
	}
	if i+2 < len(l.src) {
		return i + 2
	}
	if len(l.brackets) == 0 {
		l.rejectQuietly(i+1, "unexpected EOF while parsing")
	}
	return len(l.src)
}

// scanIndent skips blank lines, emits the next line's indent or dedents, and returns where its code starts.
func (l *lexer) scanIndent(i int) int {
	for {
		start := i
		i = skipSpaces(l.src, i)
		width := indent{i - start, i - start}
		if c := l.at(i); c == '\t' || c == '\f' || c == '\\' {
			i, width = l.measureOddIndent(i, width)
		}
		if l.at(i) == '#' {
			i = l.scanComment(i)
		}
		if i == len(l.src) {
			return i
		}
		if l.src[i] != '\n' {
			if width != l.indents[len(l.indents)-1] {
				l.changeIndent(i, width)
			}
			return i
		}
		i++
	}
}

// measureOddIndent goes on through tabs, form feeds and backslashes. The first indented backslash fixes the width.
func (l *lexer) measureOddIndent(i int, width indent) (int, indent) {
	fixed := 0
	for ; ; i++ {
		switch l.at(i) {
		case ' ':
			width = indent{width.wide + 1, width.narrow + 1}
		case '\t':
			width = indent{(width.wide/8 + 1) * 8, width.narrow + 1}
		case '\f':
			width = indent{}
		case '\\':
			if fixed == 0 {
				fixed = width.wide
			}
			i = l.scanContinuation(i) - 1
		default:
			if fixed != 0 {
				width = indent{fixed, fixed}
			}
			return i, width
		}
	}
}

func (l *lexer) changeIndent(i int, width indent) {
	const inconsistent = "inconsistent use of tabs and spaces in indentation"
	top := len(l.indents) - 1
	if width.wide > l.indents[top].wide {
		if width.narrow <= l.indents[top].narrow {
			l.rejectQuietly(i, inconsistent)
		}
		l.limit(len(l.indents), maxIndents, i, "too many levels of indentation")
		l.indents = append(l.indents, width)
		l.emit(tIndent, i, i)
		return
	}
	for width.wide < l.indents[top].wide {
		top--
	}
	if width.wide != l.indents[top].wide {
		l.rejectQuietly(i, "unindent does not match any outer indentation level")
	}
	if width.narrow != l.indents[top].narrow {
		l.rejectQuietly(i, inconsistent)
	}
	for range l.indents[top+1:] {
		l.emit(tDedent, i, i)
	}
	l.indents = l.indents[:top+1]
}

func (l *lexer) open(kind tok, i int) {
	l.brackets = append(l.brackets, uint32(i))
	l.limit(len(l.brackets), maxBrackets, i, "too many nested parentheses")
	l.emit(kind, i, i+1)
}

func (l *lexer) close(kind tok, i int) {
	top := len(l.brackets) - 1
	if top < 0 {
		l.reject(i, "unmatched '%c'", l.src[i])
	}
	if open := int(l.brackets[top]); singles[l.src[open]]+1 != singles[l.src[i]] {
		const mismatch = "closing parenthesis '%c' does not match opening parenthesis '%c'"
		if line := lineAt(l.src, open); line != lineAt(l.src, i) {
			l.reject(i, mismatch+" on line %d", l.src[i], l.src[open], line)
		}
		l.reject(i, mismatch, l.src[i], l.src[open])
	}
	l.brackets = l.brackets[:top]
	l.emit(kind, i, i+1)
}

func (l *lexer) scanDot(i int) int {
	switch next := l.at(i + 1); {
	case isDigit(next):
		return l.scanNumber(i)
	case next == '.' && l.at(i+2) == '.':
		l.emit(tEllipsis, i, i+3)
		return i + 3
	}
	l.emit(tDot, i, i+1)
	return i + 1
}

// singles maps punctuation to its token. A closing bracket's token follows the opening one's.
var singles = [256]tok{
	'(': tLParen, ')': tRParen, '[': tLBracket, ']': tRBracket, '{': tLBrace, '}': tRBrace,
	':': tColon, ';': tSemicolon, '=': tAssign, '!': tBang, '~': tTilde, '+': tPlus, '-': tMinus, '*': tStar,
	'@': tAt, '/': tSlash, '%': tPercent, '|': tPipe, '^': tCaret, '&': tAmpersand, '<': tLt, '>': tGt,
	'$': tStray, '?': tStray, '`': tStray,
}

func (l *lexer) scanOperator(i int) int {
	kind, end := singles[l.src[i]], i+1
	if kind == 0 {
		return l.scanUnicodeName(i)
	}
	if pair := pairKind(l.src[i], l.at(end)); pair != 0 {
		kind, end = pair, end+1
	}
	if infix[kind].prec > precCompare && l.at(end) == '=' {
		l.toks = append(l.toks, token{kind: tAugAssign, op: infix[kind].op, start: uint32(i), end: uint32(end + 1)})
		return end + 1
	}
	l.emit(kind, i, end)
	return end
}

// pairKind returns the operator that two characters spell, or 0.
func pairKind(first, second byte) tok {
	switch uint16(first)<<8 | uint16(second) {
	case '='<<8 | '=':
		return tEq
	case '!'<<8 | '=':
		return tNotEq
	case '<'<<8 | '=':
		return tLtEq
	case '>'<<8 | '=':
		return tGtEq
	case ':'<<8 | '=':
		return tWalrus
	case '<'<<8 | '>':
		return tDiamond
	case '-'<<8 | '>':
		return tArrow
	case '*'<<8 | '*':
		return tDoubleStar
	case '/'<<8 | '/':
		return tDoubleSlash
	case '<'<<8 | '<':
		return tLShift
	case '>'<<8 | '>':
		return tRShift
	}
	return 0
}
