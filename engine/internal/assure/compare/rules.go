// Package compare normalises two records under a manifest's policies, and says where they differ. It runs nothing.
//
// A policy acts on the nodes that its selectors name, not on what is below them; an exclusion covers both.
// Text that is the same in both records never diverges, even if it names the root of only one of them.
package compare

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

// Kinds of policy that have an effect. float_edges has none: a record holds no NaN and no negative zero.
const (
	canonicalJSON = "canonical_json"
	multiset      = "unordered_multiset"
	set           = "unordered_set"
	absTolerance  = "numeric_abs_tolerance"
	relTolerance  = "numeric_rel_tolerance"
	timestamp     = "timestamp"
	generatedID   = "generated_id"
	pathCanonical = "path_canonical"
	redact        = "redact"
	ignore        = "ignore"
	lineEndings   = "line_endings"
	stableMap     = "stable_map"
)

// Rules is a manifest's accepted policies and its exclusions. It is safe for concurrent use, and changes no record.
type Rules struct {
	probes         []manifest.Probe
	policies       []*policy
	exclusions     []exclusion
	maxDivergences int
}

type exclusion struct {
	id       string
	selector manifest.Selector
}

type policy struct {
	manifest.Policy
	selectors []manifest.Selector
	// tolerance is abs, rel or tolerance_s, and is nil if there is none.
	tolerance *big.Rat
	roots     []root
	// inText finds ids inside a string, and replacer a map's keys. Either may be nil.
	inText   *regexp.Regexp
	replacer *strings.Replacer
}

// New returns the rules of a manifest that Parse accepted.
func New(m *manifest.Manifest) *Rules {
	r := &Rules{probes: m.Probes, maxDivergences: max(m.Budgets.MaxDivergences, 1)}
	for _, declared := range m.Policies {
		if declared.Accepted && declared.Kind != "exact" && declared.Kind != "ordered_sequence" {
			r.policies = append(r.policies, prepare(declared))
		}
	}
	for _, declared := range m.Exclusions {
		if selector, err := manifest.ParseSelector(declared.Path); err == nil {
			r.exclusions = append(r.exclusions, exclusion{declared.ID, selector})
		}
	}
	return r
}

func prepare(declared manifest.Policy) *policy {
	p := &policy{Policy: declared}
	for _, text := range append([]string{p.Path}, p.Paths...) {
		if selector, err := manifest.ParseSelector(text); err == nil {
			p.selectors = append(p.selectors, selector)
		}
	}
	name := map[string]string{absTolerance: "abs", relTolerance: "rel", timestamp: "tolerance_s"}[p.Kind]
	if n, given := p.Params[name].(json.Number); given {
		p.tolerance = exact.Rat(n)
	}
	for _, item := range as[[]any](p.Params["roots"]) {
		fields := as[map[string]any](item)
		p.roots = append(p.roots, root{as[string](fields["token"]), as[string](fields["path"])})
	}
	if p.Kind == generatedID {
		p.inText = idPattern(p.Params["pattern"])
	}
	if p.Kind == stableMap && as[bool](p.Params["in_text"]) {
		table := as[map[string]any](p.Params["map"])
		var pairs []string
		for _, key := range slices.SortedFunc(maps.Keys(table), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
			if key != "" {
				pairs = append(pairs, key, asText(table[key]))
			}
		}
		p.replacer = strings.NewReplacer(pairs...)
	}
	return p
}

// as returns a value if it has the type, and else that type's zero.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// asText returns a string as it is, and anything else as JSON.
func asText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return string(exact.Marshal(value))
}

// at returns the policies that name a path.
func (r *Rules) at(path []string) (named []*policy) {
	for _, p := range r.policies {
		if p.selectorOf(path) >= 0 {
			named = append(named, p)
		}
	}
	return named
}

func (p *policy) selectorOf(path []string) int {
	return slices.IndexFunc(p.selectors, func(s manifest.Selector) bool { return s.Matches(path) })
}

// find returns the first policy of any of the kinds, or nil.
func find(policies []*policy, kinds ...string) *policy {
	for _, p := range policies {
		if slices.Contains(kinds, p.Kind) {
			return p
		}
	}
	return nil
}

// exclusionAt returns the id of the exclusion that names a path, or "".
func (r *Rules) exclusionAt(path []string) string {
	for _, e := range r.exclusions {
		if e.selector.Matches(path) {
			return e.id
		}
	}
	return ""
}

// Loosened reports whether these rules have a policy or an exclusion, at a divergence's path or above it, that earlier ones lacked.
func (r *Rules) Loosened(earlier *Rules, path string) bool {
	segments, _ := manifest.ParseSelector(path) // a divergence's path is a valid pointer
	for length := range len(segments) + 1 {
		at := segments[:length]
		if r.exclusionAt(at) != "" && !slices.ContainsFunc(earlier.exclusions, func(e exclusion) bool { return e.selector.Covers(at) }) {
			return true
		}
		for _, p := range r.at(at) {
			if !slices.ContainsFunc(earlier.at(at), func(old *policy) bool {
				return old.Kind == p.Kind && len(old.Params) == len(p.Params) && (len(p.Params) == 0 || bytes.Equal(exact.Marshal(old.Params), exact.Marshal(p.Params)))
			}) {
				return true
			}
		}
	}
	return false
}
