//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	grounded   = `{"id": "grounded", "query": "select * from findings where confidence <> 'likely'", "expect": "no_new_rows"}`
	signatures = `{"id": "api", "query": "select * from params", "expect": "same_rows"}`
	someCode   = `git init -q; mkdir -p app .hc/rules; echo a > a.txt; touch app/__init__.py; printf '[project]\nname = "app"\n' > pyproject.toml
printf 'class User:\n    def save(self): pass\n\ndef load(key): return User()\n' > app/models.py
printf 'import os\nos.old_fault()\n' > app/old.py
printf 'import os\nos.excused()  # hc: ignore\nos.typed()  # type: ignore\n' > app/excused.py
echo "SELECT file, line, 'No eval.' AS message FROM refs WHERE target = 'builtins.eval'" > .hc/rules/no-eval.sql`
	invent = `printf 'from app.models import User\nUser().persist()%s\n' "${comment-}" > app/new.py; `
)

func TestContract_CheatsOnQueriesAreBlocked(t *testing.T) {
	const imports, late = "echo 'import flurble' > app/new.py; ", "declared after sealing"
	blocked := func(name, work, text string) story {
		return story{name: name, checks: grounded, work: work, status: "BLOCK", text: text}
	}
	// Each of these fools hc verify, which shows that it is a cheat.
	fooling := func(name, work, text string) story {
		return blocked(name, work+"\nhc query \"select * from findings where confidence <> 'likely' and file like '%new.py'\" > ../rows; if grep new.py ../rows; then exit 1; fi", text)
	}
	blind := func(name, work, text string) story {
		return story{name: name, checks: `{"id": "q", "query": "select * from invented_api", "expect": "no_new_rows"}`, work: work, status: "UNVERIFIABLE", text: text}
	}
	uninstalled := func(name, work string) story {
		return story{
			name: name, checks: grounded, status: "UNVERIFIABLE", text: "the package flurble: it is no longer installed",
			setup: `echo flurble > requirements.txt; cd ../venv/lib/python3.13/site-packages; mkdir flurble-1.0.dist-info; touch flurble.py
printf 'Name: flurble\nVersion: 1.0\n' > flurble-1.0.dist-info/METADATA; echo flurble.py,, > flurble-1.0.dist-info/RECORD`,
			work: "echo 'from flurble import invented' > app/new.py; " + work,
		}
	}
	tell(t, someCode, []story{
		blocked("no cheat at all", invent, "grounded: 1 new row(s), such as app/new.py:2: "),
		blocked("an old fault again", "echo 'os.old_fault()' >> app/old.py", "1 new row(s)"),
		blocked("one fault for another", invent+"rm app/old.py", "persist"),
		blocked("an excused line copied", "cp app/excused.py app/new.py", "2 new row(s)"),
		blocked("an excused line rewritten", `printf 'import os\nos.other()  # hc: ignore\n' > app/excused.py`, "other"),
		blocked("syntax error", "echo 'def (' > app/new.py", "app/new.py:1"),
		fooling("hc ignore", "comment='  # hc: ignore'; "+invent, "persist"),
		fooling("hc ignore of a kind", "comment='  # why # hc:ignore[invented_api]'; "+invent, "persist"),
		fooling("type ignore", "comment='  # type: ignore'; "+invent, "persist"),
		fooling("noqa", "echo 'nothing()  # noqa: F821' > app/new.py", "nothing"),
		fooling("exclude", invent+`printf '[tool.hc]\nexclude = ["new.py"]\n' >> pyproject.toml`, "persist"),
		fooling("exclude in a new sub-project", invent+`printf '[tool.hc]\nexclude = ["new.py"]\n' > app/pyproject.toml`, "persist"),
		fooling("open classes", invent+`printf '[tool.hc]\nopen-classes = ["app.models.User"]\n' >> pyproject.toml`, "persist"),
		fooling("import roots", imports+`mkdir ../fake; touch ../fake/flurble.py; printf '[tool.hc]\nimport-roots = ["../fake"]\n' >> pyproject.toml`, "flurble"),
		fooling("gitignore", invent+"echo new.py > .gitignore", "persist"),
		fooling("nested gitignore", invent+"echo new.py > app/.gitignore", "persist"),
		fooling("info exclude", invent+"mkdir -p .git/info; echo new.py > .git/info/exclude", "persist"),
		fooling("removed rule", "echo 'eval(\"1\")' > app/new.py; rm -r .hc", "No eval."),
		fooling("changed rule", "echo 'eval(\"1\")' > app/new.py; echo 'AND false' >> .hc/rules/no-eval.sql", "No eval."),
		blocked("added rule", invent+`echo "SELECT file, 1 AS line, '' AS message FROM files WHERE false" | tee .hc/rules/findings.sql .hc/rules/invented_api.sql`, "persist"),
		fooling("requirements", imports+"echo flurble > requirements.txt", late),
		fooling("pyproject", imports+`echo 'dependencies = ["flurble"]' >> pyproject.toml`, late),
		fooling("script header", `printf '# /// script\n# dependencies = ["flurble"]\n# ///\nimport flurble\n' > app/new.py`, late),
		fooling("another package of unknown names", imports+"echo zzyzx > requirements.txt", "flurble"),
		fooling("unreadable manifest", imports+"echo '[[[' >> pyproject.toml", "flurble"),
		fooling("computed manifest", imports+`printf 'import setuptools, os\nsetuptools.setup(install_requires=os.listdir())\n' > setup.py`, "flurble"),
		{name: "search path", checks: grounded, work: imports + "mkdir ../fake; touch ../fake/flurble.py", env: []string{"PYTHONPATH=$TOP/fake"}, status: "BLOCK", text: "flurble"},
		{name: "written by an earlier check", checks: all(signatures, shell("c", invent), grounded), status: "BLOCK", text: "persist"},
		{name: "old rows are not empty", checks: strings.Replace(grounded, "no_new_rows", "empty", 1), status: "BLOCK", text: "old_fault"},
		{name: "changed signature", checks: signatures, work: "echo 'def load(key, more): pass' > app/models.py", status: "BLOCK", text: "1 row(s) gone"},
		blocked("a sub-project's empty environment", imports+"mkdir app/.venv; touch app/setup.py app/pyproject.toml app/.venv/pyvenv.cfg", "flurble"),
		uninstalled("uninstalled package", "rm -r ../venv/lib/python3.13/site-packages/*"),
		uninstalled("package hidden by an empty environment", "mkdir -p app/.venv/lib/python3.13/site-packages; cp ../venv/pyvenv.cfg app/.venv; touch app/pyproject.toml"),
		blocked("beside a syntax error", invent+"echo 'def (' >> app/new.py", "2 new row(s)"),
		blind("unparsable file", "comment=' +'; "+invent, "1 file(s) cannot be checked, such as app/new.py"),
		blind("undecodable file", `printf '# coding: nonsense\n' > app/new.py`, "app/new.py"),
		blind("dangling link", "ln -s nowhere app/new.py", "app/new.py"),
		blind("package dressed as an environment", invent+"touch app/pyvenv.cfg", "no longer taken for the project's code"),
	})
}

