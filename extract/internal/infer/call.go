package infer

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Calls gives the results of calls.
type Calls struct{ *Evaluator }

func (e Calls) callAt(f *world.File, call syntax.ID) *types.Type {
	callee := e.Value(f, f.Kid(call, 0))
	if callee.Kind == types.Unknown {
		return types.Anything
	}
	if value := e.specialCall(f, call, callee); value != nil {
		return value
	}
	return e.Libraries.withFactory(f, call, e.Call(callee, Arguments(f, call)))
}

// CalleeName returns the dotted name of a function, class or special form, or "".
func CalleeName(callee *types.Type) string {
	switch {
	case callee.Kind == types.FunctionObject:
		return callee.Func.Qualname()
	case callee.Kind == types.ClassObject && callee.Class != nil:
		return callee.Class.Qualname
	case callee.Kind == types.Special:
		return "typing." + callee.Literal
	default:
		return ""
	}
}

// specialCall returns the result of a call that declarations cannot describe, or nil.
func (e Calls) specialCall(f *world.File, call syntax.ID, callee *types.Type) *types.Type {
	if callee.Kind == types.Union {
		// The same form, from typing or from its backport.
		if callee = callee.Known(); callee.Kind == types.Union {
			callee = callee.Args[0]
		}
	}
	if callee.Kind == types.FunctionObject && callee.Func.File.Origin != schema.InStdlib || callee.Kind == types.ClassObject && (callee.Class == nil || callee.Class.File.Origin != schema.InStdlib) {
		return nil
	}
	first, count := f.Kid(call, 1), len(f.Kids(call))-1
	switch strings.Replace(CalleeName(callee), "typing_extensions.", "typing.", 1) {
	case "builtins.super":
		return e.super(f, call)
	case "builtins.type":
		if count == 1 {
			return types.ClassOf(e.Concrete(e.Value(f, first)))
		}
		return types.Anything
	case "builtins.getattr":
		if name, ok := f.StringValue(f.Kid(call, 2)); ok && count == 2 {
			return e.Members.Attribute(e.Value(f, first), name)
		}
		return types.Anything
	case "builtins.property", "builtins.staticmethod", "builtins.classmethod":
		if count == 0 || f.Kind(first) == syntax.Keyword {
			return types.Anything
		}
		return e.Decorators.decorate(e.Value(f, first), callee)
	case "asyncio.tasks.gather":
		return e.gathered(f, call, callee)
	case "typing.cast":
		return e.relabelled(e.Annotation(f, first), f.At(f.Kid(call, 2)))
	case "typing.TypeVar", "typing.ParamSpec", "typing.TypeVarTuple":
		return &types.Type{Kind: types.Form, Inner: types.OfVariable(f.VariableAt(call))}
	case "typing.NewType":
		return types.OfClass(f.ClassAt(call))
	case "typing.NamedTuple", "collections.namedtuple":
		if _, ok := world.TupleFields(f, call); ok && python.KeywordValue(f.Tree, f.Kids(call), "rename") == syntax.None {
			return types.OfClass(f.ClassAt(call))
		}
		return types.Anything
	default:
		return nil
	}
}

// relabelled returns the value of a cast or a NewType, which gives back its argument with all of its members.
func (e Calls) relabelled(declared *types.Type, argument world.Place) *types.Type {
	if e.mode == quick || argument.Node == syntax.None {
		return declared
	}
	return types.Join(declared, e.Value(argument.File, argument.Node).Keep(func(each *types.Type) bool {
		return each.Kind == types.Instance && !each.IsPlaceholder()
	}))
}

func (e Calls) super(f *world.File, call syntax.ID) *types.Type {
	method := f.ScopeAt(call).Method()
	if method == nil || f.Kind(method.Node) != syntax.FunctionDef || len(python.Params(f.Tree, method.Node)) == 0 {
		return types.Anything
	}
	class := f.ClassAt(method.Outer().Node)
	receiver := e.Variables.Bound(f, python.Params(f.Tree, method.Node)[0])
	if named := f.Kid(call, 1); named != syntax.None {
		if e.Value(f, named).Class != class {
			return types.Anything
		}
		receiver = e.Value(f, f.Kid(call, 2))
	}
	if receiver.Class == nil || receiver.Kind == types.Super {
		return types.Anything
	}
	return &types.Type{Kind: types.Super, Class: class, Inner: receiver}
}

func (e Calls) callMethod(receiver *types.Type, name string, values ...*types.Type) *types.Type {
	if receiver.Kind == types.Unknown {
		return types.Anything
	}
	arguments := make([]Argument, len(values))
	for i, value := range values {
		arguments[i].value = value
	}
	return e.Call(e.Members.Attribute(receiver, name), arguments)
}

