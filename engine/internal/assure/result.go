package assure

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/assure/compare"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/probe"
	"github.com/hc/hc/engine/internal/assure/search"
	"github.com/hc/hc/engine/internal/ledger"
)

// Statuses of a claim, other than the good ones.
const (
	Diverged     = "DIVERGED"
	Unverifiable = "UNVERIFIABLE"
)

// Result is one evaluation of a claim.
type Result struct {
	// Number is its place in the session, from 1.
	Number         int            `json:"number,omitempty"`
	RecordedAt     ledger.Seconds `json:"recorded_at,omitempty"`
	ClaimID        string         `json:"claim_id"`
	Kind           string         `json:"kind"`
	UnitID         string         `json:"unit_id,omitempty"`
	ManifestDigest string         `json:"manifest_digest"`
	TargetDigest   string         `json:"target_digest,omitempty"`
	// Status and Detail come from the claim's query, of version RuleVersion.
	Status      string `json:"status"`
	Detail      string `json:"detail"`
	RuleVersion int    `json:"rule_version"`
	Tally
	// Unsound, unless it is "", says which files were not the ones that the result is about.
	Unsound string `json:"unsound,omitempty"`
	// Effort and Found are a search's. Partial says that the effort was less than the manifest asks.
	Effort  *manifest.Effort       `json:"effort,omitempty"`
	Partial bool                   `json:"partial,omitempty"`
	Found   *search.Counterexample `json:"counterexample,omitempty"`
	// Volatile is for stability, and Trials for every other kind.
	Volatile []compare.Volatile `json:"volatile,omitempty"`
	Trials   []Trial            `json:"trials,omitempty"`
}

// Trial is the records of both systems on one input. Only performance has more than one a side; none means that it was not run.
type Trial struct {
	InputID string `json:"input_id"`
	// Input is set for a search, whose inputs are not in the manifest.
	Input  *manifest.Input `json:"input,omitempty"`
	Source []string        `json:"source"`
	Target []string        `json:"target"`
}

// Tally is what comparing a result's trials gives. The columns of the claims table describe it.
type Tally struct {
	Inputs        int    `json:"inputs"`
	Compared      int    `json:"compared"`
	Diverging     int    `json:"diverging_count"`
	FirstPath     string `json:"first_path,omitempty"`
	Obstacle      string `json:"obstacle,omitempty"`
	SourceMicros  int    `json:"source_micros,omitempty"`
	TargetMicros  int    `json:"target_micros,omitempty"`
	AllowedMicros int    `json:"allowed_micros,omitempty"`
	// Divergences holds up to the budget's number, the mandatory ones first.
	Divergences []Divergence `json:"divergences"`
	// Smallest is the diverging input with the shortest JSON.
	Smallest *manifest.Input `json:"smallest_input,omitempty"`
}

// Divergence is a divergence on one input.
type Divergence struct {
	InputID string `json:"input_id"`
	compare.Divergence
}

