package graph

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// target is a definition that an edge ends at.
type target struct {
	qualname string
	// file is "" outside the project.
	file string
	form form
	// undefined is set where no statement defines the name, as for a generated member.
	undefined bool
	// module is set with formModule.
	module *world.Module
}

type form uint8

const (
	// formOther is a class, or anything else that is known only by its name.
	formOther form = iota
	// formFunction is a def, or anything of the standard library: a call of it runs no other code that can be seen.
	formFunction
	formVariable
	formModule
	// formUnread is a name in code that cannot be read, known only by how it is imported.
	formUnread
)

func addTarget(targets []target, more target) []target {
	if slices.ContainsFunc(targets, func(t target) bool { return t.qualname == more.qualname && t.file == more.file }) {
		return targets
	}
	return append(targets, more)
}

// tracer follows names through imports to their definitions.
type tracer struct {
	*Graph
	e *infer.Evaluator
	// seen holds the symbols met on the way from one name, which ends import cycles.
	seen []*python.Symbol
}

func symbolName(f *world.File, symbol *python.Symbol) string {
	if symbol.Scope.Qualname == "" {
		return f.Name + "." + symbol.Name
	}
	return f.Name + "." + symbol.Scope.Qualname + "." + symbol.Name
}

// definitionName returns the name under which symbols lists a def or class.
func definitionName(f *world.File, definition syntax.ID) string {
	outer := f.File.ScopeOf(definition).Outer() // its body is not read
	name := outer.Mangle(f.Text(f.Kid(definition, 0)))
	if symbol := outer.Lookup(name); symbol != nil {
		return symbolName(f, symbol)
	}
	return f.Qualname(outer) + "." + name
}

func (t *tracer) defined(f *world.File, qualname string, form form) target {
	if f.Origin != schema.InProject {
		return target{qualname: qualname, form: form}
	}
	return target{qualname: qualname, file: t.world.Project.Rel(f.Path), form: form}
}

func (t *tracer) ofSymbol(found []target, f *world.File, symbol *python.Symbol) []target {
	if slices.Contains(t.seen, symbol) {
		return found
	}
	t.seen = append(t.seen, symbol)
	for _, binding := range symbol.Bindings {
		switch kind := f.Kind(binding); {
		case kind == syntax.Alias:
			found = t.ofImport(found, f, binding)
		case kind == syntax.FunctionDef:
			found = addTarget(found, t.defined(f, symbolName(f, symbol), formFunction))
		case kind == syntax.ClassDef:
			found = addTarget(found, t.defined(f, symbolName(f, symbol), formOther))
		case kind == syntax.Name && symbol.Scope.Kind <= python.ClassScope:
			found = addTarget(found, t.defined(f, symbolName(f, symbol), formVariable))
		}
	}
	return found
}

func (t *tracer) ofImport(found []target, f *world.File, alias syntax.ID) []target {
	statement := f.Parent(alias)
	if f.Kind(statement) == syntax.Import {
		modules, name := t.world.Sources(f, alias), python.DottedName(f.Tree, f.Kid(alias, 0))
		if f.Kid(alias, 1) == syntax.None {
			name = python.BoundName(f.Tree, alias)
			modules = t.world.TopLevel(f, name)
		}
		if len(modules) == 0 {
			return addTarget(found, target{qualname: name, form: formUnread})
		}
		for _, module := range modules {
			found = addTarget(found, t.ofModule(module))
		}
		return found
	}
	name, sources := f.Text(f.Kid(alias, 0)), t.world.Sources(f, statement)
	if len(sources) == 0 {
		return addTarget(found, target{qualname: strings.Join(append(t.importedParts(f, statement), name), "."), form: formUnread})
	}
	for _, source := range sources {
		if child := source.Child(name); child != nil && source.File() == f {
			found = addTarget(found, t.ofModule(child))
		} else {
			found = t.ofGlobal(found, source, name)
		}
	}
	return found
}

// importedParts returns the absolute name that an Alias of `import`, or a `from` statement, spells.
func (g *Graph) importedParts(f *world.File, node syntax.ID) []string {
	from, _, parts := g.world.ImportPath(f, node)
	if len(from) > 0 && from[0].Name != "" {
		return append(strings.Split(from[0].Name, "."), parts...)
	}
	return parts
}

