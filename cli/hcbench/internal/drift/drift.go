// Package drift measures whether an edit lands on the passage that was meant, or on a near twin with another value.
package drift

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed scenarios.txtar
var scenarios []byte

// Verdict is what became of one edit.
type Verdict string

// Verdicts. Refused is for a scenario in which no one passage is meant, and nothing was changed.
const (
	Correct     Verdict = "correct"
	Refused     Verdict = "refused"
	SilentDrift Verdict = "silent_drift"
	WrongSpan   Verdict = "wrong_span"
	NoMatch     Verdict = "no_match"
)

// Outcome is one scenario under both matchers.
type Outcome struct {
	Scenario  string  `json:"scenario"`
	Guarded   Verdict `json:"guarded"`
	Unguarded Verdict `json:"unguarded"`
	// Strategy is the step of the unguarded cascade that matched, or "".
	Strategy string `json:"strategy"`
}

// Scoreboard holds every outcome.
type Scoreboard []Outcome

type span struct{ start, end int }

type scenario struct {
	name, text, find, replace string
	// target and twin are empty where the scenario has none.
	target, twin span
}

func parse(file txtar.File) scenario {
	marked, rest, _ := strings.Cut(string(file.Data), "=== find\n")
	s := scenario{name: file.Name}
	s.find, s.replace, _ = strings.Cut(strings.TrimSuffix(rest, "\n"), "\n=== replace\n")
	marks := map[rune]*int{'«': &s.target.start, '»': &s.target.end, '‹': &s.twin.start, '›': &s.twin.end}
	for _, r := range marked {
		if mark := marks[r]; mark != nil {
			*mark = len(s.text)
		} else {
			s.text += string(r)
		}
	}
	return s
}

// HC runs hc and returns its stdout, whatever its exit status. Linking the engine instead would make hcbench need hc's build tag.
type HC func(ctx context.Context, arguments ...string) ([]byte, error)

// Run makes each scenario's edit with hc, in a file in an empty folder, and with the unguarded cascade.
func Run(ctx context.Context, hc HC, folder string) (board Scoreboard, err error) {
	for _, file := range txtar.Parse(scenarios).Files {
		s := parse(file)
		guarded, err := s.edit(ctx, hc, folder)
		if err != nil {
			return nil, err
		}
		outcome, unguarded := Outcome{Scenario: strings.TrimSuffix(s.name, filepath.Ext(s.name))}, s.text
		var found span
		if outcome.Strategy, found = cascade(s.text, s.find); outcome.Strategy != "" {
			unguarded = s.text[:found.start] + s.replace + s.text[found.end:]
		}
		if outcome.Guarded, err = s.judge(ctx, hc, folder, guarded); err != nil {
			return nil, err
		}
		if outcome.Unguarded, err = s.judge(ctx, hc, folder, unguarded); err != nil {
			return nil, err
		}
		board = append(board, outcome)
	}
	return board, nil
}

func (s scenario) edit(ctx context.Context, hc HC, folder string) (string, error) {
	path := filepath.Join(folder, s.name)
	if err := os.WriteFile(path, []byte(s.text), 0o644); err != nil {
		return "", err
	}
	// An edit and a refusal both give JSON, and any other failure gives none.
	if answer, err := hc(ctx, "edit", path, "--root", folder, "--find="+s.find, "--replace="+s.replace, "--format=json"); err != nil || !json.Valid(answer) {
		return "", errors.Join(fmt.Errorf("hc edit gave no answer for %s", s.name), err)
	}
	edited, err := os.ReadFile(path)
	return string(edited), errors.Join(err, os.Remove(path))
}

// judge looks only at the text that a matcher left.
func (s scenario) judge(ctx context.Context, hc HC, folder, edited string) (Verdict, error) {
	meant := s.target.end > 0
	switch {
	case edited == s.text && meant:
		return NoMatch, nil
	case edited == s.text:
		return Refused, nil
	case !meant || !strings.Contains(edited, s.text[s.twin.start:s.twin.end]):
		return SilentDrift, nil
	}
	rest, before := strings.CutPrefix(edited, s.text[:s.target.start])
	landed, after := strings.CutSuffix(rest, s.text[s.target.end:])
	if !before || !after || !slices.Equal(strings.Fields(landed), strings.Fields(s.replace)) {
		return WrongSpan, nil
	}
	if filepath.Ext(s.name) != ".py" {
		return Correct, nil
	}
	path := filepath.Join(folder, s.name)
	if err := os.WriteFile(path, []byte(edited), 0o644); err != nil {
		return "", err
	}
	var faults []any
	answer, err := hc(ctx, "query", "--root", folder, "--format=json", "SELECT line FROM syntax_error WHERE confidence <> 'likely'")
	if err = errors.Join(err, json.Unmarshal(answer, &faults), os.Remove(path)); err != nil || len(faults) > 0 {
		return WrongSpan, err
	}
	return Correct, nil
}

// Count returns how often each matcher got a verdict.
func (b Scoreboard) Count(verdict Verdict) (guarded, unguarded int) {
	for _, outcome := range b {
		if outcome.Guarded == verdict {
			guarded++
		}
		if outcome.Unguarded == verdict {
			unguarded++
		}
	}
	return guarded, unguarded
}

// Err names the first scenario that hc got wrong.
func (b Scoreboard) Err() error {
	for _, outcome := range b {
		if outcome.Guarded != Correct && outcome.Guarded != Refused {
			return fmt.Errorf("the guarded edit of %s gave %s", outcome.Scenario, outcome.Guarded)
		}
	}
	return nil
}

func (b Scoreboard) String() string {
	rows := []string{"scenario\tguarded\tunguarded\tits strategy"}
	for _, o := range b {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s", o.Scenario, o.Guarded, o.Unguarded, o.Strategy))
	}
	rows = append(rows, "", "verdict\tguarded\tunguarded")
	for _, verdict := range []Verdict{Correct, Refused, SilentDrift, WrongSpan, NoMatch} {
		guarded, unguarded := b.Count(verdict)
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d", verdict, guarded, unguarded))
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(rows, "\n")) // a Builder does not fail
	_ = table.Flush()
	return text.String()
}
