package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Reasons why a receiver may have names that its source does not spell.
const (
	OpenUnknown        = "unknown receiver"
	OpenUnresolvedBase = "unresolved base"
	OpenGetattr        = "__getattr__"
	OpenSetattr        = "computed setattr"
	OpenMetaclass      = "metaclass"
	OpenDecorator      = "decorator"
	OpenSlots          = "computed __slots__"
	OpenCompiled       = "compiled"
	OpenUnparsed       = "module not parsed"
	OpenStarImport     = "unresolved star import"
	OpenGlobals        = "computed globals"
	OpenImportSystem   = "changed import system"
	OpenStub           = "private name behind a stub"
	OpenVirtual        = "registered subclass"
	OpenConfigured     = "declared open"
	OpenLibrary        = "library"
	// OpenByDesign is a receiver whose very purpose is to answer to names from outside the code.
	OpenByDesign = "any name by design"
	// OpenReads is a receiver from which any name can be read, but only a member called.
	OpenReads = "data attributes"
	// OpenListed is a setattr whose names come from a list of strings.
	OpenListed = "setattr of listed names"
)

// Opening is one way for a class or module to have names that fit a pattern.
type Opening struct {
	Reason  string
	Pattern string
	// only restricts it to instances, or to the class itself.
	only Kind
}

// listedNames stands, among patterns, for names taken from a list that subclasses may extend.
const listedNames = "<listed>"

func openingsFor(reason string, only Kind, patterns []string) []Opening {
	openings := make([]Opening, len(patterns))
	for i, pattern := range patterns {
		if openings[i] = (Opening{reason, pattern, only}); pattern == listedNames {
			openings[i] = Opening{OpenListed, "*", only}
		}
	}
	return openings
}

func matching(openings []Opening, side Kind, name string) []string {
	var reasons []string
	for _, o := range openings {
		if (o.only == Unknown || o.only == side) && (name == "" && o.Pattern == "*" || python.Matches(o.Pattern, name)) && !slices.Contains(reasons, o.Reason) {
			reasons = append(reasons, o.Reason)
		}
	}
	return reasons
}

// Openings returns the reasons why one concrete receiver may have a name without spelling it out.
// For the name "" it returns those that hold for every name.
func (e *Evaluator) Openings(receiver *Type, name string) []string {
	e = e.quick()
	switch receiver.Kind {
	case ModuleObject:
		return e.moduleOpenings(receiver.Module, name, nil)
	case FunctionObject:
		if receiver.Has(decorated) || receiver.Func.File.Stub {
			return []string{OpenDecorator}
		}
		return nil
	case Super:
		return e.orderOpenings(e.Order(receiver.Class)[1:], Super, name)
	case Instance, ClassObject:
	default:
		return []string{OpenUnknown}
	}
	if receiver.Has(StandIn) {
		return nil
	}
	class := receiver.Class
	reasons := e.orderOpenings(e.Order(class), receiver.Kind, name)
	if receiver.Kind == Instance && e.inheritsNamed(class, "builtins.type") {
		reasons = append(reasons, OpenMetaclass)
	}
	if e.HasVirtualSubclasses(receiver) {
		reasons = append(reasons, OpenVirtual)
	}
	return append(reasons, e.libraryOpenings(receiver)...)
}

// HasVirtualSubclasses reports whether a receiver may be of a class that was only registered with its abstract class.
func (e *Evaluator) HasVirtualSubclasses(receiver *Type) bool {
	class := receiver.Class
	return class != nil && !receiver.Has(Exact|Self) && class.File.Origin != InStdlib && e.inheritsNamed(e.metaclassOf(class), "abc.ABCMeta") &&
		anyHas(e.World.groupsOf(class.File), python.Registry, class.Name)
}

func (e *Evaluator) orderOpenings(order []*Class, side Kind, name string) []string {
	var openings []Opening
	var explained []*Class
	for _, c := range order {
		if known := c.Known; known != nil && known.Closed {
			explained = append(explained, e.Order(c)...)
		}
		if !slices.Contains(explained, c) {
			openings = append(openings, e.ownOpenings(c)...)
		}
	}
	return matching(openings, side, name)
}

