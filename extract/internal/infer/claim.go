package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// claims compares the project's annotations with what its code puts in the annotated places. Each method
// returns only the values that contradict a declaration, to be joined with it.
type claims struct{ *Evaluator }

// doubts reports whether the annotations of a file are checked. That is for lookups that have failed.
func (e claims) doubts(f *world.File) bool {
	return e.mode == thorough && f.Origin == schema.InProject && !f.Stub
}

// against returns what an expression gives in spite of a declaration.
func (e claims) against(declared *types.Type, f *world.File, node syntax.ID) *types.Type {
	if node == syntax.None || declared.Some(types.IsUnknown) {
		return types.Nothing
	}
	if e.isWaived(f, node) || e.isSliceOfNoSequence(declared, f, node) {
		return types.Anything
	}
	if isPassedOn(f, node) {
		value := e.Value(f, node)
		if f.IsTest() && value.Some(types.IsUnknown) {
			return types.Anything // a fixture's value
		}
		return e.contradiction(declared, value)
	}
	if kind := f.Kind(node); kind != syntax.List && kind != syntax.Set && kind != syntax.Dict {
		return e.contradiction(declared, e.Quick().Value(f, node))
	}
	// The value of a display says nothing of its items, as more may be added.
	items := f.Kids(node)
	return types.Join(e.contradiction(declared, e.Quick().Value(f, node)), declared.Each(func(container *types.Type) *types.Type {
		if container.Kind != types.Instance || container.Class.File.Origin != schema.InStdlib || len(container.Args) == 0 {
			return types.Nothing
		}
		last, found := len(container.Args)-1, types.Nothing
		for _, item := range items[:min(len(items), longestDisplay)] {
			if f.Kind(item) == syntax.Pair {
				item = f.Kid(item, 1)
			}
			found = types.Join(found, e.against(container.Args[last], f, item))
		}
		if found.Kind == types.Never {
			return found
		}
		return container.WithArgs(append(slices.Clone(container.Args[:last]), types.Join(container.Args[last], found)))
	}))
}

// isSliceOfNoSequence reports whether a slice is declared as one of its items, whose class cannot be sliced.
func (e claims) isSliceOfNoSequence(declared *types.Type, f *world.File, node syntax.ID) bool {
	return f.Kind(node) == syntax.Subscript && f.Kind(f.Kid(node, 1)) == syntax.Slice &&
		declared.All(func(t *types.Type) bool {
			return t.Kind == types.Instance && !e.Classes.ClassHas(t.Class, "__getitem__")
		})
}

// isPassedOn reports whether a value is a global, or a parameter that is stored or is a test's. Its own annotation may be wrong too.
func isPassedOn(f *world.File, node syntax.ID) bool {
	if f.Kind(node) != syntax.Name {
		return false
	}
	symbol := f.ScopeAt(node).Lookup(f.Spelling(node))
	return symbol != nil && len(symbol.Bindings) == 1 &&
		(symbol.Scope == f.Module || f.Kind(symbol.Bindings[0]) == syntax.Param && (f.Kind(f.Parent(node)) == syntax.Assign || f.IsTest()))
}

// isWaived reports whether a comment tells a type checker that an assigned or returned value is not as declared,
// and the value's real class is not in sight.
func (e claims) isWaived(f *world.File, value syntax.ID) bool {
	if kind := f.Kind(f.Parent(value)); kind != syntax.Assign && kind != syntax.AnnAssign && kind != syntax.Return || !e.doubts(f) {
		return false
	}
	rest, _, _ := strings.Cut(f.Source()[f.Nodes[value].End:], "\n")
	_, codes, _ := strings.Cut(strings.ToLower(rest), "ignore[")
	return slices.ContainsFunc([]string{"assignment", "return-value", "returntype"}, func(code string) bool { return strings.Contains(codes, code) }) &&
		e.Quick().Value(f, value).Some(func(t *types.Type) bool {
			return t.Kind == types.Unknown || t.Kind == types.Instance && !t.Has(types.Exact)
		})
}

