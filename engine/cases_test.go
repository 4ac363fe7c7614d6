package engine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/queries"
)

func TestCases(t *testing.T) {
	forEachArchive(t, "cases/silent", "", checkCase)
	forEachArchive(t, "cases/caught", "", checkCase)
}

func realEnvironment(t *testing.T) string {
	python := os.Getenv("HC_TEST_ENV")
	if python == "" {
		const why = "HC_TEST_ENV does not name a Python environment with the packages in .ci/packages.txt"
		if os.Getenv("CI") == "true" {
			t.Fatal(why)
		}
		t.Skip(why)
	}
	return python
}

func TestLibraryCases(t *testing.T) {
	python := realEnvironment(t)
	forEachArchive(t, "cases-libraries/silent", python, checkCase)
	forEachArchive(t, "cases-libraries/caught", python, checkCase)
	forEachArchive(t, "cases-libraries/rules", python, checkRule)
}

func TestRules(t *testing.T) { forEachArchive(t, "rules", "", checkRule) }

func forEachArchive(t *testing.T, folder, python string, check func(*testing.T, *sample)) {
	paths, err := filepath.Glob(filepath.Join("..", "testdata", folder, "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives in testdata/%s: %v", folder, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(folder)+"/"+strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s := unpack(t, archive, python)
			if strings.HasSuffix(folder, "caught") && len(s.markers) == 0 {
				t.Fatal("the case has no marker")
			}
			check(t, s)
		})
	}
}

// checkCase wants the marked finding at the default confidence, and none on an unmarked line.
func checkCase(t *testing.T, s *sample) {
	report := verify(t, s.options(t, engine.High), ".")
	for _, m := range s.markers {
		if !slices.ContainsFunc(report.Findings, m.matches) {
			t.Errorf("missed %s %s at %s:%d", m.kind, m.symbol, m.file, m.line)
		}
	}
	for _, f := range report.Findings {
		if !slices.ContainsFunc(s.markers, func(m marker) bool { return m.matches(f) || m.file == f.File && m.line == f.Line }) {
			t.Errorf("false alarm: %s", describe(f))
		}
	}
	if skipped := report.Summary.NotChecked; len(skipped) > 0 || report.Summary.FilesChecked == 0 {
		t.Errorf("checked %d files, and not %v", report.Summary.FilesChecked, skipped)
	}
	checkInvariants(t, s, s.sources)
}

// checkRule wants one finding for each marker, and no other at any confidence.
func checkRule(t *testing.T, s *sample) {
	report := verify(t, s.options(t, engine.Likely), ".")
	checkMarkers(t, s, report.Findings)
	checkInvariants(t, s, report.Files)
}

func checkMarkers(t *testing.T, s *sample, findings []engine.Finding) {
	left := slices.Clone(findings)
	for _, m := range s.markers {
		i := slices.IndexFunc(left, func(f engine.Finding) bool { return m.matches(f) && f.Symbol == m.symbol })
		if i < 0 {
			i = slices.IndexFunc(left, m.matches)
		}
		if i < 0 {
			t.Errorf("missed %s %s at %s:%d (likely: %t)", m.kind, m.symbol, m.file, m.line, m.likely)
		} else {
			left = slices.Delete(left, i, i+1)
		}
	}
	for _, f := range left {
		t.Errorf("false alarm: %s", describe(f))
	}
}

// checkInvariants compares the ways of reaching a project's findings.
func checkInvariants(t *testing.T, s *sample, files []string) {
	warm := s.options(t, engine.Likely)
	all := verify(t, warm, ".")
	serial := s.options(t, engine.Likely)
	serial.Workers = 1
	if alone := verify(t, serial, "."); !reflect.DeepEqual(alone, all) {
		t.Errorf("one worker and many differ:\n%s\n%s", asJSON(t, alone), asJSON(t, all))
	}
	sure := only(all.Findings, func(f engine.Finding) bool { return f.Confidence != engine.Likely })
	sameFindings(t, "at the default confidence", verify(t, s.options(t, engine.High), ".").Findings, sure)
	for _, file := range files {
		inFile := func(f engine.Finding) bool { return f.File == file }
		sameFindings(t, file+" alone and cold", verify(t, s.options(t, engine.High), file).Findings, only(sure, inFile))
		sameFindings(t, file+" alone and warm", verify(t, warm, file).Findings, only(all.Findings, inFile))
	}
	observed := observeAll(t, s)
	checkShortcuts(t, observed, all.Findings)
	checkAccounts(t, observed, all.Findings)
	for i := range all.Findings {
		all.Findings[i].InCell = engine.InCell{} // in SQL, source_lines has it
	}
	sameFindings(t, "the rules' views", queryFindings(t, s.options(t, engine.Likely), withMisses(t, observed, queries.Rules())), all.Findings)
}

func queryFindings(t *testing.T, opts engine.Options, rules []queries.Rule) []engine.Finding {
	var kinds []string
	for _, rule := range rules {
		kinds = append(kinds, rule.Name)
	}
	result, err := engine.Query(t.Context(), opts, queries.Union(kinds))
	if err != nil {
		t.Fatal(err)
	}
	var objects []map[string]any
	for _, row := range result.Rows {
		object := map[string]any{}
		for i, name := range result.Columns {
			object[name] = row[i]
		}
		objects = append(objects, object)
	}
	var findings []engine.Finding
	if err := json.Unmarshal([]byte(asJSON(t, objects)), &findings); err != nil {
		t.Fatal(err)
	}
	return findings
}

func only(findings []engine.Finding, keep func(engine.Finding) bool) []engine.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f engine.Finding) bool { return !keep(f) })
}

func sameFindings(t *testing.T, what string, got, want []engine.Finding) {
	t.Helper()
	lines := func(findings []engine.Finding) string {
		var lines []string
		for _, f := range findings {
			lines = append(lines, asJSON(t, f))
		}
		slices.Sort(lines)
		return strings.Join(lines, "\n")
	}
	if lines(got) != lines(want) {
		t.Errorf("%s:\n%s\nbut the whole project gives:\n%s", what, lines(got), lines(want))
	}
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func describe(f engine.Finding) string {
	return fmt.Sprintf("%s:%d: %s (%s): %s", f.File, f.Line, f.Kind, f.Confidence, f.Message)
}
