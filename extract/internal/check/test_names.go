package check

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// testNames looks at the fixtures and mocks of a test.
func (o *observer) testNames() {
	f := o.file
	if !f.IsTest() {
		return
	}
	o.mocks()
	fixtures := infer.Fixtures{Evaluator: o.e}
	above := append(fixtures.Conftests(f), f)
	// Elsewhere, a function that is named like a test may be meant for anything.
	forPytest := len(above) > 1 || f.Mentions("pytest") || strings.Contains("/"+o.rel, "/tests/") && !f.Mentions("TestCase")
	if !forPytest || !infer.IsTestModule(f) && filepath.Base(f.Path) != "conftest.py" {
		return
	}
	if slices.ContainsFunc(above, func(each *world.File) bool { return each.Err != nil }) {
		return // what does not parse may define any fixture
	}
	t := tests{o, fixtures, memo.Once(func() supply.Plugins { return supply.With(o.e).Plugins(f, above) })}
	for _, scope := range f.Scopes {
		if f.Kind(scope.Node) == syntax.FunctionDef && !f.IsDamaged(scope.Node) {
			t.function(f.FunctionAt(scope.Node))
		}
	}
}

// tests looks at the names for which pytest must find a value.
type tests struct {
	*observer
	fixtures infer.Fixtures
	plugins  func() supply.Plugins
}

func (t tests) function(fn *world.Function) {
	f := t.file
	isFixture := infer.FixtureName(f, fn.Node) != ""
	if !t.fixtures.IsCalledByPytest(fn) || !isFixture && (!infer.IsTestModule(f) || !t.isCollected(fn)) {
		return
	}
	for _, param := range python.Params(f.Tree, fn.Node) {
		if asker, name := t.fixtures.Request(f, param); asker != nil {
			t.request(fn, f.Kid(param, 0), name)
		}
	}
	for _, mark := range python.Decorators(f.Tree, fn.Node) {
		switch python.CalleeName(f.Tree, mark) {
		case "usefixtures":
			for _, argument := range f.Kids(mark)[1:] {
				if name, spelt := f.StringValue(argument); spelt && !isFixture {
					t.request(fn, argument, name)
				}
			}
		case "parametrize":
			t.parametrized(fn, f.Kid(mark, 1))
		}
	}
}

func (t tests) isCollected(fn *world.Function) bool {
	has := func(name string) bool {
		return fn.Class != nil && slices.ContainsFunc(t.e.Classes.Order(fn.Class), func(c *world.Class) bool { return c.File.Origin == schema.InProject && c.Own()[name] != nil })
	}
	return t.file.Module.Own("__test__") == nil && !has("__test__") && !has("__init__") && !has("__new__")
}

func (t tests) request(fn *world.Function, at syntax.ID, name string) {
	places, open := t.fixtures.Visible(fn, name)
	if open || slices.ContainsFunc(places, supply.MayBeFixture) || library.Known().Fixtures[name] != "" || supply.With(t.e).HasFixture(t.plugins(), name) {
		return
	}
	t.fail(schema.MissFixture, at, name, func(q *inquiry) {
		q.offer(fixtureNames(q.e, fn), world.Place{})
		q.lookIntoFixture(fn, at)
	})
}

// parametrized looks at the names that a mark gives values to. The test must take each, or one of its fixtures must.
func (t tests) parametrized(fn *world.Function, names syntax.ID) {
	var taken []string
	for _, param := range fn.Params {
		taken = append(taken, param.Name)
	}
	lists, _ := python.StringList(t.file.Tree, names)
	for _, name := range strings.Fields(strings.ReplaceAll(strings.Join(lists, ","), ",", " ")) {
		if !slices.Contains(taken, name) {
			t.fail(schema.MissParametrized, names, name, func(q *inquiry) {
				q.offer(taken, world.Place{})
				q.lookIntoFixture(fn, names)
			})
		}
	}
}

func (q *inquiry) lookIntoFixture(fn *world.Function, at syntax.ID) {
	f, w := q.file, q.world
	if q.Owner = fn.Name; w.InstalledModule(f.Runtime, "_pytest") == nil {
		q.openAt(schema.OpenNoEnvironment, world.Place{})
		return
	}
	openings, suppliers := supply.With(q.e).Fixture(fn, q.Name, q.Kind == schema.MissParametrized)
	q.open(openings...)
	q.supply(suppliers...)
	for _, name := range w.Project.UninstalledFor(f) {
		if word, _, _ := strings.Cut(name, "-"); strings.Contains(name, "pytest") {
			q.openAt(schema.OpenPlugin, world.Place{})
		} else if strings.Contains(q.Name, word) || slices.Contains(library.Known().FixturePackages, name) {
			q.openAt(schema.OpenDependency, world.Place{})
		}
	}
	marks := python.Decorators(f.Tree, fn.Node)
	if fn.Class != nil {
		marks = slices.Concat(marks, python.Decorators(f.Tree, fn.Class.Node))
	}
	for _, mark := range marks {
		// A plugin's own mark may do what parametrize does.
		if name := python.CalleeName(f.Tree, mark); !slices.Contains([]string{"", "parametrize", "usefixtures", "skipif", "fixture"}, name) && strings.Contains(f.Text(mark), q.Name) {
			q.supply(supply.ByCode(schema.ByPytestHook, f.At(mark)))
		}
	}
	if calls := q.e.Search.Callers(fn).Calls; len(calls) > 0 && calls[0].Certain {
		q.supply(supply.ByCode(schema.ByCaller, calls[0].Place))
	}
	q.findGuards(at, syntax.None, q.Name)
}

// fixtureNames lists pytest's fixtures, and those in a function's file and above it.
func fixtureNames(e *infer.Evaluator, fn *world.Function) []string {
	names := slices.Sorted(maps.Keys(library.Known().Fixtures))
	for _, f := range append(infer.Fixtures{Evaluator: e}.Conftests(fn.File), fn.File) {
		for _, scope := range f.Scopes {
			if name := infer.FixtureName(f, scope.Node); name != "" && f.At(scope.Node) != fn.Place {
				names = append(names, name)
			}
		}
	}
	return names
}
