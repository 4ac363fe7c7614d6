package infer

import (
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// narrow returns what is left of a value once the test at a point has held, or failed.
func (w *flowWalk) narrow(value *Type, point *python.Flow) *Type {
	f, test, holds := w.file, point.Node, point.Kind == python.FlowTrue
	if f.Has(test, syntax.FlagStore) {
		return w.instancesOf(w.Bound(f, test))
	}
	switch f.Kind(test) {
	case syntax.Call:
		return w.narrowByCall(value, test, holds)
	case syntax.Compare:
		return w.narrowByComparison(value, test, holds)
	case syntax.MatchClass, syntax.MatchAs, syntax.MatchOr, syntax.MatchSequence, syntax.MatchMapping, syntax.MatchValue:
		return w.narrowByPattern(value, test)
	default:
		if holds {
			return value.keep(isNotNone)
		}
		return value
	}
}

func isNotNone(t *Type) bool { return !t.IsNone() }

func (w *flowWalk) narrowByCall(value *Type, call syntax.ID, holds bool) *Type {
	f := w.file
	if f.Kind(f.Kid(call, 1)) == syntax.Subscript {
		if python.CalleeName(f.Tree, call) != "isinstance" {
			return value
		}
		// Code that asks what an item is knows more about the items than their declaration does.
		return value.each(func(each *Type) *Type {
			if each.Kind != Instance {
				return each
			}
			return each.without(fixed).withArgs(nil)
		})
	}
	switch python.CalleeName(f.Tree, call) {
	case "isinstance", "assertIsInstance":
		classes := w.Value(f, f.Kid(call, 2))
		if holds {
			return w.restrict(value, w.instancesOf(classes))
		}
		return w.exclude(value, w.instancesOf(classes))
	case "issubclass":
		if holds {
			return classOf(w.instancesOf(w.Value(f, f.Kid(call, 2))))
		}
		return value
	case "callable", "hasattr":
		if holds {
			// A constant that passes such a test is not the value that the code has in mind.
			return value.keep(isNotNone).each(func(each *Type) *Type {
				if each.Kind == Instance && each.Class.File.Name == "builtins" && python.CalleeName(f.Tree, call) == "callable" {
					return unknown
				}
				return each
			})
		}
		return value
	}
	if !holds {
		return value
	}
	if predicate := w.Value(f, f.Kid(call, 0)); predicate.Kind == FunctionObject {
		if guarded := w.declaredResult(predicate.Func); guarded != nil && guarded.Has(typeGuard) {
			return union(w.Concrete(guarded.Inner), value.known().keep(isNotNone))
		}
	}
	return value.keep(isNotNone)
}

func (w *flowWalk) narrowByComparison(value *Type, test syntax.ID, holds bool) *Type {
	f := w.file
	comparison := f.Kid(test, 1)
	op, right := f.Op(comparison), f.Kid(comparison, 0)
	switch op {
	case syntax.OpIsNot, syntax.OpNotEq, syntax.OpNotIn:
		holds = !holds
	case syntax.OpIs, syntax.OpEq, syntax.OpIn:
	default:
		return value
	}
	switch {
	case python.Subject(f.Tree, test) != f.Kid(test, 0):
		classes := w.instancesOf(w.Value(f, right))
		if holds {
			return w.restrict(value, classes)
		}
		return union(value, w.exclude(value, classes))
	case f.Kind(right) == syntax.NoneLiteral && !holds:
		return value.keep(isNotNone)
	case f.Kind(right) == syntax.NoneLiteral && w.general == nil && op != syntax.OpEq && op != syntax.OpNotEq:
		// The branch is about to give the name a value; what it reads before that is not judged.
		return value.keep((*Type).IsNone)
	case f.Kind(right) != syntax.NoneLiteral && holds:
		return value.keep(isNotNone)
	default:
		return value
	}
}

func (w *flowWalk) narrowByPattern(value *Type, pattern syntax.ID) *Type {
	f := w.file
	switch f.Kind(pattern) {
	case syntax.MatchClass:
		return w.restrict(value, w.instancesOf(w.Value(f, f.Kid(pattern, 0))))
	case syntax.MatchAs:
		if inner := f.Kid(pattern, 0); inner != syntax.None || f.Kind(f.Parent(pattern)) != syntax.Case {
			return w.narrowByPattern(value, inner)
		}
		left := value
		for _, clause := range f.Kids(f.Parent(f.Parent(pattern)))[1:] {
			if earlier := f.Kid(clause, 0); f.Kind(earlier) == syntax.MatchClass {
				left = w.exclude(left, w.instancesOf(w.Value(f, f.Kid(earlier, 0))))
			}
		}
		return union(value, left)
	case syntax.MatchOr:
		result := never
		for _, alternative := range f.Kids(pattern) {
			result = union(result, w.narrowByPattern(value, alternative))
		}
		return result
	case syntax.MatchSequence, syntax.MatchMapping:
		return unknown
	default:
		return value
	}
}

// restrict returns the values that are also instances of one of the classes.
func (e *Evaluator) restrict(value, classes *Type) *Type {
	value = e.Concrete(value).keep(isNotNone)
	return classes.each(func(wanted *Type) *Type {
		if wanted.Kind != Instance || wanted.Class.Qualname == "builtins.type" {
			return unknown
		}
		kept := value.each(func(each *Type) *Type {
			switch {
			case each.Kind != Instance:
				return wanted
			case e.Inherits(each.Class, wanted.Class):
				return each
			case e.Inherits(wanted.Class, each.Class):
				return wanted
			default:
				return never
			}
		})
		if kept.Kind != Never {
			return kept
		}
		// Either the declaration is wrong, or the value is of a class that has both as bases.
		return union(wanted, value)
	})
}

// exclude returns the values that need not be instances of any of the classes.
func (e *Evaluator) exclude(value, classes *Type) *Type {
	kept := value.keep(func(each *Type) bool {
		return each.Kind != Instance || !classes.some(func(unwanted *Type) bool {
			return unwanted.Kind == Instance && e.Inherits(each.Class, unwanted.Class)
		})
	})
	// Code that handles a case which the declaration rules out knows better than the declaration.
	if value.Kind != Never && kept.orUnknown() == unknown {
		return unknown
	}
	return kept
}
