package tables

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// mention is a distribution as one file sees it: declared for the file, or imported by it on a line.
type mention struct {
	project.Dependency
	env  *world.Env
	file string
	line int
}

func (q *Code) distributions() ([]schema.Distribution, error) {
	mentions, err := listAll(q, lister.mentions)
	if err != nil {
		return nil, err
	}
	root := lister{File: q.world.EmptyFile(), world: q.world}
	byName, lastImporter := map[string]*schema.Distribution{}, map[string]string{}
	for _, m := range append(root.mentions(), mentions...) {
		row := byName[m.Name]
		if row == nil {
			row = &schema.Distribution{Name: m.Name}
			byName[m.Name] = row
		}
		if row.ImportNames == "" || m.Installed && !row.Installed {
			row.Installed, row.ImportNames = m.Installed, hint.JSON(m.Imports)
			if m.env != nil {
				installed, _ := m.env.Distribution(m.Name)
				row.Version = installed.Version
			}
		}
		if row.Manifest == "" {
			row.Manifest, row.DeclaredAs = m.Manifest, m.Spelled
		}
		if m.file != "" && lastImporter[m.Name] != m.file {
			lastImporter[m.Name] = m.file
			if row.Importers++; row.Importers == 1 {
				p := q.world.Project
				row.FirstImport = p.Notebook(filepath.Join(p.Root, m.file)).Place(m.line).Describe(m.file, m.line)
			}
		}
	}
	var rows []schema.Distribution
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		rows = append(rows, *byName[name])
	}
	return rows, nil
}

func (l lister) mentions() []mention {
	declared := l.world.Project.Declared(l.Path, l.Source()).All
	var found []mention
	for _, dependency := range declared {
		found = append(found, mention{Dependency: dependency, env: l.Runtime.Env})
	}
	add := func(dotted string, at syntax.ID) {
		for _, dependency := range l.providers(dotted, declared) {
			found = append(found, mention{dependency, l.Runtime.Env, l.rel, l.lineOf(at)})
		}
	}
	for i := range l.Nodes {
		node := syntax.ID(i)
		statement := l.Parent(node)
		switch kind := l.Kind(node); {
		case kind == syntax.Alias && l.Kind(statement) == syntax.Import:
			add(python.DottedName(l.Tree, l.Kid(node, 0)), node)
		case kind == syntax.Alias && l.Op(statement) == 0:
			add(python.DottedName(l.Tree, l.Kid(statement, 0))+"."+l.Text(l.Kid(node, 0)), statement)
		case kind == syntax.ImportFrom && l.Op(node) == 0 && l.Has(node, syntax.FlagStar):
			add(python.DottedName(l.Tree, l.Kid(node, 0)), node)
		}
	}
	return found
}

// providers returns the distributions that an absolute import uses: none for the project's own
// modules and for those of any Python's standard library.
func (l lister) providers(dotted string, declared []project.Dependency) []project.Dependency {
	top, _, _ := strings.Cut(dotted, ".")
	modules := l.world.TopLevel(l.File, top)
	installed := slices.ContainsFunc(modules, func(m *world.Module) bool { return m.Origin == schema.Installed })
	if !installed && slices.ContainsFunc(modules, func(m *world.Module) bool { return !m.IsNamespace() }) {
		return nil
	}
	var found []project.Dependency
	for _, dependency := range declared {
		if slices.ContainsFunc(dependency.Imports, func(name string) bool {
			return strings.HasPrefix(dotted+".", name+".") || strings.HasPrefix(name, dotted+".")
		}) {
			found = append(found, dependency)
		}
	}
	// A package of stubs, or one that is absent, does not account for a module that is installed.
	isReal := func(d project.Dependency) bool {
		return d.Installed && !strings.HasPrefix(d.Name, "types-") && !strings.HasSuffix(d.Name, "-stubs")
	}
	if installed && !slices.ContainsFunc(found, isReal) {
		if owner, ok := l.Runtime.Env.Owner(top); ok && (len(found) == 0 || !modules[0].IsNamespace()) {
			return append(found, project.Dependency{Name: owner.Name, Installed: true, Imports: owner.Imports})
		}
	}
	_, _, standard := stdlib.Versions(top, "")
	if len(found) > 0 || !installed && (len(modules) > 0 || top == "__main__" || standard && !stdlib.IsStubOnly(top)) {
		return found
	}
	return []project.Dependency{{Name: top, Installed: installed, Imports: []string{top}}}
}

func (q *Code) apiCounts(distributions []schema.Distribution) (schema.Rows, error) {
	root := q.world.EmptyFile()
	rows, err := workers.Map(q.world.Workers, len(distributions), func(i int) string { return distributions[i].Name }, func(i int) []schema.APICount {
		if d := distributions[i]; d.Installed {
			return []schema.APICount{{Dependency: d.Name, APIs: len(q.PackageAPIs(root, d.Name))}}
		}
		return nil
	})
	return schema.RowsOf(schema.APICounts, slices.Concat(rows...)), err
}

// PackageAPIs takes the name of an installed distribution, or else of a module.
func (q *Code) PackageAPIs(root *world.File, name string) []schema.PackageAPI {
	imports := []string{name}
	if env := root.Runtime.Env; env != nil && !stdlib.HasModule(name, root.Runtime.Minor) {
		if distribution, ok := env.Distribution(name); ok {
			imports = distribution.Imports
		}
	}
	var names []string
	list := func(m *world.Module) {
		for _, member := range q.world.ModuleNames(m) {
			if isPublic(member) {
				names = append(names, m.Name+"."+member)
			}
		}
	}
	for _, dotted := range imports {
		parts, ok := python.SplitDotted(dotted)
		if !ok || len(imports) > 1 && !isPublic(dotted) {
			continue
		}
		if modules, reached := q.world.Import(root, nil, parts); reached == len(parts) {
			list(modules[0])
			for _, childName := range modules[0].ChildNames() {
				if child := modules[0].Child(childName); child != nil && isPublic(childName) {
					list(child)
				}
			}
		}
	}
	slices.Sort(names)
	var rows []schema.PackageAPI
	for _, each := range slices.Compact(names) {
		rows = append(rows, schema.PackageAPI{Qualname: each})
	}
	return rows
}

func isPublic(name string) bool { return !strings.HasPrefix(name, "_") }
