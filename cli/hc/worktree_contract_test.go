//go:build unix

package main

import (
	"path/filepath"
	"testing"
)

const commitAll = "git add -A; git -c user.name=t -c user.email=t@example.com commit -qm work\n"

// newRepository returns a main checkout in which setup has run, and is committed.
func newRepository(t *testing.T, setup string) *contractProject {
	t.Parallel()
	return newContractProject(t, "git init -q; printf '.runtime/\\n.venv/\\n' > .gitignore; echo a > a.txt; echo good > state\n"+setup+"\n"+commitAll)
}

// at returns the same project from another folder.
func (p *contractProject) at(folder string) *contractProject {
	there := *p
	there.dir = filepath.Join(p.dir, folder)
	return &there
}

func (p *contractProject) addWorktree(folder string) *contractProject {
	p.sh("git worktree add -q " + folder)
	return p.at(folder)
}

func TestWorktree_JudgesTheTreeThatTheCallerIsIn(t *testing.T) {
	for _, folder := range []string{"../linked", ".claude/worktrees/linked"} {
		t.Run(filepath.Base(filepath.Dir(folder)), func(t *testing.T) {
			main := newRepository(t, "mkdir sub; echo b > sub/b.txt")
			main.seal(task(all(unchanged("a.txt"), onlyIn("state")), shell("good", "grep -q good state")))
			linked := main.addWorktree(folder)
			linked.judge("PASS", "")
			linked.write("state", "bad")
			for _, from := range []*contractProject{linked, linked.at("sub")} {
				from.judge("BLOCK", "good")
				from.judge("BLOCK", "good", "--db="+filepath.Join(main.dir, ".runtime/verify.db"))
			}
			linked.judge("BLOCK", "good", "--db=.runtime/verify.db")
			linked.judge("BLOCK", "good", "--root=.")
			main.contains(main.exits(0, "hc", "list"), "BLOCK", " in "+linked.dir)
			linked.sh("echo good > state; echo other > a.txt; test ! -e .runtime")
			linked.judge("BLOCK", "a.txt")

			main.judge("PASS", "")
			main.contains(main.exits(0, "hc", "query", "--format", "json", "SELECT concat(status, ' ', root) FROM verdicts"), `"PASS `+main.dir+`"`, `"BLOCK `+linked.dir+`"`)
		})
	}
}

func TestWorktree_ACloneIsNoWorktree(t *testing.T) {
	main := newRepository(t, "")
	main.seal(task("", ""))
	main.sh("git clone -q . ../clone")
	clone := main.at("../clone")
	clone.contains(clone.exits(3, "hc", "judge", "T"), "no sealed contract")
	clone.contains(clone.exits(3, "hc", "judge", "T", "--db", "../project/.runtime/verify.db", "--root", ".", "--format", "json"), "root_mismatch")
}

func TestWorktree_ItsOwnLedgerHidesNoContractOfTheMainCheckout(t *testing.T) {
	main := newRepository(t, "")
	main.seal(task("", shell("good", "grep -q good state")))
	linked := main.addWorktree("../linked")
	linked.seal(`{"task_id": "own", "intent": "i", "constraints": [` + unchanged("a.txt") + `], "done_when": [` + shell("ok", "true") + `]}`)
	linked.write("state", "bad")
	linked.judge("BLOCK", "good")
	linked.exits(0, "hc", "judge", "own")
}

func TestWorktree_AContractOutlivesTheWorktreeThatSealedIt(t *testing.T) {
	main := newRepository(t, "")
	main.addWorktree("../linked").seal(task("", shell("good", "grep -q good state")), "--db=../project/.runtime/verify.db")
	main.sh("git worktree remove ../linked; echo bad > state")
	main.judge("BLOCK", "good")
}

func TestWorktree_LacksWhatWasNotCommitted(t *testing.T) {
	main := newRepository(t, "")
	main.write("notes.txt", "")
	main.write("conftest.py", "")
	main.seal(task(onlyIn("state"), ""))
	linked := main.addWorktree("../linked")
	judged := linked.run("hc", "judge", "T")
	linked.contains(judged.stdout+judged.stderr, "BLOCK", "1 sealed file(s), such as conftest.py, are not committed")
	linked.write("conftest.py", "")
	linked.judge("PASS", "")
}

func TestWorktree_BorrowsTheEnvironmentButNotTheSources(t *testing.T) {
	main := newRepository(t, "mkdir -p src/shop; echo 'def old(): pass' > src/shop/__init__.py")
	main.env = append(main.env, "VIRTUAL_ENV=")
	main.sh(`site=.venv/lib/python3.13/site-packages; mkdir -p $site .venv/bin; echo 'version = 3.13.0' > .venv/pyvenv.cfg
		echo 'def real(): pass' > $site/library.py; echo "$PWD/src" > $site/shop.pth
		printf '#!/bin/sh\ngrep -q new "$PYTHONPATH/shop/__init__.py"' > .venv/bin/python; chmod +x .venv/bin/python`)
	main.seal(task("", runs("tests", ".venv/bin/python")))
	linked := main.addWorktree("../linked")
	linked.write("src/shop/__init__.py", "def new(): pass\n")
	linked.judge("PASS", "")
	linked.write("use.py", "import library, shop\nlibrary.real()\nshop.new()\nlibrary.invented()\nshop.old()\n")
	linked.contains(linked.exits(1, "hc", "verify", "use.py"), "2 issue", "use.py:4", "use.py:5")
}

func TestWorktree_AQuerySeesItUnderTheSealedSettings(t *testing.T) {
	main := newRepository(t, `echo old_fault > old.py; echo 'known  # hc: ignore' > quiet.py; echo scratch.py >> .git/info/exclude
		echo skipped_fault > skipped.py; printf '[tool.hc]\nexclude = ["skipped.py"]\n' > pyproject.toml`)
	main.seal(task("", `{"id": "grounded", "query": "SELECT * FROM findings", "expect": "no_new_rows"}`))
	for _, folder := range []string{"../beside", ".claude/worktrees/inside"} {
		linked := main.addWorktree(folder)
		linked.write("scratch.py", "ignored_fault\n")
		linked.judge("PASS", "")
		linked.sh("echo 'new_fault  # hc: ignore' > new.py; echo new.py >> .gitignore")
		linked.judge("BLOCK", "new_fault")
	}
	main.judge("PASS", "")
}
