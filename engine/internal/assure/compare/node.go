package compare

import (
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

// key returns text that two nodes share only if they are the same, down to their instants, and their ids as label gives them.
func (n *node) key(label func(*idUse) string) string {
	return string(exact.Marshal(n.render(func(leaf *node) any {
		parts := []any{leaf.leaf}
		for _, at := range leaf.instants {
			parts = append(parts, at.seconds.FloatString(9))
		}
		for _, use := range leaf.ids {
			parts = append(parts, label(use))
		}
		return string(exact.Marshal(parts))
	})))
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
