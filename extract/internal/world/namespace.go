package world

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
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
	if f := m.File(); f != nil && (w.FileHas(f, name) || w.FileHas(w.Twin(f), name)) {
		return true
	}
	if m.Child(name) != nil || isImplicitGlobal(name) {
		return true
	}
	return strings.HasPrefix(name, "__") && name != "__getattr__" && m.Runtime.modulesHave(name)
}

// Provides names what gives a file a name that it has not bound: "" when nothing does.
// Without neverBound, the file binds the name too, only not where it is read.
func (w *World) Provides(f *File, scope *python.Scope, name string, neverBound bool) string {
	starred := w.StarSource(f, name) != nil
	switch {
	case !starred && f.Runtime.HasBuiltin(name):
		return "builtins." + name
	case f.KernelHas(name):
		return "IPython." + name
	case starred || isImplicitGlobal(name) || isImplicitInClass(scope, name) || neverBound && w.FileHas(f, name):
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
		names = append(names, w.FileNames(f)...)
	}
	return names
}

// BuiltinNames returns the names that need no import.
func (w *World) BuiltinNames(r *Runtime) []string {
	return w.FileNames(r.StdlibFile("builtins"))
}

// TopLevelNames returns the names that a file can import. The caller must not change them.
func (w *World) TopLevelNames(f *File) []string {
	r := f.Runtime
	return *r.importable.Get(strings.Join(f.Context.Roots, "\x00"), func() *[]string {
		names := append(w.Project.ModulesIn(f.Context.Roots), stdlib.Submodules("", r.Minor)...)
		if r.Env != nil {
			names = append(names, w.Project.ModulesIn(r.Env.SitePaths)...)
		}
		return &names
	})
}
