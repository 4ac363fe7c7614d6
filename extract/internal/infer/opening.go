package infer

import (
	"slices"
	"strings"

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
	return append(reasons, e.libraryOpenings(class)...)
}

func (e *Evaluator) orderOpenings(order []*Class, side Kind, name string) []string {
	var openings []Opening
	var explained []*Class
	for _, c := range order {
		if known := libraryClass(c); known != nil && known.Closed {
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
	if c.gap {
		return []Opening{{Reason: OpenUnresolvedBase, Pattern: "*"}}
	}
	anything := []Opening{{Reason: OpenUnresolvedBase, Pattern: "*"}}
	return *remember(e, &c.openings, &anything, func() *[]Opening {
		var openings []Opening
		if slices.Contains(e.world.Project.Config.OpenClasses, c.Qualname) {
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
	source := e.world.twin(c.File).classNamed(c.Scope.Qualname)
	if source == nil {
		return openings
	}
	for _, each := range e.Order(source) {
		if each.gap || each.File.Stub {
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
	c.Own()
	for _, write := range c.computed {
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

// namesSetByHelpers returns the patterns of the attributes set by functions that a method passes its receiver to.
func (e *Evaluator) namesSetByHelpers(method *Function) []string {
	if len(method.params) == 0 || python.HasDecorator(method.File.Tree, method.Node, "staticmethod") {
		return nil
	}
	f, receiver := method.File, method.params[0].Name
	var names []string
	python.Walk(f.Tree, method.Node, func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Name && f.Kind(f.Parent(node)) != syntax.Attribute && f.Text(node) == receiver {
			names = append(names, e.namesSetThrough(f, node, 1)...)
		}
		return true
	})
	return names
}

func (e *Evaluator) namesSetByDescriptor(maker *Type) []string {
	if maker.Kind != ClassObject || maker.Class == nil || maker.Class.File.Stub {
		return nil
	}
	var names []string
	if hook := e.method(maker.Class, "__set_name__"); hook != nil && !hook.File.Stub {
		names = e.namesSetOn(hook, hook.firstParam(), 1)
	}
	// A descriptor that keeps its value on the instance does so under a private name.
	if setter := e.method(maker.Class, "__set__"); setter != nil && !setter.File.Stub && len(e.namesSetOn(setter, setter.firstParam(), 1)) > 0 {
		names = append(names, "_*")
	}
	return names
}

func (e *Evaluator) metaclassOpenings(metaclass *Class) []Opening {
	var openings []Opening
	var explained []*Class
	for _, c := range e.Order(metaclass) {
		if known := libraryClass(c); known != nil && known.Closed {
			explained = append(explained, e.Order(c)...)
		}
		switch {
		case slices.Contains(explained, c) || !c.gap && c.File.Origin == InStdlib:
		case c.gap || c.File.Stub || c.Scope == nil || c.Own()["__prepare__"] != nil:
			openings = append(openings, Opening{Reason: OpenMetaclass, Pattern: "*"})
		default:
			openings = append(openings, openingsFor(OpenMetaclass, ClassObject, e.servedByClass(c))...)
			openings = append(openings, openingsFor(OpenMetaclass, Unknown, e.namesSetByMetaclass(c))...)
		}
	}
	return openings
}

func (e *Evaluator) namesSetByMetaclass(metaclass *Class) []string {
	f := metaclass.File
	var names []string
	for _, write := range f.Within(metaclass.Node) {
		if !addsNoNames(f, write) {
			names = append(names, e.writtenNames(f, write)...)
		}
	}
	if initializer := e.method(metaclass, "__init__"); initializer != nil && initializer.Class == metaclass {
		names = append(names, e.namesSetByHelpers(initializer)...)
	}
	creator := e.method(metaclass, "__new__")
	if creator == nil || creator.Class != metaclass {
		return names
	}
	for _, value := range creator.returnValues() {
		if f.Kind(value) == syntax.Name {
			names = append(names, e.namesSetOn(creator, f.Text(value), 1)...)
		}
	}
	if len(creator.params) < 4 || creator.params[3].Kind > syntax.ParamNormal {
		return names
	}
	bases, namespace := creator.params[2].Name, creator.params[3].Name
	handedOn := false
	for _, use := range creator.uses(namespace) {
		patterns, passed := namespaceUse(f, use)
		names, handedOn = append(names, patterns...), handedOn || passed
	}
	if !handedOn || len(creator.Scope.Own(bases).Bindings) > 1 {
		names = append(names, "*")
	}
	return names
}

// namespaceUse returns the names that one use of a metaclass's namespace may add, and whether it makes the class from it.
func namespaceUse(f *File, use syntax.ID) (patterns []string, handedOn bool) {
	parent := f.Parent(use)
	switch method := python.LastName(f.Tree, parent); {
	case f.Has(use, syntax.FlagStore), method == "update":
		return []string{"*"}, false
	case f.Kind(parent) == syntax.Subscript && f.Has(parent, syntax.FlagStore):
		return []string{python.NamePattern(f.Tree, f.Kid(parent, 1))}, false
	case method == "setdefault":
		return []string{python.NamePattern(f.Tree, f.Kid(f.Parent(parent), 1))}, false
	case f.Kind(parent) != syntax.Call && f.Kind(parent) != syntax.Keyword:
		return nil, false
	}
	switch callee := python.CalleeName(f.Tree, parent); {
	case strings.Contains(callee, "new") && f.Kid(parent, 4) == use:
		return nil, true
	case callee == "list" || callee == "sorted" || callee == "len":
		return nil, false
	default:
		return []string{"*"}, false
	}
}

func (e *Evaluator) moduleOpenings(m *Module, name string, visiting []*File) []string {
	f := m.File()
	switch {
	case f == nil && m.IsNamespace():
		return nil
	case f == nil || m.location.Compiled && !f.Stub && e.world.twin(f) == nil && m.Origin == Installed && len(f.Source) < smallestRealModule:
		return []string{OpenCompiled}
	}
	reasons := e.FileOpenings(f, name, true, visiting)
	if f.Stub && f.Origin != InStdlib && strings.HasPrefix(name, "_") {
		reasons = append(reasons, OpenStub)
	}
	return reasons
}

// Beside compiled code, a source smaller than this is a loader for it.
const smallestRealModule = 2000

// FileOpenings returns the reasons why a file may have a top-level name that it does not spell.
// From outside, a module-level __getattr__ counts too.
func (e *Evaluator) FileOpenings(f *File, name string, outside bool, visiting []*File) []string {
	if f.File == nil {
		return []string{OpenUnparsed}
	}
	if slices.Contains(visiting, f) {
		return nil
	}
	side := Instance
	if outside {
		side = ModuleObject
	}
	reasons := matching(e.ownFileOpenings(f), side, name)
	for _, star := range f.Module.Stars {
		reasons = append(reasons, e.starOpenings(f, star, name, visiting)...)
	}
	return reasons
}

func (e *Evaluator) starOpenings(f *File, star syntax.ID, name string, visiting []*File) []string {
	sources := e.world.Sources(f, star)
	if len(sources) == 0 {
		return []string{OpenStarImport}
	}
	for _, m := range sources {
		source := m.File()
		if source != nil && source.File != nil && !exportsOf(source).admits(name) {
			continue
		}
		if len(e.quick().moduleOpenings(m, name, append(visiting, f))) > 0 {
			return []string{OpenStarImport}
		}
	}
	return nil
}

func (e *Evaluator) ownFileOpenings(f *File) []Opening {
	e = e.quick()
	anything := []Opening{{Reason: OpenGlobals, Pattern: "*"}}
	return *remember(e, &f.openings, &anything, func() *[]Opening {
		var openings []Opening
		known := library().Module[f.Name]
		if known != nil && f.Origin != InStdlib {
			openings = openingsFor(OpenLibrary, ModuleObject, e.tableKeys(f, known.Tables))
			return &openings
		}
		if symbol := f.Module.Own("__getattr__"); symbol != nil {
			openings = openingsFor(OpenGetattr, ModuleObject, e.servedBy(f, symbol))
		}
		if !f.Stub {
			openings = append(openings, e.computedGlobals(f)...)
		} else if source := e.world.twin(f); source != nil && source.File != nil {
			openings = append(openings, e.ownFileOpenings(source)...)
		}
		return &openings
	})
}

func (e *Evaluator) computedGlobals(f *File) []Opening {
	var openings []Opening
	for _, write := range f.Writes().Computed {
		scope := f.ScopeAt(write.Node)
		// What a module's __getattr__ stores is only what it would serve anyway.
		if write.Object == syntax.None && (!write.Local || scope == f.Module) && !strings.HasPrefix(scope.Qualname, "__getattr__") {
			openings = append(openings, openingsFor(OpenGlobals, Unknown, e.writtenNames(f, write))...)
		}
	}
	if !strings.Contains(f.Source, "__name__") && !strings.Contains(f.Source, "global_enum") {
		return openings
	}
	for i := range f.Nodes {
		if node := syntax.ID(i); python.LastName(f.Tree, node) == "global_enum" || f.Kind(node) == syntax.Name && f.Text(node) == "__name__" && e.exposesModule(f, node) {
			return append(openings, Opening{Reason: OpenGlobals, Pattern: "*"})
		}
	}
	return openings
}

// exposesModule reports whether a use of __name__ gets hold of the module itself, or lets a helper do so.
func (e *Evaluator) exposesModule(f *File, use syntax.ID) bool {
	parent := f.Parent(use)
	switch callee := python.CalleeName(f.Tree, parent); {
	case f.Kind(parent) == syntax.Subscript || callee == "get":
		return strings.Contains(f.Text(parent), "modules")
	case callee == "import_module":
		return f.Kid(parent, 1) == use
	}
	if f.Kind(parent) == syntax.Keyword {
		parent = f.Parent(parent)
	}
	if f.Kind(parent) != syntax.Call || f.ScopeAt(use) != f.Module {
		return false
	}
	return e.Value(f, f.Kid(parent, 0)).some(func(callee *Type) bool {
		switch callee.Kind {
		case FunctionObject:
			return strings.Contains(callee.Func.File.Text(callee.Func.Node), "sys.modules") || callee.Func.Name == "_convert_"
		case Unknown:
			return f.Kind(f.Parent(parent)) == syntax.ExprStmt
		default:
			return false
		}
	})
}
