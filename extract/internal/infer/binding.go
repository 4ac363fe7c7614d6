package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Bound returns the value that a binding, or a store to an attribute, gives its target.
func (e *Evaluator) Bound(f *File, node syntax.ID) *Type {
	if f.Origin == InStdlib {
		e = e.quick()
	}
	return memo.Get(e.Stack, f.cell(e.mode, node), unknown, func() *Type {
		if value := specialBinding(f, node); value != nil {
			return value
		}
		switch f.Kind(node) {
		case syntax.Param:
			return e.parameter(f, node)
		case syntax.Alias:
			return e.imported(f, node)
		case syntax.FunctionDef:
			return e.definedFunction(f, node)
		case syntax.ClassDef:
			if class := f.ClassAt(node); len(python.Decorators(f.Tree, node)) == 0 || f.Stub || !e.decorationOf(class).replaced {
				return class.Object()
			}
			return unknown
		case syntax.TypeParam:
			return &Type{Kind: form, Inner: f.variableAt(node).Object()}
		default:
			return e.boundTarget(f, node)
		}
	})
}

func (e *Evaluator) boundTarget(f *File, target syntax.ID) *Type {
	if declared := e.declaration(f, target); declared != nil {
		return union(declared, e.undeclared(f, target, declared))
	}
	value := e.assignedTo(f, target)
	if f.Kind(target) != syntax.Name || !value.some(isUnknown) {
		return value
	}
	symbol := f.ScopeAt(target).Lookup(f.Spelling(target))
	if symbol == nil || len(symbol.Bindings) < 2 || f.Kind(symbol.Bindings[0]) == syntax.Param {
		return value
	}
	if declared := e.declaredType(f, symbol); declared != nil {
		return union(declared, value.known())
	}
	return value
}

// undeclared returns the values that an annotated assignment gives in spite of its annotation.
func (e *Evaluator) undeclared(f *File, target syntax.ID, declared *Type) *Type {
	value := python.AssignedValue(f.Tree, target)
	// A class body uses its fields as what they were assigned: `@port.validator`.
	inClass := f.Kind(target) == syntax.Name && f.ScopeAt(target).Kind == python.ClassScope
	switch {
	case value == syntax.None || f.Stub:
		return never
	case inClass && f.Kind(value) == syntax.Call:
		return unknown
	case e.mode == quick:
		return never
	}
	return e.Value(f, value).each(func(each *Type) *Type {
		if each.Kind != Instance || each.IsPlaceholder() || e.fits(declared, each, Place{}) != misfit {
			return never
		}
		return each.with(StandIn)
	})
}

// declaration returns the type in the annotation of an assignment's target, or nil.
func (e *Evaluator) declaration(f *File, target syntax.ID) *Type {
	annotation := python.Annotation(f.Tree, target)
	if annotation == syntax.None || f.Kind(target) == syntax.Param {
		return nil
	}
	switch python.LastName(f.Tree, annotation) {
	case "TypeAlias", "Final", "ClassVar":
		return nil
	default:
		return e.annotation(f, annotation)
	}
}

// declaredType returns the union of a variable's annotations, or nil.
func (e *Evaluator) declaredType(f *File, symbol *python.Symbol) *Type {
	var result *Type
	for _, binding := range symbol.Bindings {
		declared := e.declaration(f, binding)
		switch {
		case declared == nil || specialBinding(f, binding) != nil:
		case result == nil:
			result = declared
		default:
			result = union(result, declared)
		}
	}
	return result
}

// anyValue returns every value that a variable is given, for a reader that may run at any time.
func (e *Evaluator) anyValue(f *File, symbol *python.Symbol) *Type {
	if len(symbol.Bindings) == 1 {
		return e.Bound(f, symbol.Bindings[0])
	}
	if len(symbol.Bindings) > mostBindings {
		return unknown
	}
	result := never
	for i, binding := range symbol.Bindings {
		if i+1 == len(symbol.Bindings) || !isOverload(f, binding) || f.Kind(symbol.Bindings[i+1]) != syntax.FunctionDef {
			result = union(result, e.Bound(f, binding))
		}
	}
	return result
}

// A variable bound more often than this is not followed.
const mostBindings = 200

// finalValue returns the value that a module's or class's variable has at the end of the body.
func (e *Evaluator) finalValue(f *File, symbol *python.Symbol) *Type {
	scope := symbol.Scope
	if len(symbol.Bindings) == 1 && len(scope.Stars) == 0 || symbol.Shared || f.Flows[scope.End].Kind == python.FlowDead {
		return e.anyValue(f, symbol)
	}
	if declared := e.declaredType(f, symbol); declared != nil {
		return declared
	}
	walk := flowWalk{Evaluator: e, file: f, key: python.NameKey(symbol.Name), symbol: symbol, final: true}
	if value := walk.at(scope.End); value.Kind != Never {
		return value
	}
	return e.anyValue(f, symbol)
}

