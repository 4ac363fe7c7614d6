package infer

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
)

// This file finds the code that can matter to a failed lookup, through the word index.

func (w *World) indexProject() *index.Group {
	close(w.searching)
	var paths []string
	for _, file := range w.Project.Files() {
		if file.Problem == "" {
			paths = append(paths, file.Path)
		}
	}
	return w.index(w.Project.Root, paths)
}

// Searching is closed when the first lookup needs the whole project.
func (w *World) Searching() <-chan struct{} { return w.searching }

// ProjectIndex returns the index of the project's own files.
func (w *World) ProjectIndex() *index.Group { return w.projectIndex() }

// index asks the summarizer, which reads the disk, only about the files that the snapshot does not hold itself.
func (w *World) index(group string, paths []string) *index.Group {
	held := make([]bool, len(paths))
	for i, path := range paths {
		if held[i] = w.Project.Holds(path); !held[i] {
			w.Project.Note(path)
		}
	}
	summaries := make([][]byte, len(paths))
	if slices.Contains(held, false) {
		summaries = w.summarizer(group, paths, func(path string, src []byte) []byte {
			if f := w.files.Peek(path); f != nil && f.loaded.Load() && f.File != nil && bytes.Equal(unsafe.Slice(unsafe.StringData(f.Source), len(f.Source)), src) {
				return python.SummarizeTree(f.Tree)
			}
			return python.Summarize(src)
		})
	}
	for i, path := range paths {
		if held[i] {
			summaries[i] = w.summarizeFile(path)
		}
	}
	return index.NewGroup(paths, summaries)
}

type lazyGroup struct {
	once  sync.Once
	group *index.Group
}

// packageIndex returns the index of an installed top-level package, or nil.
func (w *World) packageIndex(r *Runtime, top string) *index.Group {
	m := w.installed(r, top)
	if m == nil || m.Origin == InProject {
		return nil
	}
	at := m.location
	entry := w.packages.Get(at.Source+strings.Join(at.Dirs, "\x00"), nil)
	entry.once.Do(func() {
		switch {
		case len(at.Dirs) > 0:
			entry.group = w.index(at.Dirs[0], w.Project.PackageFiles(at.Dirs))
		case at.Source != "":
			entry.group = index.NewGroup([]string{at.Source}, [][]byte{w.summarizeFile(at.Source)})
		}
	})
	return entry.group
}

func (w *World) summarizeFile(path string) []byte {
	src, err := w.Project.Read(path)
	if err != nil {
		return nil
	}
	return w.parses.of(path, src, python.Extract).summary()
}

// UsedPackages returns the top-level names of the installed packages that the project imports or declares.
func (w *World) UsedPackages(r *Runtime) []string {
	names := slices.Clone(w.ProjectIndex().Imports())
	for _, dependency := range w.Project.Declared(w.rootFile(), "").All {
		for _, name := range dependency.Imports {
			names = append(names, topOf(name))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return stdlib.HasModule(name, r.Minor) && !stdlib.IsStubOnly(name) || w.installed(r, name) == nil || w.shadowed(r, name)
	})
}

// shadowed reports whether the project has a package of its own by the name of an installed one.
func (w *World) shadowed(r *Runtime, name string) bool {
	m := w.locate(r, w.rootContext().Roots, name)
	return m != nil && !m.IsNamespace()
}

func topOf(module string) string {
	top, _, _ := strings.Cut(module, ".")
	return top
}

// around returns the indexes of an installed package and of the used packages that build on it.
func (w *World) around(r *Runtime, top string) []*index.Group {
	return *r.reach.Get(top, func() *[]*index.Group {
		groups := []*index.Group{w.packageIndex(r, top)}
		if r.Env != nil {
			owner, _ := r.Env.Owner(top)
			for _, name := range w.UsedPackages(r) {
				if user, ok := r.Env.Owner(name); ok && name != top && (user.Name == owner.Name || slices.Contains(user.Requires, owner.Name)) {
					groups = append(groups, w.packageIndex(r, name))
				}
			}
		}
		groups = slices.DeleteFunc(groups, func(g *index.Group) bool { return g == nil })
		return &groups
	})
}

