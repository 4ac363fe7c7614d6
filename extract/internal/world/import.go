package world

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

type topLevelKey struct {
	context *project.Context
	runtime *Runtime
	name    string
	// script asks for the neighbour that a file finds first when it is run by its path.
	script bool
}

// TopLevel returns what an import of a top-level name may find. There is more than one where that
// depends on how the program is started, as when a script's neighbour is called like a library.
func (w *World) TopLevel(f *File, name string) []*Module {
	found := *w.topLevel.Get(topLevelKey{f.Context, f.Runtime, name, false}, func() *[]*Module {
		found := w.findTopLevel(f, name)
		return &found
	})
	if f.Origin != schema.InProject || len(found) == 0 || found[0].Origin != schema.InProject {
		return found
	}
	widened := *w.topLevel.Get(topLevelKey{f.Context, f.Runtime, name, true}, func() *[]*Module {
		m := w.locate(f.Runtime, []string{filepath.Dir(f.Path)}, name)
		if m == nil || m.IsNamespace() || found[0].Location.Compiled || slices.ContainsFunc(found, m.sameCode) {
			return new([]*Module)
		}
		widened := append(slices.Clip(found), m)
		return &widened
	})
	if widened != nil && w.mayBeScript(f) {
		return widened
	}
	return found
}

// mayBeScript reports whether a file may be run by its path, although its folder is inside a package.
func (w *World) mayBeScript(f *File) bool {
	_, inPackage := w.Project.Locate([]string{filepath.Dir(f.Path)}, "__init__")
	return !inPackage || f.IsNotebook() || f.File != nil && (strings.HasPrefix(f.Source(), "#!") || f.Mentions("__main__"))
}

func (w *World) findTopLevel(f *File, name string) []*Module {
	var found []*Module
	add := func(m *Module) {
		if m != nil && !slices.ContainsFunc(found, m.sameCode) {
			found = append(found, m)
		}
	}
	r := f.Runtime
	if f.Origin == schema.InStdlib {
		add(w.stdlibModule(r, name))
		return found
	}
	for _, root := range f.Context.Roots {
		add(w.locate(r, []string{root}, name))
	}
	ownPackage := slices.ContainsFunc(found, func(m *Module) bool { return !m.IsNamespace() && len(m.Location.Dirs) > 0 })
	// The declarations of typing_extensions name the same forms as typing's, which its source hides.
	standard := w.stdlibModule(r, name)
	if standard != nil && (!stdlib.IsStubOnly(name) || name == "_typeshed") {
		add(standard)
	} else if installed := w.InstalledModule(r, name); installed != nil && (!ownPackage || w.extendsPath(found) || w.SharesName(f, found[0])) {
		if name == "typing_extensions" {
			add(standard)
		}
		add(installed)
	}
	if f.Origin == schema.InProject && !slices.ContainsFunc(found, func(m *Module) bool { return !m.IsNamespace() }) {
		for _, dir := range w.Project.Fallbacks(f.Path) {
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
		return w.newModule("?", &Module{Name: name, Origin: schema.InProject, Runtime: r, Location: project.Location{Compiled: true}})
	}
	return m
}

func boolRank(value bool) int {
	if value {
		return 1
	}
	return 0
}

// SharesName reports whether a file may mean a dependency by the name of one of the project's folders.
func (w *World) SharesName(f *File, m *Module) bool {
	return m.Origin == schema.InProject && len(m.Dirs()) > 0 && !strings.Contains(m.Name, ".") && w.Project.SharesName(f.Path, m.Dirs()[0])
}

// extendsPath reports whether one of the packages shares its name with others, as pkgutil lets it.
func (w *World) extendsPath(modules []*Module) bool {
	return slices.ContainsFunc(modules, func(m *Module) bool {
		f := m.File()
		return f != nil && f.File != nil && (f.Module.Own("__path__") != nil || f.Mentions("declare_namespace"))
	})
}

func (w *World) InstalledModule(r *Runtime, name string) *Module {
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
	if f.Origin == schema.InStdlib {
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
	own := w.newModule(key, &Module{Name: name, Origin: f.Origin, Runtime: f.Runtime, Location: at})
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
