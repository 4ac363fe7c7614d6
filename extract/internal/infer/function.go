package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Function is a def or a lambda.
type Function struct {
	Place
	Name  string
	Scope *python.Scope
	// Class is the class in whose body it stands, or nil.
	Class *Class
	// Typed, Inferred and Signatures hold what those packages have worked out about it.
	Typed, Inferred, Signatures memo.Slot

	Params []Param
	// overloads holds the @overload definitions that lead up to this one, itself included if it is one.
	overloads []syntax.ID
}

// Param is one parameter of a function, or one field of a generated constructor.
type Param struct {
	Name     string
	Kind     syntax.Op
	Required bool
	// Annotation has no File when there is none.
	Annotation Place
}

// FunctionAt returns the function of a FunctionDef or Lambda node.
func (f *File) FunctionAt(node syntax.ID) *Function {
	return f.functions.Get(node, func() *Function {
		fn := &Function{Place: Place{f, node}, Name: "<lambda>", Scope: f.ScopeOf(node)}
		for _, param := range python.Params(f.Tree, node) {
			kind := f.Op(param)
			each := Param{Name: f.Text(f.Kid(param, 0)), Kind: kind}
			each.Required = f.Kid(param, 2) == syntax.None && kind != syntax.ParamVarArgs && kind != syntax.ParamVarKeywords
			if annotation := f.Kid(param, 1); annotation != syntax.None {
				each.Annotation = Place{f, annotation}
			}
			fn.Params = append(fn.Params, each)
		}
		if f.Kind(node) == syntax.FunctionDef {
			outer := fn.Scope.Outer()
			if fn.Name = f.Text(f.Kid(node, 0)); outer.Kind == python.ClassScope {
				fn.Class = f.ClassAt(outer.Node)
			}
			fn.overloads = overloadsBefore(f, outer.Own(outer.Mangle(fn.Name)), node)
		}
		return fn
	})
}

func overloadsBefore(f *File, symbol *python.Symbol, node syntax.ID) []syntax.ID {
	if symbol == nil || len(symbol.Bindings) < 2 {
		return nil
	}
	end := slices.Index(symbol.Bindings, node)
	start := end
	for start > 0 && isOverload(f, symbol.Bindings[start-1]) {
		start--
	}
	if isOverload(f, node) {
		end++
	}
	return symbol.Bindings[max(start, 0):max(end, 0)]
}

func isOverload(f *File, node syntax.ID) bool {
	return python.HasDecorator(f.Tree, node, "overload") || isRuntimeOnly(f, node)
}

// isRuntimeOnly marks the overload in which the standard library's table gives a function's real parameters.
func isRuntimeOnly(f *File, node syntax.ID) bool {
	return f.Origin == InStdlib && python.HasDecorator(f.Tree, node, "__runtime__")
}

// Qualname returns the function's dotted name, with its module's.
func (fn *Function) Qualname() string { return fn.File.Name + "." + fn.Scope.Qualname }

func (fn *Function) takesClass() bool {
	return fn.Name == "__new__" || fn.Name == "__init_subclass__" || fn.Name == "__class_getitem__" ||
		python.HasDecorator(fn.File.Tree, fn.Node, "classmethod")
}

func (fn *Function) namesReceiver() bool {
	return len(fn.Params) > 0 && (fn.Params[0].Name == "self" || fn.Params[0].Name == "cls")
}

// usedInClassBody reports whether the class body itself calls or wraps the function.
func (fn *Function) usedInClassBody() bool {
	f, used := fn.File, false
	python.Walk(f.Tree, fn.Class.Node, func(node syntax.ID) bool {
		used = used || f.Kind(node) == syntax.Name && f.Text(node) == fn.Name
		return !used && (f.Kind(node) != syntax.Block || f.Kind(f.Parent(node)) != syntax.FunctionDef)
	})
	return used
}

func (fn *Function) resultAnnotation() syntax.ID {
	if fn.File.Kind(fn.Node) != syntax.FunctionDef {
		return syntax.None
	}
	return fn.File.Kid(fn.Node, 4)
}

func (fn *Function) declaresResult() bool {
	return fn.resultAnnotation() != syntax.None || len(fn.overloads) > 0
}

