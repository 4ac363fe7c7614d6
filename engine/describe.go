package engine

import (
	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/workspace"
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
	team, err := workspace.ValidTeamRules(opts.internal())
	if err != nil {
		return nil, err
	}
	relations, err := catalog.Relations(team, name)
	return convert(relations, relationOf), err
}

// BuiltinSchema describes the tables and views that every project has.
func BuiltinSchema() []Relation { return convert(catalog.BuiltinRelations(), relationOf) }

// Explain returns the rule for this kind of finding, or all of them if kind is "".
func Explain(opts Options, kind string) ([]Rule, error) {
	team, err := workspace.ValidTeamRules(opts.internal())
	if err != nil {
		return nil, err
	}
	rules, err := catalog.Explain(team, kind)
	return convert(rules, ruleOf), err
}

func relationOf(r catalog.Relation) Relation {
	columns := convert(r.Columns, func(c schema.Column) Column {
		return Column{Name: c.Name, Type: string(c.Type), Doc: c.Doc, Key: c.Key, Indexed: c.Indexed, Nullable: c.Nullable}
	})
	return Relation{Name: r.Name, Kind: r.Kind, Doc: r.Doc, Columns: columns, Examples: append([]string{}, r.Examples...)}
}

func ruleOf(r catalog.Rule) Rule { return Rule(r) }
