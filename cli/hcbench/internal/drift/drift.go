// Package drift measures whether an edit lands on the passage that was meant, or on a near twin with another value.
package drift

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hc/hc/engine"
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

// Board holds every outcome.
type Board []Outcome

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

// Run makes each scenario's edit with hc, in a file in an empty folder, and with the unguarded cascade.
func Run(ctx context.Context, folder string) (board Board, err error) {
	for _, file := range txtar.Parse(scenarios).Files {
		s := parse(file)
		guarded, err := s.edit(ctx, folder)
		if err != nil {
			return nil, err
		}
		outcome, unguarded := Outcome{Scenario: strings.TrimSuffix(s.name, filepath.Ext(s.name))}, s.text
		var found span
		if outcome.Strategy, found = cascade(s.text, s.find); outcome.Strategy != "" {
			unguarded = s.text[:found.start] + s.replace + s.text[found.end:]
		}
		if outcome.Guarded, err = s.judge(ctx, folder, guarded); err != nil {
			return nil, err
		}
		if outcome.Unguarded, err = s.judge(ctx, folder, unguarded); err != nil {
			return nil, err
		}
		board = append(board, outcome)
	}
	return board, nil
}

func (s scenario) edit(ctx context.Context, folder string) (string, error) {
	path := filepath.Join(folder, s.name)
	if err := os.WriteFile(path, []byte(s.text), 0o644); err != nil {
		return "", err
	}
	_, err := engine.Edit(ctx, engine.Options{Root: folder}, engine.EditOptions{File: path, Find: s.find, Replace: s.replace})
	if _, refused := errors.AsType[*engine.EditRefusal](err); err != nil && !refused {
		return "", err
	}
	edited, err := os.ReadFile(path)
	return string(edited), errors.Join(err, os.Remove(path))
}

// judge looks only at the text that a matcher left.
func (s scenario) judge(ctx context.Context, folder, edited string) (Verdict, error) {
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
	report, err := new(engine.Verifier).Verify(ctx, engine.Options{Root: folder}, filepath.Join(folder, s.name), []byte(edited))
	if err != nil || report.Summary.ByKind["syntax_error"] > 0 {
		return WrongSpan, err
	}
	return Correct, nil
}

// Count returns how often each matcher got a verdict.
func (b Board) Count(verdict Verdict) (guarded, unguarded int) {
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
func (b Board) Err() error {
	for _, outcome := range b {
		if outcome.Guarded != Correct && outcome.Guarded != Refused {
			return fmt.Errorf("the guarded edit of %s gave %s", outcome.Scenario, outcome.Guarded)
		}
	}
	return nil
}

func (b Board) String() string {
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
