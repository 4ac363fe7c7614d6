package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// Decorators reads what decorators do to functions and classes.
type Decorators struct{ *Evaluator }

// definedFunction returns what a def binds, once its decorators have run.
func (e Decorators) definedFunction(f *world.File, node syntax.ID) *types.Type {
	e = e.Quick().Decorators
	value := types.OfFunction(f.FunctionAt(node))
	for _, decorator := range slices.Backward(python.Decorators(f.Tree, node)) {
		name := python.LastName(f.Tree, decorator)
		switch {
		case name == "overload" || name == "__runtime__" || name == "abstractmethod":
		case f.Kind(decorator) == syntax.Attribute && (name == "setter" || name == "deleter"):
			return e.earlierProperty(f, node, f.Kid(decorator, 0))
		default:
			value = value.Each(func(each *types.Type) *types.Type { return e.applyDecorator(f, decorator, each) })
		}
	}
	return value
}

// earlierProperty returns the property that `@name.setter` extends.
func (e Decorators) earlierProperty(f *world.File, setter, name syntax.ID) *types.Type {
	symbol := f.ScopeAt(setter).Own(f.Spelling(name))
	if f.Kind(name) != syntax.Name || symbol == nil || symbol.Bindings[0] == setter {
		return types.Anything
	}
	return e.Variables.Bound(f, symbol.Bindings[0])
}

func (e Decorators) applyDecorator(f *world.File, node syntax.ID, value *types.Type) *types.Type {
	head := node
	if f.Kind(node) == syntax.Call {
		head = f.Kid(node, 0)
	}
	if result := e.Value(f, head).Each(func(each *types.Type) *types.Type { return e.decorate(value, each) }); !result.Some(types.IsUnknown) {
		return result
	}
	if value.Kind != types.FunctionObject {
		return types.Anything
	}
	if does := e.effectAt(f, node); does.kept {
		flags := types.Decorated
		if !does.sameArguments {
			flags |= types.AnyArguments
		}
		if !does.sameResult {
			flags |= types.AnyResult
		}
		return value.With(flags)
	}
	// A declaration that a decorator gives back what it took is no promise about the parameters.
	return e.Calls.Call(e.Value(f, node), []Argument{{value: value}}).Each(func(each *types.Type) *types.Type {
		switch {
		case each.Kind == types.FunctionObject && each.Func == value.Func:
			return each.With(types.Decorated | types.AnyArguments)
		case each.Kind == types.FunctionObject:
			return each.With(types.Decorated)
		default:
			return each
		}
	}).OrUnknown()
}

// decorate applies a decorator that is known by name. Any other gives unknown.
func (e Decorators) decorate(value, decorator *types.Type) *types.Type {
	name := strings.Replace(decoratorName(decorator), "typing_extensions.", "typing.", 1)
	if value.Kind == types.Property && (name == "typing.final" || name == "typing.override") {
		return value
	}
	if value.Kind != types.FunctionObject {
		return types.Anything
	}
	switch {
	case name == "builtins.staticmethod":
		return value.With(types.StaticMethod)
	case name == "builtins.classmethod":
		return value.With(types.ClassMethod)
	case name == "contextlib.contextmanager" || name == "contextlib.asynccontextmanager":
		return value.With(types.Managed | types.Decorated)
	case slices.Contains(library.Known().Decorators.Transparent, name), slices.Contains(library.Known().Decorators.Renames, name):
		return value.With(types.Decorated)
	case value.Has(types.ClassMethod):
		return types.Anything
	case slices.Contains(library.Known().Decorators.Properties, name), strings.HasSuffix(name, ".cached_property"):
		return &types.Type{Kind: types.Property, Inner: value}
	default:
		return types.Anything
	}
}

// effect is what a decorator's source shows it to do with the function or class that it is given.
type effect struct {
	// kept is set when it returns the thing itself (same), or a function that calls it.
	kept, same                bool
	sameArguments, sameResult bool
	// names holds the patterns of the attributes that it sets on the thing.
	names []string
}

func (a effect) and(b effect) effect {
	return effect{a.kept && b.kept, a.same && b.same, a.sameArguments && b.sameArguments, a.sameResult && b.sameResult, append(slices.Clip(a.names), b.names...)}
}

var identity = effect{kept: true, same: true, sameArguments: true, sameResult: true}

// effectAt returns the effect of a decorator expression.
func (e Decorators) effectAt(f *world.File, node syntax.ID) effect {
	if f.Kind(node) == syntax.Call {
		if factory := e.Value(f, f.Kid(node, 0)); factory.Kind == types.FunctionObject && !factory.Func.File.Stub && !factory.Has(types.AnyResult|types.Managed) {
			if inner, _ := innerDecorators(factory.Func); len(inner) > 0 {
				return e.effectOfAll(inner)
			}
			return e.effectOfValue(e.Calls.returned(factory.Func))
		}
	}
	return e.effectOfValue(e.Value(f, node))
}

func (e Decorators) effectOfValue(decorator *types.Type) effect {
	total := identity
	for _, each := range decorator.OrUnknown().Alternatives() {
		if each.Kind == types.Instance {
			each = e.Members.Attribute(each, "__call__")
		}
		if each.Kind != types.FunctionObject || each.Func.File.Stub || each.Has(types.AnyResult|types.Managed) {
			return effect{}
		}
		if inner, applies := innerDecorators(each.Func); applies {
			total = total.and(e.effectOfAll(inner))
		} else {
			total = total.and(e.effectOf(each.Func))
		}
	}
	return total
}

func (e Decorators) effectOfAll(decorators []*world.Function) effect {
	total := identity
	for _, decorator := range decorators {
		total = total.and(e.effectOf(decorator))
	}
	return total
}

