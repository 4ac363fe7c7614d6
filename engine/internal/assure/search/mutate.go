package search

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
)

// splitmix is the splitmix64 generator, which is the same on every platform and in every release of Go.
type splitmix uint64

func (s *splitmix) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (s *splitmix) below(n int) int { return int(s.next() % uint64(n)) }

func pick[T any](random *splitmix, options ...T) T { return options[random.below(len(options))] }

// mutants yields changes of one site each, until it finds nothing that is not in seen.
func mutants(seeds []*seed, randomSeed int64, seen map[identity]bool) iter.Seq[candidate] {
	const (
		remembered    = 64
		reusedPercent = 30
		mostRepeats   = 1000
		// An argument can be no longer than 128 KiB, so larger mutants are not built upon.
		largestParent = 16 << 10
	)
	return func(yield func(candidate) bool) {
		random := new(splitmix(randomSeed))
		var recent []candidate
		for repeats := 0; repeats < mostRepeats; {
			from := pick(random, seeds...)
			parent := from.Value
			if len(recent) > 0 && random.below(100) < reusedPercent {
				earlier := pick(random, recent...)
				from, parent = earlier.seed, earlier.value
			}
			at := pick(random, sitesOf(parent)...)
			m := pick(random, mutationsAt(at, random)...)
			c := from.changed(at, m.value, m.name)
			if seen[c.identity] {
				repeats++
				continue
			}
			if repeats = 0; size(c.value) <= largestParent {
				recent = append(recent[max(0, len(recent)+1-remembered):], c)
			}
			if !yield(c) {
				return
			}
		}
	}
}

type mutation struct {
	name  string
	value any
}

func mutationsAt(at site, random *splitmix) []mutation {
	all := []mutation{{"null", nil}, {"empty", emptyOf(at.value)}}
	if at.path != "" {
		all = append(all, mutation{"delete", removed{}})
	}
	switch value := at.value.(type) {
	case bool:
		return append(all, mutation{"flip", !value})
	case json.Number:
		return append(all, numberMutations(value, random)...)
	case string:
		return append(all, stringMutations(value, random)...)
	case []any:
		return append(all, listMutations(value, random)...)
	case map[string]any:
		return append(all, mutation{"nesting", map[string]any{"nested": value}},
			mutation{"unknown key", withKey(value, "unknown", pick[any](random, nil, true, "x", json.Number("1")))})
	}
	return append(all, mutation{"type", pick[any](random, false, "", json.Number("0"), []any{}, map[string]any{})})
}

func numberMutations(n json.Number, random *splitmix) []mutation {
	otherType := integer(wholePart(n))
	if exact.IsInteger(n) {
		otherType = fractional(toFloat(n) + pick(random, 0, 0.5))
	}
	step := int64(1+random.below(pick(random, 10, 100, 1000, 100_000))) * pick[int64](random, 1, -1)
	return []mutation{
		{"zero", constant(n, 0)}, {"sign", affine(n, -1, 0)}, {"extreme", pick(random, extremes(n)...)},
		{"step", affine(n, 1, step)}, {"type", pick[any](random, otherType, n.String())},
	}
}

func stringMutations(s string, random *splitmix) []mutation {
	runes := []rune(s)
	cut := random.below(len(runes) + 1)
	insert := func(piece string) string { return string(runes[:cut]) + piece + string(runes[cut:]) }
	return []mutation{
		{"length", pick(random, string(runes[:cut]), s+s, s+strings.Repeat("a", pick(random, 1, 16, 256, 1024)))},
		{"unicode", insert(pick(random, "é", "e\u0301", "ß", "İ", "한", "😀", "\u00a0", "\u200b", "٣"))},
		{"digit", insert(strconv.Itoa(random.below(10)))},
		{"padding", pick(random, " "+s, s+" ", " "+s+" ", "\t"+s, s+"\n")},
	}
}

func listMutations(list []any, random *splitmix) []mutation {
	if len(list) == 0 {
		return []mutation{{"resize", []any{pick[any](random, nil, "", json.Number("0"))}}}
	}
	i, j := random.below(len(list)), random.below(len(list))
	swapped := slices.Clone(list)
	swapped[i], swapped[j] = list[j], list[i]
	return []mutation{
		{"reorder", swapped}, {"duplicate", slices.Insert(slices.Clone(list), j, list[i])}, {"remove", withItem(list, i, removed{})},
		{"resize", pick(random, list[:i], slices.Repeat(list, 2), slices.Concat(list, slices.Repeat(list[i:i+1], 10)))},
	}
}
