package search

import (
	"context"
	"encoding/json"
	"iter"
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/hc/hc/engine/internal/assure/exact"
)

// shrinker holds the smallest input that is known to diverge.
type shrinker[T any] struct {
	*searcher[T]
	best *attempt[T]
}

// minimise shrinks each site as far as it goes, and starts again until nothing changes or the budget ends.
func (s *searcher[T]) minimise(ctx context.Context, found *attempt[T]) *attempt[T] {
	m := shrinker[T]{s, found}
	for before := (*attempt[T])(nil); before != m.best; {
		before = m.best
		// Shrinking a site moves none of those before it in pre-order.
		for i, sites := 0, sitesOf(m.best.value); i < len(sites) && s.mayStart(ctx, s.spent+1); {
			earlier := m.best
			if n, isNumber := sites[i].value.(json.Number); isNumber {
				m.shrinkNumber(ctx, sites[i], n)
			} else {
				m.adopt(ctx, sites[i], shorter(sites[i].value))
			}
			if m.best == earlier {
				i++
			} else {
				sites = sitesOf(m.best.value)
			}
		}
	}
	return m.best
}

// adopt puts the first value that still diverges at a site, and reports whether there was one.
func (m *shrinker[T]) adopt(ctx context.Context, at site, values iter.Seq[any]) bool {
	from := m.best.seed
	smaller := m.first(ctx, func(yield func(candidate) bool) {
		values(func(value any) bool { return yield(from.changed(at, value, "shrink")) })
	}, func(a *attempt[T]) bool { return a.outcome == Diverged })
	if smaller != nil {
		m.best = smaller
	}
	return smaller != nil
}

func shorter(value any) iter.Seq[any] {
	const longestByCharacter = 64
	return func(yield func(any) bool) {
		switch value := value.(type) {
		case string:
			runes := []rune(value)
			sublists(runes, len(runes) <= longestByCharacter, func(part []rune) bool { return yield(string(part)) })
		case []any:
			sublists(value, true, func(part []any) bool { return yield(part) })
		case map[string]any:
			if len(value) == 0 || !yield(map[string]any{}) {
				return
			}
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if !yield(withKey(value, key, removed{})) {
					return
				}
			}
		}
	}
}

// sublists yields nothing, the halves, ever longer prefixes (to find a limit on length), and all but each element.
func sublists[E any](list []E, byElement bool, yield func([]E) bool) {
	if len(list) == 0 || !yield([]E{}) || len(list) == 1 || !yield(list[:len(list)/2]) || !yield(list[len(list)/2:]) {
		return
	}
	for cut := len(list) / 4; cut > 0; cut /= 2 {
		if !yield(list[:len(list)-cut]) {
			return
		}
	}
	for i := 0; byElement && i < len(list); i++ {
		if !yield(slices.Concat(list[:i], list[i+1:])) {
			return
		}
	}
}

// shrinkNumber tries zero and fewer decimals, and then bisects the whole numbers between zero and n.
func (m *shrinker[T]) shrinkNumber(ctx context.Context, at site, n json.Number) {
	if m.adopt(ctx, at, slices.Values(plainer(n))) {
		return
	}
	low, high := new(big.Int), wholePart(n)
	isNegative := high.Sign() < 0
	for high.Abs(high); m.mayStart(ctx, m.spent+1); {
		middle := between(low, high)
		if middle.Cmp(low) == 0 {
			return
		}
		value := integer(middle)
		if isNegative {
			value = "-" + value
		}
		if !exact.IsInteger(n) {
			value = fractional(toFloat(value))
		}
		if m.adopt(ctx, at, slices.Values([]any{value})) {
			high = middle
		} else {
			low = middle
		}
	}
}

// plainer lists the numbers to try before bisecting. Each is shorter than n, or is zero.
func plainer(n json.Number) []any {
	const mostDecimals = 9
	values := []any{json.Number("0")}
	if exact.IsInteger(n) {
		return values
	}
	if whole := integer(wholePart(n)); len(whole) < len(n) {
		values = append(values, whole)
	}
	values = append(values, fractional(0))
	for decimals := range mostDecimals {
		if rounded := fractional(toFloat(json.Number(strconv.FormatFloat(toFloat(n), 'f', decimals, 64)))); len(rounded) < len(n) {
			values = append(values, rounded)
		}
	}
	return values
}

// between halves the number of digits first, so that 1e308 comes down in a few steps, and then the distance.
func between(low, high *big.Int) *big.Int {
	if short, long := len(low.String()), len(high.String()); long-short > 1 {
		return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64((short+long)/2-1)), nil)
	}
	middle := new(big.Int).Add(low, high)
	return middle.Rsh(middle, 1)
}
