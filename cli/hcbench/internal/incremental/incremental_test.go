package incremental

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// configWith has a repository of two commits, and a script in place of hc.
func configWith(t *testing.T, script string) Config {
	c := Config{HC: filepath.Join(t.TempDir(), "hc"), Checkout: t.TempDir(), Work: t.TempDir()}
	if err := os.WriteFile(c.HC, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", `git init -q
for n in 1 2; do printf 'def f():\n    return %s\n' $n >a.py; git add .; git -c user.name=t -c user.email=t@example.com commit -qm $n; done`)
	setUp.Dir = c.Checkout
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return c
}

func TestReplayFindsAStaleAnswer(t *testing.T) {
	for script, want := range map[string]int{
		"cat a.py": 0,
		`mkdir -p "$HC_CACHE_DIR"; [ -f "$HC_CACHE_DIR/a.py" ] || cp a.py "$HC_CACHE_DIR"; cat "$HC_CACHE_DIR/a.py"`: 3,
	} {
		if history, err := configWith(t, script).Replay(t.Context(), 5); err != nil || history.Commits != 2 || len(history.Differences) != want {
			t.Errorf("%s: got %v and %v, want %d differences", script, history, err, want)
		}
	}
}

func TestEachTurnEditsInsideTheFunction(t *testing.T) {
	c := configWith(t, `[ "$1" != call-graph ] || cat a.py >>../log`)
	if _, err := c.Edit(t.Context(), "a.py", "f", 1); err != nil {
		t.Fatal(err)
	}
	const want = "def f():\n    print(N)\n    return 2\n"
	if log, _ := os.ReadFile(filepath.Join(c.Work, "log")); string(log) != strings.Replace(want, "N", "0", 1)+strings.Replace(want, "N", "1", 1) {
		t.Errorf("hc saw\n%s", log)
	}
}
