package contract

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/extract/evidence"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// sighting is one look at the work, whose tests and lines become rows only when a query asks.
type sighting struct {
	seq      int
	contract *sealed
	runs     map[string]*testRun
}

func (t *Tables) add(seq int, c *sealed, seen *observations) {
	t.observations = append(t.observations, c.observationRows(seq, seen)...)
	if seen.HC != nil && c.HC != nil && len(seen.HC.Runs) > 0 {
		t.sightings = append(t.sightings, sighting{seq, c, seen.HC.Runs})
	}
}

func (check Check) mayGo(test string) bool {
	return slices.ContainsFunc(check.MayGo, func(pattern string) bool { return namesTest(pattern, test) })
}

// namesTest lets a test's name stand for each of its cases.
func namesTest(pattern, test string) bool {
	name, _, _ := strings.Cut(test, "[")
	return python.Matches(pattern, test) || python.Matches(pattern, name)
}

// isFreeToGo reports whether a sign is about a test that the contract lets go.
func (c *sealed) isFreeToGo(sign evidence.Sign) bool {
	if sign.Kind != schema.SignTestGone && sign.Kind != schema.SignTestChanged || sign.Name == "" {
		return false
	}
	free := false
	for _, check := range c.DoneWhen {
		for id := range c.HC.Tests[check.ID] {
			if len(check.MayGo) == 0 {
				break
			}
			if name, _, _ := strings.Cut(id, "["); strings.Contains("."+name+".", "."+sign.Name+".") {
				free = free || check.mayGo(id)
			}
		}
	}
	return free
}

func (s sighting) testResults() (rows []schema.TestResult) {
	for _, check := range s.contract.DoneWhen {
		run, sealed := s.runs[check.ID], s.contract.HC.Tests[check.ID]
		if run == nil || run.ReportProblem != "" {
			continue
		}
		now, added := evidence.Tests{}, addedTests(sealed, run.Tests)
		maps.Copy(now, sealed)
		maps.Copy(now, run.Tests)
		for _, id := range slices.Sorted(maps.Keys(now)) {
			_, isNew := slices.BinarySearch(added, id)
			rows = append(rows, schema.TestResult{
				VerdictSeq: s.seq, TaskID: s.contract.TaskID, CheckID: check.ID, Test: id, Sealed: sealed[id], Outcome: now[id],
				IsNew: isNew, OnSealedCode: run.OnSealedCode[id], MayGo: check.mayGo(id),
			})
		}
	}
	return rows
}

func (s sighting) executedLines() (rows []schema.ExecutedLine) {
	for _, check := range s.contract.DoneWhen {
		run := cmp.Or(s.runs[check.ID], &testRun{})
		for i, lines := range []map[string][]int{run.Ran, run.NotRun} {
			for _, file := range slices.Sorted(maps.Keys(lines)) {
				for _, line := range lines[file] {
					rows = append(rows, schema.ExecutedLine{VerdictSeq: s.seq, TaskID: s.contract.TaskID, CheckID: check.ID, File: file, Line: line, Executed: i == 0})
				}
			}
		}
	}
	return rows
}

func rowsOf[Row any](sightings []sighting, of func(sighting) []Row) (rows []Row) {
	for _, s := range sightings {
		rows = append(rows, of(s)...)
	}
	return rows
}

// reportRows says what a check asks of its reports, and whether they could be read.
func (check Check) reportRows(seen *observations) (rows []schema.Observation) {
	run := &testRun{ReportProblem: "none was read", CoverageProblem: "none was read"}
	if seen.HC != nil && seen.HC.Runs[check.ID] != nil {
		run = seen.HC.Runs[check.ID]
	}
	add := func(kind, problem, expect string, sealed int) {
		rows = append(rows, schema.Observation{Kind: kind, Subject: check.ID, Ran: problem == "", Detail: problem, Expect: expect, Sealed: strconv.Itoa(sealed), Reason: check.Reason})
	}
	if check.Report != "" {
		add("report", run.ReportProblem, "", check.ExpectExit)
	}
	if check.Coverage != "" {
		add("coverage", run.CoverageProblem, "", check.MinChangedCoverage)
	}
	if check.NewTestsFail != "" && run.ReportProblem == "" && seen.HC.SourcesProblem == "" {
		add("new tests", run.ScratchProblem, check.NewTestsFail, 0)
	}
	return rows
}

func (c *sealed) signRows(seen *observations) (rows []schema.Observation) {
	if c.HC == nil || c.HC.Sources == "" {
		return nil
	}
	stored := cmp.Or(seen.HC, &extraObservations{SourcesProblem: "it was not read"})
	rows = []schema.Observation{{Kind: "sealed code", Subject: c.HC.Sources, Ran: stored.SourcesProblem == "", Detail: stored.SourcesProblem}}
	for _, sign := range stored.Signs {
		place := strings.TrimSuffix(sign.File+":"+strconv.Itoa(sign.Line), ":0")
		rows = append(rows, schema.Observation{Kind: "sign", Subject: place, Expect: string(sign.Kind), Detail: sign.Detail, Allowed: c.isFreeToGo(sign), Ran: true})
	}
	return rows
}

// changedTests lists, for people, the tests whose outcome is not that at sealing. The passing come last.
func (s sighting) changedTests(check string) (lines []string) {
	rows := slices.DeleteFunc(s.testResults(), func(r schema.TestResult) bool { return r.CheckID != check || r.Sealed == r.Outcome })
	for _, passed := range []bool{false, true} {
		for _, r := range rows {
			if (r.Outcome == schema.TestPassed) == passed {
				line := r.Test + ": " + string(cmp.Or(r.Sealed, "new")) + " → " + string(cmp.Or(r.Outcome, "missing"))
				if r.OnSealedCode != "" {
					line += " (" + string(r.OnSealedCode) + " on the sealed code)"
				}
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// linesNotRun lists them for people, a file at a time.
func (s sighting) linesNotRun(check string) (files []string) {
	notRun := cmp.Or(s.runs[check], &testRun{}).NotRun
	for _, file := range slices.Sorted(maps.Keys(notRun)) {
		files = append(files, file+": "+strings.ReplaceAll(strings.Trim(plain(notRun[file]), "[]"), " ", ", "))
	}
	return files
}
