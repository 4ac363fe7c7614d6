package assure

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// Kinds of concern. The verdict's query says what each leads to.
const (
	Damage            = "damage"
	ChangedMeanwhile  = "changed meanwhile"
	OutsideOwnedPaths = "outside owned paths"
	NewFinding        = "new finding"
	NotChecked        = "not checked"
	IgnoredFiles      = "ignored files"
)

// Concern is something other than a claim that bears on a verdict.
type Concern struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
}

// Verdict is the outcome of the verdict's query. The first list with an entry decides.
type Verdict struct {
	Status            string   `json:"status"`
	Reason            string   `json:"reason"`
	DecidedBy         string   `json:"decided_by"`
	Integrity         []string `json:"integrity"`
	ConstraintBreaks  []string `json:"constraint_breaks"`
	Diverged          []string `json:"diverged"`
	NeverEvaluated    []string `json:"never_evaluated"`
	Unverifiable      []string `json:"unverifiable"`
	NeedsHuman        []string `json:"needs_human"`
	Preserved         []string `json:"preserved"`
	Proved            []string `json:"proved"`
	NoDivergenceFound []string `json:"no_divergence_found"`
	Informational     []string `json:"informational"`
	// InformationalStatuses has the status of each optional claim, and Counting the number of the result that counts for each claim that has one.
	InformationalStatuses map[string]string `json:"informational_statuses"`
	Counting              map[string]int    `json:"counting_results"`
	Subject               Subject           `json:"target"`
	ManifestDigest        string            `json:"manifest_digest"`
	RuleVersion           int               `json:"rule_version"`
}

func (mgr Manager) ask(ctx context.Context, rule string, version int, tables *Tables) ([][]any, error) {
	query, err := queries.VerdictRule(rule, version)
	if err != nil {
		return nil, err
	}
	result, err := mgr.Catalog.Open(tables).Statement(ctx, query.SQL, sqldb.Unwanted{}).Run()
	if err != nil {
		return nil, fmt.Errorf("the query %s: %w", query.Name, err)
	}
	return result.Rows, nil
}

// settle has the claim's query give a result its status: by the result's own version of that query, if it has one.
func (s *Session) settle(ctx context.Context, r *Result) error {
	r.RuleVersion = cmp.Or(r.RuleVersion, queries.AssuranceRuleVersion)
	rows, err := s.manager.ask(ctx, "claim", r.RuleVersion, &Tables{claims: []schema.Claim{s.claimRow(r)}})
	if err == nil {
		r.Status, r.Detail = fmt.Sprint(rows[0][1]), fmt.Sprint(rows[0][2])
	}
	return err
}

// Verdict gives the verdict on the session as it stands: on the target's files now, or on the last unit that a repair accepted.
func (s *Session) Verdict(ctx context.Context) (*Verdict, error) {
	subject := s.LastAccepted()
	if s.Kind == KindAssure {
		var err error
		if subject, err = s.Look(ctx, s.TargetRoot); err != nil {
			return nil, err
		}
	}
	return s.VerdictOn(ctx, subject, queries.AssuranceRuleVersion)
}

// LastAccepted returns what a repair's verdict is about.
func (s *Session) LastAccepted() Subject {
	if s.Accepted == nil {
		return Subject{Concerns: []Concern{{"nothing accepted", "no unit has been accepted"}}}
	}
	return *s.Accepted
}

// VerdictOn runs a version of the verdict's query. It reads no file and runs nothing.
func (s *Session) VerdictOn(ctx context.Context, subject Subject, version int) (*Verdict, error) {
	tables, digest := &Tables{}, s.Manifest.Digest()
	for _, result := range s.Results {
		tables.claims = append(tables.claims, s.claimRow(result))
	}
	for i, claim := range s.Manifest.Claims {
		tables.demands = append(tables.demands, schema.Demand{
			Position: i + 1, ClaimID: claim.ID, Kind: claim.Kind, Mandatory: claim.Mandatory, ManifestDigest: digest, TargetDigest: subject.Digest,
		})
	}
	v, err := s.manager.decide(ctx, version, tables, append(s.concerns(), subject.Concerns...))
	if err == nil {
		v.Subject, v.ManifestDigest = subject, digest
	}
	return v, err
}

func (s *Session) concerns() []Concern {
	var concerns []Concern
	if s.State == Blocked {
		concerns = append(concerns, Concern{Damage, "the session is BLOCKED"})
	}
	for _, item := range s.Manifest.HumanReview {
		concerns = append(concerns, Concern{"review item", item.ID + ": " + item.Reason})
	}
	// A stability claim reports these itself.
	if _, claimed := s.Manifest.Claim(manifest.Stability); !claimed {
		for _, volatile := range s.Volatile() {
			if !volatile.Covered {
				concerns = append(concerns, Concern{"volatile path", volatile.Path + " varies between runs of the source, and no policy covers it"})
			}
		}
	}
	for _, amendment := range s.Amendments {
		for _, how := range amendment.Weakens {
			concerns = append(concerns, Concern{"weakening amendment", "amendment by " + amendment.RequestedBy + ": " + how})
		}
	}
	return concerns
}

// VerdictOnDamage turns the refusal of a damaged ledger into its verdict, and passes any other error on.
func (mgr Manager) VerdictOnDamage(ctx context.Context, err error) (*Verdict, error) {
	if !ledger.IsRefusal(err, "store_corrupt") {
		return nil, err
	}
	return mgr.decide(ctx, queries.AssuranceRuleVersion, &Tables{}, []Concern{{Damage, err.Error()}})
}

func (mgr Manager) decide(ctx context.Context, version int, tables *Tables, concerns []Concern) (*Verdict, error) {
	for i, concern := range concerns {
		tables.concerns = append(tables.concerns, schema.Concern{Position: i + 1, Kind: concern.Kind, Detail: concern.Detail})
	}
	rows, err := mgr.ask(ctx, "assurance", version, tables)
	if err != nil {
		return nil, err
	}
	v := &Verdict{InformationalStatuses: map[string]string{}, Counting: map[string]int{}, RuleVersion: version}
	lists := map[string][]string{}
	for _, name := range []string{"integrity", "constraint_breaks", "diverged", "never_evaluated", "unverifiable", "needs_human", "preserved", "proved", "no_divergence_found", "informational"} {
		lists[name] = []string{}
	}
	for _, row := range rows {
		list, entry, claim := fmt.Sprint(row[0]), fmt.Sprint(row[1]), fmt.Sprint(row[2])
		if list == "informational" {
			entry, v.InformationalStatuses[claim] = claim, fmt.Sprint(row[3])
		}
		lists[list] = append(lists[list], entry)
		if number, _ := strconv.Atoi(fmt.Sprint(row[4])); number > 0 {
			v.Counting[claim] = number
		}
		if row[5] == true || row[5] == int64(1) {
			v.Status, v.Reason, v.DecidedBy = fmt.Sprint(row[6]), fmt.Sprint(row[7]), list
		}
	}
	text, err := json.Marshal(lists)
	return v, cmp.Or(err, json.Unmarshal(text, v))
}

// Complete ends a session of hc assure, and records its verdict.
func (s *Session) Complete(ctx context.Context) (*Verdict, error) {
	if s.Kind != KindAssure {
		return nil, ledger.Refuse("invalid_transition", "session %s is a repair, which ends with hc repair finish", s.ID)
	} else if err := s.Require("complete", Frozen); err != nil {
		return nil, err
	}
	v, err := s.Verdict(ctx)
	if err != nil {
		return nil, err
	}
	return v, s.Record(ctx, "completed", Completed, Change{Verdict: v})
}
