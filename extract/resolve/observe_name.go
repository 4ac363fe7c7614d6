package resolve

import (
	"slices"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

func (o *observer) name(node syntax.ID) {
	f := o.file
	scope, name := f.ScopeAt(node), f.Spelling(node)
	symbol := scope.Lookup(name)
	why := ""
	switch {
	case symbol == nil || len(symbol.Bindings) == 0 && symbol.Scope == f.Module:
		why = "nowhere"
	case slices.Contains(o.checkerOnly, symbol):
		why = "type checking"
	case f.IsUnbound(node, symbol):
		why = "not yet"
	default:
		return
	}
	if (symbol == nil || symbol.Scope == f.Module) && o.e.World.Provides(f, scope, name, symbol == nil) != "" {
		return
	}
	o.fail("name", node, f.Text(node), func(q *inquiry) {
		q.Detail, q.IsCall = why, python.IsCallee(f.Tree, node)
		if symbol == nil || symbol.Scope == f.Module {
			q.open(q.e.FileOpenings(f, name, false, nil)...)
			if scope.Kind == python.ClassScope {
				q.open(q.e.Openings(q.e.Bound(f, scope.Node), name)...)
				q.openings = slices.DeleteFunc(q.openings, func(reason string) bool { return reason == infer.OpenUnresolvedBase || reason == infer.OpenGetattr })
			}
			if q.outOfReach() {
				return
			}
			q.suppliers = q.e.NameSuppliers(f, name)
		}
		q.findGuards(node, syntax.None, name)
		q.askSpelling(name)
		if why == "nowhere" {
			world := q.world
			q.DidYouMean = func() string { return hint.Best(name, visibleNames(world.NewEvaluator(), f, scope)) }
			q.ImportLine = func() string { return hint.ImportLine(world, f, name, python.LastName(f.Tree, f.Parent(node))) }
		}
	})
}

func visibleNames(e *infer.Evaluator, f *infer.File, from *python.Scope) []string {
	names := append(e.World.FileNames(f, nil), e.World.BuiltinNames(f.Runtime)...)
	for scope := from; scope != f.Module; scope = scope.Parent {
		for _, symbol := range scope.Symbols {
			if from.Lookup(symbol.Name) == symbol {
				names = append(names, symbol.Name)
			}
		}
	}
	return names
}

func (o *observer) findCheckerOnly() {
	f := o.file
	for _, statement := range f.Kids(f.Root) {
		if f.Kind(statement) != syntax.If || !guard.IsTypeChecking(f, f.Kid(statement, 0)) {
			continue
		}
		outside := func(binding syntax.ID) bool { return !f.Contains(f.Kid(statement, 1), binding) }
		for _, symbol := range f.Module.Symbols {
			if len(symbol.Bindings) > 0 && !slices.ContainsFunc(symbol.Bindings, outside) {
				o.checkerOnly = append(o.checkerOnly, symbol)
			}
		}
	}
}
