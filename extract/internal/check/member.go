package check

import (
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
	for _, receiver := range receivers {
		if o.e.Members.Has(receiver, name) {
			o.traceMember(schema.MissAttribute, ident, receiver, name)
			return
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
		if o.Line != 0 && !slices.ContainsFunc(receivers, (*types.Type).IsKnown) {
			q.traceLoss(expression)
		}
		q.lookIntoMember(receivers, expression, name)
		q.findGuards(node, expression, name)
		if !q.settled && infer.HasOpening(q.openings, schema.OpenUnknown, schema.OpenUnresolvedBase, schema.OpenGetattr) && o.unreadable() != syntax.None {
			q.openAt(schema.OpenUnreadable, f.At(o.unreadable()))
		}
	})
}

// lookIntoMember records what the receivers of a failed lookup are, and what could give them the name.
func (q *inquiry) lookIntoMember(receivers []*types.Type, expression syntax.ID, name string) {
	q.describeOwner(receivers, name)
	q.askSpelling(name)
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
		q.openAt(schema.OpenUnknown, world.Place{})
	}
	for _, receiver := range receivers {
		if !q.settled {
			q.open(q.e.Dynamic.Openings(receiver, name)...)
		}
	}
	for _, receiver := range receivers {
		if q.settled || !receiver.IsKnown() {
			continue
		}
		if q.e.Members.Has(receiver, name) {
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
			if row.Instantiated = q.e.Search.Instantiated(class); !row.Instantiated {
				q.addAncestors(class)
			}
		}
	}
	q.receivers = append(q.receivers, row)
}

func (q *inquiry) addAncestors(class *world.Class) {
	for _, base := range q.e.Classes.Order(class)[1:] {
		if !base.IsGap() {
			q.ancestors = append(q.ancestors, schema.Ancestor{
				Receiver: class.Qualname, Name: base.Name, Qualname: base.Qualname, Origin: base.File.Origin,
				IsProtocol: q.e.Classes.IsProtocol(base), Constructed: base.File.Origin == schema.InProject && q.e.Search.Constructed(base),
			})
		}
	}
}
