package python

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// SplitDotted splits a dotted name, spelt as Python spells it. Only words pass, so no part can be a path.
func SplitDotted(dotted string) (parts []string, ok bool) {
	parts = strings.Split(norm.NFKC.String(dotted), ".")
	return parts, !slices.ContainsFunc(parts, func(part string) bool {
		return part == "" || strings.ContainsFunc(part, func(r rune) bool {
			return r != '_' && r != '-' && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
		})
	})
}
