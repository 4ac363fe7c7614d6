package manifest

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/hc/hc/engine/internal/canon"
)

func (r *reader) claims(n canon.Node, domain Domain) (claims []Claim) {
	defer r.blame("bad_claim")()
	ids, kinds := idSet{}, idSet{}
	hasMandatory, hasComparison := false, false
	for _, item := range items(n) {
		kind := item.Only("id", "kind", "mandatory", "params").Get("kind")
		c := Claim{
			ID:        r.newID(item.Get("id"), ids, "duplicate_claim"),
			Kind:      r.choice(kind, "unknown_claim_kind", "", Corpus, Search, Proof, Performance, Stability),
			Mandatory: boolOr(item.Get("mandatory"), true),
		}
		switch c.Params = r.claimParams(item.Get("params"), c.Kind); {
		case kinds[c.Kind]:
			r.refuse(kind, "duplicate_claim_kind", "there is a %s claim already", c.Kind)
		case c.Kind == Corpus && len(domain.Corpus) == 0:
			r.refuse(kind, "claim_without_corpus", "needs inputs in input_domain.corpus")
		case c.Kind == Proof && domain.Finite == nil:
			r.refuse(kind, "proof_without_finite_domain", `needs an input_domain with "kind": "finite"`)
		}
		kinds[c.Kind], claims = true, append(claims, c)
		hasMandatory = hasMandatory || c.Mandatory
		hasComparison = hasComparison || c.Mandatory && slices.Contains([]string{Corpus, Search, Proof}, c.Kind)
	}
	if !hasMandatory {
		r.refuse(n, "no_mandatory_claim", "needs a mandatory claim, or nothing could fail")
	} else if !hasComparison {
		r.refuse(n, "no_comparison_claim", "needs a mandatory %s, %s or %s claim", Corpus, Search, Proof)
	}
	return claims
}

func (r *reader) claimParams(n canon.Node, kind string) map[string]any {
	defer r.blame("bad_claim_params")()
	known := map[string][]string{Search: {"runs", "seconds", "seed"}, Performance: {"runs", "rel_tolerance", "abs_tolerance_s"}, Stability: {"runs"}}
	given := params(n, known[kind]...)
	switch kind {
	case Search:
		count(n.Get("runs"), 0, 0, maxCount)
		count(n.Get("seed"), 0, 0, math.MaxInt)
		amount(n.Get("seconds"), 0, maxSeconds)
	case Performance:
		envelope(n)
	case Stability:
		count(n.Get("runs"), 0, 1, maxRepeats)
	}
	return given
}

func (r *reader) budgets(n canon.Node) Budgets {
	defer r.blame("bad_budget")()
	n.Only("search_runs", "search_seconds", "shrink_steps", "finite_max_members", "stability_runs", "max_planned_runs", "max_divergences",
		"sensitivity_max_leaves", "sensitivity_max_work")
	b := Budgets{
		SearchRuns:         count(n.Get("search_runs"), 200, 0, maxCount),
		SearchSeconds:      amount(n.Get("search_seconds"), 120, maxSeconds),
		ShrinkSteps:        count(n.Get("shrink_steps"), 500, 0, maxCount),
		FiniteMaxMembers:   count(n.Get("finite_max_members"), 10_000, 0, maxMembers),
		StabilityRuns:      count(n.Get("stability_runs"), 2, 1, maxRepeats),
		MaxDivergences:     count(n.Get("max_divergences"), 200, 1, maxCount),
		SensitivityMaxLeaf: count(n.Get("sensitivity_max_leaves"), 500, 0, math.MaxInt),
		SensitivityMaxWork: count(n.Get("sensitivity_max_work"), 2_000_000, 0, math.MaxInt),
	}
	// Enough to characterize and prove the largest domain that is allowed, with room for the other claims.
	b.MaxPlannedRuns = count(n.Get("max_planned_runs"), max(100_000, 10*b.FiniteMaxMembers), 0, maxCount)
	return b
}

func (r *reader) timeouts(n canon.Node) Timeouts {
	defer r.blame("bad_timeout")()
	n.Only("run_seconds", "service_ready_seconds")
	return Timeouts{r.timeout(n.Get("run_seconds"), 60), r.timeout(n.Get("service_ready_seconds"), 20)}
}

func (r *reader) performance(n canon.Node) Envelope {
	defer r.blame("bad_performance")()
	r.choice(n.Only("kind", "rel_tolerance", "abs_tolerance_s", "runs").Get("kind"), "bad_performance", "wall_clock", "wall_clock")
	return envelope(n)
}

func envelope(n canon.Node) Envelope {
	return Envelope{"wall_clock", amount(n.Get("rel_tolerance"), 0.5, maxCount), amount(n.Get("abs_tolerance_s"), 0.25, maxSeconds), count(n.Get("runs"), 1, 1, maxRepeats)}
}

func (r *reader) reviewItems(n canon.Node) []ReviewItem {
	defer r.blame("bad_human_review")()
	review, seen := []ReviewItem{}, idSet{}
	for _, item := range items(n) {
		review = append(review, ReviewItem{r.newID(item.Only("id", "reason").Get("id"), seen, "bad_human_review"), filled(item.Get("reason"), "")})
	}
	return review
}

// Claim returns the claim of a kind.
func (m *Manifest) Claim(kind string) (Claim, bool) {
	if i := slices.IndexFunc(m.Claims, func(c Claim) bool { return c.Kind == kind }); i >= 0 {
		return m.Claims[i], true
	}
	return Claim{}, false
}

func param[T int | int64 | float64](m *Manifest, kind, name string, fallback T) T {
	claim, _ := m.Claim(kind)
	number, ok := claim.Params[name].(json.Number)
	if !ok {
		return fallback
	}
	if whole, err := number.Int64(); err == nil {
		return T(whole)
	}
	fraction, _ := number.Float64()
	return T(fraction)
}

// Effort is how hard to search.
type Effort struct {
	Seed    int64   `json:"seed"`
	Runs    int     `json:"runs"`
	Seconds float64 `json:"seconds"`
}

// SearchEffort returns the search claim's parameters, over the budgets.
func (m *Manifest) SearchEffort() Effort {
	return Effort{param(m, Search, "seed", int64(0)), param(m, Search, "runs", m.Budgets.SearchRuns), param(m, Search, "seconds", m.Budgets.SearchSeconds)}
}

// Envelope returns the performance claim's parameters, over the manifest's section.
func (m *Manifest) Envelope() Envelope {
	e := m.Performance
	return Envelope{e.Kind, param(m, Performance, "rel_tolerance", e.RelTolerance), param(m, Performance, "abs_tolerance_s", e.AbsToleranceS), param(m, Performance, "runs", e.Runs)}
}

// StabilityRuns returns the stability claim's runs, or else the budget's.
func (m *Manifest) StabilityRuns() int { return param(m, Stability, "runs", m.Budgets.StabilityRuns) }
