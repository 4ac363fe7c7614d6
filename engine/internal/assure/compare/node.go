package compare

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
)

// node is a normalised value that remembers where it came from. An object has fields, a list has items, and anything else is a leaf.
type node struct {
	fields map[string]*node
	items  []*node
	leaf   any

	parent *node
	// segment is the node's key or index in the raw record.
	segment    string
	raw        any
	policies   []*policy
	excludedBy string

	// instants and ids are what the leaf's placeholders stand for, in order. Only a tolerance keeps an instant.
	instants []instant
	ids      []*idUse
	// erased says that the leaf is one placeholder, and nothing more is compared.
	erased bool
}

type instant struct {
	seconds, tolerance *big.Rat
}

func (n *node) keys() []string { return slices.Sorted(maps.Keys(n.fields)) }

func (n *node) isLeaf() bool { return n.fields == nil && n.items == nil }

func (n *node) isUnordered() bool { return n.items != nil && find(n.policies, multiset, set) != nil }

// walk visits the tree in pre-order, with keys sorted.
func (n *node) walk(visit func(*node)) {
	visit(n)
	if n.fields != nil {
		for _, key := range n.keys() {
			n.fields[key].walk(visit)
		}
	}
	for _, item := range n.items {
		item.walk(visit)
	}
}

// render returns the plain tree, with each leaf as show gives it.
func (n *node) render(show func(*node) any) any {
	switch {
	case n.fields != nil:
		object := make(map[string]any, len(n.fields))
		for key, field := range n.fields {
			object[key] = field.render(show)
		}
		return object
	case n.items != nil:
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = item.render(show)
		}
		return list
	}
	return show(n)
}

// plain returns the normal form.
func (n *node) plain() any { return n.render(func(leaf *node) any { return leaf.leaf }) }

// key returns text that two nodes share only if they are the same, down to what their placeholders stand for.
func (n *node) key() string {
	return asText([]any{n.render(func(leaf *node) any {
		parts := []any{leaf.leaf}
		for _, at := range leaf.instants {
			parts = append(parts, at.seconds.RatString())
		}
		for _, use := range leaf.ids {
			parts = append(parts, use.identity())
		}
		return asText(parts)
	})})
}

// likeness returns the normal form without what is excluded, and then the labels of its ids.
func (n *node) likeness(labels map[string]string) string {
	text := exact.Marshal(n.render(func(leaf *node) any {
		if leaf.excludedBy != "" {
			return nil
		}
		return leaf.leaf
	}))
	if labels != nil {
		n.walk(func(leaf *node) {
			for _, use := range leaf.ids {
				text = append(text, labels[use.identity()]...)
			}
		})
	}
	return string(text)
}

// times returns text that sorts nodes by their instants.
func (n *node) times() string {
	var text strings.Builder
	n.walk(func(leaf *node) {
		for _, at := range leaf.instants {
			fmt.Fprintf(&text, "%30s", at.seconds.FloatString(9))
		}
	})
	return text.String()
}

// rawPath returns the node's pointer in the raw record. With anyIndex, each index is a *.
func (n *node) rawPath(anyIndex bool) string {
	if n.parent == nil {
		return ""
	} else if anyIndex && n.parent.items != nil {
		return n.parent.rawPath(anyIndex) + "/*"
	}
	return n.parent.rawPath(anyIndex) + pointer(n.segment)
}

func pointer(segment string) string {
	return "/" + strings.ReplaceAll(strings.ReplaceAll(segment, "~", "~0"), "/", "~1")
}

func index(i int) string { return "/" + strconv.Itoa(i) }
