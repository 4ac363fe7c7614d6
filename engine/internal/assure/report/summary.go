package report

import (
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

// Summary is the report in sentences. Its keys are INVARA's for English.
type Summary struct {
	SessionID string `json:"session_id"`
	Verdict   struct {
		Status        string            `json:"status"`
		Label         string            `json:"label_en"`
		DecidedBy     string            `json:"decided_by"`
		Informational map[string]string `json:"informational_statuses"`
	} `json:"verdict"`
	Questions []Question `json:"questions"`
	Sections  []Section  `json:"sections"`
}

// Question is one of the three that a reader has.
type Question struct {
	Text   string   `json:"q_en"`
	Status string   `json:"status"`
	Answer []string `json:"answer_en"`
}

// Section is one of six topics.
type Section struct {
	Key    string   `json:"key"`
	Title  string   `json:"title_en"`
	Status string   `json:"status"`
	Lines  []string `json:"lines_en"`
}

const notApplicable = "not_applicable"

func summarise(t *Technical) Summary {
	v := t.FinalVerdict
	s := Summary{SessionID: t.Session.SessionID}
	s.Verdict.Status, s.Verdict.Label, s.Verdict.DecidedBy, s.Verdict.Informational = v.Status, label(v), v.DecidedBy, v.InformationalStatuses
	behaviour, performance := t.behaviour(), t.performance()
	unverified, human := listed("unverified", "Not verified", t.unverified()), listed("human", "For a person to look at next", t.forAPerson())
	odd := listed("", "", slices.Concat(v.Integrity, v.ConstraintBreaks, t.differences(), human.Lines))
	s.Questions = []Question{
		{"Same as before?", behaviour.Status, slices.Concat(behaviour.Lines, performance.Lines)},
		{"Anything odd?", odd.Status, odd.Lines},
		{"What could you not check?", unverified.Status, unverified.Lines},
	}
	s.Questions[0].Answer = listOf(s.Questions[0].Answer)
	s.Sections = []Section{
		behaviour, performance,
		t.units("cleaned", "Cleanup completed", t.Units.Accepted), t.units("reverted", "Changes reverted", t.Units.Rejected),
		unverified, human,
	}
	return s
}

func label(v *assure.Verdict) string {
	switch v.DecidedBy {
	case "integrity":
		return "The evidence cannot be trusted"
	case "constraint_breaks":
		return "The change broke a constraint"
	case "diverged":
		return "Behaviour changed; the transformation is not accepted"
	case "never_evaluated", "unverifiable":
		return "Not everything could be checked"
	case "needs_human":
		return "Nothing diverged, but a person has to look"
	}
	return "Behaviour is the same, as far as the manifest looks"
}

func listed(key, title string, lines []string) Section {
	if len(lines) == 0 {
		return Section{key, title, "none", []string{}}
	}
	return Section{key, title, "listed", lines}
}

func (t *Technical) behaviour() Section {
	section := Section{"behavior", "Behaviour preserved", "unknown", []string{}}
	if status := t.FinalVerdict.Status; status == "PASS" {
		section.Status = "yes"
	}
	for _, r := range t.Claims {
		if r.Kind == manifest.Performance || r.Kind == manifest.Stability {
			continue
		}
		section.Lines = append(section.Lines, r.ClaimID+": "+r.Detail)
		if r.Status == assure.Diverged {
			section.Status = "no"
		}
		if smallest, _ := r.Counterexample(); smallest != "" {
			section.Lines = append(section.Lines, "Smallest input that reproduces the difference: "+smallest)
		}
	}
	return section
}

func (t *Technical) performance() Section {
	section := Section{"performance", "Performance", "not_verified", []string{}}
	for _, r := range t.Claims {
		if r.Kind != manifest.Performance {
			continue
		}
		if section.Lines = append(section.Lines, r.ClaimID+": "+r.Detail); r.Status == assure.Diverged {
			section.Status = "regressed"
		} else if r.Status != assure.Unverifiable {
			section.Status = "verified"
		}
	}
	return section
}

// differences has the first divergence at each of a few paths.
func (t *Technical) differences() (lines []string) {
	const shown = 5
	seen := map[string]bool{}
	for _, mandatory := range []bool{true, false} {
		for _, d := range t.Divergences {
			if d.Mandatory != mandatory || seen[d.Path] {
				continue
			}
			if seen[d.Path] = true; len(seen) <= shown {
				lead := map[bool]string{true: "Behaviour differed", false: "Differed, but does not count"}[mandatory]
				lines = append(lines, fmt.Sprintf("%s: input %s: %s (%s) (%s)", lead, d.InputID, d.Path, d.Change(), d.Why))
			}
		}
	}
	if len(seen) > shown {
		lines = append(lines, fmt.Sprintf("And at %d more path(s).", len(seen)-shown))
	}
	return lines
}

func (t *Technical) unverified() []string {
	lines := slices.Concat(t.FinalVerdict.NeverEvaluated, t.FinalVerdict.Unverifiable)
	for _, claim := range t.Coverage.Claims {
		if !claim.Mandatory && (claim.Status == neverEvaluated || claim.Status == assure.Unverifiable) {
			lines = append(lines, fmt.Sprintf("The optional claim %s: %s", claim.ClaimID, claim.Status))
		}
	}
	for _, policy := range t.Policies {
		if policy.Accepted && policy.Kind != "exact" && policy.Kind != "ordered_sequence" {
			lines = append(lines, fmt.Sprintf("Not compared exactly: %s (policy %s, %s: %s)", policy.Path, policy.ID, policy.Kind, policy.Reason))
		}
	}
	for _, exclusion := range t.Exclusions {
		lines = append(lines, fmt.Sprintf("Excluded: %s (%s: %s)", exclusion.Path, exclusion.ID, exclusion.Reason))
	}
	if len(t.Outputs) > 0 {
		lines = append(lines, fmt.Sprintf("Edits to %d file(s) that the runs or hc wrote are not noticed, first %s", len(t.Outputs), t.Outputs[0]))
	}
	return append(lines, "Other inputs than those tried, and whatever no probe observes.")
}

func (t *Technical) forAPerson() []string {
	lines := slices.Clone(t.FinalVerdict.NeedsHuman)
	for _, volatile := range t.Session.Volatile {
		if !volatile.Covered {
			lines = append(lines, fmt.Sprintf("Proposed for %s, and not accepted: %s", volatile.Path, volatile.Proposal.Kind))
		}
	}
	return lines
}

func (t *Technical) units(key, title string, units []Unit) Section {
	var lines []string
	for _, unit := range units {
		line := unit.ID + ": " + unit.Objective
		if unit.ReviewedBy != "" {
			line += " (reviewed by " + unit.ReviewedBy + ")"
		}
		if unit.Reason != "" {
			line += " (" + unit.Reason + ")"
		}
		lines = append(lines, line)
	}
	section := listed(key, title, lines)
	if t.Session.Kind != assure.KindRepair {
		section.Status = notApplicable
	}
	return section
}
