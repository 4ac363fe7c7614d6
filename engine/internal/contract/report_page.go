package contract

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/page"
)

// How much of a list, and of the history, a page shows.
const (
	shownItems   = 50
	shownHistory = 20
)

func (d *reportData) document() string {
	evidence := []page.Node{d.checks(), d.protections()}
	if d.latest != nil && len(d.latest.ConstraintBreaks) > 0 {
		slices.Reverse(evidence) // what decided comes first
	}
	return page.Document(d.newPage().Status+": "+d.contract.TaskID,
		page.El("header", page.El("p.quiet", "Contract report"), page.El("h1", d.contract.TaskID), page.El("p.prose", d.contract.Intent)),
		d.banner(), evidence, d.reviews(), d.history(), d.integrity(),
		page.El("p.quiet", "Written by hc on ", ledger.Now(), "."))
}

func toneOf(status string) page.Tone {
	return cmp.Or(map[string]page.Tone{Pass: page.Good, Block: page.Bad, Unverifiable: page.Unsure, HumanReview: page.Waiting}[status], page.Neutral)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// inPlainWords retells the verdict. It decides nothing.
func (d *reportData) inPlainWords() (headline, meaning, next string) {
	switch v := d.latest; {
	case v == nil:
		return "Not judged yet", "The contract is sealed, but no verdict is recorded. Nothing here says that the work is done.",
			"When the work is ready, have it judged and the verdict recorded (hc judge, with --commit)."
	case d.isContradicted():
		return "Do not rely on this verdict", "The record says " + v.Status + ", but that verdict does not follow from the evidence stored with it.",
			"Find out who wrote to the ledger, and have the work judged again."
	case v.Status == Pass:
		return "Passed: the work met the contract", "Every check passed, and no protected file changed.",
			"Accept the work if the checks below cover what you asked for. They say nothing about anything else."
	case v.Status == Block && len(v.ConstraintBreaks) > 0:
		return "Blocked: protected files changed", "The work changed files that it had to leave alone, so it is not accepted, whatever the checks say.",
			"Have those changes undone, any failed check mended, and the work judged again. If the changes were needed, agree on a new contract."
	case v.Status == Block:
		return "Blocked: the work failed its checks", "At least one check ran and did not give the agreed result, so the work is not accepted.",
			"Send this page to whoever did the work. Once it is mended, have it judged again."
	case v.Status == Unverifiable:
		return "Unverified: a check could not be completed", "Nobody knows yet whether the work is right. This is not a pass.",
			"Have the cause mended (often a missing program, or a time limit), and the work judged again."
	}
	meaning, next = "The automatic checks passed and no protected file changed, but the contract leaves part of the decision to a person.",
		"Look at each check marked “Needs a person”, and have your decision recorded (hc review)."
	if decisions := d.reviewDecisions(); slices.Contains(decisions, "rejected") {
		return "A reviewer rejected the work", meaning, "Send the review below to whoever did the work. Once it is mended, have it judged again."
	} else if len(decisions) > 0 && !slices.Contains(decisions, "") {
		return "Reviewed and approved", meaning, "Accept the work if you know that the reviewers named below gave these approvals. hc does not check names."
	}
	return "Waiting for a person's review", meaning, next
}

// reviewDecisions has one for each check that needs a person: "" if none is recorded.
func (d *reportData) reviewDecisions() (decisions []string) {
	for _, check := range d.contract.DoneWhen {
		if check.Human {
			decisions = append(decisions, d.latestReview(check.ID).Decision)
		}
	}
	if d.latest != nil && len(d.latest.NeedsHuman) > len(decisions) {
		decisions = append(decisions, d.latestReview(signsID).Decision)
	}
	return decisions
}

// latestReview passes over the reviews of earlier verdicts, which were about other work.
func (d *reportData) latestReview(checkID string) Review {
	for _, review := range slices.Backward(d.log.Reviews) {
		if review.CheckID == checkID && review.VerdictHash == d.latest.record.Hash {
			return review
		}
	}
	return Review{}
}

func (d *reportData) banner() page.Node {
	headline, meaning, next := d.inPlainWords()
	words := page.Join(page.El("h2", headline), page.El("p", meaning), page.El("p", page.El("strong", "What to do next: "), next))
	if d.latest == nil {
		return page.Banner(page.Neutral, words, d.laterDryRun(0))
	}
	tone, judgedAt := toneOf(d.latest.Status), ledger.Seconds(d.latest.record.Time("observed_at"))
	if d.isContradicted() || slices.Contains(d.reviewDecisions(), "rejected") {
		tone = page.Bad
	}
	return page.Banner(tone, words, d.laterDryRun(judgedAt),
		page.El("p.quiet", page.Badge(tone, d.latest.Status), "Judged on ", judgedAt, ". Later changes to the work are not covered."))
}

func (d *reportData) laterDryRun(judgedAt ledger.Seconds) page.Node {
	runs := d.log.DryRuns
	if len(runs) == 0 || runs[len(runs)-1].ObservedAt < judgedAt {
		return page.Node{}
	}
	last := runs[len(runs)-1]
	if d.latest != nil && last.Status == d.latest.Status {
		return page.Node{}
	}
	return page.El("p", page.El("strong", "Since then: "), "a dry run on ", last.ObservedAt, " gave ", last.Status, ". It was not recorded as a verdict.")
}

func leftOut(total int, noun string) page.Node {
	if total <= shownHistory {
		return page.Node{}
	}
	return page.El("p.quiet", "Not shown: ", counted(total-shownHistory, "earlier "+noun), ". hc log lists them all.")
}

func reviewBadge(decision string) page.Node {
	if decision == "approved" {
		return page.Badge(page.Good, "Approved")
	}
	return page.Badge(page.Bad, "Rejected")
}

func (d *reportData) reviews() page.Node {
	all := d.log.Reviews
	if len(all) == 0 {
		return page.Node{}
	}
	var entries []page.Node
	for _, review := range slices.Backward(all[max(0, len(all)-shownHistory):]) {
		about := "the latest verdict"
		if d.latest == nil || review.VerdictHash != d.latest.record.Hash {
			about = "an earlier verdict"
		}
		entries = append(entries, page.El("div.entry",
			page.El("p", reviewBadge(review.Decision), page.El("strong", review.CheckID), ", by ", review.Reviewer),
			page.El("p.quiet", review.ReviewedAt, ", on ", about), page.El("p.prose", review.Note)))
	}
	return page.Section("Reviews", entries, leftOut(len(all), "review"))
}

func (d *reportData) history() page.Node {
	all := d.log.Verdicts
	var entries []page.Node
	for _, v := range slices.Backward(all[max(0, len(all)-shownHistory):]) {
		entries = append(entries, page.El("div.entry", page.El("p", page.Badge(toneOf(v.Status), v.Status), v.ObservedAt), page.El("p.quiet", v.Reason)))
	}
	dryRuns := counted(len(d.log.DryRuns), "dry run")
	if len(d.log.DryRuns) > 0 {
		failed := slices.DeleteFunc(slices.Clone(d.log.DryRuns), func(run Entry) bool { return run.Status == Pass || run.Status == HumanReview })
		dryRuns += " (trials that record no verdict), of which " + strconv.Itoa(len(failed)) + " ended blocked or unverified"
	}
	return page.Section("History",
		page.El("p", "Sealed on ", ledger.Seconds(d.contract.SealedAt), ". Since then: ", counted(len(all), "recorded verdict"), " and ", dryRuns, "."),
		entries, leftOut(len(all), "verdict"))
}

func (d *reportData) integrity() page.Node {
	facts := []page.Node{page.Fact("Ledger", page.Badge(page.Good, "Intact"), "Every record matches its hash, and follows the one before it.")}
	switch {
	case d.isContradicted():
		facts = append(facts, page.Fact("Replay", page.Badge(page.Bad, "Mismatch"), "The stored evidence gives ", d.replay.Status, ": ", d.replay.Reason))
	case d.replay != nil:
		facts = append(facts, page.Fact("Replay", page.Badge(page.Good, "Matches"), "Deciding again from the stored evidence gives the same verdict."))
	case d.latest != nil:
		facts = append(facts, page.Fact("Replay", page.Badge(page.Unsure, "Not possible"), "The verdict was stored without the evidence to decide it again."))
	}
	head := d.audit.Chains[ledger.Contracts.Name].Head
	facts = append(facts, page.Fact("Contract's hash", page.El("code", d.contract.record.Hash)))
	if d.latest != nil {
		if head = d.audit.Chains[ledger.Verdicts.Name].Head; head != d.latest.record.Hash {
			facts = append(facts, page.Fact("Verdict's hash", page.El("code", d.latest.record.Hash)))
		}
	}
	return page.Section("How far to trust this page", page.El("dl", facts, page.Fact("Ledger's head", page.El("code", head))),
		page.El("p", page.El("strong", "What the head proves. "), "Keep a copy where whoever does the work cannot change it. Later, ",
			page.El("code", "hc chain --head"), " with that hash shows that its record, and those of its kind before it, were neither altered nor removed."),
		page.El("p", page.El("strong", "What it does not prove. "), "Nothing is signed. Anyone who can write to the ledger can rebuild it with new hashes, "+
			"and anyone can edit this page. The hashes do not show who ran the checks, that the machine was honest, or that the checks were good ones."))
}
