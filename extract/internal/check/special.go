package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks at operations that need a special method of one value.

// operation looks at a node that is neither a reference nor a call.
func (o *observer) operation(node syntax.ID) {
	f := o.file
	switch f.Kind(node) {
	case syntax.For, syntax.CompFor:
		if f.Has(node, syntax.FlagAsync) {
			o.special(f.Kid(node, 1), "__aiter__")
		} else {
			o.special(f.Kid(node, 1), "__iter__")
		}
	case syntax.YieldFrom:
		// A generator that types.coroutine marks may delegate to a coroutine.
		if !o.e.Value(f, f.Kid(node, 0)).Some(infer.IsCoroutine) {
			o.special(f.Kid(node, 0), "__iter__")
		}
	case syntax.Tuple, syntax.List:
		o.unpacking(node)
	case syntax.Starred:
		if !isTarget(f, f.Parent(node)) && !inAnnotation(f, node) && f.Kind(f.Parent(f.Parent(node))) != syntax.Subscript {
			o.special(f.Kid(node, 0), "__iter__")
		}
	case syntax.DoubleStarred:
		o.special(f.Kid(node, 0), "__getitem__")
	case syntax.Await:
		o.special(f.Kid(node, 0), "__await__")
	case syntax.WithItem:
		enter, exit := "__enter__", "__exit__"
		if f.Has(f.Parent(f.Parent(node)), syntax.FlagAsync) {
			enter, exit = "__aenter__", "__aexit__"
		}
		if !o.special(f.Kid(node, 0), enter) {
			o.special(f.Kid(node, 0), exit)
		}
	case syntax.Subscript:
		o.subscript(node)
	case syntax.UnaryOp:
		if op := f.Op(node); op != syntax.OpNot {
			method, _ := infer.OperatorMethods(op)
			o.special(f.Kid(node, 0), method)
		}
	case syntax.BinOp, syntax.AugAssign:
		o.operands(node, f.Kid(node, 0), f.Kid(node, 1))
	case syntax.Compare:
		o.comparisons(node)
	default:
	}
}

func (o *observer) subscript(node syntax.ID) {
	f, method := o.file, "__getitem__"
	if f.Has(node, syntax.FlagDelete) {
		method = "__delitem__"
	} else if f.Has(node, syntax.FlagStore) {
		method = "__setitem__"
	}
	if !inAnnotation(f, node) && !o.special(f.Kid(node, 0), method) {
		o.index(node, method)
	}
}

// inAnnotation reports whether an expression spells a type, and so need not run.
func inAnnotation(f *world.File, node syntax.ID) bool {
	for ; ; node = f.Parent(node) {
		switch parent := f.Parent(node); f.Kind(parent) {
		case syntax.Param, syntax.AnnAssign:
			return f.Kid(parent, 1) == node
		case syntax.FunctionDef, syntax.TypeAlias, syntax.TypeParam:
			return true
		case syntax.Subscript, syntax.Tuple, syntax.List, syntax.BinOp, syntax.Starred:
		default:
			return false
		}
	}
}

// neededArguments looks at the arguments of such functions as len and asyncio.run.
func (o *observer) neededArguments(call syntax.ID, name string) {
	method, each := strings.CutPrefix(library.Known().Functions.Needs[name], "*")
	for i, argument := range o.file.Kids(call)[1:] {
		if kind := o.file.Kind(argument); method != "" && (each || i == 0) && kind != syntax.Keyword && kind != syntax.DoubleStarred {
			o.special(argument, method)
		}
	}
}

// servedBy returns the special methods that will do for one, itself first.
func servedBy(method string) []string {
	switch method {
	case "__contains__":
		return []string{method, "__iter__", "__getitem__"}
	case "__iter__":
		return []string{method, "__getitem__"}
	default:
		return []string{method}
	}
}

// special looks at a value that needs a special method, and reports whether it lacks it.
func (o *observer) special(expression syntax.ID, method string) bool {
	f := o.file
	values := o.e.Concrete(o.e.Value(f, expression))
	traced := values.Some(types.IsUnknown) && f.Kind(expression) == syntax.Name && isInjected(f, expression)
	if traced {
		// A condition on the way may be what tells the callers' values apart.
		if tests, _ := f.TestsBefore(expression, expression); tests != python.NoTests {
			return false
		}
		values = o.e.Concrete(o.e.TracedNearby().Value(f, expression)).Keep(isObject)
	}
	// A function in a class's body whose first parameter has another name than self may be no method.
	if values.Kind == types.Never || values.Some(func(t *types.Type) bool { return serves(o.e, t, method) }) ||
		values.Has(types.Self) && f.Kind(expression) == syntax.Name && f.Text(expression) != "self" {
		return false
	}
	kind := schema.MissOperation
	switch method {
	case "__call__":
		kind = schema.MissCallee
	case "__iter__":
		kind = schema.MissIteration
	}
	o.fail(kind, expression, f.Quote(expression), func(q *inquiry) {
		if q.Expected = method; f.Kind(f.Parent(expression)) == syntax.DoubleStarred {
			q.Expected = "keys"
		}
		q.describeValue(expression, values)
		if other, ok := counterparts[method]; ok && values.All(func(t *types.Type) bool { return serves(q.e, t, other) }) {
			q.Counterpart = other
		}
		if traced {
			q.lookIntoCallers(expression, expression)
		}
		all := types.Join(values, q.thoroughValue(expression))
		if traced {
			if all.Some(types.IsUnknown) && !q.Reached {
				q.openAt(schema.OpenOtherValues, world.Place{})
			}
			all = all.Keep(isObject)
		}
		for _, each := range all.Alternatives() {
			if each.IsKnown() && serves(q.e, each, method) {
				q.supply(otherValue(each))
			}
		}
		if method == "__await__" || method == "__aiter__" || method == "__aenter__" {
			q.lookIntoAsyncCall(expression)
		}
		q.findUpdates(expression, all)
		q.lookIntoSpecial(expression, all, servedBy(method)...)
		q.findGuards(expression, expression, method)
	})
	return true
}

