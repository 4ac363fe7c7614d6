package infer

import (
	"slices"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// TypeVar is a type variable: a TypeParam node, or a call of TypeVar.
type TypeVar struct {
	Place
	// Typed and Inferred hold what those packages have worked out about it.
	Typed, Inferred memo.Slot
}

func (f *File) variableAt(node syntax.ID) *TypeVar {
	return f.variables.Get(node, func() *TypeVar { return &TypeVar{Place: Place{f, node}} })
}

// upperBound returns what is known of every value of a type variable.
func (e *Evaluator) upperBound(v *TypeVar) *Type {
	e = e.quick()
	return memo.Get(e.Stack, memo.In[atomic.Pointer[Type]](&v.Inferred), unknown, func() *Type {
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
		result := never
		for _, limit := range limits {
			if limit != syntax.None {
				result = union(result, e.annotation(f, limit))
			}
		}
		return e.Concrete(e.substitute(result, &solution{})).orUnknown()
	})
}

func collectVariables(found []*TypeVar, t *Type) []*TypeVar {
	if t.Kind == variable && !slices.Contains(found, t.Var) {
		return append(found, t.Var)
	}
	for _, arg := range t.Args {
		found = collectVariables(found, arg)
	}
	if t.Inner != nil && t.Kind != FunctionObject {
		found = collectVariables(found, t.Inner)
	}
	return found
}

// isGeneric reports whether substitution could change a type.
func isGeneric(t *Type) bool {
	if t.Kind == variable || t.Has(Self) {
		return true
	}
	if t.Kind == form || t.Kind == FunctionObject || t.Kind == Super {
		return false
	}
	return slices.ContainsFunc(t.Args, isGeneric) || t.Inner != nil && isGeneric(t.Inner)
}

// solution gives values to type variables, and to Self.
type solution struct {
	variables []*TypeVar
	values    []*Type
	// settled counts the leading variables that the receiver fixes, and that arguments leave alone.
	settled  int
	self     *Type
	keepSelf bool
}

func (s *solution) add(v *TypeVar, value *Type) {
	switch i := slices.Index(s.variables, v); {
	case i < 0:
		s.variables, s.values = append(s.variables, v), append(s.values, value)
	case i >= s.settled:
		s.values[i] = union(s.values[i], value)
	}
}

func (e *Evaluator) substitute(t *Type, s *solution) *Type {
	switch {
	case !isGeneric(t):
		return t
	case t.Kind == Union:
		return t.each(func(each *Type) *Type { return e.substitute(each, s) })
	case t.Kind == variable:
		if i := slices.Index(s.variables, t.Var); i >= 0 && argAt(s.values, i).Kind != Unknown {
			return s.values[i]
		}
		// A protocol, as most bounds in the standard library are, says next to nothing about the class at hand.
		bound := e.upperBound(t.Var)
		if t.Var.File.Origin == InStdlib || bound.some(func(each *Type) bool { return each.Class != nil && e.IsProtocol(each.Class) }) {
			return unknown
		}
		return bound
	case t.Has(Self):
		return e.substituteSelf(t, s)
	case t.Kind == ClassObject && t.Class == nil:
		return classOf(e.substitute(t.Inner, s))
	case t.Kind == callable && len(t.Args) == 1 && t.Inner.Kind == variable && t.Args[0] == t.Inner:
		// A decorator's own variable is solved when the decorator is applied.
		return t
	case t.Inner != nil:
		return t.withInner(e.substitute(t.Inner, s))
	}
	args := make([]*Type, len(t.Args))
	for i, arg := range t.Args {
		args[i] = e.substitute(arg, s)
	}
	return t.withArgs(args)
}

func (e *Evaluator) substituteSelf(t *Type, s *solution) *Type {
	self := s.self
	switch {
	case s.keepSelf:
		return t
	case self == nil || self.Class == nil || !e.Inherits(self.Class, t.Class):
		return t.without(Self)
	case self.Kind == ClassObject:
		self = instanceOf(self)
	}
	if t.Kind == ClassObject {
		self = classOf(self)
	}
	return self.with(t.Flags & Inferred)
}

// argumentsAs returns an instance's type arguments as one of its ancestors sees them.
func (e *Evaluator) argumentsAs(instance *Type, ancestor *Class) (args []*Type, ok bool) {
	if instance.Class == ancestor {
		return instance.typeArguments(), true
	}
	h := e.hierarchyOf(instance.Class)
	for _, base := range h.bases {
		if e.Inherits(base.Class, ancestor) && e.Stack.Descend() {
			defer e.Stack.Ascend()
			return e.argumentsAs(e.substitute(base, &solution{variables: h.params, values: instance.typeArguments()}), ancestor)
		}
	}
	return nil, false
}

// receiverSolution returns what a receiver settles for the members of one of its classes.
func (e *Evaluator) receiverSolution(owner *Class, receiver *Type) *solution {
	s := &solution{self: receiver}
	if owner == nil || receiver == nil || receiver.Class == nil {
		return s
	}
	params := e.hierarchyOf(owner).params
	if len(params) == 0 || receiver.Kind == ClassObject && receiver.Args == nil && receiver.Class == owner {
		return s
	}
	args, _ := e.argumentsAs(receiver, owner)
	for i, param := range params {
		s.add(param, argAt(args, i))
	}
	s.settled = len(s.variables)
	return s
}

func (e *Evaluator) specialize(t *Type, owner *Class, receiver *Type) *Type {
	if !isGeneric(t) {
		return t
	}
	return e.substitute(t, e.receiverSolution(owner, receiver))
}

// solve learns the variables in a parameter's type from an argument.
func (e *Evaluator) solve(param, argument *Type, s *solution) {
	switch {
	case param.Kind == variable:
		s.add(param.Var, argument)
	case !isGeneric(param):
	case argument.Kind == Union:
		for _, alternative := range argument.Args {
			e.solve(param, alternative, s)
		}
	case param.Kind == Union:
		e.solveUnion(param, argument, s)
	case argument.IsNone() || argument.Kind == Never:
	case !e.solveShape(param, argument, s):
		for _, v := range collectVariables(nil, param) {
			s.add(v, unknown)
		}
	}
}

func (e *Evaluator) solveUnion(param, argument *Type, s *solution) {
	solved, needed := false, mayFit
	if slices.ContainsFunc(param.Args, func(each *Type) bool { return each.Kind != variable && e.fits(each, argument, Place{}) == surelyFits }) {
		needed = surelyFits
	}
	for _, alternative := range param.Args {
		if alternative.Kind != variable && e.fits(alternative, argument, Place{}) >= needed {
			e.solve(alternative, argument, s)
			solved = solved || argument.Kind != Unknown
		}
	}
	for _, alternative := range param.Args {
		if alternative.Kind == variable && !solved {
			s.add(alternative.Var, argument)
		}
	}
}

func (e *Evaluator) solveShape(param, argument *Type, s *solution) bool {
	if !e.Stack.Descend() {
		return false
	}
	defer e.Stack.Ascend()
	switch {
	case param.Kind == ClassObject && argument.Kind == ClassObject:
		e.solve(instanceOf(param), instanceOf(argument).without(Exact), s)
	case param.Kind == callable && argument.Kind != Unknown:
		e.solve(param.Inner, e.Call(argument, []Argument{{star: true}, {doubleStar: true}}).each(loosen), s)
	case param.Kind != Instance || argument.Kind != Instance:
		return false
	case param.Has(fixed) && argument.Has(fixed) && len(param.Args) == len(argument.Args):
		for i, element := range param.Args {
			e.solve(element, argument.Args[i], s)
		}
	default:
		args, ok := e.argumentsAs(argument, param.Class)
		if !ok || param.Class.Qualname == "typing.Iterable" && argument.Class.File.Origin != InStdlib {
			if args, ok = e.structuralArguments(argument, param.Class); !ok {
				return false
			}
		}
		for i, arg := range param.typeArguments() {
			e.solve(arg, argAt(args, i), s)
		}
	}
	return true
}

func loosen(t *Type) *Type { return t.without(Exact) }

// structuralArguments finds a protocol's type arguments for a class that does not name it as a base.
func (e *Evaluator) structuralArguments(instance *Type, protocol *Class) ([]*Type, bool) {
	switch protocol.Name {
	case "Iterable":
		return []*Type{e.element(instance, false)}, true
	case "Iterator", "SupportsNext":
		return []*Type{e.callMethod(instance, "__next__")}, true
	case "SupportsIter":
		return []*Type{e.callMethod(instance, "__iter__")}, true
	case "AbstractContextManager":
		return []*Type{e.callMethod(instance, "__enter__")}, true
	case "Awaitable":
		return []*Type{e.awaited(instance)}, true
	default:
		return nil, false
	}
}
