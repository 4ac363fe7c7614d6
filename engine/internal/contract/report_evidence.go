package contract

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hc/hc/engine/internal/page"
)

func (d *reportData) checks() page.Node {
	var cards []page.Node
	for _, check := range d.contract.DoneWhen {
		cards = append(cards, page.El("div.card",
			page.El("h3", d.resultOf(check), check.ID), page.El("p.prose", check.Reason), demandOf(check), d.evidenceOf(check), d.testsOf(check)))
	}
	if d.latest != nil && d.contract.needsSources() {
		signs := slices.DeleteFunc(slices.Clone(d.latest.NeedsHuman), func(entry string) bool {
			return slices.ContainsFunc(d.contract.DoneWhen, func(check Check) bool { return check.Human && strings.HasPrefix(entry, check.ID+": ") })
		})
		if decision := d.latestReview(signsID).Decision; decision != "" {
			cards = append(cards, page.El("div.card", page.El("h3", reviewBadge(decision), "What the change shows"), page.List(signs, shownItems)))
		} else if len(signs) > 0 {
			cards = append(cards, page.El("div.card", page.El("h3", page.Badge(page.Waiting, "Needs a person"), "What the change shows"), page.List(signs, shownItems)))
		}
	}
	return page.Section("Checks that the work must pass", cards)
}

// resultOf says which of the verdict's lists a check is in.
func (d *reportData) resultOf(check Check) page.Node {
	if d.latest == nil {
		return page.Badge(page.Neutral, "Not judged")
	}
	item, _ := d.itemOf(check)
	isOwn := func(entry string) bool { return strings.HasPrefix(entry, check.ID+": ") }
	switch decision := d.latestReview(check.ID).Decision; {
	case decision != "":
		return reviewBadge(decision)
	case check.Human:
		return page.Badge(page.Waiting, "Needs a person")
	case slices.Contains(d.latest.Passed, check.ID):
		return page.Badge(page.Good, "Passed")
	case !item.Ran || slices.ContainsFunc(d.latest.Unrunnable, isOwn) && !slices.ContainsFunc(d.latest.Failed, isOwn):
		return page.Badge(page.Unsure, "Not completed")
	}
	return page.Badge(page.Bad, "Failed")
}

func (d *reportData) itemOf(check Check) (Item, bool) {
	for _, item := range d.latest.seen.Items {
		if item.ID == check.ID {
			return item, true
		}
	}
	return Item{}, false
}

func demandOf(check Check) page.Node {
	demand, text := "This command must end with exit code "+strconv.Itoa(check.ExpectExit)+":", commandLine(check.Command)
	if check.Human {
		demand = "A person decides, and may use this command:"
	} else if check.Query != "" {
		demand, text = "This query of the code must return "+map[string]string{
			"empty": "no rows:", "no_new_rows": "no row that it did not return at sealing:", "same_rows": "the same rows as at sealing:",
		}[check.Expect], check.Query
	}
	return page.Join(page.El("p.quiet", demand), page.El("pre", text))
}

// commandLine shows where each word ends, in a shell's quoting.
func commandLine(command []string) string {
	words := slices.Clone(command)
	for i, word := range words {
		if word == "" || strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./=:,+@%", r)
		}) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func (d *reportData) evidenceOf(check Check) page.Node {
	if d.latest == nil || check.Human {
		return page.Node{}
	}
	item, observed := d.itemOf(check)
	stored := d.latest.seen.HC
	if stored == nil {
		stored = &extraObservations{}
	}
	output := labelled("The end of its output:", stored.Output[check.ID])
	switch {
	case !observed:
		return page.El("p", "It was never run.")
	case !item.Ran:
		return page.Join(page.El("p", "It gave no result: ", item.Detail), output)
	case item.ExitCode == nil:
		return d.rowsOf(check, stored.Queries[check.ID])
	case stored.Output[check.ID] == "":
		output = labelled("The last line of its output:", item.Detail)
	}
	return page.Join(page.El("p", "It ended with exit code ", *item.ExitCode, "."), output)
}

func (d *reportData) testsOf(check Check) page.Node {
	if d.latest == nil || d.latest.seen.HC == nil || d.latest.seen.HC.Runs[check.ID] == nil {
		return page.Node{}
	}
	s := sighting{contract: d.contract, runs: d.latest.seen.HC.Runs}
	faults := slices.DeleteFunc(slices.Concat(d.latest.Failed, d.latest.Unrunnable), func(entry string) bool { return !strings.HasPrefix(entry, check.ID+": ") })
	return page.Join(titledList("What is wrong", faults), titledList("Tests that changed outcome", s.changedTests(check.ID)), titledList("Changed lines that did not run", s.linesNotRun(check.ID)))
}

func labelled(label, output string) page.Node {
	if output == "" {
		return page.Node{}
	}
	return page.Join(page.El("p.quiet", label), page.El("pre.output", output))
}

func titledList(title string, items []string) page.Node {
	if len(items) == 0 {
		return page.Node{}
	}
	return page.Join(page.El("p", page.El("strong", title)), page.List(items, shownItems))
}

func (d *reportData) rowsOf(check Check, result queryResult) page.Node {
	var gained, lost, unchecked []string
	for _, change := range result.Changes {
		text, by := change.Text, change.Observed-change.Sealed
		if max(by, -by) > 1 {
			text += " (" + counted(max(by, -by), "row") + ")"
		}
		if by > 0 {
			gained = append(gained, text)
		} else if check.Expect == "same_rows" {
			lost = append(lost, text)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(result.Unchecked)) {
		unchecked = append(unchecked, file+": "+result.Unchecked[file])
	}
	return page.Join(page.El("p", "It returned ", counted(result.Rows, "row"), "."),
		titledList("New rows", gained), titledList("Rows that are gone", lost), titledList("Files that could not be checked", unchecked))
}

func (d *reportData) protections() page.Node {
	var found page.Node
	if d.latest != nil && len(d.latest.ConstraintBreaks) > 0 {
		breaks := d.latest.ConstraintBreaks
		found = page.El("div.card", page.El("h3", page.Badge(page.Bad, "Changed"), counted(len(breaks), "forbidden change")), page.List(breaks, shownItems))
	} else if d.latest != nil {
		found = page.El("p", page.Badge(page.Good, "Unchanged"), "The work kept within these limits.")
	}
	var limits []page.Node
	for i, w := range d.contract.watches() {
		rule, paths := "Must not change", w.Named
		if i < len(d.contract.Constraints) {
			paths = d.contract.Constraints[i].Paths
		}
		rule = cmp.Or(map[string]string{changesOnlyIn: "The work may write only here", pathsAbsent: "Must not appear", testsOnlyGrow: "Tests that may only grow"}[w.Kind], rule)
		limits = append(limits, page.El("h3", rule), page.El("p.prose", w.Reason), page.List(paths, shownItems), titledList("Changed here, as allowed", d.allowedChanges(w, i)))
	}
	return page.Section("Protected files", found, limits)
}

func (d *reportData) allowedChanges(w watchedFiles, index int) (files []string) {
	if d.latest == nil || w.Kind != changesOnlyIn {
		return nil
	}
	for _, row := range w.rows(&d.latest.seen, index) {
		if row.Allowed {
			files = append(files, row.Subject)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
