package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// construct returns the result of calling a class.
func (e Calls) construct(object *types.Type, arguments []Argument) *types.Type {
	class, instance := object.Class, types.InstanceOf(object)
	if known := e.Libraries.specialResult(instance, "__new__", arguments); known != nil {
		return known
	}
	switch {
	case class.Scope == nil && len(arguments) == 1 && arguments[0].File != nil && python.CalleeName(class.File.Tree, class.Node) == "NewType":
		return e.relabelled(instance, arguments[0].Place)
	case e.Classes.InheritsNamed(class, "builtins.type"), e.CustomCall(class) != nil && !e.PassesOn(e.CustomCall(class)):
		return types.Anything
	case e.Classes.InheritsNamed(class, "enum.Enum"):
		if len(arguments) > 1 {
			return types.Anything
		}
		return instance
	}
	if creator := e.Classes.Method(class, "__new__"); creator != nil && e.mayCreateOther(creator) {
		return e.Call(types.OfFunction(creator), append([]Argument{{value: object}}, arguments...))
	}
	params := e.Classes.HierarchyOf(class).params
	if len(params) == 0 || object.Args != nil {
		return instance
	}
	constructor := e.Constructor(class)
	if constructor == nil || constructor.Class != class {
		return instance
	}
	first := instance
	if constructor.Name == "__new__" {
		first = object
	}
	arguments = append([]Argument{{value: first}}, arguments...)
	result := types.Nothing
	for _, fn := range e.Overloads.chooseOverloads(types.OfFunction(constructor), arguments) {
		result = types.Join(result, e.constructWith(fn, instance, params, arguments))
	}
	if result.Kind == types.Never {
		return instance
	}
	return result
}

func (e Calls) constructWith(fn *world.Function, instance *types.Type, params []*world.TypeVar, arguments []Argument) *types.Type {
	s := &solution{}
	e.Generics.solveArguments(fn, arguments, s)
	if result := e.declaredResult(fn); fn.Name == "__new__" && result != nil && result.Class == instance.Class && !result.Has(types.Self) {
		return e.Generics.substitute(result, s).With(instance.Flags)
	}
	// What a mapping starts with says little about what it will hold.
	changes := e.Classes.InheritsNamed(instance.Class, "typing.MutableMapping") || e.Classes.InheritsNamed(instance.Class, "typing.MutableSequence")
	args := make([]*types.Type, len(params))
	for i, param := range params {
		args[i] = e.Generics.substitute(types.OfVariable(param), s).OrUnknown()
		if changes && args[i].Some(func(each *types.Type) bool { return each.Has(types.Exact) }) {
			args[i] = types.Anything
		}
	}
	return instance.WithArgs(args)
}

// Constructor returns the __init__, or else the __new__, whose parameters a call of the class must fit; or nil.
func (e Calls) Constructor(class *world.Class) *world.Function {
	initializer, creator := e.Classes.Method(class, "__init__"), e.Classes.Method(class, "__new__")
	switch {
	case creator == nil || creator.Class == nil:
		return initializer
	case initializer == nil || initializer.Class == nil || e.mayCreateOther(creator):
		return creator
	case initializer.File.Stub && creator.Class != initializer.Class && e.Classes.Inherits(creator.Class, initializer.Class):
		return creator
	default:
		return initializer
	}
}

// CustomCall returns a metaclass's own __call__, or nil.
func (e Calls) CustomCall(class *world.Class) *world.Function {
	if metaclass := e.Classes.Metaclass(class); metaclass != nil {
		if call := e.Classes.Method(metaclass, "__call__"); call != nil && call.File.Origin != schema.InStdlib {
			return call
		}
	}
	return nil
}

// PassesOn reports whether a function does nothing with its *args and **kwargs but hand them to super().
func (e Calls) PassesOn(fn *world.Function) bool {
	f := fn.File
	if len(fn.Params) != 3 || fn.ParamOf(syntax.ParamVarArgs) == "" || fn.ParamOf(syntax.ParamVarKeywords) == "" {
		return false
	}
	uses := append(fn.Uses(fn.Params[1].Name), fn.Uses(fn.Params[2].Name)...)
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use syntax.ID) bool {
		call := f.Parent(f.Parent(use))
		return len(f.Kids(call)) != 3 || python.CalleeName(f.Tree, f.Kid(f.Kid(call, 0), 0)) != "super"
	})
}

// mayCreateOther reports whether a __new__ may return something other than an instance of the class it is given.
func (e Calls) mayCreateOther(creator *world.Function) bool {
	if creator.Class == nil || creator.File.Origin == schema.InStdlib && creator.Class.File.Name != "weakref" {
		return false
	}
	if creator.File.Stub {
		result := e.declaredResult(creator)
		return result != nil && !result.Has(types.Self) && result.Kind != types.Variable && result.Class != creator.Class
	}
	return !e.Quick().Calls.returned(creator).All(func(each *types.Type) bool { return each.Has(types.Self) })
}
