// Package hint works out the evidence that goes with a failed lookup: near names, import lines, advice.
package hint

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hc/hc/extract/similarity"
)

const (
	// leastSimilar is the similarity from which one name is offered for another.
	leastSimilar = 0.6
	longestList  = 8
	// longestName bounds the cost of comparing two names.
	longestName = 100
)

type candidate struct {
	name       string
	similarity float64
}

// ranked returns the names worth offering for one, most similar first. Private ones are for a private name.
func ranked(wanted string, names []string) []candidate {
	names = slices.Clone(names)
	slices.Sort(names)
	var candidates []candidate
	for _, name := range slices.Compact(names) {
		special := strings.HasPrefix(name, "__") && !strings.HasPrefix(wanted, "__")
		hidden := strings.HasPrefix(name, "_") && !strings.HasPrefix(wanted, "_") && name != "_"+wanted
		if name != wanted && !special && !hidden {
			candidates = append(candidates, candidate{name, similarity.Ratio(fold(wanted), fold(name))})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.similarity, a.similarity) })
	return candidates
}

func fold(name string) []rune {
	runes := []rune(strings.ToLower(name))
	return runes[:min(len(runes), longestName)]
}

// Best returns the name most like the wanted one, or "" when none is near.
func Best(wanted string, names []string) string {
	// Names that differ much in length cannot be similar.
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return 2*float64(min(len(name), len(wanted))) < leastSimilar*float64(len(name)+len(wanted))
	})
	if candidates := ranked(wanted, names); len(candidates) > 0 && candidates[0].similarity >= leastSimilar {
		return candidates[0].name
	}
	return ""
}

// List returns, as a JSON array, the few names most like the wanted one: the similar ones by fewest edits, then the rest.
func List(wanted string, names []string) string {
	candidates := ranked(wanted, names)
	candidates = candidates[:min(len(candidates), longestList)]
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
