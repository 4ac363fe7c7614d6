package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

const (
	// fewestFolded is how many places make one entry. Fewer are as easily read apart.
	fewestFolded = 3
	mostPlaces   = 8
)

// entry is a finding, and any others with the same cause.
type entry []engine.Finding

func apart(findings []engine.Finding) (entries []entry) {
	for _, finding := range findings {
		entries = append(entries, entry{finding})
	}
	return entries
}

// byCause joins the findings about one missing thing, at the place of the first.
func byCause(findings []engine.Finding) (entries []entry) {
	type cause struct {
		kind, symbol, owner, message string
		confidence                   engine.Confidence
	}
	causeOf := func(f engine.Finding) cause {
		// A name is as missing where it is called as where it is read.
		c := cause{f.Kind, f.Symbol, "", strings.ReplaceAll(f.Message, "()`", "`"), f.Confidence}
		if f.Owner != nil {
			c.owner = *f.Owner
		}
		return c
	}
	same := map[cause]entry{}
	for _, f := range findings {
		if slices.Contains([]string{"invented_api", "undefined_symbol", "wrong_call", "broken_reference", "unknown_name", "unknown_fixture", "missing_await"}, f.Kind) {
			same[causeOf(f)] = append(same[causeOf(f)], f)
		}
	}
	listed := map[cause]bool{}
	for _, f := range findings {
		if c := causeOf(f); len(same[c]) < fewestFolded {
			entries = append(entries, entry{f})
		} else if !listed[c] {
			entries, listed[c] = append(entries, same[c]), true
		}
	}
	return entries
}

// places counts an entry's findings and names the first lines; it is "" for a lone one.
func (e entry) places() string {
	if len(e) == 1 {
		return ""
	}
	var places []string
	for _, f := range e {
		places = append(places, placeOf(f))
	}
	if places = slices.Compact(places); len(places) > mostPlaces {
		places = append(places[:mostPlaces], fmt.Sprintf("and %d more, which hc verify --format json lists", len(places)-mostPlaces))
	}
	return fmt.Sprintf("%d times: %s", len(e), strings.Join(places, ", "))
}

func countFindings(entries []entry) (count int) {
	for _, e := range entries {
		count += len(e)
	}
	return count
}
