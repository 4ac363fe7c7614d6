package framework

import (
	"math"
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// list follows an expression to everything that may be in the list which it gives, on any path. It does not tell a
// list from its items.
type list struct {
	reader
	// take is offered each expression first, and reports whether it has dealt with it. lost gets what cannot be followed.
	take func(world.Place) bool
	lost func(world.Place)

	seen   map[variable]bool
	inside []*world.Function
}

// A variable is taken between two offsets of its file.
type variable struct {
	scope        *python.Scope
	name         string
	since, until uint32
}

const deepestCall = 4

func (l *list) follow(at world.Place) {
	f, node := at.File, at.Node
	if node == syntax.None || f.Kind(node) == syntax.NoneLiteral || l.take(at) {
		return
	}
	each := func(nodes ...syntax.ID) {
		for _, node := range nodes {
			l.follow(f.At(node))
		}
	}
	switch kind := f.Kind(node); {
	case kind == syntax.List, kind == syntax.Tuple, kind == syntax.Set, kind == syntax.Starred, kind == syntax.BoolOp, kind == syntax.BinOp && f.Op(node) == syntax.OpAdd:
		each(f.Kids(node)...)
	case kind == syntax.IfExp:
		each(f.Kids(node)[1:]...)
	case kind == syntax.ListComp, kind == syntax.GeneratorExp, kind == syntax.Subscript:
		each(f.Kid(node, 0))
	case kind == syntax.Name:
		if !l.variable(at, f.Spelling(node)) {
			l.lost(at)
		}
	case kind == syntax.Attribute:
		l.attribute(at)
	case kind == syntax.Call && slices.Contains([]string{"list", "tuple", "sorted", "reversed", "chain"}, python.CalleeName(f.Tree, node)):
		each(f.Kids(node)[1:]...)
	case kind == syntax.Call:
		l.call(at)
	default:
		l.lost(at)
	}
}

// call follows a function, or a method of a class that is named outright. Any other method may be overridden.
func (l *list) call(at world.Place) {
	callee, arguments := kid(at, 0), infer.Arguments(at.File, at.Node)
	if value := l.value(callee); value.Kind == types.FunctionObject && value.Inner == nil {
		l.results(value.Func, at, arguments)
	} else if method := l.method(callee, types.ClassObject); method != nil {
		l.results(method, at, slices.Insert(arguments, 0, infer.Argument{Place: kid(callee, 0)}))
	} else {
		l.lost(at)
	}
}

// method returns the def that an attribute names, on a class or an instance that cannot be of a subclass; or nil.
func (r reader) method(at world.Place, on types.Kind) *world.Function {
	if kindOf(at) != syntax.Attribute {
		return nil
	}
	receiver, name := r.value(kid(at, 0)), python.LastName(at.File.Tree, at.Node)
	if receiver.Kind != on || !receiver.Has(types.Exact) {
		return nil
	}
	if owner := r.Classes.Owner(receiver, name); owner != nil && kindOf(owner.PlaceOf(name)) == syntax.FunctionDef {
		return owner.File.FunctionAt(owner.PlaceOf(name).Node)
	}
	return nil
}

// global follows a module's variable, and reports whether there is one.
func (l *list) global(m *world.Module, name string) bool {
	f := m.File()
	return f != nil && f.File != nil && !f.Stub && l.variable(f.At(syntax.None), name)
}

// variable follows all that is assigned or added to a variable, and reports whether there is one. It is read at a
// node, or with None after its module has run.
func (l *list) variable(read world.Place, name string) (found bool) {
	f, scope := read.File, read.File.Module
	if read.Node != syntax.None {
		scope = f.ScopeAt(read.Node)
	}
	symbol, key := scope.Lookup(name), variable{scope: f.Module, name: name, until: math.MaxUint32}
	if found = symbol != nil; found {
		key.scope = symbol.Scope
		key.narrow(read, symbol)
	}
	if l.seen[key] {
		return true
	}
	if l.seen == nil {
		l.seen = map[variable]bool{}
	}
	l.seen[key] = true
	counts := func(node syntax.ID) bool { return f.Nodes[node].Start >= key.since && f.Nodes[node].Start < key.until }
	for i := 0; symbol != nil && i < len(symbol.Bindings); i++ {
		if counts(symbol.Bindings[i]) {
			l.binding(f.At(symbol.Bindings[i]))
		}
	}
	for _, star := range key.scope.Stars {
		if source := l.World.SourceOfStar(f, star, name); source != nil && counts(star) && l.global(source, name) {
			found = true
		}
	}
	for _, use := range f.Uses(name).Reads {
		if f.Kind(use) == syntax.Name && f.ScopeAt(use).Lookup(name) == symbol && (counts(use) || f.ScopeAt(use).Frame() != key.scope) {
			l.change(f.At(use))
		}
	}
	l.seen[key] = found
	return found
}

// narrow keeps what lies between the assignments that a module is sure to make before and after a read.
func (v *variable) narrow(read world.Place, symbol *python.Symbol) {
	f := read.File
	if symbol.Shared || read.Node != syntax.None && f.ScopeAt(read.Node).Frame() != f.Module {
		return
	}
	for _, binding := range symbol.Bindings {
		switch statement := f.Nodes[f.Parent(binding)]; {
		case statement.Kind != syntax.Assign || statement.Parent != f.Root:
		case read.Node == syntax.None || statement.End <= f.Nodes[read.Node].Start:
			v.since = statement.Start
		default:
			v.until = min(v.until, statement.Start)
		}
	}
}

func (l *list) binding(at world.Place) {
	f, parent := at.File, at.File.Parent(at.Node)
	switch kind := f.Kind(parent); {
	case kind == syntax.ImportFrom:
		if !slices.ContainsFunc(l.World.Sources(f, parent), func(m *world.Module) bool { return l.global(m, f.Text(f.Kid(at.Node, 0))) }) {
			l.lost(at)
		}
	case kind == syntax.AugAssign || kind == syntax.For || kind == syntax.CompFor:
		l.follow(f.At(f.Kid(parent, 1)))
	case kind == syntax.Assign || kind == syntax.AnnAssign:
		l.follow(f.At(python.AssignedValue(f.Tree, at.Node)))
	case l.passed[at] != nil:
		for _, argument := range l.passed[at] {
			l.follow(argument)
		}
	case !l.take(at):
		l.lost(at)
	}
}

// change follows what a statement adds to the list that it reads.
func (l *list) change(read world.Place) {
	f, parent := read.File, read.File.Parent(read.Node)
	switch call := f.Parent(parent); {
	case python.IsCallee(f.Tree, parent) && slices.Contains([]string{"append", "extend", "insert"}, python.LastName(f.Tree, parent)):
		l.follow(f.At(f.Kid(call, len(f.Kids(call))-1)))
	case f.Kind(parent) == syntax.Subscript && f.Has(parent, syntax.FlagStore):
		l.follow(f.At(python.AssignedValue(f.Tree, parent)))
	case f.Kind(parent) == syntax.Call && f.Kind(call) == syntax.ExprStmt && !f.Runtime.HasBuiltin(python.CalleeName(f.Tree, parent)):
		l.lost(f.At(parent))
	}
}

func (l *list) attribute(at world.Place) {
	owner := l.value(kid(at, 0))
	if property := l.method(at, types.Instance); property != nil {
		l.results(property, at, []infer.Argument{{Place: kid(at, 0)}})
	} else if owner.Kind != types.ModuleObject || !l.global(owner.Module, python.LastName(at.File.Tree, at.Node)) {
		l.lost(at)
	}
}

// results follows what a function returns or yields to a call, or to the read of a property.
func (l *list) results(fn *world.Function, call world.Place, arguments []infer.Argument) {
	f := fn.File
	if f.Stub || len(l.inside) >= deepestCall || slices.Contains(l.inside, fn) {
		l.lost(call)
		return
	}
	defer l.bind(fn, arguments)()
	body := &list{reader: l.reader, take: l.take, lost: l.lost, inside: append(slices.Clip(l.inside), fn)}
	for _, value := range fn.ReturnValues() {
		body.follow(f.At(value))
	}
	for _, yield := range fn.Body().Yields {
		body.follow(f.At(f.Kid(yield, 0)))
	}
}
