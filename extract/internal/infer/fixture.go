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

// Fixtures gives the parameters of tests and fixtures the values that pytest passes for their names.
type Fixtures struct{ *Evaluator }

// testFacts is what one file says to pytest.
type testFacts struct {
	// renamed holds the fixtures that are declared with `name=`.
	renamed map[string][]syntax.ID
	// parametrize holds the calls of that name, and mentioned the tests that the file itself refers to.
	parametrize []syntax.ID
	mentioned   map[string]bool
}

func (e Fixtures) factsOf(f *world.File) *testFacts {
	return memo.Get(e.Stack, &ofFile(f).tests, nil, func() *testFacts {
		facts := &testFacts{renamed: map[string][]syntax.ID{}, mentioned: map[string]bool{}}
		for i := range f.Scan() {
			node := syntax.ID(i)
			if name := python.LastName(f.Tree, node); strings.HasPrefix(name, "test") {
				facts.mentioned[name] = true
			} else if python.CalleeName(f.Tree, node) == "parametrize" {
				facts.parametrize = append(facts.parametrize, node)
			} else if name := FixtureName(f, node); name != "" && name != f.Text(f.Kid(node, 0)) {
				facts.renamed[name] = append(facts.renamed[name], node)
			}
		}
		return facts
	})
}

