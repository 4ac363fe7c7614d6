package engine

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// Relation describes a table or a view.
type Relation struct {
	Name string `json:"name"`
	// Kind is "table" or "view".
	Kind     string   `json:"kind"`
	Doc      string   `json:"doc"`
	Columns  []Column `json:"columns"`
	Examples []string `json:"examples"`
}

// Column describes one column of a Relation.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Doc      string `json:"doc"`
	Key      bool   `json:"key"`
	Indexed  bool   `json:"indexed"`
	Nullable bool   `json:"nullable"`
}

// Rule is the query that decides one kind of finding.
type Rule struct {
	Kind string `json:"kind"`
	Doc  string `json:"doc"`
	SQL  string `json:"sql"`
}

// Schema describes the table or view of this name, or all of them if name is "". The project's own rules are among the views.
func Schema(opts Options, name string) ([]Relation, error) {
	own, err := rulesOf(opts, nil)
	if err != nil {
		return nil, err
	}
	all := builtinRelations()
	for _, rule := range own {
		all = append(all, newRelation(rule.Kind, "view", rule.Doc, schema.FindingColumns()))
	}
	return named(all, name, "table or view", func(r Relation) string { return r.Name })
}

// rulesOf returns these built-in rules and the project's own, or the error of one that is broken.
func rulesOf(opts Options, builtin []queries.Rule) ([]Rule, error) {
	w, err := openWorkspace(opts, nil)
	if err != nil {
		return nil, err
	}
	defer w.close()
	for _, rule := range w.rules {
		if rule.err != nil {
			return nil, rule.err
		}
	}
	return w.describeRules(builtin), nil
}

func (w *workspace) describeRules(builtin []queries.Rule) []Rule {
	var rules []Rule
	for _, rule := range builtin {
		rules = append(rules, Rule{Kind: rule.Name, Doc: rule.Doc, SQL: rule.SQL})
	}
	for _, rule := range w.rules {
		rules = append(rules, Rule{Kind: rule.Name, Doc: cmp.Or(rule.Doc, "The rule in "+rule.file+"."), SQL: rule.SQL})
	}
	return rules
}

func builtinRelations() []Relation {
	var all []Relation
	for _, table := range schema.Tables() {
		all = append(all, newRelation(table.Name, "table", table.Doc, table.Columns(), table.Examples...))
	}
	all = append(all, newRelation(findingsView, "view", findingsDoc, schema.FindingColumns(),
		"SELECT kind, count(*) AS total FROM findings WHERE confidence <> 'likely' GROUP BY kind"))
	for _, rule := range queries.Rules() {
		all = append(all, newRelation(rule.Name, "view", rule.Doc, schema.FindingColumns()))
	}
	return all
}

func newRelation(name, kind, doc string, columns []schema.Column, examples ...string) Relation {
	relation := Relation{Name: name, Kind: kind, Doc: doc, Examples: append([]string{}, examples...)}
	for _, c := range columns {
		relation.Columns = append(relation.Columns, Column{
			Name: c.Name, Type: string(c.Type), Doc: c.Doc, Key: c.Key, Indexed: c.Indexed, Nullable: c.Nullable,
		})
	}
	return relation
}

// Explain returns the rule for this kind of finding, or all of them if kind is "".
func Explain(opts Options, kind string) ([]Rule, error) {
	all, err := rulesOf(opts, queries.Rules())
	if err != nil {
		return nil, err
	}
	// These give verdicts and no findings, so they are shown only on request.
	for _, rule := range queries.VerdictRules() {
		if kind != "" {
			all = append(all, Rule{Kind: rule.Name, Doc: rule.Doc, SQL: rule.SQL})
		}
	}
	return named(all, kind, "kind of finding", func(r Rule) string { return r.Kind })
}

func named[T any](all []T, name, what string, nameOf func(T) string) ([]T, error) {
	if name == "" {
		return all, nil
	}
	names := make([]string, len(all))
	for i, item := range all {
		if names[i] = nameOf(item); strings.EqualFold(names[i], name) {
			return all[i : i+1], nil
		}
	}
	return nil, fmt.Errorf("no %s is named %q; there are: %s", what, name, strings.Join(names, ", "))
}
