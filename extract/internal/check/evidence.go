package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

func shortName(t *types.Type) string {
	switch {
	case t.Module != nil:
		return t.Module.Name
	case t.Func != nil:
		return t.Func.Name
	case t.IsNone():
		return "None"
	case t.Kind == types.Super:
		return "super()"
	default:
		return t.Class.Name
	}
}

// describeOwner names the first known receiver as the owner, and offers what it has instead.
func (q *inquiry) describeOwner(receivers []*types.Type, name string) {
	first := slices.IndexFunc(receivers, (*types.Type).IsKnown)
	if first < 0 {
		return
	}
	owner, w, isCall := receivers[first], q.world, q.IsCall
	q.Owner, q.Origin = shortName(owner), owner.Origin()
	q.Inferred = len(receivers) > 1 || owner.Has(types.Inferred) || owner.IsNone()
	if infer.IsCoroutine(owner) {
		return // its own members are no help
	}
	home, module := homeOf(owner)
	if owner.Class != nil && owner.Class.File.Origin == schema.InProject {
		// What a class inherits changes with the library that it inherits from.
		for _, base := range q.e.Classes.Order(owner.Class) {
			if base.File.Origin == schema.Installed || base.File.Origin == schema.InStdlib && base.Qualname != "builtins.object" {
				q.Origin = base.File.Origin
				break
			}
		}
	}
	names := func() (methods, others []string) { return infer.New(w).Members.MemberNames(owner) }
	q.DidYouMean = func() string {
		methods, others := names()
		// What is called is a method, or at least a function kept in a module's variable.
		if best := hint.Best(name, methods); isCall && (best != "" || owner.Module == nil) {
			return best
		}
		return hint.Best(name, methods, others)
	}
	q.Methods = func() string {
		methods, _ := names()
		return hint.List(name, methods)
	}
	if !isCall {
		q.Attributes = func() string {
			_, others := names()
			return hint.List(name, others)
		}
	}
	runtime, origin := q.file.Runtime, owner.Origin()
	q.DefinedAt = func() string { return hint.Location(w, home) }
	q.Installed = func() string { return hint.Version(runtime, origin, module) }
	q.Advice = func() string { return adviceFor(w, runtime, owner, name) }
}

func homeOf(t *types.Type) (place world.Place, module string) {
	switch {
	case t.Module != nil:
		return world.Place{File: t.Module.File()}, t.Module.Name
	case t.Func != nil:
		return t.Func.Place, t.Func.File.Name
	case t.Class != nil:
		return t.Class.Place, t.Class.File.Name
	default:
		return world.Place{}, ""
	}
}

func adviceFor(w *world.World, runtime *world.Runtime, owner *types.Type, name string) string {
	_, module := homeOf(owner)
	switch {
	case owner.Module != nil && owner.Module.Origin == schema.InStdlib:
		return hint.InOtherPythons(runtime, module, name)
	case owner.Origin() == schema.Installed:
		return hint.Advice(w, runtime, module, name)
	case owner.Class == nil:
		return ""
	}
	for _, class := range infer.New(w).Classes.Order(owner.Class) {
		if class.File.Origin == schema.InStdlib && class.Scope != nil {
			if advice := hint.InOtherPythons(runtime, class.File.Name, class.Scope.Qualname+"."+name); advice != "" {
				return advice
			}
		}
	}
	return ""
}
