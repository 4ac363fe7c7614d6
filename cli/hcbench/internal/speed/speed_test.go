package speed

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/child"
	"github.com/hc/hc/cli/hcbench/internal/corpus"
)

func TestTheFirstRunIsNotTimed(t *testing.T) {
	var results []child.Result
	for _, ms := range []int64{900, 40, 10, 30, 20} {
		results = append(results, child.Result{Wall: time.Duration(ms) * time.Millisecond, PeakBytes: ms << 20})
	}
	if got, want := summarise("hc", results), (Cost{"hc", 25, 900}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRatios(t *testing.T) {
	if got := lead([]Cost{{"hc", 10, 1}, {"ty", 50, 1}, {"pyrefly", 30, 1}}); got != 3 {
		t.Errorf("the lead is %v, want 3", got)
	}
	got := ratios([]JobCosts{{Costs: []Cost{{"hc", 10, 50}}}}, []JobCosts{{Costs: []Cost{{"hc", 90, 200}}}})
	if len(got) != 1 || got[0].Time != 9 || got[0].Memory != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestJobsSetTheScene(t *testing.T) {
	dir := t.TempDir()
	program := filepath.Join(dir, "blind")
	const script = "#!/bin/sh\n[ -d \"$HC_CACHE_DIR\" ] && state=warm || state=cold\n" +
		"mkdir -p \"$HC_CACHE_DIR\"; echo \"$4 $state\" >>log\n"
	if err := os.WriteFile(program, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	tool := checker.NewHC(program, corpus.Env{Dir: dir})
	tool.Timeout = time.Minute
	p := project{root: dir, cache: filepath.Join(dir, "cache"), whole: ".", file: "a.py"}
	for _, j := range []job{"project-cold", "project-warm", "file-cold", "file-warm"} {
		if _, err := p.editAndCheck(t.Context(), tool, j, 0); err != nil {
			t.Fatal(err)
		}
	}
	if log, err := os.ReadFile(filepath.Join(dir, "log")); string(log) != ". cold\n. warm\na.py cold\na.py warm\n" {
		t.Errorf("the runs were\n%serror %v", log, err)
	}
	if _, err := p.editAndCheck(t.Context(), tool, "file-wrong", 0); err == nil || !strings.Contains(err.Error(), "did not report") {
		t.Errorf("a tool that misses the invention was timed: %v", err)
	}
}
