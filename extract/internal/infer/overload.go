package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Overloads compares arguments with declared types.
type Overloads struct{ *Evaluator }

// fit says how well an argument suits a parameter.
type fit uint8

const (
	misfit fit = iota
	mayFit
	surelyFits
)

// chooseOverloads returns the definitions that a call may mean: the first that surely fits, and those before it that may.
func (e Overloads) chooseOverloads(callee *types.Type, arguments []Argument) []*world.Function {
	fn := callee.Func
	if len(fn.Overloads) == 0 {
		return []*world.Function{fn}
	}
	spread := slices.ContainsFunc(arguments, func(a Argument) bool { return a.Star || a.DoubleStar })
	var chosen []*world.Function
	for _, node := range fn.Overloads {
		if world.IsRuntimeOnly(fn.File, node) {
			continue
		}
		overload, suits := fn.File.FunctionAt(node), surelyFits
		if !Pair(overload.Params, arguments, nil) {
			continue
		}
		Pair(overload.Params, arguments, func(param world.Param, argument Argument) {
			if param.Annotation.File != nil && suits != misfit && tellsApart(fn, param) {
				suits = min(suits, e.fits(e.Annotation(fn.File, param.Annotation.Node), unlessAnyObject(e.ArgumentValue(argument)), argument.Place))
			}
		})
		if suits == surelyFits && omitsLiteral(fn, overload, arguments) {
			suits = mayFit
		}
		if suits != misfit {
			chosen = append(chosen, overload)
		}
		if suits == surelyFits && !spread {
			break
		}
	}
	return chosen
}

// unlessAnyObject makes a value that is declared `object` unknown, since it says nothing of which overload is meant.
func unlessAnyObject(value *types.Type) *types.Type {
	if value.Some(func(t *types.Type) bool { return t.IsInstanceOf("builtins.object") && !t.Has(types.Exact) }) {
		return types.Anything
	}
	return value
}

// omitsLiteral reports whether a call leaves out a parameter whose value picks an overload, and whose default the
// implementation has another value for.
func omitsLiteral(fn, overload *world.Function, arguments []Argument) bool {
	f := fn.File
	if f.Stub || slices.Contains(fn.Overloads, fn.Node) && python.HasDecorator(f.Tree, fn.Node, "overload") {
		return false
	}
	var given []string
	Pair(overload.Params, arguments, func(param world.Param, _ Argument) { given = append(given, param.Name) })
	return slices.ContainsFunc(overload.Params, func(param world.Param) bool {
		symbol, declared := fn.Body().Own(param.Name), f.Text(param.Annotation.Node)
		if symbol == nil || len(symbol.Bindings) == 0 || slices.Contains(given, param.Name) {
			return false
		}
		value := f.Text(f.Kid(symbol.Bindings[0], 2))
		picks := strings.Contains(declared, "Literal[") || value == "None" && tellsApart(fn, param) && !strings.Contains(declared, "Optional")
		return picks && !strings.Contains(declared, strings.Trim(value, `"'`))
	})
}

// tellsApart reports whether the overloads differ in what they declare for a parameter.
func tellsApart(fn *world.Function, param world.Param) bool {
	f := fn.File
	return slices.ContainsFunc(fn.Overloads, func(node syntax.ID) bool {
		return !world.IsRuntimeOnly(f, node) && !slices.ContainsFunc(f.FunctionAt(node).Params, func(other world.Param) bool {
			return other.Name == param.Name && f.Text(other.Annotation.Node) == f.Text(param.Annotation.Node)
		})
	})
}

// takes reports whether a bound method may accept one operand.
func (e Overloads) takes(method, operand *types.Type) bool {
	fn := method.Func
	return slices.ContainsFunc(append([]syntax.ID{fn.Node}, fn.Overloads...), func(node syntax.ID) bool {
		params := fn.File.FunctionAt(node).Params
		if len(params) < 2 || params[1].Annotation.File == nil {
			return !world.IsRuntimeOnly(fn.File, node) || len(fn.Overloads) == 0
		}
		return e.fits(e.Annotation(fn.File, params[1].Annotation.Node), operand, world.Place{}) != misfit
	})
}

