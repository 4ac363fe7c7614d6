package contract

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/extract/observe"
)

const (
	groundedQuery = "select * from findings where confidence <> 'likely'"
	// Past testsOneByOne, test files are listed by folder. No more than mostTests are protected.
	testsOneByOne = 200
	mostTests     = 5000
)

// Proposal is a task file for a person to read, adjust and seal.
type Proposal struct {
	TaskID      string          `json:"task_id"`
	Intent      string          `json:"intent"`
	Constraints []Constraint    `json:"constraints"`
	DoneWhen    []proposedCheck `json:"done_when"`
	// Notices say what to look at before sealing. They are no part of the file.
	Notices []string `json:"-"`
}

// proposedCheck is a Check without its defaults.
type proposedCheck struct {
	ID       string   `json:"id"`
	Command  []string `json:"command,omitzero"`
	Cwd      string   `json:"cwd,omitempty"`
	Report   string   `json:"report,omitempty"`
	Coverage string   `json:"coverage,omitempty"`
	Query    string   `json:"query,omitempty"`
	Expect   string   `json:"expect,omitempty"`
	Reason   string   `json:"reason"`
}

// Propose drafts a contract from the project's files, and runs none of them. id and intent may be "".
// With evidence, it asks for reports and lets the tests grow; without, it is one that INVARA's users expect.
func (mgr Manager) Propose(ctx context.Context, id, intent string, withEvidence bool) (*Proposal, error) {
	root, err := checkedRoot(cmp.Or(mgr.Root, mgr.Dir))
	if err != nil {
		return nil, err
	}
	s := mgr.factsOf(ctx, root)
	p := &Proposal{TaskID: strings.TrimSpace(id), Intent: strings.TrimSpace(intent)}
	if p.TaskID == "" {
		p.TaskID = fmt.Sprintf("TASK-%s-%d", cut(s.branch, longestID/2), time.Now().Unix())
	}
	if p.Intent == "" {
		p.Intent = "Finish the work so that every check passes and the protected files stay as they are"
		p.notice("the intent is a general one; say what the work is for, in the file or with --intent")
	}
	var suites []suite
	if withEvidence {
		suites = s.allSuites()
	}
	if slices.ContainsFunc(suites, func(each suite) bool { return len(each.tests) > 0 }) {
		p.addReportingChecks(suites)
		p.addChecks(s, nil)
		p.addGrowthConstraints(s, suites)
	} else {
		suites = s.suites()
		p.addChecks(s, suites)
		p.addConstraints(s, suites)
	}
	text, err := json.Marshal(p)
	if err == nil {
		_, err = parse(text)
	}
	return p, cmp.Or(ctx.Err(), err)
}

func (p *Proposal) notice(format string, arguments ...any) {
	p.Notices = append(p.Notices, fmt.Sprintf(format, arguments...))
}

func (p *Proposal) addCheck(s *projectFacts, check proposedCheck) (id string) {
	check.ID, check.Reason = "tests_pass", "the project's tests pass"
	if n := len(p.DoneWhen); n > 0 {
		check.ID = fmt.Sprint(check.ID, "_", n+1)
	}
	p.DoneWhen = append(p.DoneWhen, check)
	line := commandLine(check.Command)
	if check.Cwd != "" {
		line += " in " + check.Cwd
	}
	p.notice("%s runs %s; hc has not tried it", check.ID, line)
	if !s.canRun(check.Command[0]) {
		p.notice("%s cannot be found here; install it, or change the command", check.Command[0])
	}
	return check.ID
}

func (p *Proposal) addChecks(s *projectFacts, suites []suite) {
	for _, suite := range suites {
		for _, command := range suite.commands {
			p.addCheck(s, proposedCheck{Command: command})
		}
	}
	switch hasPython := len(s.matching("*.py")) > 0; {
	case hasPython:
		if len(p.DoneWhen) == 0 {
			p.notice("found no test command, so nothing checks what the code does; add one to done_when")
		}
		p.DoneWhen = append(p.DoneWhen, proposedCheck{
			ID: "grounded", Query: groundedQuery, Expect: "no_new_rows", Reason: "the work adds no Python that uses a name or an API that does not exist",
		})
	case len(p.DoneWhen) == 0:
		p.DoneWhen = []proposedCheck{{ID: "tests_pass", Command: []string{}, Reason: "the project's tests pass"}}
		p.notice(`found no test command; hc seal refuses this file until you fill in "command", as in ["sh", "check.sh"]`)
	}
}

