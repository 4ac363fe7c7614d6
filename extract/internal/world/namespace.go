package world

import (
	"path/filepath"
	"slices"
	"strings"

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
	if f := m.File(); f != nil && (w.FileHas(f, name, nil) || w.FileHas(w.Twin(f), name, nil)) {
		return true
	}
	if m.Child(name) != nil || isImplicitGlobal(name) {
		return true
	}
	return strings.HasPrefix(name, "__") && name != "__getattr__" && m.Runtime.modulesHave(name)
}

func (w *World) FileHas(f *File, name string, visiting []*File) bool {
	if f == nil || f.File == nil || slices.Contains(visiting, f) {
		return false
	}
	if symbol := f.Module.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
		return !f.stubOnly[name]
	}
	for _, star := range f.Module.Stars {
		if w.SourceOfStar(f, star, name, append(visiting, f)) != nil {
			return true
		}
	}
	return !f.Stub && slices.ContainsFunc(f.Writes().ByName[name], func(w python.Write) bool { return w.Object == syntax.None })
}

// SourceOfStar returns the module from which a star import brings a name, or nil.
func (w *World) SourceOfStar(f *File, star syntax.ID, name string, visiting []*File) *Module {
	for _, m := range w.Sources(f, star) {
		source := m.File()
		if source == nil || source.File == nil || slices.Contains(visiting, source) {
			continue
		}
		listed := ExportsOf(source)
		if listed.names[name] {
			return m
		}
		if listed.Admits(name) && (w.FileHas(source, name, visiting) || m.Child(name) != nil) {
			return m
		}
	}
	return nil
}

// StarSource returns the module from which one of a file's star imports brings a name, or nil.
func (w *World) StarSource(f *File, name string) *Module {
	// A later import replaces what an earlier one brought.
	for i := len(f.Module.Stars) - 1; i >= 0; i-- {
		if source := w.SourceOfStar(f, f.Module.Stars[i], name, []*File{f}); source != nil {
			return source
		}
	}
	return nil
}

// Provides names what gives a file a name that it has not bound: "" when nothing does.
// Without neverBound, the file binds the name too, only not where it is read.
func (w *World) Provides(f *File, scope *python.Scope, name string, neverBound bool) string {
	starred := slices.ContainsFunc(f.Module.Stars, func(star syntax.ID) bool { return w.SourceOfStar(f, star, name, []*File{f}) != nil })
	switch {
	case !starred && f.Runtime.HasBuiltin(name):
		return "builtins." + name
	case f.KernelHas(name):
		return "IPython." + name
	case starred || isImplicitGlobal(name) || isImplicitInClass(scope, name) || neverBound && w.FileHas(f, name, nil):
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
				listed := ExportsOf(source)
				names = append(names, slices.DeleteFunc(w.FileNames(source, visiting), func(name string) bool { return !listed.Admits(name) })...)
			}
		}
	}
	return names
}

// BuiltinNames returns the names that need no import.
func (w *World) BuiltinNames(r *Runtime) []string {
	return w.FileNames(r.StdlibFile("builtins"), nil)
}
