package infer

import (
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

func (e Variables) parameter(f *world.File, param syntax.ID) *types.Type {
	function := f.FunctionAt(f.Parent(f.Parent(param)))
	declared := types.Anything
	if annotation := f.Kid(param, 1); annotation != syntax.None {
		declared = e.Annotation(f, annotation)
	}
	switch f.Op(param) {
	case syntax.ParamVarArgs:
		return types.Standard(f.Runtime, "builtins.tuple", types.Exact, declared)
	case syntax.ParamVarKeywords:
		return types.Standard(f.Runtime, "builtins.dict", types.Exact, types.Standard(f.Runtime, "builtins.str", 0), declared)
	default:
	}
	open := f.Kid(param, 1) == syntax.None || declared.Kind == types.Variable || declared.Kind == types.ClassObject && declared.Class == nil
	if open && function.Class != nil && python.Params(f.Tree, function.Node)[0] == param {
		if receiver := e.receiverOf(function, f.Text(f.Kid(param, 0))); receiver != nil {
			return receiver
		}
	}
	if fallback := f.Kid(param, 2); fallback != syntax.None && f.Kind(fallback) != syntax.NoneLiteral && declared.Kind == types.Instance && !declared.IsNone() {
		// A default of another class shows that the annotation does not tell the whole truth.
		if value := e.Value(f, fallback); value.Kind == types.Instance && value.Class.File.Name == "builtins" && !e.Classes.Inherits(value.Class, declared.Class) && declared.Class.File.Name == "builtins" {
			return types.Join(declared, value)
		}
	}
	if e.depth > 0 && f.Kid(param, 1) == syntax.None {
		return e.passed(function, param)
	}
	return declared.OrUnknown()
}

// receiverOf returns what a method's first parameter holds, or nil when it is an ordinary parameter.
func (e Variables) receiverOf(method *world.Function, name string) *types.Type {
	f, self := method.File, types.Of(method.Class, types.Self)
	switch {
	case python.HasDecorator(f.Tree, method.Node, "staticmethod"):
		return nil
	case e.Classes.InheritsNamed(method.Class, "builtins.type"), name != "self" && !method.TakesClass() && world.HasGap(e.Classes.Order(method.Class)):
		// The instances of a metaclass are classes, each with members of its own.
		return types.Anything
	case name == "cls" && !method.TakesClass() && len(python.Decorators(f.Tree, method.Node)) == 0:
		// The name alone makes no class method: this gets an instance, unless other code wraps it.
		return types.Anything
	case method.TakesClass() || name == "cls":
		return types.ClassOf(self)
	case name == "self":
		return self
	case len(python.Decorators(f.Tree, method.Node)) > 0 || method.UsedInClassBody():
		return nil
	default:
		return self
	}
}
