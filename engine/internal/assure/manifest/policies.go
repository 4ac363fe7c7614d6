package manifest

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/canon"
)

func (r *reader) policies(n canon.Node) []Policy {
	defer r.blame("bad_policy")()
	policies, seen := []Policy{}, idSet{}
	for _, item := range items(n) {
		policies = append(policies, r.policy(item, seen))
	}
	return policies
}

func (r *reader) policy(n canon.Node, seen idSet) Policy {
	n.Only("id", "kind", "path", "paths", "params", "reason", "origin", "accepted")
	p := Policy{
		ID: r.newID(n.Get("id"), seen, "duplicate_policy"),
		Kind: r.choice(n.Get("kind"), "unknown_policy_kind", "", "exact", "ordered_sequence", "canonical_json", "unordered_multiset", "unordered_set",
			"numeric_abs_tolerance", "numeric_rel_tolerance", "float_edges", "timestamp", "generated_id", "path_canonical", "redact", "ignore", "line_endings", "stable_map"),
		Reason: n.Get("reason").Text(),
		Origin: r.choice(n.Get("origin"), "bad_policy_origin", "declared", "declared", "amendment", "inferred"),
	}
	for _, path := range selectorNodes(n) {
		if selector := r.selector(path); p.Kind == "ignore" {
			r.refuseBlanket(path, selector, "ignore")
		} else if selector.isBlanket() && slices.Contains([]string{"generated_id", "redact", "timestamp", "stable_map"}, p.Kind) {
			r.refuse(path, "blanket_policy", "a %s policy must name a probe or a key, not only wildcards", p.Kind)
		}
	}
	p.Path, p.Paths, p.Params = n.Get("path").Text(), n.Get("paths").Texts(), r.policyParams(n.Get("params"), p.Kind)
	if p.Kind != "exact" && strings.TrimSpace(p.Reason) == "" {
		r.refuse(n.Get("reason"), "policy_without_reason", "must say why this difference does not matter")
	}
	if p.Accepted = boolOr(n.Get("accepted"), p.Origin != "inferred"); p.Accepted && p.Origin == "inferred" {
		r.refuse(n.Get("accepted"), "inferred_policy_accepted", `to accept a proposal, make its origin "declared" or "amendment"`)
	}
	return p
}

// selectorNodes returns the path and the paths of a policy or an exclusion.
func selectorNodes(n canon.Node) []canon.Node {
	return append([]canon.Node{n.Get("path")}, items(n.Get("paths"))...)
}

func (r *reader) selector(n canon.Node) Selector {
	defer r.blame("bad_selector")()
	selector, err := ParseSelector(filled(n, ""))
	if err != nil {
		n.Refuse("%v", err)
	} else if slices.Contains(selector, "") || len(selector) > exact.MaxDepth {
		n.Refuse("must have no empty segment, and %d segments at most", exact.MaxDepth)
	}
	return selector
}

// refuseBlanket takes the last word of the refusal's code: ignore or exclusion.
func (r *reader) refuseBlanket(n canon.Node, selector Selector, what string) {
	if len(selector) == 0 {
		r.refuse(n, "root_"+what, "would leave nothing to compare")
	} else if selector.isBlanket() {
		r.refuse(n, "blanket_"+what, "must name a probe or a key, not only wildcards")
	}
}

