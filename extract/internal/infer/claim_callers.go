package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// ofParameter looks at what the callers pass.
func (e claims) ofParameter(f *world.File, param syntax.ID) *types.Type {
	found := types.Nothing
	if kind := f.Op(param); !e.doubts(f) || f.Kid(param, 1) == syntax.None || kind == syntax.ParamVarArgs || kind == syntax.ParamVarKeywords {
		return found
	}
	fn, declared := f.FunctionAt(f.Parent(f.Parent(param))), e.Annotation(f, f.Kid(param, 1))
	if declared.Some(types.IsUnknown) {
		return found
	}
	// pytest is the caller of a test.
	if fixture := (Fixtures{e.Quick()}).Behind(f, param); fixture != nil && !fixture.DeclaresResult() {
		value := e.Quick().Calls.resultOf(fixture)
		if fixture.IsGenerator() {
			value = e.Quick().Calls.yielded(fixture)
		}
		found = types.Join(e.contradiction(declared, value), value.Keep(types.IsUnknown))
	}
	for _, call := range e.Search.Callers(fn).Calls {
		if passed, _ := call.Passed(fn, f.Spelling(f.Kid(param, 0))); call.Certain && passed.File != nil && speaksFor(passed.File, f) {
			found = types.Join(found, e.against(declared, passed.File, passed.Node))
		}
	}
	return found
}

// speaksFor reports whether a caller's arguments say what other code gets. Tests pass doubles, and wrong values on purpose.
func speaksFor(caller, callee *world.File) bool { return !caller.IsTest() || callee.IsTest() }

// ofField looks at what the callers of a generated constructor pass, if it keeps its arguments as they are.
func (e claims) ofField(c *world.Class, name string, declared *types.Type) *types.Type {
	found := types.Nothing
	if c.Scope == nil || declared.Some(types.IsUnknown) || e.Decorators.DecorationOf(c).Style != DataclassStyle && !e.Classes.HierarchyOf(c).NamedTuple {
		return found
	}
	fields := e.annotatedFields(c)
	for _, f := range e.Search.filesCalling(&Callers{}, c.File, c.Name) {
		for _, call := range f.Uses(c.Name).Calls {
			if !speaksFor(f, c.File) || e.Quick().Value(f, f.Kid(call, 0)).Class != c {
				continue
			}
			Pair(fields, Arguments(f, call), func(field world.Param, argument Argument) {
				if field.Name == name {
					found = types.Join(found, e.against(declared, f, argument.Node))
				}
			})
		}
	}
	return found
}

// annotatedFields returns the annotated names of a class and its bases, in the order of a dataclass's parameters.
func (e claims) annotatedFields(class *world.Class) (fields []world.Param) {
	for _, c := range slices.Backward(e.Classes.Order(class)) {
		if c != class && !e.Decorators.GeneratesInit(c) {
			continue
		}
		for _, symbol := range c.Scope.Symbols {
			if len(symbol.Bindings) == 0 || slices.ContainsFunc(fields, func(p world.Param) bool { return p.Name == symbol.Name }) {
				continue
			}
			if annotation := python.Annotation(c.File.Tree, symbol.Bindings[0]); annotation != syntax.None && !strings.Contains(c.File.Text(annotation), "ClassVar") {
				fields = append(fields, world.Param{Name: symbol.Name, Kind: syntax.ParamNormal})
			}
		}
	}
	return fields
}
