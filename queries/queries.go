// Package queries holds the SQL that decides: one commented file for each kind of finding.
// It is not for outside use.
package queries

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/schema"
)

//go:embed *.sql */*.sql
var files embed.FS

// Rule is one kind of finding.
type Rule struct {
	Name string
	// Doc is the comment that opens the rule's file.
	Doc string
	// SQL is one SELECT of the columns of a finding.
	SQL string
	// Needs names tables of which one must have rows for the rule to have any.
	Needs []string
	// MissKinds, if the rule starts from _misses, holds the kinds of row of which it needs one.
	MissKinds []string
	// OnRequest marks a rule that is a view and part of findings, but that hc verify never runs.
	OnRequest bool
}

// Rules returns the built-in rules, in the order in which they are reported.
func Rules() []Rule { return rules() }

// Verifying returns the rules that hc verify runs.
func Verifying() []Rule {
	return slices.DeleteFunc(slices.Clone(Rules()), func(rule Rule) bool { return rule.OnRequest })
}

var rules = sync.OnceValue(func() []Rule {
	return []Rule{
		load("syntax_error", schema.SyntaxNotes),
		load("invented_api", schema.Receivers, schema.Spellings),
		load("wrong_call", schema.Signatures),
		load("undefined_symbol", schema.Misses),
		load("type_misuse", schema.Receivers),
		load("suspicious_argument", schema.Pairings),
		deadCode(nil, nil, true),
	}
})

// Find returns the rule of a name.
func Find(name string) (Rule, bool) {
	for _, rule := range Rules() {
		if rule.Name == name {
			return rule, true
		}
	}
	return Rule{}, false
}

func load(name string, needs ...*schema.Table) Rule {
	text, err := read(name)
	if err != nil {
		panic(err)
	}
	header, sql, _ := strings.Cut(text, "\n\n")
	var doc []string
	for line := range strings.SplitSeq(header, "\n") {
		doc = append(doc, strings.TrimPrefix(strings.TrimPrefix(line, "--"), " "))
	}
	rule := Rule{Name: name, Doc: strings.Join(doc, "\n"), SQL: strings.TrimSpace(sql)}
	if _, rest, ok := strings.Cut(sql, "\nFROM _misses m\nWHERE m.kind IN ("); ok {
		list, _, _ := strings.Cut(rest, ")")
		rule.MissKinds = strings.FieldsFunc(list, func(r rune) bool { return r == '\'' || r == ',' || r == ' ' })
	}
	for _, table := range needs {
		rule.Needs = append(rule.Needs, table.Name)
	}
	return rule
}

func read(name string) (string, error) {
	text, err := files.ReadFile(name + ".sql")
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}
