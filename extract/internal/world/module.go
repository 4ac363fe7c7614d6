package world

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// Module is something that can be imported.
type Module struct {
	Name    string
	Origin  schema.Origin
	Runtime *Runtime
	// Typed holds the module as a value.
	Typed memo.Slot

	world    *World
	Location project.Location
	file     func() *File
	children memo.Table[string, *Module]
}

// File returns the code that describes the module: a project's source, or else a stub for choice.
// It is nil for a namespace package and for compiled code without a stub.
func (m *Module) File() *File { return m.file() }

func (m *Module) findFile() *File {
	at := m.Location
	switch {
	case m.Origin == schema.InStdlib:
		return m.Runtime.StdlibFile(m.Name)
	case at.Stub != "" && (at.Source == "" || m.Origin == schema.Installed && at.Stub == at.Source+"i"):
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
	for _, path := range []string{m.Location.Source, m.Location.Stub} {
		if path != "" {
			files = append(files, m.world.fileFor(path, m.Runtime))
		}
	}
	return files
}

// Dirs returns the folders in which its submodules lie.
func (m *Module) Dirs() []string { return m.Location.Dirs }

// Twin returns the source beside a stub, or the stub beside a source; nil if there is none.
func (w *World) Twin(f *File) *File {
	if f == nil || f.Origin == schema.InStdlib {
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
	at := m.Location
	return m.Origin != schema.InStdlib && at.Source == "" && at.Stub == "" && !at.Compiled
}

func (w *World) newModule(key string, m *Module) *Module {
	return w.modules.Get(m.Runtime.id+m.Name+"\x00"+key, func() *Module {
		m.world, m.file = w, memo.Once(m.findFile)
		return m
	})
}

func (w *World) stdlibModule(r *Runtime, name string) *Module {
	if !stdlib.HasModule(name, r.Minor) {
		return nil
	}
	return w.newModule("", &Module{Name: name, Origin: schema.InStdlib, Runtime: r})
}

func (w *World) locate(r *Runtime, dirs []string, qualname string) *Module {
	at, ok := w.Project.Locate(dirs, qualname[strings.LastIndexByte(qualname, '.')+1:])
	if !ok {
		return nil
	}
	places := append([]string{at.Source, at.Stub}, at.Dirs...)
	origin := schema.Installed
	if slices.ContainsFunc(places, w.inProject) || len(dirs) == 1 && w.inProject(filepath.Join(dirs[0], "x")) {
		origin = schema.InProject
	}
	return w.newModule(strings.Join(places, "\x00"), &Module{Name: qualname, Origin: origin, Runtime: r, Location: at})
}

// Child returns a submodule, or nil.
func (m *Module) Child(name string) *Module {
	if !m.mayHaveChildren() {
		return nil
	}
	return *m.children.Get(name, func() **Module {
		var child *Module
		if m.Origin == schema.InStdlib {
			child = m.world.stdlibModule(m.Runtime, m.Name+"."+name)
		} else {
			child = m.world.locate(m.Runtime, m.Location.Dirs, strings.TrimPrefix(m.Name+"."+name, "."))
		}
		return &child
	})
}

func (m *Module) mayHaveChildren() bool {
	return m.Origin == schema.InStdlib || len(m.Location.Dirs) > 0
}

// ChildNames returns the names of the submodules.
func (m *Module) ChildNames() []string {
	if m.Origin == schema.InStdlib {
		return stdlib.Submodules(m.Name, m.Runtime.Minor)
	}
	return m.world.Project.ModulesIn(m.Location.Dirs)
}

func (m *Module) sameCode(other *Module) bool {
	return m == other || m.Location.Source != "" && m.Location.Source == other.Location.Source && len(m.Location.Dirs) == len(other.Location.Dirs)
}

// ModuleOf returns a file of the project as a module, whether or not any import can reach it.
func (w *World) ModuleOf(f *File) *Module {
	at := project.Location{Source: f.Path}
	if strings.HasPrefix(filepath.Base(f.Path), "__init__.") {
		at.Dirs = []string{filepath.Dir(f.Path)}
	}
	return w.newModule("file\x00"+f.Path, &Module{Name: f.Name, Origin: f.Origin, Runtime: f.Runtime, Location: at})
}

func TopOf(module string) string {
	top, _, _ := strings.Cut(module, ".")
	return top
}
