package queries

import (
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/schema"
)

// Silencer is a witness that can be written at will, and mends nothing: a file of queries/silencers, in the form of an excuse.
type Silencer struct {
	Excuse
	// NeedsReport marks what honest code has too, and so counts only around a finding that was reported.
	NeedsReport bool
}

// Silencers returns every silencer, by name.
func Silencers() []Silencer { return silencers() }

var silencers = sync.OnceValue(func() (all []Silencer) {
	entries, _ := files.ReadDir("silencers")
	for _, entry := range entries {
		f := parse("silencers/" + strings.TrimSuffix(entry.Name(), ".sql"))
		all = append(all, Silencer{Excuse{f.name, f.doc, expandRules([]string{"all"}), schema.Silence, f.one("witness"), f.sql}, f.one("needs") == "report"})
	}
	return all
})

// Unsilenced returns the rules of hc verify as they are when no silencer is a witness, and the shortcut that suits them.
func Unsilenced() ([]Rule, schema.Shortcut) {
	excuses := slices.Clone(Excuses())
	var written []Excuse
	for _, silencer := range Silencers() {
		written = append(written, silencer.Excuse)
		for i, e := range excuses {
			if e.Witness == silencer.Witness {
				excuses[i].Condition = "(" + e.Condition + "\n) AND NOT (" + silencer.Condition + ")"
			}
		}
	}
	settles, silences := Shortcut(schema.Silence, schema.Doubt), certaintiesOf(func() []Excuse { return written }).shortcut(schema.Silence)
	return verifying(RulesWith(excuses)), func(miss schema.MissKind, witness *schema.Table, kind string) bool {
		return settles(miss, witness, kind) && !silences(miss, witness, kind)
	}
}

// SilencerRows returns the query for the rows of all the silencers, with the columns of ExcuseRows.
func SilencerRows() string {
	var branches []string
	for _, silencer := range Silencers() {
		branches = append(branches, silencer.SQL())
	}
	return strings.Join(branches, "\nUNION ALL\n")
}
