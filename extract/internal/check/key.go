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

// key looks at a read of `x["name"]`, where x is a TypedDict or an Enum.
func (o *observer) key(node syntax.ID) {
	f := o.file
	if f.Kind(f.Kid(node, 1)) != syntax.Str || f.Has(node, syntax.FlagStore) && f.Kind(f.Parent(node)) != syntax.AugAssign {
		return
	}
	expression := f.Kid(node, 0)
	name, _ := f.StringValue(f.Kid(node, 1))
	receivers := o.e.Members.Receivers(o.e.Value(f, expression))
	lacks := func(t *types.Type) bool { return lacksKey(o.e, t, name) }
	if len(receivers) == 0 || !types.JoinAll(receivers).All(lacks) {
		return
	}
	owner, kind := receivers[0], schema.MissKey
	if owner.Kind == types.ClassObject {
		kind = schema.MissEnumName
	}
	o.fail(kind, f.Kid(node, 1), name, func(q *inquiry) {
		q.Owner, q.Origin, q.Inferred, q.Raises = owner.Class.Name, owner.Origin(), kind == schema.MissKey, "KeyError"
		q.offer(keysOf(q.e, owner.Class), owner.Class.Place)
		q.findGuards(node, syntax.None, name)
		q.findKeyTests(node, name)
		for _, other := range q.e.Members.Receivers(q.e.Thorough().Value(f, expression)) {
			if other.Class != nil && !other.IsInstanceOf("builtins.dict") && !lacksKey(q.e, other, name) {
				q.supply(supply.ByClass(schema.ByKey, other.Class, name))
			}
		}
		if kind == schema.MissEnumName {
			q.supply(supply.With(q.e).EnumName(owner.Class, name))
		} else {
			q.lookIntoKey(receivers, expression)
		}
	})
}

// offer gives the evidence: the names that do exist, and where they are defined.
func (q *inquiry) offer(names []string, home world.Place) {
	w, name := q.world, q.Name
	q.DidYouMean = func() string { return hint.Best(name, names) }
	q.Attributes = func() string { return hint.List(name, names) }
	q.DefinedAt = func() string { return hint.Location(w, home) }
}

// lacksKey reports whether a value is a TypedDict or an Enum whose keys are all spelt out, and do not include a name.
func lacksKey(e *infer.Evaluator, t *types.Type, name string) bool {
	if t.Class == nil || t.Class.Scope == nil {
		return false
	}
	h := e.Classes.HierarchyOf(t.Class)
	switch {
	case t.Kind == types.Instance && h.TypedDict:
	case t.Kind == types.ClassObject && t.Has(types.Exact) && e.Classes.InheritsNamed(t.Class, "enum.Enum"):
		if metaclass := e.Classes.Metaclass(t.Class); metaclass != nil && slices.ContainsFunc(e.Classes.Order(metaclass), func(c *world.Class) bool {
			return c.IsGap() || c.File.Origin != schema.InStdlib && c.Own()["__getitem__"] != nil
		}) {
			return false
		}
	default:
		return false
	}
	return !slices.ContainsFunc(h.Order, func(c *world.Class) bool {
		return c.IsGap() || python.KeywordValue(c.File.Tree, c.Arguments(), "extra_items") != syntax.None
	}) && !slices.Contains(keysOf(e, t.Class), name)
}

// keysOf returns the variables in the body of an Enum, or of a TypedDict and its bases.
func keysOf(e *infer.Evaluator, class *world.Class) (keys []string) {
	for _, c := range e.Classes.Order(class) {
		if c.Scope == nil || c != class && !e.Classes.HierarchyOf(c).TypedDict {
			continue
		}
		for _, symbol := range c.Scope.Symbols {
			if len(symbol.Bindings) > 0 && (c.File.Kind(symbol.Bindings[0]) != syntax.FunctionDef || python.HasDecorator(c.File.Tree, symbol.Bindings[0], "member")) {
				keys = append(keys, symbol.Name)
			}
		}
	}
	return keys
}

// lookIntoKey weighs a TypedDict, which is only a claim, against what the code puts in the dictionary.
func (q *inquiry) lookIntoKey(receivers []*types.Type, expression syntax.ID) {
	for _, receiver := range receivers {
		if q.supply(supply.With(q.e).Key(receiver.Class, keysOf(q.e, receiver.Class), q.Name)); receiver.Origin() != schema.InProject {
			q.openAt(schema.OpenOutsideData, receiver.Class.Place)
		}
	}
	for _, at := range (origins{e: q.e, far: true, items: true}).of(q.file.At(expression)) {
		f := at.File
		spreads := slices.ContainsFunc(f.Kids(at.Node), func(item syntax.ID) bool {
			return f.Kind(item) == syntax.DoubleStarred || f.Kind(item) == syntax.Pair && f.Kind(f.Kid(item, 0)) != syntax.Str
		})
		switch kind := f.Kind(at.Node); {
		case spreads, kind == syntax.DictComp,
			kind == syntax.Call && (q.e.Value(f, f.Kid(at.Node, 0)).Kind != types.ClassObject || f.Kind(f.Kid(at.Node, 1)) != syntax.Keyword):
			q.openAt(schema.OpenOutsideData, at)
		}
	}
}
