// Package queries holds the SQL that decides: one commented file for each kind of finding, each excuse,
// each canned question and each verdict. It is not for outside use.
package queries

import (
	"embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/schema"
)

//go:embed */*.sql
var files embed.FS

// Rule is one kind of finding.
type Rule struct {
	Name string
	// Doc is the comment that opens the rule's file.
	Doc string
	// SQL is one SELECT of the columns of a finding, with the rule's excuses written in.
	SQL string
	// Misses holds the kinds of failed lookup that it judges.
	Misses []schema.MissKind
	// Needs, for a rule that judges none, names a table that must have rows for the rule to have any.
	Needs string
	// OnRequest marks a rule that is a view and part of findings, but that hc verify never runs.
	OnRequest bool
	// OneFile marks a team's rule whose findings in a file rest on that file's rows alone.
	OneFile bool
}

// Rules returns the built-in rules, in the order in which they are reported.
func Rules() []Rule { return rules() }

// Verifying returns the rules that hc verify runs.
func Verifying() []Rule { return verifying(Rules()) }

func verifying(rules []Rule) []Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool { return rule.OnRequest })
}

var rules = sync.OnceValue(func() []Rule { return RulesWith(Excuses()) })

// RulesWith returns the built-in rules as they are with just these excuses.
func RulesWith(excuses []Excuse) []Rule {
	all := slices.Clone(templates())
	for i := range all {
		all[i].SQL = compose(all[i], excuses)
	}
	return append(all, deadCode(nil, nil, true))
}

// templates are the rules before their excuses are written in.
var templates = sync.OnceValue(func() (all []Rule) {
	names := []string{"syntax_error", "invented_api", "wrong_call", "undefined_symbol", "type_misuse", "suspicious_argument"}
	entries, _ := files.ReadDir("rules")
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".sql"); name != "dead_code" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		all = append(all, load("rules/"+name))
	}
	return all
})

// Helpers returns the views that rules and excuses share.
func Helpers() []Rule { return []Rule{load("views/_fits")} }

// file is an embedded query: a comment, a blank line, and SQL.
type file struct {
	name, doc, sql string
	// declared holds the comment's `key: a, b` lines.
	declared map[string][]string
}

func parse(name string) file {
	text, err := read(name)
	if err != nil {
		panic(err)
	}
	header, sql, _ := strings.Cut(text, "\n\n")
	f := file{name: path.Base(name), sql: strings.TrimSpace(sql), declared: map[string][]string{}}
	var doc []string
	for line := range strings.SplitSeq(header, "\n") {
		line = strings.TrimPrefix(strings.TrimPrefix(line, "--"), " ")
		if key, values, _ := strings.Cut(line, ":"); slices.Contains([]string{"misses", "needs", "rules", "effect", "witness"}, key) {
			f.declared[key] = strings.Fields(strings.ReplaceAll(values, ",", " "))
		} else {
			doc = append(doc, line)
		}
	}
	f.doc = strings.TrimSpace(strings.Join(doc, "\n"))
	return f
}

func (f file) one(key string) string { return strings.Join(f.declared[key], " ") }

func load(name string) Rule {
	f := parse(name)
	rule := Rule{Name: f.name, Doc: f.doc, SQL: f.sql, Needs: f.one("needs")}
	for _, kind := range f.declared["misses"] {
		rule.Misses = append(rule.Misses, schema.MissKind(kind))
	}
	return rule
}

func read(name string) (string, error) {
	text, err := files.ReadFile(name + ".sql")
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}
