package contract

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine/internal/ledger"
)

// proposalFor writes files, given as name and content in turn. The only programs on PATH are those in .bin.
func proposalFor(t *testing.T, files ...string) (Manager, *Proposal) {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(files[i+1]), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	manager := Manager{Dir: dir, Ledger: ledger.Ledger(filepath.Join(dir, ledger.DefaultPath)), Environment: []string{"PATH=" + filepath.Join(dir, ".bin")}}
	proposal, err := manager.Propose(t.Context(), "", "", false)
	if err != nil {
		t.Fatal(err)
	}
	return manager, proposal
}

func TestProposedCommands(t *testing.T) {
	const (
		function = "def test_a():\n    assert 1\n"
		unit     = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"
		goTest   = "package a\nfunc TestA(t *testing.T) {}\n"
	)
	script := func(line string, more ...string) []string {
		return append(more, "package.json", fmt.Sprintf(`{"scripts": {"test": %q, "unit": "mocha", "idle": "echo", "loop": "npm run loop"}}`, line))
	}
	for _, c := range []struct {
		want  string
		files []string
	}{
		{"python3 -m pytest", []string{"tests/test_a.py", function}},
		{"python -m pytest", []string{"a_test.py", function, ".bin/python", ""}},
		{".venv/bin/python -m pytest", []string{"test_a.py", function, ".venv/bin/python", "", "Makefile", "test:\n\tpytest\n"}},
		{"uv run --frozen python -m pytest", []string{"test_a.py", function, "uv.lock", "", ".bin/uv", ""}},
		{"poetry run python -m pytest", []string{"test_a.py", function, "poetry.lock", "", ".bin/poetry", ""}},
		{"hatch run python -m pytest", []string{"test_a.py", function, "pyproject.toml", "[tool.hatch.envs.default]", ".bin/hatch", ""}},
		{"tox -e py", []string{"test_a.py", function, "tox.ini", "[testenv]\ncommands = pytest", ".bin/tox", ""}},
		{"python3 -m pytest", []string{"test_a.py", function, "tox.ini", "[testenv]\ndeps = pytest", ".bin/tox", ""}},
		{"nox --error-on-missing-interpreters -s tests", []string{"test_a.py", function, "noxfile.py", "def tests(s): ...", ".bin/nox", ""}},
		{"python3 -m pytest", []string{"test_a.py", unit, "pytest.ini", ""}},
		{"", []string{"pytest.ini", "", "a.py", "", "e/pyvenv.cfg", "", "e/lib/test_a.py", function}},
		{"python3 -m unittest discover -s .", []string{"tests/test_a.py", unit, "tests/__init__.py", ""}},
		{"python3 -m unittest discover -s tests; python3 -m unittest discover -s tests/z", []string{"tests/test_a.py", unit, "tests/z/test_b.py", unit}},
		{"python3 -m unittest discover -s . -p '*_test.py'", []string{"a_test.py", unit}},
		{"", []string{"test-a.py", unit}},
		{"", []string{"testcases.py", "class Base(TestCase):\n    pass\ndef wrap(f):\n    def test_wrapper(self): pass\nclass Context(Other):\n    def test(self): self.assertTrue(1)\n"}},
		{"python3 manage.py test --noinput .", []string{"manage.py", "django", "app/__init__.py", "", "app/tests.py", unit}},
		{"", []string{"manage.py", "django", "app/__init__.py", "", "app/tests.py", "from django.test import TestCase\n"}},
		{"make test", []string{"Makefile", "test: unit\nunit:\n\t@$(GO) test \\\n ./...\n", "go.mod", "", "a_test.go", goTest}},
		{"make -B test", []string{"Makefile", "test:\n\tsh test/a.sh\n", "test/a.sh", ""}},
		{"make check", []string{"Makefile", "check: ; ./run\n"}},
		{"go test ./...", []string{"Makefile", "check:\n\tlint\n", "go.mod", "", "a_test.go", goTest}},
		{"", []string{"Makefile", "test: build\n\t@echo none\n\t-pytest\n\tpytest || true\nbuild:\n\tcc a.c\ncheck: check\n"}},
		{"", []string{"go.mod", "", "a.go", ""}},
		{"cargo test --workspace", []string{"Cargo.toml", "", "src/lib.rs", "#[test]"}},
		{"", []string{"Cargo.toml", "", "src/lib.rs", ""}},
		{"./mvnw --batch-mode test", []string{"pom.xml", "", "mvnw", "", "src/test/java/A.java", "@Test"}},
		{"gradle --no-daemon test", []string{"settings.gradle.kts", "", "app/src/test/A.kt", "@Test"}},
		{"npm run test", script("echo 'a; b' && CI=1 jest || exit 1")},
		{"pnpm run test", script("pnpm run unit", "pnpm-lock.yaml", "")},
		{"yarn run test; go test ./...", script("jest", "yarn.lock", "", "go.mod", "", "a_test.go", goTest)},
		{"", script(`echo "Error: no test specified" && exit 1`)},
		{"", script("true")},
		{"", script("jest; exit 0")},
		{"", script("jest || echo failed")},
		{"", script("jest | tee log")},
		{"", script("npm run idle")},
		{"", script("node --test")},
		{"", []string{"package.json", "{"}},
	} {
		_, proposal := proposalFor(t, c.files...)
		var commands []string
		for _, check := range proposal.DoneWhen {
			if len(check.Command) > 0 {
				commands = append(commands, commandLine(check.Command))
			}
		}
		if got := strings.Join(commands, "; "); got != c.want {
			t.Errorf("%q: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestProposalProtectsEachTestOfALargeSuite(t *testing.T) {
	files := []string{"go.mod", "module a", "odd,[name]_test.go", "\nfunc TestA"}
	for i := range 3 * testsOneByOne {
		files = append(files, fmt.Sprintf("p%d/t%d_test.go", i%3, i), "")
	}
	manager, proposal := proposalFor(t, files...)
	text, _ := json.Marshal(proposal)
	if sealing, err := manager.Seal(t.Context(), text); err != nil || sealing.ProtectedPaths != 5 {
		t.Fatal(sealing, err)
	}
	d, err := manager.gatherReport(t.Context(), proposal.TaskID)
	if err != nil {
		t.Fatal(err)
	}
	if w := d.contract.watches()[1]; len(w.Files) != 3*testsOneByOne+1 || covers(w.Patterns, "p0/new_test.go") {
		t.Errorf("%d files are protected, by %v", len(w.Files), w.Patterns)
	}
}

func TestProposalProtectsWhatSteersTheTests(t *testing.T) {
	manager, proposal := proposalFor(t, "Makefile", "test:\n\t@./ci/run_tests.sh app.py\n", "ci/run_tests.sh", "pytest", "app.py", "x = 1", "tests/test_a.py", "def test_a(): ...")
	tree := manager.treeAt(manager.Dir, nil)
	for file, want := range map[string]bool{
		"Makefile": true, "ci/run_tests.sh": true, "tests/test_a.py": true, "conftest.py": true, "tests/conftest.py": true, "pytest.ini": true,
		"app.py": false, "tests/test_new.py": false, ".tox/py/lib/numpy/conftest.py": false,
	} {
		got := false
		for _, constraint := range proposal.Constraints {
			for _, written := range constraint.Paths {
				pattern, _ := tree.Pattern(written)
				got = got || pattern.Covers(file)
			}
		}
		if got != want {
			t.Errorf("%s: protected is %v", file, got)
		}
	}
}

func TestProposalAsksEachSuiteForAReport(t *testing.T) {
	const function = "def test_a():\n    assert 1\n"
	manager, _ := proposalFor(t, "Makefile", "test:\n\tpytest\n", "backend/pyproject.toml", "", "backend/tests/test_a.py", function,
		"backend/.venv/bin/python", "", "backend/.venv/pyvenv.cfg", "", "backend/.venv/lib/python3.13/site-packages/pytest_cov/__init__.py", "",
		"site/manage.py", "django", "site/app/__init__.py", "", "site/app/tests.py", "from django.test import TestCase\nclass A(TestCase):\n    def test_a(self): pass\n",
		"tool/go.mod", "", "tool/a_test.go", "\nfunc TestA", "web/package.json", `{"scripts": {"test": "mocha"}}`, "web/test/a.js", "",
		"examples/one/pyproject.toml", "")
	proposal, err := manager.Propose(t.Context(), "", "", true)
	if err != nil {
		t.Fatal(err)
	}
	var checks []string
	for _, check := range proposal.DoneWhen {
		checks = append(checks, strings.TrimSpace(check.Cwd+" "+check.Report+" "+check.Coverage+check.Expect))
	}
	slices.Sort(checks)
	if got, want := strings.Join(checks, "; "), "backend junit coverage.py; no_new_rows; site junit; tool go-test; web"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	kinds := map[string]string{}
	for _, constraint := range proposal.Constraints {
		for _, path := range constraint.Paths {
			kinds[path] = constraint.Kind
		}
	}
	for path, want := range map[string]string{
		"backend/tests": testsOnlyGrow, "backend/pyproject.toml": testsOnlyGrow, "backend/pytest.ini": pathsAbsent, "backend/tests/pytest.ini": pathsAbsent,
		"site/manage.py": pathsUnchanged, "tool/a_test.go": testsOnlyGrow,
	} {
		if kinds[path] != want {
			t.Errorf("%s is under %q, want %q", path, kinds[path], want)
		}
	}
	if notices := strings.Join(proposal.Notices, "\n"); !strings.Contains(notices, "judged by their exit code alone") {
		t.Errorf("nothing tells of the suite with no report:\n%s", notices)
	}
}

func FuzzMakefileReading(f *testing.F) {
	f.Add("test: a\n\t@x 'a' || (exit 1); done\na:: ; -b | c #\n")
	f.Fuzz(func(t *testing.T, text string) {
		makeCanFail(makeRules(text), "test")
		if line := "x " + text + " || true"; !strings.ContainsAny(text, `'"#`) && canFail(line, func([]string) bool { return true }) {
			t.Errorf("%q cannot fail", line)
		}
	})
}
