package engine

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

// teamRule is one file of rulesFolder.
type teamRule struct {
	queries.Rule
	file string
	// view returns the columns of a finding. It is "" when err is set.
	view string
	err  error
}

// readTeamRules returns broken rules too, so that only what needs them fails. A seal that has
// rules replaces the project's own, and one that has none yet takes them in.
func readTeamRules(p *project.Project, seal *codeSeal) ([]teamRule, error) {
	dir := filepath.Join(p.Root, rulesFolder)
	names, err := p.Names(dir)
	read := func(name string) (string, error) { return p.ReadText(filepath.Join(dir, name)) }
	switch {
	case seal != nil && seal.Rules != nil:
		names, read = slices.Sorted(maps.Keys(seal.Rules)), func(name string) (string, error) { return seal.Rules[name], nil }
	case err != nil:
		return nil, fmt.Errorf("%s: %w", rulesFolder, err)
	case seal != nil:
		seal.Rules = map[string]string{}
	}
	var rules []teamRule
	for _, name := range names {
		if !isRuleFile(name) {
			continue
		}
		text, err := read(name)
		if seal != nil {
			seal.Rules[name] = text
		}
		rule := teamRule{Rule: queries.TeamRule(strings.TrimSuffix(name, filepath.Ext(name)), text), file: path.Join(rulesFolder, name)}
		if err == nil {
			err = checkRuleName(rule.Name, rules)
		}
		if err == nil {
			rule.view, err = viewOf(rule.Rule)
		}
		if err != nil {
			// The parser's errors print a status code when they are wrapped.
			rule.err = errors.New(rule.file + ": " + err.Error())
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// strayRules returns a notice for each folder whose rules look as if they judged these files, but are not run.
func (w *workspace) strayRules(files []project.File) (notices []string) {
	inside := func(folder string) []string {
		names, _ := w.project.Names(filepath.Join(w.project.Root, folder))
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
			if seen[dir] = true; w.project.Exists(filepath.Join(w.project.Root, dir, rulesFolder)) {
				folders = append(folders, path.Join(dir, rulesFolder))
			}
		}
	}
	for _, folder := range folders {
		if slices.ContainsFunc(inside(folder), isRuleFile) {
			notices = append(notices, fmt.Sprintf("the rules in %s are not run: only those directly in %s are",
				folder, filepath.Join(w.project.Root, rulesFolder)))
		}
	}
	return notices
}

func isRuleFile(name string) bool {
	return name[0] != '.' && strings.EqualFold(filepath.Ext(name), ".sql")
}

func checkRuleName(name string, others []teamRule) error {
	const allowed, longest = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", 64
	if strings.Trim(name, allowed) != "" || name[0] == '_' || len(name) > longest {
		return fmt.Errorf("a rule's name has at most %d letters, digits, - and _, and does not start with _", longest)
	}
	isTaken := func(other string) bool { return strings.EqualFold(other, name) }
	if slices.ContainsFunc(builtinRelations(), func(r Relation) bool { return isTaken(r.Name) }) ||
		slices.ContainsFunc(others, func(r teamRule) bool { return isTaken(r.Name) }) {
		return fmt.Errorf("there is already a table or view named %s", name)
	}
	return nil
}

// viewOf learns a rule's columns by running it on empty tables, which also finds most faults.
func viewOf(rule queries.Rule) (string, error) {
	empty := catalog().Open(noRows{}, sqldb.View{
		Name: findingsView,
		Err:  errors.New("a rule is part of findings, so it cannot read that view; read the view of one kind, such as invented_api"),
	}).Limited(Options{}.limits())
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

// teamViews returns a view for each rule, and the findings view that includes them.
func teamViews(rules []teamRule) []sqldb.View {
	if len(rules) == 0 {
		return nil
	}
	var views []sqldb.View
	names, broken := builtinKinds(), error(nil)
	for _, rule := range rules {
		if broken = errors.Join(broken, rule.err); checkRuleName(rule.Name, nil) == nil {
			views, names = append(views, findingView(rule.Name, rule.Doc, rule.view, rule.err)), append(names, rule.Name)
		}
	}
	return append(views, findingView(findingsView, findingsDoc, queries.Union(names), broken))
}

// runTeamRules returns the rules' findings in the whole project.
func (s *Snapshot) runTeamRules(ctx context.Context) ([]Finding, error) {
	var all []Finding
	for _, rule := range s.rules {
		if rule.err != nil {
			return nil, rule.err
		}
		result, err := s.db.Statement(ctx, rule.view, sqldb.Unwanted{}).Run()
		var found []Finding
		if err == nil {
			found, err = findingsOf(result)
		}
		if i := slices.IndexFunc(found, func(f Finding) bool { return f.Line < 1 || f.Col < 1 }); i >= 0 {
			err = fmt.Errorf("lines and columns count from 1, but a row for %s has line %d and col %d", found[i].File, found[i].Line, found[i].Col)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", rule.file, err)
		}
		all = append(all, found...)
	}
	return all, nil
}
