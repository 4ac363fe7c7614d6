package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// definedFunction returns what a def binds, once its decorators have run.
func (e *Evaluator) definedFunction(f *File, node syntax.ID) *Type {
	e = e.quick()
	value := f.FunctionAt(node).Object()
	for _, decorator := range slices.Backward(python.Decorators(f.Tree, node)) {
		name := python.LastName(f.Tree, decorator)
		switch {
		case name == "overload" || name == "__runtime__" || name == "abstractmethod":
		case f.Kind(decorator) == syntax.Attribute && (name == "setter" || name == "deleter"):
			return e.earlierProperty(f, node, f.Kid(decorator, 0))
		default:
			value = value.each(func(each *Type) *Type { return e.applyDecorator(f, decorator, each) })
		}
	}
	return value
}

// earlierProperty returns the property that `@name.setter` extends.
func (e *Evaluator) earlierProperty(f *File, setter, name syntax.ID) *Type {
	symbol := f.ScopeAt(setter).Own(f.Spelling(name))
	if f.Kind(name) != syntax.Name || symbol == nil || symbol.Bindings[0] == setter {
		return unknown
	}
	return e.Bound(f, symbol.Bindings[0])
}

func (e *Evaluator) applyDecorator(f *File, node syntax.ID, value *Type) *Type {
	head := node
	if f.Kind(node) == syntax.Call {
		head = f.Kid(node, 0)
	}
	if result := e.Value(f, head).each(func(each *Type) *Type { return e.decorate(value, each) }); !result.some(isUnknown) {
		return result
	}
	if value.Kind != FunctionObject {
		return unknown
	}
	if does := e.effectAt(f, node); does.kept {
		flags := decorated
		if !does.sameArguments {
			flags |= anyArguments
		}
		if !does.sameResult {
			flags |= anyResult
		}
		return value.with(flags)
	}
	// A declaration that a decorator gives back what it took is no promise about the parameters.
	return e.Call(e.Value(f, node), []Argument{{value: value}}).each(func(each *Type) *Type {
		switch {
		case each.Kind == FunctionObject && each.Func == value.Func:
			return each.with(decorated | anyArguments)
		case each.Kind == FunctionObject:
			return each.with(decorated)
		default:
			return each
		}
	}).orUnknown()
}

