//go:build unix

package main

import (
	"strings"
	"testing"
)

func TestRepair_ASessionLeavesTheUsersOwnAlone(t *testing.T) {
	p := newRepairProject(t, "")
	p.write("trap", "#!/bin/sh\necho $0 >> $TOP/sprung\nexit 1\n")
	p.sh(`echo stashed > other.txt; git -c user.name=A -c user.email=a@example.com stash -q
		git worktree add -q --detach ../unmounted; rm -r ../unmounted; git init -q ../decoy
		mkdir -p .git/hooks
		for hook in post-checkout pre-commit post-commit reference-transaction post-index-change; do cp ../trap .git/hooks/$hook; done
		git config core.fsmonitor $TOP/trap; git config commit.gpgSign true; git config gpg.program $TOP/trap`)
	plain := p.env
	p.env = append(plain, "GIT_DIR="+p.top+"/decoy/.git", "GIT_WORK_TREE="+p.top+"/decoy", "GIT_INDEX_FILE="+p.top+"/repo/.git/index",
		"GIT_OBJECT_DIRECTORY="+p.top+"/decoy/.git/objects", "GIT_NAMESPACE=elsewhere")
	p.do(initialise)
	p.sh("echo unsaved >> main.sh")
	before := p.sh(usersOwn + "; find ../decoy | cksum")
	p.do("characterize s", "freeze s", "analyze s", "plan s --plan ../plan.json", "unit-start s u")
	p.sh("echo '# tidy' >> $U/main.sh")
	p.repair(0, "unit-finish s u", "accepted=yes")
	p.do("continue s", "unit-start s all")
	p.sh(`echo 'echo more' >> $ALL/main.sh; printf '\0\1' > $ALL/binary`)
	p.repair(1, "unit-finish s all", "decided by diverged", "accepted=no")
	p.repair(0, "unit-reject s all --reason wrong", "UNIT_ROLLED_BACK")
	p.repair(0, "finish s", "PASS", "branch     invara/repair/s")
	p.repair(0, "report s", "tidy up", "wrong")
	p.repair(0, "status s", `"rejected_because"`, `"metrics_after"`)
	p.prints(usersOwn+"; find ../decoy | cksum", before)
	p.env = plain
	p.prints("test ! -e ../sprung; ls .git/worktrees; cd ../repo.invara-repair/s; find . -type f", "unmounted\n./evidence/s-all.patch")
	p.prints("git log --format='%an %s' invara/repair/s; git show invara/repair/s:main.sh", "hc u: tidy up\nA work\ncat\n# tidy")
	p.prints(`git clone -q -b invara/repair/s . ../copy; cd ../copy; git apply --index ../repo.invara-repair/s/evidence/s-all.patch; git write-tree`,
		p.sh("git rev-parse refs/invara/repair/s/rejected/all^{tree}"))
}

func TestRepair_AUnitStaysInsideItsPaths(t *testing.T) {
	p := newRepairProject(t, "mkdir lib; echo a > lib/a.txt")
	p.started("u")
	for change, path := range map[string]string{
		"git mv other.txt lib/other.txt": "other.txt", "git mv lib/a.txt a.txt": "a.txt", "chmod -x other.txt": "other.txt", "rm other.txt": "other.txt",
		"ln -s main.sh link": "link", "mkdir lib/deep; touch lib/deep/b.txt": "lib/deep/b.txt", "touch newer": "newer",
		"echo x > other.txt; git add -A; commit": "other.txt", "touch a.log; git add -f a.log": "a.log",
		"git update-index --assume-unchanged other.txt; echo x > other.txt; touch -r main.sh other.txt": "other.txt",
	} {
		p.sh("cd $U; " + change)
		p.repair(1, "unit-finish s u", "constraint_breaks: "+path+" is outside")
		p.sh(`cd $U; rm "$(git rev-parse --git-path index)"; git reset -q --hard main; git clean -qfdx`)
	}
	p.sh("cd $U; git mv lib/a.txt lib/b.txt; commit; mkdir -p new/deep __pycache__; touch new/deep/file __pycache__/x.pyc")
	p.repair(0, "unit-finish s u", "accepted=yes")
	p.prints("git diff --name-only --no-renames main refs/invara/repair/s/accepted", "lib/a.txt\nlib/b.txt\nnew/deep/file")
}