// contradiction returns the alternatives of a value that a declaration does not admit.
func (e claims) contradiction(declared, value *types.Type) *types.Type {
	return value.Each(func(each *types.Type) *types.Type {
		if last := len(each.Args) - 1; each.Kind == types.Instance && last >= 0 && each.Args[last].Some((*types.Type).IsKnown) {
			// The items that are in sight speak for themselves.
			each = each.WithArgs(append(slices.Clone(each.Args[:last]), each.Args[last].Known()))
		}
		fit := e.Quick().Overloads.fits(declared, each, world.Place{})
		switch {
		case each.Kind == types.FunctionObject && declared.All(func(t *types.Type) bool { return t.Kind == types.Instance }):
			// A callback protocol may ask for less than the function takes.
			return each
		case each.Has(types.Fixed) && declared.Some(func(t *types.Type) bool { return t.Has(types.Fixed) && len(t.Args) != len(each.Args) }):
			return each
		case each.Kind == types.Instance && each.Origin() == schema.InProject && declared.Kind == types.Instance && declared.Origin() == schema.InStdlib:
			// Not every subclass of such a class as dict is found by a search.
			return each.With(types.StandIn)
		case fit != misfit || each.IsPlaceholder() || each.Kind != types.Instance && each.Kind != types.ClassObject:
			return types.Nothing
		case each.Kind == types.Instance && len(each.Args) > 0 && declared.Some(func(t *types.Type) bool { return t.Class != nil && e.Classes.Inherits(each.Class, t.Class) }):
			// The container is right, and its items are not. Those that are unknown contradict nothing.
			if each.Args[len(each.Args)-1].Some(types.IsUnknown) {
				return types.Nothing
			}
			return each
		default:
			return each.With(types.StandIn)
		}
	})
}

// ofResult looks at a function's return statements.
func (e claims) ofResult(fn *world.Function, declared *types.Type) *types.Type {
	f, found := fn.File, types.Nothing
	if !e.doubts(f) || declared.Some(types.IsUnknown) {
		return found
	}
	if fn.IsGenerator() {
		return e.ofYields(fn, declared)
	}
	for _, value := range fn.ReturnValues() {
		found = types.Join(found, e.against(declared, f, value))
		if isBuiltIn(declared) && e.isUnknownMethodResult(declared, f, value) {
			found = types.Join(found, types.Anything)
		}
		if f.Kind(value) == syntax.Call && fn.Class != nil {
			for _, method := range e.dispatched(fn, f.Kid(value, 0)) {
				found = types.Join(found, e.contradiction(declared, e.Quick().Calls.resultOf(method)))
			}
		}
	}
	return found
}

// isBuiltIn reports whether a declaration names only such classes as list and dict, which annotations use loosely.
func isBuiltIn(declared *types.Type) bool {
	return declared.All(func(t *types.Type) bool {
		return t.IsNone() || t.Kind == types.Instance && t.Class.File.Name == "builtins"
	})
}

// isUnknownMethodResult reports whether a value is what some object's method gives, such as a query's filter().
// A method that the declared class has too, or one that decodes, is taken to give that class.
func (e claims) isUnknownMethodResult(declared *types.Type, f *world.File, value syntax.ID) bool {
	callee, quick := f.Kid(value, 0), e.Quick()
	if f.Kind(value) != syntax.Call || f.Kind(callee) != syntax.Attribute || quick.Value(f, value).Kind != types.Unknown {
		return false
	}
	name := python.LastName(f.Tree, callee)
	return name != "json" && quick.Value(f, f.Kid(callee, 0)).Kind != types.ModuleObject &&
		!declared.Some(func(t *types.Type) bool { return e.Classes.ClassHas(t.Class, name) })
}

// ofYields looks at what a generator yields.
func (e claims) ofYields(fn *world.Function, declared *types.Type) *types.Type {
	if declared.Kind != types.Instance || len(declared.Args) == 0 || declared.Args[0].Some(types.IsUnknown) {
		return types.Nothing
	}
	items := e.contradiction(declared.Args[0], e.Quick().Calls.yielded(fn))
	if items.Kind == types.Never {
		return items
	}
	return declared.WithArgs(append([]*types.Type{types.Join(declared.Args[0], items)}, declared.Args[1:]...))
}

