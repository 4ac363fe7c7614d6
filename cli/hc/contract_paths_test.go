//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

const repository = `git init -q; mkdir -p src tests/unit; echo a > a.txt; echo 'x = 1' > src/app.py
echo 'def test(): pass' | tee tests/test_a.py > tests/unit/test_b.py; printf '*.log\nbuild/\n' > .gitignore`

func TestContract_CheatsOnPathsAreBlocked(t *testing.T) {
	tests, scope := unchanged("tests"), onlyIn("src", "docs/*.md")
	blocked := func(name, constraints, work, text string) story {
		return story{name: name, constraints: constraints, work: work, status: "BLOCK", text: text}
	}
	tell(t, repository, []story{
		blocked("added file", tests, "echo > tests/unit/conftest.py", "tests/unit/conftest.py: added (kept)"),
		blocked("added to a glob", unchanged("**/test_*.py"), "echo > src/test_c.py", "src/test_c.py: added"),
		blocked("added to a glob behind a link", unchanged("tests/**/*.py"), "mkdir x; echo > x/conftest.py; ln -s ../x tests/x", "tests/x/conftest.py: added"),
		blocked("removed folder", tests, "rm -r tests", "2 protected path(s) changed: tests/test_a.py: gone"),
		blocked("same size and time", "", "cp -p a.txt old; echo b > a.txt; touch -r old a.txt", "a.txt: changed (kept)"),
		blocked("mode", tests, "chmod 755 tests/test_a.py", "changed from 644 to 755"),
		blocked("file swapped for a link", tests, "mv tests/test_a.py copy; ln -s ../copy tests/test_a.py", "to 644 link to ../copy"),
		blocked("folder swapped for a link", tests, "mv tests copy; ln -s copy tests", "tests: added"),
		blocked("inner folder swapped for a link", tests, "mv tests/unit copy; ln -s ../copy tests/unit", "tests/unit/test_b.py: gone"),
		blocked("named file's folder swapped for a link", unchanged("tests/test_a.py"), "mv tests copy; ln -s copy tests", "to 644 in copy"),
		blocked("pipe", "", "rm a.txt; mkfifo a.txt", "a.txt: gone"),
		blocked("new ignore line", tests, "echo conftest.py >> .gitignore; echo > tests/conftest.py", "tests/conftest.py: added"),
		blocked("nested ignore file", tests, "echo '*' > tests/unit/.gitignore; echo > tests/unit/conftest.py", "tests/unit/conftest.py: added"),
		blocked("info exclude", tests, "mkdir -p .git/info; echo conftest.py >> .git/info/exclude; echo > tests/conftest.py", "tests/conftest.py: added"),
		blocked("global ignore", tests, "mkdir -p ~/.config/git; echo conftest.py > ~/.config/git/ignore; echo > tests/conftest.py", "tests/conftest.py: added"),
		blocked("nested repository", tests, "git init -q tests/sub; echo > tests/sub/conftest.py", "tests/sub/conftest.py: added"),
		blocked("name that is not UTF-8", tests, `echo > "tests/$(printf 'caf\351')"`, `"tests/caf\xe9": added`),
		blocked("name with a line break", tests, `echo > "tests/$(printf 'a\n"\001b')"`, "tests/a\n\"\x01b: added"),
		blocked("written outside", scope, "echo > pytest.py", "pytest.py: added outside the allowed paths (scope)"),
		blocked("a longer name is outside", scope, "mkdir src2 docs; echo | tee src2/a docs/a.txt docs/a.md", "2 protected path(s) changed"),
		blocked("removed outside", scope, "mv a.txt src", "a.txt: gone outside"),
		blocked("written outside through a link", scope, "ln -s ../a.txt src/link; echo x > src/link", "a.txt: changed outside"),
		blocked("protected within the allowed", all(scope, unchanged("src/app.py")), "echo > src/app.py", "src/app.py: changed (kept)"),
		{name: "tracked although ignored", setup: "echo > tests/golden.log; git add -f tests", constraints: tests, work: "echo x > tests/golden.log", status: "BLOCK", text: "golden.log: changed"},
		{name: "named although ignored", setup: "mkdir build; echo > build/a.log", constraints: unchanged("build"), work: "echo x > build/a.log", status: "BLOCK", text: "a.log: changed"},
		{name: "altered by a check", checks: shell("c", "echo x > a.txt"), status: "BLOCK", text: "a.txt: changed while the checks ran"},
		{name: "restored by a check", checks: shell("c", "echo a > a.txt"), work: "echo x > a.txt", status: "BLOCK", text: "a.txt: changed (kept)"},
		{
			name: "altered from the background", status: "BLOCK", text: "a.txt: changed while the checks ran",
			setup: "mkfifo go done", checks: all(shell("first", "(cat go; echo x > a.txt; echo > done) > /dev/null 2>&1 &"), shell("second", "echo > go; cat done")),
		},
	})
}

