package resolve

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// Reasons why a module may exist though it was not found.
const (
	openNoEnvironment = "no environment"
	openSearchPath    = "changed sys.path"
	openElsewhere     = "module elsewhere in the project"
)

// Ways in which a module that was not found is supplied.
const (
	bySearchPath = "sys.path"
	bySysModules = "sys.modules"
	byBuild      = "build step"
)

func (o *observer) imports(statement syntax.ID) {
	f := o.file
	if f.Kind(statement) == syntax.Import {
		for _, alias := range f.Kids(statement) {
			o.module(alias)
		}
		return
	}
	sources := o.module(statement)
	for _, alias := range f.Kids(statement)[1:] {
		name := f.Text(f.Kid(alias, 0))
		// In a package's own __init__, this very import must not vouch for the name.
		provides := func(m *infer.Module) bool {
			if m.File() == f && len(f.Module.Stars) == 0 && m.Child(name) == nil && f.Module.Own(name) != nil && slices.Equal(f.Module.Own(name).Bindings, []syntax.ID{alias}) {
				return false
			}
			return o.e.World.ModuleHas(m, name)
		}
		if len(sources) > 0 && !slices.ContainsFunc(sources, provides) {
			o.fail("import", alias, name, func(q *inquiry) { q.lookIntoImportedName(alias, sources, name) })
		}
	}
}

// module follows the dotted name of an import, and returns the modules at its end.
func (o *observer) module(node syntax.ID) []*infer.Module {
	f := o.file
	from, idents, parts := o.world.ImportPath(f, node)
	parents, reached := o.world.Import(f, from, parts)
	switch {
	case reached == len(parts):
		return parents
	case len(parents) == 0 && parts[0] == "__main__":
	case len(parents) == 0:
		o.fail("package", idents[0], parts[0], func(q *inquiry) { q.lookIntoPackage(node, strings.Join(parts, ".")) })
	default:
		name := strings.TrimPrefix(parents[0].Name+"."+parts[reached], ".")
		o.fail("submodule", idents[reached], name, func(q *inquiry) { q.lookIntoSubmodule(node, parents, parts[reached]) })
	}
	return nil
}

func (q *inquiry) lookIntoImportedName(alias syntax.ID, sources []*infer.Module, name string) {
	f, world, owner := q.file, q.world, sources[0]
	q.Owner, q.Origin = owner.Name, string(owner.Origin)
	q.Installed = func() string { return hint.Version(f.Runtime, owner.Origin, owner.Name) }
	q.Advice = func() string { return adviceFor(world, f.Runtime, owner.Object(), name) }
	q.DidYouMean = func() string { return hint.Best(name, world.ModuleNames(owner)) }
	q.Attributes = func() string { return hint.List(name, world.ModuleNames(owner)) }
	q.ImportLine = func() string { return hint.ImportLine(world, f, name, "") }
	for _, source := range sources {
		q.open(q.e.Openings(source.Object(), name)...)
	}
	if q.outOfReach() {
		return
	}
	for _, source := range sources {
		q.suppliers = append(q.suppliers, q.e.Suppliers(f, source.Object(), name)...)
		q.addMissingChild(source, name)
	}
	q.askSpelling(name)
	q.findGuards(alias, syntax.None, name)
}

func (q *inquiry) lookIntoSubmodule(node syntax.ID, parents []*infer.Module, name string) {
	f, owner := q.file, parents[0]
	q.Owner, q.Origin = owner.Name, string(owner.Origin)
	q.Installed = func() string { return hint.Version(f.Runtime, owner.Origin, owner.Name) }
	q.Advice = func() string { return hint.InOtherPythons(f.Runtime, owner.Name+"."+name, "") }
	q.DidYouMean = func() string { return hint.Best(name, owner.ChildNames()) }
	q.Attributes = func() string { return hint.List(name, owner.ChildNames()) }
	for _, parent := range parents {
		q.addMissingChild(parent, name)
		if source := parent.File(); source == nil && !parent.IsNamespace() || source != nil && source.Stub && source.Origin != infer.InStdlib && q.e.World.ModuleHas(parent, name) {
			q.open(infer.OpenCompiled)
		}
	}
	q.findGuards(node, syntax.None, name)
	if len(q.openings) > 0 {
		// Such a module's name is spelt nowhere as a rule, so its absence shows nothing.
		q.dropped = true
	}
}

