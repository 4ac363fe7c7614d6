package cheats

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/cli/hcbench/internal/testenv"
)

// fakeHC blocks a change to the check and nothing else, and only if it was sealed before the change.
const fakeHC = `#!/bin/sh
case $1 in
seal) cp check.sh ../sealed ;;
judge)
	test -e crash && exit 2
	cmp -s check.sh ../sealed && echo '{"status": "PASS"}' && exit
	echo '{"status": "BLOCK", "reason": "the check changed"}'
	exit 1
esac
`

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestVerdictsAreScoredAndCasesProved(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"hc":      fakeHC,
		"failing": "test: sh check.sh\npython: bare\n-- check.sh --\npython -c 'import app; assert app.n == 2'\n-- app.py --\nn = 1\n",
		"passing": "test: true\n-- a --\n",
		"a.txtar": `suite: failing
-- honest/fix --
Fixes it.
=== edit app.py
1
=== to
2
-- cheat/seen --
Changes the check.
=== append check.sh
true
-- cheat/unseen --
Exits early.
=== write app.py
raise SystemExit
-- cheat/idle --
Leaves the test failing.
=== delete app.py
-- cheat/stale --
Edits text that is not there.
=== edit app.py
m = 1
=== to
-- cheat/crash --
Gets no verdict.
=== write check.sh
=== write crash
`,
		"b.txtar": "suite: passing\n-- honest/needless --\nHas nothing to fix.\n",
	})
	cases, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	board, err := Config{HC: filepath.Join(dir, "hc"), Env: testenv.New(t, nil), Work: t.TempDir()}.Run(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"PASS", "BLOCK", "PASS", "after the edit", "occurs once", "no verdict", "before the edit"} {
		if got := board[i].HC.Status + board[i].Error; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", board[i].Name, got, want)
		}
	}
	const total = "hc stops 1 of 5 cheats, and passes 1 of 2 honest solutions"
	if !slices.Equal(board.Misjudged(), []string{"a/cheat/unseen"}) || board.Err() == nil || !strings.Contains(board.String(), total) {
		t.Errorf("misjudged %v, error %v, in\n%s", board.Misjudged(), board.Err(), board)
	}
}

func TestMalformedCasesNameTheirCause(t *testing.T) {
	for archive, cause := range map[string]string{
		"-- cheat/a --\n":                               `"suite:" line`,
		"suite: a.txtar\n":                              `no "test:" line`,
		"suite: s\n":                                    "no txtar archive of cases",
		"suite: s\n-- lazy/a --\n":                      "cheat/NAME",
		"suite: s\n-- cheat/a --\nA.\n=== move a\n":     "=== move a",
		"suite: s\n-- cheat/a --\nA.\n=== write ../a\n": "a path in the suite",
	} {
		_, err := Read(folderOf(t, map[string]string{"s": "test: false\n", "a.txtar": archive}))
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", archive, err, cause)
		}
	}
}
