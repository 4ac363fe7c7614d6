package resolve

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/schema"
)

// argumentClasses compares each argument's class with the one that its parameter declares.
func (o *observer) argumentClasses(call syntax.ID, signature infer.Signature, arguments []infer.Argument) {
	f := o.file
	infer.Pair(signature.Params, arguments, func(param infer.Param, argument infer.Argument) {
		wanted, ok := o.e.Declared(param)
		if !ok || slices.ContainsFunc(wanted, func(w *infer.Type) bool { return isStructural(o.e, w.Class) }) || param.Kind == syntax.ParamVarKeywords {
			return
		}
		given := receiversOf(o.e, o.e.ArgumentValue(argument))
		suits := func(g *infer.Type) bool {
			return g.Kind != infer.Instance || g.IsPlaceholder() ||
				slices.ContainsFunc(wanted, func(w *infer.Type) bool { return o.e.Relation(g.Class, w.Class) != "" })
		}
		if len(given) == 0 || slices.ContainsFunc(given, suits) {
			return
		}
		o.fail("argument", argument.Node, labelOf(o.e, f, f.Kid(call, 0), signature), func(q *inquiry) {
			world, annotation := q.world, param.Annotation
			q.Detail, q.Origin = param.Name, string(annotation.File.Origin)
			q.Owner = quote(annotation.File, annotation.Node)
			q.DefinedAt = func() string { return hint.Location(world, signature.Definition) }
			q.addPairings(argument.Node, wanted)
			q.findGuards(call, syntax.None, param.Name)
		})
	})
}

func (q *inquiry) addPairings(argument syntax.ID, wanted []*infer.Type) {
	f, e, world := q.file, q.e.Thorough(), q.world
	for _, given := range receiversOf(e, e.Value(f, argument)) {
		if given.Kind != infer.Instance {
			q.open(infer.OpenUnknown)
			continue
		}
		for _, w := range wanted {
			if w.IsNone() && len(wanted) > 1 {
				continue
			}
			q.pairings = append(q.pairings, schema.Pairing{
				IsFirst: len(q.pairings) == 0, Given: given.Class.Qualname, Wanted: w.Class.Qualname,
				Relation: e.Relation(given.Class, w.Class), Structural: isStructural(e, given.Class) && !given.Has(infer.Exact),
				Disguised: slices.ContainsFunc(e.Openings(given, ""), func(reason string) bool {
					return reason == infer.OpenGetattr || reason == infer.OpenUnresolvedBase
				}),
				Lookalike: given.Class.Name == w.Class.Name || sharesMethod(e, given.Class, w.Class),
				Fitting:   func() string { return fitting(world.NewEvaluator(), given, w.Class, quote(f, argument)) },
			})
		}
	}
}

// isStructural reports whether classes may count as instances of one without inheriting from it.
func isStructural(e *infer.Evaluator, class *infer.Class) bool {
	abstract := class.File.Origin == infer.InStdlib && (class.File.Name == "typing" || class.File.Name == "numbers")
	return abstract || e.IsProtocol(class)
}

func sharesMethod(e *infer.Evaluator, given, wanted *infer.Class) bool {
	if wanted.File.Name == "builtins" || given.File.Name == "builtins" {
		return false
	}
	for name, member := range wanted.Own() {
		if !strings.HasPrefix(name, "_") && wanted.File.Kind(member.Node()) == syntax.FunctionDef && e.ClassHas(given, name) {
			return true
		}
	}
	return false
}

// fitting returns `argument.name` for the attribute that has the wanted class, or one that it is made from.
func fitting(e *infer.Evaluator, given *infer.Type, wanted *infer.Class, argument string) string {
	_, names := e.MemberNames(given)
	slices.Sort(names)
	for _, relation := range []string{infer.Subclass, infer.Superclass} {
		var fits []string
		for _, name := range slices.Compact(names) {
			value := receiversOf(e, e.Attribute(given, name))
			if !strings.HasPrefix(name, "_") && len(value) == 1 && value[0].Kind == infer.Instance && e.Relation(value[0].Class, wanted) == relation {
				fits = append(fits, name)
			}
		}
		if len(fits) > 0 {
			return argument + "." + hint.Nearest(wanted.Name, fits)
		}
	}
	return ""
}
