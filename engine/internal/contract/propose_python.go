package contract

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/observe"
)

// environmentTools lists the tools that keep a project's environment, each by a file and a phrase in it.
var environmentTools = []struct{ file, phrase, python string }{
	{"uv.lock", "", "uv run --frozen python"},
	{"poetry.lock", "", "poetry run python"},
	{"pyproject.toml", "[tool.poetry]", "poetry run python"},
	{"pdm.lock", "", "pdm run python"},
	{"Pipfile", "", "pipenv run python"},
	{"pyproject.toml", "[tool.hatch.envs.test]", "hatch run test:python"},
	{"pyproject.toml", "[tool.hatch.envs.default]", "hatch run python"},
	{"hatch.toml", "[envs.default]", "hatch run python"},
}

// ownPython returns the words that start Python in the project's own environment, or nil if it has none.
func (s *projectFacts) ownPython() []string {
	for _, folder := range []string{".venv", "venv", "env"} {
		for _, program := range []string{folder + "/bin/python", folder + "/Scripts/python.exe"} {
			if s.canRun(program) {
				return []string{program}
			}
		}
	}
	for _, tool := range environmentTools {
		if words := strings.Fields(tool.python); s.has(tool.file) && s.mentions([]string{tool.file}, tool.phrase) && s.canRun(words[0]) {
			return words
		}
	}
	if s.outer != nil {
		words := s.outer.ownPython()
		if len(words) == 1 {
			words[0], _ = filepath.Rel(s.tree.Root, s.outer.tree.Absolute(words[0]))
		}
		return words
	}
	return nil
}

func (s *projectFacts) python(arguments ...string) []string {
	python := s.ownPython()
	if python == nil {
		python = []string{"python3"}
		// An environment on Windows has only python, and there python3 may be the Store's placeholder.
		if s.canRun("python") && (!s.canRun("python3") || s.canRun("python.exe")) {
			python = []string{"python"}
		}
	}
	return append(python, arguments...)
}

func (s *projectFacts) isInEnvironment() bool {
	return observe.Lookup(s.environment, "VIRTUAL_ENV") != ""
}

// makeMissesEnvironment reports whether make would need an environment to be activated first.
func (s *projectFacts) makeMissesEnvironment() bool {
	return s.ownPython() != nil && !s.isInEnvironment() &&
		!s.mentions(s.existing(makefiles...), "env/", "VENV", "uv run", "poetry run", "pdm run", "pipenv run", "hatch ", "tox", "nox")
}

func pytestCommands(s *projectFacts, tests []string) [][]string {
	settings := s.existing("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "noxfile.py", "Pipfile")
	configured := len(s.matching("conftest.py {,.}pytest.{ini,toml}")) > 0 || s.mentions(append(settings, s.matching("*requirements*.txt requirements/*")...), "pytest")
	// pytest fails if it finds no test, and by default it does not look in tests.py.
	if !s.mentions(settings, "python_files") && !s.mentions([]string{"pytest.ini"}, "python_files") {
		tests = slices.DeleteFunc(slices.Clone(tests), func(file string) bool { return path.Base(file) == "tests.py" })
	}
	needed := slices.ContainsFunc(tests, func(file string) bool {
		one := []string{file}
		return s.mentions(one, "\ndef test", "\nasync def test", "\nimport pytest", "\nfrom pytest") ||
			s.mentions(one, "\nclass Test") && !s.mentions(one, "TestCase", "self.assert")
	})
	if !s.mentions(tests, "def test") || !configured && !needed {
		return nil
	}
	// With no environment at hand, tox and nox make one.
	if s.ownPython() == nil && !s.isInEnvironment() {
		if s.canRun("tox") && s.mentions([]string{"tox.ini"}, "\n[testenv]") && s.mentions([]string{"tox.ini"}, "\ncommands") {
			return [][]string{{"tox", "-e", "py"}}
		}
		for _, session := range []string{"tests", "test"} {
			if s.canRun("nox") && s.mentions([]string{"noxfile.py"}, "\ndef "+session+"(") {
				return [][]string{{"nox", "--error-on-missing-interpreters", "-s", session}}
			}
		}
	}
	return [][]string{s.python("-m", "pytest")}
}

// discovery is where unittest must start, and which names it must look for, to find a file.
type discovery struct{ start, pattern string }

// hasTestCase looks for a test method in a class that may derive from TestCase.
func hasTestCase(source string) bool {
	inCase := false
	for line := range strings.Lines(source) {
		if class, isClass := strings.CutPrefix(line, "class "); isClass {
			_, bases, _ := strings.Cut(class, "(")
			inCase = bases != "" && !strings.HasPrefix(bases, "object)") && (strings.Contains(class, "Test") || strings.Contains(bases, "Case"))
		} else if strings.HasPrefix(line, "def ") {
			inCase = false
		} else if method := strings.TrimPrefix(strings.TrimSpace(line), "async "); inCase && strings.HasPrefix(method, "def test") && strings.Contains(method, "(self") {
			return true
		}
	}
	return false
}

// discoveries covers every file with a test case. Discovery enters only packages, and finding nothing can pass.
func (s *projectFacts) discoveries(tests []string) (found []discovery) {
	for _, file := range tests {
		name := strings.TrimSuffix(path.Base(file), ".py")
		if name == "__init__" || strings.ContainsAny(name, "-. ") || !hasTestCase(s.text(file)) {
			continue
		}
		d := discovery{path.Dir(file), "test*.py"}
		for d.start != "." && s.has(d.start+"/__init__.py") {
			d.start = path.Dir(d.start)
		}
		if !strings.HasPrefix(name, "test") {
			d.pattern = "*_test.py"
		}
		if !slices.Contains(found, d) {
			found = append(found, d)
		}
	}
	return found
}

func (s *projectFacts) discoveryCommands(tests []string, command func(start string) []string) (commands [][]string) {
	for _, d := range s.discoveries(tests) {
		words := command(d.start)
		if d.pattern != "test*.py" {
			words = append(words, "-p", d.pattern)
		}
		commands = append(commands, s.python(words...))
	}
	return commands
}

func unittestCommands(s *projectFacts, tests []string) [][]string {
	return s.discoveryCommands(tests, func(start string) []string { return []string{"-m", "unittest", "discover", "-s", start} })
}

func djangoCommands(s *projectFacts, tests []string) [][]string {
	if !s.mentions([]string{"manage.py"}, "django") {
		return nil
	}
	return s.discoveryCommands(tests, func(start string) []string { return []string{"manage.py", "test", "--noinput", start} })
}
