package tables

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (l lister) imports() []schema.Import {
	var rows []schema.Import
	for i := range l.Nodes {
		node := syntax.ID(i)
		switch {
		case l.Kind(node) == syntax.Alias && l.Kind(l.Parent(node)) == syntax.Import:
			rows = append(rows, l.importRow(node, node, ""))
		case l.Kind(node) == syntax.Alias:
			rows = append(rows, l.importRow(l.Parent(node), node, l.Text(l.Kid(node, 0))))
		case l.Kind(node) == syntax.ImportFrom && l.Has(node, syntax.FlagStar):
			rows = append(rows, l.importRow(node, node, "*"))
		}
	}
	return rows
}

// moduleName returns the absolute name of what an Alias of `import`, or a `from` statement, names.
func (l lister) moduleName(source syntax.ID) string {
	from, _, parts := l.world.ImportPath(l.File, source)
	if from != nil && from[0].Name != "" {
		parts = append([]string{from[0].Name}, parts...)
	}
	return strings.Join(parts, ".")
}

func (l lister) importRow(source, at syntax.ID, name string) schema.Import {
	row := schema.Import{File: l.rel, Module: l.moduleName(source), Name: name}
	row.EndLine, row.EndCol = l.end(at)
	if row.Line, row.Col = l.Position(l.Nodes[at].Start); name != "*" {
		row.Alias = l.Text(l.Kid(at, 1))
	}
	if modules := l.world.Sources(l.File, source); len(modules) > 0 {
		module := modules[0]
		if name != "" && name != "*" && module.Child(name) != nil {
			module = module.Child(name)
		}
		if row.Origin = module.Origin; module.Origin == schema.InProject && module.File() != nil {
			target, _ := filepath.Rel(l.world.Project.Root, module.File().Path)
			row.Target = filepath.ToSlash(target)
		}
	}
	return row
}

// scopeName returns the qualified name of the def, class or module around a node.
func (l lister) scopeName(node syntax.ID) string {
	scope := l.ScopeAt(node)
	for l.Kind(scope.Node) == syntax.Lambda || scope.Kind > python.FunctionScope {
		scope = scope.Parent
	}
	return l.Qualname(scope)
}

func (l lister) refs() []schema.Ref {
	var rows []schema.Ref
	for i := range l.Nodes {
		node := syntax.ID(i)
		if kind := l.Kind(node); kind != syntax.Name && kind != syntax.Attribute || !python.IsRead(l.Tree, node) {
			continue
		}
		name := python.NameNode(l.Tree, node)
		row := schema.Ref{File: l.rel, Kind: schema.RefName, Name: l.Text(name), IsCall: python.IsCallee(l.Tree, node)}
		if name != node {
			row.Kind = schema.RefAttribute
			row.Receiver, row.Target = l.attributeTarget(node)
		} else if symbol := l.ScopeAt(node).Lookup(l.Spelling(node)); symbol != nil && IsLocalVariable(l.File, symbol) {
			continue
		} else {
			row.Target = l.nameTarget(node)
		}
		row.Scope = l.scopeName(node)
		row.Line, row.Col = l.start(name)
		row.EndLine, row.EndCol = l.end(name)
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b schema.Ref) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
	return rows
}

// IsLocalVariable reports whether a symbol is a function's own, and is no definition or import.
func IsLocalVariable(f *world.File, symbol *python.Symbol) bool {
	return symbol.Scope.Kind >= python.FunctionScope && !slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool {
		kind := f.Kind(binding)
		return kind == syntax.FunctionDef || kind == syntax.ClassDef || kind == syntax.Alias
	})
}

// definedName returns the qualified name of the first definition behind a name or a module's attribute, or "".
func (l lister) definedName(node syntax.ID) string {
	if value := l.e.Value(l.File, node); value.Kind == types.ModuleObject {
		return value.Module.Name
	}
	for _, place := range l.e.Modules.Definitions(l.File, node) {
		f, name := place.File, place.Node
		if f.Kind(name) == syntax.Alias {
			continue
		}
		if f.Kind(name) != syntax.Name {
			name = f.Kid(name, 0)
		}
		return f.Qualname(f.ScopeAt(place.Node)) + "." + f.Text(name)
	}
	return ""
}

func (l lister) nameTarget(node syntax.ID) string {
	scope, name := l.ScopeAt(node), l.Spelling(node)
	switch target, symbol := l.definedName(node), scope.Lookup(name); {
	case target != "" && symbol != nil && len(symbol.Bindings) > 0 && l.isFromStdlib(symbol.Bindings[0]):
		return l.importName(node)
	case target != "" || symbol != nil:
		return target
	default:
		return l.e.World.Provides(l.File, scope, name, true)
	}
}

func (l lister) isFromStdlib(binding syntax.ID) bool {
	if l.Kind(binding) != syntax.Alias || l.Kind(l.Parent(binding)) != syntax.ImportFrom {
		return false
	}
	sources := l.world.Sources(l.File, l.Parent(binding))
	return len(sources) > 0 && sources[0].Origin == schema.InStdlib
}

func (l lister) attributeTarget(node syntax.ID) (receiver, target string) {
	name := l.Spelling(l.Kid(node, 1))
	for _, each := range l.e.Members.Receivers(l.e.Value(l.File, l.Kid(node, 0))) {
		if !each.IsKnown() {
			continue
		}
		described := each.Describe()
		if each.Class != nil {
			described = each.Class.Qualname
		}
		if each.Kind == types.ModuleObject && l.e.Members.Has(each, name) {
			// The standard library is known by the names that it is imported by, not by where it keeps things.
			if each.Module.Origin == schema.InStdlib {
				return described, described + "." + name
			}
			return described, cmp.Or(l.definedName(node), described+"."+name)
		}
		if owner := l.e.Classes.Owner(each, name); owner != nil {
			return described, owner.Qualname + "." + name
		}
		receiver = cmp.Or(receiver, described)
	}
	return receiver, ""
}
