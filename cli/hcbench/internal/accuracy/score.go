// Package accuracy scores tools by the planted inventions they catch and the alarms they raise on released code.
package accuracy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/plant"
)

// Row is one tool's score.
type Row struct {
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	Caught       int               `json:"caught"`
	CaughtByKind map[string]int    `json:"caught_by_kind"`
	AlarmCount   int               `json:"alarms"`
	Absent       int               `json:"absent"` // reported imports of packages that are not installed
	Alarms       []checker.Report  `json:"-"`      // one a line
	Misses       []plant.Invention `json:"-"`
}

// add scores one package, from the tool's reports on it as released and as planted.
func (r *Row) add(survey plant.Result, released, planted []checker.Report) error {
	before, after := byPlace(released), byPlace(planted)
	r.addAlarms(before, survey.Absent)

	if r.CaughtByKind == nil {
		r.CaughtByKind = map[string]int{}
	}
	caught, recognised := map[string]int{}, map[string]bool{}
	for _, invention := range survey.Inventions {
		reports := after[invention.Place]
		if !saysMore(before[invention.Place], reports) {
			r.Misses = append(r.Misses, invention)
			continue
		}
		r.Caught++
		r.CaughtByKind[invention.Kind]++
		caught[invention.Kind]++
		recognised[invention.Kind] = recognised[invention.Kind] || slices.ContainsFunc(reports, isAlarm)
	}
	return checkRecognised(r.Name, caught, recognised)
}

func (r *Row) addAlarms(released map[plant.Place][]checker.Report, absent []plant.Place) {
	for _, place := range slices.SortedFunc(maps.Keys(released), comparePlaces) {
		if slices.Contains(absent, place) {
			r.Absent++
		} else if i := slices.IndexFunc(released[place], isAlarm); i >= 0 {
			r.Alarms = append(r.Alarms, released[place][i])
			r.AlarmCount++
		}
	}
}

// checkRecognised notices a peer that has renamed its rules, and so would seem to raise no alarms:
// the reports that catch inventions are the very ones that count as alarms on released code.
func checkRecognised(tool string, caught map[string]int, recognised map[string]bool) error {
	const enoughToTell = 10
	for _, kind := range plant.Kinds() {
		if caught[kind] >= enoughToTell && !recognised[kind] {
			return fmt.Errorf("%s caught %d inventions of kind %s, none under a rule that counts as an alarm: "+
				"this version's rule names are missing from peers.go", tool, caught[kind], kind)
		}
	}
	return nil
}

// saysMore tells whether a line has more reports than before, or one that is worded differently.
func saysMore(before, after []checker.Report) bool {
	return len(after) > len(before) || slices.ContainsFunc(after, func(now checker.Report) bool {
		return !slices.ContainsFunc(before, func(then checker.Report) bool { return then.Message == now.Message })
	})
}

func byPlace(reports []checker.Report) map[plant.Place][]checker.Report {
	grouped := map[plant.Place][]checker.Report{}
	for _, report := range reports {
		grouped[report.Place] = append(grouped[report.Place], report)
	}
	return grouped
}

func isAlarm(report checker.Report) bool { return report.Alarm }

func comparePlaces(a, b plant.Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}
