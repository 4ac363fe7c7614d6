package infer

import (
	"path/filepath"
	"strings"

	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
)

// This file serves those who ask about a name that stands in no file.

// EmptyFile returns a module at the project's root that holds no code, from which to import.
func (w *World) EmptyFile() *File {
	f := &File{Path: w.rootFile(), Origin: InProject, Context: w.rootContext(), Runtime: w.RootRuntime()}
	f.File, f.Err = python.Extract(nil)
	return f
}

// ModuleOf returns a file of the project as a module, whether or not any import can reach it.
func (w *World) ModuleOf(f *File) *Module {
	at := project.Location{Source: f.Path}
	if strings.HasPrefix(filepath.Base(f.Path), "__init__.") {
		at.Dirs = []string{filepath.Dir(f.Path)}
	}
	return w.newModule("file\x00"+f.Path, &Module{Name: f.Name, Origin: f.Origin, Runtime: f.Runtime, location: at})
}

// MemberDefinitions follows a module's member through imports to the bindings behind it.
func (w *World) MemberDefinitions(m *Module, name string) []Place {
	if places := w.globalDefinitions(m.File(), name, 0); len(places) > 0 {
		return places
	}
	return w.globalDefinitions(w.twin(m.File()), name, 0)
}
