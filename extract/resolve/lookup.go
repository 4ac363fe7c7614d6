package resolve

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// This file finds the places from which a dotted name may start; lookup_trail.go follows it from there.

// partsOf splits a dotted name, spelt as Python spells it. Only words pass, so no part can be a path.
func partsOf(dotted string) (parts []string, ok bool) {
	parts = strings.Split(norm.NFKC.String(dotted), ".")
	return parts, !slices.ContainsFunc(parts, func(part string) bool {
		return part == "" || strings.ContainsFunc(part, func(r rune) bool {
			return r != '_' && r != '-' && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
		})
	})
}

// lookUpAPI follows a name as a file at the root would, after importing its module.
func (q *questions) lookUpAPI(dotted string) []schema.Lookup {
	parts, ok := partsOf(dotted)
	if !ok {
		return []schema.Lookup{{}}
	}
	root := q.world.EmptyFile()
	var rows []schema.Lookup
	if root.Runtime.HasBuiltin(parts[0]) {
		rows = append(rows, q.trail(root, q.builtins(root), "").follow(parts))
	}
	if modules := q.world.TopLevel(root, parts[0]); len(modules) > 0 {
		rows = append(rows, q.trail(root, infer.ModulesType(modules), parts[0]).follow(parts[1:]))
	}
	if rows == nil {
		rows = append(q.inProjectModules(parts), q.absentPackage(root, parts))
	}
	return rows
}

func (q *questions) builtins(from *infer.File) *infer.Type {
	return infer.ModulesType(slices.DeleteFunc(slices.Clone(q.world.TopLevel(from, "builtins")), func(m *infer.Module) bool { return m.Origin != infer.InStdlib }))
}

func (q *questions) absentPackage(root *infer.File, parts []string) schema.Lookup {
	in := q.inquire(root, parts[0])
	in.lookIntoPackage(root.Root, strings.Join(parts, "."))
	row := schema.Lookup{Advice: in.Advice, Suggestions: func() string {
		names := slices.Concat(q.project.ModulesIn(root.Context.Roots), stdlib.Submodules("", root.Runtime.Minor), q.world.BuiltinNames(root.Runtime))
		if root.Runtime.Env != nil {
			names = append(names, q.project.ModulesIn(root.Runtime.Env.SitePaths)...)
		}
		return nearNames("", parts[0], names)
	}}
	in.excuse(&row, true)
	return row
}

// lookUpSymbol follows a name as a file sees it; failing that, from the modules and definitions that are so named.
func (q *questions) lookUpSymbol(dotted, rel string) ([]schema.Lookup, error) {
	files := q.project.Files()
	at := slices.IndexFunc(files, func(file project.File) bool { return file.Rel == rel })
	switch {
	case rel != "" && at < 0:
		return nil, fmt.Errorf("File not found: %s", rel) //nolint:staticcheck // HonestCode's words
	case rel != "" && files[at].Problem != "":
		return nil, fmt.Errorf("cannot read file: %s", rel)
	}
	parts, ok := partsOf(dotted)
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
	defined, err := gatherParsed(q, func(l lister) []schema.Lookup { return q.inDefinitions(l.File, parts) })
	if rows = append(defined, rows...); len(rows) == 0 {
		rows = append(rows, q.undefined(parts[0]))
	}
	return rows, err
}

func (q *questions) inFile(f *infer.File, parts []string) []schema.Lookup {
	module := q.world.ModuleOf(f)
	t := q.trail(f, module.Object(), "")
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
func (q *questions) inProjectModules(parts []string) []schema.Lookup {
	dotted, longest := strings.Join(parts, ".")+".", ""
	var paths []string
	for _, file := range q.project.Files() {
		name := q.project.ModuleName(file.Path)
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
		t := q.trail(f, q.world.ModuleOf(f).Object(), longest)
		t.intoFunctions = true
		rows = append(rows, t.follow(parts[strings.Count(longest, ".")+1:]))
	}
	return rows
}

// inDefinitions starts from each def, class, global variable and attribute that a file has under the first part.
func (q *questions) inDefinitions(f *infer.File, parts []string) []schema.Lookup {
	if !strings.Contains(f.Source, parts[0]) && !strings.ContainsFunc(parts[0], func(r rune) bool { return r > unicode.MaxASCII }) {
		return nil
	}
	var rows []schema.Lookup
	for _, scope := range f.Scopes {
		if !slices.Contains(definedIn(f, scope), scope.Mangle(parts[0])) {
			continue
		}
		t := q.trail(f, q.world.ModuleOf(f).Object(), qualname(f, scope))
		if scope != f.Module {
			t.value, t.place = t.e.Bound(f, scope.Node), infer.Place{File: f, Node: scope.Node}
		}
		if scope.Kind == python.ClassScope {
			t.value = f.ClassAt(scope.Node).ExactInstance()
		}
		t.intoFunctions = true
		rows = append(rows, t.follow(parts))
	}
	return rows
}

// definedIn returns the names that a scope defines, as opposed to importing them or keeping them local.
func definedIn(f *infer.File, scope *python.Scope) (names []string) {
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
func (q *questions) undefined(name string) schema.Lookup {
	row := schema.Lookup{Suggestions: func() string {
		names, _ := gatherParsed(q, func(l lister) (names []string) {
			for _, scope := range l.Scopes {
				names = append(names, definedIn(l.File, scope)...)
			}
			return names
		})
		return nearNames("", name, names)
	}}
	if broken := q.world.ProjectIndex().Files(python.Unparsed, name); len(broken) > 0 {
		row.Supplier = infer.ByBrokenFile + " in " + q.project.ModuleName(broken[0])
	}
	return row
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
	return jsonList(near)
}

func joinName(owner, name string) string { return strings.TrimPrefix(owner+"."+name, ".") }
