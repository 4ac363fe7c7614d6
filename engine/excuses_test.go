package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// TestExcuses wants, for each excuse, a case of its name that is right with it and wrong without it.
func TestExcuses(t *testing.T) {
	for _, excuse := range queries.Excuses() {
		t.Run(excuse.Name, func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(filepath.Join("..", "testdata", "excuses", excuse.Name+".txtar"))
			if err != nil {
				t.Fatalf("each excuse needs a case: %v", err)
			}
			s := unpack(t, archive, "")
			checkRule(t, s)
			rows := observeAll(t, s)
			others := slices.DeleteFunc(slices.Clone(queries.Excuses()), func(e queries.Excuse) bool { return e.Name == excuse.Name })
			if with := decide(t, rows, queries.Rules()); slices.Equal(with, decide(t, rows, queries.RulesWith(others))) {
				t.Errorf("the case gives %q without the excuse too; hc why shows which excuses apply to a line", with)
			}
			listed, err := catalog.Shared().Open(rows).Query(t.Context(), excuse.SQL())
			if err != nil || len(listed.Rows) == 0 {
				t.Errorf("the excuse's own query has no row: %v", err)
			}
		})
	}
}

// observeAll takes no shortcut, so that every row is there that any excuse could read.
func observeAll(t *testing.T, s *sample) schema.Source {
	opts := s.options(t, engine.Likely)
	w, err := workspace.Open(workspace.Options{Dir: opts.Dir, Python: opts.Python, Getenv: opts.Getenv}, []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	if s.before != nil {
		earlier, err := w.RewindTo(t.Context(), s.since)
		if err = errors.Join(err, w.Recall(earlier)); err != nil {
			t.Fatal(err)
		}
	}
	return w.Program.Narrow(w.Project.Targets(), nil, nil)
}

// withMisses leaves out the rules that judge no miss among the rows, because planning them is most of a case's time.
func withMisses(t *testing.T, rows schema.Source, rules []queries.Rule) []queries.Rule {
	kinds, err := catalog.Shared().Open(rows).Query(t.Context(), "SELECT DISTINCT kind FROM _misses")
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(slices.Clone(rules), func(rule queries.Rule) bool {
		return rule.OnRequest || len(rule.Misses) > 0 && !slices.ContainsFunc(kinds.Rows, func(row []any) bool {
			return slices.Contains(rule.Misses, schema.MissKind(fmt.Sprint(row[0])))
		})
	})
}

// decide returns the findings that some rules make of the rows, as describe words them.
func decide(t *testing.T, rows schema.Source, rules []queries.Rule) (findings []string) {
	db := catalog.Shared().Open(rows)
	for _, rule := range withMisses(t, rows, rules) {
		result, err := db.Query(t.Context(), rule.SQL)
		if err != nil {
			t.Fatalf("%s: %v", rule.Name, err)
		}
		for _, row := range result.Rows {
			findings = append(findings, fmt.Sprintf("%s:%d: %s (%s): %s", row[1], row[2], row[0], row[8], row[6]))
		}
	}
	slices.Sort(findings)
	return findings
}

// checkShortcuts compares findings with those that come of observing everything.
func checkShortcuts(t *testing.T, rows schema.Source, findings []engine.Finding) {
	var got []string
	for _, f := range findings {
		got = append(got, describe(f))
	}
	slices.Sort(got)
	if want := decide(t, rows, queries.Rules()); !slices.Equal(got, want) {
		t.Errorf("skipping excused lookups gives %q, and observing everything gives %q", got, want)
	}
}

// checkAccounts wants each miss to be a finding, or else to have an excuse that silences it.
func checkAccounts(t *testing.T, rows schema.Source, findings []engine.Finding) {
	db := catalog.Shared().Open(rows)
	query := func(text string) [][]any {
		result, err := db.Query(t.Context(), text)
		if err != nil {
			t.Fatal(err)
		}
		return result.Rows
	}
	left := slices.DeleteFunc(query("SELECT id, kind, file, line, col, name FROM _misses"), func(miss []any) bool {
		return slices.ContainsFunc(findings, func(f engine.Finding) bool {
			return f.Kind == queries.RuleFor(schema.MissKind(fmt.Sprint(miss[1]))) && fmt.Sprintln(f.File, f.Line, f.Col) == fmt.Sprintln(miss[2:5]...)
		})
	})
	// Planning is the cost, so only the excuses that can account for what is left are run.
	for _, excuse := range queries.Excuses() {
		applies := func(miss []any) bool {
			return slices.Contains(excuse.Rules, queries.RuleFor(schema.MissKind(fmt.Sprint(miss[1]))))
		}
		if excuse.Effect != schema.Silence || !slices.ContainsFunc(left, applies) {
			continue
		}
		for _, excused := range query("SELECT miss_id FROM (" + excuse.SQL() + ") excused") {
			left = slices.DeleteFunc(left, func(miss []any) bool { return miss[0] == excused[0] })
		}
	}
	for _, miss := range left {
		t.Errorf("neither reported nor excused: %v", miss[1:])
	}
}