// dispatched returns the methods that a callee such as `getattr(self, "visit_" + kind)` may be.
func (e claims) dispatched(fn *world.Function, callee syntax.ID) (methods []*world.Function) {
	f := fn.File
	for _, lookup := range localValues(fn, callee) {
		if python.CalleeName(f.Tree, lookup) != "getattr" || f.Text(f.Kid(lookup, 1)) != "self" {
			continue
		}
		for _, name := range localValues(fn, f.Kid(lookup, 2)) {
			if pattern := python.NamePattern(f.Tree, name); strings.Trim(pattern, "*") != "" {
				methods = append(methods, e.methodsLike(fn.Class, pattern)...)
			}
		}
	}
	return methods
}

func (e claims) methodsLike(base *world.Class, pattern string) (methods []*world.Function) {
	for _, c := range append([]*world.Class{base}, e.Search.Subclasses(base)...) {
		if c.Scope == nil {
			continue
		}
		for _, symbol := range c.Scope.Symbols {
			if len(symbol.Bindings) > 0 && c.File.Kind(symbol.Bindings[0]) == syntax.FunctionDef && python.Matches(pattern, symbol.Name) {
				methods = append(methods, c.File.FunctionAt(symbol.Bindings[0]))
			}
		}
	}
	return methods
}

// localValues returns the expressions that are assigned to a local variable, or any other expression itself.
func localValues(fn *world.Function, node syntax.ID) (values []syntax.ID) {
	f := fn.File
	if f.Kind(node) != syntax.Name {
		return []syntax.ID{node}
	}
	if symbol := fn.Body().Own(f.Spelling(node)); symbol != nil {
		for _, binding := range symbol.Bindings {
			values = append(values, python.AssignedValue(f.Tree, binding))
		}
	}
	return values
}

// ofVariable looks at the assignments to a variable.
func (e claims) ofVariable(f *world.File, symbol *python.Symbol, declared *types.Type) *types.Type {
	found := types.Nothing
	if e.doubts(f) {
		for _, binding := range symbol.Bindings {
			found = types.Join(found, e.against(declared, f, python.AssignedValue(f.Tree, binding)))
		}
	}
	return found
}

// ofMember looks at what a class's own methods, and the callers of a generated constructor, store in an attribute.
func (e claims) ofMember(c *world.Class, member *world.Member, declared *types.Type) *types.Type {
	f, found := c.File, types.Nothing
	if !e.doubts(f) {
		return found
	}
	for _, write := range member.Writes {
		found = types.Join(found, e.against(declared, f, python.AssignedValue(f.Tree, write.Node)).Each(unbound))
	}
	if isBuiltIn(declared) && e.isFilledFromOutside(c, member) {
		found = types.Join(found, types.Anything)
	}
	return types.Join(found, e.ofField(c, member.Name, declared).Each(unbound))
}

// isFilledFromOutside reports whether a class leaves an attribute at None, and other code stores an unknown value in it.
func (e claims) isFilledFromOutside(c *world.Class, member *world.Member) bool {
	f, receiver := c.File, types.Of(c, 0)
	if f.Kind(c.Assigned(member.Name)) != syntax.NoneLiteral || len(member.Writes) > 0 || e.Decorators.DecorationOf(c).Fields != syntax.None {
		return false
	}
	return slices.ContainsFunc(e.Search.Stores(e.World.GroupsOf(f), f.Runtime, member.Name), func(store Store) bool {
		return e.Search.Witness(store, receiver) != "" && e.Search.storedValue(store).Some(types.IsUnknown)
	})
}

// ofLibrary looks in the data on libraries, whose own code is not compared with its annotations.
func (e claims) ofLibrary(receiver *types.Type, name string) *types.Type {
	if owner := e.Classes.Owner(receiver, name); owner != nil && owner.Known != nil && owner.Known.Misdeclared[name] != "" {
		return e.Libraries.libraryType(owner.File, owner.Known.Misdeclared[name], receiver)
	}
	return types.Nothing
}
