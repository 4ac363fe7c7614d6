package check

import (
	"strings"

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

// overrides compares a method's call with the subclasses that the receiver may be of.
func (o *observer) overrides(call syntax.ID, callee *types.Type, arguments []infer.Argument) {
	f := o.file
	expression := f.Kid(call, 0)
	if callee.Kind != types.FunctionObject || callee.Inner == nil || f.Kind(expression) != syntax.Attribute {
		return
	}
	name, receiver := python.LastName(f.Tree, expression), o.e.Value(f, f.Kid(expression, 0))
	if receiver.Kind == types.Union {
		receiver = types.JoinAll(o.e.Members.Receivers(receiver))
	}
	if receiver.Kind != types.Instance || receiver.Has(types.Exact) || receiver.Origin() != schema.InProject || strings.HasPrefix(name, "__") || !o.isDefinedTwice(callee.Func, name) {
		return
	}
	inherited := o.e.Classes.Owner(receiver, name)
	var rejecting []*world.Class
	accepted := !infer.IsAbstract(callee.Func.File, callee.Func.Node)
	for _, subclass := range o.e.Search.Redefiners(receiver.Class, name) {
		instance := types.ExactInstance(subclass)
		if owner := o.e.Classes.Owner(instance, name); owner == inherited || owner == nil {
			continue
		}
		signatures, open := signature.With(o.e).Signatures(o.e.Members.Attribute(instance, name))
		if open != "" || len(signatures) == 0 || o.accepts(signatures, arguments) {
			accepted = true
		} else if (f.IsTest() || !subclass.File.IsTest()) && subclass.File.Origin == schema.InProject && (!receiver.Has(types.Self) || o.inherits(subclass, f.ScopeAt(call).Method())) {
			rejecting = append(rejecting, subclass)
		}
	}
	if len(rejecting) == 0 {
		return
	}
	subclass, reachedBy := rejecting[0], world.Place{}
	for _, each := range rejecting {
		if at := o.reaches(each, call, receiver); at.File != nil {
			subclass, reachedBy = each, at
			break
		}
	}
	instance := types.ExactInstance(subclass)
	o.fail(schema.MissOverride, f.Kid(expression, 1), o.e.Classes.Owner(instance, name).Name+"."+name+"()", func(q *inquiry) {
		nearest, _ := signature.With(q.e).Signatures(q.e.Members.Attribute(instance, name))
		signatures, open := signature.With(q.e.Thorough()).Signatures(q.e.Thorough().Members.Attribute(instance, name))
		if q.openAt(open, subclass.Place); len(nearest) == 0 {
			q.openAt(schema.OpenCallee, subclass.Place)
			return
		}
		q.addSignatures(call, nearest, signatures, arguments)
		w := q.world
		q.Inferred, q.Reached, q.Counterpart = true, !accepted || reachedBy.File != nil, inherited.Name+"."+name+"()"
		q.PassedAt = func() string { return hint.Location(w, reachedBy) }
		if tests, test := f.TestsBefore(call, f.Kid(expression, 0)); accepted && (tests == python.TestsOfIt || tests != python.NoTests && asksAboutSelf(f, test)) {
			q.guards = append(q.guards, guard.Guard{Kind: schema.GuardTested, Line: f.At(test).Line()})
		}
	})
}

// asksAboutSelf reports whether a test may tell subclasses apart by one of their settings.
func asksAboutSelf(f *world.File, test syntax.ID) bool {
	return f.Kind(test) != syntax.Try && strings.Contains(f.Text(test), "self.")
}

// isDefinedTwice reports whether the project may have another method of a function's name. It spares most calls a search.
func (o *observer) isDefinedTwice(fn *world.Function, name string) bool {
	return fn.File.Origin != schema.InProject || o.world.ProjectIndex().HasElsewhere(python.WordOf(python.Defined, name), fn.File.Path) || fn.Class == nil || len(fn.File.Inheritors()[fn.Class.Name]) > 0
}

// inherits reports whether a subclass runs a method of its base, at once or through super().
func (o *observer) inherits(subclass *world.Class, method *python.Scope) bool {
	if method == nil || o.file.Kind(method.Node) != syntax.FunctionDef {
		return false
	}
	fn := o.file.FunctionAt(method.Node)
	for _, c := range o.e.Classes.Order(subclass) {
		if member := c.Own()[fn.Name]; c == fn.Class || c.IsGap() {
			return c == fn.Class
		} else if member != nil && !strings.Contains(c.File.Text(member.Node()), "super()."+fn.Name+"(") {
			return false
		}
	}
	return false
}

// reaches returns a call that brings an instance of a subclass to a method's call, if one is in sight: that of the
// method around it, on such an instance, or one that passes it for the receiver.
func (o *observer) reaches(subclass *world.Class, call syntax.ID, receiver *types.Type) world.Place {
	f := o.file
	object, frame := f.Kid(f.Kid(call, 0), 0), f.ScopeAt(call).Frame()
	if tests, _ := f.TestsBefore(call, object); tests != python.NoTests || f.Kind(frame.Node) != syntax.FunctionDef {
		return world.Place{}
	}
	isIt := func(at world.Place) bool {
		return at.File != nil && (f.IsTest() || !at.File.IsTest()) && o.e.Value(at.File, at.Node).All(func(t *types.Type) bool { return t.Kind == types.Instance && t.Class == subclass && t.Has(types.Exact) })
	}
	fn := f.FunctionAt(frame.Node)
	for _, caller := range o.e.Search.Callers(fn).Calls {
		passed, _ := caller.Passed(fn, f.Text(object))
		if callee := caller.File.Kid(caller.Node, 0); receiver.Has(types.Self) && fn.Name == "__init__" {
			passed = caller.Place
		} else if receiver.Has(types.Self) {
			passed = caller.File.At(caller.File.Kid(callee, 0))
		}
		if isIt(passed) && !caller.File.ExpectsError(caller.Node) {
			return caller.Place
		}
	}
	return world.Place{}
}
