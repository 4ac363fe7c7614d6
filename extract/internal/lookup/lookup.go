// Package lookup follows a dotted name that stands in no file, for check-api and check-symbol.
package lookup

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hc/hc/extract/internal/check"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// Result holds a row for each place from which a name may start, and the helper tables of the misses.
type Result struct {
	Starts []schema.Lookup
	check.Tables
}

// finder finds the places from which a name may start. A trail follows it from there.
type finder struct {
	world  *world.World
	misses *check.Tables
}

// API follows a name as a file at the root would, after importing its module.
func API(w *world.World, dotted string) *Result {
	result := &Result{}
	result.Starts = finder{w, &result.Tables}.api(dotted)
	return result
}

// Symbol follows a name as the file rel sees it; without one, from the modules and definitions that are so named.
func Symbol(w *world.World, dotted, rel string) (result *Result, err error) {
	result = &Result{}
	result.Starts, err = finder{w, &result.Tables}.symbol(dotted, rel)
	return result, err
}

func (q finder) add(miss *check.Miss) (id int) {
	q.misses.Add(miss)
	return miss.ID
}

func (q finder) api(dotted string) []schema.Lookup {
	parts, ok := python.SplitDotted(dotted)
	if !ok {
		return []schema.Lookup{{}}
	}
	root := q.world.EmptyFile()
	var rows []schema.Lookup
	if root.Runtime.HasBuiltin(parts[0]) {
		rows = append(rows, q.trail(root, q.builtins(root), "").follow(parts))
	}
	if modules := q.world.TopLevel(root, parts[0]); len(modules) > 0 {
		rows = append(rows, q.trail(root, types.OfModules(modules), parts[0]).follow(parts[1:]))
	}
	if rows == nil {
		rows = append(q.inProjectModules(parts), q.absentPackage(root, parts))
	}
	return rows
}

func (q finder) builtins(from *world.File) *types.Type {
	return types.OfModules(slices.DeleteFunc(slices.Clone(q.world.TopLevel(from, "builtins")), func(m *world.Module) bool { return m.Origin != schema.InStdlib }))
}

func (q finder) absentPackage(root *world.File, parts []string) schema.Lookup {
	miss := check.Package(q.world, root, parts)
	return schema.Lookup{MissID: q.add(miss), Advice: miss.Advice, Suggestions: func() string {
		names := slices.Concat(q.world.Project.ModulesIn(root.Context.Roots), stdlib.Submodules("", root.Runtime.Minor), q.world.BuiltinNames(root.Runtime))
		if root.Runtime.Env != nil {
			names = append(names, q.world.Project.ModulesIn(root.Runtime.Env.SitePaths)...)
		}
		return nearNames("", parts[0], names)
	}}
}

func (q finder) symbol(dotted, rel string) ([]schema.Lookup, error) {
	files := q.world.Project.Files()
	at := slices.IndexFunc(files, func(file project.File) bool { return file.Rel == rel })
	switch {
	case rel != "" && at < 0:
		return nil, fmt.Errorf("File not found: %s", rel) //nolint:staticcheck // HonestCode's words
	case rel != "" && files[at].Problem != "":
		return nil, fmt.Errorf("cannot read file: %s", rel)
	}
	parts, ok := python.SplitDotted(dotted)
	if !ok {
		return []schema.Lookup{{}}, nil
	}
	if rel != "" {
		return q.inFile(q.world.File(files[at].Path), parts), nil
	}
	rows := q.inProjectModules(parts)
	if len(parts) > 1 && slices.ContainsFunc(rows, func(row schema.Lookup) bool { return row.Found }) {
		return rows, nil
	}
	definers, err := tables.OfParsed(q.world, func(f *world.File, _ string) []*world.File {
		if f.Mentions(parts[0]) || strings.ContainsFunc(parts[0], func(r rune) bool { return r > unicode.MaxASCII }) {
			return []*world.File{f}
		}
		return nil
	})
	var defined []schema.Lookup
	for _, f := range definers {
		defined = append(defined, q.inDefinitions(f, parts)...)
	}
	if rows = append(defined, rows...); len(rows) == 0 {
		rows = append(rows, q.undefined(parts[0]))
	}
	return rows, err
}