func (t *tracer) ofModule(module *world.Module) target {
	found := target{qualname: module.Name, form: formModule, module: module}
	if module.Origin == schema.InProject && module.File() != nil {
		found.file = t.world.Project.Rel(module.File().Path)
	}
	return found
}

func (t *tracer) ofGlobal(found []target, module *world.Module, name string) []target {
	// The standard library is known by the names that it is imported by, not by where it keeps things.
	if module.Origin == schema.InStdlib && module.Child(name) == nil {
		return addTarget(found, target{qualname: module.Name + "." + name, form: formFunction})
	}
	var f *world.File
	if module.Origin != schema.InStdlib {
		f = module.File()
	}
	if f != nil && f.File != nil {
		if symbol := f.Module.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
			return t.ofSymbol(found, f, symbol)
		}
		if source := t.e.World.StarSource(f, name); source != nil && len(t.seen) < longestTrace {
			t.seen = append(t.seen, nil)
			return t.ofGlobal(found, source, name)
		}
	}
	if child := module.Child(name); child != nil {
		return addTarget(found, t.ofModule(child))
	}
	unspelt := target{qualname: module.Name + "." + name, file: t.ofModule(module).file, undefined: true}
	if f == nil {
		unspelt.form = formUnread
	}
	return addTarget(found, unspelt)
}

// longestTrace ends a cycle of star imports.
const longestTrace = 100

// ofMember returns what a class defines under a name.
func (t *tracer) ofMember(found []target, owner *world.Class, name string) []target {
	if member := owner.Own()[name]; member != nil && member.Symbol != nil && owner.File.Origin != schema.InStdlib {
		return t.ofSymbol(found, owner.File, member.Symbol)
	}
	each := t.defined(owner.File, owner.Qualname+"."+name, formVariable)
	each.undefined = owner.Own()[name] == nil || owner.Scope == nil
	if owner.File.Origin == schema.InStdlib {
		each.form = formFunction
	}
	return addTarget(found, each)
}

// ofValue adds the functions and classes that a variable may hold.
func (t *tracer) ofValue(found []target, value *types.Type) []target {
	for _, each := range value.Alternatives() {
		switch {
		case each.Kind == types.FunctionObject && each.Func.File.Kind(each.Func.Node) == syntax.FunctionDef:
			f := each.Func.File
			found = addTarget(found, t.defined(f, definitionName(f, each.Func.Node), formFunction))
		case each.Kind == types.ClassObject && each.Class != nil && !each.Class.IsGap():
			class := t.defined(each.Class.File, each.Class.Qualname, formOther)
			class.undefined = each.Class.Scope == nil
			found = addTarget(found, class)
		}
	}
	return found
}

// Definitions returns the qualified names that edges use for a dotted name as code would spell it:
// through a re-export, or through a class that inherits it.
func (g *Graph) Definitions(dotted string) (qualnames []string) {
	parts := strings.Split(dotted, ".")
	files := tables.Included(g.world)
	start := slices.IndexFunc(files, func(file project.File) bool { return g.parsed(file) != nil })
	if start < 0 || slices.Contains(parts, "") || strings.ContainsAny(dotted, "/\\\x00") {
		return nil
	}
	t := &tracer{Graph: g, e: infer.New(g.world)}
	modules, reached := g.world.Import(g.parsed(files[start]), nil, parts[:len(parts)-1])
	if reached == 0 {
		return nil
	}
	value, last := types.OfModules(modules), parts[len(parts)-1]
	for _, part := range parts[reached : len(parts)-1] {
		value = t.e.Members.Attribute(value, part)
	}
	var found []target
	for _, receiver := range value.Alternatives() {
		if receiver.Kind == types.ModuleObject && t.e.World.ModuleHas(receiver.Module, last) {
			found = t.ofGlobal(found, receiver.Module, last)
		} else if owner := t.e.Classes.Owner(receiver, last); owner != nil {
			found = t.ofMember(found, owner, last)
		}
	}
	for _, each := range found {
		qualnames = append(qualnames, each.qualname)
	}
	return qualnames
}
