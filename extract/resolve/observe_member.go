package resolve

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// receiversOf returns what a value may be, leaving out None and sentinels unless there is nothing else.
func receiversOf(e *infer.Evaluator, value *infer.Type) []*infer.Type {
	all := e.Concrete(value).Alternatives()
	if !slices.ContainsFunc(all, (*infer.Type).IsPlaceholder) || len(all) == 1 {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), (*infer.Type).IsPlaceholder)
}

func isKnown(t *infer.Type) bool { return t.Kind != infer.Unknown }

func has(e *infer.Evaluator, receiver *infer.Type, name string) bool {
	if receiver.Kind == infer.ModuleObject {
		return e.World.ModuleHas(receiver.Module, name)
	}
	return e.Owner(receiver, name) != nil
}

func (o *observer) attribute(node syntax.ID) {
	f := o.file
	expression, ident := f.Kid(node, 0), f.Kid(node, 1)
	name := f.Spelling(ident)
	receivers := receiversOf(o.e, o.e.Value(f, expression))
	for _, receiver := range receivers {
		if has(o.e, receiver, name) {
			return
		}
	}
	if !slices.ContainsFunc(receivers, isKnown) && (!o.likely || len(receivers) == 0 || o.world.SpelledIn(f.Runtime, name) != "") {
		o.unjudged[infer.OpenUnknown]++
		return
	}
	o.fail("attribute", ident, f.Text(ident), func(q *inquiry) {
		q.IsCall = python.IsCallee(f.Tree, node)
		if q.lookIntoMember(receivers, expression, name) {
			q.findGuards(node, expression, name)
			if slices.ContainsFunc(q.openings, isBlindSpot) && o.unreadable() {
				q.open(openUnreadable)
			}
		}
	})
}

// lookIntoMember records what the receivers of a failed lookup are, and what could give them the name.
// It reports whether the search went all the way without finding it.
func (q *inquiry) lookIntoMember(receivers []*infer.Type, expression syntax.ID, name string) bool {
	q.describeOwner(receivers, name)
	q.askSpelling(name)
	if !q.addReceivers(receivers, name) {
		return false
	}
	if expression == syntax.None {
		return true
	}
	if q.e.Mocked(q.file, expression, name) {
		q.suppliers = append(q.suppliers, infer.Supplier{How: infer.ByDouble, Source: "a mock"})
	}
	thorough := q.e.Thorough()
	more := slices.DeleteFunc(slices.Clone(receiversOf(thorough, thorough.Value(q.file, expression))), func(wide *infer.Type) bool {
		return slices.ContainsFunc(receivers, func(seen *infer.Type) bool {
			return seen.Kind == wide.Kind && seen.Class == wide.Class && seen.Module == wide.Module && seen.Has(infer.Exact) == wide.Has(infer.Exact)
		})
	})
	return q.addReceivers(more, name)
}

func (q *inquiry) addReceivers(receivers []*infer.Type, name string) bool {
	if !q.likely && slices.ContainsFunc(receivers, func(t *infer.Type) bool { return !isKnown(t) }) {
		q.open(infer.OpenUnknown)
	}
	for _, receiver := range receivers {
		if !q.outOfReach() {
			q.open(q.e.Openings(receiver, name)...)
		}
	}
	if q.outOfReach() {
		return false
	}
	for _, receiver := range receivers {
		if !isKnown(receiver) {
			continue
		}
		row := q.receiverRow(receiver)
		if row.HasName = has(q.e, receiver, name); !row.HasName {
			q.suppliers = append(q.suppliers, q.e.Suppliers(q.file, receiver, name)...)
		}
		found := row.HasName || slices.ContainsFunc(q.suppliers, func(s infer.Supplier) bool { return s.How == infer.BySubclass })
		row.Instantiated = row.IsSelf && !found && q.e.Instantiated(receiver.Class)
		row.Derived = row.IsSelf && !found && !row.Instantiated && slices.ContainsFunc(q.e.Order(receiver.Class)[1:], q.isRealBase)
		if q.receivers = append(q.receivers, row); found {
			// A lookup that succeeds after all is kept only for those who asked to see everything.
			q.dropped = !q.likely && q.Kind == "attribute"
			return false
		}
	}
	return true
}

// isRealBase reports whether a base makes working objects of its subclasses, as a marker or another mixin does not.
func (q *inquiry) isRealBase(base *infer.Class) bool {
	marker := base.File.Origin == infer.InStdlib && (base.Name == "object" || base.Name == "ABC")
	if marker || base.IsGap() || q.e.IsProtocol(base) || strings.Contains(strings.ToLower(base.Name), "mixin") {
		return false
	}
	return base.File.Origin != infer.InProject || q.e.Constructed(base)
}

func (q *inquiry) receiverRow(receiver *infer.Type) schema.Receiver {
	row := schema.Receiver{Exact: receiver.Has(infer.Exact), TakesAttributes: q.e.TakesAttributes(receiver), Origin: string(originOf(receiver))}
	switch receiver.Kind {
	case infer.ModuleObject:
		row.Form, row.Qualname, row.Exact = "module", receiver.Module.Name, true
		return row
	case infer.FunctionObject:
		row.Form, row.Qualname, row.Exact = "function", receiver.Func.Qualname(), true
		return row
	case infer.ClassObject:
		row.Form = "class"
	case infer.Super:
		row.Form = "super"
	default:
		row.Form = "instance"
	}
	class := receiver.Class
	row.Name, row.Qualname, row.IsSelf = class.Name, class.Qualname, receiver.Has(infer.Self) || receiver.Kind == infer.Super
	row.IsProtocol = isStructural(q.e, class)
	return row
}

