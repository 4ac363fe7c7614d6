package project

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestFilesSkipWhatIsNotProjectCode(t *testing.T) {
	s := newSandbox(t, "setup.py", "a.py", "a.pyi", "a.txt", "a/b.py", "odd.py/c.py", "é.py", ".#a.py -> nowhere", "._a.py",
		".tox/x.py", "a/__pycache__/x.py", "node_modules/x.py", "a.egg-info/x.py", "lib/site-packages/x.py",
		"sandbox/pyvenv.cfg", "sandbox/x.py", "conda/conda-meta/", "conda/x.py", "venv/real.py",
		"build/lib/a.py", "build/lib.linux-x86_64-3.12/a.py", "build/script.py",
		"dist/__init__.py", "a/build/__init__.py", "a/build/lib/real.py")
	s.expect("files", listed(s.open("").Files()),
		"a.py a.pyi a/b.py a/build/__init__.py a/build/lib/real.py build/script.py dist/__init__.py odd.py/c.py setup.py venv/real.py é.py")
}

func TestLinks(t *testing.T) {
	s := newSandbox(t, "r/.git/", "r/z/a.py", "r/z/loop -> ..", "r/up -> ..", "r/alias -> z", "r/alias.py -> z/a.py",
		"r/self.py -> self.py", "r/gone.py -> nowhere", "r/one -> ../shared", "r/two -> ../shared", "r/part -> ../shared/sub",
		"shared/s.py", "shared/sub/t.py", "shared/again -> .", "shared/back -> ../r", "entry -> r")
	s.expect("files", listed(s.open("r").Files()), "!gone.py one/s.py one/sub/t.py !self.py z/a.py")
	s.expect("named link", listed(s.open("r", "alias", "gone.py").Targets()), "alias/a.py !gone.py")

	opts := s.options("")
	opts.Root = "entry"
	p, err := Open(opts, []string{"r/z/a.py"})
	s.must(err)
	s.expect("root through a link", listed(p.Targets()), "z/a.py")
}

func TestTargets(t *testing.T) {
	s := newSandbox(t, ".git/", ".gitignore: ignored*\nscratch/*", "a.py", "app/b.py", "app/b_pb2.py", "app-x/c.py", "gen/d.py",
		"ignored.py", "ignored/__init__.py", "ignored/e.py", "scratch/f.py", "bin/tool: #!/usr/bin/env -S python3 -u\n",
		"pyproject.toml: [tool.hc]\nexclude = ['./gen', '*_pb2.py']\nopen-classes = ['app.Base']",
		"sub/pyproject.toml: [tool.hc]\nexclude = ['/old.py']", "sub/old.py")
	s.expect("files", listed(s.open("").Files()), "a.py app-x/c.py app/b.py -app/b_pb2.py -gen/d.py -sub/old.py")
	s.expect("open classes", fmt.Sprint(s.open("").Config.OpenClasses), "[app.Base]")
	for targets, want := range map[string]string{
		"":                             "a.py app-x/c.py app/b.py",
		"app app/b.py ./app/":          "app/b.py",
		"gen":                          "-gen/d.py",
		"gen/d.py ignored.py bin/tool": "bin/tool -gen/d.py ignored.py",
		"ignored":                      "ignored/__init__.py ignored/e.py",
		"scratch":                      "scratch/f.py",
	} {
		s.expect("targets "+targets, listed(s.open("", strings.Fields(targets)...).Targets()), want)
	}
	s.expect("a hidden file's package", listed(below(s.open("", "ignored/e.py").Files(), "ignored")), "ignored/__init__.py ignored/e.py")

	p := s.open("", "a.py")
	p.tree = func() tree { t.Error("naming a file started the walk"); return tree{} }
	p.Notices()
	p.Declared(p.Targets()[0].Path, "")
}

func TestRootInsideARepository(t *testing.T) {
	s := newSandbox(t, ".git/", ".gitignore: skip.py\nhidden/\nemptied/*", "sub/a.py", "sub/skip.py", "hidden/skip.py", "emptied/a.py")
	for root, want := range map[string]string{"sub": "a.py", "hidden": "skip.py", "emptied": "a.py"} {
		opts := s.options("")
		opts.Root = root
		p, err := Open(opts, nil)
		s.must(err)
		s.expect(root, listed(p.Targets()), want)
	}
}