// assignedTo returns the value that the statement around a target gives it.
func (e *Evaluator) assignedTo(f *File, target syntax.ID) *Type {
	parent := f.Parent(target)
	switch f.Kind(parent) {
	case syntax.Assign, syntax.NamedExpr, syntax.AnnAssign:
		value := python.AssignedValue(f.Tree, target)
		if python.LastName(f.Tree, python.Annotation(f.Tree, target)) == "TypeAlias" && python.LastName(f.Tree, value) == "" {
			return &Type{Kind: form, Inner: e.annotation(f, value)}
		}
		return e.Value(f, value)
	case syntax.TypeAlias:
		alias := &Type{Kind: form, Inner: e.annotation(f, f.Kid(parent, 2))}
		for _, param := range f.Kids(f.Kid(parent, 1)) {
			alias.Args = append(alias.Args, f.variableAt(param).Object())
		}
		return alias
	case syntax.AugAssign:
		return e.binary(f, parent, e.evaluate(f, target), f.Kid(parent, 1))
	case syntax.For, syntax.CompFor:
		return e.element(e.Value(f, f.Kid(parent, 1)), f.Has(parent, syntax.FlagAsync))
	case syntax.WithItem:
		manager := e.Value(f, f.Kid(parent, 0))
		if f.Has(f.Parent(f.Parent(parent)), syntax.FlagAsync) {
			return e.awaited(e.callMethod(manager, "__aenter__")).orUnknown()
		}
		return e.callMethod(manager, "__enter__").orUnknown()
	case syntax.Handler:
		if f.Has(parent, syntax.FlagStar) {
			return unknown
		}
		return e.instancesOf(e.Value(f, f.Kid(parent, 0)))
	case syntax.Tuple, syntax.List:
		return e.unpacked(f, target)
	case syntax.Starred, syntax.MatchStar:
		return f.Runtime.instance("builtins.list", Exact)
	case syntax.MatchAs:
		if pattern := f.Kid(parent, 0); f.Kind(pattern) == syntax.MatchClass {
			return e.instancesOf(e.Value(f, f.Kid(pattern, 0)))
		}
		return unknown
	default:
		return unknown
	}
}

// instancesOf returns the values that pass isinstance against a class, a union or a tuple of them.
func (e *Evaluator) instancesOf(classes *Type) *Type {
	return classes.each(func(each *Type) *Type {
		switch {
		case each.Kind == ClassObject && each.Class != nil:
			return each.Class.instance(each.Flags & Self)
		case each.Kind == form:
			return each.Inner
		case each.isInstanceOf("builtins.tuple") && len(each.Args) > 0:
			return e.instancesOf(unionOf(each.Args))
		default:
			return unknown
		}
	})
}

func (e *Evaluator) unpacked(f *File, target syntax.ID) *Type {
	targets := f.Kids(f.Parent(target))
	position := slices.Index(targets, target)
	star := slices.IndexFunc(targets, func(each syntax.ID) bool { return f.Kind(each) == syntax.Starred })
	return e.Bound(f, f.Parent(target)).each(func(whole *Type) *Type {
		switch {
		case whole.IsNone():
			return never
		case !whole.Has(fixed):
			return e.element(whole, false)
		case star < 0 && len(whole.Args) != len(targets), len(whole.Args) < len(targets)-1:
			return unknown
		case star >= 0 && position > star:
			return whole.Args[len(whole.Args)-len(targets)+position]
		default:
			return whole.Args[position]
		}
	}).orUnknown()
}

func (e *Evaluator) parameter(f *File, param syntax.ID) *Type {
	function := f.FunctionAt(f.Parent(f.Parent(param)))
	declared := unknown
	if annotation := f.Kid(param, 1); annotation != syntax.None {
		declared = e.annotation(f, annotation)
	}
	switch f.Op(param) {
	case syntax.ParamVarArgs:
		return f.Runtime.instance("builtins.tuple", Exact, declared)
	case syntax.ParamVarKeywords:
		return f.Runtime.instance("builtins.dict", Exact, f.Runtime.instance("builtins.str", 0), declared)
	default:
	}
	open := f.Kid(param, 1) == syntax.None || declared.Kind == variable || declared.Kind == ClassObject && declared.Class == nil
	if open && function.Class != nil && python.Params(f.Tree, function.Node)[0] == param {
		if receiver := e.receiverOf(function, f.Text(f.Kid(param, 0))); receiver != nil {
			return receiver
		}
	}
	if fallback := f.Kid(param, 2); fallback != syntax.None && f.Kind(fallback) != syntax.NoneLiteral && declared.Kind == Instance && !declared.IsNone() {
		// A default of another class shows that the annotation does not tell the whole truth.
		if value := e.Value(f, fallback); value.Kind == Instance && value.Class.File.Name == "builtins" && !e.Inherits(value.Class, declared.Class) && declared.Class.File.Name == "builtins" {
			return union(declared, value)
		}
	}
	return declared.orUnknown()
}

// receiverOf returns what a method's first parameter holds, or nil when it is an ordinary parameter.
func (e *Evaluator) receiverOf(method *Function, name string) *Type {
	f, self := method.File, method.Class.instance(Self)
	switch {
	case python.HasDecorator(f.Tree, method.Node, "staticmethod"):
		return nil
	case e.inheritsNamed(method.Class, "builtins.type"), name != "self" && !method.takesClass() && hasGap(e.Order(method.Class)):
		// The instances of a metaclass are classes, each with members of its own.
		return unknown
	case name == "cls" && !method.takesClass() && len(python.Decorators(f.Tree, method.Node)) == 0:
		// The name alone makes no class method: this gets an instance, unless other code wraps it.
		return unknown
	case method.takesClass() || name == "cls":
		return classOf(self)
	case name == "self":
		return self
	case len(python.Decorators(f.Tree, method.Node)) > 0 || method.usedInClassBody():
		return nil
	default:
		return self
	}
}
