package syntax

import "strings"

func (l *lexer) scanNumber(start int) int {
	if l.src[start] == '0' {
		switch l.at(start+1) | 0x20 {
		case 'x':
			return l.scanRadix(start, 16, "hexadecimal")
		case 'o':
			return l.scanRadix(start, 8, "octal")
		case 'b':
			return l.scanRadix(start, 2, "binary")
		}
	}
	kind, name, i := tInt, "decimal", l.scanDigits(start)
	if l.at(i) == '.' {
		kind, i = tFloat, l.scanDigits(i+1)
	}
	if l.at(i)|0x20 == 'e' {
		exponent := i + 1
		if sign := l.at(exponent); sign == '+' || sign == '-' {
			exponent++
		}
		if isDigit(l.at(exponent)) {
			kind, i = tFloat, l.scanDigits(exponent)
		}
	}
	if l.at(i)|0x20 == 'j' {
		kind, name, i = tImaginary, "imaginary", i+1
	}
	if kind == tInt && l.src[start] == '0' && strings.Trim(l.src[start:i], "0_") != "" && l.at(i)|0x20 != 'e' {
		l.reject(start, "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
	}
	return l.endNumber(kind, name, start, i)
}

// scanDigits skips decimal digits with single underscores between them.
func (l *lexer) scanDigits(i int) int {
	for isDigit(l.at(i)) {
		i++
		if l.at(i) == '_' && isDigit(l.at(i+1)) {
			i++
		}
	}
	return i
}

func (l *lexer) scanRadix(start, radix int, name string) int {
	i := start + 2
	for {
		if l.at(i) == '_' {
			i++
		}
		first := i
		for digitValue(l.at(i)) < radix {
			i++
		}
		if isDigit(l.at(i)) {
			l.reject(i, "invalid digit '%c' in %s literal", l.src[i], name)
		}
		if i == first {
			l.reject(i-1, "invalid %s literal", name)
		}
		if l.at(i) != '_' {
			return l.endNumber(tInt, name, start, i)
		}
	}
}

// digitValue returns the value of a hexadecimal digit, or 16.
func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case c|0x20 >= 'a' && c|0x20 <= 'f':
		return int(c|0x20-'a') + 10
	}
	return 16
}

// endNumber emits a number, which only a keyword may touch, as in `1if x else 2`.
func (l *lexer) endNumber(kind tok, name string, start, end int) int {
	wordEnd := end
	for wordBytes[l.at(wordEnd)] != 0 {
		wordEnd++
	}
	if wordEnd > end {
		switch wordKind(l.src[end:wordEnd]) {
		case tAnd, tElse, tFor, tIf, tIn, tIs, tNot, tOr:
		case tAs, tAsync, tFrom:
			l.retire(9, uint32(end-1), "invalid "+name+" literal")
		default:
			l.reject(end-1, "invalid %s literal", name)
		}
	}
	l.emit(kind, start, end)
	return end
}
