package world

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// This file finds the code that can matter to a failed lookup, through the word index.

func (w *World) indexProject() (group *index.Group) {
	defer w.indexed.Store(true)
	var paths []string
	for _, file := range w.Project.Files() {
		if file.Problem == "" {
			paths = append(paths, file.Path)
		}
	}
	reads.Apart(func() { group = w.indexOf(w.Project.Root, paths) })
	group.Tracked = w.Tracked
	return group
}

// Summary returns the words of one of the project's files. It does not make the project's index for that.
func (w *World) Summary(f *File) python.Summary {
	f.Scan()
	if w.indexed.Load() {
		if summary, ok := w.ProjectIndex().SummaryOf(f.Path); ok {
			return summary
		}
	}
	return f.summary()
}

// ProjectIndex returns the index of the project's own files.
func (w *World) ProjectIndex() *index.Group { return w.projectIndex() }

// indexOf asks the summarizer, which reads the disk, only about the files that the snapshot does not hold itself.
func (w *World) indexOf(group string, paths []string) *index.Group {
	if w.Halted() != nil {
		return index.NewGroup(nil, nil)
	}
	held := make([]bool, len(paths))
	for i, path := range paths {
		if held[i] = w.Project.Holds(path); !held[i] {
			w.Project.Note(path)
		}
	}
	summaries := make([][]byte, len(paths))
	if slices.Contains(held, false) {
		summaries = w.summarizer(group, paths, func(path string, src []byte) []byte {
			// A target that has no summary yet is about to be checked, so skimming it would be wasted.
			if rel, err := filepath.Rel(group, path); w.Tracked && group == w.Project.Root && err == nil && w.Project.IsTargeted(rel) {
				w.File(path)
			}
			if f := w.files.Peek(path); f != nil && f.loaded.Load() && f.File != nil && bytes.Equal(unsafe.Slice(unsafe.StringData(f.Tree.Source), len(f.Tree.Source)), src) {
				return f.summary()
			}
			return summarize(path, src)
		})
	}
	for i, path := range paths {
		// The summarizer passes over a large file, which a notebook's outputs soon make.
		if held[i] || summaries[i] == nil && notebook.IsName(path) {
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
	m := w.InstalledModule(r, top)
	if m == nil || m.Origin == schema.InProject {
		return nil
	}
	if at := m.Location; len(at.Dirs) > 0 || at.Source != "" {
		return ask[*index.Group](w.Project, "package", append([]string{"", at.Source}, at.Dirs...)...)
	}
	return nil
}

// indexOfPackage takes a module's source, and then its folders.
func (w *World) indexOfPackage(places []string) *index.Group {
	entry := w.packages.Get(strings.Join(places, "\x00"), nil)
	entry.once.Do(func() {
		if dirs := places[1:]; len(dirs) > 0 {
			entry.group = w.indexOf(dirs[0], w.Project.Project.PackageFiles(dirs))
		} else {
			entry.group = index.NewGroup(places, [][]byte{w.summarizeFile(places[0])})
		}
	})
	return entry.group
}

func (w *World) summarizeFile(path string) []byte {
	src, err := w.Project.Project.Read(path)
	if err != nil {
		return nil
	}
	return w.parses.of(path, src, extractor(path)).summary()
}

// UsedPackages returns the top-level names of the installed packages that the project imports or declares.
func (w *World) UsedPackages(r *Runtime) []string {
	names := slices.Clone(w.ProjectIndex().Imports())
	for _, dependency := range ask[*project.Dependencies](w.Project, "declared", anyFileIn(w.Project.Root)).All {
		for _, name := range dependency.Imports {
			names = append(names, TopOf(name))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return stdlib.HasModule(name, r.Minor) && !stdlib.IsStubOnly(name) || w.InstalledModule(r, name) == nil || w.shadowed(r, name)
	})
}

// shadowed reports whether the project has a package of its own by the name of an installed one.
func (w *World) shadowed(r *Runtime, name string) bool {
	m := w.locate(r, w.RootContext().Roots, name)
	return m != nil && !m.IsNamespace()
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

// GroupsOf returns the indexes of all the code that may extend what these files define.
func (w *World) GroupsOf(files ...*File) []*index.Group {
	groups := []*index.Group{w.ProjectIndex()}
	for _, f := range files {
		if f == nil || f.Origin != schema.Installed {
			continue
		}
		for _, group := range w.around(f.Runtime, TopOf(f.Name)) {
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

// InstalledIndex returns one index of all that the project imports, directly or not.
func (w *World) InstalledIndex(r *Runtime) *index.Group {
	return (*r.reach.Get("*", func() *[]*index.Group { return &[]*index.Group{index.Merge(w.Everywhere(r)[1:])} }))[0]
}

// FilesWith returns the parsed files that use a name in a role.
func (w *World) FilesWith(groups []*index.Group, r *Runtime, role python.Role, name string) []*File {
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
	return w.FilesWith([]*index.Group{w.ProjectIndex()}, nil, role, name)
}

func AnyHas(groups []*index.Group, role python.Role, name string) bool {
	return slices.ContainsFunc(groups, func(g *index.Group) bool { return g.Has(role, name) })
}

// PackageFilesWith returns the files of the installed package around a module that use a name in a role.
func (w *World) PackageFilesWith(r *Runtime, module string, role python.Role, name string) []*File {
	group := w.packageIndex(r, TopOf(module))
	if group == nil {
		return nil
	}
	return w.FilesWith([]*index.Group{group}, r, role, name)
}
