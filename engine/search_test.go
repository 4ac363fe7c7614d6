package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hc/hc/engine"
)

func TestSearch(t *testing.T) {
	s, _ := openArchive(t, "-- a.py --\n# cat\nclass A:\n    @cat\n    def f(self):\n        def g[T](): dog\n\n        return lambda: dog\n    x = 'it''s 50\\%'\ndog\n"+
		"-- b/broken.py --\ndef (\rcat\r\n\xff\x00 dog\n"+
		"-- b/latin.py --\n# coding: latin-1\r\ndef f():\r\n    'caf\xe9 cat'\r\n"+
		"-- b/wide.py --\n\xff\xfex\x00\n\x00c\x00a\x00t\x00\n\x00\x20\n"+
		"-- c.pyi --\n\xef\xbb\xbfcat: int")
	for _, c := range []struct {
		options engine.SearchOptions
		leftOut int
		want    []string
	}{
		{engine.SearchOptions{Pattern: "cat|dog", Glob: "a.py"}, 0, []string{"a.py:1 cat ", "a.py:3 cat a.A.f", "a.py:5 dog a.A.f.g", "a.py:7 dog a.A.f", "a.py:9 dog "}},
		{engine.SearchOptions{Pattern: "^cat$|dog$", Glob: "b/**"}, 0, []string{"b/broken.py:2 cat ", "b/broken.py:3 dog ", "b/wide.py:2 cat "}},
		{engine.SearchOptions{Pattern: "(?i)CAFÉ.*'$"}, 0, []string{"b/latin.py:3 café cat' b.latin.f"}},
		{engine.SearchOptions{Pattern: `it''s \d+\\%`}, 0, []string{`a.py:8 it''s 50\% a.A`}},
		{engine.SearchOptions{Pattern: `50\\\%`}, 0, []string{`a.py:8 50\% a.A`}},
		{engine.SearchOptions{Pattern: "^cat:"}, 0, []string{"c.pyi:1 cat: "}},
		{engine.SearchOptions{Pattern: "^cat:", Glob: "*.py"}, 0, nil},
		{engine.SearchOptions{Pattern: "^$"}, 0, []string{"a.py:6  a.A.f"}},
		{engine.SearchOptions{Pattern: "cat", Limit: 3}, 3, []string{"a.py:1 cat ", "a.py:3 cat a.A.f", "b/broken.py:2 cat "}},
	} {
		found, err := s.Search(t.Context(), c.options)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, match := range found.Matches {
			if match.Symbol == nil {
				match.Symbol = new(string)
			}
			got = append(got, fmt.Sprintf("%s:%d %s %s", match.File, match.Line, match.Match, *match.Symbol))
		}
		if !slices.Equal(got, c.want) || found.Count != len(got) || found.LeftOut != c.leftOut {
			t.Errorf("%+v: got %q and %d more", c.options, got, found.LeftOut)
		}
	}
}
