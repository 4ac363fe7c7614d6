package contract

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/evidence"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/schema"
)

// Words of a command that stand for private files.
const (
	reportWord   = "{report}"
	coverageWord = "{coverage}"
	recorderWord = "{record_unittest}"
)

// testRun is what a verdict stores of a check's report and coverage. With the seal, it gives every test's outcome.
type testRun struct {
	// Each problem says why that part could not be observed.
	ReportProblem   string `json:"report_problem,omitempty"`
	CoverageProblem string `json:"coverage_problem,omitempty"`
	ScratchProblem  string `json:"scratch_problem,omitempty"`
	// Tests has the outcomes that differ from the seal, and "" for a test that is missing.
	Tests evidence.Tests `json:"tests,omitempty"`
	// OnSealedCode has those of the new tests, if they were tried there.
	OnSealedCode evidence.Tests `json:"on_sealed_code,omitempty"`
	// Ran and NotRun have the changed lines of application code, by file.
	Ran    map[string][]int `json:"ran,omitempty"`
	NotRun map[string][]int `json:"not_run,omitempty"`
}

// reports is what one run of a command left behind.
type reports struct {
	item                  Item
	output                string
	tests                 evidence.Tests
	coverage              evidence.Coverage
	testsErr, coverageErr error
}

// runReporting runs a check in a root, with fresh paths for its reports.
func (o *observer) runReporting(ctx context.Context, check Check, root string, environment ...string) (r reports) {
	private, err := os.MkdirTemp("", "hc-check-")
	if err == nil {
		defer func() { _ = os.RemoveAll(private) }()
		err = os.WriteFile(filepath.Join(private, "record_unittest.py"), evidence.UnittestRecorder, 0o600)
	}
	if err != nil {
		return reports{item: Item{Detail: "could not run: " + err.Error()}}
	}
	report, coverage := filepath.Join(private, "report.xml"), filepath.Join(private, "coverage")
	paths := strings.NewReplacer(reportWord, report, coverageWord, coverage, recorderWord, filepath.Join(private, "record_unittest.py"))
	check.Command = slices.Clone(check.Command)
	for i, word := range check.Command {
		check.Command[i] = paths.Replace(word)
	}
	r.item, r.output = o.runCommand(ctx, check, root, environment)
	if check.Report != "" {
		r.tests, r.testsErr = evidence.ReadTests(check.Report, report)
		// A case that is named after a file is the same case in a worktree, or in the scratch copy.
		for _, id := range slices.Collect(maps.Keys(r.tests)) {
			if sealedID := strings.ReplaceAll(id, root+"/", o.contract.HC.Root+"/"); sealedID != id {
				r.tests[sealedID] = r.tests[id]
				delete(r.tests, id)
			}
		}
	}
	if check.Coverage != "" {
		r.coverage, r.coverageErr = evidence.ReadCoverage(check.Coverage, coverage, root, filepath.Join(root, check.Cwd))
	}
	return r
}

// sealTests runs each check that has a report.
func (mgr Manager) sealTests(ctx context.Context, c *sealed) (notices []string, err error) {
	o := &observer{Manager: mgr, contract: c, root: c.HC.Root, timeout: DefaultTimeout, inherited: mgr.Environment}
	o.prepare()
	defer o.stopAll()
	c.HC.Tests = map[string]evidence.Tests{}
	for i, check := range c.DoneWhen {
		if check.Report == "" {
			continue
		}
		r := o.runReporting(ctx, check, o.root)
		switch output := strings.TrimSpace(cmp.Or(r.output, r.item.Detail)); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !r.item.Ran:
			return nil, ledger.Refuse("suite_cannot_start", "done_when[%d] (%s): %s", i, check.ID, r.item.Detail)
		case r.testsErr != nil:
			return nil, ledger.Refuse("suite_cannot_start", "done_when[%d] (%s) exited %d, and its report cannot be read: %v. It printed: %s",
				i, check.ID, *r.item.ExitCode, r.testsErr, ending(output, longestDetail))
		case r.coverageErr != nil:
			notices = append(notices, "check "+check.ID+" gave no coverage to read: "+r.coverageErr.Error())
		}
		ids := slices.Sorted(maps.Keys(r.tests))
		for _, pattern := range check.MayGo {
			if len(ids) > 0 && !slices.ContainsFunc(ids, func(id string) bool { return namesTest(pattern, id) }) {
				return nil, ledger.Refuse("bad_field", "done_when[%d].may_go: %.200q names no test; their ids are like %q", i, pattern, ids[0])
			}
		}
		c.HC.Tests[check.ID], notices = r.tests, append(notices, "check "+check.ID+" was run: "+tally(r.tests))
	}
	return notices, nil
}

