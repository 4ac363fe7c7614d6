package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

func (e *Evaluator) moduleOpenings(m *Module, name string, visiting []*File) []string {
	f := m.File()
	switch {
	case f == nil && m.IsNamespace():
		return nil
	case f == nil || m.location.Compiled && !f.Stub && e.World.twin(f) == nil && m.Origin == Installed && len(f.Source) < smallestRealModule:
		return []string{OpenCompiled}
	}
	reasons := e.FileOpenings(f, name, true, visiting)
	if f.Stub && f.Origin != InStdlib && strings.HasPrefix(name, "_") {
		reasons = append(reasons, OpenStub)
	}
	return reasons
}

// Beside compiled code, a source smaller than this is a loader for it.
const smallestRealModule = 2000

// FileOpenings returns the reasons why a file may have a top-level name that it does not spell.
// From outside, a module-level __getattr__ counts too.
func (e *Evaluator) FileOpenings(f *File, name string, outside bool, visiting []*File) []string {
	if f.File == nil {
		return []string{OpenUnparsed}
	}
	if slices.Contains(visiting, f) {
		return nil
	}
	side := Instance
	if outside {
		side = ModuleObject
	}
	reasons := matching(e.ownFileOpenings(f), side, name)
	for _, star := range f.Module.Stars {
		reasons = append(reasons, e.starOpenings(f, star, name, visiting)...)
	}
	return reasons
}

func (e *Evaluator) starOpenings(f *File, star syntax.ID, name string, visiting []*File) []string {
	sources := e.World.Sources(f, star)
	if len(sources) == 0 {
		return []string{OpenStarImport}
	}
	for _, m := range sources {
		source := m.File()
		if source != nil && source.File != nil && !exportsOf(source).admits(name) {
			continue
		}
		if len(e.quick().moduleOpenings(m, name, append(visiting, f))) > 0 {
			return []string{OpenStarImport}
		}
	}
	return nil
}

func (e *Evaluator) ownFileOpenings(f *File) []Opening {
	e = e.quick()
	anything := []Opening{{Reason: OpenGlobals, Pattern: "*"}}
	return *memo.Get(e.Stack, &ofFile(f).openings, &anything, func() *[]Opening {
		var openings []Opening
		known := library().Module[f.Name]
		if known != nil && f.Origin != InStdlib {
			openings = openingsFor(OpenLibrary, ModuleObject, e.tableKeys(f, known.Tables))
			return &openings
		}
		if symbol := f.Module.Own("__getattr__"); symbol != nil {
			openings = openingsFor(OpenGetattr, ModuleObject, e.servedBy(f, symbol))
		}
		if !f.Stub {
			openings = append(openings, e.computedGlobals(f)...)
		} else if source := e.World.twin(f); source != nil && source.File != nil {
			openings = append(openings, e.ownFileOpenings(source)...)
		}
		return &openings
	})
}

func (e *Evaluator) computedGlobals(f *File) []Opening {
	var openings []Opening
	for _, write := range f.Writes().Computed {
		scope := f.ScopeAt(write.Node)
		// What a module's __getattr__ stores is only what it would serve anyway.
		if write.Object == syntax.None && (!write.Local || scope == f.Module) && !strings.HasPrefix(scope.Qualname, "__getattr__") {
			openings = append(openings, openingsFor(OpenGlobals, Unknown, e.writtenNames(f, write))...)
		}
	}
	if !strings.Contains(f.Source, "__name__") && !strings.Contains(f.Source, "global_enum") {
		return openings
	}
	for i := range f.Nodes {
		if node := syntax.ID(i); python.LastName(f.Tree, node) == "global_enum" || f.Kind(node) == syntax.Name && f.Text(node) == "__name__" && e.exposesModule(f, node) {
			return append(openings, Opening{Reason: OpenGlobals, Pattern: "*"})
		}
	}
	return openings
}

// exposesModule reports whether a use of __name__ gets hold of the module itself, or lets a helper do so.
func (e *Evaluator) exposesModule(f *File, use syntax.ID) bool {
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
	return e.Value(f, f.Kid(parent, 0)).some(func(callee *Type) bool {
		switch callee.Kind {
		case FunctionObject:
			return strings.Contains(callee.Func.File.Text(callee.Func.Node), "sys.modules") || callee.Func.Name == "_convert_"
		case Unknown:
			return f.Kind(f.Parent(parent)) == syntax.ExprStmt
		default:
			return false
		}
	})
}
