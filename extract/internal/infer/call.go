package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Argument is one argument of a call: an expression, or a value that no expression spells.
type Argument struct {
	Place
	Keyword          string
	star, doubleStar bool
	value            *Type
}

// Arguments returns the arguments of a Call node.
func Arguments(f *File, call syntax.ID) []Argument {
	nodes := f.Kids(call)[1:]
	arguments := make([]Argument, len(nodes))
	for i, node := range nodes {
		arguments[i] = Argument{Place: Place{f, node}, star: f.Kind(node) == syntax.Starred, doubleStar: f.Kind(node) == syntax.DoubleStarred}
		if f.Kind(node) == syntax.Keyword {
			arguments[i].Keyword, arguments[i].Node = f.Text(f.Kid(node, 0)), f.Kid(node, 1)
		}
	}
	return arguments
}

// ArgumentValue returns the value of an argument.
func (e *Evaluator) ArgumentValue(a Argument) *Type {
	switch {
	case a.value != nil:
		return a.value
	case a.star || a.doubleStar:
		return unknown
	default:
		return e.Value(a.File, a.Node)
	}
}

func (e *Evaluator) callAt(f *File, call syntax.ID) *Type {
	callee := e.Value(f, f.Kid(call, 0))
	if callee.Kind == Unknown {
		return unknown
	}
	if value := e.specialCall(f, call, callee); value != nil {
		return value
	}
	return e.Call(callee, Arguments(f, call))
}

// calleeName returns the dotted name of a function, class or special form, or "".
func calleeName(callee *Type) string {
	switch {
	case callee.Kind == FunctionObject:
		return callee.Func.Qualname()
	case callee.Kind == ClassObject && callee.Class != nil:
		return callee.Class.Qualname
	case callee.Kind == special:
		return "typing." + callee.text
	default:
		return ""
	}
}

// specialCall returns the result of a call that declarations cannot describe, or nil.
func (e *Evaluator) specialCall(f *File, call syntax.ID, callee *Type) *Type {
	if callee.Kind == Union {
		// The same form, from typing or from its backport.
		if callee = callee.known(); callee.Kind == Union {
			callee = callee.Args[0]
		}
	}
	if callee.Kind == FunctionObject && callee.Func.File.Origin != InStdlib || callee.Kind == ClassObject && (callee.Class == nil || callee.Class.File.Origin != InStdlib) {
		return nil
	}
	first, count := f.Kid(call, 1), len(f.Kids(call))-1
	switch strings.Replace(calleeName(callee), "typing_extensions.", "typing.", 1) {
	case "builtins.super":
		return e.super(f, call)
	case "builtins.type":
		if count == 1 {
			return classOf(e.Concrete(e.Value(f, first)))
		}
		return unknown
	case "builtins.getattr":
		if name, ok := f.StringValue(f.Kid(call, 2)); ok && count == 2 {
			return e.Attribute(e.Value(f, first), name)
		}
		return unknown
	case "builtins.property", "builtins.staticmethod", "builtins.classmethod":
		if count == 0 || f.Kind(first) == syntax.Keyword {
			return unknown
		}
		return e.decorate(e.Value(f, first), callee)
	case "typing.cast":
		return e.annotation(f, first)
	case "typing.TypeVar", "typing.ParamSpec", "typing.TypeVarTuple":
		return &Type{Kind: form, Inner: f.variableAt(call).Object()}
	case "typing.NewType":
		return f.ClassAt(call).Object()
	case "typing.NamedTuple", "collections.namedtuple":
		if _, ok := tupleFields(f, call); ok && python.KeywordValue(f.Tree, f.Kids(call), "rename") == syntax.None {
			return f.ClassAt(call).Object()
		}
		return unknown
	default:
		return nil
	}
}

func (e *Evaluator) super(f *File, call syntax.ID) *Type {
	method := f.ScopeAt(call).Method()
	if method == nil || f.Kind(method.Node) != syntax.FunctionDef || len(python.Params(f.Tree, method.Node)) == 0 {
		return unknown
	}
	class := f.ClassAt(method.Outer().Node)
	receiver := e.Bound(f, python.Params(f.Tree, method.Node)[0])
	if named := f.Kid(call, 1); named != syntax.None {
		if e.Value(f, named).Class != class {
			return unknown
		}
		receiver = e.Value(f, f.Kid(call, 2))
	}
	if receiver.Class == nil || receiver.Kind == Super {
		return unknown
	}
	return &Type{Kind: Super, Class: class, Inner: receiver}
}

