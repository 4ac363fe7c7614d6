package shingle

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hc/hc/extract/python"
)

func shinglesOf(t *testing.T, source string) []uint64 {
	t.Helper()
	f, err := python.Extract([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return Of(f, f.Kid(f.Root, 0))
}

func TestWhatTellsFunctionsApart(t *testing.T) {
	original := shinglesOf(t, "def f(items):\n total = 0\n for i in items:\n  total += f(i.size) * 2\n return str(total) + 'x'\n")
	for source, same := range map[string]bool{
		"def g(xs):\n n = 0\n for x in xs:\n  n += g(x.size) * 2\n return str(n) + 'x'\n":                                                      true,
		"@d\ndef f(items: list) -> str:\n 'Doc.'\n total: int = 0  # c\n for i in (items): total += f(\ni.size)*2\n return str(total)+\"x\"\n": true,
		"def f(items):\n total = 0\n for i in items:\n  total -= f(i.size) * 2\n return str(total) + 'x'\n":                                    false,
		"def f(items):\n total = 0\n for i in items:\n  total += f(i.cost) * 2\n return str(total) + 'x'\n":                                    false,
		"def f(items):\n total = 0\n for i in items:\n  total += f(i.size) * 3\n return str(total) + 'x'\n":                                    false,
		"def f(items):\n total = 0\n for i in items:\n  total += f(i.size) * 2\n return hex(total) + 'x'\n":                                    false,
		"def f(items):\n total = 0\n for i in items:\n  total += f(i.size) * 2\n return str(total) + 'y'\n":                                    false,
	} {
		if got := shinglesOf(t, source); got == nil || slices.Equal(got, original) != same {
			t.Errorf("same should be %v:\n%s", same, source)
		}
	}
	if shinglesOf(t, "def f(self, a, b, c, d, e, f, g, h, i, j, k, l):\n 'A long text.'\n return self.size\n") != nil {
		t.Error("a getter is not trivial")
	}
}

// families returns sets that descend from one another, over shingles of which a few are common.
func families(random *rand.Rand, count int) [][]uint64 {
	common := rand.NewZipf(random, 1.2, 4, 5000)
	sets := make([][]uint64, count)
	for i := range sets {
		added := 5 + random.IntN(60)
		if i > 0 && random.IntN(3) > 0 {
			loss := random.Float64() * random.Float64() / 3
			sets[i] = slices.DeleteFunc(slices.Clone(sets[random.IntN(i)]), func(uint64) bool { return random.Float64() < loss })
			added = 1 + random.IntN(3)
		}
		for range added {
			sets[i] = append(sets[i], common.Uint64())
		}
		slices.Sort(sets[i])
		sets[i] = slices.Compact(sets[i])
	}
	return sets
}

func TestOverlapsMissNoneOfAllPairs(t *testing.T) {
	sets := families(rand.New(rand.NewPCG(4, 85)), 500)
	skip := func(a, b int) bool { return (a+b)%11 == 0 }
	var all []Pair
	for a := range sets {
		for b := a + 1; b < len(sets); b++ {
			shared := 0
			for _, shingle := range sets[a] {
				if _, found := slices.BinarySearch(sets[b], shingle); found {
					shared++
				}
			}
			if !skip(a, b) {
				all = append(all, Pair{a, b, shared, 2 * float64(shared) / float64(len(sets[a])+len(sets[b]))})
			}
		}
	}
	slices.SortStableFunc(all, func(x, y Pair) int { return cmp.Compare(y.similarity, x.similarity) })
	collection := Collect(sets)
	for _, least := range []float64{0.05, 0.5, 0.75, 0.8, 0.85, 0.9, 1} {
		reaching := all[:slices.IndexFunc(all, func(p Pair) bool { return p.similarity < least })]
		for _, count := range []int{1, 7, 100, len(all)} {
			got, err := collection.Overlaps(t.Context(), least, count, skip)
			if want := reaching[:min(count, len(reaching))]; err != nil || len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("from %v, at most %d: got %d pairs and %v, want %d", least, count, len(got), err, len(want))
			}
		}
	}
}

func TestACrowdOfCopiesIsNotComparedInFull(t *testing.T) {
	const copies, count = 5000, 100
	collection := Collect(slices.Repeat([][]uint64{{1, 2, 3, 4, 5, 6, 7, 8}}, copies))
	compared := 0
	pairs, err := collection.Overlaps(t.Context(), 0.85, count, func(int, int) bool { compared++; return false })
	if err != nil || len(pairs) != count || compared > copies {
		t.Errorf("%d pairs and %v, after comparing %d", len(pairs), err, compared)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := collection.Overlaps(cancelled, 0.85, count, nil); err == nil {
		t.Error("a cancelled search went on")
	}
}