// counterparts pairs the methods that are mixed up when `async` is left out, or put in.
var counterparts = map[string]string{"__iter__": "__aiter__", "__aiter__": "__iter__", "__enter__": "__aenter__", "__aenter__": "__enter__", "__await__": "__aiter__"}

func serves(e *infer.Evaluator, t *types.Type, method string) bool {
	// What subscripts a generic class does not iterate over it.
	if t.Kind == types.ClassObject && method != "__getitem__" && method != "__call__" {
		t = e.Specials.Holder(t)
	}
	for _, each := range servedBy(method) {
		if e.Specials.Has(t, each) {
			return !e.Specials.Disowns(t, each)
		}
	}
	return false
}

func (q *inquiry) thoroughValue(expression syntax.ID) *types.Type {
	thorough := q.e.Thorough()
	return thorough.Concrete(thorough.Value(q.file, expression))
}

func otherValue(t *types.Type) supply.Supplier {
	home, _ := homeOf(t)
	return supply.Supplier{Kind: schema.ByOtherValue, Source: t.Describe(), At: home}
}

// describeValue names what an expression gives, where the failure is not about a member.
func (q *inquiry) describeValue(expression syntax.ID, values *types.Type) {
	value, w := values.Alternatives()[0], q.world
	home, _ := homeOf(value)
	q.Owner, q.Origin, q.Actual = shortName(value), value.Origin(), sortOf(value)
	q.Inferred = q.file.Kind(expression) < syntax.Tuple
	q.DefinedAt = func() string { return hint.Location(w, home) }
}

func sortOf(t *types.Type) string {
	switch {
	case t.IsNone():
		return "None"
	case infer.IsCoroutine(t):
		return "a coroutine"
	case t.Kind == types.ModuleObject:
		return "a module"
	case t.Kind == types.FunctionObject:
		return "a function"
	case t.Kind == types.ClassObject:
		return "a class"
	default:
		return "of type " + t.Class.Name
	}
}

// lookIntoSpecial records what some values are, and what could give them one of some special methods.
func (q *inquiry) lookIntoSpecial(expression syntax.ID, values *types.Type, methods ...string) {
	q.receiver, q.hasObject = expression, true
	q.askSpelling(methods[0])
	q.findDoubles(expression)
	q.findEmptyDefault(expression)
	holders := values.Each(q.e.Specials.Holder).Alternatives()
	for _, holder := range holders {
		if holder.Kind != types.Instance || methods[0] == "__call__" || methods[0] == "__await__" {
			continue
		}
		// A compiled class has slots that its stub need not list.
		for _, c := range q.e.Classes.Order(holder.Class) {
			if c.File.Stub && c.File.Origin != schema.InStdlib && !c.IsGap() && (c.Scope == nil || q.world.Twin(c.File).ClassNamed(c.Scope.Qualname) == nil) {
				q.openAt(schema.OpenCompiled, c.Place)
			}
		}
	}
	for _, method := range methods {
		for _, holder := range holders {
			switch {
			case q.settled:
			case !holder.IsKnown():
				q.openAt(schema.OpenPartlyUnknown, world.Place{})
			case holder.Kind == types.Instance && holder.Origin() == schema.InStdlib && q.e.Classes.InheritsNamed(holder.Class, "builtins.type"):
				// A class's own members are not its metaclass's.
			default:
				q.open(supply.With(q.e).Openings(q.file, holder, method)...)
				q.supply(supply.With(q.e).Members(q.file, holder, method)...)
			}
		}
	}
	for _, holder := range holders {
		if !q.settled {
			q.addReceiver(holder)
		}
	}
}

// findEmptyDefault notes an attribute that is used only if it is true, and starts out as False, "" or (): a stand-in, as None is.
func (q *inquiry) findEmptyDefault(expression syntax.ID) {
	f := q.file
	if f.Kind(expression) != syntax.Attribute {
		return
	}
	isEmpty := func(at world.Place) bool {
		return slices.Contains([]string{"False", "0", `""`, "''", "()"}, at.File.Text(at.Node))
	}
	if _, test := f.TestsBefore(expression, expression); f.Text(test) == f.Text(expression) && !slices.ContainsFunc(origins{e: q.e}.of(f.At(expression)), func(at world.Place) bool { return !isEmpty(at) }) {
		q.openAt(schema.OpenOtherValues, f.At(test))
	}
}

// findUpdates looks for `x.name += other`, after which a tuple is longer, and a number may be an array.
func (q *inquiry) findUpdates(expression syntax.ID, values *types.Type) {
	if q.file.Kind(expression) != syntax.Attribute || !values.Some(func(t *types.Type) bool {
		return q.Kind == schema.MissUnpacking || t.Has(types.Inferred) && (t.IsInstanceOf("builtins.int") || t.IsInstanceOf("builtins.float"))
	}) {
		return
	}
	name := python.LastName(q.file.Tree, expression)
	for _, at := range append(origins{e: q.e}.of(q.file.At(expression)), q.file.At(expression)) {
		f := at.File
		for i := range f.Scan() {
			if node := syntax.ID(i); f.Kind(node) == syntax.AugAssign && python.LastName(f.Tree, f.Kid(node, 0)) == name &&
				(q.Kind == schema.MissUnpacking || !q.e.Value(f, f.Kid(node, 1)).All(infer.IsStrict)) {
				q.openAt(schema.OpenPartlyUnknown, f.At(node))
			}
		}
	}
}
