//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// deadlyGit logs each call, and kills hc at call number $KILL_AT. "During" leaves what git would, had it died too.
const deadlyGit = `#!/bin/sh
verb=$(while [ "$1" = -c ]; do shift 2; done; echo "$@")
echo "$verb" >> "$TOP/calls"
[ $(wc -l < "$TOP/calls") = "$KILL_AT" ] || exec "$REAL_GIT" "$@"
case "$WHEN $verb" in
after*) "$REAL_GIT" "$@" ;;
"during update-ref"*) set -- $verb; mkdir -p "$(dirname "$GIT_DIR/$3")"; : > "$GIT_DIR/$3.lock" ;;
"during worktree"*) "$REAL_GIT" "$@"; set -- $verb; record=$GIT_DIR/worktrees/${5##*/}
	rm "$5/main.sh" "$record/index"; echo initializing > "$record/locked"; : > "$record/index.lock"; : > "$record/commondir" ;;
esac
kill -KILL $PPID
`

// killed runs a command under deadlyGit. With call 0 it survives. It returns the calls that it made.
func (p *repairProject) killed(command, when string, call int) []string {
	p.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		p.Fatal(err)
	}
	p.write("bin/git", deadlyGit)
	p.write("calls", "")
	environment := []string{"PATH=" + p.top + "/bin:" + os.Getenv("PATH"), "REAL_GIT=" + git, "WHEN=" + when, fmt.Sprint("KILL_AT=", call)}
	if out, status := p.run(environment, "hc", strings.Fields("repair "+command)...); status != -min(call, 1) {
		p.Fatalf("%s, to be killed %s call %d, exited %d\n%s", command, when, call, status, out)
	}
	return strings.Split(p.sh("cat ../calls"), "\n")
}

// survives kills a command at each call of git, from the same state each time, and has recovery check what is left.
func (p *repairProject) survives(command string, recovery func()) {
	const restore = "cd $TOP; rm -rf repo.invara-repair; find repo -mindepth 1 -delete; cp -pR saved/. ."
	p.sh("cd $TOP; mkdir saved; cp -pR repo* saved")
	before, calls, kills := p.sh(usersOwn), p.killed(command, "", 0), 0
	for i, call := range calls {
		var moments []string
		if strings.HasPrefix(call, "update-ref") || strings.HasPrefix(call, "worktree") {
			moments = []string{"before", "during", "after"}
		} else if *long {
			moments = []string{"before", "after"}
		} else if i == len(calls)-1 {
			moments = []string{"after"}
		}
		for _, when := range moments {
			p.Logf("killed %s call %d: git %s", when, i+1, call)
			p.sh(restore)
			p.killed(command, when, i+1)
			p.prints(usersOwn, before)
			recovery()
			p.prints(usersOwn, before)
			p.prints("git fsck --no-dangling --no-progress; find .git -name '*.lock' -o -name locked; test ! -e ../repo.invara-repair/s/scratch", "")
			kills++
		}
	}
	p.Logf("survived %d kills in %d calls", kills, len(calls))
}

func TestRepair_KilledInInit(t *testing.T) {
	p := newRepairProject(t, "")
	p.survives(initialise, func() {
		if _, status := p.run(nil, "hc", "repair", "status", "s"); status != 0 {
			p.do(initialise)
		}
		p.resume()
		p.prints("cat ../repo.invara-repair/s/baseline/main.sh; ls .git/worktrees; git diff main refs/invara/repair/s/accepted", "cat\nbaseline")
	})
}

func TestRepair_KilledInStart(t *testing.T) {
	p := newRepairProject(t, "")
	p.planned()
	p.survives("unit-start s u", func() {
		if p.resume() == "PLANNED" {
			p.do("unit-start s u")
		}
		p.prints("ls .git/worktrees; cd $U; cat main.sh; git status --short", "baseline\nu\ncat")
		p.repair(0, "status s", "UNIT_IN_PROGRESS")
	})
}