// innerDecorators returns the local functions that a decorator factory hands back, if it returns nothing
// else. With applies, it can also be used bare, and then calls one of them itself.
func innerDecorators(fn *world.Function) (inner []*world.Function, applies bool) {
	f := fn.File
	for _, value := range fn.ReturnValues() {
		if python.CalleeName(f.Tree, value) == "partial" {
			value = f.Kid(value, 1)
		} else if f.Kind(value) == syntax.Call && len(f.Kids(value)) > 1 {
			value, applies = f.Kid(value, 0), true
		}
		local := localFunction(fn, value)
		if local == nil {
			return nil, false
		}
		inner = append(inner, local)
	}
	// A return that was left out raises. It would have served the bare use, and its fault must not hide others.
	return inner, applies || len(inner) > 0 && len(inner) < len(fn.Body().Returns)
}

// localFunction returns the def inside the function that a Name means, or nil.
func localFunction(fn *world.Function, name syntax.ID) *world.Function {
	f := fn.File
	symbol := fn.Body().Own(f.Text(name))
	if f.Kind(name) != syntax.Name || symbol == nil || len(symbol.Bindings) != 1 || f.Kind(symbol.Bindings[0]) != syntax.FunctionDef {
		return nil
	}
	if slices.ContainsFunc(python.Decorators(f.Tree, symbol.Bindings[0]), func(d syntax.ID) bool { return python.CalleeName(f.Tree, d) != "wraps" }) {
		return nil
	}
	return f.FunctionAt(symbol.Bindings[0])
}

func (e Decorators) effectOf(decorator *world.Function) effect {
	return *memo.Get(e.Stack, &ofFunction(decorator).effect, &effect{}, func() *effect {
		f, target, values := decorator.File, decorator.FirstParam(), decorator.ReturnValues()
		if target == "" || len(decorator.Body().Own(decorator.Body().Mangle(target)).Bindings) > 1 || len(values) == 0 {
			return &effect{}
		}
		total, delegates := identity, false
		for _, value := range values {
			switch wrapper := localFunction(decorator, value); {
			case wrapper != nil:
				total = total.and(wrapping(wrapper, target))
			case f.Kind(value) == syntax.Name && f.Text(value) == target:
			case f.Kind(value) == syntax.Call && f.Text(f.Kid(value, 1)) == target:
				total = total.and(e.effectOfValue(e.Value(f, f.Kid(value, 0))))
				delegates = true
			case !isBranchFor(f, value, target+" is None"):
				return &effect{}
			}
		}
		if total.same {
			total.names = append(total.names, e.Patterns.namesSetByDecorator(decorator, target, Escape{wary: !delegates})...)
		}
		return &total
	})
}

// isBranchFor reports whether a value is returned directly under an `if` with that test.
func isBranchFor(f *world.File, value syntax.ID, test string) bool {
	block := f.Parent(f.Parent(value))
	branch := f.Parent(block)
	return f.Kind(branch) == syntax.If && f.Kid(branch, 1) == block && f.Text(f.Kid(branch, 0)) == test
}

// wrapping says what a wrapper does with the function that it closes over.
func wrapping(fn *world.Function, wrapped string) effect {
	f := fn.File
	var calls []syntax.ID
	f.Walk(f.BodyOf(fn.Node), func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Call && f.Text(f.Kid(node, 0)) == wrapped {
			calls = append(calls, node)
		}
		return true
	})
	if len(calls) == 0 || fn.ParamOf(syntax.ParamVarArgs) == "" || fn.IsGenerator() {
		return effect{}
	}
	does := effect{kept: true, sameArguments: true}
	for _, call := range calls {
		does.sameArguments = does.sameArguments && handsOver(fn, call)
	}
	for _, name := range []string{fn.ParamOf(syntax.ParamVarArgs), fn.ParamOf(syntax.ParamVarKeywords)} {
		does.sameArguments = does.sameArguments && len(slices.DeleteFunc(fn.Uses(name), func(use syntax.ID) bool { return onlyInspects(f, use) })) == len(calls)
	}
	values, async := fn.ReturnValues(), f.Has(fn.Node, syntax.FlagAsync)
	does.sameResult = len(values) > 0 && !slices.ContainsFunc(values, func(value syntax.ID) bool {
		if async != (f.Kind(value) == syntax.Await) {
			return true
		}
		return !slices.Contains(calls, value) && (!async || !slices.Contains(calls, f.Kid(value, 0)))
	})
	return does
}

// onlyInspects reports whether a use of *args or **kwargs binds them to a signature, which refuses what the call would.
func onlyInspects(f *world.File, use syntax.ID) bool {
	spread := f.Parent(use)
	callee := python.CalleeName(f.Tree, f.Parent(spread))
	return (f.Kind(spread) == syntax.Starred || f.Kind(spread) == syntax.DoubleStarred) && (callee == "bind" || callee == "bind_partial" || callee == "getcallargs")
}

// handsOver reports whether a call passes exactly the function's own parameters, in order.
func handsOver(fn *world.Function, call syntax.ID) bool {
	f := fn.File
	arguments := f.Kids(call)[1:]
	if len(arguments) != len(fn.Params) {
		return false
	}
	for i, param := range fn.Params {
		spelt := strings.TrimLeft(f.Text(arguments[i]), "*")
		// A named parameter other than the receiver may be passed by a name that the wrapped function lacks.
		named := param.Kind <= syntax.ParamNormal && (i > 0 || !param.Required || param.Name != "self" && param.Name != "cls")
		if spelt != param.Name || named {
			return false
		}
	}
	return true
}
