package contract

import (
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/evidence"
	"github.com/hc/hc/extract/observe"
)

// This file proposes a contract that looks at the tests which ran, and not only at an exit code.

var (
	testFolder  = regexp.MustCompile(`^(.*?/)??(tests?|__tests__)/`)
	ownCoverage = regexp.MustCompile(`(?m)^addopts\b.*(\n[ \t].*)*--cov([^-]|$)`)
	asideFolder = regexp.MustCompile(`(^|/)(tests?|examples?|samples?|docs?|fixtures|templates?)(/|$)`)
)

// runnerShadows are the names by which a file would be imported in place of the runner, or before it.
const runnerShadows = "pytest.py pytest/** _pytest/** unittest.py unittest/** sitecustomize.py"

// within returns the facts of a sub-project.
func (s *projectFacts) within(folder string) *projectFacts {
	inner := &projectFacts{tree: &observe.Tree{Root: s.tree.Absolute(folder)}, environment: s.environment, folder: path.Join(s.folder, folder), outer: s}
	for _, file := range s.files {
		if rest, below := strings.CutPrefix(file, folder+"/"); below {
			inner.files = append(inner.files, rest)
		}
	}
	return inner
}

// allSuites returns those of each project in a monorepo, to be run from its own folder.
func (s *projectFacts) allSuites() (suites []suite) {
	own := *s
	for _, manifest := range s.matching("pyproject.toml setup.py setup.cfg pytest.ini pytest.toml manage.py go.mod package.json Cargo.toml pom.xml") {
		folder, name := path.Dir(manifest), path.Base(manifest)
		// The root of a workspace runs its members' tests.
		isMember := s.has(name) && (name == "Cargo.toml" || name == "pom.xml" || name == "package.json" && nodeCommands(s, nil) != nil)
		if folder == "." || isMember || asideFolder.MatchString(folder) {
			continue
		}
		if inner := own.within(folder).allSuites(); len(inner) > 0 {
			suites = append(suites, inner...)
			own.files = slices.DeleteFunc(slices.Clone(own.files), func(file string) bool { return strings.HasPrefix(file, folder+"/") })
		}
	}
	// A Makefile cannot be asked for a report.
	direct := own.runnerSuites()
	if len(suites) == 0 && !slices.ContainsFunc(direct, func(each suite) bool { return own.reporting(each.commands[0]).Report != "" }) {
		direct = own.suites()
	}
	return append(direct, suites...)
}

// reporting returns a check that runs a command, and has it report whatever the installed tools can.
func (s *projectFacts) reporting(command []string) proposedCheck {
	check, line := proposedCheck{Command: command, Cwd: s.folder, Report: evidence.JUnit}, strings.Join(command, " ")
	var manifest struct{ Scripts struct{ Test string } }
	_ = json.Unmarshal([]byte(s.text("package.json")), &manifest) // what cannot be read has no script
	script := strings.Fields(manifest.Scripts.Test)
	isScript := func(words ...string) bool {
		return strings.HasSuffix(line, " run test") && len(script) >= len(words) && slices.Equal(script[:len(words)], words) && !strings.ContainsAny(manifest.Scripts.Test, `&|;$"'`)
	}
	switch i := max(slices.Index(command, "-m"), slices.Index(command, "manage.py")); {
	case strings.HasSuffix(line, " -m pytest"):
		check.Command = append(command, "--junitxml="+reportWord, "--continue-on-collection-errors", "--maxfail=0")
		settings := s.existing("pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini")
		if s.hasPackage(command[0], "pytest_cov") && !s.mentions(settings, "no:cov", "--no-cov") {
			check.Coverage, check.Command = evidence.CoveragePy, append(check.Command, "--cov-report=json:"+coverageWord)
			// A project that measures its own coverage keeps its floor. Otherwise no floor applied, and none may start to.
			if !slices.ContainsFunc(settings, func(file string) bool { return ownCoverage.MatchString(s.text(file)) }) {
				check.Command = append(check.Command, "--cov=.", "--cov-fail-under=0")
			}
		}
	case i > 0:
		check.Command = slices.Insert(slices.Clone(command), i, recorderWord, reportWord)
	case command[0] == "go":
		check.Report, check.Command = evidence.GoTest, []string{"sh", "-c", `go test -count=1 -json ./... > "$0" || { go test ./...; exit 1; }`, reportWord}
	case isScript("node", "--test"):
		check.Command = slices.Insert(script, 2, "--test-reporter=spec", "--test-reporter-destination=stdout", "--test-reporter=junit", "--test-reporter-destination="+reportWord)
	case isScript("vitest") && s.canRun("node_modules/.bin/vitest"):
		check.Command = append(append([]string{"node_modules/.bin/vitest"}, script[1:]...), "--run", "--reporter=default", "--reporter=junit", "--outputFile.junit="+reportWord)
	case isScript("jest") && s.canRun("node_modules/.bin/jest") && s.text("node_modules/jest-junit/package.json") != "":
		check.Command = append(append([]string{"env", "JEST_JUNIT_OUTPUT_FILE=" + reportWord, "node_modules/.bin/jest"}, script[1:]...), "--reporters=default", "--reporters=jest-junit")
	default:
		check.Report = ""
	}
	return check
}

