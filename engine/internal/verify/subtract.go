package verify

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// occurrence is a finding with the text of its line, which tells apart those of one fingerprint.
type occurrence struct {
	Finding
	text string
}

func occurrences(w *workspace.Workspace, findings []Finding) []occurrence {
	lines := map[string][]string{}
	occurrences := make([]occurrence, len(findings))
	for i, finding := range findings {
		if lines[finding.File] == nil {
			text := w.Project.Text(project.File{Path: filepath.Join(w.Project.Root, finding.File)})
			lines[finding.File] = strings.Split(text, "\n")
		}
		if occurrences[i].Finding = finding; finding.Line <= len(lines[finding.File]) {
			occurrences[i].text = strings.TrimSpace(lines[finding.File][finding.Line-1])
		}
	}
	slices.SortFunc(occurrences, func(a, b occurrence) int { return CompareFindings(a.Finding, b.Finding) })
	return occurrences
}

// withoutUntouched drops the findings that stand at the same place of an unchanged file on both sides. subtract would pair them
// first of all, but needs their files' text for that.
func withoutUntouched(now, before []Finding, isChanged func(rel string) bool) (_, _ []Finding) {
	type key struct {
		fingerprint string
		fileLine
	}
	surplus := map[key]int{}
	for _, f := range now {
		surplus[key{f.Fingerprint, fileLine{f.File, f.Line}}]++
	}
	for _, f := range before {
		surplus[key{f.Fingerprint, fileLine{f.File, f.Line}}]--
	}
	differs := map[string]bool{}
	for at, count := range surplus {
		differs[at.file] = differs[at.file] || count != 0 || isChanged(at.file)
	}
	isUntouched := func(f Finding) bool { return !differs[f.File] }
	return slices.DeleteFunc(slices.Clone(now), isUntouched), slices.DeleteFunc(slices.Clone(before), isUntouched)
}

// subtract returns the findings whose fingerprint occurs more often than before. Of several with one
// fingerprint, those that look least like an old one are the new ones.
func subtract(now, before []occurrence) []Finding {
	type key struct{ fingerprint, file, text string }
	for _, keyOf := range []func(occurrence) key{
		func(s occurrence) key { return key{s.Fingerprint, s.File, s.text} },
		func(s occurrence) key { return key{s.Fingerprint, "", s.text} },
		func(s occurrence) key { return key{s.Fingerprint, s.File, ""} },
		func(s occurrence) key { return key{s.Fingerprint, "", ""} },
	} {
		without := func(these, those []occurrence) []occurrence {
			count := map[key]int{}
			for _, s := range those {
				count[keyOf(s)]++
			}
			return slices.DeleteFunc(slices.Clone(these), func(s occurrence) bool {
				count[keyOf(s)]--
				return count[keyOf(s)] >= 0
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
