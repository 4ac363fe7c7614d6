package sqldb

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// SyntaxError says that a statement does not parse.
type SyntaxError struct{ message string }

func (e *SyntaxError) Error() string { return e.message }

type rewrite struct {
	form   *regexp.Regexp
	advice string
}

// rewrites has what MySQL takes and the engine's parser does not.
var rewrites = sync.OnceValue(func() (all []rewrite) {
	for _, pair := range [][2]string{
		{`\bwith\s+rollup\b`, "WITH ROLLUP is not supported: add the totals with UNION ALL"},
		{`[=<>]\s*(all|any|some)\s*\(`, "ANY and ALL are not supported: use IN, EXISTS, or a comparison with MIN() or MAX()"},
		{`\bmember\s+of\b`, "MEMBER OF is not supported: use JSON_CONTAINS(list, JSON_ARRAY(value))"},
		{`\bis\s+(not\s+)?unknown\b`, "IS UNKNOWN is not supported: use IS NULL"},
		{`\bsounds\s+like\b`, "SOUNDS LIKE is not supported: compare the SOUNDEX() of each side"},
		{`\.\d+\s+(preceding|following)\b`, "a frame takes a whole distance: multiply the key of its ORDER BY"},
		{`\bjson_table\b.*\bcollate\b.*\bpath\b`, "a column of JSON_TABLE takes no COLLATE: put that where the column is used"},
		{`^\s*\(\s*select\b|\b(from|join)\s*\(\s*\(\s*select\b`, "a SELECT in parentheses must be part of a UNION, or have an alias: write SELECT * FROM (SELECT ...) t"},
	} {
		all = append(all, rewrite{regexp.MustCompile(`(?is)` + pair[0]), pair[1]})
	}
	return all
})

func syntaxError(text string, cause error) error {
	for _, known := range rewrites() {
		if known.form.MatchString(text) {
			return &SyntaxError{cause.Error() + "; " + known.advice}
		}
	}
	return &SyntaxError{cause.Error()}
}

// separateMinuses parts the signs of a--1, in which the engine's parser sees a comment.
func separateMinuses(text string) string {
	if !strings.Contains(text, "--") {
		return text
	}
	var out strings.Builder
	for afterValue := false; text != ""; {
		if afterValue && len(text) > 2 && text[:2] == "--" && (isWordByte(text[2]) || text[2] == '(') {
			out.WriteString("- -")
			text = text[2:]
		}
		token := text[:tokenLength(text)]
		out.WriteString(token)
		text, afterValue = text[len(token):], !unicode.IsSpace(rune(token[len(token)-1]))
	}
	return out.String()
}
