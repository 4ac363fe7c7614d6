package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// Pair calls visit with each argument and the parameter that receives it. It reports whether all
// arguments found a place and all required parameters a value.
func Pair(params []Param, arguments []Argument, visit func(Param, Argument)) bool {
	var filled uint64
	next, complete, star, doubleStar := 0, true, false, false
	for _, argument := range arguments {
		target := -1
		switch {
		case argument.star || argument.doubleStar:
			star, doubleStar = star || argument.star, doubleStar || argument.doubleStar
			continue
		case argument.Keyword != "":
			target = keywordTarget(params, argument.Keyword)
		case next < len(params) && params[next].Kind <= syntax.ParamVarArgs:
			if target = next; params[next].Kind != syntax.ParamVarArgs {
				next++
			}
		}
		if target < 0 {
			complete = false
			continue
		}
		if kind := params[target].Kind; kind != syntax.ParamVarArgs && kind != syntax.ParamVarKeywords && target < 64 {
			complete = complete && filled&(1<<target) == 0
			filled |= 1 << target
		}
		if visit != nil && (!star || argument.Keyword != "") {
			visit(params[target], argument)
		}
	}
	for i, param := range params[:min(len(params), 64)] {
		spread := star && param.Kind != syntax.ParamKeywordOnly || doubleStar && param.Kind != syntax.ParamPositionalOnly
		if param.Required && filled&(1<<i) == 0 && !spread {
			complete = false
		}
	}
	return complete
}

func keywordTarget(params []Param, keyword string) int {
	for i, param := range params {
		if param.Kind == syntax.ParamVarKeywords || param.Name == keyword && (param.Kind == syntax.ParamNormal || param.Kind == syntax.ParamKeywordOnly) {
			return i
		}
	}
	return -1
}

// fit says how well an argument suits a parameter.
type fit uint8

const (
	misfit fit = iota
	mayFit
	surelyFits
)

// chooseOverloads returns the definitions that a call may mean: the first that surely fits, and those before it that may.
func (e *Evaluator) chooseOverloads(callee *Type, arguments []Argument) []*Function {
	fn := callee.Func
	if len(fn.overloads) == 0 {
		return []*Function{fn}
	}
	spread := slices.ContainsFunc(arguments, func(a Argument) bool { return a.star || a.doubleStar })
	var chosen []*Function
	for _, node := range fn.overloads {
		if isRuntimeOnly(fn.File, node) {
			continue
		}
		overload, suits := fn.File.FunctionAt(node), surelyFits
		if !Pair(overload.Params, arguments, nil) {
			continue
		}
		Pair(overload.Params, arguments, func(param Param, argument Argument) {
			if param.Annotation.File != nil && suits != misfit && fn.tellsApart(param) {
				suits = min(suits, e.fits(e.annotation(fn.File, param.Annotation.Node), e.ArgumentValue(argument), argument.Place))
			}
		})
		if suits != misfit {
			chosen = append(chosen, overload)
		}
		if suits == surelyFits && !spread {
			break
		}
	}
	return chosen
}

// tellsApart reports whether the overloads differ in what they declare for a parameter.
func (fn *Function) tellsApart(param Param) bool {
	f := fn.File
	return slices.ContainsFunc(fn.overloads, func(node syntax.ID) bool {
		return !isRuntimeOnly(f, node) && !slices.ContainsFunc(f.FunctionAt(node).Params, func(other Param) bool {
			return other.Name == param.Name && f.Text(other.Annotation.Node) == f.Text(param.Annotation.Node)
		})
	})
}

// takes reports whether a bound method may accept one operand.
func (e *Evaluator) takes(method, operand *Type) bool {
	fn := method.Func
	return slices.ContainsFunc(append([]syntax.ID{fn.Node}, fn.overloads...), func(node syntax.ID) bool {
		params := fn.File.FunctionAt(node).Params
		if len(params) < 2 || params[1].Annotation.File == nil {
			return !isRuntimeOnly(fn.File, node) || len(fn.overloads) == 0
		}
		return e.fits(e.annotation(fn.File, params[1].Annotation.Node), operand, Place{}) != misfit
	})
}

