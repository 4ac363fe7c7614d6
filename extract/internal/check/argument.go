package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// argumentClasses compares each argument's class with the one that its parameter declares.
func (o *observer) argumentClasses(call syntax.ID, s signature.Signature, arguments []infer.Argument) {
	f := o.file
	infer.Pair(s.Params, arguments, func(param world.Param, argument infer.Argument) {
		wanted, ok := o.e.Overloads.Declared(param)
		if !ok || slices.ContainsFunc(wanted, func(w *types.Type) bool { return isStructural(o.e, w.Class) }) || param.Kind == syntax.ParamVarKeywords {
			return
		}
		given := o.e.Members.Receivers(o.e.ArgumentValue(argument))
		suits := func(g *types.Type) bool {
			return g.Kind != types.Instance || g.IsPlaceholder() ||
				slices.ContainsFunc(wanted, func(w *types.Type) bool { return o.e.Overloads.Relation(g.Class, w.Class) != "" })
		}
		if len(given) == 0 || slices.ContainsFunc(given, suits) {
			return
		}
		o.fail(schema.MissArgument, argument.Node, labelOf(o.e, f, f.Kid(call, 0), s), func(q *inquiry) {
			w, annotation := q.world, param.Annotation
			q.Parameter, q.Origin = param.Name, annotation.File.Origin
			q.Owner = annotation.File.Quote(annotation.Node)
			q.DefinedAt = func() string { return hint.Location(w, s.Definition) }
			q.addPairings(argument.Node, wanted)
			q.findGuards(call, syntax.None, param.Name)
		})
	})
}

func (q *inquiry) addPairings(argument syntax.ID, wanted []*types.Type) {
	f, e, w := q.file, q.e.Thorough(), q.world
	for _, given := range e.Members.Receivers(e.Value(f, argument)) {
		if given.Kind != types.Instance {
			q.openAt(schema.OpenUnknown, world.Place{})
			continue
		}
		file, line := hint.Position(w, given.Class.Place)
		for _, declared := range wanted {
			if declared.IsNone() && len(wanted) > 1 {
				continue
			}
			q.pairings = append(q.pairings, schema.Pairing{
				File: file, Line: line, IsFirst: len(q.pairings) == 0, Given: given.Class.Qualname, Wanted: declared.Class.Qualname,
				Relation: e.Overloads.Relation(given.Class, declared.Class), Structural: isStructural(e, given.Class) && !given.Has(types.Exact),
				Disguised: infer.HasOpening(e.Dynamic.Openings(given, ""), schema.OpenGetattr, schema.OpenUnresolvedBase),
				Lookalike: given.Class.Name == declared.Class.Name || sharesMethod(e, given.Class, declared.Class),
				Fitting:   func() string { return fitting(infer.New(w), given, declared.Class, f.Quote(argument)) },
			})
		}
	}
}

// isStructural reports whether classes may count as instances of one without inheriting from it.
func isStructural(e *infer.Evaluator, class *world.Class) bool {
	abstract := class.File.Origin == schema.InStdlib && (class.File.Name == "typing" || class.File.Name == "numbers")
	return abstract || e.Classes.IsProtocol(class)
}

func sharesMethod(e *infer.Evaluator, given, wanted *world.Class) bool {
	if wanted.File.Name == "builtins" || given.File.Name == "builtins" {
		return false
	}
	for name, member := range wanted.Own() {
		if !strings.HasPrefix(name, "_") && wanted.File.Kind(member.Node()) == syntax.FunctionDef && e.Classes.ClassHas(given, name) {
			return true
		}
	}
	return false
}

// fitting returns `argument.name` for the attribute that has the wanted class, or one that it is made from.
func fitting(e *infer.Evaluator, given *types.Type, wanted *world.Class, argument string) string {
	_, names := e.Members.MemberNames(given)
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, relation := range []schema.Relation{schema.Subclass, schema.Superclass} {
		var fits []string
		for _, name := range names {
			value := e.Members.Receivers(e.Members.Attribute(given, name))
			if !strings.HasPrefix(name, "_") && len(value) == 1 && value[0].Kind == types.Instance && e.Overloads.Relation(value[0].Class, wanted) == relation {
				fits = append(fits, name)
			}
		}
		if len(fits) > 0 {
			return argument + "." + hint.Nearest(wanted.Name, fits)
		}
	}
	return ""
}