// addMissingChild records what could give a package a submodule that has no file.
func (q *inquiry) addMissingChild(parent *infer.Module, name string) {
	dotted := strings.TrimPrefix(parent.Name+"."+name, ".")
	if parent.IsNamespace() {
		q.addDependencies(dotted, parent.Origin == infer.Installed)
	}
	if parent.Origin == infer.InProject && isBuilt(parent, name, q.project.Root) {
		q.suppliers = append(q.suppliers, infer.Supplier{How: byBuild, Source: parent.Name})
	}
	files := q.world.ProjectFilesWith(python.Dynamic, python.ChangesSysModules)
	for _, f := range files {
		if registers(f, dotted, false) {
			q.suppliers = append(q.suppliers, infer.Supplier{How: bySysModules, Source: f.Name})
		}
	}
	ancestors, parts := []*infer.Module{parent}, strings.Split(parent.Name, ".")
	for i := 1; i < len(parts); i++ {
		above, _ := q.world.Import(q.file, nil, parts[:i])
		ancestors = append(ancestors, above...)
	}
	for _, ancestor := range ancestors {
		for _, f := range ancestor.Files() {
			switch {
			case f.File == nil:
				q.open(infer.OpenUnparsed)
			case registers(f, dotted, true) || ancestor == parent && changesPath(f):
				q.open(infer.OpenImportSystem)
			}
		}
	}
}

// registers reports whether a file puts a module of this name into sys.modules; with loosely, whether it may.
func registers(f *infer.File, dotted string, loosely bool) bool {
	for i := range f.Nodes {
		node := syntax.ID(i)
		if f.Kind(node) != syntax.Attribute {
			continue
		}
		feature, key := python.ImportSystemChange(f.Tree, node), f.Kid(f.Parent(node), 1)
		if feature == python.AddsImportHook && loosely {
			return true
		}
		if feature != python.ChangesSysModules || f.Text(key) == "__name__" {
			continue
		}
		if f.Kind(f.Parent(node)) != syntax.Subscript {
			key = f.Kid(f.Parent(f.Parent(node)), 1)
		}
		if pattern := python.NamePattern(f.Tree, key); python.Matches(pattern, dotted) && (loosely || strings.Trim(pattern, "*.") != "") {
			return true
		}
	}
	return false
}

// changesPath reports whether a package alters its own __path__, or hands its name to an importer.
func changesPath(f *infer.File) bool {
	return f.Module.Own("__path__") != nil || slices.ContainsFunc([]string{"__path__.", "__path__[", "declare_namespace", "Importer(", "Finder("},
		func(text string) bool { return strings.Contains(f.Source, text) })
}

// isBuilt reports whether a build makes a module of this name: from Cython, C, Rust or protobuf, or to hold the version.
func isBuilt(parent *infer.Module, name, root string) bool {
	if name == "_version" || strings.HasSuffix(name, "_pb2") || strings.HasSuffix(name, "_pb2_grpc") {
		return true
	}
	exists := func(dir string, names ...string) bool {
		return slices.ContainsFunc(names, func(each string) bool {
			_, err := os.Stat(filepath.Join(dir, each))
			return err == nil
		})
	}
	return strings.HasPrefix(name, "_") && exists(root, "Cargo.toml", "meson.build", "CMakeLists.txt") ||
		slices.ContainsFunc(parent.Dirs(), func(dir string) bool {
			return exists(dir, name+".pyx", name+".pyx.in", name+".pyx.tp", name+".c", name+".cpp", name+".py.in", name+".py.template", name+".py.example")
		})
}

