package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (e Dynamic) moduleOpenings(m *world.Module, name string, visited *world.Visited) []Opening {
	f := m.File()
	switch {
	case f == nil && m.IsNamespace():
		return nil
	case f == nil || m.Location.Compiled && !f.Stub && e.World.Twin(f) == nil && m.Origin == schema.Installed && len(f.Source()) < smallestRealModule:
		return anyName(schema.OpenCompiled, f.At(syntax.None))
	}
	found := e.FileOpenings(f, name, true, visited)
	if f.Stub && f.Origin != schema.InStdlib && strings.HasPrefix(name, "_") {
		found = append(found, anyName(schema.OpenStub, f.At(syntax.None))...)
	}
	return found
}

// Beside compiled code, a source smaller than this is a loader for it.
const smallestRealModule = 2000

// FileOpenings returns the reasons why a file may have a top-level name that it does not spell.
// From outside, a module-level __getattr__ counts too. visited is nil, unless a star import has led here.
func (e Dynamic) FileOpenings(f *world.File, name string, outside bool, visited *world.Visited) []Opening {
	if f.File == nil {
		return anyName(schema.OpenUnparsed, f.At(syntax.None))
	}
	if visited == nil {
		visited = world.VisitedOnly(f)
	} else if !visited.Enter(f) {
		return nil
	}
	side := types.Instance
	if outside {
		side = types.ModuleObject
	}
	found := Matching(e.ownFileOpenings(f), side, name)
	if star := e.openStar(f, name, visited); star != syntax.None {
		found = append(found, anyName(schema.OpenStarImport, f.At(star))...)
	}
	return found
}

// openStar returns the first of a file's star imports that may bring a name which its source does not spell, or None.
func (e Dynamic) openStar(f *world.File, name string, visited *world.Visited) syntax.ID {
	stars := f.Module.Stars
	if len(stars) >= world.ManyStars {
		stars = *memo.Get(e.Stack, &ofFile(f).openStars, &f.Module.Stars, func() *[]syntax.ID {
			return new(slices.DeleteFunc(slices.Clone(f.Module.Stars), func(star syntax.ID) bool { return e.isClosedStar(f, star) }))
		})
	}
	for _, star := range stars {
		if e.isOpenStar(f, star, name, visited) {
			return star
		}
	}
	return syntax.None
}

// isClosedStar is a quick test that a star import is open for no name.
func (e Dynamic) isClosedStar(f *world.File, star syntax.ID) bool {
	sources := e.World.Sources(f, star)
	return len(sources) > 0 && !slices.ContainsFunc(sources, func(m *world.Module) bool {
		source := m.File()
		return source == nil || source.File == nil || source.Stub || m.Location.Compiled || len(source.Module.Stars) > 0 || len(e.ownFileOpenings(source)) > 0
	})
}

func (e Dynamic) isOpenStar(f *world.File, star syntax.ID, name string, visited *world.Visited) bool {
	sources := e.World.Sources(f, star)
	return len(sources) == 0 || slices.ContainsFunc(sources, func(m *world.Module) bool {
		source := m.File()
		if source == nil && !strings.Contains(m.Name, ".") {
			// A folder without __init__.py has no names to give, so a package that is absent was meant.
			return true
		}
		return (source == nil || source.File == nil || world.ExportsOf(source).Admits(name)) && len(e.Quick().Dynamic.moduleOpenings(m, name, visited)) > 0
	})
}

func (e Dynamic) ownFileOpenings(f *world.File) []Opening {
	e = e.Quick().Dynamic
	anything := anyName(schema.OpenGlobals, f.At(syntax.None))
	return *memo.Get(e.Stack, &ofFile(f).openings, &anything, func() *[]Opening {
		var openings []Opening
		known := library.Known().Module[f.Name]
		if known != nil && len(known.Tables) > 0 && f.Origin != schema.InStdlib {
			openings = openingsFor(schema.OpenLibrary, f.At(syntax.None), types.ModuleObject, e.Libraries.tableKeys(f, known.Tables))
			return &openings
		}
		if symbol := f.Module.Own("__getattr__"); symbol != nil {
			openings = openingsFor(schema.OpenGetattr, f.PlaceOf("__getattr__"), types.ModuleObject, e.Patterns.servedBy(f, symbol))
		}
		if filler := e.World.Filler(f); filler.File != nil {
			openings = append(openings, anyName(schema.OpenGlobals, filler)...)
		}
		if openings = append(openings, damagedGlobals(f)...); !f.Stub {
			openings = append(openings, e.computedGlobals(f)...)
		} else if source := e.World.Twin(f); source != nil && source.File != nil {
			openings = append(openings, e.ownFileOpenings(source)...)
		}
		return &openings
	})
}

func (e Dynamic) computedGlobals(f *world.File) []Opening {
	var openings []Opening
	for _, write := range f.Writes().Computed {
		scope := f.ScopeAt(write.Node)
		// What a module's __getattr__ stores is only what it would serve anyway.
		if write.Object == syntax.None && (!write.Local || scope == f.Module) && !strings.HasPrefix(scope.Qualname, "__getattr__") {
			openings = append(openings, openingsFor(schema.OpenGlobals, f.At(write.Node), types.Unknown, e.Patterns.WrittenNames(f, write))...)
		}
	}
	if !f.Mentions("__name__") && !f.Mentions("global_enum") {
		return openings
	}
	for i := range f.Scan() {
		if node := syntax.ID(i); python.LastName(f.Tree, node) == "global_enum" || f.Kind(node) == syntax.Name && f.Text(node) == "__name__" && e.exposesModule(f, node) {
			return append(openings, anyName(schema.OpenGlobals, f.At(node))...)
		}
	}
	return openings
}

// exposesModule reports whether a use of __name__ gets hold of the module itself, or lets a helper do so.
func (e Dynamic) exposesModule(f *world.File, use syntax.ID) bool {
	parent := f.Parent(use)
	switch callee := python.CalleeName(f.Tree, parent); {
	case f.Kind(parent) == syntax.Subscript || callee == "get":
		return strings.Contains(f.Text(parent), "modules")
	case callee == "import_module":
		return f.Kid(parent, 1) == use
	}
	if f.Kind(parent) == syntax.Keyword {
		parent = f.Parent(parent)
	}
	if f.Kind(parent) != syntax.Call || f.ScopeAt(use) != f.Module {
		return false
	}
	return e.Value(f, f.Kid(parent, 0)).Some(func(callee *types.Type) bool {
		switch callee.Kind {
		case types.FunctionObject:
			return strings.Contains(callee.Func.File.Text(callee.Func.Node), "sys.modules") || callee.Func.Name == "_convert_"
		case types.Unknown:
			return f.Kind(f.Parent(parent)) == syntax.ExprStmt
		default:
			return false
		}
	})
}
