package report

import (
	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/page"
)

// HTML returns the report as a page that needs no other file.
func (r *Report) HTML() string {
	t, v := &r.Technical, r.Technical.FinalVerdict
	body := []page.Node{
		page.El("p.quiet", "Transformation assurance report"), page.El("h1", r.Summary.SessionID), page.El("p.prose", t.Title),
		page.Banner(toneOf(v.Status), page.El("h2", v.Status, ": ", r.Summary.Verdict.Label), page.El("p", v.Reason)),
	}
	for _, question := range r.Summary.Questions {
		body = append(body, topic(question.Text, question.Status, question.Answer))
	}
	// The questions have said what the other sections hold.
	for _, section := range r.Summary.Sections {
		if (section.Key == "cleaned" || section.Key == "reverted") && section.Status != notApplicable {
			body = append(body, topic(section.Title, section.Status, section.Lines))
		}
	}
	var claims, facts []page.Node
	for _, c := range t.Coverage.Claims {
		claims = append(claims, page.El("div.entry",
			page.El("p", page.Badge(toneOf(c.Status), c.Status), page.El("code", c.ClaimID)),
			page.El("p.quiet", c.Kind, map[bool]string{false: ", optional"}[c.Mandatory], "; ", c.Compared, " of ", c.Inputs, " input(s) compared")))
	}
	for _, fact := range t.facts() {
		facts = append(facts, page.Fact(fact[0], page.El("code", fact[1])))
	}
	return page.Document(v.Status+": "+r.Summary.SessionID, body, page.Section("Claims", claims), t.divergenceCards(), page.Section("Evidence", page.El("dl", facts)))
}

func topic(heading, status string, lines []string) page.Node {
	var items []page.Node
	for _, line := range lines {
		items = append(items, page.El("li", line))
	}
	if status == "listed" {
		return page.Section(heading, page.El("ul", items))
	}
	return page.Section(heading, page.El("p", page.Badge(toneOf(status), inWords(status))), page.El("ul", items))
}

func (t *Technical) divergenceCards() page.Node {
	if len(t.Divergences) == 0 {
		return page.Node{}
	}
	var cards []page.Node
	for _, d := range t.Divergences[:min(len(t.Divergences), shownDivergences)] {
		const longest = 2000
		badge := page.Badge(page.Bad, "counts")
		if !d.Mandatory {
			badge = page.Badge(page.Neutral, "does not count")
		}
		cards = append(cards, page.El("div.card", page.El("h3", badge, page.El("code", d.Path)), page.El("dl",
			page.Fact("Input", page.El("code", d.InputID)),
			page.Fact("Source", page.El("code", assure.Brief(d.RawSource, longest))),
			page.Fact("Target", page.El("code", assure.Brief(d.RawTarget, longest))),
			page.Fact("Why", d.Why))))
	}
	if more := len(t.Divergences) - shownDivergences; more > 0 {
		cards = append(cards, page.El("p.quiet", "The JSON report has ", more, " more."))
	}
	return page.Section("Divergences", cards)
}

func toneOf(status string) page.Tone {
	switch status {
	case "BLOCK", assure.Diverged, "no":
		return page.Bad
	case assure.Unverifiable, neverEvaluated, "unknown":
		return page.Unsure
	case "HUMAN_REVIEW":
		return page.Waiting
	case "none":
		return page.Neutral
	}
	return page.Good
}