func originOf(t *infer.Type) infer.Origin {
	switch {
	case t.Module != nil:
		return t.Module.Origin
	case t.Func != nil:
		return t.Func.File.Origin
	case t.Class != nil:
		return t.Class.File.Origin
	default:
		return ""
	}
}

func shortName(t *infer.Type) string {
	switch {
	case t.Module != nil:
		return t.Module.Name
	case t.Func != nil:
		return t.Func.Name
	case t.IsNone():
		return "None"
	case t.Kind == infer.Super:
		return "super()"
	default:
		return t.Class.Name
	}
}

// describeOwner names the first known receiver as the owner, and offers what it has instead.
func (q *inquiry) describeOwner(receivers []*infer.Type, name string) {
	first := slices.IndexFunc(receivers, isKnown)
	if first < 0 {
		return
	}
	owner, world, isCall := receivers[first], q.world, q.IsCall
	q.Owner, q.Origin = shortName(owner), string(originOf(owner))
	q.Inferred = len(receivers) > 1 || owner.Has(infer.Inferred) || owner.IsNone()
	home, module := homeOf(owner)
	if owner.Class != nil && owner.Class.File.Origin == infer.InProject {
		// What a class inherits changes with the library that it inherits from.
		for _, base := range q.e.Order(owner.Class) {
			if base.File.Origin == infer.Installed || base.File.Origin == infer.InStdlib && base.Qualname != "builtins.object" {
				q.Origin = string(base.File.Origin)
				break
			}
		}
	}
	names := func() (methods, others []string) { return world.NewEvaluator().MemberNames(owner) }
	q.DidYouMean = func() string {
		methods, others := names()
		// What is called is a method, or at least a function kept in a module's variable.
		if best := hint.Best(name, methods); isCall && (best != "" || owner.Module == nil) {
			return best
		}
		return hint.Best(name, append(methods, others...))
	}
	q.Methods = func() string {
		methods, _ := names()
		return hint.List(name, methods)
	}
	if !isCall {
		q.Attributes = func() string {
			_, others := names()
			return hint.List(name, others)
		}
	}
	runtime, origin := q.file.Runtime, originOf(owner)
	q.DefinedAt = func() string { return hint.Location(world, home) }
	q.Installed = func() string { return hint.Version(runtime, origin, module) }
	q.Advice = func() string { return adviceFor(world, runtime, owner, name) }
}

func homeOf(t *infer.Type) (place infer.Place, module string) {
	switch {
	case t.Module != nil:
		return infer.Place{File: t.Module.File()}, t.Module.Name
	case t.Func != nil:
		return t.Func.Place, t.Func.File.Name
	default:
		return t.Class.Place, t.Class.File.Name
	}
}

func adviceFor(world *infer.World, runtime *infer.Runtime, owner *infer.Type, name string) string {
	_, module := homeOf(owner)
	switch {
	case owner.Module != nil && owner.Module.Origin == infer.InStdlib:
		return hint.InOtherPythons(runtime, module, name)
	case originOf(owner) == infer.Installed:
		return hint.Advice(world, runtime, module, name)
	case owner.Class == nil:
		return ""
	}
	for _, class := range world.NewEvaluator().Order(owner.Class) {
		if class.File.Origin == infer.InStdlib && class.Scope != nil {
			if advice := hint.InOtherPythons(runtime, class.File.Name, class.Scope.Qualname+"."+name); advice != "" {
				return advice
			}
		}
	}
	return ""
}

// quote returns a node's text on one line, cut short if it is long.
func quote(f *infer.File, node syntax.ID) string {
	const longest = 60
	text := []rune(strings.Join(strings.Fields(f.Text(node)), " "))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// misuse looks at a value that is iterated over or called, and so needs a special method.
func (o *observer) misuse(kind string, expression syntax.ID, method string) {
	f := o.file
	receivers := o.e.Concrete(o.e.Value(f, expression)).Alternatives()
	mayServe := func(t *infer.Type) bool {
		builtin := t.Kind == infer.Instance && !o.e.TakesAttributes(t)
		return t.Kind != infer.ModuleObject && (!builtin || has(o.e, t, method) || method == "__iter__" && has(o.e, t, "__getitem__"))
	}
	if len(receivers) == 0 || slices.ContainsFunc(receivers, mayServe) {
		return
	}
	o.fail(kind, expression, method, func(q *inquiry) {
		q.Detail = quote(f, expression)
		if q.lookIntoMember(receivers, expression, method) {
			q.findGuards(expression, expression, method)
		}
		q.Inferred = f.Kind(expression) < syntax.Tuple
	})
}

// openUnreadable marks an unknown receiver in a file that imports code which cannot be read.
const openUnreadable = "unreadable import"

func isBlindSpot(reason string) bool {
	return reason == infer.OpenUnknown || reason == infer.OpenUnresolvedBase || reason == infer.OpenGetattr
}
