package selection

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The stand-in for hc always selects the file, or the one test that does not fail.
func TestAFailureThatIsLeftOutIsCounted(t *testing.T) {
	python := os.Getenv("HC_TEST_PYTHON")
	if err := exec.Command(python, "-c", "import pytest").Run(); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip("needs HC_TEST_PYTHON, with pytest")
	}
	checkout := t.TempDir()
	_ = os.Mkdir(filepath.Join(checkout, "lib"), 0o755)
	for name, text := range map[string]string{
		"lib/a.py":  "def f(): pass\n",
		"test_a.py": "from lib.a import f\ndef test_f(): f()\ndef test_g(): pass\n",
		"hc":        "#!/bin/sh\n" + `echo '{"affected_tests":["test_a.py"],"tests_beyond_depth":[],"selected_tests":["test_a.py::test_g"]}'`,
	} {
		if err := os.WriteFile(filepath.Join(checkout, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []string{"init -q", "add -A", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm base"} {
		if out, err := exec.Command("git", append([]string{"-C", checkout}, strings.Fields(step)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", step, err, out)
		}
	}
	board, err := Config{HC: filepath.Join(checkout, "hc"), Python: python, Checkout: checkout, Work: t.TempDir(), Results: t.TempDir(), Mutants: 1}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const want = `2 tests. 1 of 1 mutants fail some: 1 failures in all.
By file: selects a mean of 100% and a median of 100%; leaves out 0 failures, of 0 mutants.
By symbol: selects a mean of 50% and a median of 50%; leaves out 1 failures, of 1 mutants.
By symbol, lib/a.py:1 raise: 1 of 1 left out, such as test_a.py::test_f
`
	if board.String() != want {
		t.Errorf("got\n%s", board)
	}
}
