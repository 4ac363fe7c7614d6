package accuracy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/plant"
)

// Baseline is the committed score of hc on one package.
type Baseline struct {
	Package          string     `json:"package"`
	Seed             string     `json:"seed"`
	Inventions       int        `json:"inventions"`
	Caught           int        `json:"caught"`
	CaughtWithLikely int        `json:"caught_with_likely"`
	LikelyAlarms     int        `json:"likely_alarms"` // those that only row hc+likely raises
	Bugs             []KnownBug `json:"bugs"`
}

// KnownBug is an alarm that is right.
type KnownBug struct {
	plant.Place
	Message string `json:"message"`
	Reason  string `json:"reason"` // how running the code shows the bug
}

// ReadBaseline rejects unknown keys, since a misspelt figure would read as 0 and let anything pass.
func ReadBaseline(path string) (Baseline, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return Baseline{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	var baseline Baseline
	if err := decoder.Decode(&baseline); err != nil {
		return Baseline{}, fmt.Errorf("%s: %w", path, err)
	}
	return baseline, nil
}

// Write saves the baseline.
func (b Baseline) Write(path string) error {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(b); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}

// Updated returns the baseline that describes the board. Known bugs keep their reasons; new alarms have none.
func (b Baseline) Updated(board *Scoreboard) Baseline {
	sure, likely := board.row(checker.HC), board.row(checker.HCLikely)
	updated := Baseline{
		Package: b.Package, Seed: b.Seed, Inventions: board.Inventions, Bugs: []KnownBug{},
		Caught: sure.Caught, CaughtWithLikely: likely.Caught, LikelyAlarms: likely.AlarmCount - sure.AlarmCount,
	}
	for _, alarm := range sure.Alarms {
		bug := KnownBug{Place: alarm.Place, Message: alarm.Message}
		if i := slices.IndexFunc(b.Bugs, func(known KnownBug) bool { return known.Place == alarm.Place }); i >= 0 {
			bug.Reason = b.Bugs[i].Reason
		}
		updated.Bugs = append(updated.Bugs, bug)
	}
	return updated
}

// Failures lists the ways in which the board falls short of the baseline.
func (b Baseline) Failures(board *Scoreboard) []string {
	now, failures := b.Updated(board), []string{}
	failIf := func(failed bool, format string, args ...any) {
		if failed {
			failures = append(failures, fmt.Sprintf(format, args...))
		}
	}
	for _, bug := range now.Bugs {
		failIf(strings.TrimSpace(bug.Reason) == "", "an alarm has no reason in the baseline: %s: %s", bug.Place, bug.Message)
	}
	failIf(now.Inventions != b.Inventions, "%d inventions were planted, but the baseline is for %d: is %s at its pinned version?",
		now.Inventions, b.Inventions, b.Package)
	failIf(now.Caught < b.Caught, "hc caught %d inventions, down from %d", now.Caught, b.Caught)
	failIf(now.CaughtWithLikely < b.CaughtWithLikely, "hc+likely caught %d inventions, down from %d",
		now.CaughtWithLikely, b.CaughtWithLikely)
	failIf(now.LikelyAlarms > b.LikelyAlarms, "%d alarms of confidence likely, up from %d", now.LikelyAlarms, b.LikelyAlarms)
	return failures
}