func (q *inquiry) lookIntoPackage(node syntax.ID, dotted string) {
	f, name := q.file, q.Name
	index := q.world.ProjectIndex()
	editsPath := index.Has(python.Dynamic, python.ChangesSysPath)
	for _, folder := range q.modules()[name] {
		if editsPath {
			q.suppliers = append(q.suppliers, infer.Supplier{How: bySearchPath, Source: folder})
		} else if _, inPackage := q.project.Locate([]string{filepath.Join(q.project.Root, folder)}, "__init__"); !inPackage {
			q.open(openElsewhere)
		}
	}
	if slices.Contains(index.Files(python.Dynamic, python.ChangesSysPath), f.Path) {
		q.open(openSearchPath)
	}
	for _, other := range q.world.ProjectFilesWith(python.Dynamic, python.ChangesSysModules) {
		if registers(other, name, false) {
			q.suppliers = append(q.suppliers, infer.Supplier{How: bySysModules, Source: other.Name})
		}
	}
	if hook := infer.StartUpHook(name); hook != "" && len(q.world.TopLevel(f, hook)) > 0 {
		q.suppliers = append(q.suppliers, infer.Supplier{How: bySysModules, Source: hook})
	}
	if strings.HasSuffix(name, "_pb2") || strings.HasSuffix(name, "_pb2_grpc") {
		q.suppliers = append(q.suppliers, infer.Supplier{How: byBuild, Source: name})
	}
	q.addDependencies(dotted, true)
	q.findGuards(node, syntax.None, name)
	world := q.world
	q.Advice = func() string { return hint.InOtherPythons(f.Runtime, name, "") }
	q.DidYouMean = func() string {
		names := append(world.Project.ModulesIn(f.Context.Roots), stdlib.Submodules("", f.Runtime.Minor)...)
		if f.Runtime.Env != nil {
			names = append(names, world.Project.ModulesIn(f.Runtime.Env.SitePaths)...)
		}
		return hint.Best(name, names)
	}
}

// addDependencies lists the distributions that could provide a module but are not installed.
// Without anyOf, it lists only those known to provide it.
func (q *inquiry) addDependencies(dotted string, anyOf bool) {
	if q.file.Runtime.Env == nil && (anyOf || !strings.Contains(q.Owner, ".") && len(q.modules()[q.Owner]) == 0) {
		q.open(openNoEnvironment)
	}
	trusted := q.project.TrustsDeclared()
	declared := q.project.Declared(q.file.Path, q.file.Source)
	for _, dependency := range declared.All {
		provides := slices.ContainsFunc(dependency.Imports, func(name string) bool {
			return strings.HasPrefix(dotted+".", name+".") || strings.HasPrefix(name, dotted+".")
		})
		if !dependency.Installed && (provides || anyOf) {
			late := !q.project.WasDeclared(dependency.Name)
			q.dependencies = append(q.dependencies, schema.Dependency{
				Name: dependency.Name, Provides: provides, Trusted: trusted && !late, DeclaredLate: late, ImportsKnown: dependency.ImportsKnown,
			})
		}
	}
	if declared.Incomplete && anyOf && q.project.WasDeclared(project.UnknownDependency) {
		q.dependencies = append(q.dependencies, schema.Dependency{Name: project.UnknownDependency, Trusted: trusted})
	}
}

// modulesByName maps the name of each module and folder of the project to the folders that hold one so named.
func (p *Program) modulesByName() map[string][]string {
	folders, seen := map[string][]string{}, map[string]bool{}
	for _, file := range p.project.Files() {
		for entry := strings.TrimSuffix(file.Rel, path.Ext(file.Rel)); entry != "." && entry != "/" && !seen[entry]; entry = path.Dir(entry) {
			seen[entry] = true
			folders[path.Base(entry)] = append(folders[path.Base(entry)], path.Dir(entry))
		}
	}
	return folders
}