// fits compares an argument, written at a place if it is an expression, with a parameter's type.
func (e *Evaluator) fits(param, argument *Type, at Place) fit {
	switch {
	case argument.Kind == Union:
		best, worst := misfit, surelyFits
		for _, alternative := range argument.Args {
			each := e.fits(param, alternative, at)
			best, worst = max(best, each), min(worst, each)
		}
		if best != worst {
			return mayFit
		}
		return best
	case param.Kind == Union:
		best := misfit
		for _, alternative := range param.Args {
			best = max(best, e.fits(alternative, argument, at))
		}
		return best
	case param.isInstanceOf("builtins.object"):
		return surelyFits
	case param.Kind == variable:
		if bound := e.upperBound(param.Var); bound.Kind != Unknown {
			return e.fits(bound, argument, at)
		}
		return surelyFits
	case param.Kind == Unknown || argument.Kind == Unknown || argument.Kind == Never || argument.Kind > Union && argument.Kind != callable:
		return mayFit
	case param.Kind == callable:
		if argument.Kind == Instance && !e.mayHave(argument, "__call__") {
			return misfit
		}
		return mayFit
	case param.Kind == ClassObject:
		if argument.Kind == ClassObject {
			return e.fits(instanceOf(param), instanceOf(argument), Place{})
		}
		return fitIf(argument.Kind == Instance && e.inheritsNamed(argument.Class, "builtins.type"), mayFit)
	case param.Kind != Instance:
		return mayFit
	case argument.Kind != Instance:
		return fitIf(e.IsProtocol(param.Class) || param.Class.File.Name == "types" && !param.IsNone() || e.inheritsNamed(param.Class, "builtins.type"), mayFit)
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

func (e *Evaluator) mayHave(instance *Type, name string) bool {
	return e.ClassHas(instance.Class, name) || hasGap(e.Order(instance.Class))
}

func (e *Evaluator) instanceFits(param, argument *Type, at Place) fit {
	switch {
	case e.Inherits(argument.Class, param.Class):
	case e.IsProtocol(param.Class):
		for name, member := range param.Class.Own() {
			if name != "__class_getitem__" && isDefinition(Place{param.Class.File, member.Node()}) && !e.mayHave(argument, name) {
				return misfit
			}
		}
		// The standard library's one-method protocols, such as SupportsIter, ask for no more than that.
		if param.Class.File.Name == "_typeshed" && !hasGap(e.Order(argument.Class)) && len(param.Args) == 1 && param.Args[0].Kind == variable {
			return surelyFits
		}
		return mayFit
	case promotes(argument.Class, param.Class):
		return surelyFits
	default:
		related := !argument.Has(Exact) && e.Inherits(param.Class, argument.Class)
		return fitIf(related || hasGap(e.Order(argument.Class)) || e.hierarchyOf(param.Class).typedDict, mayFit)
	}
	if param.text != "" {
		text := argument.text
		if at.File != nil {
			if class, written := literalText(at.File.Tree, at.Node); class != "" {
				text = written
			}
		}
		if text == "" || param.Class.File.Name != "builtins" || strings.Count(text, "\x00") > 2 {
			return mayFit
		}
		return fitIf(strings.Contains(param.text, text), surelyFits)
	}
	return e.argumentsFit(param, argument)
}

func (e *Evaluator) argumentsFit(param, argument *Type) fit {
	if len(param.Args) == 0 {
		return surelyFits
	}
	if !e.Stack.Descend() {
		return mayFit
	}
	defer e.Stack.Ascend()
	result := surelyFits
	args, _ := e.argumentsAs(argument, param.Class)
	for i, wanted := range param.typeArguments() {
		if wanted.Kind != Unknown {
			result = min(result, e.fits(wanted, argAt(args, i), Place{}))
		}
	}
	if param.Has(fixed) {
		return min(result, mayFit)
	}
	return result
}

func promotes(from, to *Class) bool {
	numbers := []string{"builtins.bool", "builtins.int", "builtins.float", "builtins.complex"}
	rank := slices.Index(numbers, from.Qualname)
	return rank >= 0 && rank < slices.Index(numbers, to.Qualname)
}

// Declared returns the instances that a parameter's annotation admits; ok is false if it admits anything else.
func (e *Evaluator) Declared(param Param) (instances []*Type, ok bool) {
	if param.Annotation.File == nil {
		return nil, false
	}
	declared := e.annotation(param.Annotation.File, param.Annotation.Node)
	return declared.Alternatives(), declared.all(func(each *Type) bool { return each.Kind == Instance })
}

// How one class may be related to another.
const (
	Subclass       = "subclass"
	Superclass     = "superclass"
	SharedSubclass = "shared subclass"
	// Convertible covers numbers, binary data, and whatever stands for a TypedDict.
	Convertible = "convertible"
)

// Relation says how a class is related to another, or "". The quick evaluator does not look for shared subclasses.
func (e *Evaluator) Relation(given, wanted *Class) string {
	binary := []string{"builtins.bytes", "builtins.bytearray", "builtins.memoryview"}
	switch {
	case e.Inherits(given, wanted) || e.inheritsNamed(given, wanted.Qualname):
		return Subclass
	case e.Inherits(wanted, given):
		return Superclass
	case promotes(given, wanted) || promotes(wanted, given) || slices.Contains(binary, given.Qualname) && slices.Contains(binary, wanted.Qualname),
		e.hierarchyOf(wanted).typedDict && (given.File.Name != "builtins" || given.Name == "dict"):
		return Convertible
	case e.mode == thorough && slices.ContainsFunc(e.Subclasses(given), func(c *Class) bool { return e.Inherits(c, wanted) }):
		return SharedSubclass
	default:
		return ""
	}
}
