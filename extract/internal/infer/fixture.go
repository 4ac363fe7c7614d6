package infer

import (
	"path/filepath"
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

// fixtures gives the parameters of tests and fixtures the values that pytest passes for their names.
type fixtures struct{ *Evaluator }

// testFacts is what one file says to pytest.
type testFacts struct {
	// renamed holds the fixtures that are declared with `name=`.
	renamed map[string][]syntax.ID
	// parametrize holds the calls of that name, and mentioned the tests that the file itself refers to.
	parametrize []syntax.ID
	mentioned   map[string]bool
}

func (e fixtures) factsOf(f *world.File) *testFacts {
	return memo.Get(e.Stack, &ofFile(f).tests, nil, func() *testFacts {
		facts := &testFacts{renamed: map[string][]syntax.ID{}, mentioned: map[string]bool{}}
		for i := range f.Nodes {
			node := syntax.ID(i)
			if name := python.LastName(f.Tree, node); strings.HasPrefix(name, "test") {
				facts.mentioned[name] = true
			} else if python.CalleeName(f.Tree, node) == "parametrize" {
				facts.parametrize = append(facts.parametrize, node)
			} else if name := fixtureName(f, node); name != "" && name != f.Text(f.Kid(node, 0)) {
				facts.renamed[name] = append(facts.renamed[name], node)
			}
		}
		return facts
	})
}

// fixtureName returns the name under which a node is a fixture: "" if it is none, and "*" if that is computed.
func fixtureName(f *world.File, node syntax.ID) string {
	for _, decorator := range python.Decorators(f.Tree, node) {
		if f.Kind(node) == syntax.FunctionDef && python.LastName(f.Tree, headOf(f, decorator)) == "fixture" && strings.Contains(f.Source, "pytest") {
			if name := python.KeywordValue(f.Tree, f.Kids(decorator), "name"); name != syntax.None {
				return python.NamePattern(f.Tree, name)
			}
			return f.Text(f.Kid(node, 0))
		}
	}
	return ""
}

func headOf(f *world.File, decorator syntax.ID) syntax.ID {
	if f.Kind(decorator) == syntax.Call {
		return f.Kid(decorator, 0)
	}
	return decorator
}

// hasOnlyMarks reports whether a definition's decorators are pytest's. Any other, such as mock.patch, may pass arguments itself.
func hasOnlyMarks(f *world.File, definition syntax.ID) bool {
	return !slices.ContainsFunc(python.Decorators(f.Tree, definition), func(decorator syntax.ID) bool {
		head := headOf(f, decorator)
		return python.LastName(f.Tree, head) != "fixture" && (f.Kind(head) != syntax.Attribute || python.LastName(f.Tree, f.Kid(head, 0)) != "mark")
	})
}

func isTestModule(f *world.File) bool {
	base := filepath.Base(f.Path)
	return strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test.py")
}

// isCalledByPytest reports whether a function is a fixture, or a test that gets all its arguments from pytest.
func (e fixtures) isCalledByPytest(fn *world.Function) bool {
	f := fn.File
	if fixtureName(f, fn.Node) == "" && (!strings.HasPrefix(fn.Name, "test") || !isTestModule(f) && f.Module.Own("pytest") == nil || e.factsOf(f).mentioned[fn.Name]) {
		return false
	}
	if class := fn.Class; class != nil {
		order := e.Classes.Order(class)
		return hasOnlyMarks(f, fn.Node) && strings.HasPrefix(class.Name, "Test") && class.Scope.Outer() == f.Module && !slices.ContainsFunc(order, func(c *world.Class) bool {
			return c.Qualname != "builtins.object" && (c.Scope == nil || c.File.Origin != schema.InProject || !hasOnlyMarks(c.File, c.Node))
		})
	}
	return hasOnlyMarks(f, fn.Node) && fn.Scope.Outer() == f.Module
}

// parameter returns the value of a parameter without annotation or default that names a fixture, or nil.
func (e fixtures) parameter(f *world.File, param syntax.ID) *types.Type {
	definition := f.Parent(f.Parent(param))
	if f.Origin != schema.InProject || f.Kind(definition) != syntax.FunctionDef || f.Kid(param, 1) != syntax.None || f.Kid(param, 2) != syntax.None ||
		f.Op(param) != syntax.ParamNormal && f.Op(param) != syntax.ParamKeywordOnly {
		return nil
	}
	fn, name := f.FunctionAt(definition), f.Text(f.Kid(param, 0))
	if fn.Class != nil && fn.Params[0].Name == name || !e.isCalledByPytest(fn) {
		return nil
	}
	value := e.nearest(fn, name)
	if value != nil && e.IsThorough() {
		value = types.Join(value, e.overrides(fn, name))
	}
	return value
}

// nearest looks for a fixture as pytest does: in the class, the module, each conftest.py above it, and among the built-in ones.
func (e fixtures) nearest(fn *world.Function, name string) *types.Type {
	files := append([]*world.File{fn.File}, e.conftests(fn.File)...)
	if slices.ContainsFunc(files, func(f *world.File) bool { return f.Err != nil || e.isParametrized(f, fn, name) }) {
		return types.Anything
	}
	if fn.Class != nil {
		for _, c := range e.Classes.Order(fn.Class) {
			if c.File.Origin == schema.InProject && c.File != fn.File && e.isParametrized(c.File, nil, name) {
				return types.Anything
			}
		}
		for _, c := range e.Classes.Order(fn.Class) {
			if value := e.definedIn(c.File, c.Scope, name, fn); value != nil {
				return value
			}
		}
	}
	for _, f := range files {
		if value := e.definedIn(f, f.Module, name, fn); value != nil {
			return value
		}
	}
	known := library.Known()
	if text := known.Fixtures[name]; text != "" && (!slices.Contains(known.CommonFixtures, name) || strings.Contains(fn.File.Source, "pytest")) {
		return e.Libraries.libraryType(fn.File, text, nil)
	}
	return nil
}

func (e fixtures) conftests(f *world.File) (files []*world.File) {
	for dir := filepath.Dir(f.Path); strings.HasPrefix(dir, e.World.Project.Root); dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, "conftest.py"); path != f.Path && e.World.Project.Exists(path) {
			files = append(files, e.World.File(path))
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return files
}

// isParametrized reports whether a file may give a name values of its own: for one test, or for any if fn is no test.
func (e fixtures) isParametrized(f *world.File, fn *world.Function, name string) bool {
	isTest := fn != nil && fixtureName(fn.File, fn.Node) == ""
	if isTest && f == fn.File && hasForeignMarks(f, fn) {
		return true
	}
	return slices.ContainsFunc(e.factsOf(f).parametrize, func(call syntax.ID) bool {
		if decorated := f.Parent(f.Parent(call)); isTest && f.Kind(f.Parent(call)) == syntax.Group && f.Kind(decorated) == syntax.FunctionDef && f.At(decorated) != fn.Place {
			return false
		}
		lists, spelt := python.StringList(f.Tree, f.Kid(call, 1))
		return !spelt || slices.Contains(strings.Fields(strings.ReplaceAll(strings.Join(lists, ","), ",", " ")), name)
	})
}

// hasForeignMarks reports whether a pytestmark around a test holds a mark that was made elsewhere.
func hasForeignMarks(f *world.File, fn *world.Function) bool {
	return slices.ContainsFunc([]*python.Scope{f.Module, fn.Scope.Outer()}, func(scope *python.Scope) bool {
		symbol := scope.Own("pytestmark")
		return symbol != nil && slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool {
			marks := []syntax.ID{python.AssignedValue(f.Tree, binding)}
			if f.Kind(marks[0]) == syntax.List || f.Kind(marks[0]) == syntax.Tuple {
				marks = f.Kids(marks[0])
			}
			return slices.ContainsFunc(marks, func(mark syntax.ID) bool { return !strings.Contains(f.Text(mark), "mark.") })
		})
	})
}

