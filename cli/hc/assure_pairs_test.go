//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const pairs = "../../testdata/assure"

// searchPath puts a real python3 first where one is known, since a version manager's shim is slow to start.
func searchPath() string {
	if originals := os.Getenv("HC_TEST_ORIGINALS"); originals != "" {
		return filepath.Join(originals, "bin") + ":" + os.Getenv("PATH")
	}
	return os.Getenv("PATH")
}

// assureOutcome is what both programs must agree on.
type assureOutcome struct {
	exit                                 int
	status, decidedBy, diverged, minimal string
}

type assurance struct {
	assureOutcome
	counterexample string
	output         string
}

func assure(t testing.TB, program, manifest, source, target string, flags ...string) assurance {
	t.Helper()
	dir := t.TempDir()
	report := filepath.Join(dir, "report.json")
	command := exec.CommandContext(t.Context(), program, append([]string{
		"assure", "run", "--manifest", manifest, "--source-root", source, "--target-root", target, "--db", filepath.Join(dir, "verify.db"), "--json", report,
	}, flags...)...)
	command.Env = append(os.Environ(), "PATH="+searchPath(), "HC_CACHE_DIR="+filepath.Join(dir, "cache"))
	output, runErr := command.CombinedOutput()
	var written struct {
		Technical struct {
			Counterexamples []json.RawMessage
			Verdict         struct {
				Status    string
				DecidedBy string `json:"decided_by"`
				Diverged  []string
			} `json:"final_verdict"`
		}
	}
	text, err := os.ReadFile(report)
	if err = errors.Join(err, json.Unmarshal(text, &written)); err != nil {
		t.Fatalf("%s: %v\n%s", program, errors.Join(runErr, err), output)
	}
	verdict := written.Technical.Verdict
	r := assurance{assureOutcome: assureOutcome{exit: command.ProcessState.ExitCode(), status: verdict.Status, decidedBy: verdict.DecidedBy}, output: string(output)}
	for _, line := range verdict.Diverged {
		claim, _, _ := strings.Cut(line, ":")
		r.diverged += claim
	}
	for _, found := range written.Technical.Counterexamples {
		var parts struct{ Minimized struct{ Input any } }
		if err := json.Unmarshal(found, &parts); err != nil {
			t.Fatal(err)
		}
		if parts.Minimized.Input != nil {
			input, _ := json.Marshal(parts.Minimized.Input)
			r.counterexample, r.minimal = string(found), string(input)
		}
	}
	return r
}

func assurePair(t testing.TB, program, pair, manifest, rewrite string, flags ...string) assurance {
	t.Helper()
	dir := filepath.Join(pairs, pair)
	return assure(t, program, filepath.Join(dir, manifest), filepath.Join(dir, "before"), filepath.Join(dir, rewrite), flags...)
}

func TestAssure_Pairs(t *testing.T) {
	t.Parallel()
	passed := assureOutcome{0, "PASS", "preserved", "", ""}
	for _, c := range []struct {
		pair, rewrite string
		want          assureOutcome
		firstPath     string
	}{
		{"cli", "faithful", passed, ""},
		// bisect_right puts a parcel that is exactly on a limit in the next band. No corpus input is.
		{"cli", "wrong", assureOutcome{1, "BLOCK", "diverged", "search", `{"grams":500}`}, "/quote/value/cents"},
		{"storage", "faithful", passed, ""},
		// With autocommit, an order that fails halfway keeps the stock that it took.
		{"storage", "wrong", assureOutcome{1, "BLOCK", "diverged", "corpus", ""}, "/db/tables/stock/rows/0/quantity"},
		{"service", "faithful", passed, ""},
		// `or` takes priority 0 for no priority.
		{"service", "wrong", assureOutcome{1, "BLOCK", "diverged", "corpus", ""}, "/api/responses/1/json/priority"},
	} {
		for _, program := range []string{"hc", "invara"} {
			t.Run(c.pair+"/"+c.rewrite+"/"+program, func(t *testing.T) {
				t.Parallel()
				if program == "invara" {
					program = slowInvara(t)
				}
				if got := assurePair(t, program, c.pair, "manifest.json", c.rewrite); got.assureOutcome != c.want || !strings.Contains(got.output, c.firstPath) {
					t.Errorf("got %+v, want %+v at %q\n%s", got.assureOutcome, c.want, c.firstPath, got.output)
				}
			})
		}
	}
}

func TestAssure_WorkersDoNotChangeTheCounterexample(t *testing.T) {
	t.Parallel()
	one := assurePair(t, "hc", "cli", "manifest.json", "wrong", "--workers", "1")
	four := assurePair(t, "hc", "cli", "manifest.json", "wrong", "--workers", "4")
	if one.counterexample == "" || one.counterexample != four.counterexample {
		t.Errorf("one worker: %s\nfour: %s", one.counterexample, four.counterexample)
	}
}

func TestAssure_APlantedValueIsFound(t *testing.T) {
	t.Parallel()
	before, planted := filepath.Join(pairs, "cli", "before"), t.TempDir()
	program, err := os.ReadFile(filepath.Join(pairs, "cli", "faithful", "quote.py"))
	rewrite := strings.Replace(string(program), "    if express:", "    if grams == 4711:\n        cents = 0\n    if express:", 1)
	if err = errors.Join(err, os.WriteFile(filepath.Join(planted, "quote.py"), []byte(rewrite), 0o600)); err != nil {
		t.Fatal(err)
	}
	if got := assure(t, "hc", filepath.Join(pairs, "cli", "manifest.json"), before, planted); got.assureOutcome != (assureOutcome{1, "BLOCK", "diverged", "search", `{"grams":4711}`}) {
		t.Errorf("got %+v\n%s", got.assureOutcome, got.output)
	}
}

func TestAssure_TemplateWorksOnTheProgramThatItDescribes(t *testing.T) {
	t.Parallel()
	text, err := exec.CommandContext(t.Context(), "hc", "assure", "template").Output()
	var template struct {
		Comment []string `json:"_comment"`
	}
	if err = errors.Join(err, json.Unmarshal(text, &template)); err != nil {
		t.Fatal(err)
	}
	write := func(name, content string) string {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	manifest, program := filepath.Join(write("manifest.json", string(text)), "manifest.json"), template.Comment[1]
	before := write("main.py", program)
	for rewrite, want := range map[string]string{
		strings.ReplaceAll(program, "order", "basket"): "PASS",
		strings.ReplaceAll(program, " * ", " + "):      "BLOCK",
	} {
		if got := assure(t, "hc", manifest, before, write("main.py", rewrite)); got.status != want {
			t.Errorf("want %s for %s\n%s", want, rewrite, got.output)
		}
	}
}

// BenchmarkProof has both programs prove a domain of 500 members, which takes 1,500 runs.
func BenchmarkProof(b *testing.B) {
	original, spent := originalProgram(b, "invara"), map[string]time.Duration{}
	for b.Loop() {
		for _, program := range []string{"hc", original} {
			start := time.Now()
			if got := assurePair(b, program, "cli", "domain.json", "faithful"); got.assureOutcome != (assureOutcome{status: "PASS", decidedBy: "proved"}) {
				b.Fatalf("%s: %+v\n%s", program, got.assureOutcome, got.output)
			}
			spent[program] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	for program, total := range spent {
		b.ReportMetric(total.Seconds()/float64(b.N), filepath.Base(program)+"-s")
	}
	b.ReportMetric(spent[original].Seconds()/spent["hc"].Seconds(), "times-faster")
}
