package python

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/extract/internal/syntax"
)

// FlowID is an index into File.Flows. A point's predecessors all have smaller IDs.
type FlowID uint32

// FlowKind says what happens at a point in the control flow.
type FlowKind uint8

// Kinds of flow point. The graph has no back edges: a loop begins with a FlowSpan instead.
const (
	// FlowStart begins a module, a notebook's cell or a function; Prev is where the function is defined.
	FlowStart FlowKind = iota
	// FlowEnter begins a scope that runs at once, such as a class body.
	FlowEnter
	// FlowDead is never reached; Prev is the point before the jump.
	FlowDead
	FlowBind
	FlowDelete
	// FlowStar is a star import.
	FlowStar
	// FlowTrue and FlowFalse follow the test in Node, which may also be a case's pattern or a store to __class__.
	FlowTrue
	FlowFalse
	// FlowJoin is reached from Prev or from Other.
	FlowJoin
	// FlowSpan is Prev after any of the bindings from From up to Other: a loop's head, or a handler, whose Try is in Node.
	FlowSpan
)

// Key identifies a name or a chain of attributes on a name. Other expressions have 0.
type Key uint64

// Flow is one point in the control flow.
type Flow struct {
	// Key is what is bound, deleted or tested.
	Key         Key
	Node        syntax.ID
	Prev, Other FlowID
	From        FlowID
	// Dominator is the nearest point that every path here goes through.
	Dominator FlowID
	Scope     int32
	Kind      FlowKind
}

// NameKey returns the key of a name.
func NameKey(name string) Key { return Key(xxhash.Sum64String(name)) | 1 }

// KeyOf returns the key of an expression.
func KeyOf(t *syntax.Tree, node syntax.ID) Key {
	const mix = 0x9E3779B97F4A7C15
	switch t.Kind(node) {
	case syntax.Name:
		return NameKey(t.Text(node))
	case syntax.NamedExpr:
		return KeyOf(t, t.Kid(node, 0))
	case syntax.Attribute:
		if owner := KeyOf(t, t.Kid(node, 0)); owner != 0 {
			return (owner*mix + NameKey(t.Text(t.Kid(node, 1)))) | 1
		}
	default:
	}
	return 0
}

// Tracks reports whether the scope's frame tests this name or chain, or assigns this chain.
func (s *Scope) Tracks(key Key) bool {
	_, found := slices.BinarySearch(s.Frame().paths, key)
	return found
}

// Subject returns the expression that a test says something about: x in `x`, `x is None`,
// `isinstance(x, C)`, `isinstance(x[0], C)` and `type(x) is C`.
func Subject(t *syntax.Tree, test syntax.ID) syntax.ID {
	switch t.Kind(test) {
	case syntax.Call:
		subject := t.Kid(test, 1)
		for t.Kind(subject) == syntax.Subscript {
			subject = t.Kid(subject, 0)
		}
		return subject
	case syntax.Compare:
		left := t.Kid(test, 0)
		if CalleeName(t, left) == "type" {
			return t.Kid(left, 1)
		}
		if t.Kind(left) == syntax.Attribute && LastName(t, left) == "__class__" {
			return t.Kid(left, 0)
		}
		return left
	default:
		return test
	}
}

func (b *binder) add(point Flow) FlowID {
	point.Scope = b.scope.index
	if point.Kind != FlowJoin {
		point.Dominator = point.Prev
	}
	b.file.Flows = append(b.file.Flows, point)
	return FlowID(len(b.file.Flows) - 1)
}

func (b *binder) dead(flow FlowID) bool { return flow == 0 || b.file.Flows[flow].Kind == FlowDead }

// after returns the point that follows the current one. Dead code stays dead.
func (b *binder) after(kind FlowKind, node syntax.ID, key Key) FlowID {
	if b.dead(b.flow) {
		return b.flow
	}
	return b.add(Flow{Kind: kind, Prev: b.flow, Node: node, Key: key})
}

func (b *binder) deadEnd() FlowID { return b.after(FlowDead, syntax.None, 0) }

func (b *binder) join(one, other FlowID) FlowID {
	switch {
	case other == 0 || one == other:
		return one
	case b.dead(one):
		return other
	case b.dead(other):
		return one
	}
	flows, x, y := b.file.Flows, one, other
	for x != y {
		if x > y {
			x = flows[x].Dominator
		} else {
			y = flows[y].Dominator
		}
	}
	return b.add(Flow{Kind: FlowJoin, Prev: one, Other: other, Dominator: x})
}

func (b *binder) nextFlow() FlowID { return FlowID(len(b.file.Flows)) }

// span returns the point at which any binding made since `from` may have happened, after `before`.
func (b *binder) span(before, from FlowID) FlowID {
	if b.dead(before) {
		return before
	}
	return b.add(Flow{Kind: FlowSpan, Prev: before, From: from, Other: b.nextFlow()})
}

func (b *binder) track(key Key) Key {
	if key != 0 {
		frame := b.scope.Frame()
		frame.paths = append(frame.paths, key)
	}
	return key
}

// branch binds a test, and returns the points that follow when it holds and when it does not.
func (b *binder) branch(test syntax.ID) (yes, no FlowID) {
	t := b.file.Tree
	switch {
	case t.Kind(test) == syntax.UnaryOp && t.Op(test) == syntax.OpNot:
		no, yes = b.branch(t.Kid(test, 0))
		return yes, no
	case t.Kind(test) == syntax.BoolOp:
		return b.branchChain(test)
	}
	b.expression(test)
	key := b.track(KeyOf(t, Subject(t, test)))
	return b.after(FlowTrue, test, key), b.after(FlowFalse, test, key)
}

func (b *binder) branchChain(chain syntax.ID) (yes, no FlowID) {
	isAnd := b.file.Op(chain) == syntax.OpAnd
	var exits FlowID
	for _, operand := range b.file.Kids(chain) {
		goesOn, stops := b.branch(operand)
		if !isAnd {
			goesOn, stops = stops, goesOn
		}
		exits, b.flow = b.join(exits, stops), goesOn
	}
	if isAnd {
		return b.flow, exits
	}
	return exits, b.flow
}
