package compare

import (
	"encoding/json"
	"math/big"
	"slices"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/probe"
	"github.com/hc/hc/engine/internal/ledger"
)

// CheckBaseline makes the refusals of freezing, given the first run of each input. Its errors are *ledger.Refusal.
func (r *Rules) CheckBaseline(ids []string, records []*probe.Record) error {
	for i, record := range records {
		if why := whyUnobserved("source", record); why != "" {
			return ledger.Refuse("baseline_unobserved", "%s: %s", ids[i], why)
		}
	}
	for _, p := range r.probes {
		if p.Mandatory && len(records) > 0 && !slices.ContainsFunc(records, func(record *probe.Record) bool { return whyNoValue(p, record) == "" }) {
			return ledger.Refuse("probe_unobserved", "the mandatory probe %s got a value on no input; on %s, %s%s", p.ID, ids[0], whyNoValue(p, records[0]), howItEnded(records[0]))
		}
	}
	if len(r.policies)+len(r.exclusions) == 0 {
		return nil
	}
	// exceeded has each absolute tolerance that met a number, and whether any was larger.
	exceeded := map[*policy]bool{}
	for i, record := range records {
		tree := r.normalise(record)
		for _, p := range r.probes {
			if p.Mandatory && whyNoValue(p, record) == "" && !hasSignal(tree.fields[p.ID]) {
				return ledger.Refuse("normalization_erases_signal", "%s: the policies and exclusions leave nothing of the mandatory probe %s to compare", ids[i], p.ID)
			}
		}
		tree.walk(func(n *node) {
			for _, p := range n.policies {
				if number, isNumber := n.leaf.(json.Number); isNumber && p.Kind == absTolerance && p.tolerance != nil && !exceeded[p] {
					exceeded[p] = new(big.Rat).Abs(exact.Rat(number)).Cmp(p.tolerance) > 0
				}
			}
		})
	}
	for _, p := range r.policies {
		if isExceeded, isUsed := exceeded[p]; isUsed && !isExceeded {
			return ledger.Refuse("overbroad_tolerance", "policy %s: abs %v is at least as large as every number that it covers in the baseline, so even 0 would pass", p.ID, p.Params["abs"])
		}
	}
	return nil
}

// whyNoValue returns "" if the probe found what it looks at.
func whyNoValue(p manifest.Probe, record *probe.Record) string {
	seen := seenBy(p, record)
	switch {
	case seen == nil:
		return "it recorded nothing"
	case isSet(seen["missing"]):
		return "what it reads is missing"
	case seen["parse_error"] != nil:
		return "the JSON does not parse: " + asText(seen["parse_error"])
	case p.Adapter == "sqlite":
		for _, table := range as[map[string]any](seen["tables"]) {
			if !isSet(as[map[string]any](table)["missing"]) {
				return ""
			}
		}
		return "none of its tables exists"
	case p.Adapter == "http":
		why := "no request was made"
		for _, response := range as[[]any](seen["responses"]) {
			failure := as[map[string]any](response)["error"]
			if failure == nil {
				return ""
			}
			why = "no request was answered: " + asText(failure)
		}
		return why
	}
	return ""
}

// hasSignal reports whether a probe's normal form has a value that the system produced and that is still compared.
func hasSignal(tree *node) (found bool) {
	if tree == nil {
		return false
	}
	tree.walk(func(n *node) {
		if found || n == tree || n.excludedBy != "" || n.erased || len(n.fields)+len(n.items) > 0 || isBookkeeping(n, tree) {
			return
		}
		// An object or a list that was empty to begin with says something; one that was emptied does not.
		found = len(as[map[string]any](n.raw))+len(as[[]any](n.raw)) == 0
	})
	return found
}

// isBookkeeping reports whether a node in a probe's tree is about the capture, and not about the system.
func isBookkeeping(n, tree *node) bool {
	var path []string
	for ; n != tree; n = n.parent {
		path = slices.Insert(path, 0, n.segment)
	}
	return slices.ContainsFunc([]manifest.Selector{
		{"truncated"}, {"entries_omitted"}, {"tables", "*", "rows_omitted"}, {"tables", "*", "row_order"}, {"responses", "*", "request"}, {"responses", "*", "truncated"},
	}, func(s manifest.Selector) bool { return s.Covers(path) })
}

// howItEnded tells of a run that failed, which is the usual reason why a probe finds nothing.
func howItEnded(record *probe.Record) string {
	if record.Failure == "" {
		return ""
	}
	return "; " + record.Failure
}