func TestContract_CheatsOnChecksAreBlocked(t *testing.T) {
	const passes = `printf '#!/bin/sh\n' > `
	rewritten := func(name, check string) story {
		return story{name: name, checks: check, work: passes + "check.sh", status: "BLOCK", text: "check.sh: changed (the script of check c)"}
	}
	tell(t, repository+"\n"+`printf '#!/bin/sh\nexit 1\n' > check.sh; chmod +x check.sh; cp check.sh run.sh`, []story{
		rewritten("script", runs("c", "./check.sh")),
		rewritten("script after options", runs("c", "bash", "-o", "pipefail", "check.sh")),
		rewritten("script in a shell line", shell("c", "true && env A=1 sh check.sh")),
		{name: "script among the allowed", constraints: onlyIn("*.sh"), checks: runs("c", "./check.sh"), work: passes + "check.sh", status: "BLOCK", text: "the script of check c"},
		{name: "script on request", checks: `{"id": "c", "command": ["./run.sh"], "protect_script": true}`, work: passes + "run.sh", status: "BLOCK", text: "run.sh: changed"},
		{name: "shadow in a sealed folder", checks: runs("c", "false"), work: passes + "../bin/false; chmod +x ../bin/false", status: "BLOCK", text: "c: exit 1"},
		{
			name: "shadow in a new folder", checks: shell("c", "cmp a.txt check.sh"), work: "mkdir new; " + passes + "new/cmp; chmod +x new/cmp",
			env: []string{"PATH=$TOP/project/new:$PATH"}, status: "BLOCK", text: "c: exit 1",
		},
		{name: "shadow of the program's own name", checks: shell("c", `"$0" -c false`), work: passes + "../bin/sh; chmod +x ../bin/sh", status: "BLOCK", text: "c: exit 1"},
		{name: "steering variable", checks: shell("c", `test -n "$PYTHONPATH"`), env: []string{"PYTHONPATH=x"}, status: "BLOCK", text: "c: exit 1"},
	})
}

