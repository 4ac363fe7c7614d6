package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Generics solves and substitutes type variables.
type Generics struct{ *Evaluator }

// isVague reports whether a type is a variable whose bound cannot be read, so that nothing says which arguments it stands for.
func (e Generics) isVague(t *types.Type) bool {
	if t.Kind != types.Variable || t.Var.File.Kind(t.Var.Node) != syntax.Call {
		return false
	}
	return python.KeywordValue(t.Var.File.Tree, t.Var.File.Kids(t.Var.Node), "bound") != syntax.None && e.upperBound(t.Var).Some(types.IsUnknown)
}

// upperBound returns what is known of every value of a type variable.
func (e Generics) upperBound(v *world.TypeVar) *types.Type {
	e = e.Quick().Generics
	return memo.Get(e.Stack, memo.In[memo.Cell[types.Type]](&v.Inferred), types.Anything, func() *types.Type {
		f := v.File
		var limits []syntax.ID
		if f.Kind(v.Node) == syntax.TypeParam {
			if limits = f.Kids(v.Node)[1:2]; f.Kind(limits[0]) == syntax.Tuple {
				limits = f.Kids(limits[0])
			}
		} else if arguments := f.Kids(v.Node); len(arguments) > 2 {
			limits = slices.DeleteFunc(slices.Clone(arguments[2:]), func(node syntax.ID) bool { return f.Kind(node) == syntax.Keyword })
			limits = append(limits, python.KeywordValue(f.Tree, arguments, "bound"))
		}
		result := types.Nothing
		for _, limit := range limits {
			if limit != syntax.None {
				result = types.Join(result, e.Annotation(f, limit))
			}
		}
		return e.Concrete(e.substitute(result, &solution{})).OrUnknown()
	})
}

func collectVariables(found []*world.TypeVar, t *types.Type) []*world.TypeVar {
	if t.Kind == types.Variable && !slices.Contains(found, t.Var) {
		return append(found, t.Var)
	}
	for _, arg := range t.Args {
		found = collectVariables(found, arg)
	}
	if t.Inner != nil && t.Kind != types.FunctionObject {
		found = collectVariables(found, t.Inner)
	}
	return found
}

// isGeneric reports whether substitution could change a type.
func isGeneric(t *types.Type) bool {
	if t.Kind == types.Variable || t.Has(types.Self) {
		return true
	}
	if t.Kind == types.Form || t.Kind == types.FunctionObject || t.Kind == types.Super {
		return false
	}
	return slices.ContainsFunc(t.Args, isGeneric) || t.Inner != nil && isGeneric(t.Inner)
}

// solution gives values to type variables, and to Self.
type solution struct {
	variables []*world.TypeVar
	values    []*types.Type
	// settled counts the leading variables that the receiver fixes, and that arguments leave alone.
	settled  int
	self     *types.Type
	keepSelf bool
}

func (s *solution) add(v *world.TypeVar, value *types.Type) {
	switch i := slices.Index(s.variables, v); {
	case i < 0:
		s.variables, s.values = append(s.variables, v), append(s.values, value)
	case i >= s.settled:
		s.values[i] = types.Join(s.values[i], value)
	}
}

func (e Generics) substitute(t *types.Type, s *solution) *types.Type {
	switch {
	case !isGeneric(t):
		return t
	case t.Kind == types.Union:
		return t.Each(func(each *types.Type) *types.Type { return e.substitute(each, s) })
	case t.Kind == types.Variable:
		if i := slices.Index(s.variables, t.Var); i >= 0 && types.ArgAt(s.values, i).Kind != types.Unknown {
			return s.values[i]
		}
		// A protocol, as most bounds in the standard library are, says next to nothing about the class at hand.
		bound := e.upperBound(t.Var)
		if t.Var.File.Origin == schema.InStdlib || bound.Some(func(each *types.Type) bool { return each.Class != nil && e.Classes.IsProtocol(each.Class) }) {
			return types.Anything
		}
		return bound
	case t.Has(types.Self):
		return e.substituteSelf(t, s)
	case t.Kind == types.ClassObject && t.Class == nil:
		return types.ClassOf(e.substitute(t.Inner, s))
	case t.Kind == types.Callable && len(t.Args) == 1 && t.Inner.Kind == types.Variable && t.Args[0] == t.Inner:
		// A decorator's own variable is solved when the decorator is applied.
		return t
	case t.Inner != nil:
		return t.WithInner(e.substitute(t.Inner, s))
	}
	args := make([]*types.Type, len(t.Args))
	for i, arg := range t.Args {
		args[i] = e.substitute(arg, s)
	}
	return t.WithArgs(args)
}

