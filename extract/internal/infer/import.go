package infer

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
)

// Module is something that can be imported.
type Module struct {
	Name    string
	Origin  Origin
	Runtime *Runtime
	// Typed holds the module as a value.
	Typed memo.Slot

	world    *World
	location project.Location
	children memo.Table[string, *Module]
}

// File returns the code that describes the module: a project's source, or else a stub for choice.
// It is nil for a namespace package and for compiled code without a stub.
func (m *Module) File() *File {
	at := m.location
	switch {
	case m.Origin == InStdlib:
		return m.Runtime.stdlibFile(m.Name)
	case at.Stub != "" && (at.Source == "" || m.Origin == Installed && at.Stub == at.Source+"i"):
		return m.world.fileFor(at.Stub, m.Runtime)
	case at.Source != "":
		return m.world.fileFor(at.Source, m.Runtime)
	default:
		return nil
	}
}

// Files returns the module's source and its stub, those that exist, unless it is of the standard library.
func (m *Module) Files() []*File {
	var files []*File
	for _, path := range []string{m.location.Source, m.location.Stub} {
		if path != "" {
			files = append(files, m.world.fileFor(path, m.Runtime))
		}
	}
	return files
}

// Dirs returns the folders in which its submodules lie.
func (m *Module) Dirs() []string { return m.location.Dirs }

// twin returns the source beside a stub, or the stub beside a source; nil if there is none.
func (w *World) twin(f *File) *File {
	if f == nil || f.Origin == InStdlib {
		return nil
	}
	dir, base := filepath.Split(f.Path)
	dir, name := filepath.Clean(dir), strings.TrimSuffix(base, filepath.Ext(base))
	if name == "__init__" {
		dir, name = filepath.Dir(dir), filepath.Base(dir)
	}
	at, _ := w.Project.Locate([]string{dir}, name)
	switch {
	case at.Stub != at.Source+"i":
		return nil
	case f.Path == at.Stub:
		return w.fileFor(at.Source, f.Runtime)
	case f.Path == at.Source:
		return w.fileFor(at.Stub, f.Runtime)
	default:
		return nil
	}
}

// IsNamespace reports whether the module is only one or more folders.
func (m *Module) IsNamespace() bool {
	at := m.location
	return m.Origin != InStdlib && at.Source == "" && at.Stub == "" && !at.Compiled
}

func (w *World) newModule(key string, m *Module) *Module {
	return w.modules.Get(m.Runtime.id+m.Name+"\x00"+key, func() *Module {
		m.world = w
		return m
	})
}

func (w *World) stdlibModule(r *Runtime, name string) *Module {
	if !stdlib.HasModule(name, r.Minor) {
		return nil
	}
	return w.newModule("", &Module{Name: name, Origin: InStdlib, Runtime: r})
}

func (w *World) locate(r *Runtime, dirs []string, qualname string) *Module {
	at, ok := w.Project.Locate(dirs, qualname[strings.LastIndexByte(qualname, '.')+1:])
	if !ok {
		return nil
	}
	places := append([]string{at.Source, at.Stub}, at.Dirs...)
	origin := Installed
	if slices.ContainsFunc(places, w.inProject) || len(dirs) == 1 && w.inProject(filepath.Join(dirs[0], "x")) {
		origin = InProject
	}
	return w.newModule(strings.Join(places, "\x00"), &Module{Name: qualname, Origin: origin, Runtime: r, location: at})
}

// Child returns a submodule, or nil.
func (m *Module) Child(name string) *Module {
	if m.Origin != InStdlib && len(m.location.Dirs) == 0 {
		return nil
	}
	return *m.children.Get(name, func() **Module {
		var child *Module
		if m.Origin == InStdlib {
			child = m.world.stdlibModule(m.Runtime, m.Name+"."+name)
		} else {
			child = m.world.locate(m.Runtime, m.location.Dirs, strings.TrimPrefix(m.Name+"."+name, "."))
		}
		return &child
	})
}

