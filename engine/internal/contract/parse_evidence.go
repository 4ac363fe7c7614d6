package contract

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/extract/evidence"
)

var evidenceKeys = []string{"cwd", "report", "may_go", "new_tests_fail", "coverage", "min_changed_coverage"}

// parseEvidence reads where a check runs, and what it reports.
func (check *Check) parseEvidence(node canon.Node) {
	oneOf := func(key string, values ...string) string {
		value := node.Get(key).Text()
		if node.Get(key).Value != nil && !slices.Contains(values, value) {
			node.Get(key).Refuse("unknown value %.60q; %s", value, canon.Suggest(value, values))
		}
		return value
	}
	check.Cwd, check.MayGo, check.MinChangedCoverage = node.Get("cwd").Text(), node.Get("may_go").Texts(), node.Get("min_changed_coverage").Int()
	check.Report, check.NewTestsFail = oneOf("report", evidence.JUnit, evidence.GoTest), oneOf("new_tests_fail", "any", "all")
	check.Coverage = oneOf("coverage", evidence.CoveragePy, evidence.Cobertura, evidence.LCOV)
	command := strings.Join(check.Command, " ")
	for _, rule := range []struct {
		key    string
		holds  bool
		demand string
	}{
		{"cwd", check.Query == "" && filepath.IsLocal(check.Cwd) && !strings.Contains(check.Cwd, "\x00"), "must be a folder below the root, for a command to run in"},
		{"report", !check.Human && strings.Contains(command, reportWord), "needs a command that is run, with " + reportWord + " where the report's path goes"},
		{"coverage", !check.Human && strings.Contains(command, coverageWord), "needs a command that is run, with " + coverageWord + " where the file's path goes"},
		{"may_go", check.Report != "", "needs a report"},
		{"new_tests_fail", check.Report != "", "needs a report"},
		{"min_changed_coverage", check.Coverage != "" && check.MinChangedCoverage >= 0 && check.MinChangedCoverage <= 100, "must be a percentage, and needs coverage"},
	} {
		if node.Get(rule.key).Value != nil && !rule.holds {
			node.Get(rule.key).Refuse("%s", rule.demand)
		}
	}
}

// needsSources reports whether the contract compares the work with the sealed code.
func (t *Terms) needsSources() bool {
	return slices.ContainsFunc(t.DoneWhen, func(check Check) bool { return check.Report != "" || check.Coverage != "" }) ||
		slices.ContainsFunc(t.Constraints, func(constraint Constraint) bool { return constraint.Kind == testsOnlyGrow })
}

// format is the oldest that can hold the terms, so that older programs go on judging what they can. It is also the verdict's version.
func (t *Terms) format() int {
	if t.needsSources() || slices.ContainsFunc(t.DoneWhen, func(check Check) bool { return check.Cwd != "" }) ||
		slices.ContainsFunc(t.Constraints, func(constraint Constraint) bool { return constraint.Kind == pathsAbsent }) {
		return 2
	}
	return 1
}
