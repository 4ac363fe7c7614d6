// Package hint works out the evidence that goes with a failed lookup: near names, import lines, advice.
package hint

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/similarity"
)

const (
	// leastSimilar is the similarity from which one name is offered for another.
	leastSimilar = 0.6
	longestList  = 8
	// longestName bounds the cost of comparing two names.
	longestName = 100
)

func fold(name string) []rune {
	runes := []rune(strings.ToLower(name))
	return runes[:min(len(runes), longestName)]
}

// Best returns the name most like the wanted one, or "" when none is near.
func Best(wanted string, names ...[]string) string {
	return bestOf(wanted, names, func(name string) bool { return isSlip(wanted, name) || sharesWord(wanted, name) })
}

// BestPackage is Best for the name of a package. Most absent ones are not misspelt, so only a slip counts.
func BestPackage(wanted string, names []string) string {
	return bestOf(wanted, [][]string{names}, func(name string) bool {
		return len(wanted) >= 4 && isSlip(wanted, name) && (len(wanted) >= 8 || edits(fold(wanted), fold(name)) <= 1 || isShuffle(wanted, name))
	})
}

func bestOf(wanted string, names [][]string, fits func(name string) bool) string {
	suits := func(name string) bool {
		return 2*float64(min(len(name), len(wanted))) >= leastSimilar*float64(len(name)+len(wanted)) && fits(name)
	}
	// The test costs more than a comparison, and the most similar name mostly passes it.
	best := ranked(wanted, names, 1, leastSimilar, nil)
	if len(best) > 0 && !suits(best[0].name) {
		best = ranked(wanted, names, 1, leastSimilar, suits)
	}
	if len(best) == 0 {
		return ""
	}
	return best[0].name
}

// isSlip reports whether two names differ as a typing error would make them.
func isSlip(a, b string) bool {
	return edits(fold(a), fold(b)) <= 1+len(a)/6 || isShuffle(a, b)
}

func isShuffle(a, b string) bool {
	x, y := fold(a), fold(b)
	near := edits(x, y) <= 2
	slices.Sort(x)
	slices.Sort(y)
	return near && slices.Equal(x, y)
}

// sharesWord reports whether the start of a word of one name is in the other. Letters in common by chance make no word.
func sharesWord(a, b string) bool {
	holds := func(name, other string) bool {
		for word := range strings.SplitSeq(camelHump().ReplaceAllString(other, "${1}_$2"), "_") {
			if len(word) >= 2 && strings.Contains(strings.ToLower(name), strings.ToLower(word[:min(len(word), 4)])) {
				return true
			}
		}
		return false
	}
	return holds(a, b) || holds(b, a)
}

var camelHump = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z0-9])([A-Z])`) })

// List returns, as a JSON array, the few names most like the wanted one: the similar ones by fewest edits, then the rest.
func List(wanted string, names []string) string {
	candidates := ranked(wanted, [][]string{names}, longestList, 0, nil)
	near := 0
	for near < len(candidates) && candidates[near].similarity >= leastSimilar {
		near++
	}
	slices.SortStableFunc(candidates[:near], func(a, b candidate) int { return edits(fold(wanted), fold(a.name)) - edits(fold(wanted), fold(b.name)) })
	list := make([]string, len(candidates))
	for i, each := range candidates {
		list[i] = each.name
	}
	return JSON(list)
}

// edits is the Levenshtein distance.
func edits(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i, x := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j, y := range b {
			replace := diagonal
			if x != y {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Nearest returns the one of some names that is most like the wanted one, however little that is.
func Nearest(wanted string, names []string) string {
	return slices.MaxFunc(names, func(a, b string) int {
		return cmp.Compare(similarity.Ratio(fold(wanted), fold(a)), similarity.Ratio(fold(wanted), fold(b)))
	})
}

// JSON returns names as a JSON array.
func JSON(names []string) string {
	text, _ := json.Marshal(append([]string{}, names...))
	return string(text)
}