// ChildNames returns the names of the submodules.
func (m *Module) ChildNames() []string {
	if m.Origin == InStdlib {
		return stdlib.Submodules(m.Name, m.Runtime.Minor)
	}
	return m.world.Project.ModulesIn(m.location.Dirs)
}

type topLevelKey struct {
	context *project.Context
	runtime *Runtime
	name    string
}

// TopLevel returns what an import of a top-level name may find. There is more than one where that
// depends on how the program is started, as when a script's neighbour is called like a library.
func (w *World) TopLevel(f *File, name string) []*Module {
	return *w.topLevel.Get(topLevelKey{f.Context, f.Runtime, name}, func() *[]*Module {
		found := w.findTopLevel(f, name)
		return &found
	})
}

func (w *World) findTopLevel(f *File, name string) []*Module {
	var found []*Module
	add := func(m *Module) {
		if m != nil && !slices.ContainsFunc(found, m.sameCode) {
			found = append(found, m)
		}
	}
	r := f.Runtime
	if f.Origin == InStdlib {
		add(w.stdlibModule(r, name))
		return found
	}
	for _, root := range f.Context.Roots {
		add(w.locate(r, []string{root}, name))
	}
	ownPackage := slices.ContainsFunc(found, func(m *Module) bool { return !m.IsNamespace() && len(m.location.Dirs) > 0 })
	// The declarations of typing_extensions name the same forms as typing's, which its source hides.
	standard := w.stdlibModule(r, name)
	if standard != nil && (!stdlib.IsStubOnly(name) || name == "_typeshed") {
		add(standard)
	} else if installed := w.installed(r, name); installed != nil && (!ownPackage || w.extendsPath(found)) {
		if name == "typing_extensions" {
			add(standard)
		}
		add(installed)
	}
	if f.Origin == InProject && !slices.ContainsFunc(found, func(m *Module) bool { return !m.IsNamespace() }) {
		for _, dir := range f.Context.Fallbacks() {
			add(w.fallback(r, dir, name))
		}
	}
	slices.SortStableFunc(found, func(a, b *Module) int { return boolRank(a.IsNamespace()) - boolRank(b.IsNamespace()) })
	return found
}

// fallback finds a module that is importable only if the program is started from its folder. Inside a
// package that is a long shot: the name may as well be that of a library that is not installed.
func (w *World) fallback(r *Runtime, dir, name string) *Module {
	m := w.locate(r, []string{dir}, name)
	if _, isPackage := w.Project.Locate([]string{dir}, "__init__"); m != nil && isPackage {
		return w.newModule("?", &Module{Name: name, Origin: InProject, Runtime: r, location: project.Location{Compiled: true}})
	}
	return m
}

func boolRank(value bool) int {
	if value {
		return 1
	}
	return 0
}

func (m *Module) sameCode(other *Module) bool {
	return m == other || m.location.Source != "" && m.location.Source == other.location.Source && len(m.location.Dirs) == len(other.location.Dirs)
}

// extendsPath reports whether one of the packages shares its name with others, as pkgutil lets it.
func (w *World) extendsPath(modules []*Module) bool {
	return slices.ContainsFunc(modules, func(m *Module) bool {
		f := m.File()
		return f != nil && f.File != nil && (f.Module.Own("__path__") != nil || strings.Contains(f.Source, "declare_namespace"))
	})
}

func (w *World) installed(r *Runtime, name string) *Module {
	if r.Env == nil {
		return nil
	}
	dirs := r.Env.SitePaths
	if m := w.locate(r, dirs, name); m != nil && !m.IsNamespace() {
		return m
	}
	if dir, ok := r.Env.Editable(name); ok {
		dirs = append(slices.Clip(dirs), dir)
	}
	return w.locate(r, dirs, name)
}

