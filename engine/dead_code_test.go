package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hc/hc/engine"
)

// TestDeadCode wants exactly the marked definitions, from the view and the command alike, and none from Verify.
func TestDeadCode(t *testing.T) {
	forEachArchive(t, "dead-code", "", func(t *testing.T, s *sample) {
		var want []string
		for _, m := range s.markers {
			want = append(want, fmt.Sprint(m.file, ":", m.line))
		}
		slices.Sort(want)
		opts := s.options(t, engine.Likely)
		snapshot, err := engine.Open(opts)
		if err != nil {
			t.Fatal(err)
		}
		defer snapshot.Close()
		view, err := snapshot.Query(t.Context(), "SELECT CONCAT(file, ':', line) FROM findings WHERE kind = 'dead_code' AND confidence = 'likely'")
		if err != nil {
			t.Fatal(err)
		}
		dead, err := snapshot.DeadCode(t.Context(), engine.DeadCodeOptions{})
		if err != nil {
			t.Fatal(err)
		}
		got := map[string][]string{"the view": nil, "the command": nil}
		for _, row := range view.Rows {
			got["the view"] = append(got["the view"], fmt.Sprint(row[0]))
		}
		for _, symbol := range dead.Symbols {
			got["the command"] = append(got["the command"], fmt.Sprint(symbol.Locations[0].File, ":", symbol.Locations[0].Line))
		}
		for from, places := range got {
			if slices.Sort(places); !slices.Equal(places, want) {
				t.Errorf("%s gives\n%v, want\n%v", from, places, want)
			}
		}
		if found := verify(t, opts, ".").Summary.ByKind["dead_code"]; found > 0 {
			t.Errorf("Verify reports %d dead definitions", found)
		}
	})
}