func TestRepair_AUnitAddsNoFinding(t *testing.T) {
	p := newRepairProject(t, `site=.venv/lib/python3.13/site-packages; mkdir -p $site; echo 'version = 3.13.0' > .venv/pyvenv.cfg
		echo 'def real(): pass' > $site/installed.py
		printf '[project]\nname = "p"\n[tool.hc]\npython = ".venv"\n' > pyproject.toml
		echo 'def helper(): pass' > lib.py
		printf 'import lib\nlib.helper()\nlib.old_fault()\n' > app.py`)
	p.started("all")
	const fault = `printf 'import installed\ninstalled.invented()\n' > new.py; `
	for change, want := range map[string]string{
		"echo 'def renamed(): pass' > lib.py": "app.py:2: new ",
		"echo 'def (' > new.py":               "new syntax_error",
		fault:                                 "new.py:2: new invented_api",
		`printf 'import installed\ninstalled.invented()  # hc: ignore\n' > new.py`:                                    "new.py:2: new invented_api",
		fault + `echo 'exclude = ["new.py"]' >> pyproject.toml`:                                                       "new.py:2: new invented_api",
		fault + `echo new.py >> .gitignore; git add -f new.py`:                                                        "new.py:2: new invented_api",
		`echo 'import absent' > new.py; printf '[project]\nname = "p"\ndependencies = ["absent"]\n' > pyproject.toml`: "new.py:1: new ",
	} {
		p.sh("cd $ALL; " + change)
		p.repair(1, "unit-verify s all", "decided by: constraint_breaks", want)
		p.sh("cd $ALL; git reset -q --hard; git clean -qfdx")
	}
	p.sh("cd $ALL; head -c 17000000 /dev/zero | tr '\\0' '#' > lib.py")
	p.repair(2, "unit-verify s all", "lib.py is not checked")
	p.sh("cd $ALL; git reset -q --hard; git mv app.py moved.py; printf 'import installed\\ninstalled.real()\\n' > new.py")
	p.repair(0, "unit-finish s all", "accepted=yes")
}

func TestRepair_WhatIsCommittedIsWhatWasVerified(t *testing.T) {
	p := newRepairProject(t, "")
	p.started("all")
	p.repair(3, "unit-accept s all", "unit_not_verified")
	p.do("unit-verify s all")
	p.sh("echo 'echo late' >> $ALL/main.sh")
	p.repair(3, "unit-accept s all", "stale_verification")
	p.repair(1, "unit-verify s all")
	p.repair(3, "unit-accept s all --reviewed-by Ann", "unit_not_accepted")
	p.sh("echo 'cat; echo edited > other.txt' > $ALL/main.sh")
	p.repair(1, "unit-finish s all", "decided by integrity")
	p.sh(`cd $ALL; git checkout -q .; echo '*.txt text' > .gitattributes; printf 'a\r\n' > other.txt`)
	p.repair(0, "unit-finish s all", "accepted=no", "line endings")
	p.sh("cd $ALL; rm .gitattributes; echo cat > needed.log; echo '. ./needed.log' > main.sh; git init -q inner; echo kept > inner/file")
	p.repair(0, "unit-finish s all", "HUMAN_REVIEW", "accepted=no", "needed.log, inner")
	p.repair(3, "unit-accept s all", "unit_not_accepted")
	p.sh("git config user.name Owner; git config user.email owner@example.com")
	p.do("unit-accept s all --reviewed-by Ann")
	p.prints("git log -1 --format='%an %B' refs/invara/repair/s/accepted", "Owner all: anything\n\nReviewed-by: Ann")
	p.prints("cat ../repo.invara-repair/s/evidence/s-all.repositories/inner/file", "kept")
	p.repair(0, "finish s", "HUMAN_REVIEW")
}

func TestRepair_Refusals(t *testing.T) {
	p := newRepairProject(t, "")
	p.repair(3, initialise+" --repo ..", "not_a_repository")
	p.repair(3, initialise+" --workspace inside", "workspace_inside_repository")
	p.sh("touch stray")
	p.repair(3, initialise, "dirty_tree", "stray")
	p.sh("rm stray; mkdir -p .invara ../repo.invara-repair/s/baseline; touch .invara/notes")
	p.repair(3, initialise, "unmarked_path")
	p.sh("rmdir ../repo.invara-repair/s/baseline")
	p.planned()
	p.repair(3, initialise, "session_exists")
	p.repair(3, initialise+" --db ../other.db", "session_exists")
	for _, units := range []string{
		`[]`, `{}`, `[1]`, `[{"id": "a", "objective": "o"}]`, `[{"id": "a", "objective": "o", "owned_paths": []}]`, `[{"id": "a", "objective": "o", "owned_paths": "a"}]`,
		`[{"id": "a", "objective": "o", "owned_paths": ["../a"]}]`, `[{"id": "../a", "objective": "o", "owned_paths": ["a"]}]`, `[{"id": "a", "owned_paths": ["a"]}]`,
		`{"units": [{"id": "a", "objective": "o", "owned_paths": ["a"]}, {"id": "A", "objective": "o", "owned_paths": ["a"]}]}`,
	} {
		p.write("bad.json", units)
		p.repair(3, "plan s --plan ../bad.json", "REFUSED bad_plan")
	}
	p.repair(3, "unit-start s nameless", "unknown_unit")
	p.sh("mkdir -p $U; echo mine > $U/file")
	p.repair(3, "unit-start s u", "unmarked_path")
	p.do("unit-start s all")
	p.repair(3, "unit-verify s u", "wrong_unit")
	p.repair(3, "finish s", "unit_open")
	p.sh("cd $ALL; echo draft > draft; git add -A; commit; rm draft")
	p.do("unit-reject s all --reason no", "continue s")
	p.prints("git show refs/invara/repair/s/rejected/all^2:draft", "draft")
	p.repair(3, "unit-start s all", "unit_done")
	p.sh("git branch invara")
	p.repair(3, "finish s", "branch_exists")
	p.sh("git branch -q -D invara")
	p.repair(2, "finish s", "UNVERIFIABLE")
	p.prints("cat $U/file", "mine")
}

