package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Dynamic finds the ways in which a receiver can have names that its source does not spell.
type Dynamic struct{ *Evaluator }

// Opening is one way for a class or module to have names that fit a pattern.
type Opening struct {
	Kind    schema.OpeningKind
	Pattern string
	// At is the code that does it, if there is any to see.
	At world.Place
	// only restricts it to instances, or to the class itself.
	only types.Kind
}

// listedNames stands, among patterns, for names taken from a list that subclasses may extend.
const listedNames = "<listed>"

func anyName(kind schema.OpeningKind, at world.Place) []Opening {
	return []Opening{{Kind: kind, Pattern: "*", At: at}}
}

func openingsFor(kind schema.OpeningKind, at world.Place, only types.Kind, patterns []string) []Opening {
	openings := make([]Opening, len(patterns))
	for i, pattern := range patterns {
		if openings[i] = (Opening{kind, pattern, at, only}); pattern == listedNames {
			openings[i] = Opening{schema.OpenListed, "*", at, only}
		}
	}
	return openings
}

// HasOpening reports whether any of the openings is of one of the kinds.
func HasOpening(openings []Opening, kinds ...schema.OpeningKind) bool {
	return slices.ContainsFunc(openings, func(o Opening) bool { return slices.Contains(kinds, o.Kind) })
}

// Matching returns the first opening of each kind that can give a name to an instance, a class or a module.
func Matching(openings []Opening, side types.Kind, name string) (found []Opening) {
	for _, o := range openings {
		if (o.only == types.Unknown || o.only == side) && (name == "" && o.Pattern == "*" || python.Matches(o.Pattern, name)) && !HasOpening(found, o.Kind) {
			found = append(found, o)
		}
	}
	return found
}

// Openings returns the ways in which one concrete receiver may have a name without spelling it out.
// For the name "" it returns those that hold for every name.
func (e Dynamic) Openings(receiver *types.Type, name string) []Opening {
	e = e.Quick().Dynamic
	switch receiver.Kind {
	case types.ModuleObject:
		return e.moduleOpenings(receiver.Module, name, nil)
	case types.FunctionObject:
		if receiver.Has(types.Decorated) || receiver.Func.File.Stub {
			return anyName(schema.OpenDecorator, receiver.Func.Place)
		}
		return nil
	case types.Super:
		return e.orderOpenings(e.Classes.Order(receiver.Class)[1:], types.Super, name)
	case types.Instance, types.ClassObject:
	default:
		return anyName(schema.OpenUnknown, world.Place{})
	}
	if receiver.Has(types.StandIn) {
		return nil
	}
	class := receiver.Class
	found := e.orderOpenings(e.Classes.Order(class), receiver.Kind, name)
	if receiver.Kind == types.Instance && e.Classes.InheritsNamed(class, "builtins.type") {
		found = append(found, anyName(schema.OpenMetaclass, class.Place)...)
	}
	if e.HasVirtualSubclasses(receiver) {
		found = append(found, anyName(schema.OpenVirtual, class.Place)...)
	}
	return append(found, e.Libraries.openings(receiver, name)...)
}

// HasVirtualSubclasses reports whether a receiver may be of a class that was only registered with its abstract class.
func (e Dynamic) HasVirtualSubclasses(receiver *types.Type) bool {
	class := receiver.Class
	return class != nil && !receiver.Has(types.Exact|types.Self) && class.File.Origin != schema.InStdlib && e.Classes.InheritsNamed(e.Classes.metaclassOf(class), "abc.ABCMeta") &&
		world.AnyHas(e.World.GroupsOf(class.File), python.Registry, class.Name)
}

func (e Dynamic) orderOpenings(order []*world.Class, side types.Kind, name string) []Opening {
	return Matching(e.unexplained(order), side, name)
}

// unexplained returns the openings of some classes, but for those that the data on libraries accounts for.
func (e Dynamic) unexplained(order []*world.Class) []Opening {
	var openings []Opening
	var explained []*world.Class
	for _, c := range order {
		if known := c.Known; known != nil && known.Closed {
			explained = append(explained, e.Classes.Order(c)...)
		}
		if !slices.Contains(explained, c) {
			openings = append(openings, e.ownOpenings(c)...)
		} else if !c.IsGap() && c.File.Stub && c.Scope != nil {
			openings = append(openings, e.stubOpenings(c)...)
		}
	}
	return openings
}

