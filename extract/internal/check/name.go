package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (o *observer) name(node syntax.ID) {
	f := o.file
	scope, name := f.ScopeAt(node), f.Spelling(node)
	symbol := scope.Lookup(name)
	var why schema.Unbound
	switch {
	case symbol == nil || len(symbol.Bindings) == 0 && symbol.Scope == f.Module:
		why = schema.BoundNowhere
	case slices.Contains(o.checkerOnly, symbol):
		why = schema.BoundForCheckers
	case f.IsUnbound(node, symbol):
		why = schema.BoundNotYet
	default:
		o.traceName(node, "")
		return
	}
	global := symbol == nil || symbol.Scope == f.Module
	if global {
		if provided := o.world.Provides(f, scope, name, symbol == nil); provided != "" {
			o.traceName(node, provided)
			return
		}
	}
	o.fail(schema.MissName, node, f.Text(node), func(q *inquiry) {
		q.Unbound, q.IsCall = why, python.IsCallee(f.Tree, node)
		if global {
			q.lookIntoGlobal(scope, name)
		}
		q.findGuards(node, syntax.None, name)
		q.askSpelling(name)
		if why == schema.BoundNowhere {
			w := q.world
			q.DidYouMean = func() string { return hint.Best(name, visibleNames(infer.New(w), f, scope)) }
			q.ImportLine = func() string { return hint.ImportLine(w, f, name, python.LastName(f.Tree, f.Parent(node))) }
		}
	})
}

func (q *inquiry) lookIntoGlobal(scope *python.Scope, name string) {
	openings := q.e.Dynamic.FileOpenings(q.file, name, false, nil)
	if scope.Kind == python.ClassScope {
		// A class body sees what its metaclass prepares, but nothing that the class inherits or serves.
		openings = slices.DeleteFunc(append(openings, q.e.Dynamic.Openings(q.e.Variables.Bound(q.file, scope.Node), name)...), func(o infer.Opening) bool {
			return o.Kind == schema.OpenUnresolvedBase || o.Kind == schema.OpenGetattr
		})
	}
	if q.open(openings...); !q.settled {
		q.supply(supply.With(q.e).Globals(q.file, name)...)
		q.supply(supply.With(q.e.Quick()).Injected(q.file, name)...)
	}
}

func visibleNames(e *infer.Evaluator, f *world.File, from *python.Scope) []string {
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
