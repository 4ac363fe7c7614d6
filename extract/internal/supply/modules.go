package supply

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Submodule finds what could give a package a submodule that has no file.
func (e Finder) Submodule(from *world.File, parent *world.Module, name string) (openings []infer.Opening, found Suppliers) {
	dotted := strings.TrimPrefix(parent.Name+"."+name, ".")
	if parent.Origin == schema.InProject && isBuilt(e.World.Project, parent, name) {
		found.Add(Supplier{schema.ByBuild, parent.Name, parent.File().At(syntax.None)})
	}
	found.Add(e.registered(from, dotted), e.moduleBehindFolder(parent))
	ancestors, parts := []*world.Module{parent}, strings.Split(parent.Name, ".")
	for i := 1; i < len(parts); i++ {
		above, _ := e.World.Import(from, nil, parts[:i])
		ancestors = append(ancestors, above...)
	}
	for _, ancestor := range ancestors {
		for _, f := range ancestor.Files() {
			if f.File == nil {
				openings = append(openings, infer.Opening{Kind: schema.OpenUnparsed, At: f.At(syntax.None)})
			} else if node := e.registration(f, dotted, true); node != syntax.None || ancestor == parent && changesPath(f) {
				openings = append(openings, infer.Opening{Kind: schema.OpenImportSystem, At: f.At(node)})
			} else if filler := e.World.Filler(f); filler.File != nil && e.registration(filler.File, dotted, true) != syntax.None {
				openings = append(openings, infer.Opening{Kind: schema.OpenImportSystem, At: filler})
			} else if len(ancestor.Dirs()) == 0 && f.Module.Own("__getattr__") != nil {
				// A plain module passes for a package if it answers to __path__.
				openings = append(openings, infer.Opening{Kind: schema.OpenImportSystem, At: f.PlaceOf("__getattr__")})
			}
		}
	}
	return openings, found
}

// moduleBehindFolder finds a module with the name of a folder that has no __init__.py. Python prefers the module,
// wherever on the search path it is.
func (e Finder) moduleBehindFolder(folder *world.Module) Supplier {
	w := e.World
	if folder.File() != nil || strings.Contains(folder.Name, ".") || !w.ProjectIndex().Has(python.Dynamic, python.ChangesSysPath) {
		return Supplier{}
	}
	for _, parent := range w.Project.FoldersWith(folder.Name) {
		if at, _ := w.Project.Locate([]string{filepath.Join(w.Project.Root, parent)}, folder.Name); at.Source != "" {
			return Supplier{schema.BySearchPath, parent, w.File(at.Source).At(syntax.None)}
		}
	}
	return Supplier{}
}

// Package finds what could make a top-level name importable, though the search path does not have it.
func (e Finder) Package(from *world.File, name string) (openings []infer.Opening, found Suppliers) {
	w := e.World
	editors := w.ProjectIndex().Files(python.Dynamic, python.ChangesSysPath)
	for _, folder := range w.Project.FoldersWith(name) {
		if len(editors) > 0 {
			found.Add(Supplier{schema.BySearchPath, folder, w.File(editors[0]).Mention("path")})
		} else if _, inPackage := w.Project.Locate([]string{filepath.Join(w.Project.Root, folder)}, "__init__"); !inPackage {
			at, _ := w.Project.Locate([]string{filepath.Join(w.Project.Root, folder)}, name)
			opening := infer.Opening{Kind: schema.OpenElsewhere}
			if at.Source != "" {
				opening.At = w.File(at.Source).At(syntax.None)
			}
			openings = append(openings, opening)
		}
	}
	if slices.Contains(editors, from.Path) {
		openings = append(openings, infer.Opening{Kind: schema.OpenSearchPath, At: from.Mention("path")})
	}
	if slices.Contains(w.ProjectIndex().Files(python.Dynamic, python.AddsImportHook), from.Path) {
		openings = append(openings, infer.Opening{Kind: schema.OpenImportSystem, At: from.Mention("meta_path")})
	}
	found.Add(e.registered(from, name), e.registeredByLibrary(from, name))
	if hook := library.Known().Hooks[name]; hook != "" && len(w.TopLevel(from, hook)) > 0 {
		found.Add(Supplier{Kind: schema.BySysModules, Source: hook})
	}
	if isProtobuf(name) {
		found.Add(Supplier{Kind: schema.ByBuild, Source: name})
	}
	return openings, found
}

// changesPath reports whether a package alters its own __path__, or hands its name to an importer.
func changesPath(f *world.File) bool {
	return f.Module.Own("__path__") != nil || slices.ContainsFunc([]string{"__path__.", "__path__[", "declare_namespace", "Importer(", "Finder("},
		func(text string) bool { return f.Mentions(text) })
}

func isProtobuf(name string) bool {
	return strings.HasSuffix(name, "_pb2") || strings.HasSuffix(name, "_pb2_grpc")
}

// isBuilt reports whether a build makes a module of this name: from Cython, C, Rust or protobuf, or to hold the version.
func isBuilt(p *world.Project, parent *world.Module, name string) bool {
	exists := func(dir string, names ...string) bool {
		return slices.ContainsFunc(names, func(each string) bool { return p.Exists(filepath.Join(dir, each)) })
	}
	return name == "_version" || isVersionFile(p, parent, name) || isProtobuf(name) || strings.HasPrefix(name, "_") && exists(p.Root, "Cargo.toml", "meson.build", "CMakeLists.txt") ||
		slices.ContainsFunc(parent.Dirs(), func(dir string) bool {
			return exists(dir, name+".pyx", name+".pyx.in", name+".pyx.tp", name+".c", name+".cpp", name+".py.in", name+".py.template", name+".py.example")
		})
}

// isVersionFile reports whether the project tells setuptools-scm, hatch-vcs or PDM to write the version to a module.
func isVersionFile(p *world.Project, parent *world.Module, name string) bool {
	file := strings.ReplaceAll(parent.Name, ".", "/") + "/" + name + ".py"
	for _, config := range []string{"pyproject.toml", "setup.py"} {
		text, _ := p.ReadText(filepath.Join(p.Root, config)) // a file that is absent says nothing
		for line := range strings.Lines(text) {
			if key, _, found := strings.Cut(line, file); found && slices.ContainsFunc([]string{"version-file", "version_file", "write_to"}, func(option string) bool { return strings.Contains(key, option) }) {
				return true
			}
		}
	}
	return false
}
