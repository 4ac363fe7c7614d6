package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// tracing is what a receiver may be, going by more than its own declarations.
type tracing struct {
	receivers []*types.Type
	// byUse is set if they are only classes that it is used like.
	byUse bool
}

// traceReceiver looks for what the unknown receiver of an attribute may be. Callers in the same file cost little.
// The project is searched only if those lack the name, or the use is one that nothing else vouches for.
func (o *observer) traceReceiver(attribute syntax.ID, unusual func() (unknownWord, rare bool)) (found tracing) {
	f := o.file
	receiver, name := f.Kid(attribute, 0), f.Spelling(f.Kid(attribute, 1))
	with := func(e *infer.Evaluator) bool {
		found.receivers = e.Members.Receivers(e.Value(f, receiver))
		return slices.ContainsFunc(found.receivers, isObject)
	}
	nearby := with(o.e.TracedNearby())
	if nearby && slices.ContainsFunc(found.receivers, func(t *types.Type) bool { return o.e.Members.Has(t, name) }) {
		return found
	}
	unknownWord, rare := unusual()
	if !unknownWord && (nearby || rare) {
		if fn, _ := parameterBehind(o.e, f.At(receiver)); fn == nil {
			return tracing{}
		}
	}
	// Beside an import that cannot be read, a partly unknown receiver gives advice at most.
	unwanted := func() bool {
		return unknownWord && !o.wanted.unknownAttributes && o.unreadable(attribute) != syntax.None
	}
	if (nearby || unknownWord || rare) && with(o.e.Traced()) {
		if slices.ContainsFunc(found.receivers, types.IsUnknown) && unwanted() {
			return tracing{}
		}
		return found
	}
	// A package that is declared but not installed may have the very class.
	if unknownWord && !unwanted() {
		if alike := o.e.Search.Lookalikes(f, receiver, name); len(alike) > 0 && o.hasAllPackages() {
			return tracing{append(alike, types.Anything), true}
		}
	}
	return tracing{}
}

// unusualName reports whether an attribute's name is unknown to the project and the standard library, and whether
// it is rare: a method of another file, called on a parameter or an attribute of self, as no other file calls it.
func (o *observer) unusualName(attribute syntax.ID) (unknownWord, rare bool) {
	f := o.file
	receiver, name := f.Kid(attribute, 0), f.Spelling(f.Kid(attribute, 1))
	if o.spells(python.Defined, name) || o.isMethodOfContainers(name) {
		return false, false
	}
	rare = python.IsCallee(f.Tree, attribute) && !python.LooksLikeClass(name) && isInjected(f, receiver)
	stored := o.spells(python.Stored, name)
	if stored && !rare {
		return false, false
	}
	project := o.world.ProjectIndex()
	if !project.Has(python.Defined, name) {
		return !stored && !project.Has(python.Stored, name) && !stdlib.Spelled(name), false
	}
	return false, rare && !project.HasElsewhere(python.WordOfPair(python.LastName(f.Tree, receiver), name), f.Path)
}

func (o *observer) isMethodOfContainers(name string) bool {
	return slices.ContainsFunc([]string{"builtins.str", "builtins.list", "builtins.dict", "builtins.set"}, func(class string) bool {
		return o.file.Runtime.StdlibClass(class).Own()[name] != nil
	})
}

// spells reports whether the file itself uses a name in a role, which saves a search of the project.
func (o *observer) spells(role python.Role, name string) bool {
	if o.words == nil {
		o.words = o.world.Summary(o.file)
	}
	return o.words.Has(python.WordOf(role, name))
}

func isInjected(f *world.File, receiver syntax.ID) bool {
	if f.Kind(receiver) != syntax.Name {
		return f.Kind(receiver) == syntax.Attribute && f.Text(f.Kid(receiver, 0)) == "self"
	}
	symbol := f.ScopeAt(receiver).Lookup(f.Spelling(receiver))
	return symbol != nil && len(symbol.Bindings) > 0 && f.Kind(symbol.Bindings[0]) == syntax.Param
}

