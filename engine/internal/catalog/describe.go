package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// Relation describes a table or a view.
type Relation struct {
	Name string
	// Kind is "table" or "view".
	Kind, Doc string
	Columns   []schema.Column
	Examples  []string
}

// Rule is the query that decides one kind of finding.
type Rule struct {
	Kind string
	Doc  string
	SQL  string
}

// Relations describes the table or view of this name, or all of them if name is "".
func Relations(team []TeamRule, name string) ([]Relation, error) {
	all := BuiltinRelations()
	for _, rule := range Rules(nil, team) {
		all = slices.DeleteFunc(all, func(r Relation) bool { return r.Name == rule.Kind })
		all = append(all, findingRelation(rule.Kind, rule.Doc))
	}
	return named(all, name, "table or view", func(r Relation) string { return r.Name })
}

// BuiltinRelations describes the tables and views that every project has.
func BuiltinRelations() []Relation {
	var all []Relation
	for _, table := range schema.Tables() {
		all = append(all, Relation{table.Name, "table", table.Doc, table.Columns(), table.Examples})
	}
	all = append(all, findingRelation(findingsView, findingsDoc,
		"SELECT kind, count(*) AS total FROM findings WHERE confidence <> 'likely' GROUP BY kind"))
	for _, rule := range queries.Rules() {
		all = append(all, findingRelation(rule.Name, rule.Doc))
	}
	return append(all, Relation{excusesView, "view", excusesDoc, schema.ExcuseColumns(), []string{
		"SELECT excuse, COUNT(*) AS total FROM excuses WHERE effect = 'silence' GROUP BY excuse ORDER BY total DESC",
	}})
}

func findingRelation(name, doc string, examples ...string) Relation {
	return Relation{name, "view", doc, schema.FindingColumns(), examples}
}

// Rules describes some built-in rules, and then a team's.
func Rules(builtin []queries.Rule, team []TeamRule) []Rule {
	var rules []Rule
	for _, rule := range builtin {
		rules = append(rules, Rule{Kind: rule.Name, Doc: rule.Doc, SQL: rule.SQL})
	}
	for _, rule := range team {
		rules = append(rules, Rule{Kind: rule.Name, Doc: cmp.Or(rule.Doc, "The rule in "+rule.File+"."), SQL: rule.SQL})
	}
	return rules
}

// Explain returns the rule, excuse or verdict query of this name, or all the rules if name is "".
func Explain(team []TeamRule, name string) ([]Rule, error) {
	all := Rules(queries.Rules(), team)
	if name == "" {
		return all, nil
	}
	for _, rule := range queries.VerdictRules() {
		all = append(all, Rule{Kind: rule.Name, Doc: rule.Doc, SQL: rule.SQL})
	}
	list := excusesDoc + "\n"
	for _, excuse := range queries.Excuses() {
		list += fmt.Sprintf("\n%s (%s): %s", excuse.Name, excuse.Effect, strings.Join(excuse.Rules, ", "))
	}
	found, err := named(append(all, Rule{excusesView, list, "SELECT * FROM " + excusesView}), name, "kind of finding", func(r Rule) string { return r.Kind })
	if excuse, ok := queries.FindExcuse(name); ok && err != nil {
		doc := fmt.Sprintf("%s\n\nEffect: %s. Rules: %s.", excuse.Doc, excuse.Effect, strings.Join(excuse.Rules, ", "))
		return []Rule{{excuse.Name, doc, excuse.SQL()}}, nil
	}
	if text, found := queries.OptionalText(name); found && err != nil {
		rule := queries.TeamRule(name, text)
		return []Rule{{name, rule.Doc + "\n\nIt is off. Turn it on with rules under [tool.hc].", rule.SQL}}, nil
	}
	if err != nil {
		err = fmt.Errorf("%w (`hc explain %s` lists the excuses, whose names it takes too)", err, excusesView)
	}
	return found, err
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
