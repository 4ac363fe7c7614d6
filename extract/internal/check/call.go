package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (o *observer) call(node syntax.ID) {
	f := o.file
	expression := f.Kid(node, 0)
	name := python.NameNode(f.Tree, expression)
	o.callSites++
	o.patchTarget(node)
	o.taskCall(node)
	o.alteredCall(node)
	callee := o.e.Value(f, expression)
	if callee.Some(types.IsUnknown) && o.tracedCall(node) {
		return
	}
	if !callee.IsKnown() {
		o.special(expression, "__call__")
		// Of an attribute, the lookup itself says all that there is to say.
		if o.callByName(node); name == expression {
			o.traceUnknown(schema.MissCall, name, f.Quote(name)+"()", expression)
		}
		return
	}
	o.fieldKeywords(node, callee)
	o.unawaited(node, callee)
	o.abstractClass(node, callee)
	signatures, open := signature.With(o.e).Signatures(callee)
	if len(signatures) > 0 || open != schema.OpenCallee {
		o.grounded++
	}
	if len(signatures) == 0 {
		o.special(expression, "__call__")
	}
	if open != "" {
		if o.unjudged[open]++; o.traces(name) {
			home, _ := homeOf(callee.Alternatives()[0])
			o.trace(schema.MissCall, name, f.Quote(name)+"()", home, Reference{Unknown: fmt.Sprintf("its parameters are not known (%s)", open)})
		}
	}
	if origin := callee.Origin(); origin == schema.InStdlib || origin == schema.Installed {
		o.neededArguments(node, infer.CalleeName(callee))
		o.forwardedCall(node, callee, signatures)
	}
	if open != "" || len(signatures) == 0 {
		return
	}
	arguments := infer.Arguments(f, node)
	if !o.fits(node, signatures, arguments) {
		o.fail(schema.MissCall, name, labelOf(o.e, f, expression, signatures[0]), func(q *inquiry) { q.lookIntoCall(node, expression, signatures, arguments) })
		return
	}
	o.overrides(node, callee, arguments)
	if len(signatures) == 1 && o.wanted.arguments {
		o.argumentClasses(node, signatures[0], arguments)
	}
}

// fits reports whether a call fits one of some signatures.
func (o *observer) fits(call syntax.ID, signatures []signature.Signature, arguments []infer.Argument) bool {
	f := o.file
	i := slices.IndexFunc(signatures, func(s signature.Signature) bool { return reach(o.e, s, arguments).Accepts(arguments) })
	if name := python.NameNode(f.Tree, f.Kid(call, 0)); i >= 0 && o.traces(name) {
		label := labelOf(o.e, f, f.Kid(call, 0), signatures[i])
		o.trace(schema.MissCall, name, label, signatures[i].Definition, Reference{Target: hint.Signature(signatures[i], label)})
	}
	return i >= 0
}

// callByName looks at a method called on an unknown receiver, which may be any method of that name.
func (o *observer) callByName(call syntax.ID) {
	f := o.file
	expression := f.Kid(call, 0)
	if !o.wanted.unknownCalls || f.Kind(expression) != syntax.Attribute || len(f.Kids(call)) == 1 || (*types.Type).IsKnown(o.e.Concrete(o.e.Value(f, f.Kid(expression, 0)))) {
		return
	}
	name, arguments := f.Spelling(f.Kid(expression, 1)), infer.Arguments(f, call)
	e := infer.New(o.world)
	signatures := signature.With(e).Namesakes(f.Runtime, name)
	if len(signatures) == 0 || slices.ContainsFunc(signatures, func(s signature.Signature) bool { return reach(e, s, arguments).Accepts(arguments) }) {
		return
	}
	o.fail(schema.MissCall, f.Kid(expression, 1), "."+name+"()", func(q *inquiry) {
		if q.openAt(schema.OpenUnknown, world.Place{}); o.unreadable(call) != syntax.None {
			q.openAt(schema.OpenUnreadable, f.At(o.unreadable(call)))
		}
		q.addSignatures(call, signatures, signatures, arguments)
		q.Owner = ""
	})
}

