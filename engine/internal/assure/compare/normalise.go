package compare

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/probe"
)

// normaliser makes one record's normal form.
//
// Escaping is what keeps raw text apart from placeholders, so it is the one step that cannot be repeated. With it
// off, and each <id:N> read as an id, normalising a normal form changes nothing. That leaves out the policies that
// by their nature take a further step each time: an ignore by index, and a stable_map that maps to its own keys.
type normaliser struct {
	*Rules
	roots  []root
	escape func(text string, roots []root) string

	path   []string
	hasIDs bool
}

func (r *Rules) normalise(record *probe.Record) *node {
	return r.normaliseWith(record, escapeLookAlikes)
}

func (r *Rules) normaliseWith(record *probe.Record, escape func(string, []root) string) *node {
	z := &normaliser{Rules: r, escape: escape, roots: longestFirst([]root{{"$WORKSPACE", record.Workspace}, {"$ROOT", record.Root}})}
	tree := &node{raw: record.Probes}
	z.fill(tree, record.Probes)
	if sortLists(tree, nil); z.hasIDs {
		breakTies(tree)
		z.numberIDs(tree)
	}
	return tree
}

// child returns the normal form of a value under parent, or nil if it is ignored. name is what selectors call it.
func (z *normaliser) child(parent *node, segment, name string, raw any) *node {
	z.path = append(z.path, name)
	defer func() { z.path = z.path[:len(z.path)-1] }()
	n := &node{parent: parent, segment: segment, raw: raw, policies: z.at(z.path), excludedBy: cmp.Or(parent.excludedBy, z.exclusionAt(z.path))}
	if find(n.policies, ignore) != nil {
		return nil
	}
	if text, isText := raw.(string); isText && find(n.policies, canonicalJSON) != nil {
		if parsed, err := exact.Parse([]byte(text)); err == nil {
			// A JSON string keeps its quotes, or "x" would equal x, which is not JSON.
			if _, isText = parsed.(string); isText {
				parsed = string(exact.Marshal(parsed))
			}
			raw = parsed
		}
	}
	z.fill(n, raw)
	return n
}

func (z *normaliser) fill(n *node, value any) {
	if p := find(n.policies, redact); p != nil && as[map[string]any](value) == nil && as[[]any](value) == nil {
		n.leaf, n.erased = cmp.Or(p.Params["replacement"], any("<redacted>")), true
		return
	}
	switch value := value.(type) {
	case map[string]any:
		n.fields = make(map[string]*node, len(value))
		names := z.names(value)
		for key, field := range value {
			name := cmp.Or(names[key], key)
			if child := z.child(n, key, name, field); child != nil {
				n.fields[name] = child
			}
		}
	case []any:
		n.items = make([]*node, 0, len(value))
		for i, item := range value {
			if child := z.child(n, strconv.Itoa(i), strconv.Itoa(i), item); child != nil {
				n.items = append(n.items, child)
			}
		}
	case string:
		z.fillText(n, value)
	case json.Number:
		z.fillNumber(n, value)
	default:
		n.leaf = value
	}
}

// names returns the keys that change, by $WORKSPACE and $ROOT. If two would become one, none gets a token.
func (z *normaliser) names(object map[string]any) (names map[string]string) {
	for _, roots := range [][]root{z.roots, nil} {
		names = nil
		for key := range object {
			if name := replaceRoots(z.escape(key, nil), roots); name != key {
				if names == nil {
					names = map[string]string{}
				}
				names[key] = name
			}
		}
		if names == nil {
			break
		}
		distinct := map[string]bool{}
		for key := range object {
			distinct[cmp.Or(names[key], key)] = true
		}
		if len(distinct) == len(object) {
			break
		}
	}
	return names
}

func (z *normaliser) fillText(n *node, text string) {
	var declared []root
	for _, p := range n.policies {
		declared = append(declared, p.roots...)
	}
	text = z.escape(text, declared)
	if find(n.policies, lineEndings) != nil {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	if declared == nil {
		text = replaceRoots(text, z.roots)
	} else {
		text = replaceRoots(text, longestFirst(slices.Concat(z.roots, declared)))
	}
	for _, p := range n.policies {
		if p.Kind != stableMap {
			continue
		}
		if mapped, known := as[map[string]any](p.Params["map"])[text]; known {
			text = asText(mapped)
		} else if p.replacer != nil {
			text = p.replacer.Replace(text)
		}
	}
	if p := timestampPolicy(n.policies); p != nil {
		masked := n.maskInstants(text, p)
		text, n.erased = masked, masked != text && masked == timestampMark && p.tolerance == nil
	}
	n.leaf = text
	z.maskIDs(n, text)
}

func (z *normaliser) fillNumber(n *node, number json.Number) {
	n.leaf = number
	if p := timestampPolicy(n.policies); p != nil && as[bool](p.Params["epoch"]) {
		if n.leaf, n.erased = timestampMark, p.tolerance == nil; p.tolerance != nil {
			n.instants = []instant{{exact.Rat(number), p.tolerance}}
		}
	} else if exact.IsInteger(number) {
		z.maskIDs(n, number.String())
	}
}

// sortLists sorts the unordered lists from the bottom up, by normal form and then by the labels of their ids.
func sortLists(n *node, labels map[string]string) {
	for _, field := range n.fields {
		sortLists(field, labels)
	}
	for _, item := range n.items {
		sortLists(item, labels)
	}
	if !n.isUnordered() {
		return
	}
	if find(n.policies, set) != nil {
		seen := map[string]bool{}
		n.items = slices.DeleteFunc(n.items, func(item *node) bool {
			key := item.key()
			defer func() { seen[key] = true }()
			return seen[key]
		})
	}
	keys := make(map[*node]string, len(n.items))
	for _, item := range n.items {
		keys[item] = item.likeness(labels) + item.times()
	}
	slices.SortStableFunc(n.items, func(a, b *node) int { return cmp.Compare(keys[a], keys[b]) })
}
