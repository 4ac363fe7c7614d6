//go:build unix

// Package assuretest runs hc assure, and INVARA beside it, on the rewrites in testdata/assure.
package assuretest

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hc/hc/cli/internal/commands"
)

const pairs = "../../../testdata/assure"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hc": func() { os.Exit(commands.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }})
}

func invara(t testing.TB) string {
	t.Helper()
	originals := os.Getenv("HC_TEST_ORIGINALS")
	if originals == "" && os.Getenv("CI") != "true" {
		t.Skip("set HC_TEST_ORIGINALS to an environment that has invara")
	}
	return filepath.Join(originals, "bin", "invara")
}

// searchPath puts a real python3 first where one is known, since a version manager's shim is slow to start.
func searchPath() string {
	if originals := os.Getenv("HC_TEST_ORIGINALS"); originals != "" {
		return filepath.Join(originals, "bin") + ":" + os.Getenv("PATH")
	}
	return os.Getenv("PATH")
}

// outcome is what both programs must agree on.
type outcome struct {
	exit                                 int
	status, decidedBy, diverged, minimal string
}

type run struct {
	outcome
	counterexample string
	output         string
}

func assure(t testing.TB, program, manifest, source, target string, flags ...string) run {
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
	r := run{outcome: outcome{exit: command.ProcessState.ExitCode(), status: verdict.Status, decidedBy: verdict.DecidedBy}, output: string(output)}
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

func assurePair(t testing.TB, program, pair, manifest, rewrite string, flags ...string) run {
	t.Helper()
	dir := filepath.Join(pairs, pair)
	return assure(t, program, filepath.Join(dir, manifest), filepath.Join(dir, "before"), filepath.Join(dir, rewrite), flags...)
}

func TestPairs(t *testing.T) {
	t.Parallel()
	passed := outcome{0, "PASS", "preserved", "", ""}
	for _, c := range []struct {
		pair, rewrite string
		want          outcome
		firstPath     string
	}{
		{"cli", "faithful", passed, ""},
		// bisect_right puts a parcel that is exactly on a limit in the next band. No corpus input is.
		{"cli", "wrong", outcome{1, "BLOCK", "diverged", "search", `{"grams":500}`}, "/quote/value/cents"},
		{"storage", "faithful", passed, ""},
		// With autocommit, an order that fails halfway keeps the stock that it took.
		{"storage", "wrong", outcome{1, "BLOCK", "diverged", "corpus", ""}, "/db/tables/stock/rows/0/quantity"},
		{"service", "faithful", passed, ""},
		// `or` takes priority 0 for no priority.
		{"service", "wrong", outcome{1, "BLOCK", "diverged", "corpus", ""}, "/api/responses/1/json/priority"},
	} {
		for _, program := range []string{"hc", "invara"} {
			t.Run(c.pair+"/"+c.rewrite+"/"+program, func(t *testing.T) {
				t.Parallel()
				if program == "invara" {
					program = invara(t)
				}
				if got := assurePair(t, program, c.pair, "manifest.json", c.rewrite); got.outcome != c.want || !strings.Contains(got.output, c.firstPath) {
					t.Errorf("got %+v, want %+v at %q\n%s", got.outcome, c.want, c.firstPath, got.output)
				}
			})
		}
	}
}

func TestWorkersDoNotChangeTheCounterexample(t *testing.T) {
	t.Parallel()
	one := assurePair(t, "hc", "cli", "manifest.json", "wrong", "--workers", "1")
	four := assurePair(t, "hc", "cli", "manifest.json", "wrong", "--workers", "4")
	if one.counterexample == "" || one.counterexample != four.counterexample {
		t.Errorf("one worker: %s\nfour: %s", one.counterexample, four.counterexample)
	}
}

func TestTemplateWorksOnTheProgramThatItDescribes(t *testing.T) {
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
	original, spent := invara(b), map[string]time.Duration{}
	for b.Loop() {
		for _, program := range []string{"hc", original} {
			start := time.Now()
			if got := assurePair(b, program, "cli", "domain.json", "faithful"); got.outcome != (outcome{status: "PASS", decidedBy: "proved"}) {
				b.Fatalf("%s: %+v\n%s", program, got.outcome, got.output)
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