// fits compares an argument, written at a place if it is an expression, with a parameter's type.
func (e Overloads) fits(param, argument *types.Type, at world.Place) fit {
	switch {
	case argument.Kind == types.Union:
		best, worst := misfit, surelyFits
		for _, alternative := range argument.Args {
			each := e.fits(param, alternative, at)
			best, worst = max(best, each), min(worst, each)
		}
		if best != worst {
			return mayFit
		}
		return best
	case param.Kind == types.Union:
		best := misfit
		for _, alternative := range param.Args {
			best = max(best, e.fits(alternative, argument, at))
		}
		return best
	case param.IsInstanceOf("builtins.object"):
		return surelyFits
	case param.Kind == types.Variable:
		if bound := e.Generics.upperBound(param.Var); bound.Kind != types.Unknown {
			return e.fits(bound, argument, at)
		}
		if e.Generics.isVague(param) {
			return mayFit
		}
		return surelyFits
	case param.Kind == types.Unknown || argument.Kind == types.Unknown || argument.Kind == types.Never || argument.Kind > types.Union && argument.Kind != types.Callable:
		return mayFit
	case param.Kind == types.Callable:
		if argument.Kind == types.Instance && !e.Classes.MayHave(argument, "__call__") {
			return misfit
		}
		return mayFit
	case param.Kind == types.ClassObject:
		if argument.Kind == types.ClassObject {
			return e.fits(types.InstanceOf(param), types.InstanceOf(argument), world.Place{})
		}
		return fitIf(argument.Kind == types.Instance && e.Classes.InheritsNamed(argument.Class, "builtins.type"), mayFit)
	case param.Kind != types.Instance:
		return mayFit
	case argument.Kind != types.Instance:
		return fitIf(e.Classes.IsProtocol(param.Class) || param.Class.File.Name == "types" && !param.IsNone() || e.Classes.InheritsNamed(param.Class, "builtins.type"), mayFit)
	default:
		return e.instanceFits(param, argument, at)
	}
}

func fitIf(condition bool, result fit) fit {
	if condition {
		return result
	}
	return misfit
}

func (e Overloads) instanceFits(param, argument *types.Type, at world.Place) fit {
	switch {
	case e.Classes.Inherits(argument.Class, param.Class):
	case e.Classes.IsProtocol(param.Class):
		for name, member := range param.Class.Own() {
			if name != "__class_getitem__" && world.IsDefinition(world.Place{File: param.Class.File, Node: member.Node()}) && !e.Classes.MayHave(argument, name) {
				return misfit
			}
		}
		// The standard library's one-method protocols, such as SupportsIter, ask for no more than that.
		if param.Class.File.Name == "_typeshed" && !world.HasGap(e.Classes.Order(argument.Class)) && len(param.Args) == 1 && param.Args[0].Kind == types.Variable {
			return surelyFits
		}
		return mayFit
	case promotes(argument.Class, param.Class):
		return surelyFits
	default:
		related := !argument.Has(types.Exact) && e.Classes.Inherits(param.Class, argument.Class)
		return fitIf(related || world.HasGap(e.Classes.Order(argument.Class)) || e.Classes.HierarchyOf(param.Class).TypedDict, mayFit)
	}
	if param.Literal != "" {
		text := argument.Literal
		if at.File != nil {
			if class, written := literalText(at.File.Tree, at.Node); class != "" {
				text = written
			}
		}
		if text == "" || param.Class.File.Name != "builtins" || strings.Count(text, "\x00") > 2 {
			return mayFit
		}
		return fitIf(strings.Contains(param.Literal, text), surelyFits)
	}
	return e.argumentsFit(param, argument)
}

func (e Overloads) argumentsFit(param, argument *types.Type) fit {
	if len(param.Args) == 0 {
		return surelyFits
	}
	if !e.Stack.Descend() {
		return mayFit
	}
	defer e.Stack.Ascend()
	result := surelyFits
	args, _ := e.Generics.argumentsAs(argument, param.Class)
	for i, wanted := range param.TypeArguments() {
		if wanted.Kind != types.Unknown {
			result = min(result, e.fits(wanted, types.ArgAt(args, i), world.Place{}))
		}
	}
	if param.Has(types.Fixed) {
		return min(result, mayFit)
	}
	return result
}

func promotes(from, to *world.Class) bool {
	numbers := []string{"builtins.bool", "builtins.int", "builtins.float", "builtins.complex"}
	rank := slices.Index(numbers, from.Qualname)
	return rank >= 0 && rank < slices.Index(numbers, to.Qualname)
}

// Declared returns the instances that a parameter's annotation admits; ok is false if it admits anything else.
func (e Overloads) Declared(param world.Param) (instances []*types.Type, ok bool) {
	if param.Annotation.File == nil {
		return nil, false
	}
	declared := e.Annotation(param.Annotation.File, param.Annotation.Node)
	return declared.Alternatives(), declared.All(func(each *types.Type) bool { return each.Kind == types.Instance })
}

// Relation says how a class is related to another, or "". The quick evaluator does not look for shared subclasses.
func (e Overloads) Relation(given, wanted *world.Class) schema.Relation {
	binary := []string{"builtins.bytes", "builtins.bytearray", "builtins.memoryview"}
	switch {
	case e.Classes.Inherits(given, wanted) || e.Classes.InheritsNamed(given, wanted.Qualname):
		return schema.Subclass
	case e.Classes.Inherits(wanted, given):
		return schema.Superclass
	case promotes(given, wanted) || promotes(wanted, given) || slices.Contains(binary, given.Qualname) && slices.Contains(binary, wanted.Qualname),
		e.Classes.HierarchyOf(wanted).TypedDict && (given.File.Name != "builtins" || given.Name == "dict"):
		return schema.Convertible
	case e.mode == thorough && slices.ContainsFunc(e.Search.Subclasses(given), func(c *world.Class) bool { return e.Classes.Inherits(c, wanted) }):
		return schema.SharedSubclass
	default:
		return ""
	}
}