func TestWorktreeUsesTheMainExcludeFile(t *testing.T) {
	s := newSandbox(t)
	s.run("git", "init", "-q", "main")
	s.run("git", "-C", "main", "-c", "user.name=n", "-c", "user.email=n@example.com", "commit", "-q", "--allow-empty", "-m", "m")
	s.run("git", "-C", "main", "worktree", "add", "-q", "../side")
	s.write("main/.git/info/exclude: skip.py", "side/a.py", "side/skip.py")
	s.expect("files", listed(s.open("side").Files()), "a.py")
}

func randomPattern(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	names := make([]string, 1+random.IntN(3))
	for i := range names {
		names[i] = pick("a", "b", "ab", "c d", "a.py", "b.py", "*", "*", "**", "**", "*.py", "a*", "*b*", "?", "?.py", "***", "b**y",
			"[ab]", "[!a].py", "[a-c]*", "[^a-b]*", "[]a]*", "[[:upper:]]*", "[[:bogus:]]", "[a", `\#.py`, "#.py", `\!.py`,
			`c\ d`, `\a`, `a\`, `\[x].py`, "é*", "??.py", "[c-a]*", "[a-]*", "A.py")
	}
	return pick("", "", "!") + pick("", "", "/") + strings.Join(names, "/") + pick("", "", "", "/", " ", `\ `) + pick("\n", "\n", "\r\n")
}

func TestGitignoreAgreesWithGit(t *testing.T) {
	s := newSandbox(t)
	s.run("git", "init", "-q")
	dirs := []string{"", "a/", "b/", "ab/", "c d/", "a/a/", "a/b/", "b/ab/", "a/b/a/", "a/b/a/b/"}
	for _, dir := range dirs {
		for _, name := range []string{"a.py", "b.py", "Z.py", "#.py", "!.py", "[x].py", "é.py"} {
			s.write(dir + name)
		}
	}
	outcomes := map[string]bool{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var files []string
		for _, name := range []string{".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"} {
			text := ""
			for range random.IntN(5) {
				text += randomPattern(random)
			}
			files = append(files, name+": "+text)
		}
		s.write(files...)
		want := strings.Split(s.run("git", "-c", "core.ignoreCase=false", "ls-files", "-z", "--others", "--exclude-standard"), "\x00")
		want = sortedSet(slices.DeleteFunc(want, func(name string) bool { return !isPythonName(name) }))
		if len(want) > 0 { // rules that hide everything are dropped on purpose
			s.expect(fmt.Sprintf("seed %d, %q", seed, files), listed(s.open("").Files()), strings.Join(want, " "))
			outcomes[fmt.Sprint(want)] = true
		}
	}
	if len(outcomes) < 100 {
		t.Errorf("only %d different outcomes", len(outcomes))
	}
}

func BenchmarkFiles(b *testing.B) {
	s := newSandbox(b, ".git/", ".gitignore: "+strings.Repeat("*.log\n/out\ncoverage/\ndocs/**/_build\n*.py[cod]\n", 20))
	for i := range 25_000 {
		dir := fmt.Sprintf("app%d/part%d/folder%d", i/1000, i/25%40, i%25)
		s.must(os.MkdirAll(s.path(dir), 0o755))
		if i%10 == 0 {
			s.write(dir+"/__init__.py", dir+"/a.py", dir+"/b.py", dir+"/c.py")
		}
	}
	for b.Loop() {
		if count := len(s.open("").Files()); count != 10_000 {
			b.Fatal(count)
		}
	}
}

func TestASealFromBeforeNotebooksPassesThemOver(t *testing.T) {
	s := newSandbox(t, "app.py", "plots.ipynb")
	for seal, want := range map[*Sealed]int{{}: 1, NewSealed(): 2} {
		p, err := Open(Options{Root: s.dir, Sealed: seal}, nil)
		s.must(err)
		if len(p.Files()) != want || len(p.OtherFiles()) != 2-want {
			t.Errorf("got %v and %v, want %d to check", p.Files(), p.OtherFiles(), want)
		}
	}
}