// Call returns the result of calling a value.
func (e Calls) Call(callee *types.Type, arguments []Argument) *types.Type {
	if callee.Kind == types.Unknown || !e.Stack.Descend() {
		return types.Anything
	}
	defer e.Stack.Ascend()
	return callee.Each(func(each *types.Type) *types.Type {
		if each.Kind == types.Callable {
			if len(each.Args) == 1 && len(arguments) == 1 {
				s := &solution{}
				e.Generics.solve(each.Args[0], e.ArgumentValue(arguments[0]), s)
				return e.Generics.substitute(each.Inner, s)
			}
			return each.Inner
		}
		result := e.Concrete(each).Each(func(each *types.Type) *types.Type { return e.callOne(each, arguments) })
		if each.Kind == types.FunctionObject && each.Has(types.Override) && callee.Some(declaresResult) {
			// An override that cannot be followed is taken to keep to what it overrides.
			return result.Known()
		}
		return result
	}).OrUnknownIfNever()
}

func declaresResult(t *types.Type) bool {
	return t.Kind == types.FunctionObject && !t.Has(types.Override) && (t.Func.DeclaresResult() || t.Func.File.Origin != schema.InProject)
}

func (e Calls) callOne(callee *types.Type, arguments []Argument) *types.Type {
	switch {
	case callee.Kind == types.FunctionObject && callee.Has(types.Override) && callee.Func.File.Origin == schema.Installed && callee.Inner != nil && !callee.Inner.Has(types.Self):
		// A library's own subclasses keep to what its base classes declare.
		return types.Nothing
	case callee.Kind == types.FunctionObject:
		return likeReceiver(callee, e.callFunction(callee, arguments))
	case callee.Kind == types.ClassObject:
		return e.construct(callee, arguments)
	case callee.IsPlaceholder():
		return types.Nothing
	case callee.Kind == types.Instance && !e.Libraries.AnswersAnyName(callee.Class):
		return e.Call(e.Members.Attribute(callee, "__call__"), arguments)
	default:
		return types.Anything
	}
}

func (e Calls) callFunction(callee *types.Type, arguments []Argument) *types.Type {
	if known := e.Libraries.libraryResult(callee, arguments); known != nil {
		return known
	}
	if callee.Has(types.AnyResult) {
		return types.Anything
	}
	if callee.Inner != nil {
		arguments = append([]Argument{{value: callee.Inner}}, arguments...)
	}
	result := types.Nothing
	for _, fn := range e.Overloads.chooseOverloads(callee, arguments) {
		value := e.resultOf(fn)
		if callee.Inner == nil && value.Some(e.Generics.isVague) {
			value = types.Anything
		}
		if isGeneric(value) {
			value = e.Generics.substitute(value, e.Generics.solveCall(fn, callee.Inner, arguments))
		}
		if fn.Name == "__new__" && fn.Class != nil && !fn.File.Stub && len(arguments) > 0 {
			// What one class's __new__ makes for another is not its own instance.
			if made := e.ArgumentValue(arguments[0]); made.Class == nil || !e.Classes.Inherits(made.Class, fn.Class) {
				value = types.Anything
			}
		}
		if fn.File.Origin == schema.Installed && fn.File.Stub {
			value = value.Each(e.withDeclaredArguments)
		}
		result = types.Join(result, value)
	}
	if callee.Has(types.Managed) {
		r, async := callee.Func.File.Runtime, callee.Func.File.Has(callee.Func.Node, syntax.FlagAsync)
		if async {
			return types.Standard(r, "contextlib._AsyncGeneratorContextManager", types.Exact, e.Operators.element(result, true))
		}
		return types.Standard(r, "contextlib._GeneratorContextManager", types.Exact, e.Operators.element(result, false))
	}
	if callee.Inner != nil && callee.Inner.Has(types.Maybe) {
		// If no overload fits, the receiver is one of the other alternatives.
		return result
	}
	return result.OrUnknownIfNever()
}

// withDeclaredArguments drops the type arguments that only the data on libraries gives, as a stub does not keep them true.
func (e Calls) withDeclaredArguments(t *types.Type) *types.Type {
	if t.Kind == types.Instance && t.Class.Known != nil && !t.Has(types.Fixed) {
		if declared := len(e.Classes.HierarchyOf(t.Class).params); declared > 0 && len(t.Args) > declared {
			return t.WithArgs(t.Args[:declared])
		}
	}
	return t
}