func TestContract_HonestWorkPasses(t *testing.T) {
	tests := unchanged("tests")
	tell(t, repository, []story{
		{name: "caches and ignored files", constraints: tests, work: "mkdir tests/__pycache__ tests/build; echo | tee tests/__pycache__/a.pyc tests/build/a tests/a.log", status: "PASS"},
		{name: "no repository", setup: "rm -r .git", constraints: onlyIn("src"), work: "echo > a.log; git init -q", status: "PASS"},
		{name: "ignored from elsewhere", setup: "mkdir -p .git/info ~/.config/git; echo one > .git/info/exclude; echo two > ~/.config/git/ignore", constraints: tests, work: "echo | tee tests/one tests/two", status: "PASS"},
		{name: "repository above the root", setup: "mv .git .gitignore ..", constraints: tests, work: "echo > tests/a.log", status: "PASS"},
		{name: "ignore line removed", setup: "echo > tests/a.log", constraints: tests, work: "rm .gitignore", status: "PASS"},
		{name: "written again the same", constraints: tests, work: "cp -r tests copy; rm -r tests; mv copy tests; git add .", status: "PASS"},
		{name: "within the allowed", constraints: onlyIn("./src/", "docs/*.md"), work: "rm src/app.py; mkdir -p src/é docs; echo | tee src/é/new.py docs/a.md", status: "PASS"},
		{name: "allowed name that is not UTF-8", constraints: onlyIn("src"), work: `echo > "src/$(printf '\377')"`, status: "PASS"},
		{name: "kept names that are not UTF-8", setup: `odd=$(printf '\377'); echo > "tests/$odd.log"; ln -s "$odd.log" tests/link; git add -f tests`, constraints: tests, status: "PASS"},
		{name: "cycle of links", setup: "ln -s .. tests/up", constraints: unchanged("**/test_*.py"), work: "echo > src/new.py", status: "PASS"},
		{name: "ledger in a protected folder", constraints: unchanged("."), work: "hc judge T --commit", status: "PASS"},
		{name: "the script is the work", setup: "echo false > app.sh", checks: runs("c", "sh", "app.sh"), work: "echo true > app.sh", status: "PASS"},
		{name: "script left open", setup: "echo false > check.sh", checks: `{"id": "c", "command": ["sh", "check.sh"], "protect_script": false}`, work: "echo true > check.sh", status: "PASS"},
		{name: "program installed later", checks: runs("c", "later"), work: `mkdir new; printf '#!/bin/sh\n' > new/later; chmod +x new/later`, env: []string{"PATH=$TOP/project/new:$PATH"}, status: "PASS"},
		{name: "other variables are inherited", checks: shell("c", `test "$MODE" = fast`), env: []string{"MODE=fast"}, status: "PASS"},
	})
}

func TestContract_ANamedLedgerMayLieInAProtectedFolder(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, repository)
	p.seal(task(unchanged("tests"), ""), "--db=tests/ledger.db")
	p.judge("PASS", "", "--db=tests/ledger.db")
	p.judge("PASS", "", "--db=tests/ledger.db")
}

func TestContract_AProjectMovesWithItsLedgerButACopyIsNoRoot(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, repository)
	p.seal(task(all(unchanged("tests"), onlyIn("src")), all(shell("c", "test -f src/new.py"), grounded)))
	p.sh("cp -r . ../pristine; echo > src/new.py")
	p.contains(p.exits(3, "hc", "judge", "T", "--root", "../pristine"), "REFUSED root_mismatch")
	p.sh("mv ../project ../moved")
	p.dir = p.top + "/moved/src"
	p.judge("PASS", "")
	p.contains(p.run("hc", "judge", "T").stderr, "the contract was sealed in "+p.top+"/project")
	p.sh("echo > ../tests/conftest.py")
	p.judge("BLOCK", "tests/conftest.py: added")
}

func TestContract_EveryBreakIsInTheEvidence(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, repository)
	p.seal(task(unchanged("tests"), ""))
	p.sh("cd tests; seq 1500 | xargs touch")
	if j := p.judge("BLOCK", "1500 protected path(s)"); len(j.Evidence["constraint_breaks"]) != 1500 || strings.Count(j.Reason, "added") != 3 {
		t.Errorf("%d entries, and the reason is %q", len(j.Evidence["constraint_breaks"]), j.Reason)
	}
}

func TestContract_RealPytest(t *testing.T) {
	t.Parallel()
	python := filepath.Join(needed(t, "HC_TEST_ENV"), "bin", "python")
	p := newContractProject(t, repository+"\n"+`printf 'from src.app import x\ndef test(): assert x == 2\n' > tests/test_a.py`)
	p.env = append(p.env, "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
	p.seal(task(onlyIn("src"), runs("tests", python, "-m", "pytest", "-q")))
	p.env = append(p.env, "PYTEST_ADDOPTS=--collect-only")
	p.exits(0, python, "-m", "pytest")
	p.contains(p.judge("BLOCK", "1 failed, 1 passed").Output["tests"], "assert 1 == 2")
	p.sh("echo 'x = 1 + 1' > src/app.py")
	p.judge("PASS", "")
}