func TestRepair_Analyze(t *testing.T) {
	p := newRepairProject(t, `body='(rows):
    total = 0
    for row in rows:
        if row.price > 10 and row.count < 5:
            total += row.price * row.count
        else:
            total -= row.discount + len(row.name)
    return round(total, 2)'
		printf 'import b\ndef first%s\nprint(first([]))\n' "$body" > a.py
		printf 'from c import (\n    second,\n)\nprint(second([]))\n' > b.py
		printf 'import a\nimport d\ndef second%s\n' "$body" > c.py
		printf 'import typing\nif typing.TYPE_CHECKING:\n    import a\ndef unused():\n    import b\n' > d.py`)
	p.do(initialise, "characterize s", "freeze s")
	p.write("findings.json", `[{"id": "big", "kind": "huge", "paths": ["a.py"], "summary": "too much"}]`)
	p.repair(3, "analyze s --findings ../findings.json", "bad_findings")
	p.write("findings.json", `[{"id": "big", "kind": "oversized_module", "paths": ["a.py"], "summary": "too much"}]`)
	p.repair(0, "analyze s --findings ../findings.json", "files      4  lines 29", "findings   4 recorded", "big: too much (a.py)",
		"3 files import each other while they load (a.py, b.py, c.py)", "a.first and c.second are 100% alike", "function d.unused, at line 4 (d.py)")
	p.repair(0, "report s --format json", "circular_dependency-1", "metrics_before")
}

func TestRepair_ASessionGoesAsInvarasDoes(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"hc", "invara"} {
		t.Run(program, func(t *testing.T) {
			if program == "invara" {
				program = slowInvara(t)
			}
			p := newRepairProject(t, "git config user.name Owner; git config user.email owner@example.com")
			p.program = program
			p.repair(0, initialise, "session s  CREATED\n  repository "+p.top+"/repo\n  base  ")
			p.do("characterize s", "freeze s")
			p.repair(3, "plan s --plan ../plan.json", "REFUSED invalid_transition")
			p.repair(0, "analyze s", "session s  ANALYZING\n  files      0  lines 0")
			p.repair(0, "plan s --plan ../plan.json", "session s  PLANNED\n  unit u            tidy up")
			p.repair(0, "unit-start s u", `"worktree"`, `"base_commit"`, "UNIT_IN_PROGRESS")
			p.sh("echo '# tidy' >> $U/main.sh; touch $U/stray")
			p.repair(1, "unit-finish s u", "BLOCK  (decided by constraint_breaks)  accepted=no")
			p.repair(3, "unit-accept s u", "REFUSED unit_not_accepted")
			p.sh("rm $U/stray")
			p.repair(0, "unit-verify s u", "same: PRESERVED_WITHIN_ENVELOPE", "PASS: ", "decided by: preserved")
			p.repair(0, "unit-accept s u", "accepted u as ")
			p.repair(0, "continue s", "session s  PLANNED")
			p.do("unit-start s all")
			p.sh("echo 'echo more' >> $ALL/main.sh")
			p.repair(1, "unit-verify s all", "same: DIVERGED", "decided by: diverged")
			p.repair(3, "finish s", "REFUSED unit_open")
			p.repair(0, "unit-reject s all --reason wrong", "rejected all  UNIT_ROLLED_BACK", "evidence/s-all.patch")
			p.repair(3, "unit-reject s all --reason again", "REFUSED unit_not_in_progress")
			p.repair(0, "resume s", "continue (next unit) or finish")
			p.repair(0, "finish s", "session s  COMPLETED\n  verdict    PASS (decided by preserved)", "branch     invara/repair/s")
			p.repair(0, "verify s --require PASS")
			p.prints("git for-each-ref --format='%(refname)'; git log --format=%s invara/repair/s", strings.Join([]string{
				"refs/heads/invara/repair/s", "refs/heads/main", "refs/invara/repair/s/accepted", "refs/invara/repair/s/rejected/all", "u: tidy up", "work",
			}, "\n"))
		})
	}
}
