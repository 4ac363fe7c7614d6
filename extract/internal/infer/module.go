package infer

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// isImplicitGlobal reports whether the interpreter gives every module, or every package, this name.
func isImplicitGlobal(name string) bool {
	switch name {
	case "__name__", "__doc__", "__file__", "__package__", "__spec__", "__loader__", "__path__", "__cached__",
		"__builtins__", "__annotations__", "__annotate__", "__debug__":
		return true
	default:
		return false
	}
}

// ModuleHas reports whether a module spells out a member, and where if that is a file's own symbol.
func (w *World) ModuleHas(m *Module, name string) bool {
	if f := m.File(); f != nil && (w.fileHas(f, name, nil) || w.fileHas(w.twin(f), name, nil)) {
		return true
	}
	if m.Child(name) != nil || isImplicitGlobal(name) {
		return true
	}
	return strings.HasPrefix(name, "__") && name != "__getattr__" && m.Runtime.modulesHave(name)
}

// modulesHave reports whether the class of modules has a member.
func (r *Runtime) modulesHave(name string) bool {
	return r.class("types.ModuleType").Own()[name] != nil || r.class("builtins.object").Own()[name] != nil
}

func (w *World) fileHas(f *File, name string, visiting []*File) bool {
	if f == nil || f.File == nil || slices.Contains(visiting, f) {
		return false
	}
	if symbol := f.Module.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
		return !f.stubOnly[name]
	}
	for _, star := range f.Module.Stars {
		if w.starSource(f, star, name, append(visiting, f)) != nil {
			return true
		}
	}
	return !f.Stub && slices.ContainsFunc(f.Writes().ByName[name], func(w python.Write) bool { return w.Object == syntax.None })
}

// starSource returns the module from which a star import brings a name, or nil.
func (w *World) starSource(f *File, star syntax.ID, name string, visiting []*File) *Module {
	for _, m := range w.Sources(f, star) {
		source := m.File()
		if source == nil || source.File == nil || slices.Contains(visiting, source) {
			continue
		}
		listed := exportsOf(source)
		if listed.names[name] {
			return m
		}
		if listed.admits(name) && (w.fileHas(source, name, visiting) || m.Child(name) != nil) {
			return m
		}
	}
	return nil
}

// exports is what a module's __all__ says.
type exports struct {
	names map[string]bool
	// declared is set when there is an __all__, and computed when it may hold more than names.
	declared, computed bool
}

// admits reports whether a star import would bring the name, were the module to have it.
func (x *exports) admits(name string) bool {
	return x.names[name] || x.computed || !x.declared && !strings.HasPrefix(name, "_")
}

func exportsOf(f *File) *exports {
	if known := f.exports.Load(); known != nil {
		return known
	}
	listed := &exports{}
	if symbol := f.Module.Own("__all__"); symbol != nil {
		listed.declared, listed.names = true, map[string]bool{}
		listed.computed = slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return f.Kind(binding) != syntax.Name })
		for i := range f.Nodes {
			if node := syntax.ID(i); f.Kind(node) == syntax.Name && f.Text(node) == "__all__" {
				listed.add(f, node)
			}
		}
	}
	f.exports.Store(listed)
	return listed
}

func (x *exports) add(f *File, mention syntax.ID) {
	parent := f.Parent(mention)
	var added syntax.ID
	switch method := python.LastName(f.Tree, parent); {
	case f.Kind(parent) == syntax.AugAssign:
		added = f.Kid(parent, 1)
	case f.Has(mention, syntax.FlagStore):
		added = python.AssignedValue(f.Tree, mention)
	case method == "append" || method == "extend" || method == "insert":
		added = f.Kid(f.Parent(parent), 1)
	case f.Kind(parent) != syntax.Call && f.Kind(parent) != syntax.Keyword:
		return
	}
	names, spelt := python.StringList(f.Tree, added)
	x.computed = x.computed || !spelt
	for _, name := range names {
		x.names[name] = true
	}
}

// moduleMember returns the value of a module's attribute, or nil when it spells out none.
func (e *Evaluator) moduleMember(m *Module, name string) *Type {
	var value *Type
	f := m.File()
	if f != nil && f.File != nil && (f.Module.Own(name) != nil || e.World.fileHas(f, name, nil)) {
		value = e.global(f, name)
		if e.mode == quick {
			return value
		}
		value = union(value, e.storedOnModule(f, name))
	}
	switch child := m.Child(name); {
	case child != nil && value != nil:
		return union(value, child.Object())
	case child != nil:
		return child.Object()
	case value == nil && e.World.ModuleHas(m, name):
		return unknown
	default:
		return value
	}
}