// hasPackage looks in the environment of a Python program, or in the project's for a tool that starts one.
func (s *projectFacts) hasPackage(program, name string) bool {
	prefix := s.tree.Absolute(".venv")
	if found, err := observe.FindProgram(program, s.tree.Root, observe.Lookup(s.environment, "PATH")); err == nil && strings.Contains(filepath.Base(found), "python") {
		prefix = filepath.Dir(filepath.Dir(s.tree.Absolute(found)))
	}
	posix, _ := filepath.Glob(filepath.Join(prefix, "lib", "python*", "site-packages", name))
	return len(posix) > 0 || exists(filepath.Join(prefix, "Lib", "site-packages", name))
}

func (p *Proposal) addReportingChecks(suites []suite) {
	for _, suite := range suites {
		for _, command := range suite.commands {
			check := suite.facts.reporting(command)
			id := p.addCheck(suite.facts, check)
			if check.Report != "" && suite.facts.makeCommand("test") != nil {
				p.notice(`left out: %s does not go through make test; if that sets variables or flags, add them, as in ["env", "NAME=value", ...]`, id)
			}
			switch {
			case check.Report == "":
				p.notice(`left out: the tests of %s are judged by their exit code alone; to judge each, have it write JUnit XML to %s, and add "report": "junit"`, id, reportWord)
			case check.Coverage == "" && slices.Contains(command, "pytest"):
				p.notice(`left out: which changed lines %s runs; install pytest-cov, and run hc init again`, id)
			case check.Coverage == "":
				p.notice(`left out: which changed lines %s runs; have it write LCOV or Cobertura to %s, and add "coverage"`, id, coverageWord)
			default:
				p.notice(`left out: a least share of the changed lines for %s to run; add "min_changed_coverage": 80`, id)
			}
		}
	}
	if slices.ContainsFunc(p.DoneWhen, func(check proposedCheck) bool { return check.Report != "" }) {
		p.notice(`left out: new tests that fail on the sealed code; for a fix or a feature, add "new_tests_fail": "any"`)
		p.notice("hc seal runs the checks that have a report once; hc init --exit-codes proposes a contract that runs nothing at sealing")
	}
}

func (p *Proposal) addGrowthConstraints(s *projectFacts, suites []suite) {
	var kept, absent, tests []string
	for _, suite := range suites {
		settings, files := suite.settings, suite.tests
		if slices.ContainsFunc(files, func(file string) bool { return path.Ext(file) == ".py" }) {
			files = slices.Concat(files, suite.facts.matching("conftest.py"))
			settings = slices.Concat(settings, strings.Fields(runnerShadows))
			for _, file := range suite.tests {
				// pytest takes the settings that are nearest to the tests.
				for folder := path.Dir(file); folder != "." && fitsInGlob(folder) && len(settings) < testsOneByOne; folder = path.Dir(folder) {
					if !slices.Contains(settings, folder+"/pytest.ini") {
						settings = append(settings, folder+"/pytest.ini")
					}
				}
			}
		}
		for _, name := range settings {
			if file := path.Join(suite.facts.folder, name); strings.HasSuffix(name, "conftest.py") {
				continue
			} else if s.has(file) && evidence.IsManifest(file) {
				tests = append(tests, file)
			} else if s.has(file) || len(suite.facts.matching("{"+name+",/}")) > 0 {
				kept = append(kept, file)
			} else if fitsInGlob(suite.facts.folder) {
				absent = append(absent, file)
			}
		}
		for _, file := range files {
			if folder := testFolder.FindString(file); folder != "" {
				file = folder
			}
			tests = append(tests, path.Join(suite.facts.folder, file))
		}
	}
	if len(kept) > 0 {
		p.protect(sortedSet(kept), "the tests' settings stay as they are")
	}
	if len(absent) > 0 {
		p.Constraints = append(p.Constraints, Constraint{Kind: pathsAbsent, Paths: sortedSet(absent), Reason: "a new file of this name could switch tests off"})
	}
	p.Constraints = append(p.Constraints, Constraint{Kind: testsOnlyGrow, Paths: byFolder(sortedSet(tests)), Reason: "tests may be added, but those that exist, and their settings, stay as they are"})
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