func (e *Evaluator) callMethod(receiver *Type, name string, values ...*Type) *Type {
	if receiver.Kind == Unknown {
		return unknown
	}
	arguments := make([]Argument, len(values))
	for i, value := range values {
		arguments[i].value = value
	}
	return e.Call(e.Attribute(receiver, name), arguments)
}

// Call returns the result of calling a value.
func (e *Evaluator) Call(callee *Type, arguments []Argument) *Type {
	if callee.Kind == Unknown || !e.Stack.Descend() {
		return unknown
	}
	defer e.Stack.Ascend()
	return callee.each(func(each *Type) *Type {
		if each.Kind == callable {
			if len(each.Args) == 1 && len(arguments) == 1 {
				s := &solution{}
				e.solve(each.Args[0], e.ArgumentValue(arguments[0]), s)
				return e.substitute(each.Inner, s)
			}
			return each.Inner
		}
		return e.Concrete(each).each(func(each *Type) *Type { return e.callOne(each, arguments) })
	}).orUnknownIfNever()
}

func (e *Evaluator) callOne(callee *Type, arguments []Argument) *Type {
	switch {
	case callee.Kind == FunctionObject && callee.Has(override) && callee.Func.File.Origin == Installed && callee.Inner != nil && !callee.Inner.Has(Self):
		// A library's own subclasses keep to what its base classes declare.
		return never
	case callee.Kind == FunctionObject && callee.Has(override):
		// An override that cannot be followed is taken to keep to what it overrides.
		return e.callFunction(callee, arguments).known()
	case callee.Kind == FunctionObject:
		return e.callFunction(callee, arguments)
	case callee.Kind == ClassObject:
		return e.construct(callee, arguments)
	case callee.IsPlaceholder():
		return never
	case callee.Kind == Instance && !slices.Contains(e.libraryOpenings(callee), OpenByDesign):
		return e.Call(e.Attribute(callee, "__call__"), arguments)
	default:
		return unknown
	}
}

func (e *Evaluator) callFunction(callee *Type, arguments []Argument) *Type {
	if callee.Has(anyResult) {
		return unknown
	}
	if known := e.libraryResult(callee); known != nil {
		return known
	}
	if callee.Inner != nil {
		arguments = append([]Argument{{value: callee.Inner}}, arguments...)
	}
	result := never
	for _, fn := range e.chooseOverloads(callee, arguments) {
		value := e.resultOf(fn)
		if isGeneric(value) {
			value = e.substitute(value, e.solveCall(fn, callee.Inner, arguments))
		}
		result = union(result, value)
	}
	if callee.Has(managed) {
		r, async := callee.Func.File.Runtime, callee.Func.File.Has(callee.Func.Node, syntax.FlagAsync)
		if async {
			return r.instance("contextlib._AsyncGeneratorContextManager", Exact, e.element(result, true))
		}
		return r.instance("contextlib._GeneratorContextManager", Exact, e.element(result, false))
	}
	return result.orUnknownIfNever()
}

// solveCall finds a function's type variables. The receiver, if any, is the first of the arguments.
func (e *Evaluator) solveCall(fn *Function, receiver *Type, arguments []Argument) *solution {
	if receiver == nil && fn.Class != nil && len(arguments) > 0 && !python.HasDecorator(fn.File.Tree, fn.Node, "staticmethod") {
		receiver = e.ArgumentValue(arguments[0])
		if receiver.Class == nil || !e.Inherits(receiver.Class, fn.Class) {
			// Through `object.__new__(cls)`, Self is whatever was passed.
			receiver = nil
			if fn.Name == "__new__" {
				return &solution{self: unknown}
			}
		}
	}
	s := e.receiverSolution(fn.Class, receiver)
	s.keepSelf = fn.Class == nil
	e.solveArguments(fn, arguments, s)
	return s
}

func (e *Evaluator) solveArguments(fn *Function, arguments []Argument, s *solution) {
	spread := slices.ContainsFunc(arguments, func(a Argument) bool { return a.star || a.doubleStar })
	Pair(fn.Params, arguments, func(param Param, argument Argument) {
		if param.Annotation.File == nil {
			return
		}
		if declared := e.annotation(fn.File, param.Annotation.Node); isGeneric(declared) {
			e.solve(declared, e.ArgumentValue(argument), s)
		}
	})
	if spread {
		for i := s.settled; i < len(s.values); i++ {
			if len(fn.Params) == 0 || fn.Params[0].Annotation.File == nil || fn.Class == nil {
				s.values[i] = union(s.values[i], unknown)
			}
		}
	}
}

