package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks at operations on two values.

func (o *observer) comparisons(node syntax.ID) {
	f := o.file
	left := f.Kid(node, 0)
	for _, comparison := range f.Kids(node)[1:] {
		right := f.Kid(comparison, 0)
		switch f.Op(comparison) {
		case syntax.OpIn, syntax.OpNotIn:
			o.special(right, "__contains__")
		case syntax.OpLt, syntax.OpLtEq, syntax.OpGt, syntax.OpGtEq:
			o.operands(comparison, left, right)
		default:
		}
		left = right
	}
}

// operands looks at the operator of a node, which one of its operands must support.
func (o *observer) operands(node, left, right syntax.ID) {
	f := o.file
	forward, reflected := infer.OperatorMethods(f.Op(node))
	methods := []string{forward}
	if f.Kind(node) == syntax.AugAssign {
		methods = append(methods, "__i"+forward[2:])
	}
	// Types are joined with `|`, any value can be formatted with `%`, and a list takes in whatever can be iterated over.
	o.pair(left, right, methods, reflected, func(e *infer.Evaluator, a, b *types.Type) bool {
		return forward == "__or__" && (a.Kind == types.ClassObject || b.Kind == types.ClassObject || inAnnotation(f, node)) ||
			f.Kind(node) == syntax.AugAssign && forward == "__add__" && a.IsInstanceOf("builtins.list") && serves(e, b, "__iter__") ||
			forward == "__mod__" && e.Specials.Has(a, forward) && e.Specials.Has(a, "__len__") ||
			slices.ContainsFunc(methods, func(method string) bool { return e.Specials.Takes(a, method, b) }) || e.Specials.Takes(b, reflected, a)
	})
}

// index looks at what a built-in sequence is subscripted with.
func (o *observer) index(node syntax.ID, method string) {
	f := o.file
	isSequence := func(t *types.Type) bool { return o.e.Specials.HasNumberedItems(t, method) }
	if kind := f.Kind(f.Kid(node, 1)); kind != syntax.Int && kind != syntax.Slice && o.e.Value(f, f.Kid(node, 0)).All(isSequence) {
		o.pair(f.Kid(node, 0), f.Kid(node, 1), []string{method}, "__index__", func(e *infer.Evaluator, a, b *types.Type) bool {
			return !e.Specials.HasNumberedItems(a, method) || b.IsInstanceOf("builtins.slice") || e.Specials.Has(b, "__index__")
		})
	}
}

// pair fails if an operation works for no two values that its operands may have.
func (o *observer) pair(left, right syntax.ID, methods []string, reflected string, works func(e *infer.Evaluator, a, b *types.Type) bool) {
	f := o.file
	lefts := operand(o.e, f, left)
	if lefts.Some(types.IsUnknown) {
		return
	}
	rights := operand(o.e, f, right)
	working := func(e *infer.Evaluator, lefts, rights *types.Type) (found *types.Type) {
		lefts.Some(func(a *types.Type) bool {
			if rights.Some(func(b *types.Type) bool { return works(e, a, b) }) {
				found = a
			}
			return found != nil
		})
		return found
	}
	if rights.Some(types.IsUnknown) || working(o.e, lefts, rights) != nil {
		return
	}
	o.fail(schema.MissOperands, left, f.Quote(left), func(q *inquiry) {
		q.describeValue(left, lefts)
		q.Inferred = q.Inferred || f.Kind(right) < syntax.Tuple
		q.Expected, q.Counterpart = methods[0], sortOf(rights.Alternatives()[0])
		lefts, rights := types.Join(lefts, operand(q.e.Thorough(), f, left)), types.Join(rights, operand(q.e.Thorough(), f, right))
		if lefts.Some(types.IsUnknown) || rights.Some(types.IsUnknown) {
			q.openAt(schema.OpenPartlyUnknown, world.Place{})
		} else if other := working(q.e, lefts, rights); other != nil {
			q.supply(otherValue(other))
		}
		q.lookIntoOperand(left, lefts, methods...)
		q.lookIntoOperand(right, rights, reflected)
		q.findGuards(left, left, methods[0])
	})
}

