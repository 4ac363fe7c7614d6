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
	"time"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// rulesFolder holds a team's own rules, below the project's root.
const rulesFolder = ".hc/rules"

// TeamRule is one file of rulesFolder.
type TeamRule struct {
	queries.Rule
	// File is relative to the project's root, and Text is what it holds.
	File, Text string
	// View returns the columns of a finding. It is "" when Err is set.
	View string
	Err  error
}

// ReadTeamRules returns broken rules too, so that only what needs them fails.
func ReadTeamRules(p *project.Project) ([]TeamRule, error) {
	dir := filepath.Join(p.Root, rulesFolder)
	names, err := p.Names(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rulesFolder, err)
	}
	return teamRules(names, func(name string) (string, error) { return p.ReadText(filepath.Join(dir, name)) }), nil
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
		rule := TeamRule{Rule: queries.TeamRule(strings.TrimSuffix(name, filepath.Ext(name)), text), File: path.Join(rulesFolder, name), Text: text}
		if err == nil {
			err = checkRuleName(rule.Name, rules)
		}
		if err == nil {
			rule.View, err = viewOf(rule.Rule)
		}
		if err != nil {
			// The parser's errors print a status code when they are wrapped.
			rule.Err = errors.New(rule.File + ": " + err.Error())
		}
		rules = append(rules, rule)
	}
	return rules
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
	// A rule that is older than the excuses view keeps its name, and hides the view.
	if slices.ContainsFunc(BuiltinRelations(), func(r Relation) bool { return isTaken(r.Name) && r.Name != excusesView }) ||
		slices.ContainsFunc(others, func(r TeamRule) bool { return isTaken(r.Name) }) {
		return fmt.Errorf("there is already a table or view named %s", name)
	}
	return nil
}

// viewOf learns a rule's columns by running it on empty tables, which also finds most faults.
func viewOf(rule queries.Rule) (string, error) {
	empty := Shared().Open(noRows{}, sqldb.View{
		Name: findingsView,
		Err:  errors.New("a rule is part of findings, so it cannot read that view; read the view of one kind, such as invented_api"),
	}).Limited(sqldb.Limits{Time: DefaultTimeout, Memory: DefaultMemory})
	const ample = 5 * time.Second
	ctx, cancel := context.WithTimeoutCause(context.Background(), ample, fmt.Errorf("it runs for over %s even on empty tables", ample))
	defer cancel()
	result, err := empty.Query(ctx, rule.SQL)
	if err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	view, err := rule.AsFindings(result.Columns)
	if err == nil {
		_, err = empty.Query(ctx, view)
	}
	return view, err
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
		if broken = errors.Join(broken, rule.Err); checkRuleName(rule.Name, nil) == nil {
			views, names = append(views, findingView(rule.Name, rule.Doc, rule.View, rule.Err)), append(names, rule.Name)
		}
	}
	return append(views, findingView(findingsView, findingsDoc, queries.Union(names), broken))
}
