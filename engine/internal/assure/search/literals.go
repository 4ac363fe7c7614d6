package search

import (
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/literals"
)

var (
	listIndex = regexp.MustCompile(`/\d+\b`)
	digits    = regexp.MustCompile(`\d+`)
)

// place is a site of a seed.
type place struct {
	*seed
	at site
}

// rounds deals out the seeds' sites so that each round has every field once: a literal meets all fields before any twice.
func rounds(seeds []*seed) (all [][]place) {
	const mostSeeds, mostRounds = 64, 16
	met := map[string]int{}
	for _, s := range spread(seeds, mostSeeds) {
		for _, at := range sitesOf(s.Value) {
			field := fmt.Sprintf("%T %s", at.value, listIndex.ReplaceAllString(at.path, "/*"))
			round := met[field]
			if met[field]++; round == len(all) {
				all = append(all, nil)
			}
			all[round] = append(all[round], place{s, at})
		}
	}
	return all[:min(len(all), mostRounds)]
}

// withLiterals yields, for each round and group of lines: each literal at each place, two of a line together, and their neighbours.
func withLiterals(rounds [][]place, groups ...[]literals.Line) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for _, places := range rounds {
			for _, lines := range groups {
				values := distinct(lines)
				if !putEach(places, values, "literal", itself, yield) || !putPairs(places, lines, yield) || !putEach(places, values, "near the literal", neighbours, yield) {
					return
				}
			}
		}
	}
}

func distinct(lines []literals.Line) (values []any) {
	const most = 500
	for _, line := range lines {
		for _, value := range line {
			if len(values) < most && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

func putEach(places []place, values []any, how string, fit func(present, literal any) []any, yield func(candidate) bool) bool {
	for _, literal := range values {
		for _, p := range places {
			for _, value := range fit(p.at.value, literal) {
				if !yield(p.changed(p.at, value, fmt.Sprintf("%s %s", how, exact.Marshal(literal)))) {
					return false
				}
			}
		}
	}
	return true
}

// putPairs reaches a branch such as `n == 4711 and tier == "gold"`, if one of the first few lines has it.
func putPairs(places []place, lines []literals.Line, yield func(candidate) bool) bool {
	const mostLines, mostValues = 3, 4
	for _, line := range lines[:min(len(lines), mostLines)] {
		line = line[:min(len(line), mostValues)]
		for i, first := range line {
			if !putEach(places, []any{first}, "literal", itself, func(one candidate) bool {
				both := &seed{one.seed.Input, one.seed.stateDigest}
				both.Value = one.value
				return putEach(rounds([]*seed{both})[0], line[i+1:], one.mutation+", and", itself, yield)
			}) {
				return false
			}
		}
	}
	return true
}

// itself returns what a literal makes of a value, which keeps its type. Arguments and text hold their numbers in strings.
func itself(present, literal any) (values []any) {
	const mostNumbers = 4
	n, isNumber := literal.(json.Number)
	switch present := present.(type) {
	case json.Number:
		if isNumber && exact.IsInteger(n) && !exact.IsInteger(present) {
			return []any{fractional(toFloat(n))}
		} else if isNumber {
			return []any{n}
		}
	case string:
		if !isNumber {
			return []any{literal}
		}
		for _, span := range digits.FindAllStringIndex(present, mostNumbers) {
			values = append(values, present[:span[0]]+string(n)+present[span[1]:])
		}
	}
	return values
}

// neighbours returns the values on either side of a number, those that are as long as it says, and those that hold a string.
func neighbours(present, literal any) (values []any) {
	if n, isNumber := literal.(json.Number); isNumber {
		near := []json.Number{affine(n, 1, -1), affine(n, 1, 1), affine(n, -1, 0)}
		if !exact.IsInteger(n) {
			near[0], near[1] = fractional(toFloat(n)-hair), fractional(toFloat(n)+hair)
		}
		for _, other := range near {
			values = append(values, itself(present, other)...)
		}
		return append(values, ofLength(present, n)...)
	}
	switch text, _ := literal.(string); present := present.(type) {
	case string:
		return []any{text + present, present + text}
	case map[string]any:
		if _, has := present[text]; !has {
			return []any{withKey(present, text, true)}
		}
	}
	return nil
}

// ofLength stretches or cuts a string or a list to a length, and to one more.
func ofLength(present any, n json.Number) []any {
	const largest = 16 << 10
	wanted, err := n.Int64()
	if err != nil || wanted < 1 || wanted > largest {
		return nil
	}
	length := int(wanted)
	switch present := present.(type) {
	case string:
		runes := []rune(present + strings.Repeat("a", length+1))
		return []any{string(runes[:length]), string(runes[:length+1])}
	case []any:
		if len(present) > 0 && length*size(present) <= largest*len(present) {
			items := slices.Repeat(present, length/len(present)+1)
			return []any{items[:length], items[:length+1]}
		}
	}
	return nil
}
