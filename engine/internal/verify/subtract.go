package verify

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/workspace"
)

// sighting is a finding with the text of its line, which tells apart those of one fingerprint.
type sighting struct {
	Finding
	text string
}

func sightings(w *workspace.Workspace, findings []Finding) []sighting {
	lines := map[string][]string{}
	sightings := make([]sighting, len(findings))
	for i, finding := range findings {
		if lines[finding.File] == nil {
			text, _ := w.Project.ReadText(filepath.Join(w.Project.Root, finding.File))
			lines[finding.File] = strings.Split(text, "\n")
		}
		if sightings[i].Finding = finding; finding.Line <= len(lines[finding.File]) {
			sightings[i].text = strings.TrimSpace(lines[finding.File][finding.Line-1])
		}
	}
	slices.SortFunc(sightings, func(a, b sighting) int { return CompareFindings(a.Finding, b.Finding) })
	return sightings
}

// subtract returns the findings whose fingerprint occurs more often than before. Of several with one
// fingerprint, those that look least like an old one are the new ones.
func subtract(now, before []sighting) []Finding {
	type likeness struct{ fingerprint, file, text string }
	for _, likenessOf := range []func(sighting) likeness{
		func(s sighting) likeness { return likeness{s.Fingerprint, s.File, s.text} },
		func(s sighting) likeness { return likeness{s.Fingerprint, "", s.text} },
		func(s sighting) likeness { return likeness{s.Fingerprint, s.File, ""} },
		func(s sighting) likeness { return likeness{s.Fingerprint, "", ""} },
	} {
		without := func(these, those []sighting) []sighting {
			count := map[likeness]int{}
			for _, s := range those {
				count[likenessOf(s)]++
			}
			return slices.DeleteFunc(slices.Clone(these), func(s sighting) bool {
				count[likenessOf(s)]--
				return count[likenessOf(s)] >= 0
			})
		}
		now, before = without(now, before), without(before, now)
	}
	added := make([]Finding, len(now))
	for i, s := range now {
		added[i] = s.Finding
	}
	return added
}