// unusualCall is unusualName for a method's call, in which a keyword may be the unknown word.
func (o *observer) unusualCall(call syntax.ID) (unknownWord, rare bool) {
	f, project := o.file, o.world.ProjectIndex
	if len(f.Kids(call)) == 1 {
		return false, false
	}
	_, rare = o.unusualName(f.Kid(call, 0))
	return slices.ContainsFunc(f.Kids(call), func(argument syntax.ID) bool {
		keyword := f.Text(f.Kid(argument, 0))
		return f.Kind(argument) == syntax.Keyword && !o.spells(python.Parameter, keyword) && !project().Has(python.Parameter, keyword) &&
			!project().Has(python.Defined, keyword) && !stdlib.Spelled(keyword) && !project().Has(python.AnyKeyword, python.CalleeName(f.Tree, call))
	}), rare
}

// lookIntoCallers makes the inquiry a traced one. It records the call that the receiver comes from, and what
// stands between that and its use.
func (q *inquiry) lookIntoCallers(use, receiver syntax.ID) {
	f, quick := q.file, q.e.Quick()
	q.e, q.Traced = q.e.Traced(), true
	tests, test := f.TestsBefore(use, receiver)
	if tests == python.TestsOfIt {
		q.guards = []guard.Guard{{Kind: schema.GuardTested, Line: f.At(test).Line()}}
	}
	fn, name := parameterBehind(quick, f.At(receiver))
	if fn == nil {
		return
	}
	symbol := fn.Body().Own(name)
	direct := tests == python.NoTests && f.ScopeAt(use).Frame() == fn.Body() && f.Text(receiver) == name && symbol != nil && len(symbol.Bindings) == 1
	var named world.Place
	for _, call := range quick.Search.Callers(fn).Calls {
		argument, _ := call.Passed(fn, name)
		if argument.File == nil || !slices.ContainsFunc(q.e.Members.Receivers(q.e.ArgumentValue(infer.Argument{Place: argument})), isObject) {
			continue
		}
		if named.File == nil || named.File.IsTest() {
			named = call.Place
		}
		if direct && call.Certain && (f.IsTest() || !call.File.IsTest()) && !call.File.ExpectsError(call.Node) &&
			quick.Concrete(quick.Value(argument.File, argument.Node)).All(isObject) {
			q.Reached, named = true, call.Place
			break
		}
	}
	w := q.world
	q.PassedAt = func() string { return hint.Location(w, named) }
}

func isObject(t *types.Type) bool { return t.IsKnown() && !t.IsPlaceholder() }

// tracedCall looks at a method called on a receiver that only tracing makes known. It reports whether there is one.
func (o *observer) tracedCall(call syntax.ID) bool {
	f := o.file
	expression := f.Kid(call, 0)
	if f.Kind(expression) != syntax.Attribute {
		return false
	}
	receiver, name := f.Kid(expression, 0), f.Kid(expression, 1)
	if !slices.ContainsFunc(o.e.Members.Receivers(o.e.Value(f, receiver)), types.IsUnknown) {
		return false
	}
	traced, arguments := o.traceReceiver(expression, func() (bool, bool) { return o.unusualCall(call) }), infer.Arguments(f, call)
	if traced.receivers == nil {
		return false
	}
	signatures, open := signature.With(o.e).Signatures(o.e.Members.Attribute(types.JoinAll(traced.receivers).Known(), f.Spelling(name)))
	if open != "" || len(signatures) == 0 {
		return false
	}
	o.grounded++
	if !o.fits(call, signatures, arguments) {
		o.fail(schema.MissCall, name, labelOf(o.e, f, expression, signatures[0]), func(q *inquiry) {
			q.lookIntoCallers(call, receiver)
			q.Inferred = true
			q.lookIntoCall(call, expression, signatures, arguments)
		})
	}
	return true
}

// parameterBehind returns the unannotated parameter that makes a receiver unknown, or nil.
func parameterBehind(e *infer.Evaluator, receiver world.Place) (fn *world.Function, name string) {
	lost, _ := trail{e: e}.follow(receiver)
	return unannotatedParameter(lost)
}

func (o *observer) hasAllPackages() bool {
	return len(o.world.Project.UninstalledFor(o.file)) == 0
}
