package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// traced returns what an expression may be, going by callers and displays, where that adds to its own receivers.
func (o *observer) traced(expression syntax.ID, own []*types.Type) (receivers []*types.Type, ok bool) {
	if !slices.ContainsFunc(own, types.IsUnknown) {
		return own, false
	}
	e := o.e.Traced()
	receivers = e.Members.Receivers(e.Value(o.file, expression))
	if !slices.ContainsFunc(receivers, isObject) {
		return own, false
	}
	return receivers, true
}

// lookIntoCallers records the call that a traced receiver comes from, and what stands between that and its use.
func (q *inquiry) lookIntoCallers(use, receiver syntax.ID) {
	f, quick := q.file, q.e.Quick()
	q.Inferred, q.Traced = true, true
	tests, test := f.TestsBefore(use, receiver)
	if tests == python.TestsOfIt {
		q.guards = append(q.guards, guard.Guard{Kind: schema.GuardTested, Line: f.At(test).Line()})
	}
	lost, _ := trail{e: quick}.follow(f.At(receiver))
	if lost.File.Kind(lost.Node) != syntax.Param {
		return
	}
	fn := lost.File.FunctionAt(lost.File.Parent(lost.File.Parent(lost.Node)))
	name := lost.File.Text(lost.File.Kid(lost.Node, 0))
	symbol := fn.Scope.Own(name)
	direct := tests == python.NoTests && f.ScopeAt(use).Frame() == fn.Scope && f.Text(receiver) == name && symbol != nil && len(symbol.Bindings) == 1
	var named world.Place
	for _, call := range quick.Search.Callers(fn).Calls {
		argument, _ := call.Passed(fn, name)
		if argument.File == nil || !slices.ContainsFunc(q.e.Members.Receivers(q.e.ArgumentValue(infer.Argument{Place: argument})), isObject) {
			continue
		}
		if named.File == nil || named.File.IsTest() {
			named = call.Place
		}
		if direct && call.Certain && (f.IsTest() || !call.File.IsTest()) && !call.File.ExpectsError(call.Node) &&
			quick.Concrete(quick.Value(argument.File, argument.Node)).All(isObject) {
			q.Reached, named = true, call.Place
			break
		}
	}
	w := q.world
	q.PassedAt = func() string { return hint.Location(w, named) }
}

func isObject(t *types.Type) bool { return t.IsKnown() && !t.IsPlaceholder() }

// tracedCall looks at a method called on a receiver that only tracing makes known. It reports whether there is one.
func (o *observer) tracedCall(call syntax.ID) bool {
	f := o.file
	expression := f.Kid(call, 0)
	if f.Kind(expression) != syntax.Attribute {
		return false
	}
	receiver, name := f.Kid(expression, 0), f.Kid(expression, 1)
	if _, ok := o.traced(receiver, o.e.Members.Receivers(o.e.Value(f, receiver))); !ok {
		return false
	}
	e, arguments := o.e.Traced(), infer.Arguments(f, call)
	signatures, open := signature.With(e).Signatures(e.Value(f, expression).Known())
	if open != "" || len(signatures) == 0 {
		return false
	}
	o.grounded++
	if !o.fits(call, signatures, arguments) {
		o.fail(schema.MissCall, name, labelOf(e, f, expression, signatures[0]), func(q *inquiry) {
			q.e = q.e.Traced()
			q.lookIntoCall(call, signatures, arguments)
		})
	}
	return true
}
