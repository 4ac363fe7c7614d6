package python

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
)

// IsUnbound reports whether a symbol has no value on any path to a node.
func (f *File) IsUnbound(node syntax.ID, symbol *Symbol) bool {
	if f.IsPlainlyBound(node, symbol) || !f.RunsInOrder(node, symbol) || f.IsBoundInAnotherCell(node, symbol) {
		return false
	}
	// A cell that is run again may take the other branch.
	if f.Notebook != nil && symbol.Scope == f.Module && !symbol.Deleted && len(symbol.Bindings) > 0 && f.Nodes[symbol.Bindings[0]].End <= f.Nodes[node].Start {
		return false
	}
	return f.IsUnboundAt(f.FlowAt(node), symbol)
}

// RunsInOrder reports whether the control flow shows all that happens to a symbol before a node is evaluated.
// It does not where another function binds the symbol, or the node is in a function or generator that runs later.
func (f *File) RunsInOrder(node syntax.ID, symbol *Symbol) bool {
	scope := f.ScopeAt(node)
	for scope != symbol.Scope && scope.Parent != nil && scope.Kind != FunctionScope && f.Kind(scope.Node) != syntax.GeneratorExp {
		scope = scope.Parent
	}
	return scope == symbol.Scope && !symbol.Shared && scope.Kind != TypeParamScope
}

// IsPlainlyBound is the quick test that nearly every name passes: the node follows the first binding, in its block.
func (f *File) IsPlainlyBound(node syntax.ID, symbol *Symbol) bool {
	if symbol.Deleted || len(symbol.Bindings) == 0 {
		return false
	}
	first := symbol.Bindings[0]
	if f.Kind(first) == syntax.Param {
		return true
	}
	if f.FlowAt(node) <= f.FlowAt(first) {
		return false
	}
	for child, holder := first, f.Parent(first); ; child, holder = holder, f.Parent(holder) {
		switch f.Kind(holder) {
		case syntax.AnnAssign:
			if f.Kid(holder, 2) == syntax.None {
				return false
			}
		case syntax.For:
			return f.Contains(f.Kid(holder, 2), node)
		case syntax.Module, syntax.Block, syntax.Case:
			return f.Nodes[child].End <= f.Nodes[node].Start && (holder == f.Root || f.Contains(holder, node))
		case syntax.CompFor, syntax.Invalid:
			return true
		default:
		}
	}
}

// IsUnboundAt reports whether no binding of a symbol reaches a point in its scope's control flow.
func (f *File) IsUnboundAt(at FlowID, symbol *Symbol) bool {
	binds := func(point Flow) bool {
		return point.Kind == FlowBind && slices.Contains(symbol.Bindings, point.Node) || point.Kind == FlowStar
	}
	seen := map[FlowID]bool{}
	for todo := []FlowID{at}; len(todo) > 0; {
		id := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		point := f.Flows[id]
		scope := f.Scopes[point.Scope]
		switch {
		case seen[id], point.Kind == FlowStart, point.Kind == FlowEnter && scope == symbol.Scope,
			point.Kind == FlowDelete && scope == symbol.Scope && f.Text(point.Node) == symbol.Name:
			continue
		case point.Kind == FlowDead, binds(point), point.Kind == FlowSpan && slices.ContainsFunc(f.spanned(point), binds):
			return false
		case point.Kind == FlowJoin:
			todo = append(todo, point.Other)
		}
		seen[id], todo = true, append(todo, point.Prev)
	}
	return true
}

// spanned returns the points that may have been passed before a FlowSpan. A handler never follows the very last
// act of its try block.
func (f *File) spanned(span Flow) []Flow {
	points := f.Flows[span.From:span.Other]
	if span.Node == syntax.None || len(points) == 0 {
		return points
	}
	body, last := f.Kids(f.Kid(span.Node, 0)), points[len(points)-1]
	if statement := body[len(body)-1]; f.Kind(statement) == syntax.Assign && len(f.Kids(statement)) == 2 && last.Node == f.Kid(statement, 0) {
		return points[:len(points)-1]
	}
	return points
}