// OpenReason returns the first reason why a class's instances may have any name, or "".
func (e *Evaluator) OpenReason(c *Class) string {
	if reasons := e.Openings(c.instance(0), ""); len(reasons) > 0 {
		return reasons[0]
	}
	return ""
}

func (e *Evaluator) ownOpenings(c *Class) []Opening {
	if c.IsGap() {
		return []Opening{{Reason: OpenUnresolvedBase, Pattern: "*"}}
	}
	anything := []Opening{{Reason: OpenUnresolvedBase, Pattern: "*"}}
	return *memo.Get(e.Stack, &ofClass(c).openings, &anything, func() *[]Opening {
		var openings []Opening
		if slices.Contains(e.World.Project.Config.OpenClasses, c.Qualname) {
			openings = append(openings, Opening{Reason: OpenConfigured, Pattern: "*"})
		}
		openings = append(openings, openingsFor(OpenGetattr, Instance, e.servedByClass(c))...)
		switch {
		case c.Scope == nil:
		case c.File.Stub:
			openings = append(openings, e.stubOpenings(c)...)
		default:
			openings = append(openings, e.bodyOpenings(c)...)
			openings = append(openings, openingsFor(OpenDecorator, Unknown, e.decorationOf(c).names)...)
		}
		if python.KeywordValue(c.File.Tree, c.arguments(), "metaclass") != syntax.None {
			openings = append(openings, e.metaclassOpenings(e.metaclassOf(c))...)
		}
		return &openings
	})
}

// stubOpenings returns what the source behind a stub adds to a class.
func (e *Evaluator) stubOpenings(c *Class) []Opening {
	if c.File.Origin == InStdlib {
		return nil
	}
	openings := []Opening{{Reason: OpenStub, Pattern: "_*"}}
	source := e.World.twin(c.File).classNamed(c.Scope.Qualname)
	if source == nil {
		return openings
	}
	for _, each := range e.Order(source) {
		if each.IsGap() || each.File.Stub {
			continue
		}
		openings = append(openings, e.ownOpenings(each)...)
		for name := range each.Own() {
			openings = append(openings, Opening{Reason: OpenStub, Pattern: name})
		}
	}
	return openings
}

func (e *Evaluator) bodyOpenings(c *Class) []Opening {
	f := c.File
	var patterns []string
	for _, write := range c.computedWrites() {
		if !addsNoNames(f, write) {
			patterns = append(patterns, e.writtenNames(f, write)...)
		}
	}
	for _, symbol := range c.Scope.Symbols {
		for _, binding := range symbol.Bindings {
			if f.Kind(binding) == syntax.FunctionDef {
				patterns = append(patterns, e.namesSetByHelpers(f.FunctionAt(binding))...)
			} else if value := python.AssignedValue(f.Tree, binding); f.Kind(value) == syntax.Call {
				patterns = append(patterns, e.namesSetByDescriptor(e.Value(f, f.Kid(value, 0)))...)
			}
		}
	}
	openings := openingsFor(OpenSetattr, Unknown, patterns)
	if slots := c.assigned("__slots__"); slots != syntax.None {
		openings = append(openings, openingsFor(OpenSlots, Unknown, e.stringsIn(f, slots, 0))...)
	}
	return openings
}

// addsNoNames reports whether a computed write only relays an assignment, or restores saved state.
func addsNoNames(f *File, write python.Write) bool {
	method := f.ScopeAt(write.Node).Method()
	if method == nil || f.Kind(method.Node) != syntax.FunctionDef {
		return false
	}
	switch fn := f.FunctionAt(method.Node); fn.Name {
	case "__setattr__":
		return f.Text(write.Namer) == fn.firstParam()
	case "__setstate__", "__copy__", "__deepcopy__":
		return true
	default:
		return false
	}
}