func (e Generics) substituteSelf(t *types.Type, s *solution) *types.Type {
	self := s.self
	switch {
	case s.keepSelf:
		return t
	case self == nil || self.Class == nil || !e.Classes.Inherits(self.Class, t.Class):
		return t.Without(types.Self)
	case self.Kind == types.ClassObject:
		self = types.InstanceOf(self)
	}
	if t.Kind == types.ClassObject {
		self = types.ClassOf(self)
	}
	return self.With(t.Flags & types.Inferred)
}

// argumentsAs returns an instance's type arguments as one of its ancestors sees them.
func (e Generics) argumentsAs(instance *types.Type, ancestor *world.Class) (args []*types.Type, ok bool) {
	if instance.Class == ancestor {
		return instance.TypeArguments(), true
	}
	h := e.Classes.HierarchyOf(instance.Class)
	for _, base := range h.bases {
		if e.Classes.Inherits(base.Class, ancestor) && e.Stack.Descend() {
			defer e.Stack.Ascend()
			return e.argumentsAs(e.substitute(base, &solution{variables: h.params, values: instance.TypeArguments()}), ancestor)
		}
	}
	return nil, false
}

// receiverSolution returns what a receiver settles for the members of one of its classes.
func (e Generics) receiverSolution(owner *world.Class, receiver *types.Type) *solution {
	s := &solution{self: receiver}
	if owner == nil || receiver == nil || receiver.Class == nil {
		return s
	}
	params := e.Classes.HierarchyOf(owner).params
	if len(params) == 0 || receiver.Kind == types.ClassObject && receiver.Args == nil && receiver.Class == owner {
		return s
	}
	args, _ := e.argumentsAs(receiver, owner)
	for i, param := range params {
		s.add(param, types.ArgAt(args, i))
	}
	s.settled = len(s.variables)
	return s
}

func (e Generics) specialize(t *types.Type, owner *world.Class, receiver *types.Type) *types.Type {
	if !isGeneric(t) {
		return t
	}
	return e.substitute(t, e.receiverSolution(owner, receiver))
}

// solve learns the variables in a parameter's type from an argument.
func (e Generics) solve(param, argument *types.Type, s *solution) {
	switch {
	case param.Kind == types.Variable:
		s.add(param.Var, argument)
	case !isGeneric(param):
	case argument.Kind == types.Union:
		for _, alternative := range argument.Args {
			e.solve(param, alternative, s)
		}
	case param.Kind == types.Union:
		e.solveUnion(param, argument, s)
	case argument.IsNone() || argument.Kind == types.Never:
	case !e.solveShape(param, argument, s):
		for _, v := range collectVariables(nil, param) {
			s.add(v, types.Anything)
		}
	}
}

func (e Generics) solveUnion(param, argument *types.Type, s *solution) {
	solved, needed := false, mayFit
	if slices.ContainsFunc(param.Args, func(each *types.Type) bool {
		return each.Kind != types.Variable && e.Overloads.fits(each, argument, world.Place{}) == surelyFits
	}) {
		needed = surelyFits
	}
	for _, alternative := range param.Args {
		if alternative.Kind != types.Variable && e.Overloads.fits(alternative, argument, world.Place{}) >= needed {
			e.solve(alternative, argument, s)
			solved = solved || argument.Kind != types.Unknown
		}
	}
	for _, alternative := range param.Args {
		if alternative.Kind == types.Variable && !solved {
			s.add(alternative.Var, argument)
		}
	}
}

