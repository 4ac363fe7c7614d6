package queries

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/schema"
)

// Excuse is one reason for silence or doubt about a failed lookup: a file of queries/excuses.
type Excuse struct {
	Name, Doc string
	// Rules names those that it applies to.
	Rules  []string
	Effect schema.ExcuseEffect
	// Witness names the table of which one row, w, must meet the Condition together with m, the row of _misses.
	Witness, Condition string
}

// Excuses returns every excuse, by name.
func Excuses() []Excuse { return excuses() }

var excuses = sync.OnceValue(func() (all []Excuse) {
	entries, _ := files.ReadDir("excuses")
	for _, entry := range entries {
		f := parse("excuses/" + strings.TrimSuffix(entry.Name(), ".sql"))
		excuse := Excuse{f.name, f.doc, expandRules(f.declared["rules"]), schema.ExcuseEffect(f.one("effect")), f.one("witness"), f.sql}
		if err := excuse.check(); err != nil {
			panic(fmt.Sprintf("queries/excuses/%s: %v", entry.Name(), err))
		}
		all = append(all, excuse)
	}
	return all
})

// expandRules turns the word "all" into the name of every rule that judges failed lookups.
func expandRules(declared []string) (names []string) {
	if !slices.Equal(declared, []string{"all"}) {
		return declared
	}
	for _, rule := range templates() {
		if rule.Misses != nil {
			names = append(names, rule.Name)
		}
	}
	return names
}

func (e Excuse) check() error {
	var tables []string
	rules := expandRules([]string{"all"})
	for _, w := range witnesses {
		tables = append(tables, w.table)
	}
	switch {
	case e.Doc == "" || e.Condition == "":
		return errors.New("it needs a comment, then a blank line, then a condition")
	case len(e.Rules) == 0 || slices.ContainsFunc(e.Rules, func(name string) bool { return !slices.Contains(rules, name) }):
		return fmt.Errorf("`-- rules:` must name some of %s; got %q", strings.Join(rules, ", "), e.Rules)
	case e.Effect != schema.Silence && e.Effect != schema.Doubt:
		return fmt.Errorf("`-- effect:` must be %s or %s; got %q", schema.Silence, schema.Doubt, e.Effect)
	case !slices.Contains(tables, e.Witness):
		return fmt.Errorf("`-- witness:` must be one of %s; got %q", strings.Join(tables, ", "), e.Witness)
	default:
		return nil
	}
}

// misses returns the kinds of failed lookup that an excuse applies to.
func (e Excuse) misses() (kinds []schema.MissKind) {
	for _, rule := range templates() {
		if slices.Contains(e.Rules, rule.Name) {
			kinds = append(kinds, rule.Misses...)
		}
	}
	return kinds
}

// RuleFor returns the name of the rule that judges a kind of failed lookup.
func RuleFor(kind schema.MissKind) string {
	all := templates()
	return all[slices.IndexFunc(all, func(rule Rule) bool { return slices.Contains(rule.Misses, kind) })].Name
}

// FindExcuse returns the excuse of a name.
func FindExcuse(name string) (Excuse, bool) {
	if i := slices.IndexFunc(Excuses(), func(e Excuse) bool { return strings.EqualFold(e.Name, name) }); i >= 0 {
		return Excuses()[i], true
	}
	return Excuse{}, false
}
