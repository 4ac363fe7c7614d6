package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

func TestSimilar(t *testing.T) {
	body := "    total = 0\n    for item in items:\n        if item.price > 10:\n            total += item.price * item.count\n    return round(total, 2)\n"
	renamed := strings.NewReplacer("total", "t", "item", "x").Replace(body)
	inner := strings.ReplaceAll(strings.NewReplacer("price", "a", "count", "b", "round", "max").Replace(body+body+body), "\n", "\n    ")
	s, _ := openArchive(t, "-- a.py --\ndef one(items):\n"+body+"def getter(self):\n    return self.x\n"+
		"-- b.py --\ndef near(items):\n"+strings.Replace(body, "10", "20", 1)+"def copy(xs):\n    'Adds up.'\n"+renamed+"def getter(self):\n    return self.x\n"+
		"-- c.py --\ndef outer():\n    def inner(items):\n    "+inner+"return inner\n")
	span := func(f engine.FunctionSpan) string { return fmt.Sprintf("{%s %s %v}", f.File, f.Name, f.Lines) }
	for threshold, want := range map[float64][]string{
		1:    {"{{a.py a.one [1 6]} {b.py b.copy [7 13]} 1}"},
		0.85: {"{{a.py a.one [1 6]} {b.py b.copy [7 13]} 1}", "{{a.py a.one [1 6]} {b.py b.near [1 6]} 0.929}", "{{b.py b.near [1 6]} {b.py b.copy [7 13]} 0.929}"},
	} {
		found, err := s.Similar(t.Context(), engine.SimilarOptions{Threshold: threshold})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, pair := range found.Pairs {
			got = append(got, fmt.Sprintf("{%s %s %v}", span(pair.A), span(pair.B), pair.Similarity))
		}
		if !slices.Equal(got, want) || found.Truncated {
			t.Errorf("from %v: got %q", threshold, got)
		}
	}
}

func TestSimilarBoundsACrowdOfCopies(t *testing.T) {
	var source strings.Builder
	for i := range 4000 {
		fmt.Fprintf(&source, "def f%d(a, b):\n    c = a.x + b.y\n    print(c, a)\n    return c * 2\n", i)
	}
	s, _ := openArchive(t, "-- a.py --\n"+source.String())
	found, err := s.Similar(t.Context(), engine.SimilarOptions{Threshold: engine.DefaultThreshold})
	if err != nil {
		t.Fatal(err)
	}
	if found.Count != engine.DefaultLimit || !found.Truncated || found.Pairs[found.Count-1].B.Name != "a.f1000" {
		t.Errorf("%d pairs, truncated: %v", found.Count, found.Truncated)
	}
}
