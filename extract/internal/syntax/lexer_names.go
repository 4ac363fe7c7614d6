package syntax

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	letter = 1
	digit  = 2
)

// wordBytes classes the ASCII characters of names.
var wordBytes = [256]uint8{
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter,
	'N': letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter,
	'_': letter,
	'a': letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter,
	'n': letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter, letter,
}

func isDigit(c byte) bool { return c-'0' < 10 }

// scanOddWord scans a word whose ASCII start, src[start:end], runs into a quote or a non-ASCII character.
func (l *lexer) scanOddWord(start, end int) int {
	if l.src[end] >= utf8.RuneSelf {
		return l.scanUnicodeName(start)
	}
	word := l.src[start:end]
	if pre, ok := parsePrefix(word); ok {
		return l.scanString(start, end, pre)
	}
	l.emit(wordKind(word), start, end)
	return end
}

// scanUnicodeName scans a name with a non-ASCII character, and rejects any character that starts no token.
func (l *lexer) scanUnicodeName(start int) int {
	end := start
	for end < len(l.src) {
		r, size := utf8.DecodeRuneInString(l.src[end:])
		if r < utf8.RuneSelf && end > start && wordBytes[r] == 0 {
			break
		}
		if !isXID(r, end == start) {
			if unicode.IsPrint(r) {
				l.reject(end, "invalid character '%c' (%U)", r, r)
			}
			l.reject(end, "invalid non-printable character %U", r)
		}
		end += size
	}
	l.emit(tName, start, end)
	l.toks[len(l.toks)-1].respelled = !norm.NFKC.IsNormalString(l.src[start:end])
	return end
}

// isXID reports whether r has the property XID_Start (if first) or XID_Continue:
// that is, both it and its NFKC form are fit for that place in a name.
func isXID(r rune, first bool) bool {
	if r < utf8.RuneSelf {
		return wordBytes[r] == letter || wordBytes[r] == digit && !first
	}
	if !isID(r, first) {
		return false
	}
	for i, part := range norm.NFKC.String(string(r)) {
		if !isID(part, first && i == 0) {
			return false
		}
	}
	return true
}

func isID(r rune, first bool) bool {
	switch {
	case r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start):
		return !unicode.Is(unicode.Pattern_Syntax, r)
	case unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue):
		return !first
	case r == 0x200C || r == 0x200D || r == 0x30FB || r == 0xFF65: // added by Unicode 15.1
		return !first
	}
	// Python may know a newer Unicode than Go does, so an unassigned character passes unless it lies among the symbols.
	return unicode.Is(unicode.Cn, r) && !unicode.In(r, unicode.Pattern_Syntax, unicode.Noncharacter_Code_Point) &&
		(r < 0x1F000 || r >= 0x20000 && r < 0x40000)
}
