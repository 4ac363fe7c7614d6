package guard

import (
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// IsPostponed reports whether a node is in an annotation or a type alias that is not evaluated where it stands.
func IsPostponed(f *world.File, node syntax.ID) bool {
	lazy := (&finder{Subject: Subject{Place: f.At(node)}}).lazyAnnotations()
	for holder := f.Parent(node); holder != syntax.None && f.Kind(holder) != syntax.Block; node, holder = holder, f.Parent(holder) {
		if kind := f.Kind(holder); kind == syntax.TypeAlias || kind == syntax.TypeParam {
			return true
		}
		if node == AnnotationOf(f, holder) {
			return lazy || f.Kind(holder) == syntax.AnnAssign && f.ScopeAt(holder).Kind == python.FunctionScope
		}
	}
	return false
}

// AnnotationOf returns the annotation of a parameter, an assignment or a function's result, or None.
func AnnotationOf(f *world.File, holder syntax.ID) syntax.ID {
	switch f.Kind(holder) {
	case syntax.Param, syntax.AnnAssign:
		return f.Kid(holder, 1)
	case syntax.FunctionDef:
		return f.Kid(holder, 4)
	default:
		return syntax.None
	}
}

// IsSettled reports whether a test goes the same way on every run here: it is a constant, or asks about a version,
// the platform or what is installed.
func IsSettled(e *infer.Evaluator, test world.Place) bool {
	g := &finder{Subject: Subject{Place: test}, e: e}
	g.test(test.Node, true)
	g.test(test.Node, false)
	return slices.ContainsFunc(g.guards, func(each Guard) bool { return each.Kind != schema.GuardPredicate && each.Kind != schema.GuardProbe })
}
