package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// origins follows a value back to the expressions that may have made it, for values whose names their class does not tell.
// Where the way is lost, the last expression or binding on it counts as an origin.
type origins struct {
	e *infer.Evaluator
	// far lets it search the project: for callers, overrides and stores.
	far bool
	// items makes an item of a container count as the container.
	items bool

	seen  map[world.Place]bool
	found []world.Place
}

// A value with a longer history than this is not followed further.
const longestHistory = 100

func (s origins) of(at world.Place) []world.Place {
	s.seen = map[world.Place]bool{}
	s.follow(at)
	return s.found
}

func (s *origins) follow(at world.Place) {
	if s.seen[at] || at.File.Kind(at.Node) == syntax.NoneLiteral {
		return
	}
	s.seen[at] = true
	var earlier []world.Place
	if at.File.Origin == schema.InProject && len(s.seen) < longestHistory {
		earlier = s.step(at)
	}
	if len(earlier) == 0 {
		s.found = append(s.found, at)
	}
	for _, place := range earlier {
		s.follow(place)
	}
}

func placesOf(f *world.File, nodes ...syntax.ID) (places []world.Place) {
	for _, node := range nodes {
		places = append(places, f.At(node))
	}
	return places
}

func (s *origins) step(at world.Place) []world.Place {
	f, node := at.File, at.Node
	switch kind := f.Kind(node); {
	case f.Has(node, syntax.FlagStore):
		return s.assigned(f, node)
	case kind == syntax.Param:
		return s.passed(f, node)
	case kind == syntax.Name || kind == syntax.Attribute:
		if places := s.e.Modules.Definitions(f, node); len(places) > 0 || kind == syntax.Name {
			return places
		}
		return s.stored(s.e.Value(f, f.Kid(node, 0)), f.Spelling(f.Kid(node, 1)))
	case kind == syntax.Call:
		return s.returned(f, node)
	case kind == syntax.IfExp || kind == syntax.NamedExpr:
		return placesOf(f, f.Kids(node)[1:]...)
	case kind == syntax.BoolOp || kind == syntax.Await:
		return placesOf(f, f.Kids(node)...)
	case kind == syntax.Subscript && s.items:
		return placesOf(f, f.Kid(node, 0))
	default:
		return nil
	}
}

func (s *origins) assigned(f *world.File, target syntax.ID) []world.Place {
	value, parent := python.AssignedValue(f.Tree, target), f.Parent(target)
	switch kind := f.Kind(parent); {
	case value != syntax.None || !s.items:
	case kind == syntax.For || kind == syntax.CompFor:
		value = f.Kid(parent, 1)
	case kind == syntax.Tuple:
		return s.assigned(f, parent)
	}
	if value == syntax.None {
		return nil
	}
	return placesOf(f, value)
}

func (s *origins) passed(f *world.File, param syntax.ID) (places []world.Place) {
	if fixture := (infer.Fixtures{Evaluator: s.e}).Behind(f, param); fixture != nil {
		places = placesOf(fixture.File, fixture.ReturnValues()...)
		for _, yield := range fixture.Body().Yields {
			places = append(places, fixture.File.At(fixture.File.Kid(yield, 0)))
		}
		return places
	}
	if op := f.Op(param); !s.far || op == syntax.ParamVarArgs || op == syntax.ParamVarKeywords {
		return nil
	}
	fn := f.FunctionAt(f.Parent(f.Parent(param)))
	callers := s.e.Search.Callers(fn)
	if !callers.Complete {
		s.found = append(s.found, f.At(param))
	}
	for _, call := range callers.Calls {
		switch argument, spread := call.Passed(fn, f.Text(f.Kid(param, 0))); {
		case call.File.IsTest() && !f.IsTest():
		case argument.File != nil:
			places = append(places, argument)
		case spread || f.Kid(param, 2) == syntax.None:
			s.found = append(s.found, f.At(param))
		default:
			places = append(places, f.At(f.Kid(param, 2)))
		}
	}
	return places
}

// stored returns the bindings of an attribute that one class alone sets.
func (s *origins) stored(receiver *types.Type, name string) (places []world.Place) {
	if receiver.Kind != types.Instance && receiver.Kind != types.ClassObject || receiver.Class == nil {
		return nil
	}
	owner := s.e.Classes.Owner(receiver, name)
	if owner == nil || owner.File.Origin != schema.InProject || owner.Own()[name] == nil {
		return nil
	}
	if s.far && (s.e.Search.StoredOn(receiver, name).Kind != types.Never ||
		slices.ContainsFunc(slices.Concat(s.e.Search.Subclasses(owner), s.e.Classes.Order(receiver.Class)), func(c *world.Class) bool { return c != owner && c.Own()[name] != nil })) {
		return nil
	}
	member := owner.Own()[name]
	if member.Symbol != nil {
		places = placesOf(owner.File, member.Symbol.Bindings...)
	}
	for _, write := range member.Writes {
		places = append(places, owner.File.At(write.Node))
	}
	return places
}

func (s *origins) returned(f *world.File, call syntax.ID) []world.Place {
	fn := plainFunction(s.e.Value(f, f.Kid(call, 0)))
	if fn == nil || fn.IsGenerator() || s.far && plainFunction(s.e.Thorough().Value(f, f.Kid(call, 0))) != fn {
		return nil
	}
	return placesOf(fn.File, fn.ReturnValues()...)
}

// plainFunction returns the one function of the project that a callee is, if no decorator changes it; or nil.
func plainFunction(callee *types.Type) *world.Function {
	if callee.Kind != types.FunctionObject || callee.Has(types.AnyArguments|types.AnyResult) || callee.Origin() != schema.InProject || callee.Func.File.Stub {
		return nil
	}
	return callee.Func
}