// Setattrs returns all the computed writes that may give a class a name, of which Openings has only the first.
func (e Dynamic) Setattrs(receiver *types.Type, name string) []Opening {
	return slices.DeleteFunc(e.Quick().Dynamic.unexplained(e.Classes.Order(receiver.Class)), func(o Opening) bool {
		return o.Kind != schema.OpenSetattr || !python.Matches(o.Pattern, name)
	})
}

// OpenReason returns the first reason why a class's instances may have any name, or "".
func (e Dynamic) OpenReason(c *world.Class) schema.OpeningKind {
	if reasons := e.Openings(types.Of(c, 0), ""); len(reasons) > 0 {
		return reasons[0].Kind
	}
	return ""
}

func (e Dynamic) ownOpenings(c *world.Class) []Opening {
	if c.IsGap() {
		return anyName(schema.OpenUnresolvedBase, c.Place)
	}
	own := memo.Get(e.Stack, &ofClass(c).openings, nil, func() *[]Opening {
		var openings []Opening
		if slices.Contains(e.World.Project.Config.OpenClasses, c.Qualname) {
			openings = append(openings, anyName(schema.OpenConfigured, c.Place)...)
		}
		openings = append(openings, openingsFor(schema.OpenGetattr, c.PlaceOf("__getattr__"), types.Instance, e.Patterns.servedByClass(c))...)
		switch {
		case c.Scope == nil:
		case c.File.Stub:
			openings = append(openings, e.stubOpenings(c)...)
		default:
			openings = append(append(openings, e.bodyOpenings(c)...), damagedMembers(c)...)
			openings = append(openings, openingsFor(schema.OpenDecorator, c.File.At(c.File.Kid(c.Node, 1)), types.Unknown, e.Decorators.DecorationOf(c).Names)...)
		}
		if python.KeywordValue(c.File.Tree, c.Arguments(), "metaclass") != syntax.None {
			openings = append(openings, e.MetaclassOpenings(e.Classes.metaclassOf(c))...)
		}
		return &openings
	})
	if own == nil {
		return anyName(schema.OpenUnresolvedBase, c.Place)
	}
	return *own
}

// stubOpenings returns what the source behind a stub adds to a class.
func (e Dynamic) stubOpenings(c *world.Class) []Opening {
	if c.File.Origin == schema.InStdlib {
		return nil
	}
	openings := []Opening{{Kind: schema.OpenStub, Pattern: "_*", At: c.Place}}
	source := e.World.Twin(c.File).ClassNamed(c.Scope.Qualname)
	if source == nil {
		return openings
	}
	var sources []*world.Class
	for _, each := range e.Classes.Order(source) {
		if each.IsGap() || each.File.Stub {
			continue
		}
		sources = append(sources, each)
		for name := range each.Own() {
			openings = append(openings, Opening{Kind: schema.OpenStub, Pattern: name, At: each.PlaceOf(name)})
		}
	}
	return append(openings, e.unexplained(sources)...)
}

func (e Dynamic) bodyOpenings(c *world.Class) (openings []Opening) {
	f := c.File
	add := func(at syntax.ID, patterns []string) {
		openings = append(openings, openingsFor(schema.OpenSetattr, f.At(at), types.Unknown, patterns)...)
	}
	for _, write := range c.ComputedWrites() {
		if !AddsNoNames(f, write) {
			add(write.Node, e.Patterns.WrittenNames(f, write))
		}
	}
	for _, symbol := range c.Scope.Symbols {
		for _, binding := range symbol.Bindings {
			if f.Kind(binding) == syntax.FunctionDef {
				add(binding, e.Patterns.namesSetByHelpers(f.FunctionAt(binding)))
			} else if value := python.AssignedValue(f.Tree, binding); f.Kind(value) == syntax.Call {
				add(binding, e.Patterns.namesSetByDescriptor(e.Value(f, f.Kid(value, 0))))
			}
		}
	}
	if slots := c.Assigned("__slots__"); slots != syntax.None {
		openings = append(openings, openingsFor(schema.OpenSlots, f.At(slots), types.Unknown, e.Patterns.stringsIn(f, slots, 0))...)
	}
	return openings
}

// AddsNoNames reports whether a computed write only relays an assignment, or restores saved state.
func AddsNoNames(f *world.File, write python.Write) bool {
	method := f.ScopeAt(write.Node).Method()
	if method == nil || f.Kind(method.Node) != syntax.FunctionDef {
		return false
	}
	switch fn := f.FunctionAt(method.Node); fn.Name {
	case "__setattr__":
		return f.Text(write.Namer) == fn.FirstParam()
	case "__setstate__", "__copy__", "__deepcopy__":
		return true
	default:
		return false
	}
}