// groupsOf returns the indexes of all the code that may extend what these files define.
func (w *World) groupsOf(files ...*File) []*index.Group {
	groups := []*index.Group{w.ProjectIndex()}
	for _, f := range files {
		if f == nil || f.Origin != Installed {
			continue
		}
		for _, group := range w.around(f.Runtime, topOf(f.Name)) {
			if !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// Everywhere returns the indexes of the project and of all that it imports, directly or not.
func (w *World) Everywhere(r *Runtime) []*index.Group {
	return *r.reach.Get("", func() *[]*index.Group {
		groups, names := []*index.Group{w.ProjectIndex()}, w.UsedPackages(r)
		direct := len(names)
		for i := 0; i < len(names); i++ {
			group := w.packageIndex(r, names[i])
			if group == nil {
				continue
			}
			groups = append(groups, group)
			if i >= direct {
				continue
			}
			// One step further reaches what a framework hands on from the library under it.
			owner, _ := r.Env.Owner(names[i])
			for _, name := range group.Imports() {
				if under, ok := r.Env.Owner(name); ok && !slices.Contains(names, name) && (under.Name == owner.Name || slices.Contains(owner.Requires, under.Name)) && !w.shadowed(r, name) {
					names = append(names, name)
				}
			}
		}
		return &groups
	})
}

// filesWith returns the parsed files that use a name in a role.
func (w *World) filesWith(groups []*index.Group, r *Runtime, role python.Role, name string) []*File {
	var files []*File
	for _, group := range groups {
		for _, path := range group.Files(role, name) {
			if f := w.fileFor(path, r); f.File != nil {
				files = append(files, f)
			}
		}
	}
	return files
}

// ProjectFilesWith returns the project's files that use a name in a role.
func (w *World) ProjectFilesWith(role python.Role, name string) []*File {
	return w.filesWith([]*index.Group{w.ProjectIndex()}, nil, role, name)
}

func anyHas(groups []*index.Group, role python.Role, name string) bool {
	return slices.ContainsFunc(groups, func(g *index.Group) bool { return g.Has(role, name) })
}

// SpelledIn returns the first of the project, the standard library and the project's imports to
// define, store or quote a name; or "".
func (w *World) SpelledIn(r *Runtime, name string) Origin {
	return *memo.In[memo.Table[string, Origin]](&r.Supplied).Get(name, func() *Origin {
		var where Origin
		switch {
		case spells([]*index.Group{w.ProjectIndex()}, name):
			where = InProject
		case stdlib.Spelled(name):
			where = InStdlib
		case spells(w.Everywhere(r)[1:], name) || w.libraryMakes(name):
			where = Installed
		}
		return &where
	})
}

func spells(groups []*index.Group, name string) bool {
	roles := []python.Role{python.Defined, python.Stored, python.Quoted, python.Keyworded, python.Unparsed}
	return slices.ContainsFunc(roles, func(role python.Role) bool { return anyHas(groups, role, name) })
}

// PackageFilesWith returns the files of the installed package around a module that use a name in a role.
func (w *World) PackageFilesWith(r *Runtime, module string, role python.Role, name string) []*File {
	group := w.packageIndex(r, topOf(module))
	if group == nil {
		return nil
	}
	return w.filesWith([]*index.Group{group}, r, role, name)
}

// JoinedIn returns a module that has both halves of a name, split at an underscore, as keywords or strings; or "".
func (w *World) JoinedIn(r *Runtime, name string) string {
	for _, group := range w.Everywhere(r) {
		keyed := func(word string) []string {
			return append(group.Files(python.Keyworded, word), group.Files(python.Quoted, word)...)
		}
		for i := 1; i < len(name)-1; i++ {
			if name[i] != '_' {
				continue
			}
			for _, path := range keyed(name[i+1:]) {
				if slices.Contains(keyed(name[:i]), path) {
					return w.Project.ModuleName(path)
				}
			}
		}
	}
	return ""
}

// A name that more files define than this is too common for its definitions to say anything.
const mostDefiningFiles = 60

// Namesakes returns the signatures of all the methods and functions of a name, in the project, what it
// imports and the standard library. It returns none if anything else goes by that name too.
func (e *Evaluator) Namesakes(r *Runtime, name string) []Signature {
	e = e.quick()
	return memo.List(e.Stack, memo.In[memo.Table[string, atomic.Pointer[[]Signature]]](&r.Signatures).Get(name, nil), func() []Signature {
		groups, count := e.World.Everywhere(r), 0
		for _, group := range groups {
			count += len(group.Files(python.Defined, name))
		}
		if count > mostDefiningFiles || anyHas(groups, python.Stored, name) || groups[0].Has(python.Unparsed, name) {
			return nil
		}
		var values []*Type
		for _, f := range e.World.filesWith(groups, r, python.Defined, name) {
			if f.Module.Own(name) != nil {
				values = append(values, e.global(f, name))
			}
			for _, scope := range f.Scopes {
				if scope.Kind == python.ClassScope && f.ClassAt(scope.Node).Own()[name] != nil {
					values = append(values, e.Attribute(f.ClassAt(scope.Node).instance(Exact), name))
				}
			}
		}
		for _, definer := range stdlib.Definers(name) {
			module, path, _ := strings.Cut(definer, ":")
			if class := r.stdlibFile(module).classNamed(path); class != nil && e.ClassHas(class, name) {
				values = append(values, e.Attribute(class.instance(Exact), name))
			}
		}
		for _, module := range stdlib.Exporters(name, r.Minor) {
			values = append(values, e.global(r.stdlibFile(module), name))
		}
		var all []Signature
		for _, value := range values {
			signatures, open := e.Signatures(value)
			if open == OpenWrapped || open != "" && value.some(isUnknown) {
				return nil
			}
			all = append(all, signatures...)
		}
		return all
	})
}
