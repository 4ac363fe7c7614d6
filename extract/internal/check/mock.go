package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// mocks looks at the names that a mock refuses, although it answers to nearly all.
func (o *observer) mocks() {
	f, specs := o.file, map[variable]*types.Type{}
	for i := range f.Scan() {
		node := syntax.ID(i)
		if f.Kind(node) != syntax.Attribute || !python.IsRead(f.Tree, node) || f.IsDamaged(node) {
			continue
		}
		expression, name := f.Kid(node, 0), f.Spelling(f.Kid(node, 1))
		if strings.HasPrefix(name, "__") || !o.e.Value(f, expression).Some(o.mayBeMock) || o.e.Classes.ClassHas(o.mockClass(), name) {
			continue
		}
		key := variable{f.ScopeAt(node), f.Text(expression)}
		if _, seen := specs[key]; !seen {
			specs[key] = o.specBehind(expression, false)
		}
		if spec := specs[key]; spec != nil && !o.e.Members.Has(spec, name) && o.specBehind(expression, true) != nil {
			o.failSpec(node, spec, name)
		} else if spec == nil && o.looksLikeAssertion(name) {
			o.assertion(node, name)
		}
	}
}

// mockClass returns the class that has every mock's own members.
func (o *observer) mockClass() *world.Class {
	return o.file.Runtime.StdlibClass("unittest.mock.AsyncMock")
}

func (o *observer) mayBeMock(t *types.Type) bool {
	return !t.IsKnown() || t.Class != nil && t.Class.File.Name == "unittest.mock"
}