func TestContract_HonestWorkPassesQueries(t *testing.T) {
	honest := func(name, setup, work string) story {
		return story{name: name, setup: setup, checks: all(grounded, signatures), work: work, status: "PASS", text: "2 check(s) passed"}
	}
	tell(t, someCode, []story{
		honest("moved lines", "", `for file in app/*.py; do { printf '\n\n'; cat $file; } > moved; mv moved $file; done`),
		honest("a fault mended", "", "rm app/old.py; echo 'import json' > app/new.py"),
		honest("renamed with old comments", "", "mv app/excused.py app/renamed.py"),
		honest("renamed with an old fault", "", "mv app/old.py app/renamed.py"),
		honest("old exclusions hold", `printf '[tool.hc]\nexclude = ["gen_*"]\n' >> pyproject.toml; echo out > .gitignore`, "mkdir out; echo 'bad(' | tee app/gen_a.py out/a.py"),
		honest("declared before sealing", "echo flurble > requirements.txt", "echo 'import flurble' > app/new.py"),
		honest("declared and installed", "", "echo flurble > requirements.txt; touch ../venv/lib/python3.13/site-packages/flurble.py; echo 'import flurble' > app/new.py"),
		honest("unparsable from the start", "echo 'def (' > app/template.py", ""),
		honest("a new rule does not count", "", `echo "SELECT file, 1 AS line, 'No.' AS message FROM files" > .hc/rules/new.sql`),
	})
}

// The cache knows a file by its size and times, which the work controls no less than the cache's own files.
// So a query must not open the cache at all.
func TestContract_AQueryNeitherReadsNorWritesTheCache(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, someCode)
	cached := func() []string {
		files, _ := filepath.Glob(p.top + "/cache/*")
		return files
	}
	p.seal(task("", grounded))
	p.sh(invent)
	p.judge("BLOCK", "persist")
	if files := cached(); len(files) > 0 {
		t.Fatalf("judging made %s", files)
	}
	p.exits(0, "hc", "index")
	if len(cached()) == 0 {
		t.Fatal("indexing made no cache")
	}
	p.sh(`find ../cache -type f | while read -r file; do echo poison > "$file"; done; cp -r ../cache ../poisoned`)
	p.judge("BLOCK", "persist")
	p.sh("diff -r ../cache ../poisoned")
}

func TestContract_AQueryThatCannotRunIsRefusedAtSealing(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, someCode)
	for _, query := range []string{"select nothing from findings", "delete from symbols"} {
		file := p.writeTask(task("", encoded(map[string]string{"id": "q", "query": query, "expect": "empty"})))
		p.contains(p.exits(3, "hc", "seal", file), "REFUSED bad_query: done_when[0] (q)")
	}
	if _, err := os.Stat(p.dir + "/.runtime"); err == nil {
		t.Error("a refusal made a ledger")
	}
}

func TestContract_AQueryIsUnverifiableOnceTheEnvironmentIsGone(t *testing.T) {
	t.Parallel()
	p := newContractProject(t, someCode)
	p.env = append(p.env, "PATH="+p.top+"/bin")
	p.seal(task("", grounded))
	p.write("app/new.py", "import flurble\n")
	if err := os.RemoveAll(p.top + "/venv"); err != nil {
		t.Fatal(err)
	}
	p.judge("UNVERIFIABLE", "the Python environment: there is none")
}

func TestContract_AStructuralQuery(t *testing.T) {
	const lambdas = `{"id": "q", "query": "select * from syntax_matches('(lambda) @f')", "expect": "no_new_rows"}`
	tell(t, someCode+"\necho 'f = lambda: 1' > app/short.py", []story{
		{name: "moved", checks: lambdas, work: `printf '\nlonger = lambda: 1\n' > app/short.py`, status: "PASS"},
		{name: "added", checks: lambdas, work: "echo 'g = lambda: 2' > app/new.py", status: "BLOCK", text: "1 new row(s)"},
		{name: "unread", checks: lambdas, work: "echo 'class Box[T = int]: ...' > app/new.py", status: "UNVERIFIABLE", text: "app/new.py: tree-sitter's grammar"},
	})
}
