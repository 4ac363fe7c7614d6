// Package testenv gives tests a real, empty Python environment.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hc/hc/cli/hcbench/internal/corpus"
)

// New makes a virtual environment from HC_TEST_PYTHON, else python3, and writes the files into its site-packages.
func New(t *testing.T, files map[string]string) corpus.Env {
	t.Helper()
	dir := t.TempDir()
	const script = "import sys, venv; assert sys.version_info >= (3, 10); venv.create(sys.argv[1], symlinks=True)"
	python := cmp.Or(os.Getenv("HC_TEST_PYTHON"), "python3")
	if output, err := exec.CommandContext(t.Context(), python, "-I", "-c", script, dir).CombinedOutput(); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s: %v\n%s", python, err, output)
		}
		t.Skipf("needs Python 3.10 or later: %v", err)
	}
	env, err := corpus.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(env.Site(), name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return env
}
