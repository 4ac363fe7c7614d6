package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// missingFromAlternative records a member that one class of a union has, and another lacks. The use is an attribute of
// the receiver, or the receiver itself where a loop needs its __iter__. It reports whether it did.
func (o *observer) missingFromAlternative(use, receiver syntax.ID, name string) bool {
	f, kind, at := o.file, schema.MissAttribute, o.file.Kid(use, 1)
	if use == receiver {
		kind, at = schema.MissIteration, use
	}
	value := o.e.Value(f, receiver)
	if value.Kind != types.Union || !value.All(func(t *types.Type) bool { return t.Kind == types.Instance && !t.Has(types.Maybe|types.StandIn) }) {
		return false
	}
	has := func(t *types.Type) bool { return supply.With(o.e).Has(t, name) }
	having := slices.IndexFunc(value.Args, has)
	lacking := slices.IndexFunc(value.Args, func(t *types.Type) bool {
		switch {
		case having < 0 || has(t) || t.IsInstanceOf("builtins.object") || kind == schema.MissIteration && !t.IsNone():
			return false
		case t.Class.Qualname == value.Args[having].Class.Qualname:
			return false // The class is defined anew, as notebooks do, and the annotation means one of them.
		case isNumber(t) && isNumber(value.Args[having]):
			return false // `float` is read as either.
		default:
			// A test that trips over a None has done its job.
			return (!t.IsNone() || !f.IsTest()) && o.isStated(receiver, t, 0)
		}
	})
	if lacking < 0 {
		return false
	}
	o.fail(kind, at, f.Quote(at), func(q *inquiry) {
		other := value.Args[having].Class
		q.Unbound, q.Actual, q.IsCall = schema.BoundOnSomeValues, f.Quote(receiver), python.IsCallee(f.Tree, use)
		q.supply(supply.ByClass(schema.ByOtherAlternative, other, name))
		if test := testInSight(f, receiver, value.Args[lacking]); test != syntax.None {
			q.guards = []guard.Guard{{Kind: schema.GuardTested, Line: f.At(test).Line()}}
			q.describeOwner(value.Args[lacking:lacking+1], name)
		} else {
			q.lookIntoMember(value.Args[lacking:lacking+1], syntax.None, name)
			q.findGuards(use, receiver, name)
		}
		q.spelling = &schema.Spelling{SpelledIn: func() string { return string(other.File.Origin) }}
		q.DidYouMean, q.Methods, q.Attributes, q.Advice = nil, nil, nil, nil
	})
	return true
}

func isNumber(t *types.Type) bool {
	return t.IsInstanceOf("builtins.int") || t.IsInstanceOf("builtins.float")
}

// mostSteps bounds how many variables a value is followed through.
const mostSteps = 3

// isStated reports whether code says outright that an expression may have a class: the project, in an annotation or by
// storing one in an attribute, or the standard library, of None. Other unions mostly depend on the arguments.
func (o *observer) isStated(expression syntax.ID, class *types.Type, steps int) bool {
	f := o.file
	same := func(t *types.Type) bool { return t.Class == class.Class }
	switch f.Kind(expression) {
	case syntax.Await:
		return o.isStated(f.Kid(expression, 0), class, steps)
	case syntax.BoolOp:
		first := f.Kid(expression, 0)
		return f.Op(expression) == syntax.OpOr && o.isStated(first, class, steps) && heldAt(f, expression, first) != python.FlowFalse
	case syntax.Call:
		return o.e.Value(f, f.Kid(expression, 0)).All(func(callee *types.Type) bool {
			fn := callee.Func
			if fn != nil && fn.File.Origin == schema.InStdlib {
				return class.IsNone()
			}
			return fn != nil && fn.File.Origin == schema.InProject && !world.IsOverload(fn.File, fn.Node) && o.e.Annotation(fn.File, fn.ResultAnnotation()).Some(same)
		})
	case syntax.Name:
		symbol := f.ScopeAt(expression).Lookup(f.Spelling(expression))
		if symbol == nil || symbol.Shared || symbol.Scope.Frame() != f.ScopeAt(expression).Frame() || len(symbol.Bindings) != 1 || steps == mostSteps {
			return false
		}
		if binding := symbol.Bindings[0]; f.Kind(binding) == syntax.Param {
			return f.Kid(binding, 1) != syntax.None && o.e.Annotation(f, f.Kid(binding, 1)).Some(same)
		}
		value := python.AssignedValue(f.Tree, symbol.Bindings[0])
		return o.isStated(value, class, steps+1) && testInSight(f, value, class) == syntax.None
	case syntax.Attribute:
		owner := o.e.Value(f, f.Kid(expression, 0)).Keep(func(t *types.Type) bool { return !t.IsNone() })
		return owner.Kind == types.Instance && o.isStatedMember(owner, f.Spelling(f.Kid(expression, 1)), class)
	default:
		return false
	}
}

