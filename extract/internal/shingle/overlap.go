package shingle

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Pair is two sets, by their places in a Collection, with A before B.
type Pair struct {
	A, B, Shared int
	similarity   float64
}

// Collection holds sets with their shingles renumbered, rarest first. It never changes.
type Collection struct {
	sets     [][]int32
	distinct int
}

// Collect returns the collection of some results of Of.
func Collect(sets [][]uint64) *Collection {
	c := &Collection{sets: make([][]int32, len(sets))}
	numbers := map[uint64]int32{}
	var counts []int32
	for i, set := range sets {
		c.sets[i] = make([]int32, len(set))
		for j, shingle := range set {
			number, seen := numbers[shingle]
			if !seen {
				number = int32(len(counts))
				numbers[shingle], counts = number, append(counts, 0)
			}
			c.sets[i][j] = number
			counts[number]++
		}
	}
	c.distinct = len(counts)
	order, ranks := make([]int32, c.distinct), make([]int32, c.distinct)
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(counts[a], counts[b]), cmp.Compare(a, b)) })
	for rank, number := range order {
		ranks[number] = int32(rank)
	}
	for _, set := range c.sets {
		for j, number := range set {
			set[j] = ranks[number]
		}
		slices.Sort(set)
	}
	return c
}

// slack keeps rounding from losing a pair that is exactly at a bound. Two similarities differ by more.
const slack = 1e-13

// prefix returns the shingles of a set among which any set of that similarity has one.
func prefix(set []int32, least float64) []int32 {
	needed := int(math.Ceil(least * float64(len(set)) / (2 - least)))
	return set[:max(0, len(set)-max(needed, 1)+1)]
}

// posting is a shingle's place in a set.
type posting struct{ set, at int32 }

// Overlaps returns the count most similar pairs of those whose Dice similarity is at least least, best
// first and then in the sets' order. It leaves out the pairs that skip names.
//
// It misses none, yet compares only sets that share a rare shingle (prefix filtering). Once it has count
// pairs it raises the bar to the worst of them, so a crowd of copies costs little.
func (c *Collection) Overlaps(ctx context.Context, least float64, count int, skip func(a, b int) bool) ([]Pair, error) {
	bar := least - slack
	postings := make([][]posting, c.distinct)
	for i, set := range c.sets {
		for at, shingle := range prefix(set, bar) {
			postings[shingle] = append(postings[shingle], posting{int32(i), int32(at)})
		}
	}
	var pairs []Pair
	lastSeenBy := slices.Repeat([]int{-1}, len(c.sets))
	for a, set := range c.sets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for at, shingle := range prefix(set, bar) {
			for len(postings[shingle]) > 0 && int(postings[shingle][0].set) <= a {
				postings[shingle] = postings[shingle][1:]
			}
			for _, other := range postings[shingle] {
				b := int(other.set)
				if lastSeenBy[b] == a {
					continue
				}
				lastSeenBy[b] = a
				// This is the first shingle that they share, so what comes before it cannot count.
				half := float64(len(set)+len(c.sets[b])) / 2
				if shared := overlap(set[at:], c.sets[b][other.at:], int(math.Ceil(bar*half))); shared > 0 && !skip(a, b) {
					pairs = append(pairs, Pair{a, b, shared, float64(shared) / half})
				}
			}
		}
		if len(pairs) >= 2*count {
			// A later pair loses a tie.
			pairs = best(pairs, count)
			bar = pairs[count-1].similarity + slack
		}
	}
	return best(pairs, count), nil
}

func best(pairs []Pair, count int) []Pair {
	slices.SortFunc(pairs, func(x, y Pair) int { return cmp.Or(cmp.Compare(y.similarity, x.similarity), x.A-y.A, x.B-y.B) })
	return pairs[:min(len(pairs), count)]
}

// overlap counts what two sorted sets share, or gives 0 as soon as that must be less than needed.
func overlap(a, b []int32, needed int) (shared int) {
	for shared+min(len(a), len(b)) >= needed {
		switch {
		case len(a) == 0 || len(b) == 0:
			return shared
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return 0
}
