//go:build unix

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// family starts a child, an orphaned grandchild, one with no environment and one in a session of its own.
// It writes their ids to the file pids.
const family = `sleep 100 & echo $! >> ids
(sleep 100 & echo $! >> ids)
env -i sleep 100 & echo $! >> ids
setsid sh -c 'echo $$ > own; exec sleep 100' &
until test -s own; do sleep 0.01; done; cat own >> ids; mv ids pids
`

func newFamily(t *testing.T, then string) *contractProject {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux finds the processes that leave their group")
	}
	t.Parallel()
	p := newContractProject(t, "echo a > a.txt")
	p.seal(task("", shell("c", family+then)))
	return p
}

func (p *contractProject) familyIsDead() {
	p.Helper()
	pids := strings.Fields(p.exits(0, "cat", "pids"))
	if len(pids) != 4 {
		p.Fatalf("the check started %v", pids)
	}
	for _, pid := range pids {
		eventually(p, "process "+pid+" ends", func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func TestContract_ATimeoutKillsEveryDescendant(t *testing.T) {
	p := newFamily(t, "trap '' TERM; wait")
	p.judge("UNVERIFIABLE", "c: timed out after 2.5s", "--timeout", "2.5")
	p.familyIsDead()
}

func TestContract_NothingOutlivesTheVerdict(t *testing.T) {
	p := newFamily(t, "")
	p.judge("PASS", "")
	p.familyIsDead()
}

func TestContract_ASignalLeavesNoProcessAndNoVerdict(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newFamily(t, "wait")
			judge := p.command("hc", "judge", "T", "--commit")
			if err := judge.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(p, "the check starts", func() bool { _, err := os.Stat(filepath.Join(p.dir, "pids")); return err == nil })
			_ = judge.Process.Signal(signal)
			if _ = judge.Wait(); judge.ProcessState.ExitCode() != 130 {
				t.Errorf("hc ended with %v", judge.ProcessState)
			}
			p.familyIsDead()
			p.contains(p.exits(0, "hc", "log", "T"), "never been judged")
		})
	}
}

func TestContract_AFloodOfOutputIsBounded(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, "echo a > a.txt")
	p.seal(task("", all(shell("lines", "yes | head -c 20000000; echo last; false"), shell("zeros", "head -c 20000000 /dev/zero >&2; false"))))
	j := p.judge("BLOCK", "lines: exit 1 (wanted 0) last")
	if info, err := os.Stat(p.dir + "/.runtime/verify.db"); err != nil || info.Size() > 200<<10 || len(j.Output["lines"]) > 4000 {
		t.Errorf("the ledger is %v (%v), and the output has %d bytes", info, err, len(j.Output["lines"]))
	}
}

func TestContract_SecretsReachTheCheckButNotTheLedger(t *testing.T) {
	t.Parallel()
	secret, token := "correct-horse-battery", "ghp_"+strings.Repeat("a1", 18)
	p := newContractProject(t, "echo a > a.txt; echo "+token+" > ../token")
	p.env = append(p.env, "DEPLOY_TOKEN="+secret)
	p.seal(task("", shell("c", `cat ../token >&2; echo "it is $DEPLOY_TOKEN"; false`)))
	j := p.judge("BLOCK", "it is <redacted:environment#")
	if kept := encoded(j) + p.exits(0, "sh", "-c", "cat .runtime/*"); strings.Contains(kept, secret) || strings.Contains(kept, token) {
		t.Error("a secret was kept")
	}
}

func TestContract_ACheckCannotDriveTheTerminal(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, "echo a > a.txt")
	p.seal(task("", shell("c", `printf 'one\n\033[2Jtwo\n'; false`)))
	if text := p.exits(1, "hc", "judge", "T", "--commit") + p.exits(0, "hc", "log", "T") + p.exits(0, "hc", "replay", "T"); strings.Contains(text, "\x1b") {
		t.Errorf("an escape was printed: %q", text)
	}
}
