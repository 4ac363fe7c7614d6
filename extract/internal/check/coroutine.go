package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// unawaited looks at the call of an async def whose coroutine is thrown away, or taken for its result.
// Its members and operators are looked up as any value's are.
func (o *observer) unawaited(call syntax.ID, callee *types.Type) {
	f, kind := o.file, schema.MissTested
	switch parent := f.Parent(call); {
	case f.Kind(parent) == syntax.ExprStmt:
		kind = schema.MissDropped
	case !isTested(f, call) && f.Kind(parent) != syntax.Assign:
		return
	}
	isPlain := func(t *types.Type) bool { return t.Func != nil && !t.Func.File.Has(t.Func.Node, syntax.FlagAsync) }
	if callee.Some(isPlain) || !o.e.Value(f, call).All(infer.IsCoroutine) || f.Kind(f.Parent(call)) == syntax.Assign && !isOnlyTested(f, call) {
		return
	}
	head := f.Kid(call, 0)
	o.fail(kind, python.NameNode(f.Tree, head), f.Quote(head)+"()", func(q *inquiry) {
		thorough, w := q.e.Thorough(), q.world
		for _, each := range thorough.Value(f, head).Alternatives() {
			// An override that cannot be followed may do anything, and a stub's async def may be a future.
			if result := thorough.Calls.Call(each, infer.Arguments(f, call)); !each.IsKnown() || each.Func != nil && each.Func.File.Stub && each.Origin() != schema.InStdlib {
				q.openAt(schema.OpenCallee, world.Place{})
			} else if !each.IsPlaceholder() && !result.All(infer.IsCoroutine) && (each.Origin() != schema.Installed || !each.Has(types.Override)) {
				q.supply(otherValue(each))
			}
		}
		first := callee.Alternatives()[0]
		home, _ := homeOf(first)
		q.Origin, q.IsCall, q.Inferred = first.Origin(), true, first.Inner != nil && first.Inner.Has(types.Inferred)
		q.DefinedAt = func() string { return hint.Location(w, home) }
		q.findDoubles(head)
		q.findAsyncTests(call)
		q.findGuards(call, syntax.None, python.LastName(f.Tree, head))
	})
}

// lookIntoAsyncCall looks at a call that is taken to be async. A Callable or a Protocol is often declared without saying so.
func (q *inquiry) lookIntoAsyncCall(call syntax.ID) {
	f := q.file
	if f.Kind(call) != syntax.Call {
		return
	}
	if q.e.Value(f, f.Kid(call, 0)).Some(func(t *types.Type) bool {
		return t.Kind == types.Callable || t.Func != nil && t.Func.Class != nil && t.Origin() != schema.InStdlib && q.e.Classes.IsProtocol(t.Func.Class)
	}) {
		q.openAt(schema.OpenOtherValues, f.At(call))
	}
	q.findAsyncTests(call)
}

// findAsyncTests looks for a condition such as `iscoroutinefunction(callee)` on the way to a call.
func (q *inquiry) findAsyncTests(call syntax.ID) {
	f := q.file
	for around := f.Parent(call); around != f.ScopeAt(call).Frame().Node && around != syntax.None; around = f.Parent(around) {
		if kind, test := f.Kind(around), f.Kid(around, 0); (kind == syntax.If || kind == syntax.IfExp) && !f.Contains(test, call) {
			text := f.Text(test)
			if strings.Contains(text, "("+f.Text(f.Kid(call, 0))+")") && (strings.Contains(text, "coro") || strings.Contains(text, "async")) {
				q.guardAt(schema.GuardProbe, test)
			}
		}
	}
}

// isOnlyTested reports whether a value goes to a local variable that is used for nothing but tests.
func isOnlyTested(f *world.File, value syntax.ID) bool {
	statement, scope := f.Parent(value), f.ScopeAt(value)
	if target := f.Kid(statement, 0); f.Kind(statement) != syntax.Assign || len(f.Kids(statement)) != 2 || f.Kind(target) != syntax.Name || f.Kind(scope.Node) != syntax.FunctionDef {
		return false
	}
	name := f.Spelling(f.Kid(statement, 0))
	if symbol := scope.Own(name); symbol == nil || len(symbol.Bindings) != 1 || symbol.Shared {
		return false
	}
	uses := f.FunctionAt(scope.Node).Uses(name)
	return len(uses) > 1 && !slices.ContainsFunc(uses, func(use syntax.ID) bool { return use != f.Kid(statement, 0) && !isTested(f, use) })
}

// isTested reports whether an expression is a condition, is compared for equality, or is put into text.
func isTested(f *world.File, node syntax.ID) bool {
	switch parent := f.Parent(node); f.Kind(parent) {
	case syntax.If, syntax.While, syntax.IfExp, syntax.Assert:
		return f.Kid(parent, 0) == node
	case syntax.CompFor:
		return slices.Index(f.Kids(parent), node) > 1
	case syntax.UnaryOp:
		return f.Op(parent) == syntax.OpNot
	case syntax.BoolOp:
		return f.Kids(parent)[len(f.Kids(parent))-1] != node || isTested(f, parent)
	case syntax.Compare:
		op := f.Op(f.Kid(parent, 1))
		return op == syntax.OpEq || op == syntax.OpNotEq || op == syntax.OpIs || op == syntax.OpIsNot
	case syntax.Comparison:
		return f.Op(parent) == syntax.OpEq || f.Op(parent) == syntax.OpNotEq
	default:
		return f.Kind(parent) == syntax.FString
	}
}