func (o *observer) isStatedMember(owner *types.Type, name string, class *types.Type) bool {
	home := o.e.Classes.Owner(owner, name)
	if home == nil || home.Own()[name] == nil {
		return false
	}
	if home.File.Origin != schema.InProject {
		// A library's other attributes depend on how the object was made, as Popen.stdout does.
		return class.IsNone() && home.File.Origin == schema.InStdlib && o.e.Classes.HierarchyOf(home).NamedTuple
	}
	f, writes := home.File, home.Own()[name].Writes
	later := func(write python.Write) bool { return !strings.HasSuffix(f.ScopeAt(write.Node).Qualname, "init__") }
	if !class.Has(types.Inferred) {
		// What is filled in later depends on the order of calls. So does what the object's own methods count on.
		return !owner.Has(types.Self) && !slices.ContainsFunc(writes, later) && !o.world.ProjectIndex().Has(python.Stored, name)
	}
	// A method leaves a value of this class behind, in place of what the constructor put there.
	return !class.IsNone() && slices.ContainsFunc(writes, func(write python.Write) bool { return !later(write) }) && slices.ContainsFunc(writes, func(write python.Write) bool {
		replaced := func(next python.Write) bool {
			return next.Node > write.Node && f.ScopeAt(next.Node) == f.ScopeAt(write.Node)
		}
		return later(write) && f.Kind(write.Node) == syntax.Attribute && o.e.Variables.Bound(f, write.Node).Class == class.Class && !slices.ContainsFunc(writes, replaced)
	})
}

// heldAt returns FlowTrue or FlowFalse if every path to a node has tested the truth of an expression.
func heldAt(f *world.File, node, expression syntax.ID) python.FlowKind {
	for id := f.FlowAt(node); id != 0; id = f.Flows[id].Dominator {
		if point := f.Flows[id]; (point.Kind == python.FlowTrue || point.Kind == python.FlowFalse) && f.Text(point.Node) == f.Text(expression) {
			return point.Kind
		}
	}
	return python.FlowStart
}

// testInSight returns code before a receiver, in its function, that may keep a class from it; or None. That is any
// condition or assertion that reads one of its variables, and any call or store that may check or change it.
func testInSight(f *world.File, receiver syntax.ID, class *types.Type) syntax.ID {
	if f.Kind(receiver) == syntax.BoolOp {
		receiver = f.Kid(receiver, 0)
	}
	variables, text := variablesIn(f, receiver), f.Text(receiver)
	frame := f.ScopeAt(receiver).Frame()
	// Truth tells None and the empty built-ins from the rest, but not one object from another.
	truthTells := class.Class.File.Origin == schema.InStdlib
	for _, point := range f.Flows[:f.FlowAt(receiver)+1] {
		if point.Kind != python.FlowTrue || f.Scopes[point.Scope].Frame() != frame || !truthTells && f.Text(point.Node) == text {
			continue
		}
		if shareAny(variables, variablesIn(f, point.Node)) {
			return point.Node
		}
	}
	found := syntax.None
	f.Walk(frame.Node, func(node syntax.ID) bool {
		if f.Nodes[node].End <= f.Nodes[receiver].Start && f.Text(node) == text && f.ScopeAt(node).Frame() == frame {
			holder := f.Parent(node)
			checks := f.Kind(holder) == syntax.Call && f.Kind(f.Parent(holder)) == syntax.ExprStmt && python.CalleeName(f.Tree, holder) != "print"
			// An earlier use would have failed first, and a comparison may be saved for a later test.
			if checks || f.Kind(holder) == syntax.Compare || f.Kind(holder) == syntax.Attribute && truthTells || f.Kind(node) == syntax.Attribute && f.Has(node, syntax.FlagStore) ||
				python.CalleeName(f.Tree, holder) == "isinstance" {
				found = node
			}
		}
		return found == syntax.None && f.Nodes[node].Start < f.Nodes[receiver].Start
	})
	return found
}