// operand returns the value of an operand, which for the target of `+=` is the one that it had.
func operand(e *infer.Evaluator, f *world.File, node syntax.ID) *types.Type {
	if f.Has(node, syntax.FlagStore) {
		return e.Concrete(e.Before(f, node)).OrUnknownIfNever()
	}
	return e.Concrete(e.Value(f, node)).OrUnknownIfNever()
}

// lookIntoOperand leaves out the subclasses of built-in classes: some library has one for every operator.
func (q *inquiry) lookIntoOperand(expression syntax.ID, values *types.Type, methods ...string) {
	q.lookIntoSpecial(expression, values.Keep(func(t *types.Type) bool { return !infer.IsStrict(t) }), methods...)
	for _, each := range values.Keep(infer.IsStrict).Alternatives() {
		q.addReceiver(each)
	}
}

// isTarget reports whether a tuple or a list is assigned to.
func isTarget(f *world.File, node syntax.ID) bool {
	switch parent := f.Parent(node); f.Kind(parent) {
	case syntax.Assign:
		return f.Kids(parent)[len(f.Kids(parent))-1] != node
	case syntax.For, syntax.CompFor:
		return f.Kid(parent, 0) == node
	case syntax.WithItem:
		return f.Kid(parent, 1) == node
	case syntax.Tuple, syntax.List, syntax.Starred:
		return isTarget(f, parent)
	default:
		return false
	}
}

// unpacking looks at a tuple or list of targets.
func (o *observer) unpacking(targets syntax.ID) {
	f := o.file
	if !isTarget(f, targets) {
		return
	}
	source, count := targets, len(f.Kids(targets))
	if parent := f.Parent(targets); f.Kind(parent) == syntax.Assign {
		if source = f.Kids(parent)[len(f.Kids(parent))-1]; o.special(source, "__iter__") {
			return
		}
	}
	starred := slices.ContainsFunc(f.Kids(targets), func(target syntax.ID) bool { return f.Kind(target) == syntax.Starred })
	length := func(e *infer.Evaluator, t *types.Type) int {
		if kind := f.Kind(source); kind == syntax.List && source != targets && !slices.ContainsFunc(f.Kids(source), func(item syntax.ID) bool { return f.Kind(item) == syntax.Starred }) {
			return len(f.Kids(source))
		}
		return e.Specials.Length(t)
	}
	mayFit := func(e *infer.Evaluator, t *types.Type) bool {
		n := length(e, t)
		return n < 0 || n == count || starred && n >= count-1
	}
	values := o.e.Variables.Bound(f, targets).Keep(func(t *types.Type) bool { return !t.IsNone() })
	if values.Kind == types.Never || values.Some(func(t *types.Type) bool { return mayFit(o.e, t) }) {
		return
	}
	o.fail(schema.MissUnpacking, source, f.Quote(source), func(q *inquiry) {
		q.describeValue(source, values)
		q.Raises, q.Expected, q.Actual = "ValueError", strconv.Itoa(count), strconv.Itoa(length(q.e, values.Alternatives()[0]))
		if starred {
			q.Expected = "at least " + strconv.Itoa(count-1)
		}
		for _, each := range q.e.Thorough().Variables.Bound(f, targets).Alternatives() {
			if !each.IsKnown() {
				q.openAt(schema.OpenPartlyUnknown, world.Place{})
			} else if !each.IsNone() && mayFit(q.e, each) {
				q.supply(otherValue(each))
			}
		}
		q.findDoubles(source)
		q.findEmptyDefault(source)
		q.findUpdates(source, values)
		q.findGuards(source, syntax.None, "")
		if tests, test := f.TestsBefore(source, source); tests == python.TestsOfIt && strings.Contains(f.Text(test), "len(") {
			q.guards = append(q.guards, guard.Guard{Kind: schema.GuardProbe, Line: f.At(test).Line()})
		}
	})
}