func (q finder) inFile(f *world.File, parts []string) []schema.Lookup {
	module := q.world.ModuleOf(f)
	t := q.trail(f, types.OfModule(module), "")
	if !t.e.World.ModuleHas(module, parts[0]) {
		var rows []schema.Lookup
		if f.File != nil {
			rows = q.inDefinitions(f, parts)
		}
		if f.Runtime.HasBuiltin(parts[0]) {
			rows = append(rows, q.trail(f, q.builtins(f), "").follow(parts))
		}
		if len(rows) == 0 && len(parts) > 1 {
			rows = q.inProjectModules(parts)
		}
		if len(rows) > 0 {
			return rows
		}
	}
	return []schema.Lookup{t.follow(parts)}
}

// inProjectModules starts from the project's modules whose names are the longest start of the name.
func (q finder) inProjectModules(parts []string) []schema.Lookup {
	dotted, longest := strings.Join(parts, ".")+".", ""
	var paths []string
	for _, file := range q.world.Project.Files() {
		name := q.world.Project.ModuleName(file.Path)
		if file.Problem != "" || len(name) < len(longest) || !strings.HasPrefix(dotted, name+".") {
			continue
		}
		if name != longest {
			longest, paths = name, nil
		}
		paths = append(paths, file.Path)
	}
	var rows []schema.Lookup
	for _, path := range paths {
		f := q.world.File(path)
		t := q.trail(f, types.OfModule(q.world.ModuleOf(f)), longest)
		t.intoFunctions = true
		rows = append(rows, t.follow(parts[strings.Count(longest, ".")+1:]))
	}
	return rows
}

// inDefinitions starts from each def, class, global variable and attribute that a file has under the first part.
func (q finder) inDefinitions(f *world.File, parts []string) []schema.Lookup {
	var rows []schema.Lookup
	for _, scope := range f.Scopes {
		if !slices.Contains(definedIn(f, scope), scope.Mangle(parts[0])) {
			continue
		}
		t := q.trail(f, types.OfModule(q.world.ModuleOf(f)), f.Qualname(scope))
		if scope != f.Module {
			t.value, t.place = t.e.Variables.Bound(f, scope.Node), world.Place{File: f, Node: scope.Node}
		}
		if scope.Kind == python.ClassScope {
			t.value = types.ExactInstance(f.ClassAt(scope.Node))
		}
		t.intoFunctions = true
		rows = append(rows, t.follow(parts))
	}
	return rows
}

// definedIn returns the names that a scope defines, as opposed to importing them or keeping them local.
func definedIn(f *world.File, scope *python.Scope) (names []string) {
	if scope.Kind == python.ClassScope {
		for name := range f.ClassAt(scope.Node).Own() {
			names = append(names, name)
		}
		return names
	}
	for _, symbol := range scope.Symbols {
		if slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool {
			kind := f.Kind(binding)
			return kind == syntax.FunctionDef || kind == syntax.ClassDef || kind == syntax.Name && scope == f.Module
		}) {
			names = append(names, symbol.Name)
		}
	}
	return names
}

// undefined describes a short name that no file defines.
func (q finder) undefined(name string) schema.Lookup {
	return schema.Lookup{MissID: q.add(check.Definition(q.world, name)), Suggestions: func() string {
		names, _ := tables.OfParsed(q.world, func(f *world.File, _ string) (names []string) {
			for _, scope := range f.Scopes {
				names = append(names, definedIn(f, scope)...)
			}
			return names
		})
		return nearNames("", name, names)
	}}
}

// nearNames returns, as a JSON array, up to three names like the wanted one, each after its owner.
func nearNames(owner, wanted string, names []string) string {
	const most = 3
	var near []string
	for range most {
		best := hint.Best(wanted, names)
		if best == "" {
			break
		}
		near = append(near, joinName(owner, best))
		names = slices.DeleteFunc(names, func(name string) bool { return name == best })
	}
	return hint.JSON(near)
}

func joinName(owner, name string) string { return strings.TrimPrefix(owner+"."+name, ".") }
