package contract

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// runner is one way to test a project. Its lists are globs, with spaces between them.
type runner struct {
	// Of each family, the first runner that gives a command is used.
	family string
	// marker must exist, if set.
	marker          string
	tests, settings string
	// commands is given the files that tests matches. It returns none if they would run no test.
	commands func(s *projectFacts, tests []string) [][]string
}

const (
	pythonTests = "test*.py *_test.py **/{test,tests}/**/__init__.py"
	javaTests   = "**/src/test/**"
)

// The glob for conftest.py leaves out hidden folders, where a check may build an environment that holds some.
var runners = []runner{
	{"python", "", "test_*.py *_test.py tests.py **/{test,tests}/**/__init__.py",
		"conftest.py [!.]*/**/conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml pyproject.toml tox.ini setup.cfg noxfile.py hatch.toml pytest.py", pytestCommands},
	{"python", "manage.py", pythonTests, "manage.py", djangoCommands},
	{"python", "", pythonTests, "unittest.py", unittestCommands},
	{"node", "package.json", "*.{test,spec}.* test.{js,mjs,cjs,ts} **/{test,tests,__tests__}/**/*.{js,mjs,cjs,jsx,ts,tsx}",
		"package.json .npmrc jest.config.* vitest.config.* .mocharc.*", nodeCommands},
	{"go", "go.mod", "*_test.go", "", func(s *projectFacts, tests []string) [][]string {
		return onlyIf(s.mentions(tests, "\nfunc Test", "\nfunc Fuzz", "// Output:"), "go", "test", "./...")
	}},
	{"rust", "Cargo.toml", "**/tests/**/*.rs", "Cargo.toml", func(s *projectFacts, _ []string) [][]string {
		return onlyIf(s.mentions(s.matching("*.rs"), "#[test]", "::test]", "::test(", "#[rstest]"), "cargo", "test", "--workspace")
	}},
	{"java", "pom.xml", javaTests, "pom.xml", func(s *projectFacts, tests []string) [][]string {
		return onlyIf(s.mentions(tests, "Test"), s.wrapperOr("./mvnw", "mvn"), "--batch-mode", "test")
	}},
	{"java", "", javaTests, "{build,settings}.gradle{,.kts}", func(s *projectFacts, tests []string) [][]string {
		usesGradle := len(s.existing("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")) > 0
		return onlyIf(usesGradle && s.mentions(tests, "Test", "Spec"), s.wrapperOr("./gradlew", "gradle"), "--no-daemon", "test")
	}},
}

// suite is a runner, as it applies to one project.
type suite struct {
	facts           *projectFacts
	commands        [][]string
	tests, settings []string
}

func (s *projectFacts) runnerSuites() (suites []suite) {
	served := map[string]bool{}
	for _, r := range runners {
		if served[r.family] || r.marker != "" && !s.has(r.marker) {
			continue
		}
		tests := slices.DeleteFunc(s.matching(r.tests), func(file string) bool { return !s.has(file) })
		if commands := r.commands(s, tests); len(commands) > 0 {
			served[r.family], suites = true, append(suites, suite{s, commands, tests, append(strings.Fields(r.settings), s.testScriptsIn(r.marker)...)})
		}
	}
	return suites
}

func (s *projectFacts) suites() []suite {
	suites := s.runnerSuites()
	hasPython := len(suites) > 0 && slices.ContainsFunc(suites[0].tests, func(file string) bool { return path.Ext(file) == ".py" })
	// `make test` knows the project's flags, and so replaces the rest. `make check` is often only a linter.
	command := s.makeCommand("test")
	if command == nil && len(suites) == 0 {
		command = s.makeCommand("check")
	}
	if command == nil || hasPython && s.makeMissesEnvironment() {
		return suites
	}
	for i := range suites {
		suites[i].commands = nil
	}
	viaMake := suite{facts: s, commands: [][]string{command}, settings: slices.Concat(makefiles, s.testScriptsIn(s.existing(makefiles...)[0]))}
	if len(suites) == 0 {
		viaMake.tests = slices.DeleteFunc(s.matching("{test,tests}/** test_*.* *_test.*"), func(file string) bool { return !s.has(file) || !isSource(file) })
	}
	return append(suites, viaMake)
}

// testScriptsIn returns the scripts, such as ci/run_tests.sh, that a file names.
func (s *projectFacts) testScriptsIn(file string) (scripts []string) {
	for _, word := range strings.FieldsFunc(s.text(file), func(r rune) bool { return strings.ContainsRune(" \t\n\"';&|@", r) }) {
		word = path.Clean(word)
		if name := path.Base(word); isSource(name) && (strings.HasPrefix(name, "test") || strings.Contains(name, "tests.")) && s.has(word) {
			scripts = append(scripts, word)
		}
	}
	return scripts
}

// matching returns the files that any of the globs matches. One without a slash is for the name alone.
func (s *projectFacts) matching(globs string) (files []string) {
	patterns := strings.Fields(globs)
	for _, file := range s.files {
		if slices.ContainsFunc(patterns, func(glob string) bool {
			if strings.Contains(glob, "/") {
				return doublestar.MatchUnvalidated(glob, file)
			}
			return doublestar.MatchUnvalidated(glob, path.Base(file))
		}) {
			files = append(files, file)
		}
	}
	return files
}

func onlyIf(hasTests bool, command ...string) [][]string {
	if !hasTests {
		return nil
	}
	return [][]string{command}
}

func (s *projectFacts) wrapperOr(wrapper, program string) string {
	if s.canRun(wrapper) {
		return wrapper
	}
	return program
}

func nodeCommands(s *projectFacts, tests []string) [][]string {
	var manifest struct {
		Scripts        map[string]string `json:"scripts"`
		PackageManager string            `json:"packageManager"`
	}
	_ = json.Unmarshal([]byte(s.text("package.json")), &manifest) // what cannot be read has no script
	script := manifest.Scripts["test"]
	if len(tests) == 0 && (strings.Contains(script, "--passWithNoTests") || slices.Contains(strings.Fields(script), "--test")) {
		return nil
	}
	manager := "npm"
	for _, other := range [][2]string{{"yarn", "yarn.lock"}, {"pnpm", "pnpm-lock.yaml"}, {"bun", "bun.lock"}} {
		if s.has(other[1]) || strings.HasPrefix(manifest.PackageManager, other[0]+"@") {
			manager = other[0]
		}
	}
	var runsTests func(line string) bool
	runsTests = func(line string) bool {
		return canFail(line, func(words []string) bool {
			name := words[len(words)-1]
			if called, known := manifest.Scripts[name]; known && slices.Contains([]string{"npm", "yarn", "pnpm", "bun"}, words[0]) {
				delete(manifest.Scripts, name) // scripts may call each other
				return runsTests(called)
			}
			return true
		})
	}
	return onlyIf(runsTests(script), manager, "run", "test")
}
