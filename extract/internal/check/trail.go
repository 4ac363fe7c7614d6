package check

import (
	"fmt"
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// trail goes back from an expression whose value is unknown to the place where that began.
type trail struct {
	e    *infer.Evaluator
	hops int
}

// longestTrail also ends cycles.
const longestTrail = 30

func (t trail) isLost(at world.Place) bool {
	receivers := t.e.Members.Receivers(t.e.Value(at.File, at.Node))
	return len(receivers) == 0 || slices.ContainsFunc(receivers, types.IsUnknown)
}

func (t trail) follow(at world.Place) (lost world.Place, why string) {
	f, node := at.File, at.Node
	if t.hops++; t.hops > longestTrail {
		return at, fmt.Sprintf("the value of `%s` depends on itself", f.Quote(node))
	}
	operands := f.Kids(node)
	switch f.Kind(node) {
	case syntax.Name:
		return t.name(at)
	case syntax.Attribute, syntax.Call, syntax.Subscript:
		operands = operands[:1]
	case syntax.IfExp, syntax.NamedExpr:
		operands = operands[1:]
	case syntax.BinOp, syntax.BoolOp, syntax.UnaryOp, syntax.Await:
	default:
		operands = nil
	}
	for _, operand := range operands {
		if t.isLost(f.At(operand)) {
			return t.follow(f.At(operand))
		}
	}
	switch f.Kind(node) {
	case syntax.Attribute:
		return t.attribute(at)
	case syntax.Call:
		if fn := t.e.Value(f, operands[0]).Func; fn != nil {
			return fn.Place, fmt.Sprintf("what `%s()` returns is not known", fn.Name)
		}
	default:
	}
	return at, fmt.Sprintf("the type of `%s` is not known", f.Quote(node))
}

func (t trail) name(at world.Place) (lost world.Place, why string) {
	for _, binding := range t.e.Modules.Definitions(at.File, at.Node) {
		if t.e.Concrete(t.e.Variables.Bound(binding.File, binding.Node)).OrUnknown().Some(types.IsUnknown) {
			return t.binding(binding, at.File.Text(at.Node))
		}
	}
	return at, fmt.Sprintf("`%s` has no known value on the paths that lead here", at.File.Text(at.Node))
}

func (t trail) attribute(at world.Place) (lost world.Place, why string) {
	f := at.File
	name := f.Spelling(f.Kid(at.Node, 1))
	for _, receiver := range t.e.Members.Receivers(t.e.Value(f, f.Kid(at.Node, 0))) {
		owner := t.e.Classes.Owner(receiver, name)
		if owner == nil || owner.PlaceOf(name) == owner.Place {
			continue
		}
		// A default in the class body says less than what a method stores.
		place := owner.PlaceOf(name)
		for _, write := range slices.Backward(owner.Own()[name].Writes) {
			if value := python.AssignedValue(owner.File.Tree, write.Node); value != syntax.None && t.isLost(owner.File.At(value)) {
				place = owner.File.At(write.Node)
			}
		}
		return t.binding(place, owner.Name+"."+name)
	}
	return at, fmt.Sprintf("no definition gives `%s` a type", f.Quote(at.Node))
}

func (t trail) binding(at world.Place, name string) (lost world.Place, why string) {
	f, node := at.File, at.Node
	if annotation := python.Annotation(f.Tree, node); annotation != syntax.None {
		return at, fmt.Sprintf("`%s` is annotated `%s`, which names no known class", name, f.Quote(annotation))
	}
	switch parent, value := f.Parent(node), python.AssignedValue(f.Tree, node); {
	case f.Kind(node) == syntax.Param:
		return at, fmt.Sprintf("the parameter `%s` has no annotation", name)
	case f.Kind(node) == syntax.Alias:
		return at, fmt.Sprintf("`%s` is imported from code that is absent or cannot be read", name)
	case f.Kind(node) == syntax.FunctionDef && t.e.Variables.Bound(f, node).Kind == types.Property:
		for _, value := range f.FunctionAt(node).ReturnValues() {
			if t.isLost(f.At(value)) {
				return t.follow(f.At(value))
			}
		}
		return at, fmt.Sprintf("what the property `%s` returns is not known", name)
	case world.IsDefinition(at):
		return at, fmt.Sprintf("what the decorators of `%s` make of it is not known", name)
	case f.Kind(value) == syntax.NoneLiteral:
		return at, fmt.Sprintf("`%s` starts as None, and what replaces that is not known", name)
	case value != syntax.None && t.isLost(f.At(value)):
		return t.follow(f.At(value))
	case f.Kind(parent) != syntax.For && f.Kind(parent) != syntax.CompFor:
		return at, fmt.Sprintf("the value that `%s` gets here is not known", name)
	case t.isLost(f.At(f.Kid(parent, 1))):
		return t.follow(f.At(f.Kid(parent, 1)))
	default:
		return at, fmt.Sprintf("the items of `%s` have no known type", f.Quote(f.Kid(parent, 1)))
	}
}

// explain is follow, and also says why the calls of its function do not tell what a parameter holds.
func (t trail) explain(at world.Place) (lost world.Place, why string) {
	lost, why = t.follow(at)
	fn, _ := unannotatedParameter(lost)
	if fn == nil {
		return lost, why
	}
	switch callers := t.e.Search.Callers(fn); {
	case callers.TooMany:
		return lost, why + ", and too many files call something of its function's name to follow them"
	case len(callers.Calls) == 0:
		return lost, why + ", and no call of its function is in sight"
	case !t.e.Traced().Value(at.File, at.Node).Some(isObject):
		return lost, why + ", and no call of its function passes a value of known class"
	default:
		return lost, why + ", and this use is too ordinary for other files to be searched for callers"
	}
}

// unannotatedParameter returns the function and the name of such a parameter; for any other place, nil.
func unannotatedParameter(at world.Place) (fn *world.Function, name string) {
	f := at.File
	if f.Kind(at.Node) != syntax.Param || f.Kid(at.Node, 1) != syntax.None {
		return nil, ""
	}
	return f.FunctionAt(f.Parent(f.Parent(at.Node))), f.Text(f.Kid(at.Node, 0))
}