// Recount compares a result's trials under a manifest. It runs nothing.
func (s *Session) Recount(ctx context.Context, m *manifest.Manifest, r *Result) (Tally, error) {
	if r.Kind == manifest.Stability {
		again, err := s.stability(ctx, m, s.Baseline)
		if err != nil {
			return Tally{}, err
		}
		return again[0].Tally, nil
	}
	if err := s.records.fetch(ctx, Change{Results: []*Result{r}}.digests()); err != nil {
		return Tally{}, err
	}
	t := Tally{Inputs: len(r.Trials), Divergences: []Divergence{}}
	if r.Kind == manifest.Performance {
		s.addTimes(&t, m.Envelope(), r.Trials)
		return t, nil
	}
	rules, inputs := compare.New(m), map[string]manifest.Input{}
	for _, input := range slices.Concat(m.Domain.Corpus, m.Members()) {
		inputs[input.ID] = input
	}
	var informational []Divergence
	for _, trial := range r.Trials {
		c := s.compareTrial(rules, r.Kind, trial)
		if c.Unverifiable == "" {
			t.Compared++
		} else {
			t.Obstacle = cmp.Or(t.Obstacle, trial.InputID+": "+c.Unverifiable)
		}
		if c.Mandatory > 0 {
			t.addDiverging(cmp.Or(trial.Input, new(inputs[trial.InputID])), c.Divergences[0].Path)
		}
		for _, d := range c.Divergences {
			if list := map[bool]*[]Divergence{true: &t.Divergences, false: &informational}[d.Mandatory]; len(*list) < m.Budgets.MaxDivergences {
				*list = append(*list, Divergence{trial.InputID, d})
			}
		}
	}
	t.Divergences = append(t.Divergences, informational[:min(len(informational), m.Budgets.MaxDivergences-len(t.Divergences))]...)
	if r.Kind == manifest.Proof && m.MemberCount() > len(r.Trials) {
		t.Inputs, t.Obstacle = m.MemberCount(), fmt.Sprintf("the domain is larger than budgets.finite_max_members, %d", m.Budgets.FiniteMaxMembers)
	}
	return t, nil
}

func (t *Tally) addDiverging(input *manifest.Input, path string) {
	size := func(input *manifest.Input) int {
		text, _ := json.Marshal(input.Value)
		return len(text)
	}
	if t.Diverging, t.FirstPath = t.Diverging+1, cmp.Or(t.FirstPath, path); t.Smallest == nil || size(input) < size(t.Smallest) {
		t.Smallest = input
	}
}

func (s *Session) compareTrial(rules *compare.Rules, kind string, trial Trial) compare.Comparison {
	switch {
	case len(trial.Source) == 0:
		return compare.Comparison{Unverifiable: "the source has no frozen record of it"}
	case len(trial.Target) == 0:
		return compare.Comparison{Unverifiable: "not run, after other inputs timed out"}
	}
	source, target := s.records.get(trial.Source[0]), s.records.get(trial.Target[0])
	// A search passes over what it cannot compare, which must not hide an input on which only the target hangs.
	if kind == manifest.Search && isStuck(source, target) {
		return compare.Comparison{Mandatory: 1, Divergences: []compare.Divergence{{
			Path: "/", RawSource: source.Status, RawTarget: target.Status, NormalizedSource: source.Status, NormalizedTarget: target.Status,
			PolicyID: "exact", PolicyKind: "exact", Why: "only the source could be observed: " + target.Detail, Mandatory: true,
		}}}
	}
	return rules.Compare(source, target)
}

func isStuck(source, target *probe.Record) bool {
	return source.Status == probe.Observed && target.Status != probe.Observed && target.Status != "unrunnable"
}

func (s *Session) addTimes(t *Tally, envelope manifest.Envelope, trials []Trial) {
	const micros = 1e6
	median := func(id string, digests []string) (seconds float64, ok bool) {
		var times []float64
		for _, digest := range digests {
			record := s.records.get(digest)
			if times = append(times, record.Seconds); record.Status != probe.Observed {
				t.Obstacle = cmp.Or(t.Obstacle, id+": "+record.Status+": "+record.Detail)
				return 0, false
			}
		}
		if slices.Sort(times); len(times) == 0 {
			return 0, false
		}
		return (times[(len(times)-1)/2] + times[len(times)/2]) / 2, true
	}
	for _, trial := range trials {
		source, sourceOK := median(trial.InputID, trial.Source)
		if target, targetOK := median(trial.InputID, trial.Target); sourceOK && targetOK {
			t.Compared, t.SourceMicros, t.TargetMicros = t.Compared+1, t.SourceMicros+int(source*micros), t.TargetMicros+int(target*micros)
		}
	}
	const ages = 1e15
	t.AllowedMicros = int(min(float64(t.SourceMicros)*envelope.RelTolerance+envelope.AbsToleranceS*micros, ages))
}