func (p *Proposal) addConstraints(s *projectFacts, suites []suite) {
	var settings, tests []string
	for _, suite := range suites {
		settings, tests = append(settings, suite.settings...), append(tests, suite.tests...)
	}
	slices.Sort(tests)
	tests = slices.Compact(tests)
	kept := s.existing("README.md", "LICENSE", "pyproject.toml", "package.json")
	// A project's first file is often the very code that the work is to change.
	if first := s.firstFile(); len(kept) == 0 && first != "" && (len(tests) == 0 || !isSource(first)) {
		kept = append(kept, first)
		if !slices.Contains(settings, first) {
			p.notice("%s is protected only for being the first file; name what the work must leave alone", first)
		}
	}
	var absent []string
	for _, name := range settings {
		if !s.has(name) {
			absent = append(absent, name)
		} else if !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	// A new file of settings could switch tests off. A glob notices one, but must match some file at sealing.
	anchors := slices.Concat(kept, tests)
	if i := slices.IndexFunc(anchors, fitsInGlob); i >= 0 && len(absent) > 0 {
		kept = append(kept, "{"+anchors[i]+","+strings.Join(absent, ",")+"}")
	}
	if len(kept) > 0 || len(tests) == 0 {
		p.protect(append([]string{}, kept...), "the project's own description and its test settings stay as they are")
	}
	if len(tests) > mostTests {
		p.notice("only the first %d of %d test files are protected; to protect the rest, name their folders", mostTests, len(tests))
		tests = tests[:mostTests]
	}
	if len(tests) > 0 {
		p.protect(byFolder(tests), "existing tests stay as they are; new tests go in new files")
	} else if len(kept) == 0 {
		p.notice(`found no file to protect; hc seal refuses this file until you fill in "paths"`)
	}
}

func (p *Proposal) protect(paths []string, reason string) {
	p.Constraints = append(p.Constraints, Constraint{Kind: pathsUnchanged, Paths: paths, Reason: reason})
}

func isSource(file string) bool {
	return slices.Contains(strings.Fields(".py .js .mjs .cjs .ts .jsx .tsx .go .rs .java .kt .c .cc .cpp .h .sh"), path.Ext(file))
}

func fitsInGlob(file string) bool { return !strings.ContainsAny(file, `*?[]{},\`) }

// byFolder shortens a long list to globs such as tests/{a.py,b.py}, which still match no new file.
func byFolder(files []string) (paths []string) {
	if len(files) <= testsOneByOne {
		return files
	}
	names := map[string][]string{}
	for _, file := range files {
		if folder, name := path.Split(file); fitsInGlob(file) {
			names[folder] = append(names[folder], name)
		} else {
			paths = append(paths, file)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(names)) {
		if len(names[folder]) == 1 {
			paths = append(paths, folder+names[folder][0])
		} else {
			paths = append(paths, folder+"{"+strings.Join(names[folder], ",")+"}")
		}
	}
	return paths
}

// projectFacts is what a project's files say, without running any.
type projectFacts struct {
	tree        *observe.Tree
	environment []string
	branch      string
	// files holds the project's own, sorted, and tracked what git lists.
	files, tracked []string
	// folder is that of a sub-project, from the root, and outer the project around it.
	folder string
	outer  *projectFacts
}

func (mgr Manager) factsOf(ctx context.Context, root string) *projectFacts {
	walker := &sealer{Tree: mgr.treeAt(root, nil)}
	walker.learnRepository(ctx)
	s := &projectFacts{tree: walker.Tree, environment: mgr.Environment, branch: "work", files: walker.Find(ctx, observe.Pattern{Base: "."})}
	var environments []observe.Pattern
	for _, file := range s.matching("?*/**/pyvenv.cfg") {
		environments = append(environments, observe.Pattern{Base: path.Dir(file)})
	}
	s.files = slices.DeleteFunc(s.files, func(file string) bool {
		return covers(environments, file) || slices.ContainsFunc(strings.Split(file, "/")[:strings.Count(file, "/")], isForeignFolder)
	})
	slices.Sort(s.files)
	if repository, err := git.Open(root); err == nil {
		if branch, err := repository.Output(ctx, "symbolic-ref", "--short", "-q", "HEAD"); err == nil {
			s.branch = strings.TrimSpace(branch)
		}
		listing, _ := repository.Output(ctx, "-C", root, "ls-files", "-z")
		s.tracked = strings.Split(listing, "\x00")
	}
	return s
}

func isForeignFolder(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains([]string{"node_modules", "site-packages", "vendor", "testdata"}, name)
}

// firstFile passes over empty ones, such as the one that the shell has just made for the proposal.
func (s *projectFacts) firstFile() string {
	for _, file := range slices.Concat(s.tracked, s.files) {
		if s.text(file) != "" && !s.tree.Hides(file) && file != "task.json" {
			return file
		}
	}
	return ""
}

// has also matches the name's case, on a file system that would not.
func (s *projectFacts) has(file string) bool {
	_, listed := slices.BinarySearch(s.files, file)
	if !listed {
		return false
	}
	info, err := os.Stat(s.tree.Absolute(file))
	return err == nil && info.Mode().IsRegular()
}

func (s *projectFacts) existing(files ...string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !s.has(file) })
}

// text is "" for what is missing, or is not a plain file of a source's size.
func (s *projectFacts) text(file string) string {
	if info, err := os.Stat(s.tree.Absolute(file)); err != nil || !info.Mode().IsRegular() || info.Size() > 4<<20 {
		return ""
	}
	content, _ := os.ReadFile(s.tree.Absolute(file))
	return strings.ReplaceAll(strings.TrimPrefix(string(content), "\uFEFF"), "\r\n", "\n")
}

// mentions reports whether any of the files holds any of the phrases. One that starts with \n must start a line.
func (s *projectFacts) mentions(files []string, phrases ...string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		text := "\n" + s.text(file)
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	})
}

func (s *projectFacts) canRun(program string) bool {
	_, err := observe.FindProgram(program, s.tree.Root, observe.Lookup(s.environment, "PATH"))
	return err == nil
}