func TestRepair_KilledInVerifyAndAccept(t *testing.T) {
	p := newRepairProject(t, "")
	p.started("u")
	p.sh("echo work > $U/new")
	p.survives("unit-finish s u", func() {
		if p.resume() != "UNIT_ACCEPTED" {
			p.do("unit-finish s u")
		}
		p.prints("test ! -e $U; ls .git/worktrees; git show refs/invara/repair/s/accepted:new; git log --format=%s main..refs/invara/repair/s/accepted", "baseline\nwork\nu: tidy up")
		p.repair(0, "verify s --require PASS")
	})
}

func TestRepair_KilledInReject(t *testing.T) {
	p := newRepairProject(t, "")
	p.started("u")
	p.sh("echo work > $U/new")
	p.survives("unit-reject s u --reason no", func() {
		if state := p.resume(); state != "UNIT_ROLLED_BACK" {
			t.Fatal(state)
		}
		p.prints(`test ! -e $U; ls .git/worktrees; git show refs/invara/repair/s/rejected/u:new; tail -1 ../repo.invara-repair/s/evidence/s-u.patch
			git diff main refs/invara/repair/s/accepted`, "baseline\nwork\n+work")
	})
}

func TestRepair_KilledInFinish(t *testing.T) {
	p := newRepairProject(t, "")
	p.started("u")
	p.sh("echo work > $U/new")
	p.do("unit-finish s u")
	p.survives("finish s", func() {
		if p.resume() != "COMPLETED" {
			p.do("finish s")
		}
		p.prints("git show invara/repair/s:new; git worktree list | wc -l | tr -d ' '", "work\n1")
	})
}

func TestRepair_EditsAfterACrashAreKept(t *testing.T) {
	p := newRepairProject(t, "")
	p.started("u")
	p.do("unit-verify s u")
	p.sh("cd $TOP; mkdir saved; cp -pR repo* saved")
	calls := p.killed("unit-accept s u", "", 0)
	p.sh("cd $TOP; rm -rf repo.invara-repair; find repo -mindepth 1 -delete; cp -pR saved/. .")
	p.killed("unit-accept s u", "after", len(calls))
	p.sh("echo late > $U/new")
	p.repair(3, "continue s", "run resume")
	p.repair(0, "resume s", "refs/invara/repair/s/salvaged/u")
	p.prints("git show refs/invara/repair/s/salvaged/u:new; git diff main refs/invara/repair/s/accepted", "late")
}

func TestRepair_DriftBlocks(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{
		"accepted":     "commit; git update-ref refs/invara/repair/s/accepted HEAD",
		"has changed":  "echo x >> ../repo.invara-repair/s/baseline/main.sh",
		"the worktree": "rm -r $U",
	} {
		t.Run(name, func(t *testing.T) {
			p := newRepairProject(t, "")
			p.started("u")
			p.sh(change)
			if out, status := p.run([]string{"PATH=" + p.top}, "hc", "repair", "resume", "s"); status != 2 || !strings.Contains(out, "UNIT_IN_PROGRESS") {
				t.Fatalf("without git, resume exited %d\n%s", status, out)
			}
			p.repair(1, "resume s", "BLOCKED", name)
			p.repair(1, "verify s", "BLOCK")
			p.repair(3, "finish s", "invalid_transition")
		})
	}
}

func TestRepair_OneProcessAtATime(t *testing.T) {
	p := newRepairProject(t, "")
	p.started("u")
	p.sh(`echo "touch $TOP/running; while [ ! -e $TOP/go ]; do sleep 0.1; done; cat" > $U/main.sh`)
	p.prints(`hc repair unit-finish s u > ../first &
		while [ ! -e ../running ] && kill -0 $!; do sleep 0.1; done
		hc repair unit-reject s u --reason no | cut -d: -f1; touch ../go; wait; head -1 ../first`, "REFUSED store_busy\nPASS  (decided by preserved)  accepted=yes")
}