// decorate applies a decorator that is known by name. Any other gives unknown.
func (e *Evaluator) decorate(value, decorator *Type) *Type {
	name := strings.Replace(calleeName(decorator), "typing_extensions.", "typing.", 1)
	if value.Kind == property && (name == "typing.final" || name == "typing.override") {
		return value
	}
	if value.Kind != FunctionObject {
		return unknown
	}
	switch {
	case name == "builtins.staticmethod":
		return value.with(staticMethod)
	case name == "builtins.classmethod":
		return value.with(classMethod)
	case name == "contextlib.contextmanager" || name == "contextlib.asynccontextmanager":
		return value.with(managed | decorated)
	case slices.Contains(library().Decorators.Transparent, name):
		return value.with(decorated)
	case value.Has(classMethod):
		return unknown
	case slices.Contains(library().Decorators.Properties, name), strings.HasSuffix(name, ".cached_property"):
		return &Type{Kind: property, Inner: value}
	default:
		return unknown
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
func (e *Evaluator) effectAt(f *File, node syntax.ID) effect {
	if f.Kind(node) == syntax.Call {
		if factory := e.Value(f, f.Kid(node, 0)); factory.Kind == FunctionObject && !factory.Func.File.Stub && !factory.Has(anyResult|managed) {
			if inner, _ := factory.Func.innerDecorators(); len(inner) > 0 {
				return e.effectOfAll(inner)
			}
			return e.effectOfValue(e.returned(factory.Func))
		}
	}
	return e.effectOfValue(e.Value(f, node))
}

func (e *Evaluator) effectOfValue(decorator *Type) effect {
	total := identity
	for _, each := range decorator.orUnknown().Alternatives() {
		if each.Kind == Instance {
			each = e.Attribute(each, "__call__")
		}
		if each.Kind != FunctionObject || each.Func.File.Stub || each.Has(anyResult|managed) {
			return effect{}
		}
		if inner, applies := each.Func.innerDecorators(); applies {
			total = total.and(e.effectOfAll(inner))
		} else {
			total = total.and(e.effectOf(each.Func))
		}
	}
	return total
}

func (e *Evaluator) effectOfAll(decorators []*Function) effect {
	total := identity
	for _, decorator := range decorators {
		total = total.and(e.effectOf(decorator))
	}
	return total
}

// innerDecorators returns the local functions that a decorator factory hands back, if it returns nothing
// else. With applies, it can also be used bare, and then calls one of them itself.
func (fn *Function) innerDecorators() (inner []*Function, applies bool) {
	f := fn.File
	for _, value := range fn.returnValues() {
		if python.CalleeName(f.Tree, value) == "partial" {
			value = f.Kid(value, 1)
		} else if f.Kind(value) == syntax.Call && len(f.Kids(value)) > 1 {
			value, applies = f.Kid(value, 0), true
		}
		local := fn.localFunction(value)
		if local == nil {
			return nil, false
		}
		inner = append(inner, local)
	}
	return inner, applies
}

// returnValues returns the expressions that a function returns, looking through conditionals and casts.
func (fn *Function) returnValues() []syntax.ID {
	f := fn.File
	var values []syntax.ID
	var add func(node syntax.ID)
	add = func(node syntax.ID) {
		switch {
		case f.Kind(node) == syntax.IfExp:
			add(f.Kid(node, 1))
			add(f.Kid(node, 2))
		case python.CalleeName(f.Tree, node) == "cast":
			add(f.Kid(node, 2))
		case python.CalleeName(f.Tree, node) == "update_wrapper", python.CalleeName(f.Tree, f.Kid(node, 0)) == "wraps" && f.Kind(node) == syntax.Call:
			add(f.Kid(node, 1))
		case f.Kind(node) == syntax.Call && f.isUndefined(f.Kid(node, 0)):
			// That raises, and so returns nothing.
		default:
			values = append(values, node)
		}
	}
	if f.Kind(fn.Node) == syntax.Lambda {
		add(f.Kid(fn.Node, 1))
	}
	for _, statement := range fn.Scope.Returns {
		add(f.Kid(statement, 0))
	}
	return values
}

// localFunction returns the def inside the function that a Name means, or nil.
func (fn *Function) localFunction(name syntax.ID) *Function {
	f := fn.File
	symbol := fn.Scope.Own(f.Text(name))
	if f.Kind(name) != syntax.Name || symbol == nil || len(symbol.Bindings) != 1 || f.Kind(symbol.Bindings[0]) != syntax.FunctionDef {
		return nil
	}
	if slices.ContainsFunc(python.Decorators(f.Tree, symbol.Bindings[0]), func(d syntax.ID) bool { return python.CalleeName(f.Tree, d) != "wraps" }) {
		return nil
	}
	return f.FunctionAt(symbol.Bindings[0])
}

// firstParam returns the first parameter after a method's receiver, or "".
func (fn *Function) firstParam() string {
	params := fn.Params
	if fn.Class != nil && len(params) > 0 && !python.HasDecorator(fn.File.Tree, fn.Node, "staticmethod") {
		params = params[1:]
	}
	if len(params) == 0 || params[0].Kind > syntax.ParamNormal {
		return ""
	}
	return params[0].Name
}

func (e *Evaluator) effectOf(decorator *Function) effect {
	return *memo.Get(e.Stack, &ofFunction(decorator).effect, &effect{}, func() *effect {
		f, target, values := decorator.File, decorator.firstParam(), decorator.returnValues()
		if target == "" || len(decorator.Scope.Own(decorator.Scope.Mangle(target)).Bindings) > 1 || len(values) == 0 {
			return &effect{}
		}
		total, delegates := identity, false
		for _, value := range values {
			switch wrapper := decorator.localFunction(value); {
			case wrapper != nil:
				total = total.and(wrapper.wrapping(target))
			case f.Kind(value) == syntax.Name && f.Text(value) == target:
			case f.Kind(value) == syntax.Call && f.Text(f.Kid(value, 1)) == target:
				total = total.and(e.effectOfValue(e.Value(f, f.Kid(value, 0))))
				delegates = true
			case !isBranchFor(f, value, target+" is None"):
				return &effect{}
			}
		}
		if total.same {
			total.names = append(total.names, e.namesSetByDecorator(decorator, target, trail{wary: !delegates})...)
		}
		return &total
	})
}

// isBranchFor reports whether a value is returned directly under an `if` with that test.
func isBranchFor(f *File, value syntax.ID, test string) bool {
	block := f.Parent(f.Parent(value))
	branch := f.Parent(block)
	return f.Kind(branch) == syntax.If && f.Kid(branch, 1) == block && f.Text(f.Kid(branch, 0)) == test
}

// wrapping says what a wrapper does with the function that it closes over.
func (fn *Function) wrapping(wrapped string) effect {
	f := fn.File
	var calls []syntax.ID
	python.Walk(f.Tree, f.Kid(fn.Node, 5), func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Call && f.Text(f.Kid(node, 0)) == wrapped {
			calls = append(calls, node)
		}
		return true
	})
	if len(calls) == 0 || fn.param(syntax.ParamVarArgs) == "" || len(fn.Scope.Yields) > 0 {
		return effect{}
	}
	does := effect{kept: true, sameArguments: true}
	for _, call := range calls {
		does.sameArguments = does.sameArguments && fn.handsOver(call)
	}
	for _, name := range []string{fn.param(syntax.ParamVarArgs), fn.param(syntax.ParamVarKeywords)} {
		does.sameArguments = does.sameArguments && len(fn.uses(name)) == len(calls)
	}
	values, async := fn.returnValues(), f.Has(fn.Node, syntax.FlagAsync)
	does.sameResult = len(values) > 0 && !slices.ContainsFunc(values, func(value syntax.ID) bool {
		if async != (f.Kind(value) == syntax.Await) {
			return true
		}
		return !slices.Contains(calls, value) && (!async || !slices.Contains(calls, f.Kid(value, 0)))
	})
	return does
}

// handsOver reports whether a call passes exactly the function's own parameters, in order.
func (fn *Function) handsOver(call syntax.ID) bool {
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
