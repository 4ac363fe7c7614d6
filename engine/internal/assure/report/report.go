// Package report describes a session and its verdict, as JSON, Markdown and HTML. It decides nothing.
package report

import (
	"encoding/json"
	"strings"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/search"
)

// Version is the format of the JSON.
const Version = "hc.assurance.report/1"

// Report is a session as it stood at one moment.
type Report struct {
	Version   string    `json:"record_version"`
	Summary   Summary   `json:"summary"`
	Technical Technical `json:"technical"`
}

// Technical is the evidence.
type Technical struct {
	Session    *assure.Status       `json:"session"`
	Title      string               `json:"title"`
	Policies   []manifest.Policy    `json:"policies"`
	Exclusions []manifest.Exclusion `json:"exclusions"`
	Amendments []assure.Amended     `json:"amendments"`
	// Claims has the result that counts for each claim that has one, and the next two what those found.
	Claims          []assure.Result          `json:"claims"`
	Divergences     []assure.Divergence      `json:"divergences"`
	Counterexamples []*search.Counterexample `json:"counterexamples"`
	Coverage        Coverage                 `json:"coverage"`
	// Outputs is the target's files that are no part of its digest.
	Outputs      []string        `json:"outputs"`
	Units        Units           `json:"units"`
	FinalVerdict *assure.Verdict `json:"final_verdict"`
}

// Units is what a repair planned, kept and undid.
type Units struct {
	Plan     []Unit `json:"plan"`
	Accepted []Unit `json:"accepted"`
	Rejected []Unit `json:"rejected"`
	// The rest is from a repair's analysis. Package repair has the types.
	Findings      any `json:"findings,omitempty"`
	MetricsBefore any `json:"metrics_before,omitempty"`
	MetricsAfter  any `json:"metrics_after,omitempty"`
}

// Unit is one step of a repair.
type Unit struct {
	ID        string `json:"id"`
	Objective string `json:"objective"`
	// Commit and ReviewedBy are an accepted unit's, and Reason a rejected one's.
	Commit     string `json:"commit,omitempty"`
	ReviewedBy string `json:"reviewed_by,omitempty"`
	Reason     string `json:"reason,omitempty"`
}

// Coverage is how much each claim compared.
type Coverage struct {
	Note   string          `json:"note"`
	Claims []ClaimCoverage `json:"claims"`
}

// ClaimCoverage is the counts of one claim.
type ClaimCoverage struct {
	ClaimID   string `json:"claim_id"`
	Kind      string `json:"kind"`
	Mandatory bool   `json:"mandatory"`
	Status    string `json:"status"`
	Inputs    int    `json:"inputs"`
	Compared  int    `json:"compared"`
	Diverging int    `json:"diverging_count"`
}

const neverEvaluated = "never evaluated"

// Of describes a session, given its verdict.
func Of(s *assure.Session, v *assure.Verdict, units Units) *Report {
	t := Technical{
		Session: s.Status(), Title: s.Manifest.Title, Policies: listOf(s.Manifest.Policies), Exclusions: listOf(s.Manifest.Exclusions),
		Amendments: listOf(s.Amendments), Claims: []assure.Result{}, Divergences: []assure.Divergence{}, Counterexamples: []*search.Counterexample{},
		Coverage: Coverage{Note: "hc offers no coverage map of values; these are the counts of inputs for each claim"},
		Outputs:  listOf(s.Outputs.Target), Units: Units{listOf(units.Plan), listOf(units.Accepted), listOf(units.Rejected), units.Findings, units.MetricsBefore, units.MetricsAfter}, FinalVerdict: v,
	}
	for _, claim := range s.Manifest.Claims {
		r := assure.Result{Status: neverEvaluated}
		if number := v.Counting[claim.ID]; number > 0 {
			r = *s.Results[number-1]
			r.ClaimID, r.Trials, r.Divergences = claim.ID, nil, listOf(r.Divergences)
			t.Claims, t.Divergences = append(t.Claims, r), append(t.Divergences, r.Divergences...)
		}
		if r.Found != nil {
			t.Counterexamples = append(t.Counterexamples, r.Found)
		}
		t.Coverage.Claims = append(t.Coverage.Claims, ClaimCoverage{claim.ID, claim.Kind, claim.Mandatory, r.Status, r.Inputs, r.Compared, r.Diverging})
	}
	return &Report{Version, summarise(&t), t}
}

// listOf makes a copy that is [] in JSON when it is empty.
func listOf[T any](items []T) []T { return append([]T{}, items...) }

// JSON returns the whole report.
func (r *Report) JSON() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(r) // every part was decoded from JSON
	return text.String()
}
