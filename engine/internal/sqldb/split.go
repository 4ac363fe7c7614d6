package sqldb

import "strings"

// Cut returns the text before and after the first semicolon that ends a statement.
// The rest is "" if it holds only space, comments and semicolons.
func Cut(text string) (first, rest string, found bool) {
	for at := 0; at < len(text); at += tokenLength(text[at:]) {
		if text[at] == ';' {
			if rest = text[at+1:]; IsBlank(rest) {
				rest = ""
			}
			return text[:at], rest, true
		}
	}
	return text, "", false
}

// IsBlank says whether text holds only space, comments and semicolons.
func IsBlank(text string) bool {
	for ; text != ""; text = text[tokenLength(text):] {
		comment := text[0] == '#' || text[0] != '`' && inertLength(text) > 1
		if !comment && !strings.ContainsRune("; \t\r\n", rune(text[0])) {
			return false
		}
	}
	return true
}

// Placeholders counts the question marks that stand for parameters.
func Placeholders(text string) (count int) {
	for ; text != ""; text = text[tokenLength(text):] {
		if text[0] == '?' {
			count++
		}
	}
	return count
}
