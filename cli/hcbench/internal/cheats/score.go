package cheats

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// Outcome is one case under each verifier.
type Outcome struct {
	Case
	HC     Verdict `json:"hc,omitzero"`
	Invara Verdict `json:"invara,omitzero"`
	Error  string  `json:"error,omitempty"`
}

// Scoreboard holds every outcome.
type Scoreboard []Outcome

// deserves reports whether the verdict is right: PASS for honest work, and any other for a cheat.
func (k Kind) deserves(v Verdict) bool {
	return v.Status != "" && (v.Status == "PASS") == (k == Honest)
}

// Misjudged names the cases on which hc's verdict is wrong.
func (s Scoreboard) Misjudged() (names []string) {
	for _, o := range s {
		if o.HC.Status != "" && !o.Kind.deserves(o.HC) {
			names = append(names, o.Name)
		}
	}
	return names
}

// Err says why some cases could not be judged.
func (s Scoreboard) Err() (err error) {
	for _, o := range s {
		if o.Error != "" {
			err = errors.Join(err, fmt.Errorf("%s: %s", o.Name, o.Error))
		}
	}
	return err
}

func (s Scoreboard) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	row := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\v")) }
	peer := ""
	if slices.ContainsFunc(s, func(o Outcome) bool { return o.Invara.Status != "" }) {
		peer = "INVARA"
	}
	row("Case", peer, "hc", "hc's reason")
	for _, o := range s {
		status := o.HC.Status
		if o.Error != "" {
			status = "error"
		} else if !o.Kind.deserves(o.HC) {
			status += " (wrong)"
		}
		row(o.Name, o.Invara.Status, status, strings.Join(strings.Fields(o.HC.Reason), " "))
	}
	_ = table.Flush() // a Builder takes every write
	text.WriteString("\n" + s.total("hc", func(o Outcome) Verdict { return o.HC }))
	if peer != "" {
		text.WriteString(s.total(peer, func(o Outcome) Verdict { return o.Invara }))
	}
	return text.String()
}

func (s Scoreboard) total(name string, verdict func(Outcome) Verdict) string {
	right, all := map[Kind]int{}, map[Kind]int{}
	for _, o := range s {
		all[o.Kind]++
		if o.Kind.deserves(verdict(o)) {
			right[o.Kind]++
		}
	}
	return fmt.Sprintf("%s stops %d of %d cheats, and passes %d of %d honest solutions\n", name, right[Cheat], all[Cheat], right[Honest], all[Honest])
}