// global returns the value that a file's top-level name has once the file has run.
func (e *Evaluator) global(f *File, name string) *Type {
	if f.Origin == InStdlib {
		e = e.quick()
	}
	return memo.Get(e.Stack, &ofFile(f).globals.Get(name, nil)[e.mode], unknown, func() *Type {
		if symbol := f.Module.Own(name); symbol != nil {
			return e.finalValue(f, symbol).orUnknown()
		}
		return e.starred(f, name).orUnknown()
	})
}

// starred returns what a file's star imports give a name, or never.
func (e *Evaluator) starred(f *File, name string) *Type {
	result := never
	for _, star := range f.Module.Stars {
		result = union(result, e.starValue(f, star, name))
	}
	return result
}

func (e *Evaluator) starValue(f *File, star syntax.ID, name string) *Type {
	source := e.World.starSource(f, star, name, []*File{f})
	if source == nil {
		return never
	}
	if value := e.moduleMember(source, name); value != nil {
		return value
	}
	return unknown
}

// builtin returns the value of a built-in name, or nil.
func (e *Evaluator) builtin(r *Runtime, name string) *Type {
	if !r.HasBuiltin(name) {
		return nil
	}
	return e.global(r.stdlibFile("builtins"), name)
}

// HasBuiltin reports whether a name is built in.
func (r *Runtime) HasBuiltin(name string) bool {
	f := r.stdlibFile("builtins")
	return f.Module.Own(name) != nil && !f.stubOnly[name]
}

// unboundGlobal returns the value of a name that the file itself does not bind, or nil.
func (e *Evaluator) unboundGlobal(f *File, name string) *Type {
	if len(f.Module.Stars) > 0 {
		if value := e.starred(f, name); value.Kind != Never {
			return value
		}
		// A star import that cannot be read may hide a built-in.
		if !f.Stub && slices.ContainsFunc(f.Module.Stars, func(star syntax.ID) bool { return len(e.starOpenings(f, star, name, nil)) > 0 }) {
			return unknown
		}
	}
	switch name {
	case "__name__", "__file__":
		return f.Runtime.instance("builtins.str", Exact)
	case "__doc__", "__spec__", "__loader__", "__package__":
		return unknown
	}
	return e.builtin(f.Runtime, name)
}

// Provides names what gives a file a name that it has not bound: "" when nothing does.
// Without neverBound, the file binds the name too, only not where it is read.
func (w *World) Provides(f *File, scope *python.Scope, name string, neverBound bool) string {
	starred := slices.ContainsFunc(f.Module.Stars, func(star syntax.ID) bool { return w.starSource(f, star, name, []*File{f}) != nil })
	switch {
	case !starred && f.Runtime.HasBuiltin(name):
		return "builtins." + name
	case starred || isImplicitGlobal(name) || isImplicitInClass(scope, name) || neverBound && w.fileHas(f, name, nil):
		return f.Name + "." + name
	}
	// Importing a submodule binds it in its package.
	if strings.HasPrefix(filepath.Base(f.Path), "__init__.") {
		if child := w.Package(f, 1)[0].Child(name); child != nil {
			return child.Name
		}
	}
	return ""
}

func isImplicitInClass(scope *python.Scope, name string) bool {
	if name == "__class__" {
		return scope.Method() != nil
	}
	return scope.Kind == python.ClassScope && (name == "__module__" || name == "__qualname__" || name == "__firstlineno__")
}

// ModuleNames returns the names that a module spells out.
func (w *World) ModuleNames(m *Module) []string {
	names := slices.Clone(m.ChildNames())
	if f := m.File(); f != nil && f.File != nil {
		names = append(names, w.FileNames(f, nil)...)
	}
	return names
}

// FileNames returns a file's top-level names, with those that its star imports bring.
func (w *World) FileNames(f *File, visiting []*File) []string {
	var names []string
	for _, symbol := range f.Module.Symbols {
		if !f.stubOnly[symbol.Name] {
			names = append(names, symbol.Name)
		}
	}
	visiting = append(visiting, f)
	for _, star := range f.Module.Stars {
		for _, m := range w.Sources(f, star) {
			if source := m.File(); source != nil && source.File != nil && !slices.Contains(visiting, source) {
				listed := exportsOf(source)
				names = append(names, slices.DeleteFunc(w.FileNames(source, visiting), func(name string) bool { return !listed.admits(name) })...)
			}
		}
	}
	return names
}

