package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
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
		provides := func(m *world.Module) bool {
			if m.File() == f && len(f.Module.Stars) == 0 && m.Child(name) == nil && f.Module.Own(name) != nil && slices.Equal(f.Module.Own(name).Bindings, []syntax.ID{alias}) {
				return false
			}
			return o.e.World.ModuleHas(m, name)
		}
		switch i := slices.IndexFunc(sources, provides); {
		case i >= 0 && o.importedTooEarly(schema.MissImport, alias, sources, name):
		case i >= 0:
			o.traceMember(schema.MissImport, alias, types.OfModule(sources[i]), name)
		case len(sources) > 0:
			o.fail(schema.MissImport, alias, name, func(q *inquiry) { q.lookIntoImportedName(alias, sources, name) })
		case o.traces(alias):
			o.trace(schema.MissImport, alias, name, f.At(statement), Reference{Unknown: "its module was not found"})
		}
	}
}

// module follows the dotted name of an import, and returns the modules at its end.
func (o *observer) module(node syntax.ID) []*world.Module {
	f := o.file
	from, idents, parts := o.world.ImportPath(f, node)
	parents, reached := o.world.Import(f, from, parts)
	switch {
	case reached == len(parts):
		if len(idents) > 0 && o.traces(idents[0]) {
			o.trace(schema.MissPackage, idents[0], strings.Join(parts, "."), parents[0].File().At(syntax.None), Reference{Target: parents[0].Name})
		}
		return parents
	case len(parents) == 0 && parts[0] == "__main__":
	case len(parents) == 0:
		o.fail(schema.MissPackage, idents[0], parts[0], func(q *inquiry) { q.lookIntoPackage(node, strings.Join(parts, ".")) })
	default:
		name := strings.TrimPrefix(parents[0].Name+"."+parts[reached], ".")
		o.fail(schema.MissSubmodule, idents[reached], name, func(q *inquiry) { q.lookIntoSubmodule(node, parents, parts[reached]) })
	}
	return nil
}

func (q *inquiry) lookIntoImportedName(alias syntax.ID, sources []*world.Module, name string) {
	f, w, owner := q.file, q.world, sources[0]
	q.Owner, q.Origin = owner.Name, owner.Origin
	q.Installed = func() string { return hint.Version(f.Runtime, owner.Origin, owner.Name) }
	q.Advice = func() string { return adviceFor(w, f.Runtime, types.OfModule(owner), name) }
	q.DidYouMean = func() string { return hint.Best(name, w.ModuleNames(owner)) }
	q.Attributes = func() string { return hint.List(name, w.ModuleNames(owner)) }
	q.ImportLine = func() string { return hint.ImportLine(w, f, name, "", true) }
	for _, source := range sources {
		q.open(q.e.Dynamic.Openings(types.OfModule(source), name)...)
	}
	if q.settled {
		return
	}
	for _, source := range sources {
		q.supply(supply.With(q.e).Members(f, types.OfModule(source), name)...)
		q.addMissingChild(source, name)
	}
	q.askSpelling(name)
	q.findGuards(alias, syntax.None, name)
}

func (q *inquiry) lookIntoSubmodule(node syntax.ID, parents []*world.Module, name string) {
	f, owner := q.file, parents[0]
	q.Owner, q.Origin = owner.Name, owner.Origin
	q.Installed = func() string { return hint.Version(f.Runtime, owner.Origin, owner.Name) }
	q.Advice = func() string { return hint.InOtherPythons(f.Runtime, owner.Name+"."+name, "") }
	q.DidYouMean = func() string { return hint.Best(name, owner.ChildNames()) }
	q.Attributes = func() string { return hint.List(name, owner.ChildNames()) }
	for _, parent := range parents {
		q.addMissingChild(parent, name)
		if source := parent.File(); source == nil && !parent.IsNamespace() || source != nil && source.Stub && source.Origin != schema.InStdlib && q.e.World.ModuleHas(parent, name) {
			q.openAt(schema.OpenCompiled, source.At(syntax.None))
		}
	}
	q.findGuards(node, syntax.None, name)
}

// addMissingChild records what could give a package a submodule that has no file.
func (q *inquiry) addMissingChild(parent *world.Module, name string) {
	dotted := strings.TrimPrefix(parent.Name+"."+name, ".")
	if parent.IsNamespace() {
		q.addDependencies(dotted, parent.Origin == schema.Installed)
	} else if q.world.SharesName(q.file, parent) {
		q.addDependencies(dotted, false)
	}
	openings, suppliers := supply.With(q.e).Submodule(q.file, parent, name)
	q.open(openings...)
	q.supply(suppliers...)
}

func (q *inquiry) lookIntoPackage(node syntax.ID, dotted string) {
	f, name := q.file, q.Name
	openings, suppliers := supply.With(q.e).Package(f, name)
	q.open(openings...)
	q.supply(suppliers...)
	q.addDependencies(dotted, true)
	q.findGuards(node, syntax.None, name)
	w := q.world
	q.Advice = func() string { return hint.InOtherPythons(f.Runtime, name, "") }
	q.DidYouMean = func() string { return hint.BestPackage(name, w.TopLevelNames(f)) }
}

// addDependencies lists the distributions that could provide a module but are not installed.
// Without anyOf, it lists only those known to provide it.
func (q *inquiry) addDependencies(dotted string, anyOf bool) {
	if q.file.Runtime.Env == nil && (anyOf || !strings.Contains(q.Owner, ".") && len(q.world.Project.FoldersWith(q.Owner)) == 0) {
		q.openAt(schema.OpenNoEnvironment, world.Place{})
	}
	trusted := q.world.Project.TrustsDeclared()
	declared := q.world.Project.DeclaredFor(q.file)
	for _, dependency := range declared.All {
		provides := slices.ContainsFunc(dependency.Imports, func(name string) bool {
			return strings.HasPrefix(dotted+".", name+".") || strings.HasPrefix(name, dotted+".")
		})
		if !dependency.Installed && (provides || anyOf) {
			late := !q.world.Project.WasDeclared(dependency.Name)
			q.dependencies = append(q.dependencies, schema.Dependency{
				Name: dependency.Name, File: dependency.Manifest, Provides: provides, Trusted: trusted && !late, DeclaredLate: late, ImportsKnown: dependency.ImportsKnown,
			})
		}
	}
	// The one that is known to provide it is the best witness.
	if i := slices.IndexFunc(q.dependencies, func(d schema.Dependency) bool { return d.Provides }); i > 0 {
		q.dependencies[0], q.dependencies[i] = q.dependencies[i], q.dependencies[0]
	}
	if declared.Incomplete && anyOf && q.world.Project.WasDeclared(project.UnknownDependency) {
		q.dependencies = append(q.dependencies, schema.Dependency{Name: project.UnknownDependency, Trusted: trusted})
	}
}