// construct returns the result of calling a class.
func (e *Evaluator) construct(object *Type, arguments []Argument) *Type {
	class, instance := object.Class, instanceOf(object)
	switch {
	case e.inheritsNamed(class, "builtins.type"), e.customCall(class) != nil && !e.passesOn(e.customCall(class)):
		return unknown
	case e.inheritsNamed(class, "enum.Enum"):
		if len(arguments) > 1 {
			return unknown
		}
		return instance
	}
	if creator := e.method(class, "__new__"); creator != nil && e.mayCreateOther(creator) {
		return e.Call(creator.Object(), append([]Argument{{value: object}}, arguments...))
	}
	params := e.hierarchyOf(class).params
	if len(params) == 0 || object.Args != nil {
		return instance
	}
	constructor := e.constructor(class)
	if constructor == nil || constructor.Class != class {
		return instance
	}
	first := instance
	if constructor.Name == "__new__" {
		first = object
	}
	arguments = append([]Argument{{value: first}}, arguments...)
	result := never
	for _, fn := range e.chooseOverloads(constructor.Object(), arguments) {
		result = union(result, e.constructWith(fn, instance, params, arguments))
	}
	if result.Kind == Never {
		return instance
	}
	return result
}

func (e *Evaluator) constructWith(fn *Function, instance *Type, params []*TypeVar, arguments []Argument) *Type {
	s := &solution{}
	e.solveArguments(fn, arguments, s)
	if result := e.declaredResult(fn); fn.Name == "__new__" && result != nil && result.Class == instance.Class && !result.Has(Self) {
		return e.substitute(result, s).with(instance.Flags)
	}
	// What a mapping starts with says little about what it will hold.
	changes := e.inheritsNamed(instance.Class, "typing.MutableMapping") || e.inheritsNamed(instance.Class, "typing.MutableSequence")
	args := make([]*Type, len(params))
	for i, param := range params {
		args[i] = e.substitute(param.Object(), s).orUnknown()
		if changes && args[i].some(func(each *Type) bool { return each.Has(Exact) }) {
			args[i] = unknown
		}
	}
	return instance.withArgs(args)
}

// method returns the plain function that a class or one of its bases, other than object, has under a name; or nil.
func (e *Evaluator) method(class *Class, name string) *Function {
	for _, c := range e.Order(class) {
		if member := c.Own()[name]; member != nil && member.Symbol != nil && c.Qualname != "builtins.object" {
			return e.quick().classValue(c, member).Func
		}
	}
	return nil
}

// customCall returns a metaclass's own __call__, or nil.
func (e *Evaluator) customCall(class *Class) *Function {
	if metaclass := e.Metaclass(class); metaclass != nil {
		if call := e.method(metaclass, "__call__"); call != nil && call.File.Origin != InStdlib {
			return call
		}
	}
	return nil
}

// passesOn reports whether a function does nothing with its *args and **kwargs but hand them to super().
func (e *Evaluator) passesOn(fn *Function) bool {
	f := fn.File
	if len(fn.Params) != 3 || fn.param(syntax.ParamVarArgs) == "" || fn.param(syntax.ParamVarKeywords) == "" {
		return false
	}
	uses := append(fn.uses(fn.Params[1].Name), fn.uses(fn.Params[2].Name)...)
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(use syntax.ID) bool {
		call := f.Parent(f.Parent(use))
		return len(f.Kids(call)) != 3 || python.CalleeName(f.Tree, f.Kid(f.Kid(call, 0), 0)) != "super"
	})
}

// mayCreateOther reports whether a __new__ may return something other than an instance of the class it is given.
func (e *Evaluator) mayCreateOther(creator *Function) bool {
	if creator.Class == nil || creator.File.Origin == InStdlib && creator.Class.File.Name != "weakref" {
		return false
	}
	if creator.File.Stub {
		result := e.declaredResult(creator)
		return result != nil && !result.Has(Self) && result.Kind != variable && result.Class != creator.Class
	}
	return !e.quick().returned(creator).all(func(each *Type) bool { return each.Has(Self) })
}