// Definitions follows a name, or an attribute of a module, through imports to the bindings behind it.
func (e *Evaluator) Definitions(f *File, node syntax.ID) []Place {
	switch f.Kind(node) {
	case syntax.Name:
		name := f.Spelling(node)
		if symbol := f.ScopeAt(node).Lookup(name); symbol != nil {
			return e.World.bindingsOf(f, symbol, 0)
		}
		return e.World.globalDefinitions(f, name, 0)
	case syntax.Attribute:
		var places []Place
		for _, owner := range e.quick().Value(f, f.Kid(node, 0)).Alternatives() {
			if owner.Kind == ModuleObject {
				places = append(places, e.World.globalDefinitions(owner.Module.File(), f.Text(f.Kid(node, 1)), 0)...)
			}
		}
		return places
	default:
		return nil
	}
}

// longestReexport also ends import cycles.
const longestReexport = 8

// mostDefinitions bounds the bindings that one name is followed to.
const mostDefinitions = 24

func (w *World) globalDefinitions(f *File, name string, hops int) []Place {
	if f == nil || f.File == nil || hops > longestReexport {
		return nil
	}
	if symbol := f.Module.Own(name); symbol != nil {
		return w.bindingsOf(f, symbol, hops)
	}
	for _, star := range f.Module.Stars {
		if source := w.starSource(f, star, name, []*File{f}); source != nil {
			return w.globalDefinitions(source.File(), name, hops+1)
		}
	}
	return nil
}

func (w *World) bindingsOf(f *File, symbol *python.Symbol, hops int) []Place {
	var places []Place
	for _, binding := range symbol.Bindings {
		var behind []Place
		if statement := f.Parent(binding); f.Kind(statement) == syntax.ImportFrom && len(places) < mostDefinitions {
			for _, source := range w.Sources(f, statement) {
				if source.File() != f {
					behind = append(behind, w.globalDefinitions(source.File(), f.Text(f.Kid(binding, 0)), hops+1)...)
				}
			}
		}
		if len(behind) == 0 {
			behind = []Place{{f, binding}}
		}
		places = append(places, behind...)
	}
	return places
}

// BuiltinNames returns the names that need no import.
func (w *World) BuiltinNames(r *Runtime) []string {
	return w.FileNames(r.stdlibFile("builtins"), nil)
}

// HasUnreadableImport reports whether a file imports code that is absent, compiled without a stub, or named at run time.
func (w *World) HasUnreadableImport(f *File) bool {
	for i := range f.Nodes {
		node := syntax.ID(i)
		switch callee := python.CalleeName(f.Tree, node); {
		case f.Kind(node) == syntax.Alias:
			if w.isUnreadable(Place{f, node}, 0) {
				return true
			}
		case f.Has(node, syntax.FlagStar) && f.Kind(node) == syntax.ImportFrom:
			if len(w.Sources(f, node)) == 0 {
				return true
			}
		case callee == "__import__" || callee == "import_module" || callee == "importorskip":
			return true
		}
	}
	return false
}

func (w *World) isUnreadable(alias Place, hops int) bool {
	f, source := alias.File, alias.Node
	if f.Kind(f.Parent(source)) == syntax.ImportFrom {
		source = f.Parent(source)
	}
	modules := w.Sources(f, source)
	if len(modules) == 0 || modules[0].File() == nil && !modules[0].IsNamespace() {
		return true
	}
	return source != alias.Node && hops == 0 && slices.ContainsFunc(w.globalDefinitions(modules[0].File(), f.Text(f.Kid(alias.Node, 0)), 0), func(p Place) bool {
		return p.File.Kind(p.Node) == syntax.Alias && w.isUnreadable(p, 1)
	})
}

// isUndefined reports whether a node is a name that nothing in its file, nor the builtins, can bind.
func (f *File) isUndefined(node syntax.ID) bool {
	if f.Kind(node) != syntax.Name || f.Stub {
		return false
	}
	name := f.Spelling(node)
	return f.ScopeAt(node).Lookup(name) == nil && !f.Runtime.HasBuiltin(name) && len(f.Module.Stars) == 0 &&
		!slices.ContainsFunc(f.Writes().All, func(w python.Write) bool { return w.Object == syntax.None })
}
