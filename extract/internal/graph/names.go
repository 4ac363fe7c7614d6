package graph

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
)

// NearSymbols returns the qualified names that end most like a dotted name, those nearest to the whole of it first.
func NearSymbols(dotted string, qualnames []string) []string {
	names := make([]string, len(qualnames))
	for i, each := range qualnames {
		names[i] = lastPart(each)
	}
	wanted := lastPart(dotted)
	if !slices.Contains(names, wanted) {
		wanted = hint.Best(wanted, names)
	}
	var near []string
	for i, name := range names {
		if name == wanted {
			near = append(near, qualnames[i])
		}
	}
	shared := func(qualname string) (count int) {
		for part := range strings.SplitSeq(dotted, ".") {
			if strings.Contains("."+qualname+".", "."+part+".") {
				count++
			}
		}
		return count
	}
	slices.SortStableFunc(near, func(a, b string) int { return shared(b) - shared(a) })
	return near
}