// definedIn returns the value of the fixture that a module or class holds under a name, or nil. A fixture that asks
// for its own name gets the one that it overrides.
func (e fixtures) definedIn(f *world.File, scope *python.Scope, name string, asker *world.Function) *types.Type {
	if f.Origin != schema.InProject {
		return nil
	}
	var places []world.Place
	if symbol := scope.Own(name); symbol != nil {
		places = e.World.BindingsOf(f, symbol, 0)
	} else if scope == f.Module {
		places = e.World.GlobalDefinitions(f, name, 0)
	}
	for _, node := range slices.Concat(e.factsOf(f).renamed[name], e.factsOf(f).renamed["*"]) {
		if f.FunctionAt(node).Scope.Outer() == scope {
			places = append(places, f.At(node))
		}
	}
	value := types.Nothing
	for _, at := range places {
		if at != asker.Place {
			value = types.Join(value, e.valueOf(at, name))
		}
	}
	if value.Kind == types.Never {
		return nil
	}
	return value
}

// valueOf returns what a fixture gives. Its annotation comes second, as fixtures often give a double for the declared class.
func (e fixtures) valueOf(at world.Place, name string) *types.Type {
	f := at.File
	if fixtureName(f, at.Node) != name || !hasOnlyMarks(f, at.Node) || f.Has(at.Node, syntax.FlagAsync) {
		return types.Anything
	}
	fn := f.FunctionAt(at.Node)
	if len(fn.Scope.Yields) > 0 {
		return e.Calls.yielded(fn)
	}
	value := e.Calls.returned(fn).OrUnknown().Inferred()
	if declared := e.Calls.declaredResult(fn); declared != nil && !value.IsKnown() {
		return declared.OrUnknown().Inferred()
	}
	return value
}

// overrides returns what else the name may give: by a plugin, or, where fn serves other tests too, by what those see.
func (e fixtures) overrides(fn *world.Function, name string) *types.Type {
	isFixture := fixtureName(fn.File, fn.Node) != ""
	inherited := fn.Class != nil && len(e.Search.Subclasses(fn.Class)) > 0
	value := types.Nothing
	for _, f := range slices.Concat(e.World.ProjectFilesWith(python.Defined, name), e.World.ProjectFilesWith(python.Quoted, name)) {
		shared := inherited || !isTestModule(fn.File) || isFixture && f == fn.File
		if shared && e.isParametrized(f, nil, name) {
			return types.Anything
		}
		if isPlugin := !isTestModule(f) && filepath.Base(f.Path) != "conftest.py"; !shared && !isPlugin {
			continue
		}
		for _, scope := range f.Scopes {
			if f.At(scope.Node) != fn.Place && fixtureName(f, scope.Node) == name {
				value = types.Join(value, e.valueOf(f.At(scope.Node), name))
			}
		}
	}
	return value
}
