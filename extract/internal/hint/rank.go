package hint

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hc/hc/extract/similarity"
)

type candidate struct {
	name       string
	similarity float64
}

func (c candidate) beats(other candidate) bool {
	return c.similarity > other.similarity || c.similarity == other.similarity && c.name < other.name
}

// ranked returns the first few of the names worth offering for one, most similar first. Private ones are for a private name.
// It compares in full only a name that could be among them.
func ranked(wanted string, lists [][]string, few int, least float64, fits func(name string) bool) []candidate {
	const margin = 1e-9
	var best []candidate
	bar := least - margin
	ceiling := newCeiling(fold(wanted))
	counts := func(c candidate) bool { return c.similarity >= least && (len(best) < few || c.beats(best[few-1])) }
	for _, names := range lists {
		for _, name := range names {
			// Nearly every name ends at the first test, which needs no division. Its margin leaves ties to the second.
			common, length := ceiling.of(name)
			if float64(common) < bar*float64(length) || !counts(candidate{name, float64(common) / float64(length)}) || !isOffered(wanted, name) {
				continue
			}
			c := candidate{name, similarity.Ratio(ceiling.wanted, fold(name))}
			if counts(c) && !slices.Contains(best, c) && (fits == nil || fits(name)) {
				at := slices.IndexFunc(best, c.beats)
				if at < 0 {
					at = len(best)
				}
				best = slices.Insert(best, at, c)
				if best = best[:min(len(best), few)]; len(best) == few {
					bar = best[few-1].similarity - margin
				}
			}
		}
	}
	return best
}

func isOffered(wanted, name string) bool {
	special := strings.HasPrefix(name, "__") && !strings.HasPrefix(wanted, "__")
	hidden := strings.HasPrefix(name, "_") && !strings.HasPrefix(wanted, "_") && name != "_"+wanted
	return name != wanted && !special && !hidden
}

// ceiling bounds the similarity of names to one by their longest common subsequence, at a few instructions a letter.
type ceiling struct {
	wanted []rune
	// places has a bit for each place in the wanted name that has a letter, in either case.
	places [utf8.RuneSelf]uint64
}

func newCeiling(wanted []rune) *ceiling {
	c := &ceiling{wanted: wanted}
	for i, letter := range wanted {
		if letter < utf8.RuneSelf {
			c.places[letter] |= 1 << i
		}
	}
	copy(c.places['A':'Z'+1], c.places['a':])
	return c
}

// of returns the bound as a fraction.
func (c *ceiling) of(name string) (common, length int) {
	unmatched, all := ^uint64(0), byte(0)
	for i := range len(name) {
		matches := unmatched & c.places[name[i]%utf8.RuneSelf]
		unmatched, all = (unmatched+matches)|(unmatched-matches), all|name[i]
	}
	if all >= utf8.RuneSelf || len(c.wanted) > 64 || len(name) > longestName || name == "" {
		return 1, 1
	}
	return 2 * bits.OnesCount64(^unmatched), len(c.wanted) + len(name)
}
