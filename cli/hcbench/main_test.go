package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hc/hc/cli/hcbench/internal/accuracy"
	"github.com/hc/hc/cli/hcbench/internal/testenv"
)

func wantStatus(t *testing.T, want int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	if got := run(t.Context(), args, &out, &errs); got != want {
		t.Fatalf("%v gave status %d, want %d\n%s%s", args, got, want, &out, &errs)
	}
	return out.String(), errs.String()
}

func TestGateWithTheRealHC(t *testing.T) {
	env := testenv.New(t, map[string]string{"shop/__init__.py": "from os import sep\nprint(sep.missing)\n"})
	hc, err := (&bench{work: t.TempDir(), stderr: os.Stderr}).findHC(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "baseline.json")
	gate := func(baseline accuracy.Baseline, want int, more ...string) string {
		t.Helper()
		if err := baseline.Write(path); err != nil {
			t.Fatal(err)
		}
		stdout, _ := wantStatus(t, want, append([]string{"gate", "--hc", hc, "--env", env.Dir, "--baseline", path}, more...)...)
		return stdout
	}

	gate(accuracy.Baseline{Package: "shop", Seed: "1"}, 1, "--update")
	baseline, err := accuracy.ReadBaseline(path)
	if err != nil || baseline.Caught != 1 || len(baseline.Bugs) != 1 || baseline.Bugs[0].Line != 2 {
		t.Fatalf("the update wrote %+v, error %v", baseline, err)
	}
	baseline.Bugs[0].Reason = "Importing it raises AttributeError."
	gate(baseline, 0)

	baseline.Inventions++
	var printed struct{ Failures []string }
	if err := json.Unmarshal([]byte(gate(baseline, 1, "--format", "json")), &printed); err != nil || len(printed.Failures) != 1 {
		t.Errorf("got %v, error %v", printed, err)
	}
}

func TestBadUsageNamesItsCause(t *testing.T) {
	env := testenv.New(t, nil)
	for args, cause := range map[string]string{
		"accuracy --peers tie":           `unknown peer "tie"`,
		"accuracy --packages ../python3": "not the import name",
		"accuracy --packages a,a":        "each name once",
		"accuracy --show all":            "--show is",
		"speed --runs 0":                 "--runs",
		"speed --file shop/a.py":         "not a Python file",
		"speed --peers ty --peers-dir .": "cannot run ty",
		"scale --copies 1000":            "--copies",
		"gate --format xml":              "--format is",
		"gate --baseline main.go":        "main.go: invalid character",
	} {
		_, stderr := wantStatus(t, 2, append(strings.Fields(args), "--env", env.Dir, "--hc", os.Args[0])...)
		if !strings.Contains(stderr, cause) {
			t.Errorf("%s: got %q, want %q", args, stderr, cause)
		}
	}
}