// Package returns the package that a relative import of that many dots starts from.
func (w *World) Package(f *File, level int) []*Module {
	if f.Origin == InStdlib {
		return nil
	}
	dir := f.Path
	for range level {
		dir = filepath.Dir(dir)
	}
	name := w.Project.ModuleName(filepath.Join(dir, "__init__.py"))
	at, ok := w.Project.Locate([]string{filepath.Dir(dir)}, filepath.Base(dir))
	if !ok || !slices.Contains(at.Dirs, dir) {
		at = project.Location{Dirs: []string{dir}}
	}
	key := strings.Join(append([]string{at.Source, at.Stub}, at.Dirs...), "\x00")
	own := w.newModule(key, &Module{Name: name, Origin: f.Origin, Runtime: f.Runtime, location: at})
	found := []*Module{own}
	if name != "" && (own.IsNamespace() || strings.Contains(dir, "-stubs")) {
		if portions, reached := w.Import(f, nil, strings.Split(name, ".")); reached == strings.Count(name, ".")+1 {
			found = append(found, slices.DeleteFunc(slices.Clone(portions), own.sameCode)...)
		}
	}
	return found
}

// Import follows a dotted name, from the given packages or else from the top level.
// It returns the last modules that it found, and how many parts of the name they stand for.
func (w *World) Import(f *File, from []*Module, parts []string) (found []*Module, reached int) {
	found = from
	for i, part := range parts {
		var next []*Module
		if i == 0 && from == nil {
			next = w.TopLevel(f, part)
		}
		for _, parent := range found {
			if child := parent.Child(part); child != nil {
				next = append(next, child)
			}
		}
		if len(next) == 0 {
			return found, i
		}
		found = next
	}
	return found, len(parts)
}

// ImportPath returns what an Alias of `import`, or a `from` statement, starts from, and the Ident nodes it follows.
func (w *World) ImportPath(f *File, node syntax.ID) (from []*Module, idents []syntax.ID, parts []string) {
	if f.Kind(node) == syntax.ImportFrom && f.Op(node) > 0 {
		from = w.Package(f, int(f.Op(node)))
	}
	idents = f.Kids(f.Kid(node, 0))
	for _, ident := range idents {
		parts = append(parts, f.Text(ident))
	}
	return from, idents, parts
}

// Sources returns the modules that an Alias of `import`, or a `from` statement, names.
func (w *World) Sources(f *File, node syntax.ID) []*Module {
	return *f.sources.Get(node, func() *[]*Module {
		from, _, parts := w.ImportPath(f, node)
		found, reached := w.Import(f, from, parts)
		if reached < len(parts) {
			found = nil
		}
		return &found
	})
}

// ModulesType returns the value that is any one of some modules.
func ModulesType(modules []*Module) *Type {
	result := never
	for _, m := range modules {
		result = union(result, m.Object())
	}
	return result.orUnknown()
}

// imported returns the value that an Alias binds.
func (e *Evaluator) imported(f *File, alias syntax.ID) *Type {
	statement := f.Parent(alias)
	if f.Kind(statement) == syntax.Import {
		if f.Kid(alias, 1) == syntax.None {
			return ModulesType(e.World.TopLevel(f, python.BoundName(f.Tree, alias)))
		}
		return ModulesType(e.World.Sources(f, alias))
	}
	name, result := f.Text(f.Kid(alias, 0)), never
	if f.Op(statement) == 0 && f.Text(f.Kid(statement, 0)) == "typing_extensions" {
		if value := e.typingExtension(f.Runtime, name); value != nil {
			return value
		}
	}
	for _, source := range e.World.Sources(f, statement) {
		if child := source.Child(name); child != nil && source.File() == f {
			result = union(result, child.Object())
		} else if value := e.moduleMember(source, name); value != nil {
			result = union(result, value)
		}
	}
	if result.Kind == Never {
		return unknown
	}
	return result
}

func (e *Evaluator) typingExtension(r *Runtime, name string) *Type {
	for _, module := range []string{"typing", "typing_extensions"} {
		if f := r.stdlibFile(module); f != nil && f.Module.Own(name) != nil {
			return e.global(f, name)
		}
	}
	return nil
}
