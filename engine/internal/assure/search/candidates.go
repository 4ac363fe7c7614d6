package search

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/literals"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

// identity is the digest of an input with its initial state.
type identity [sha256.Size]byte

type seed struct {
	manifest.Input
	stateDigest [sha256.Size]byte
}

type candidate struct {
	seed     *seed
	value    any
	mutation string
	identity identity
}

func (s *seed) candidate(value any, mutation string) candidate {
	return candidate{s, value, mutation, sha256.Sum256(append(exact.Marshal(value), s.stateDigest[:]...))}
}

// changed returns the candidate that has another value at one site.
func (s *seed) changed(at site, value any, how string) candidate {
	return s.candidate(at.put(value), how+" at "+cmp.Or(at.path, "/"))
}

// candidates yields distinct inputs in the order of the search. The order depends on no outcome, so workers can run ahead.
func candidates(inputs []manifest.Input, found literals.Found, runs int, randomSeed int64) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		if len(inputs) == 0 {
			return
		}
		seen, left := map[identity]bool{}, runs
		// offer yields up to most new candidates, and reports whether to go on.
		offer := func(all iter.Seq[candidate], most int) bool {
			for c := range all {
				if most <= 0 {
					break
				} else if seen[c.identity] {
					continue
				}
				if seen[c.identity], most, left = true, most-1, left-1; !yield(c) {
					return false
				}
			}
			return true
		}
		var seeds []*seed
		var plain []candidate
		for _, input := range inputs {
			s := &seed{input, sha256.Sum256(exact.Marshal(input.State))}
			seeds, plain = append(seeds, s), append(plain, s.candidate(s.Value, "seed"))
		}
		chosen, half := plain, max(runs/2, 1)
		if len(seeds) > half {
			corpus := corpusSize(inputs)
			chosen = spread(plain[:corpus], half)
			chosen = slices.Concat(chosen, spread(plain[corpus:], half-len(chosen)))
			seeds = slices.Concat(endsFirst(seeds[:corpus]), endsFirst(seeds[corpus:]))
		}
		places := rounds(seeds)
		changed, others := withLiterals(places, found.Suspect, found.Changed), withLiterals(places, found.Others)
		if !offer(slices.Values(chosen), runs) || !offer(changed, (left+2)/3) || !offer(others, left/8) {
			return
		}
		perTier := runs
		if len(seeds) > half {
			perTier = max(left/(tiers+1), 1)
		}
		// The seeds had their share: the tiers are for what lies beyond them.
		for _, c := range plain {
			seen[c.identity] = true
		}
		for tier := 1; tier <= tiers; tier++ {
			if !offer(boundaries(seeds, tier), perTier) {
				return
			}
		}
		if offer(changed, left/3) && offer(others, left/4) {
			offer(mutants(seeds, randomSeed, seen), runs)
		}
	}
}

// corpusSize counts the inputs before the finite domain's, whose ids run from f-0001 to the last.
func corpusSize(inputs []manifest.Input) int {
	for i := len(inputs) - 1; i >= 0; i-- {
		if inputs[i].ID == "f-0001" {
			return i
		}
	}
	return len(inputs)
}

// spread picks up to count items at even distances, with both ends.
func spread[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(count-1, 1)]
	}
	return picked
}

// endsFirst orders items so that every prefix is spread out: both ends, the middle, the quarters, and so on.
func endsFirst[T any](items []T) []T {
	if len(items) < 3 {
		return items
	}
	ordered := []T{items[0], items[len(items)-1]}
	for gaps := [][2]int{{0, len(items) - 1}}; len(gaps) > 0; gaps = gaps[1:] {
		if low, high := gaps[0][0], gaps[0][1]; high-low > 1 {
			middle := (low + high) / 2
			ordered, gaps = append(ordered, items[middle]), append(gaps, [2]int{low, middle}, [2]int{middle, high})
		}
	}
	return ordered
}

const tiers = 4

// hair is the step from a fraction to its neighbours.
const hair = 1e-9

func boundaries(seeds []*seed, tier int) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for _, s := range seeds {
			for _, at := range sitesOf(s.Value) {
				for _, value := range tierValues(at, tier) {
					how := "removed"
					if value != (removed{}) {
						how = fmt.Sprintf("boundary %s", exact.Marshal(value))
					}
					if !yield(s.changed(at, value, how)) {
						return
					}
				}
			}
		}
	}
}

func tierValues(at site, tier int) []any {
	if tier == tiers && at.path == "" {
		return []any{nil, emptyOf(at.value)}
	} else if tier == tiers {
		return []any{nil, emptyOf(at.value), removed{}}
	}
	n, isNumber := at.value.(json.Number)
	if !isNumber {
		return nil
	}
	var values, ifFractional []any
	switch tier {
	case 1:
		values, ifFractional = []any{affine(n, 1, -1), affine(n, 1, 1)}, []any{fractional(toFloat(n) - hair), fractional(toFloat(n) + hair)}
	case 2:
		values, ifFractional = []any{constant(n, 0), constant(n, 1), constant(n, -1), affine(n, -1, 0)}, []any{fractional(0.5)}
	default:
		values = append([]any{affine(n, 2, 0)}, extremes(n)...)
	}
	if exact.IsInteger(n) {
		return values
	}
	return append(values, ifFractional...)
}
