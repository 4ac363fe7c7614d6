package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// This file follows an object into the functions that it is passed to, to see which attributes they set on it.

// Escape says how far an object has been followed.
type Escape struct {
	depth int
	// wary assumes the worst of a callee that cannot be followed.
	wary bool
	// own is the parameter that holds a name which the object has already.
	own string
}

const deepestHelper = 2

func (e Patterns) namesSetByDecorator(decorator *world.Function, target string, t Escape) []string {
	f := decorator.File
	names := e.namesSetOn(decorator, target, t)
	// The methods that it installs set attributes of their own.
	for _, write := range f.Within(decorator.Node) {
		if f.Text(write.Object) == "self" && f.ScopeAt(write.Node).Frame() != decorator.Body() {
			names = append(names, e.WrittenNames(f, write)...)
		}
	}
	if slices.Contains(names, "__getattr__") {
		return anyPattern()
	}
	return names
}

// namesSetOn returns the patterns of the attributes that a function sets on one of its variables.
func (e Patterns) namesSetOn(fn *world.Function, variable string, t Escape) []string {
	f := fn.File
	var names []string
	for _, write := range f.Within(fn.Node) {
		if f.Kind(write.Object) == syntax.Name && f.Text(write.Object) == variable && (t.own == "" || f.Text(write.Namer) != t.own) {
			names = append(names, e.WrittenNames(f, write)...)
		}
	}
	for _, use := range fn.Uses(variable) {
		names = append(names, e.NamesSetThrough(f, use, t)...)
	}
	return names
}

// CallOf returns the call to which a node is an argument, or None.
func CallOf(f *world.File, argument syntax.ID) syntax.ID {
	call := f.Parent(argument)
	if f.Kind(call) == syntax.Keyword {
		call = f.Parent(call)
	}
	if f.Kind(call) != syntax.Call || f.Kid(call, 0) == argument {
		return syntax.None
	}
	return call
}

// NamesSetThrough returns the patterns of the attributes that a callee sets on the argument at a node.
func (e Patterns) NamesSetThrough(f *world.File, argument syntax.ID, t Escape) []string {
	call := CallOf(f, argument)
	if call == syntax.None || f.IsUndefined(f.Kid(call, 0)) {
		return nil
	}
	name := python.CalleeName(f.Tree, call)
	if slices.Contains(library.Known().Functions.Fill, name) {
		return anyPattern()
	}
	var names []string
	for _, callee := range e.Quick().Value(f, f.Kid(call, 0)).Alternatives() {
		if callee.Kind != types.FunctionObject || callee.Func.File.Stub || t.depth >= deepestHelper {
			files := name == "append" || name == "add" || name == "setdefault" || strings.Contains(name, "register")
			if t.wary && !files && !IsStandard(callee) {
				return anyPattern()
			}
			continue
		}
		arguments := Arguments(f, call)
		if callee.Inner != nil {
			arguments = append([]Argument{{value: callee.Inner}}, arguments...)
		}
		Pair(callee.Func.Params, arguments, func(param world.Param, given Argument) {
			if given.Node == argument && param.Kind != syntax.ParamVarArgs && param.Kind != syntax.ParamVarKeywords {
				names = append(names, e.namesSetOn(callee.Func, param.Name, Escape{depth: t.depth + 1, wary: t.wary})...)
			}
		})
	}
	return names
}

// namesSetByHelpers returns the patterns of the attributes set by functions that a method passes its receiver to.
func (e Patterns) namesSetByHelpers(method *world.Function) []string {
	if len(method.Params) == 0 || python.HasDecorator(method.File.Tree, method.Node, "staticmethod") {
		return nil
	}
	f, receiver := method.File, method.Params[0].Name
	var names []string
	f.Walk(method.Node, func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Name && f.Text(node) == receiver {
			names = append(names, e.NamesSetThrough(f, node, Escape{})...)
		}
		return true
	})
	return names
}

// namesSetByDescriptor returns the patterns of the attributes that a class gains from making one of maker in its body.
func (e Patterns) namesSetByDescriptor(maker *types.Type) []string {
	if maker.Kind != types.ClassObject || maker.Class == nil || maker.Class.File.Stub {
		return nil
	}
	var names []string
	for _, hook := range library.Known().Functions.Attach {
		if fn := e.Classes.Method(maker.Class, hook.Method); fn != nil && !fn.File.Stub && world.TopOf(fn.File.Name) != hook.Except {
			names = append(names, e.namesSetOn(fn, fn.FirstParam(), Escape{depth: deepestHelper, own: ownName(fn)})...)
		}
	}
	// A descriptor that keeps its value on the instance does so under a private name.
	if setter := e.Classes.Method(maker.Class, "__set__"); setter != nil && !setter.File.Stub && len(e.namesSetOn(setter, setter.FirstParam(), Escape{})) > 0 {
		names = append(names, "_*")
	}
	return names
}

// ownName returns the parameter in which a hook such as __set_name__ gets its object's name in the class, unless it is rebound.
func ownName(hook *world.Function) string {
	if len(hook.Params) < 3 {
		return ""
	}
	name := hook.Params[2].Name
	for _, scope := range hook.File.Scopes {
		if symbol := scope.Own(name); symbol != nil && scope.Method() == hook.Body() && (scope != hook.Body() && len(symbol.Bindings) > 0 || len(symbol.Bindings) > 1) {
			return ""
		}
	}
	return name
}

// MayBe reports whether a name fits any of the patterns.
func MayBe(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return pattern == listedNames || python.Matches(pattern, name) })
}
