package search

import (
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
)

// site is one place in an input.
type site struct {
	path  string
	value any
	// put returns the whole input with another value here. It copies what it changes.
	put func(value any) any
}

// removed, put at a site, takes the site out of its parent.
type removed struct{}

// sitesOf lists an input's sites in pre-order, with keys sorted.
func sitesOf(input any) []site {
	return appendSites(nil, site{"", input, func(value any) any { return value }})
}

func appendSites(sites []site, at site) []site {
	sites = append(sites, at)
	switch parent := at.value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(parent)) {
			segment := strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
			sites = appendSites(sites, site{at.path + "/" + segment, parent[key], func(value any) any { return at.put(withKey(parent, key, value)) }})
		}
	case []any:
		for i, item := range parent {
			sites = appendSites(sites, site{at.path + "/" + strconv.Itoa(i), item, func(value any) any { return at.put(withItem(parent, i, value)) }})
		}
	}
	return sites
}

func withKey(object map[string]any, key string, value any) map[string]any {
	object = maps.Clone(object)
	if object[key] = value; value == (removed{}) {
		delete(object, key)
	}
	return object
}

func withItem(list []any, i int, value any) []any {
	list = slices.Clone(list)
	if list[i] = value; value == (removed{}) {
		return slices.Delete(list, i, i+1)
	}
	return list
}

// emptyOf returns the empty value of the same type, or nil.
func emptyOf(value any) any {
	switch value.(type) {
	case string:
		return ""
	case []any:
		return []any{}
	case map[string]any:
		return map[string]any{}
	}
	return nil
}

func size(value any) int { return len(exact.Marshal(value)) }

func integer(n *big.Int) json.Number { return json.Number(n.String()) }

// wholePart rounds toward zero.
func wholePart(n json.Number) *big.Int {
	ratio := exact.Rat(n)
	return new(big.Int).Quo(ratio.Num(), ratio.Denom())
}

// fractional spells a float as package exact does. An infinity becomes the largest float.
func fractional(f float64) json.Number {
	n, _ := exact.Number(strconv.FormatFloat(max(-math.MaxFloat64, min(f, math.MaxFloat64)), 'e', -1, 64))
	return n
}

func toFloat(n json.Number) float64 {
	f, _ := n.Float64() // out of range is an infinity
	return f
}

// affine returns n × factor + offset, of the same type as n.
func affine(n json.Number, factor, offset int64) json.Number {
	if !exact.IsInteger(n) {
		return fractional(float64(toFloat(n)*float64(factor)) + float64(offset))
	}
	whole := wholePart(n)
	return integer(whole.Add(whole.Mul(whole, big.NewInt(factor)), big.NewInt(offset)))
}

// constant returns a whole number of the same type as n.
func constant(n json.Number, value int64) json.Number {
	if exact.IsInteger(n) {
		return integer(big.NewInt(value))
	}
	return fractional(float64(value))
}

func extremes(n json.Number) []any {
	if exact.IsInteger(n) {
		return []any{constant(n, math.MaxInt32), constant(n, math.MaxInt32+1), constant(n, math.MaxInt64), constant(n, math.MinInt64)}
	}
	return []any{fractional(1e308), fractional(-1e308), fractional(math.SmallestNonzeroFloat64)}
}
