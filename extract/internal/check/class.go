package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks at what a class forbids: stores, and its own construction.

// store looks at an assignment to an attribute.
func (o *observer) store(node syntax.ID) {
	f := o.file
	expression, ident := f.Kid(node, 0), f.Kid(node, 1)
	name := f.Spelling(ident)
	refuses := func(e *infer.Evaluator, t *types.Type) bool {
		if t.Kind != types.Instance || strings.HasPrefix(name, "__") {
			return false
		}
		refusal, _ := e.Specials.Refusal(t, name)
		return refusal != ""
	}
	receivers := o.e.Members.Receivers(o.e.Value(f, expression))
	if len(receivers) == 0 || slices.ContainsFunc(receivers, func(t *types.Type) bool { return !refuses(o.e, t) }) ||
		f.Kind(f.Parent(node)) == syntax.AnnAssign && f.Kid(f.Parent(node), 2) == syntax.None {
		return
	}
	o.fail(schema.MissStore, ident, f.Text(ident), func(q *inquiry) {
		refusal, at := q.e.Specials.Refusal(receivers[0], name)
		q.describeValue(expression, receivers[0])
		q.askSpelling(name)
		w := q.world
		q.Raises, q.Actual, q.DefinedAt = "AttributeError", string(refusal), func() string { return hint.Location(w, at) }
		for _, each := range append(slices.Clone(receivers), q.e.Members.Receivers(q.thoroughValue(expression))...) {
			switch {
			case !each.IsKnown():
				q.openAt(schema.OpenPartlyUnknown, world.Place{})
			case !refuses(q.e, each):
				q.supply(otherValue(each))
			default:
				q.lookIntoRefusal(each, name, func(t *types.Type) bool { return refuses(q.e, t) })
			}
		}
		q.findDoubles(expression)
		q.supply(supply.With(q.e).Mock(f, node, ""))
		q.findGuards(node, expression, name)
	})
}

// lookIntoRefusal looks for a subclass that allows a store, and for code that changes the class.
func (q *inquiry) lookIntoRefusal(receiver *types.Type, name string, refuses func(*types.Type) bool) {
	q.addReceiver(receiver)
	if !receiver.Has(types.Exact) {
		for _, subclass := range q.e.Search.Subclasses(receiver.Class) {
			if !refuses(types.Of(subclass, 0)) {
				q.supply(supply.ByClass(schema.BySubclass, subclass, name))
			}
		}
	}
	q.lookIntoChanges(receiver.Class, name, "__setattr__")
}

// lookIntoChanges looks for stores of some names on a class itself.
func (q *inquiry) lookIntoChanges(class *world.Class, names ...string) {
	for _, name := range names {
		for _, store := range append(q.e.Search.Stores(q.world.GroupsOf(class.File), class.File.Runtime, name), q.e.Search.StoresAmong(q.file, q.file.Writes().ByName[name])...) {
			object := q.e.Value(store.File, store.Write.Object)
			if object.Some(func(t *types.Type) bool {
				return t.Kind == types.ClassObject && (t.Class == nil || q.e.Classes.Inherits(class, t.Class)) || !t.IsKnown() && strings.HasPrefix(name, "__")
			}) {
				q.supply(supply.ByCode(schema.ByClassChange, store.File.At(store.Write.Node)))
			}
		}
	}
}

// abstractClass looks at the construction of a class.
func (o *observer) abstractClass(call syntax.ID, callee *types.Type) {
	if callee.Kind != types.ClassObject || callee.Class == nil || !callee.Has(types.Exact) {
		return
	}
	f, class := o.file, callee.Class
	names, at := o.e.Specials.Unimplemented(class)
	if len(names) == 0 {
		return
	}
	expression := f.Kid(call, 0)
	o.fail(schema.MissAbstract, python.NameNode(f.Tree, expression), class.Name+"()", func(q *inquiry) {
		w := q.world
		q.Owner, q.Origin, q.IsCall, q.Expected = class.Name, class.File.Origin, true, strings.Join(slices.Sorted(slices.Values(names)), ", ")
		q.DefinedAt = func() string { return hint.Location(w, at) }
		for _, each := range q.thoroughValue(expression).Alternatives() {
			if !each.IsKnown() {
				q.openAt(schema.OpenPartlyUnknown, world.Place{})
			} else if each.Class != class && !each.IsPlaceholder() {
				q.supply(otherValue(each))
			}
		}
		for _, c := range q.e.Classes.Order(class) {
			if !c.File.Stub && slices.Contains(q.e.Decorators.DecorationOf(c).Names, "*") {
				q.openAt(schema.OpenDecorator, c.Place)
			} else if !c.File.Stub && c != class && c.Own()["__init_subclass__"] != nil && (len(c.ComputedWrites()) > 0 || slices.ContainsFunc(names, func(name string) bool { return c.Own()[name] != nil && len(c.Own()[name].Writes) > 0 })) {
				q.openAt(schema.OpenSetattr, c.PlaceOf("__init_subclass__"))
			}
		}
		// A test empties the set with a keyword of patch.multiple, and update_abstractmethods computes it again.
		for _, word := range []string{"__abstractmethods__", "update_abstractmethods"} {
			for _, file := range []*world.File{f, class.File} {
				if file.Mentions(word) {
					q.supply(supply.ByCode(schema.ByClassChange, file.Mention(word)))
				}
			}
		}
		q.lookIntoChanges(class, "__abstractmethods__")
		q.supply(supply.With(q.e).Mock(f, expression, ""))
		q.findGuards(call, syntax.None, class.Name)
	})
}