func (e Generics) solveShape(param, argument *types.Type, s *solution) bool {
	if !e.Stack.Descend() {
		return false
	}
	defer e.Stack.Ascend()
	switch {
	case param.Kind == types.ClassObject && argument.Kind == types.ClassObject:
		e.solve(types.InstanceOf(param), types.InstanceOf(argument).Without(types.Exact), s)
	case param.Kind == types.Callable && argument.Kind != types.Unknown:
		e.solve(param.Inner, e.Calls.Call(argument, []Argument{{Star: true}, {DoubleStar: true}}).Each(loosen), s)
	case param.Kind != types.Instance || argument.Kind != types.Instance:
		return false
	case param.Has(types.Fixed) && argument.Has(types.Fixed) && len(param.Args) == len(argument.Args):
		for i, element := range param.Args {
			e.solve(element, argument.Args[i], s)
		}
	default:
		args, ok := e.argumentsAs(argument, param.Class)
		if !ok || param.Class.Qualname == "typing.Iterable" && argument.Class.File.Origin != schema.InStdlib {
			if args, ok = e.structuralArguments(argument, param.Class); !ok {
				return false
			}
		}
		for i, arg := range param.TypeArguments() {
			e.solve(arg, types.ArgAt(args, i), s)
		}
	}
	return true
}

func loosen(t *types.Type) *types.Type { return t.Without(types.Exact) }

// structuralArguments finds a protocol's type arguments for a class that does not name it as a base.
func (e Generics) structuralArguments(instance *types.Type, protocol *world.Class) ([]*types.Type, bool) {
	switch protocol.Name {
	case "Iterable":
		return []*types.Type{e.Operators.element(instance, false)}, true
	case "Iterator", "SupportsNext":
		return []*types.Type{e.Calls.callMethod(instance, "__next__")}, true
	case "SupportsIter":
		return []*types.Type{e.Calls.callMethod(instance, "__iter__")}, true
	case "AbstractContextManager":
		return []*types.Type{e.Calls.callMethod(instance, "__enter__")}, true
	case "Awaitable":
		return []*types.Type{e.Operators.awaited(instance)}, true
	default:
		return nil, false
	}
}

// solveCall finds a function's type variables. The receiver, if any, is the first of the arguments.
func (e Generics) solveCall(fn *world.Function, receiver *types.Type, arguments []Argument) *solution {
	if receiver == nil && fn.Class != nil && len(arguments) > 0 && !python.HasDecorator(fn.File.Tree, fn.Node, "staticmethod") {
		receiver = e.ArgumentValue(arguments[0])
		if receiver.Class == nil || !e.Classes.Inherits(receiver.Class, fn.Class) {
			// Through `object.__new__(cls)`, Self is whatever was passed.
			receiver = nil
			if fn.Name == "__new__" {
				return &solution{self: types.Anything}
			}
		}
	}
	s := e.receiverSolution(fn.Class, receiver)
	s.keepSelf = fn.Class == nil
	e.solveArguments(fn, arguments, s)
	return s
}

func (e Generics) solveArguments(fn *world.Function, arguments []Argument, s *solution) {
	spread := slices.ContainsFunc(arguments, func(a Argument) bool { return a.Star || a.DoubleStar })
	Pair(fn.Params, arguments, func(param world.Param, argument Argument) {
		if param.Annotation.File == nil {
			return
		}
		if declared := e.Annotation(fn.File, param.Annotation.Node); isGeneric(declared) {
			e.solve(declared, e.ArgumentValue(argument), s)
		}
	})
	if spread {
		for i := s.settled; i < len(s.values); i++ {
			if len(fn.Params) == 0 || fn.Params[0].Annotation.File == nil || fn.Class == nil {
				s.values[i] = types.Join(s.values[i], types.Anything)
			}
		}
	}
}
