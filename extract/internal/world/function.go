package world

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Function is a def or a lambda.
type Function struct {
	Place
	Name  string
	scope *python.Scope
	// Class is the class in whose body it stands, or nil.
	Class *Class
	// Typed, Inferred and Signatures hold what those packages have worked out about it.
	Typed, Inferred, Signatures memo.Slot

	Params []Param
	// Overloads holds the @overload definitions that lead up to this one, itself included if it is one.
	Overloads []syntax.ID
}

// Param is one parameter of a function, or one field of a generated constructor.
type Param struct {
	Name     string
	Kind     syntax.Op
	Required bool
	// Annotation has no File when there is none.
	Annotation Place
}

// Body returns the function's scope, and notes that the work at hand reads its body.
func (fn *Function) Body() *python.Scope { return fn.File.ScopeOf(fn.Node) }

// Outer returns the scope in which the function is defined.
func (fn *Function) Outer() *python.Scope { return fn.scope.Outer() }

// Mangle spells a private name as the compiler does in the function.
func (fn *Function) Mangle(name string) string { return fn.scope.Mangle(name) }

// IsGenerator reports whether the function yields.
func (fn *Function) IsGenerator() bool { return len(fn.scope.Yields) > 0 }

// FunctionAt returns the function of a FunctionDef or Lambda node.
func (f *File) FunctionAt(node syntax.ID) *Function {
	return f.functions.Get(node, func() *Function {
		fn := &Function{Place: Place{f, node}, Name: "<lambda>", scope: f.File.ScopeOf(node)}
		fn.Params = slices.Grow(fn.Params, len(python.Params(f.Tree, node)))
		for _, param := range python.Params(f.Tree, node) {
			kind := f.Op(param)
			each := Param{Name: f.Text(f.Kid(param, 0)), Kind: kind}
			if !f.Stub && (kind == syntax.ParamNormal || kind == syntax.ParamKeywordOnly) {
				each.Name = fn.Mangle(each.Name)
			}
			each.Required = f.Kid(param, 2) == syntax.None && kind != syntax.ParamVarArgs && kind != syntax.ParamVarKeywords
			if annotation := f.Kid(param, 1); annotation != syntax.None {
				each.Annotation = Place{f, annotation}
			}
			fn.Params = append(fn.Params, each)
		}
		if f.Kind(node) == syntax.FunctionDef {
			outer := fn.Outer()
			if fn.Name = f.Text(f.Kid(node, 0)); outer.Kind == python.ClassScope {
				fn.Class = f.ClassAt(outer.Node)
			}
			fn.Overloads = overloadsBefore(f, outer.Own(outer.Mangle(fn.Name)), node)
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
	for start > 0 && IsOverload(f, symbol.Bindings[start-1]) {
		start--
	}
	if IsOverload(f, node) {
		end++
	}
	return symbol.Bindings[max(start, 0):max(end, 0)]
}

func IsOverload(f *File, node syntax.ID) bool {
	return python.HasDecorator(f.Tree, node, "overload") || IsRuntimeOnly(f, node)
}

// IsRuntimeOnly marks the overload in which the standard library's table gives a function's real parameters.
func IsRuntimeOnly(f *File, node syntax.ID) bool {
	return f.Origin == schema.InStdlib && python.HasDecorator(f.Tree, node, "__runtime__")
}

// Qualname returns the function's dotted name, with its module's.
func (fn *Function) Qualname() string { return fn.File.Name + "." + fn.scope.Qualname }

func (fn *Function) TakesClass() bool {
	return fn.Name == "__new__" || fn.Name == "__init_subclass__" || fn.Name == "__class_getitem__" ||
		python.HasDecorator(fn.File.Tree, fn.Node, "classmethod")
}

func (fn *Function) NamesReceiver() bool {
	return len(fn.Params) > 0 && (fn.Params[0].Name == "self" || fn.Params[0].Name == "cls")
}

// UsedInClassBody reports whether the class body itself calls or wraps the function.
func (fn *Function) UsedInClassBody() bool {
	f, used := fn.File, false
	f.Walk(fn.Class.Node, func(node syntax.ID) bool {
		used = used || f.Kind(node) == syntax.Name && f.Text(node) == fn.Name
		return !used && (f.Kind(node) != syntax.Block || f.Kind(f.Parent(node)) != syntax.FunctionDef)
	})
	return used
}

func (fn *Function) ResultAnnotation() syntax.ID {
	if fn.File.Kind(fn.Node) != syntax.FunctionDef {
		return syntax.None
	}
	return fn.File.Kid(fn.Node, 4)
}

func (fn *Function) DeclaresResult() bool {
	return fn.ResultAnnotation() != syntax.None || len(fn.Overloads) > 0
}

// ReturnsNothing reports whether a plain function does some work and ends without a value.
// A method, or an empty body, may be only a placeholder.
func (fn *Function) ReturnsNothing() bool {
	f := fn.File
	if fn.Class != nil || f.Stub || f.Kind(fn.Node) != syntax.FunctionDef || len(python.Decorators(f.Tree, fn.Node)) > 0 || f.Flows[fn.Body().End].Kind == python.FlowDead {
		return false
	}
	works := func(statement syntax.ID) bool {
		inner := f.Kind(f.Kid(statement, 0))
		return f.Kind(statement) != syntax.Pass && (f.Kind(statement) != syntax.ExprStmt || inner != syntax.Str && inner != syntax.Ellipsis)
	}
	return slices.ContainsFunc(f.Kids(f.BodyOf(fn.Node)), works) &&
		!slices.ContainsFunc(fn.Body().Returns, func(statement syntax.ID) bool { return f.Kid(statement, 0) != syntax.None })
}

// ReturnValues returns the expressions that a function returns, looking through conditionals and casts.
func (fn *Function) ReturnValues() []syntax.ID {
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
		case f.Kind(node) == syntax.Call && f.IsUndefined(f.Kid(node, 0)):
			// That raises, and so returns nothing.
		default:
			values = append(values, node)
		}
	}
	if f.Kind(fn.Node) == syntax.Lambda {
		add(f.Kid(fn.Node, 1))
	}
	for _, statement := range fn.Body().Returns {
		add(f.Kid(statement, 0))
	}
	return values
}

// Uses returns the Name nodes in a function that read one of its variables.
func (fn *Function) Uses(name string) []syntax.ID {
	name = fn.Mangle(name)
	f, symbol := fn.File, fn.Body().Own(name)
	var found []syntax.ID
	kids := f.Kids(fn.Node)
	f.Walk(kids[len(kids)-1], func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Name && f.Spelling(node) == name && f.ScopeAt(node).Lookup(name) == symbol {
			found = append(found, node)
		}
		return true
	})
	return found
}

func (fn *Function) ParamOf(kind syntax.Op) string {
	if i := slices.IndexFunc(fn.Params, func(p Param) bool { return p.Kind == kind }); i >= 0 {
		return fn.Params[i].Name
	}
	return ""
}

// FirstParam returns the first parameter after a method's receiver, or "".
func (fn *Function) FirstParam() string {
	params := fn.Params
	if fn.Class != nil && len(params) > 0 && !python.HasDecorator(fn.File.Tree, fn.Node, "staticmethod") {
		params = params[1:]
	}
	if len(params) == 0 || params[0].Kind > syntax.ParamNormal {
		return ""
	}
	return params[0].Name
}

// TypeVar is a type variable: a TypeParam node, or a call of TypeVar.
type TypeVar struct {
	Place
	// Typed and Inferred hold what those packages have worked out about it.
	Typed, Inferred memo.Slot
}

func (f *File) VariableAt(node syntax.ID) *TypeVar {
	return f.variables.Get(node, func() *TypeVar { return &TypeVar{Place: Place{f, node}} })
}
