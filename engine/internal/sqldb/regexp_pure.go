//go:build gms_pure_go

package sqldb

import (
	"regexp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql/types"
)

// regexpFunction has those that, without ICU, count bytes for characters and take $1 for text.
func (p *planner) regexpFunction(name string, a []*expr) *expr {
	// The places of the arguments that can follow the text and the pattern.
	start, flags, kind := 2, 4, types.LongText
	switch name {
	case "regexp_substr":
	case "regexp_instr":
		flags = 5
	case "regexp_replace":
		start, flags = 3, 5
	default:
		return nil
	}
	var compiled *regexp.Regexp
	anyCase, group := strings.HasSuffix(collatingOf(a[:2]...).collation.Name(), "_ci"), regexp.MustCompile(`(?s)\$\d|\\.|\$`)
	e := p.onText(name, kind, a, func(c *textCall) any {
		optional := func(i, otherwise int) int {
			if i < len(a) {
				return c.number(i)
			}
			return otherwise
		}
		letters := ""
		if flags < len(a) {
			letters = c.text(flags)
		}
		if pattern := regexpFlags(letters, anyCase) + c.text(1); compiled == nil || pattern != compiled.String() {
			compiled = must(regexp.Compile(pattern))
		}
		if from := optional(start, 1); from < 1 || from > c.length(c.text(0))+1 {
			fail("%s cannot start at character %d", strings.ToUpper(name), from)
		}
		skipped, text := c.cut(c.text(0), optional(start, 1)-1)
		which := optional(start+1, 0)
		if name != "regexp_replace" || which != 0 {
			which = max(which, 1)
		} else {
			which = -1
		}
		matches := compiled.FindAllStringSubmatchIndex(text, which)
		matches = matches[min(max(which-1, 0), len(matches)):]
		switch {
		case name == "regexp_instr" && len(matches) == 0:
			return int64(0)
		case name == "regexp_instr":
			return int64(c.length(skipped+text[:matches[0][min(max(optional(4, 0), 0), 1)]]) + 1)
		case name == "regexp_substr" && len(matches) == 0:
			return nil
		case name == "regexp_substr":
			return text[matches[0][0]:matches[0][1]]
		case text == "":
			return skipped
		}
		template := group.ReplaceAllStringFunc(c.text(2), func(part string) string {
			if len(part) == 2 && part[0] == '$' {
				return "${" + part[1:] + "}"
			}
			return strings.ReplaceAll(strings.TrimPrefix(part, `\`), "$", "$$")
		})
		out, done := []byte(skipped), 0
		for _, match := range matches {
			out, done = compiled.ExpandString(append(out, text[done:match[0]]...), template, text, match), match[1]
			check(p.session.budget.admit(int64(len(out))))
		}
		return string(out) + text[done:]
	})
	if name == "regexp_instr" {
		e.kind = types.Int64
	}
	return e
}

// regexpFlags turns MySQL's letters into the start of a pattern of Go's.
func regexpFlags(letters string, anyCase bool) (flags string) {
	if anyCase {
		letters = "i" + letters
	}
	for _, letter := range letters {
		flag, ok := map[rune]string{'i': "(?i)", 'c': "(?-i)", 'm': "(?m)", 'n': "(?s)", 'u': ""}[letter]
		if !ok {
			fail("a regular expression has no flag %c", letter)
		}
		flags += flag
	}
	return flags
}