// looksLikeAssertion reports whether a name is one that a mock refuses so as not to pass a test in silence.
func (o *observer) looksLikeAssertion(name string) bool {
	return o.lacksPrefix(o.e, name) ||
		slices.ContainsFunc([]string{"assert", "assret", "asert", "aseert", "assrt"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// lacksPrefix reports whether a name is that of an assertion without its `assert_`.
func (o *observer) lacksPrefix(e *infer.Evaluator, name string) bool {
	return e.Classes.ClassHas(o.mockClass(), "assert_"+name) && !strings.Contains(name, "await")
}

// mockMaker returns the name of what a call makes a mock with, such as MagicMock or patch; or "".
func (o *observer) mockMaker(at world.Place) string {
	f, callee := at.File, at.File.Kid(at.Node, 0)
	if f.Kind(at.Node) != syntax.Call {
		return ""
	}
	if python.LastName(f.Tree, callee) == "object" {
		callee = f.Kid(callee, 0)
	}
	name := python.LastName(f.Tree, callee)
	if (strings.HasSuffix(name, "Mock") || name == "patch" || name == "create_autospec") && (f.Text(f.Kid(callee, 0)) == "mocker" ||
		slices.ContainsFunc(o.e.Modules.Definitions(f, callee), func(p world.Place) bool { return p.File.Name == "unittest.mock" })) {
		return name
	}
	return ""
}

// findDoubles looks for a sign that a value is a mock, whatever it is declared as.
func (q *inquiry) findDoubles(expression syntax.ID) {
	f := q.file
	if q.supply(supply.With(q.e).Mock(f, expression, "")); !f.IsTest() {
		return
	}
	for root := expression; root != syntax.None; root = f.Kid(root, 0) {
		for _, at := range (origins{e: q.e, far: true}).of(f.At(root)) {
			if name := python.CalleeName(at.File.Tree, at.Node); strings.HasSuffix(name, "Mock") || name == "create_autospec" || q.mayBeHandedMock(at) {
				q.supply(supply.ByCode(schema.ByDouble, at))
			}
		}
		if kind := f.Kind(root); kind != syntax.Attribute && kind != syntax.Call {
			break
		}
	}
}

// mayBeHandedMock reports whether a parameter whose value is out of sight is declared as something that a test would mock.
func (q *inquiry) mayBeHandedMock(at world.Place) bool {
	f := at.File
	return f.Kind(at.Node) == syntax.Param && f.Kid(at.Node, 1) != syntax.None && f.Mentions("mock") &&
		q.e.Annotation(f, f.Kid(at.Node, 1)).Origin() != schema.InStdlib
}

// specBehind returns the spec of the mock that an expression is, or nil.
func (o *observer) specBehind(expression syntax.ID, far bool) *types.Type {
	made := origins{e: o.e, far: far}.of(o.file.At(expression))
	if len(made) != 1 {
		return nil
	}
	f, call := made[0].File, made[0].Node
	if maker := o.mockMaker(made[0]); maker == "" || maker == "patch" {
		return nil
	}
	spec := o.e.Value(f, cmp.Or(python.KeywordValue(f.Tree, f.Kids(call), "spec_set"), python.KeywordValue(f.Tree, f.Kids(call), "spec"), f.Kid(call, 1)))
	switch {
	case spec.Kind == types.ModuleObject:
		return spec
	case spec.Class == nil || !spec.Has(types.Exact) || spec.Kind == types.Instance && spec.Origin() == schema.InStdlib:
		return nil // a list is one of names
	default:
		return types.ExactInstance(spec.Class)
	}
}

func (o *observer) failSpec(node syntax.ID, spec *types.Type, name string) {
	f := o.file
	o.supersede(f.Kid(node, 1))
	o.fail(schema.MissSpec, f.Kid(node, 1), name, func(q *inquiry) {
		q.IsCall = python.IsCallee(f.Tree, node)
		q.lookIntoMember([]*types.Type{spec}, syntax.None, name)
		q.Inferred = true
		q.findMockSettings(origins{e: q.e}.of(f.At(f.Kid(node, 0))))
		q.findGuards(node, f.Kid(node, 0), name)
	})
}

// findMockSettings looks, in the test's file and where its mock is made, for code that may give a mock the name.
func (q *inquiry) findMockSettings(made []world.Place) {
	for _, at := range append(made, q.file.At(syntax.None)) {
		f := at.File
		for _, write := range slices.Concat(f.Writes().ByName[q.Name], f.Writes().Computed) {
			if python.Matches(write.Pattern, q.Name) && !python.WritesToSelf(f.Tree, write) {
				q.supply(supply.ByCode(schema.ByDouble, f.At(write.Node)))
			}
		}
		for _, call := range slices.Concat(f.Uses("configure_mock").Calls, f.Uses("attach_mock").Calls, f.Uses("mock_add_spec").Calls, []syntax.ID{at.Node}) {
			if text := f.Text(call); strings.Contains(text, q.Name) || strings.Contains(text, "**") || python.CalleeName(f.Tree, call) == "mock_add_spec" {
				q.supply(supply.ByCode(schema.ByDouble, f.At(call)))
			}
		}
	}
}

// assertion looks at a name such as called_once, if it is read from a mock or from a part of one.
func (o *observer) assertion(node syntax.ID, name string) {
	f := o.file
	root, made := f.Kid(node, 0), []world.Place(nil)
	for ; root != syntax.None; root = f.Kid(root, 0) {
		if made = o.mockCalls(root); made != nil || f.Kind(root) != syntax.Attribute && f.Kind(root) != syntax.Call {
			break
		}
	}
	if made == nil {
		return
	}
	o.supersede(f.Kid(node, 1))
	o.fail(schema.MissAssertion, f.Kid(node, 1), name, func(q *inquiry) {
		q.IsCall = python.IsCallee(f.Tree, node)
		q.describeOwner([]*types.Type{types.ExactInstance(o.mockClass())}, "assert_"+strings.TrimPrefix(name, "assert_"))
		q.Owner, q.Inferred, q.DefinedAt, q.Advice = "Mock", true, nil, nil
		// A part may have been replaced by a real object, and a spec may have such a name.
		plain := root == f.Kid(node, 0) && !slices.ContainsFunc(made, func(at world.Place) bool { return strings.Contains(at.File.Text(at.Node), "spec") })
		if !plain && (q.world.ProjectIndex().Has(python.Defined, name) || !o.lacksPrefix(q.e, name) && supply.SpelledIn(q.world, f.Runtime, name) != "") {
			q.openAt(schema.OpenOtherValues, made[0])
		}
		q.findMockSettings(made)
		q.findGuards(node, f.Kid(node, 0), name)
	})
}

// mockCalls returns the calls that make the mock which an expression is; nil if it may be anything else, or is unsafe.
func (o *observer) mockCalls(expression syntax.ID) []world.Place {
	made := origins{e: o.e, far: true}.of(o.file.At(expression))
	for i, at := range made {
		f := at.File
		if f.Kind(f.Parent(at.Node)) == syntax.WithItem {
			at.Node = f.Kid(f.Parent(at.Node), 0)
		} else if f.Kind(at.Node) == syntax.Param {
			at.Node = o.patchFor(at)
		}
		maker := o.mockMaker(at)
		if made[i] = at; maker == "" || maker == "patch" && !makesMock(f, at.Node) || python.KeywordValue(f.Tree, f.Kids(at.Node), "unsafe") != syntax.None {
			return nil
		}
	}
	return made
}

// makesMock reports whether a patch is given no replacement.
func makesMock(f *world.File, patch syntax.ID) bool {
	positional, starred, spread := positionalArguments(f, patch)
	most := 1
	if python.CalleeName(f.Tree, patch) == "object" {
		most = 2
	}
	factory := python.KeywordValue(f.Tree, f.Kids(patch), "new_callable")
	return len(positional) <= most && !starred && !spread && python.KeywordValue(f.Tree, f.Kids(patch), "new") == syntax.None &&
		(factory == syntax.None || strings.HasSuffix(f.Text(factory), "Mock"))
}

// patchFor returns the decorator that passes a mock to a parameter, or None. The innermost fills the first.
func (o *observer) patchFor(param world.Place) syntax.ID {
	f := param.File
	definition := f.Parent(f.Parent(param.Node))
	position := slices.Index(python.Params(f.Tree, definition), param.Node)
	if f.FunctionAt(definition).Class != nil {
		position--
	}
	for _, decorator := range slices.Backward(python.Decorators(f.Tree, definition)) {
		if o.mockMaker(f.At(decorator)) != "patch" {
			if !strings.Contains(f.Text(decorator), "mark.") && !strings.Contains(f.Text(decorator), "patch.dict") {
				break
			}
		} else if makesMock(f, decorator) {
			if position--; position == -1 {
				return decorator
			}
		}
	}
	return syntax.None
}
