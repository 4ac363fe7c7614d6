package tables

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/schema"
)

// id names a node in every table. It depends on no other file, and has 53 bits, so that JSON keeps it whole.
func (l lister) id(node syntax.ID) int64 {
	if node == syntax.None {
		return 0
	}
	return int64(xxhash.Sum64String(l.rel)>>12) + int64(node)
}

// idIf is id for a node of one kind, and 0 for any other.
func (l lister) idIf(node syntax.ID, kind syntax.Kind) int64 {
	if l.Kind(node) != kind {
		return 0
	}
	return l.id(node)
}

func (l lister) start(node syntax.ID) (line, col int) { return l.Position(l.Nodes[node].Start) }

func (l lister) end(node syntax.ID) (line, col int) { return l.Position(l.Nodes[node].End) }

func (l lister) span(first, last syntax.ID) schema.Span {
	span := schema.Span{File: l.rel}
	span.Line, span.Col = l.start(first)
	span.EndLine, span.EndCol = l.end(last)
	return span
}

// nodes returns those of some kinds, in source order.
func (l lister) nodes(kinds ...syntax.Kind) (found []syntax.ID) {
	for i := range l.Nodes {
		if slices.Contains(kinds, l.Nodes[i].Kind) {
			found = append(found, syntax.ID(i))
		}
	}
	slices.SortStableFunc(found, func(a, b syntax.ID) int { return cmp.Compare(l.Nodes[a].Start, l.Nodes[b].Start) })
	return found
}

// within returns the nearest node around one, inside its def, lambda or class, for which holds is true.
// That also gets the child through which the way leads.
func (l lister) within(node syntax.ID, holds func(outer, child syntax.ID) bool) syntax.ID {
	for outer := l.Parent(node); outer != syntax.None; node, outer = outer, l.Parent(outer) {
		if holds(outer, node) {
			return outer
		}
		kind, kids := l.Kind(outer), l.Kids(outer)
		if (kind == syntax.FunctionDef || kind == syntax.Lambda || kind == syntax.ClassDef) && node == kids[len(kids)-1] {
			break
		}
	}
	return syntax.None
}