func (e *Evaluator) declaredResult(fn *Function) *Type {
	if annotation := fn.resultAnnotation(); annotation != syntax.None {
		return e.annotation(fn.File, annotation)
	}
	return nil
}

// resultOf returns what a call gives, in terms of the function's type variables.
func (e *Evaluator) resultOf(fn *Function) *Type {
	f := fn.File
	if fn.resultAnnotation() != syntax.None {
		e = e.quick()
	}
	return memo.Get(e.Stack, &ofFunction(fn).result[e.mode], unknown, func() *Type {
		async, generator := f.Has(fn.Node, syntax.FlagAsync), len(fn.Scope.Yields) > 0
		result := e.declaredResult(fn)
		switch {
		case result == nil && generator && async:
			return f.Runtime.instance("types.AsyncGeneratorType", Exact, e.yielded(fn), unknown)
		case result == nil && generator:
			return f.Runtime.instance("types.GeneratorType", Exact, e.yielded(fn), unknown, unknown)
		case result == nil && fn.returnsNothing():
			result = f.Runtime.none().inferred()
		case result == nil:
			result = e.returned(fn).orUnknown().inferred()
		case generator && result.Kind == Instance && result.Class.File.Origin != InStdlib:
			// A generator is not what it is declared to give; a decorator will make it so.
			return unknown
		}
		if async && !generator {
			return f.Runtime.instance("types.CoroutineType", Exact, unknown, unknown, result)
		}
		return result
	})
}

// returnsNothing reports whether a plain function does some work and ends without a value.
// A method, or an empty body, may be only a placeholder.
func (fn *Function) returnsNothing() bool {
	f := fn.File
	if fn.Class != nil || f.Stub || f.Kind(fn.Node) != syntax.FunctionDef || len(python.Decorators(f.Tree, fn.Node)) > 0 || f.Flows[fn.Scope.End].Kind == python.FlowDead {
		return false
	}
	works := func(statement syntax.ID) bool {
		inner := f.Kind(f.Kid(statement, 0))
		return f.Kind(statement) != syntax.Pass && (f.Kind(statement) != syntax.ExprStmt || inner != syntax.Str && inner != syntax.Ellipsis)
	}
	return slices.ContainsFunc(f.Kids(f.Kid(fn.Node, 5)), works) &&
		!slices.ContainsFunc(fn.Scope.Returns, func(statement syntax.ID) bool { return f.Kid(statement, 0) != syntax.None })
}

// returned returns the union of the values in a function's return statements.
func (e *Evaluator) returned(fn *Function) *Type {
	f := fn.File
	if f.Kind(fn.Node) == syntax.Lambda {
		return e.Value(f, f.Kid(fn.Node, 1))
	}
	result := never
	for _, statement := range fn.Scope.Returns {
		if value := f.Kid(statement, 0); value != syntax.None && f.Text(value) != "NotImplemented" {
			result = union(result, e.Value(f, value))
		}
	}
	if len(fn.Scope.Returns) == 1 && fn.Class != nil && slices.Contains([]string{"[]", "()", "{}", `""`, "''"}, f.Text(f.Kid(fn.Scope.Returns[0], 0))) {
		// A hook with an empty default, for subclasses to fill with what they like.
		return unknown
	}
	return result
}

func (e *Evaluator) yielded(fn *Function) *Type {
	f, result := fn.File, never
	for _, node := range fn.Scope.Yields {
		value := e.Value(f, f.Kid(node, 0))
		if f.Kind(node) == syntax.YieldFrom {
			value = e.element(value, false)
		}
		result = union(result, value)
	}
	return result.orUnknown().inferred()
}

// uses returns the Name nodes in a function that read one of its variables.
func (fn *Function) uses(name string) []syntax.ID {
	f, symbol := fn.File, fn.Scope.Own(name)
	var found []syntax.ID
	kids := f.Kids(fn.Node)
	python.Walk(f.Tree, kids[len(kids)-1], func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Name && f.Text(node) == name && f.ScopeAt(node).Lookup(name) == symbol {
			found = append(found, node)
		}
		return true
	})
	return found
}

func (fn *Function) param(kind syntax.Op) string {
	if i := slices.IndexFunc(fn.Params, func(p Param) bool { return p.Kind == kind }); i >= 0 {
		return fn.Params[i].Name
	}
	return ""
}