func (r *reader) policyParams(n canon.Node, kind string) map[string]any {
	defer r.blame("bad_policy_params")()
	known := map[string][]string{
		"numeric_abs_tolerance": {"abs"}, "numeric_rel_tolerance": {"rel"}, "float_edges": {"nan_equal", "negative_zero_equal"},
		"timestamp": {"tolerance_s", "epoch"}, "generated_id": {"pattern", "group"}, "path_canonical": {"roots"},
		"redact": {"replacement"}, "line_endings": {"to"}, "stable_map": {"map", "in_text"},
	}
	given := params(n, known[kind]...)
	for _, flag := range []string{"nan_equal", "negative_zero_equal", "epoch", "in_text"} {
		n.Get(flag).Bool()
	}
	switch kind {
	case "numeric_abs_tolerance":
		r.tolerance(n.Get("abs"), false)
	case "numeric_rel_tolerance":
		if r.tolerance(n.Get("rel"), false).Cmp(big.NewRat(1, 1)) >= 0 {
			r.refuse(n.Get("rel"), "overbroad_tolerance", "must be below 1, or nearly any two numbers would be equal")
		}
	case "timestamp":
		if seconds := n.Get("tolerance_s"); seconds.Value != nil && r.tolerance(seconds, true).Cmp(big.NewRat(366*daySeconds, 1)) > 0 {
			r.refuse(seconds, "overbroad_tolerance", "may be 366 days at most")
		}
	case "generated_id":
		r.idPattern(n.Get("pattern"))
		n.Get("group").Text()
	case "path_canonical":
		for _, root := range items(n.Get("roots")) {
			filled(root.Only("token", "path").Get("token"), "")
			filled(root.Get("path"), "")
		}
	case "redact":
		n.Get("replacement").Text()
	case "line_endings":
		r.choice(n.Get("to"), "bad_policy_params", "lf", "lf")
	case "stable_map":
		pairs := textMap(n.Get("map"))
		if _, hasEmpty := pairs[""]; len(pairs) == 0 || hasEmpty && n.Get("in_text").Bool() {
			n.Get("map").Refuse("must map some strings to others, and in text no key may be empty")
		}
	}
	return given
}

func (r *reader) tolerance(n canon.Node, allowsZero bool) *big.Rat {
	number, ok := n.Value.(json.Number)
	value := exact.Rat(number)
	if !ok || value.Sign() < 0 || value.Sign() == 0 && !allowsZero {
		r.refuse(n, "unbounded_tolerance", "must be a positive number")
	}
	return value
}

func (r *reader) idPattern(n canon.Node) {
	if _, isCustom := n.Value.(map[string]any); !isCustom {
		r.choice(n, "bad_policy_params", "any", "uuid", "int", "hex", "any")
	} else if _, err := regexp.Compile(filled(n.Only("regex").Get("regex"), "")); err != nil {
		n.Get("regex").Refuse("%.200v (the syntax is RE2, which has no lookaround or backreferences)", err)
	}
}

func (r *reader) exclusions(n canon.Node) []Exclusion {
	defer r.blame("bad_exclusion")()
	exclusions, seen := []Exclusion{}, idSet{}
	for _, item := range items(n) {
		path := item.Only("id", "path", "reason").Get("path")
		r.refuseBlanket(path, r.selector(path), "exclusion")
		exclusions = append(exclusions, Exclusion{r.newID(item.Get("id"), seen, "bad_exclusion"), path.Text(), filled(item.Get("reason"), "")})
	}
	return exclusions
}

// checkSelectors refuses a selector that is sound alone, but not beside the probes or the other policies.
func (r *reader) checkSelectors(n canon.Node, m *Manifest) {
	if n.Fault() != nil {
		return
	}
	type use struct {
		path       canon.Node
		selector   Selector
		erasesCode string
	}
	var uses []use
	var unordered []Selector
	for i, item := range n.Get("policies").Items() {
		for _, path := range selectorNodes(item) {
			u, policy := use{path, r.selector(path), ""}, m.Policies[i]
			if policy.Kind == "ignore" {
				u.erasesCode = "probe_ignore"
			} else if policy.Accepted && strings.HasPrefix(policy.Kind, "unordered_") {
				unordered = append(unordered, u.selector)
			}
			uses = append(uses, u)
		}
	}
	for _, item := range n.Get("exclusions").Items() {
		uses = append(uses, use{item.Get("path"), r.selector(item.Get("path")), "probe_exclusion"})
	}
	if len(uses) > 2*maxListItems {
		r.refuse(n.Get("policies"), "bad_policy", "policies and exclusions may have %d selectors at most", 2*maxListItems)
		return
	}
	for _, u := range uses {
		for _, probe := range m.Probes {
			if u.erasesCode != "" && probe.Mandatory && u.selector[0] == probe.ID && u.selector.Matches([]string{probe.ID}) {
				r.refuse(u.path, u.erasesCode, "would leave nothing of the mandatory probe %q; name a part of it, or make it optional", probe.ID)
			}
		}
		for i, segment := range u.selector {
			if strings.Trim(segment, "0123456789") == "" && slices.ContainsFunc(unordered, func(list Selector) bool { return list.Matches(u.selector[:i]) }) {
				r.refuse(u.path, "unstable_index_selector", "names item %.20s of a list whose order does not count; write * instead", segment)
			}
		}
	}
}
