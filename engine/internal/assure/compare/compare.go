package compare

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/probe"
)

// Comparison is the result for one input.
type Comparison struct {
	// Divergences holds up to Budgets.MaxDivergences, the mandatory ones first. Mandatory counts all of those.
	Divergences []Divergence
	Mandatory   int
	// Unverifiable, unless it is "", says why finding no divergence proves nothing: a side was not observed, no
	// mandatory probe is left, or a mandatory probe left out rows or entries.
	Unverifiable string
}

// Compare compares two runs on one input.
func (r *Rules) Compare(source, target *probe.Record) Comparison {
	if why := cmp.Or(whyUnobserved("source", source), whyUnobserved("target", target)); why != "" {
		return Comparison{Unverifiable: why}
	}
	mandatory, informational := r.differences(source, target)
	c := Comparison{Mandatory: len(mandatory)}
	for i, d := range slices.Concat(mandatory, informational)[:min(len(mandatory)+len(informational), r.maxDivergences)] {
		c.Divergences = append(c.Divergences, d.describe(i < len(mandatory)))
	}
	if c.Mandatory == 0 {
		c.Unverifiable = r.whyIncomplete(source, target)
	}
	return c
}

func whyUnobserved(side string, record *probe.Record) string {
	if record.Status == probe.Observed {
		return ""
	} else if record.Detail == "" {
		return "the " + side + " was not observed (" + record.Status + ")"
	}
	return "the " + side + " was not observed (" + record.Status + "): " + record.Detail
}

func (r *Rules) differences(source, target *probe.Record) (mandatory, informational []difference) {
	if identical(source.Probes, target.Probes) {
		return nil, nil
	}
	// Ids may be referred to from any probe; without them, a probe that is the same on both sides needs no work.
	if find(r.policies, generatedID) == nil {
		source, target = without(source, target), without(target, source)
	}
	a, b := r.normalise(source), r.normalise(target)
	for _, p := range r.probes {
		if isDropped(p, source, target) {
			continue
		}
		for _, d := range differences(pointer(p.ID), a.fields[p.ID], b.fields[p.ID]) {
			if p.Mandatory && d.excludedBy() == "" {
				mandatory = append(mandatory, d)
			} else {
				informational = append(informational, d)
			}
		}
	}
	return mandatory, informational
}

// without returns a record less the probes that saw the same in another.
func without(record, other *probe.Record) *probe.Record {
	rest := *record
	rest.Probes = maps.Clone(record.Probes)
	maps.DeleteFunc(rest.Probes, func(id string, seen any) bool { return identical(seen, other.Probes[id]) })
	return &rest
}

func identical(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		other, isObject := b.(map[string]any)
		return isObject && maps.EqualFunc(a, other, identical)
	case []any:
		other, isList := b.([]any)
		return isList && slices.EqualFunc(a, other, identical)
	}
	return a == b
}

// seenBy returns a probe's tree, or nil.
func seenBy(p manifest.Probe, record *probe.Record) map[string]any {
	return as[map[string]any](record.Probes[p.ID])
}

// isDropped reports whether neither side gave a probe JSON that parses.
func isDropped(p manifest.Probe, source, target *probe.Record) bool {
	return p.Adapter == "json" && seenBy(p, source)["parse_error"] != nil && seenBy(p, target)["parse_error"] != nil
}

// whyIncomplete says what the mandatory probes did not see, or returns "".
func (r *Rules) whyIncomplete(source, target *probe.Record) string {
	why := "no mandatory probe is left: neither side gave JSON that parses"
	for _, p := range r.probes {
		if !p.Mandatory || isDropped(p, source, target) {
			continue
		}
		why = ""
		for _, record := range []*probe.Record{source, target} {
			if seenBy(p, record) == nil {
				return "probe " + p.ID + " recorded nothing"
			} else if gap := r.gap(p, seenBy(p, record)); gap != "" {
				return "probe " + p.ID + " left out " + gap + ", which could differ unseen"
			}
		}
	}
	return why
}

// gap names something that a capture limit kept from a probe and that would have been compared, or returns "".
func (r *Rules) gap(p manifest.Probe, seen map[string]any) string {
	switch p.Adapter {
	case "process":
		for _, stream := range []string{"stdout", "stderr"} {
			if isSet(as[map[string]any](seen["truncated"])[stream]) && seen[stream+"_digest"] == nil && r.compares(p.ID, stream) {
				return "the end of " + stream + " (raise capture_limit_bytes)"
			}
		}
	case "filesystem":
		if isSet(seen["entries_omitted"]) && r.compares(p.ID, "entries") {
			return "entries (raise its max_entries or max_bytes)"
		}
	case "sqlite":
		tables := as[map[string]any](seen["tables"])
		for _, name := range slices.Sorted(maps.Keys(tables)) {
			if isSet(as[map[string]any](tables[name])["rows_omitted"]) && r.compares(p.ID, "tables", name, "rows") {
				return "rows of " + name + " (raise its max_rows or max_bytes)"
			}
		}
	case "http":
		for i, item := range as[[]any](seen["responses"]) {
			response, at := as[map[string]any](item), index(i)[1:]
			if isSet(response["truncated"]) && response["body_digest"] == nil && (r.compares(p.ID, "responses", at, "body") || r.compares(p.ID, "responses", at, "json")) {
				return "the end of response " + at + " (raise capture_limit_bytes)"
			}
		}
	}
	return ""
}

// isSet reports whether a flag is true or a count is not zero.
func isSet(value any) bool { return value != nil && value != any(false) && value != json.Number("0") }

// compares is false for a path that is ignored or excluded as a whole.
func (r *Rules) compares(path ...string) bool {
	for length := 1; length <= len(path); length++ {
		if r.exclusionAt(path[:length]) != "" || find(r.at(path[:length]), ignore) != nil {
			return false
		}
	}
	return true
}