// FixtureName returns the name under which a node is a fixture: "" if it is none, and "*" if that is computed.
func FixtureName(f *world.File, node syntax.ID) string {
	for _, decorator := range python.Decorators(f.Tree, node) {
		if f.Kind(node) == syntax.FunctionDef && python.LastName(f.Tree, headOf(f, decorator)) == "fixture" && f.Mentions("pytest") {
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

// IsTestModule reports whether pytest collects a file by default.
func IsTestModule(f *world.File) bool {
	base := filepath.Base(f.Path)
	return strings.HasPrefix(base, "test_") || strings.HasSuffix(base, "_test.py")
}

// IsCalledByPytest reports whether a function is a fixture, or a test that gets all its arguments from pytest.
func (e Fixtures) IsCalledByPytest(fn *world.Function) bool {
	f := fn.File
	if FixtureName(f, fn.Node) == "" && (!strings.HasPrefix(fn.Name, "test") || !IsTestModule(f) && f.Module.Own("pytest") == nil || e.factsOf(f).mentioned[fn.Name]) {
		return false
	}
	if class := fn.Class; class != nil {
		order := e.Classes.Order(class)
		return hasOnlyMarks(f, fn.Node) && strings.HasPrefix(class.Name, "Test") && class.Scope.Outer() == f.Module && !slices.ContainsFunc(order, func(c *world.Class) bool {
			return c.Qualname != "builtins.object" && (c.Scope == nil || c.File.Origin != schema.InProject || !hasOnlyMarks(c.File, c.Node))
		})
	}
	return hasOnlyMarks(f, fn.Node) && fn.Outer() == f.Module
}

// Request returns the test or fixture to whose parameter pytest passes a fixture, and that one's name; or nil.
func (e Fixtures) Request(f *world.File, param syntax.ID) (*world.Function, string) {
	definition := f.Parent(f.Parent(param))
	if f.Origin != schema.InProject || f.Kind(definition) != syntax.FunctionDef || f.Kid(param, 2) != syntax.None ||
		f.Op(param) != syntax.ParamNormal && f.Op(param) != syntax.ParamKeywordOnly {
		return nil, ""
	}
	fn, name := f.FunctionAt(definition), f.Text(f.Kid(param, 0))
	if fn.Class != nil && fn.Params[0].Name == name || !e.IsCalledByPytest(fn) {
		return nil, ""
	}
	return fn, name
}

// parameter returns the value of a parameter without annotation or default that names a fixture, or nil.
func (e Fixtures) parameter(f *world.File, param syntax.ID) *types.Type {
	if f.Kid(param, 1) != syntax.None {
		return nil
	}
	fn, name := e.Request(f, param)
	if fn == nil {
		return nil
	}
	value := e.nearest(fn, name)
	if value != nil && e.IsThorough() {
		value = types.Join(value, e.overrides(fn, name))
	}
	return value
}

// Behind returns the one fixture whose value a test's parameter gets, or nil.
func (e Fixtures) Behind(f *world.File, param syntax.ID) *world.Function {
	fn, name := e.Request(f, param)
	if fn == nil {
		return nil
	}
	places, open := e.Visible(fn, name)
	if open || len(places) != 1 || FixtureName(places[0].File, places[0].Node) != name || !hasOnlyMarks(places[0].File, places[0].Node) {
		return nil
	}
	return places[0].File.FunctionAt(places[0].Node)
}

// Visible looks for a name as pytest does: in the class, the module, and each conftest.py above it. open says that
// the name may get its value in another way.
func (e Fixtures) Visible(fn *world.Function, name string) (places []world.Place, open bool) {
	files := append([]*world.File{fn.File}, e.Conftests(fn.File)...)
	if slices.ContainsFunc(files, func(f *world.File) bool { return f.Err != nil || e.IsParametrized(f, fn, name) }) {
		return nil, true
	}
	if fn.Class != nil {
		for _, c := range e.Classes.Order(fn.Class) {
			if c.File.Origin == schema.InProject && c.File != fn.File && e.IsParametrized(c.File, nil, name) {
				return nil, true
			}
		}
		for _, c := range e.Classes.Order(fn.Class) {
			if places := e.definedIn(c.File, c.Scope, name, fn); len(places) > 0 {
				return places, false
			}
		}
	}
	for _, f := range files {
		if places := e.definedIn(f, f.Module, name, fn); len(places) > 0 {
			return places, false
		}
	}
	return nil, false
}

// nearest returns the value of the visible fixture of a name, or else of the built-in one; or nil.
func (e Fixtures) nearest(fn *world.Function, name string) *types.Type {
	places, open := e.Visible(fn, name)
	if open {
		return types.Anything
	}
	value := types.Nothing
	for _, at := range places {
		value = types.Join(value, e.valueOf(at, name))
	}
	if value.Kind != types.Never {
		return value
	}
	known := library.Known()
	if text := known.Fixtures[name]; text != "" && (!slices.Contains(known.CommonFixtures, name) || fn.File.Mentions("pytest")) {
		return e.Libraries.libraryType(fn.File, text, nil)
	}
	return nil
}

// Conftests returns each conftest.py that serves a file, nearest first.
func (e Fixtures) Conftests(f *world.File) []*world.File {
	return memo.List(e.Stack, &ofFile(f).conftests, func() []*world.File { return slices.Clip(e.findConftests(f)) })
}

func (e Fixtures) findConftests(f *world.File) (files []*world.File) {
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

// IsParametrized reports whether a file may give a name values of its own: for one test, or for any if fn is no test.
func (e Fixtures) IsParametrized(f *world.File, fn *world.Function, name string) bool {
	isTest := fn != nil && FixtureName(fn.File, fn.Node) == ""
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
	return slices.ContainsFunc([]*python.Scope{f.Module, fn.Outer()}, func(scope *python.Scope) bool {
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

// definedIn returns what a module or class holds under a fixture's name. A fixture that asks
// for its own name gets the one that it overrides.
func (e Fixtures) definedIn(f *world.File, scope *python.Scope, name string, asker *world.Function) []world.Place {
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
		if f.FunctionAt(node).Body().Outer() == scope {
			places = append(places, f.At(node))
		}
	}
	return slices.DeleteFunc(places, func(at world.Place) bool { return at == asker.Place })
}

// valueOf returns what a fixture gives. Its annotation comes second, as fixtures often give a double for the declared class.
func (e Fixtures) valueOf(at world.Place, name string) *types.Type {
	f := at.File
	if FixtureName(f, at.Node) != name || !hasOnlyMarks(f, at.Node) || f.Has(at.Node, syntax.FlagAsync) {
		return types.Anything
	}
	fn := f.FunctionAt(at.Node)
	if fn.IsGenerator() {
		return e.Calls.yielded(fn)
	}
	value := e.Calls.returned(fn).OrUnknown().Inferred()
	if declared := e.Calls.declaredResult(fn); declared != nil && !value.IsKnown() {
		return declared.OrUnknown().Inferred()
	}
	return value
}

// overrides returns what else the name may give: by a plugin, or, where fn serves other tests too, by what those see.
func (e Fixtures) overrides(fn *world.Function, name string) *types.Type {
	isFixture := FixtureName(fn.File, fn.Node) != ""
	inherited := fn.Class != nil && len(e.Search.Subclasses(fn.Class)) > 0
	value := types.Nothing
	for _, f := range slices.Concat(e.World.ProjectFilesWith(python.Defined, name), e.World.ProjectFilesWith(python.Quoted, name)) {
		shared := inherited || !IsTestModule(fn.File) || isFixture && f == fn.File
		if shared && e.IsParametrized(f, nil, name) {
			return types.Anything
		}
		if isPlugin := !IsTestModule(f) && filepath.Base(f.Path) != "conftest.py"; !shared && !isPlugin {
			continue
		}
		f.Scan() // a fixture may be defined inside a function
		for _, scope := range f.Scopes {
			if f.At(scope.Node) != fn.Place && FixtureName(f, scope.Node) == name {
				value = types.Join(value, e.valueOf(f.At(scope.Node), name))
			}
		}
	}
	return value
}
