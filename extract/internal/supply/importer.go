package supply

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file finds the code that makes a module importable without a file: by an entry in sys.modules, or by an import hook.

// registered finds the project's code that supplies a module. What a test sets up serves only tests.
func (e Finder) registered(from *world.File, dotted string) Supplier {
	serving := func(role python.Role, word string) []*world.File {
		return slices.DeleteFunc(e.World.ProjectFilesWith(role, word), func(f *world.File) bool { return f.IsTest() && !from.IsTest() })
	}
	for _, f := range serving(python.Dynamic, python.ChangesSysModules) {
		if node := e.registration(f, dotted, false); node != syntax.None {
			return ByCode(schema.BySysModules, f.At(node))
		}
	}
	installers := serving(python.Dynamic, python.AddsImportHook)
	if len(installers) == 0 {
		return Supplier{}
	}
	for _, f := range slices.Concat(serving(python.Defined, "find_spec"), serving(python.Defined, "find_module")) {
		if at := e.hookFor(f, dotted); at.File != nil {
			return ByCode(schema.ByImportHook, at)
		}
	}
	for _, f := range installers {
		for i := range f.Scan() {
			if node := syntax.ID(i); f.Kind(node) == syntax.Attribute && python.ImportSystemChange(f.Tree, node) == python.AddsImportHook {
				if at := e.stringBehind(f.At(f.Parent(f.Parent(node))), 0, func(text string) bool { return covers(text, dotted) }); at.File != nil {
					return ByCode(schema.ByImportHook, at)
				}
			}
		}
	}
	return Supplier{}
}

// registeredByLibrary finds a used package that can stand in for another, as PyMySQL does for MySQLdb.
func (e Finder) registeredByLibrary(from *world.File, name string) Supplier {
	return *memo.Get(e.Stack, ofRuntime(from.Runtime).standIns.Get(name, nil), &Supplier{}, func() *Supplier {
		for _, f := range e.registrars(from.Runtime) {
			if f.Mentions(name) {
				if node := e.registration(f, name, false); node != syntax.None {
					return new(ByCode(schema.BySysModules, f.At(node)))
				}
			}
		}
		return &Supplier{}
	})
}

// registrars returns the top modules of the used packages that mention sys.modules. No other is parsed.
func (e Finder) registrars(r *world.Runtime) []*world.File {
	return memo.List(e.Stack, &ofRuntime(r).registrars, func() (files []*world.File) {
		for _, used := range e.World.UsedPackages(r) {
			module := e.World.InstalledModule(r, used)
			if src, _ := e.World.Project.Read(module.Location.Source); bytes.Contains(src, []byte("sys.modules")) && module.Files()[0].File != nil {
				files = append(files, module.Files()[0])
			}
		}
		return files
	})
}

// registration returns where a file puts a module of this name into sys.modules, or with loosely where it may; or None.
func (e Finder) registration(f *world.File, dotted string, loosely bool) syntax.ID {
	for i := range f.Scan() {
		node := syntax.ID(i)
		if f.Kind(node) != syntax.Attribute {
			continue
		}
		feature, key := python.ImportSystemChange(f.Tree, node), moduleKey(f, node)
		if feature == python.AddsImportHook && loosely {
			return node
		}
		if feature != python.ChangesSysModules || f.Text(key) == "__name__" {
			continue
		}
		pattern := python.NamePattern(f.Tree, key)
		if strings.Trim(pattern, "*.") != "" || loosely {
			if python.Matches(pattern, dotted) {
				return node
			}
		} else if e.stringBehind(f.At(key), 0, func(text string) bool { return text == dotted }).File != nil {
			return node
		}
	}
	return syntax.None
}

// moduleKey returns the expression that names what a change of sys.modules adds.
func moduleKey(f *world.File, modules syntax.ID) syntax.ID {
	switch parent := f.Parent(modules); f.Kind(parent) {
	case syntax.Subscript:
		return f.Kid(parent, 1)
	case syntax.Call:
		return f.Kid(parent, 2)
	default:
		return f.Kid(f.Parent(parent), 1)
	}
}

// hookFor returns the string by which one of a file's finders picks out a module.
func (e Finder) hookFor(f *world.File, dotted string) world.Place {
	for _, scope := range f.Scopes {
		if scope.Kind == python.ClassScope && (scope.Own("find_spec") != nil || scope.Own("find_module") != nil) {
			if at := e.stringBehind(f.At(scope.Node), 0, func(text string) bool { return covers(text, dotted) }); at.File != nil {
				return at
			}
		}
	}
	return world.Place{}
}

// covers reports whether a string names a module, a package above it, or a prefix such as "plugin_".
func covers(text, dotted string) bool {
	return strings.HasPrefix(dotted+".", strings.TrimSuffix(text, ".")+".") || len(text) > 2 && strings.HasSuffix(text, "_") && strings.HasPrefix(dotted, text)
}

// longestStringTrail bounds the variables and calls through which a string is followed.
const longestStringTrail = 3

// stringBehind returns a wanted string in a piece of code, or in what its variables and calls are given.
func (e Finder) stringBehind(code world.Place, hops int, wanted func(string) bool) (found world.Place) {
	f := code.File
	f.Walk(code.Node, func(node syntax.ID) bool {
		if text, ok := f.StringValue(node); ok && found.File == nil && wanted(text) {
			found = f.At(node)
		}
		if hops < longestStringTrail && found.File == nil {
			for _, binding := range e.Modules.Definitions(f, node) {
				for _, source := range sourcesOf(binding) {
					if found.File == nil && (binding.File != f || !f.Contains(code.Node, source)) {
						found = e.stringBehind(binding.File.At(source), hops+1, wanted)
					}
				}
			}
		}
		return found.File == nil
	})
	return found
}

// sourcesOf returns the expressions, in its own file, from which a binding gets its value or a function its result.
func sourcesOf(binding world.Place) []syntax.ID {
	f, node := binding.File, binding.Node
	switch {
	case f.Origin == schema.InStdlib || f.Stub:
		return nil
	case f.Kind(node) == syntax.FunctionDef:
		return f.ScopeOf(node).Returns
	case f.Kind(node) == syntax.Param:
		var calls []syntax.ID
		name := f.FunctionAt(f.Parent(f.Parent(node))).Name
		for i := range f.Scan() {
			if python.CalleeName(f.Tree, syntax.ID(i)) == name {
				calls = append(calls, f.Kids(syntax.ID(i))[1:]...)
			}
		}
		return calls
	}
	for f.Kind(f.Parent(node)) == syntax.Tuple {
		node = f.Parent(node)
	}
	if kind := f.Kind(f.Parent(node)); kind == syntax.For || kind == syntax.CompFor {
		return []syntax.ID{f.Kid(f.Parent(node), 1)}
	}
	if value := python.AssignedValue(f.Tree, node); value != syntax.None {
		return []syntax.ID{value}
	}
	return nil
}
