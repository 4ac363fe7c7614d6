package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// rulesFolder holds a team's own rules, below the project's root.
const rulesFolder = ".hc/rules"

// TeamRule is one file of rulesFolder, or an optional rule that the project has turned on.
type TeamRule struct {
	queries.Rule
	// File is relative to the project's root. Text is what a file of rulesFolder would hold.
	File, Text string
	// View returns the rule with the columns of a finding. Its first call tries the rule out.
	View func() (string, error)
	// unusable is a fault that shows without running it.
	unusable error
}

// Err says what is wrong with the rule, if anything.
func (r TeamRule) Err() error {
	_, err := r.View()
	return err
}

// ReadTeamRules returns broken rules too, so that only what needs them fails.
func ReadTeamRules(p *project.Project) ([]TeamRule, error) {
	dir := filepath.Join(p.Root, rulesFolder)
	names, err := p.Names(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rulesFolder, err)
	}
	rules := teamRules(names, func(name string) (string, error) { return p.ReadText(filepath.Join(dir, name)) })
	for _, name := range slices.Sorted(maps.Keys(p.Config.Rules)) {
		text, err := queries.Optional(name, p.Config.Rules[name])
		if err != nil {
			return nil, fmt.Errorf("pyproject.toml: [tool.hc] rules: %w", err)
		}
		if i := slices.IndexFunc(rules, func(r TeamRule) bool { return strings.EqualFold(r.Name, name) }); i >= 0 {
			return nil, fmt.Errorf("pyproject.toml: [tool.hc] rules: %s is also the name of %s; keep one of the two", name, rules[i].File)
		}
		rules = append(rules, newTeamRule(queries.TeamRule(name, text), "pyproject.toml", text, nil))
	}
	return rules, nil
}

// TeamRulesFrom is ReadTeamRules for texts, by the names of their files.
func TeamRulesFrom(texts map[string]string) []TeamRule {
	return teamRules(slices.Sorted(maps.Keys(texts)), func(name string) (string, error) { return texts[name], nil })
}

func teamRules(names []string, read func(name string) (string, error)) []TeamRule {
	var rules []TeamRule
	for _, name := range names {
		if !isRuleFile(name) {
			continue
		}
		text, err := read(name)
		rule := queries.TeamRule(strings.TrimSuffix(name, filepath.Ext(name)), text)
		if err == nil {
			err = checkRuleName(rule.Name, rules)
		}
		rules = append(rules, newTeamRule(rule, path.Join(rulesFolder, name), text, err))
	}
	return rules
}

func newTeamRule(rule queries.Rule, file, text string, unusable error) TeamRule {
	r := TeamRule{Rule: rule, File: file, Text: text, unusable: unusable}
	r.View = sync.OnceValues(func() (string, error) {
		// Running it on empty tables finds most faults.
		const ample = 5 * time.Second
		ctx, cancel := context.WithTimeoutCause(context.Background(), ample, fmt.Errorf("it runs for over %s even on empty tables", ample))
		defer cancel()
		view, _, err := r.run(ctx, OpenForRules(noRows{}).Limited(sqldb.Limits{Time: DefaultTimeout, Memory: DefaultMemory}))
		return view, r.Blame(cmp.Or(context.Cause(ctx), err))
	})
	return r
}

// OpenForRules returns what a team's rules can read.
func OpenForRules(source schema.Source) *sqldb.DB {
	return Shared().Open(source, sqldb.View{
		Name: findingsView,
		Err:  errors.New("a rule is part of findings, so it cannot read that view; read the view of one kind, such as invented_api"),
	})
}

// Run returns the rule's findings in a DB from OpenForRules.
func (r TeamRule) Run(ctx context.Context, db *sqldb.DB) (*sqldb.Result, error) {
	_, result, err := r.run(ctx, db)
	return result, err
}

func (r TeamRule) run(ctx context.Context, db *sqldb.DB) (view string, result *sqldb.Result, err error) {
	if r.unusable != nil {
		return "", nil, r.unusable
	}
	columns, err := db.Columns(ctx, r.SQL)
	if err == nil {
		view, err = r.AsFindings(columns)
	}
	if err == nil {
		result, err = db.Query(ctx, view)
	}
	return view, result, err
}

// Blame names the rule's file in an error, which may be nil.
func (r TeamRule) Blame(err error) error {
	if _, limited := errors.AsType[*sqldb.LimitError](err); limited || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s: %w", r.File, err)
	} else if err != nil {
		// The parser's errors print a status code when they are wrapped.
		return errors.New(r.File + ": " + err.Error())
	}
	return nil
}

// StrayRules returns a notice for each folder whose rules look as if they judged these files, but are not run.
func StrayRules(p *project.Project, files []project.File) (notices []string) {
	inside := func(folder string) []string {
		names, _ := p.Names(filepath.Join(p.Root, folder))
		return names
	}
	var folders []string
	for _, name := range inside(rulesFolder) {
		if name[0] != '.' && !isRuleFile(name) {
			folders = append(folders, path.Join(rulesFolder, name))
		}
	}
	seen := map[string]bool{".": true}
	for _, file := range files {
		for dir := path.Dir(file.Rel); !seen[dir] && filepath.IsLocal(dir); dir = path.Dir(dir) {
			if seen[dir] = true; p.Exists(filepath.Join(p.Root, dir, rulesFolder)) {
				folders = append(folders, path.Join(dir, rulesFolder))
			}
		}
	}
	for _, folder := range folders {
		if slices.ContainsFunc(inside(folder), isRuleFile) {
			notices = append(notices, fmt.Sprintf("the rules in %s are not run: only those directly in %s are",
				folder, filepath.Join(p.Root, rulesFolder)))
		}
	}
	return notices
}

func isRuleFile(name string) bool {
	return name[0] != '.' && strings.EqualFold(filepath.Ext(name), ".sql")
}

func checkRuleName(name string, others []TeamRule) error {
	const allowed, longest = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", 64
	if strings.Trim(name, allowed) != "" || name[0] == '_' || len(name) > longest {
		return fmt.Errorf("a rule's name has at most %d letters, digits, - and _, and does not start with _", longest)
	}
	isTaken := func(other string) bool { return strings.EqualFold(other, name) }
	// A rule may be older than these tables, or than the excuses view. It keeps its name, and hides them.
	isOlder := func(table *schema.Table) bool {
		return isTaken(table.Name) && !slices.Contains(schema.AddedTables(), table)
	}
	if slices.ContainsFunc(schema.Tables(), isOlder) || slices.ContainsFunc(append(builtinKinds(), findingsView), isTaken) ||
		slices.ContainsFunc(others, func(r TeamRule) bool { return isTaken(r.Name) }) {
		return fmt.Errorf("there is already a table or view named %s", name)
	}
	return nil
}

type noRows struct{}

func (noRows) Rows(table *schema.Table) (schema.Rows, error) {
	return schema.RowsOf(table, []struct{}{}), nil
}

// TeamViews returns a view for each rule, and the findings view that includes them.
func TeamViews(rules []TeamRule) []sqldb.View {
	if len(rules) == 0 {
		return nil
	}
	var views []sqldb.View
	names, broken := builtinKinds(), error(nil)
	for _, rule := range rules {
		view, err := rule.View()
		if broken = errors.Join(broken, err); checkRuleName(rule.Name, nil) == nil {
			views, names = append(views, findingView(rule.Name, rule.Doc, view, err)), append(names, rule.Name)
		}
	}
	return append(views, findingView(findingsView, findingsDoc, queries.Union(names), broken))
}
