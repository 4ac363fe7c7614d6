package check

import (
	"cmp"
	"slices"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (o *observer) attribute(node syntax.ID) {
	f := o.file
	expression, ident := f.Kid(node, 0), f.Kid(node, 1)
	name := f.Spelling(ident)
	receivers := o.e.Members.Receivers(o.e.Value(f, expression))
	found := func() bool {
		i := slices.IndexFunc(receivers, func(receiver *types.Type) bool { return supply.With(o.e).Has(receiver, name) })
		if i >= 0 {
			o.traceMember(schema.MissAttribute, ident, receivers[i], name)
		}
		return i >= 0
	}
	if o.goneAttribute(node, receivers, name); o.sometimesMissing(node, receivers, name) || found() {
		return
	}
	var traced tracing
	if slices.ContainsFunc(receivers, types.IsUnknown) {
		if traced = o.traceReceiver(node, func() (bool, bool) { return o.unusualName(node) }); traced.receivers != nil {
			if receivers = traced.receivers; found() {
				return
			}
		}
	}
	// On an unknown receiver, all that can be looked up is whether anything at all has the name.
	if !slices.ContainsFunc(receivers, (*types.Type).IsKnown) && (!o.wanted.unknownAttributes || len(receivers) == 0 || supply.SpelledIn(o.world, f.Runtime, name) != "") {
		o.unjudged[schema.OpenUnknown]++
		o.traceUnknown(schema.MissAttribute, ident, name, expression)
		return
	}
	o.fail(schema.MissAttribute, ident, f.Text(ident), func(q *inquiry) {
		q.IsCall = python.IsCallee(f.Tree, node)
		if o.Lines != nil && !slices.ContainsFunc(receivers, (*types.Type).IsKnown) {
			q.traceLoss(expression)
		}
		if traced.receivers != nil {
			q.lookIntoCallers(node, expression)
		}
		q.lookIntoMember(receivers, expression, name)
		q.findGuards(node, expression, name)
		if q.Inferred = q.Inferred || q.Traced; traced.byUse {
			q.Owner, q.Methods, q.Attributes, q.DefinedAt, q.Installed, q.Advice = "", nil, nil, nil, nil, nil
		}
		if !q.settled && infer.HasOpening(q.openings, schema.OpenUnknown, schema.OpenPartlyUnknown, schema.OpenUnresolvedBase, schema.OpenGetattr) {
			if unreadable := o.unreadable(node); unreadable != syntax.None {
				q.openAt(schema.OpenUnreadable, f.At(unreadable))
			}
		}
	})
}

// lookIntoMember records what the receivers of a failed lookup are, and what could give them the name.
func (q *inquiry) lookIntoMember(receivers []*types.Type, expression syntax.ID, name string) {
	q.receiver = expression
	q.describeOwner(receivers, name)
	q.askSpelling(name)
	q.hasObject = slices.ContainsFunc(receivers, isObject)
	if q.addReceivers(receivers, name); q.settled || expression == syntax.None {
		return
	}
	q.supply(supply.With(q.e).Mock(q.file, expression, name))
	thorough := q.e.Thorough()
	q.addReceivers(slices.DeleteFunc(slices.Clone(thorough.Members.Receivers(thorough.Value(q.file, expression))), func(wide *types.Type) bool {
		return slices.ContainsFunc(receivers, func(seen *types.Type) bool {
			return seen.Kind == wide.Kind && seen.Class == wide.Class && seen.Module == wide.Module && seen.Has(types.Exact) == wide.Has(types.Exact)
		})
	}), name)
}

// addReceivers goes from the cheapest evidence to the costliest, so that a settled miss costs little.
func (q *inquiry) addReceivers(receivers []*types.Type, name string) {
	if slices.ContainsFunc(receivers, types.IsUnknown) {
		switch {
		case !q.hasObject:
			q.openAt(schema.OpenUnknown, world.Place{})
		case !q.Reached && supply.SpelledIn(q.world, q.file.Runtime, name) != "" && !q.e.Search.UsedUnlikeDefiners(q.file, q.receiver, name):
			q.openAt(schema.OpenOtherValues, world.Place{})
		default:
			q.openAt(schema.OpenPartlyUnknown, world.Place{})
		}
	}
	for _, receiver := range receivers {
		if !q.settled && receiver.IsKnown() {
			q.open(supply.With(q.e).Openings(q.file, receiver, name)...)
		}
	}
	for _, receiver := range receivers {
		if q.settled || !receiver.IsKnown() {
			continue
		}
		if supply.With(q.e).Has(receiver, name) {
			q.supply(supply.With(q.e).OtherValue(receiver, name))
		} else {
			q.supply(supply.With(q.e).Members(q.file, receiver, name)...)
		}
		if !q.settled {
			q.addReceiver(receiver)
		}
	}
}

func (q *inquiry) addReceiver(receiver *types.Type) {
	row := schema.Receiver{Exact: receiver.Has(types.Exact), TakesAttributes: q.e.Search.TakesAttributes(receiver), Origin: receiver.Origin()}
	home, _ := homeOf(receiver)
	row.File, row.Line = hint.Position(q.world, home)
	switch receiver.Kind {
	case types.ModuleObject:
		row.Kind, row.Qualname, row.Exact = schema.ReceiverModule, receiver.Module.Name, true
	case types.FunctionObject:
		row.Kind, row.Qualname, row.Exact = schema.ReceiverFunction, receiver.Func.Qualname(), true
	case types.ClassObject:
		row.Kind = schema.ReceiverClass
	case types.Super:
		row.Kind = schema.ReceiverSuper
	default:
		row.Kind = schema.ReceiverInstance
	}
	if class := receiver.Class; class != nil {
		row.Name, row.Qualname, row.IsProtocol = class.Name, class.Qualname, isStructural(q.e, class)
		if row.IsSelf = receiver.Has(types.Self) || receiver.Kind == types.Super; row.IsSelf && q.Kind != schema.MissCall {
			if row.Instantiated = q.e.Search.Instantiated(class); !row.Instantiated && !row.Exact && (q.Kind == schema.MissAttribute || q.Kind.FollowsName()) {
				q.supply(supply.With(q.e.Quick()).Mixin(class, cmp.Or(q.Expected, q.Name)))
			}
		}
	}
	q.receivers = append(q.receivers, row)
}
