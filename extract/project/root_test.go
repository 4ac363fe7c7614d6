package project

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
)

func TestRoot(t *testing.T) {
	for _, test := range []struct{ name, files, dir, target, want string }{
		{"git beats a nearer manifest", "r/.git/,r/a/setup.py,r/a/x.py", "r/a", "x.py", "r"},
		{"binding", "r/.honestcode/config.json,r/a/setup.py,r/a/x.py", "away", "../r/a/x.py", "r"},
		{"nearest manifest", "r/setup.cfg,r/a/requirements-dev.txt,r/a/b/x.py", "away", "../r/a/b/x.py", "r/a"},
		{"setup.py inside a package", "r/setup.cfg,r/a/__init__.py,r/a/setup.py", "r/a", "setup.py", "r"},
		{"monorepo without git", "r/a/pyproject.toml,r/a/x.py", "r", "a/x.py", "r"},
		{"never the home folder", "home/a/x.py", "home", "a/x.py", "home/a"},
		{"dotfiles repository", "home/.git/,home/a/setup.py,home/a/x.py", "home/a", "x.py", "home/a"},
		{"home is the repository", "home/.git/,home/a/x.py", "home", "a/x.py", "home"},
		{"above the top package", "r/p/__init__.py,r/p/q/__init__.py,r/p/q/x.py", "away", "../r/p/q/x.py", "r"},
		{"working inside a package", "r/p/__init__.py,r/p/x.py", "r/p", "x.py", "r"},
		{"ignored project", "r/.git/,r/.gitignore: tmp,r/tmp/a/setup.py,r/tmp/a/x.py", "r", "tmp/a/x.py", "r/tmp/a"},
		{"working in an ignored folder", "r/.git/,r/.gitignore: tmp,r/tmp/a/x.py", "r/tmp", "", "r/tmp"},
		{"script in a dot folder", "r/.git/,r/.github/x.py", "r", ".github/x.py", "r"},
		{"installed package", "r/.git/,r/.venv/site-packages/p/__init__.py", "r", ".venv/site-packages/p", "r/.venv/site-packages"},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := newSandbox(t, append(strings.Split(test.files, ","), "away/", "home/")...)
			s.env["HOME"] = "$ROOT/home"
			p := s.open(test.dir, strings.Fields(test.target)...)
			s.expect("root", s.short(p.Root), test.want)
			if len(p.Targets()) == 0 {
				t.Error("no targets")
			}
		})
	}
}

func TestGroup(t *testing.T) {
	s := newSandbox(t, "a/.git/", "a/x.py", "a/y.py", "b/setup.py", "away/")
	targets := []string{"../a/x.py", "../b", "../a/y.py"}
	groups, err := Group(s.options("away"), targets)
	s.must(err)
	s.expect("groups", fmt.Sprint(groups), "[[../a/x.py ../a/y.py] [../b]]")
	if _, err := Open(s.options("away"), targets); err == nil || !strings.Contains(err.Error(), "different projects") {
		t.Errorf("error = %v", err)
	}
}

func TestOpenErrors(t *testing.T) {
	for _, test := range []struct{ config, root, python, target, want string }{
		{target: "gone.py", want: "gone.py: "},
		{target: "notes.txt", want: "notes.txt: not a Python file"},
		{target: "shell", want: "shell: not a Python file"},
		{root: "gone", want: "--root gone: "},
		{root: "shell", want: "--root shell: not a folder"},
		{python: "gone", want: "--python gone: no such folder or interpreter"},
		{python: ".", want: "--python .: not a Python 3 environment"},
		{python: "notes.txt", want: "--python notes.txt: not a Python 3 environment"},
		{config: "exlude = []", want: `pyproject.toml: [tool.hc] has an unknown key "exlude"`},
		{config: `exclude = "x"`, want: "exclude must be an array of strings"},
		{config: `extra-paths = ["a", 1]`, want: "extra-paths must be an array of strings"},
		{config: "python = 3.12", want: "python must be a string"},
		{config: "python = 'a'\nenvironment = 'b'", want: "sets both"},
		{config: `environment = "gone"`, want: `[tool.hc] python = "gone": no such folder`},
	} {
		s := newSandbox(t, "notes.txt", "shell: #!/bin/sh\n# python", "pyproject.toml: [tool.hc]\n"+test.config)
		opts := s.options("")
		opts.Root, opts.Python = test.root, test.python
		if _, err := Open(opts, strings.Fields(test.target)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error = %v, want %s", err, test.want)
		}
	}
}

func TestFileAloneSeesWhatTheProjectSees(t *testing.T) {
	s := newSandbox(t, "requirements.txt: six", "conftest.py", "tools/run.py",
		"api/pyproject.toml: [project]\nrequires-python='>=3.10'\ndependencies=['flask']", "api/src/api/__init__.py",
		"api/.venv/pyvenv.cfg: version = 3.12.1", "api/.venv/lib/python3.12/site-packages/",
		"nested/.git/", "nested/x.py", "site/manage.py", "site/blog/__init__.py")
	view := func(p *Project, path string) []any {
		c := p.Context(path)
		return []any{p.Root, p.Files(), p.ModuleName(path), c.Roots, c.Fallbacks(), c.MinMinor, c.Env == nil, p.Declared(path, "")}
	}
	whole := s.open("", ".")
	var checks sync.WaitGroup
	for _, file := range s.open("", ".").Targets() {
		alone := s.open("", file.Rel)
		checks.Go(func() {
			if got, want := view(alone, file.Path), view(whole, file.Path); !reflect.DeepEqual(got, want) {
				t.Errorf("%s:\n alone %v\n whole %v", file.Rel, got, want)
			}
		})
	}
	checks.Wait()
	s.expect("files", fmt.Sprint(len(whole.Files())), "6")
}
