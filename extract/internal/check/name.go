package check

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// name looks at a name that is read or deleted.
func (o *observer) name(node syntax.ID) {
	f := o.file
	scope, name := f.ScopeAt(node), f.Spelling(node)
	symbol, deletes := scope.Lookup(name), f.Has(node, syntax.FlagDelete)
	if symbol != nil && symbol.Scope.Kind == python.ClassScope && !deletes && o.isUnbound(node, symbol) {
		// What a class body has not bound yet is sought among the globals, past any function around it.
		if symbol = f.Module.Own(name); symbol == nil {
			o.unboundName(node, schema.BoundNotYet, nil, syntax.None)
			return
		}
	}
	switch {
	case symbol == nil || len(symbol.Bindings) == 0 && symbol.Scope == f.Module:
		o.unboundName(node, schema.BoundNowhere, symbol, syntax.None)
	case slices.Contains(o.checkerOnly, symbol):
		o.unboundName(node, schema.BoundForCheckers, symbol, syntax.None)
	case o.isUnbound(node, symbol):
		o.unboundName(node, schema.BoundNotYet, symbol, syntax.None)
	default:
		if fork := o.evidentPath(node, symbol); fork != syntax.None {
			o.unboundName(node, schema.BoundOnSomePaths, symbol, fork)
		} else {
			o.traceName(node, "")
		}
	}
}

func (o *observer) isUnbound(node syntax.ID, symbol *python.Symbol) bool {
	f := o.file
	// Classes name themselves in postponed annotations too often for each to be looked into.
	return f.IsUnbound(node, symbol) && (f.ScopeAt(node) == symbol.Scope && symbol.Scope.Kind != python.ClassScope || !guard.IsPostponed(f, node))
}

// unboundName records a name without a value, unless something outside the file's own bindings gives it one.
// If only some paths leave it so, fork is where they part from the others.
func (o *observer) unboundName(node syntax.ID, why schema.Unbound, symbol *python.Symbol, fork syntax.ID) {
	f := o.file
	scope, name := f.ScopeAt(node), f.Spelling(node)
	global := symbol == nil || symbol.Scope == f.Module || symbol.Scope.Kind == python.ClassScope
	if global {
		provided := o.world.Provides(f, scope, name, symbol == nil || len(symbol.Bindings) == 0)
		if provided != "" && (provided != "builtins."+name || !f.Has(node, syntax.FlagDelete)) {
			o.traceName(node, provided)
			return
		}
	}
	o.fail(schema.MissName, node, f.Text(node), func(q *inquiry) {
		q.Unbound, q.IsCall = why, python.IsCallee(f.Tree, node)
		if fork != syntax.None {
			line := f.At(fork).Line()
			q.Actual = strconv.Itoa(cmp.Or(f.Notebook.Place(line).Line, line))
			q.supply(supply.ByCode(schema.ByOtherPath, f.At(symbol.Bindings[0])))
		}
		if global {
			q.lookIntoGlobal(scope, name)
		}
		q.findGuards(node, syntax.None, name)
		q.askSpelling(name)
		if why == schema.BoundNowhere {
			q.suggestNames(scope, name, python.LastName(f.Tree, f.Parent(node)))
		}
	})
}

// suggestNames offers a name in reach, or an import. member is what the code reads from the name, if anything.
func (q *inquiry) suggestNames(scope *python.Scope, name, member string) {
	w, f := q.world, q.file
	q.DidYouMean = func() string { return hint.Best(name, w.FileNames(f), w.BuiltinNames(f.Runtime), localNames(f, scope)) }
	q.ImportLine = func() string { return hint.ImportLine(w, f, name, member, q.IsCall || member != "") }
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

func localNames(f *world.File, from *python.Scope) (names []string) {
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