// reach follows *args and **kwargs to where they are handed, if the call puts anything into them.
func reach(e *infer.Evaluator, s signature.Signature, arguments []infer.Argument) signature.Signature {
	spills := false
	infer.Pair(s.Params, arguments, func(param world.Param, _ infer.Argument) {
		spills = spills || param.Kind == syntax.ParamVarArgs || param.Kind == syntax.ParamVarKeywords
	})
	if spills {
		return signature.With(e).Through(s)
	}
	return s
}

func labelOf(e *infer.Evaluator, f *world.File, expression syntax.ID, s signature.Signature) string {
	switch {
	case s.Class != nil:
		return s.Class.Name + "()"
	case s.Func.Class == nil && s.Func.Name != "<lambda>":
		return s.Func.Name + "()"
	case s.Func.Class == nil:
		return f.Quote(python.NameNode(f.Tree, expression)) + "()"
	}
	if f.Kind(expression) == syntax.Attribute && python.LastName(f.Tree, expression) == s.Func.Name {
		if receiver := e.Members.Receivers(e.Value(f, f.Kid(expression, 0))); len(receiver) == 1 && receiver[0].Class != nil && receiver[0].Kind != types.Super {
			return receiver[0].Class.Name + "." + s.Func.Name + "()"
		}
	}
	return s.Func.Class.Name + "." + s.Func.Name + "()"
}

// lookIntoCall records all that an expression may be, which a call calls or hands on to be called.
func (q *inquiry) lookIntoCall(call, expression syntax.ID, nearest []signature.Signature, arguments []infer.Argument) {
	f, thorough := q.file, q.e.Thorough()
	callee := thorough.Value(f, expression)
	partly := f.Kind(expression) == syntax.Attribute && callee.Some(types.IsUnknown) && thorough.Concrete(thorough.Value(f, f.Kid(expression, 0))).Some(types.IsUnknown)
	if partly {
		callee = callee.Known()
	}
	signatures, open := signature.With(thorough).Signatures(callee)
	if partly && callee.Kind == types.Never {
		signatures, open = nearest, ""
	} else if len(signatures) == 0 {
		open = cmp.Or(open, schema.OpenCallee)
	}
	q.openAt(open, nearest[0].Definition)
	if mock := supply.With(q.e).Mock(f, expression, ""); mock.Kind != "" {
		q.openAt(schema.OpenPatched, mock.At)
	}
	if class := nearest[0].Class; class != nil {
		if patch := supply.With(q.e).MockedInit(f, class); patch.File != nil {
			q.openAt(schema.OpenPatched, patch)
		}
		if helper := supply.With(q.e).Helper(f, types.ExactInstance(class), "__init__"); helper.Kind != "" {
			q.openAt(schema.OpenConstructor, helper.At)
		}
	}
	if f.Kid(call, 0) == expression && signature.With(thorough).AwaitsHost(f, call) {
		q.openAt(schema.OpenMixin, thorough.Value(f, f.Kid(expression, 0)).Class.Place)
	}
	if q.settled {
		return
	}
	if f.Kind(expression) == syntax.Attribute {
		q.addCallReceivers(thorough.Members.Receivers(thorough.Value(f, f.Kid(expression, 0))), python.LastName(f.Tree, expression))
	}
	if partly {
		q.openAt(schema.OpenPartlyUnknown, world.Place{})
		// What is out of sight may have any method of that name.
		namesakes := signature.With(q.e).Namesakes(f.Runtime, python.LastName(f.Tree, expression))
		if len(namesakes) == 0 {
			q.openAt(schema.OpenCommonName, world.Place{})
		}
		signatures = append(signatures, namesakes...)
	}
	q.addSignatures(call, nearest, signatures, arguments)
}

func (q *inquiry) addCallReceivers(receivers []*types.Type, name string) {
	for _, receiver := range receivers {
		if !receiver.IsKnown() {
			continue
		}
		q.Inferred = q.Inferred || receiver.Has(types.Inferred)
		q.addReceiver(receiver)
		if q.e.Dynamic.HasVirtualSubclasses(receiver) {
			q.openAt(schema.OpenVirtual, receiver.Class.Place)
		}
		if receiver.Class != nil && !receiver.Has(types.Exact) {
			q.supply(supply.With(q.e).BrokenFile(name))
		}
	}
}
