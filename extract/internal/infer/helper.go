package infer

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// This file follows an object into the functions that it is passed to, to see which attributes they set on it.

// trail says how far an object has been followed.
type trail struct {
	depth int
	// wary assumes the worst of a callee that cannot be followed.
	wary bool
}

const deepestHelper = 2

func (e *Evaluator) namesSetByDecorator(decorator *Function, target string, t trail) []string {
	f := decorator.File
	names := e.namesSetOn(decorator, target, t)
	// The methods that it installs set attributes of their own.
	for _, write := range f.Within(decorator.Node) {
		if f.Text(write.Object) == "self" && f.ScopeAt(write.Node).Frame() != decorator.Scope {
			names = append(names, e.writtenNames(f, write)...)
		}
	}
	if slices.Contains(names, "__getattr__") {
		return anyName()
	}
	return names
}

// namesSetOn returns the patterns of the attributes that a function sets on one of its variables.
func (e *Evaluator) namesSetOn(fn *Function, variable string, t trail) []string {
	f := fn.File
	var names []string
	for _, write := range f.Within(fn.Node) {
		if f.Kind(write.Object) == syntax.Name && f.Text(write.Object) == variable {
			names = append(names, e.writtenNames(f, write)...)
		}
	}
	for _, use := range fn.uses(variable) {
		names = append(names, e.namesSetThrough(f, use, t)...)
	}
	return names
}

// callOf returns the call to which a node is an argument, or None.
func callOf(f *File, argument syntax.ID) syntax.ID {
	call := f.Parent(argument)
	if f.Kind(call) == syntax.Keyword {
		call = f.Parent(call)
	}
	if f.Kind(call) != syntax.Call || f.Kid(call, 0) == argument {
		return syntax.None
	}
	return call
}

// namesSetThrough returns the patterns of the attributes that a callee sets on the argument at a node.
func (e *Evaluator) namesSetThrough(f *File, argument syntax.ID, t trail) []string {
	call := callOf(f, argument)
	if call == syntax.None || f.isUndefined(f.Kid(call, 0)) {
		return nil
	}
	name := python.CalleeName(f.Tree, call)
	if slices.Contains(library().Functions.Fill, name) {
		return anyName()
	}
	var names []string
	for _, callee := range e.quick().Value(f, f.Kid(call, 0)).Alternatives() {
		if callee.Kind != FunctionObject || callee.Func.File.Stub || t.depth >= deepestHelper {
			files := name == "append" || name == "add" || name == "setdefault" || strings.Contains(name, "register")
			if t.wary && !files && !isStandard(callee) {
				return anyName()
			}
			continue
		}
		arguments := Arguments(f, call)
		if callee.Inner != nil {
			arguments = append([]Argument{{value: callee.Inner}}, arguments...)
		}
		Pair(callee.Func.Params, arguments, func(param Param, given Argument) {
			if given.Node == argument && param.Kind != syntax.ParamVarArgs && param.Kind != syntax.ParamVarKeywords {
				names = append(names, e.namesSetOn(callee.Func, param.Name, trail{t.depth + 1, t.wary})...)
			}
		})
	}
	return names
}

// namesSetByHelpers returns the patterns of the attributes set by functions that a method passes its receiver to.
func (e *Evaluator) namesSetByHelpers(method *Function) []string {
	if len(method.Params) == 0 || python.HasDecorator(method.File.Tree, method.Node, "staticmethod") {
		return nil
	}
	f, receiver := method.File, method.Params[0].Name
	var names []string
	python.Walk(f.Tree, method.Node, func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Name && f.Text(node) == receiver {
			names = append(names, e.namesSetThrough(f, node, trail{})...)
		}
		return true
	})
	return names
}

// namesSetByDescriptor returns the patterns of the attributes that a class gains from making one of maker in its body.
func (e *Evaluator) namesSetByDescriptor(maker *Type) []string {
	if maker.Kind != ClassObject || maker.Class == nil || maker.Class.File.Stub {
		return nil
	}
	var names []string
	for _, hook := range library().Functions.Attach {
		if fn := e.method(maker.Class, hook.Method); fn != nil && !fn.File.Stub && topOf(fn.File.Name) != hook.Except {
			names = append(names, e.namesSetOn(fn, fn.firstParam(), trail{depth: deepestHelper})...)
		}
	}
	// A descriptor that keeps its value on the instance does so under a private name.
	if setter := e.method(maker.Class, "__set__"); setter != nil && !setter.File.Stub && len(e.namesSetOn(setter, setter.firstParam(), trail{})) > 0 {
		names = append(names, "_*")
	}
	return names
}

// handover is a value that a file passes to a helper, and the patterns of the attributes that it gets there.
type handover struct {
	value *Type
	names []string
}

func (e *Evaluator) handovers(f *File) []handover {
	return memo.List(e.Stack, memo.In[atomic.Pointer[[]handover]](&f.Supplied), func() []handover {
		var found []handover
		for i := range f.Nodes {
			node := syntax.ID(i)
			if f.Kind(node) != syntax.Name || f.Text(node) == "self" || !e.maySetNames(python.CalleeName(f.Tree, callOf(f, node))) {
				continue
			}
			if names := e.namesSetThrough(f, node, trail{}); len(names) > 0 {
				found = append(found, handover{e.Concrete(e.Value(f, node)), names})
			}
		}
		return found
	})
}

// maySetNames reports, from the index alone, whether a function of that name may set computed names.
func (e *Evaluator) maySetNames(function string) bool {
	return function != "" && (slices.Contains(library().Functions.Fill, function) || e.World.ProjectIndex().Has(python.Patching, function))
}

// GainsFromHelper reports whether the asking file, or the receiver's own, passes it to a function that may set a name on it.
func (e *Evaluator) GainsFromHelper(from *File, receiver *Type, name string) bool {
	e = e.quick()
	for _, f := range append(e.homes(receiver), from) {
		if f == nil || f.File == nil || f.Origin != InProject {
			continue
		}
		for _, h := range e.handovers(f) {
			if e.reaches(Store{file: f, receiver: h.value}, receiver) == ByStore && mayBe(h.names, name) {
				return true
			}
		}
	}
	return false
}

// mayBe reports whether a name fits any of the patterns.
func mayBe(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return pattern == listedNames || python.Matches(pattern, name) })
}