func tally(tests evidence.Tests) string {
	counts, parts := map[schema.Outcome]int{}, []string{counted(len(tests), "test")}
	for _, outcome := range tests {
		counts[outcome]++
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, plain(counts[outcome])+" "+string(outcome))
	}
	return strings.Join(parts, ", ")
}

// runTests runs a check that has a report or coverage.
func (o *observer) runTests(ctx context.Context, check Check) (Item, string) {
	r, run, sealed := o.runReporting(ctx, check, o.root), &testRun{Tests: evidence.Tests{}}, o.contract.HC.Tests[check.ID]
	if !r.item.Ran {
		return r.item, r.output
	}
	o.seen.HC.Runs[check.ID] = run
	if r.testsErr != nil {
		run.ReportProblem = cut(r.testsErr.Error(), longestDetail)
	} else if check.Report != "" {
		r.tests.Renumber(sealed)
		for id, outcome := range sealed {
			if r.tests[id] == "" && outcome == schema.TestNotLoaded && r.tests.LoadedTests(id) {
				run.Tests[id] = schema.TestLoaded
			} else if r.tests[id] == "" {
				run.Tests[id] = ""
			}
		}
		for id, outcome := range r.tests {
			if sealed[id] != outcome {
				run.Tests[id] = outcome
			}
		}
	}
	if r.coverageErr != nil {
		run.CoverageProblem = cut(r.coverageErr.Error(), longestDetail)
	} else if check.Coverage != "" {
		o.noteCoverage(run, check, r.coverage)
	}
	if added := addedTests(sealed, run.Tests); check.NewTestsFail != "" && len(added) > 0 && o.sealedCode != nil {
		o.tryOnSealedCode(ctx, run, check, added)
	}
	return r.item, r.output
}

// addedTests leaves out those of a file that was there at sealing, but did not load.
func addedTests(sealed, changed evidence.Tests) (added []string) {
	for id := range changed {
		isOld := sealed[id] != ""
		for i := range len(id) {
			isOld = isOld || id[i] == '.' && sealed[id[:i]] == schema.TestNotLoaded
		}
		if !isOld {
			added = append(added, id)
		}
	}
	slices.Sort(added)
	return added
}

func (o *observer) noteCoverage(run *testRun, check Check, coverage evidence.Coverage) {
	run.Ran, run.NotRun = map[string][]int{}, map[string][]int{}
	for _, change := range o.changes {
		if o.contract.isTest(change.File) || !(observe.Pattern{Base: path.Clean(check.Cwd)}).Covers(change.File) {
			continue
		}
		ran := coverage.Ran(change)
		for _, line := range slices.Sorted(maps.Keys(ran)) {
			if ran[line] {
				run.Ran[change.File] = append(run.Ran[change.File], line)
			} else {
				run.NotRun[change.File] = append(run.NotRun[change.File], line)
			}
		}
	}
}

func (o *observer) tryOnSealedCode(ctx context.Context, run *testRun, check Check, added []string) {
	scratch, err := os.MkdirTemp("", "hc-sealed-")
	if err == nil {
		defer func() { _ = os.RemoveAll(scratch) }()
		err = o.writeScratch(scratch)
	}
	if err != nil {
		run.ScratchProblem = cut(err.Error(), longestDetail)
		return
	}
	r := o.runReporting(ctx, check, scratch, "PYTHONPATH="+o.pathInto(scratch))
	if !r.item.Ran {
		run.ScratchProblem = r.item.Detail
		return
	} else if r.testsErr != nil {
		run.ScratchProblem = cut("its report cannot be read: "+r.testsErr.Error()+"; "+r.item.Detail, longestDetail)
		return
	}
	// A test that needs a name which the sealed code lacks fails by not loading.
	missing := schema.Outcome("")
	if slices.Contains(slices.Collect(maps.Values(r.tests)), schema.TestNotLoaded) {
		missing = schema.TestNotLoaded
	}
	run.OnSealedCode = evidence.Tests{}
	for _, id := range added {
		run.OnSealedCode[id] = cmp.Or(r.tests[id], missing)
	}
}

// pathInto returns a PYTHONPATH that puts a copy's packages before the project's, which may be installed as editable.
func (o *observer) pathInto(scratch string) string {
	var folders []string
	for _, folder := range filepath.SplitList(observe.Lookup(o.Environment, "PYTHONPATH")) {
		folders = append(folders, move{from: o.root, to: scratch}.respell(folder, true))
	}
	for _, file := range slices.Sorted(maps.Keys(o.sealedCode)) {
		if name := path.Base(file); name == "pyproject.toml" || name == "setup.py" {
			folders = append(folders, filepath.Join(scratch, path.Dir(file), "src"), filepath.Join(scratch, path.Dir(file)))
		}
	}
	return strings.Join(folders, string(os.PathListSeparator))
}
