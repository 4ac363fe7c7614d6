package infer

import (
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/python"
)

// narrow returns what is left of a value once the test at a point has held, or failed.
func (w *flowWalk) narrow(value *types.Type, point *python.Flow) *types.Type {
	f, test, holds := w.file, point.Node, point.Kind == python.FlowTrue
	if f.Has(test, syntax.FlagStore) {
		return w.Variables.instancesOf(w.Variables.Bound(f, test))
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
			return value.Keep(isNotNone)
		}
		return value
	}
}

func isNotNone(t *types.Type) bool { return !t.IsNone() }

func (w *flowWalk) narrowByCall(value *types.Type, call syntax.ID, holds bool) *types.Type {
	f := w.file
	if f.Kind(f.Kid(call, 1)) == syntax.Subscript {
		if python.CalleeName(f.Tree, call) != "isinstance" {
			return value
		}
		// Code that asks what an item is knows more about the items than their declaration does.
		return value.Each(func(each *types.Type) *types.Type {
			if each.Kind != types.Instance {
				return each
			}
			return each.Without(types.Fixed).WithArgs(nil)
		})
	}
	switch python.CalleeName(f.Tree, call) {
	case "isinstance", "assertIsInstance":
		classes := w.Value(f, f.Kid(call, 2))
		if holds {
			return w.restrict(value, w.Variables.instancesOf(classes))
		}
		return w.exclude(value, w.Variables.instancesOf(classes))
	case "issubclass":
		if holds {
			return types.ClassOf(w.Variables.instancesOf(w.Value(f, f.Kid(call, 2))))
		}
		return value
	case "callable", "hasattr":
		if holds {
			// A constant that passes such a test is not the value that the code has in mind.
			return value.Keep(isNotNone).Each(func(each *types.Type) *types.Type {
				if each.Kind == types.Instance && each.Class.File.Name == "builtins" && python.CalleeName(f.Tree, call) == "callable" {
					return types.Anything
				}
				return each
			})
		}
		return value
	}
	if !holds {
		return value
	}
	if predicate := w.Value(f, f.Kid(call, 0)); predicate.Kind == types.FunctionObject {
		if guarded := w.Calls.declaredResult(predicate.Func); guarded != nil && guarded.Has(types.TypeGuard) {
			return types.Join(w.Concrete(guarded.Inner), value.Known().Keep(isNotNone))
		}
	}
	return value.Keep(isNotNone)
}

func (w *flowWalk) narrowByComparison(value *types.Type, test syntax.ID, holds bool) *types.Type {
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
		classes := w.Variables.instancesOf(w.Value(f, right))
		if holds {
			return w.restrict(value, classes)
		}
		return types.Join(value, w.exclude(value, classes))
	case f.Kind(right) == syntax.NoneLiteral && !holds:
		return value.Keep(isNotNone)
	case f.Kind(right) == syntax.NoneLiteral && w.general == nil && op != syntax.OpEq && op != syntax.OpNotEq:
		// The branch is about to give the name a value; what it reads before that is not judged.
		return value.Keep((*types.Type).IsNone)
	case f.Kind(right) != syntax.NoneLiteral && holds:
		return value.Keep(isNotNone)
	default:
		return value
	}
}

func (w *flowWalk) narrowByPattern(value *types.Type, pattern syntax.ID) *types.Type {
	f := w.file
	switch f.Kind(pattern) {
	case syntax.MatchClass:
		return w.restrict(value, w.Variables.instancesOf(w.Value(f, f.Kid(pattern, 0))))
	case syntax.MatchAs:
		if inner := f.Kid(pattern, 0); inner != syntax.None || f.Kind(f.Parent(pattern)) != syntax.Case {
			return w.narrowByPattern(value, inner)
		}
		left := value
		for _, clause := range f.Kids(f.Parent(f.Parent(pattern)))[1:] {
			if earlier := f.Kid(clause, 0); f.Kind(earlier) == syntax.MatchClass {
				left = w.exclude(left, w.Variables.instancesOf(w.Value(f, f.Kid(earlier, 0))))
			}
		}
		return types.Join(value, left)
	case syntax.MatchOr:
		result := types.Nothing
		for _, alternative := range f.Kids(pattern) {
			result = types.Join(result, w.narrowByPattern(value, alternative))
		}
		return result
	case syntax.MatchSequence, syntax.MatchMapping:
		return types.Anything
	default:
		return value
	}
}

// restrict returns the values that are also instances of one of the classes.
func (e *flowWalk) restrict(value, classes *types.Type) *types.Type {
	value = e.Concrete(value).Keep(isNotNone)
	return classes.Each(func(wanted *types.Type) *types.Type {
		if wanted.Kind != types.Instance || wanted.Class.Qualname == "builtins.type" {
			return types.Anything
		}
		kept := value.Each(func(each *types.Type) *types.Type {
			switch {
			case each.Kind != types.Instance:
				return wanted
			case e.Classes.Inherits(each.Class, wanted.Class):
				return each
			case e.Classes.Inherits(wanted.Class, each.Class):
				return wanted
			default:
				return types.Nothing
			}
		})
		if kept.Kind != types.Never {
			return kept
		}
		// Either the declaration is wrong, or the value is of a class that has both as bases.
		return types.Join(wanted, value)
	})
}

// exclude returns the values that need not be instances of any of the classes.
func (e *flowWalk) exclude(value, classes *types.Type) *types.Type {
	kept := value.Keep(func(each *types.Type) bool {
		return each.Kind != types.Instance || !classes.Some(func(unwanted *types.Type) bool {
			return unwanted.Kind == types.Instance && e.Classes.Inherits(each.Class, unwanted.Class)
		})
	})
	// Code that handles a case which the declaration rules out knows better than the declaration.
	if value.Kind != types.Never && kept.OrUnknown() == types.Anything {
		return types.Anything
	}
	return kept
}
