package graph

import (
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// edgeLister lists the edges that start in one file.
type edgeLister struct {
	tracer
	f    *world.File
	rows []edge
	// source is the definition being walked, and variables are those that its current statement assigns.
	source    string
	variables []string
	symbols   map[*python.Symbol][]target
	members   map[memberKey][]target
}

type memberKey struct {
	class *world.Class
	name  string
}

func (l *edgeLister) add(u use, targets []target) {
	for i := range targets {
		// In `a.b.c`, the modules are only the way to c.
		if targets[i].form < formModule || l.f.Kind(l.f.Parent(u.at)) != syntax.Attribute {
			l.addOne(u, &targets[i])
		}
	}
}

func (l *edgeLister) addOne(u use, to *target) {
	l.rows = append(l.rows, edge{l.source, to, u})
	u.kind = edgeValue
	for _, variable := range l.variables {
		l.rows = append(l.rows, edge{variable, to, u})
	}
}

// walk lists the edges under a node. kind says how its parent uses it, if not by merely reading it.
func (l *edgeLister) walk(node syntax.ID, kind edgeKind) {
	f := l.f
	switch f.Kind(node) {
	case syntax.Invalid, syntax.Import, syntax.ImportFrom:
		return
	case syntax.Name, syntax.Attribute:
		l.reference(node, kind)
		return
	case syntax.FunctionDef, syntax.ClassDef:
		l.definition(node)
		return
	case syntax.Call:
		l.called(f.Kid(node, 0))
		l.walkAll(f.Kids(node)[1:])
		return
	case syntax.Subscript:
		l.walk(f.Kid(node, 0), kind)
		l.walk(f.Kid(node, 1), edgeRead)
		l.subscript(node)
		return
	case syntax.Assign, syntax.AnnAssign, syntax.AugAssign, syntax.TypeAlias:
		l.variables = l.assigned(node)
		l.walkAll(f.Kids(node))
		l.variables = nil
		return
	case syntax.WithItem:
		if f.Has(f.Parent(f.Parent(node)), syntax.FlagAsync) {
			l.implicit(f.Kid(node, 0), "__aenter__", "__aexit__")
		} else {
			l.implicit(f.Kid(node, 0), "__enter__", "__exit__")
		}
	case syntax.For, syntax.CompFor:
		if f.Has(node, syntax.FlagAsync) {
			l.implicit(f.Kid(node, 1), "__aiter__", "__anext__")
		} else {
			l.implicit(f.Kid(node, 1), "__iter__", "__next__")
		}
	default:
	}
	l.walkAll(f.Kids(node))
}

func (l *edgeLister) walkAll(nodes []syntax.ID) {
	for _, node := range nodes {
		l.walk(node, edgeRead)
	}
}

func (l *edgeLister) definition(node syntax.ID) {
	f, outer := l.f, l.source
	l.source = definitionName(f, node)
	for _, decorator := range python.Decorators(f.Tree, node) {
		l.called(decorator)
	}
	for slot, kid := range f.Kids(node) {
		const decorators, arguments = 1, 3
		if slot == arguments && f.Kind(node) == syntax.ClassDef {
			for _, base := range f.Kids(kid) {
				l.walk(base, edgeBase)
			}
		} else if slot != decorators {
			l.walk(kid, edgeRead)
		}
	}
	l.source = outer
}

// assigned returns the variables of a module or class that a statement gives a value.
func (l *edgeLister) assigned(statement syntax.ID) (variables []string) {
	f := l.f
	scope := l.f.ScopeAt(statement)
	if scope.Kind > python.ClassScope {
		return nil
	}
	kids := f.Kids(statement)
	for _, kid := range kids[:len(kids)-1] {
		f.Walk(kid, func(node syntax.ID) bool {
			if f.Kind(node) == syntax.Name && f.Has(node, syntax.FlagStore) {
				if symbol := scope.Lookup(f.Spelling(node)); symbol != nil {
					variables = append(variables, symbolName(f, symbol))
				}
			}
			return true
		})
	}
	return variables
}

// called lists a callee, and what calling it runs besides: a class's constructor or an object's __call__.
func (l *edgeLister) called(callee syntax.ID) {
	switch l.f.Kind(callee) {
	case syntax.Name, syntax.Attribute:
		if targets := l.reference(callee, edgeCall); len(targets) == 1 && targets[0].form == formFunction {
			return
		}
	default:
		l.walk(callee, edgeRead)
	}
	for _, value := range l.e.Concrete(l.e.Value(l.f, callee)).Alternatives() {
		switch {
		case value.Kind == types.Instance:
			l.special(callee, value, "__call__")
		case value.Kind == types.ClassObject && value.Class != nil:
			l.special(callee, value, "__new__", "__init__", "__post_init__")
		}
	}
}

func (l *edgeLister) subscript(node syntax.ID) {
	f := l.f
	if python.IsRead(f.Tree, node) {
		l.implicit(f.Kid(node, 0), "__getitem__")
	}
	if f.Has(node, syntax.FlagStore) {
		l.implicit(f.Kid(node, 0), "__setitem__")
	} else if f.Has(node, syntax.FlagDelete) {
		l.implicit(f.Kid(node, 0), "__delitem__")
	}
}

func (l *edgeLister) implicit(expression syntax.ID, methods ...string) {
	for _, value := range l.e.Concrete(l.e.Value(l.f, expression)).Alternatives() {
		if value.Kind == types.Instance {
			l.special(expression, value, methods...)
		}
	}
}

// special lists the special methods that Python calls unasked, leaving out the standard library's.
func (l *edgeLister) special(at syntax.ID, receiver *types.Type, methods ...string) {
	if receiver.Class.File.Name == "builtins" {
		return
	}
	for _, name := range methods {
		if owner := firstOwner(l.e.Classes.Order(receiver.Class), name); owner != nil && owner.File.Origin != schema.InStdlib {
			l.add(use{at, edgeCall, true}, l.member(owner, name))
		}
		l.add(use{at, edgeDispatch, true}, l.overrides(receiver, name))
	}
}

// reference lists a Name or Attribute, and returns its targets.
func (l *edgeLister) reference(node syntax.ID, kind edgeKind) []target {
	f := l.f
	u := use{at: node, kind: kind}
	var targets []target
	indirect := false
	if f.Kind(node) == syntax.Attribute {
		if kind == edgeRead {
			u.kind = edgeAttribute
		}
		targets = l.attribute(u, f.Spelling(f.Kid(node, 1)))
	} else if python.IsRead(f.Tree, node) {
		if kind == edgeRead {
			u.kind = edgeReference
		}
		targets = l.name(node, f.Spelling(node))
		// A function's own variable is no target, but what it holds is, once it is called or inherited from.
		indirect = len(targets) == 0 && kind != edgeRead
	}
	if indirect || slices.ContainsFunc(targets, func(t target) bool { return t.form == formVariable }) {
		targets = l.ofValue(slices.Clip(targets), l.e.Value(f, node))
	}
	l.add(u, targets)
	return targets
}

func (l *edgeLister) name(node syntax.ID, name string) []target {
	f := l.f
	l.seen = l.seen[:0]
	symbol := f.ScopeAt(node).Lookup(name)
	if symbol != nil && symbol.Scope.Kind == python.ClassScope && !slices.ContainsFunc(symbol.Bindings, func(b syntax.ID) bool { return endsBefore(f, b, node) }) {
		// In `size = size`, a class's body reads the module's.
		symbol = f.Module.Own(name)
	}
	switch {
	case symbol != nil && tables.IsLocalVariable(f, symbol):
		return nil
	case symbol != nil:
		targets, known := l.symbols[symbol]
		if !known {
			targets = l.ofSymbol(nil, f, symbol)
			l.symbols[symbol] = targets
		}
		return targets
	}
	if source := l.e.World.StarSource(f, name); source != nil {
		return l.ofGlobal(nil, source, name)
	}
	key := memberKey{name: name}
	targets, known := l.members[key]
	if !known && f.Runtime.HasBuiltin(name) {
		targets = []target{{qualname: "builtins." + name, form: formFunction}}
		l.members[key] = targets
	}
	return targets
}

// endsBefore reports whether a binding has taken effect, in source order, when a node is read.
func endsBefore(f *world.File, binding, node syntax.ID) bool {
	if parent := f.Parent(binding); f.Kind(parent) == syntax.Assign || f.Kind(parent) == syntax.AnnAssign {
		binding = parent
	}
	return f.Nodes[binding].End <= f.Nodes[node].Start
}

// attribute returns an attribute's targets, and lists its receiver, its overrides, and its name if the receiver is unknown.
func (l *edgeLister) attribute(u use, name string) (targets []target) {
	f := l.f
	object, unread := f.Kid(u.at, 0), false
	if kind := f.Kind(object); kind == syntax.Name || kind == syntax.Attribute {
		way := l.reference(object, edgeRead)
		if len(way) == 1 && way[0].module != nil && python.IsRead(f.Tree, u.at) && !isReassigned(f, object) {
			l.seen = l.seen[:0]
			return l.ofGlobal(nil, way[0].module, name)
		}
		for _, before := range way {
			if before.form == formUnread {
				targets, unread = addTarget(targets, target{qualname: before.qualname + "." + name, form: formUnread}), true
			}
		}
	} else {
		l.walk(object, edgeRead)
	}
	stored, unknown := !python.IsRead(f.Tree, u.at), false
	var overrides []target
	for _, receiver := range l.e.Members.Receivers(l.e.Value(f, object)) {
		if receiver.Kind == types.ModuleObject {
			l.seen = l.seen[:0]
			targets = l.ofGlobal(slices.Clip(targets), receiver.Module, name)
			continue
		}
		owner, others := l.e.Classes.Owner(receiver, name), l.overrides(receiver, name)
		if owner != nil {
			targets = joinTargets(targets, l.member(owner, name))
		}
		overrides = joinTargets(overrides, others)
		unknown = unknown || owner == nil && len(others) == 0
	}
	if stored {
		// A store runs code only through a property's setter.
		return slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return t.form != formFunction || t.file == "" })
	}
	for i, override := range overrides {
		if !slices.Contains(targets, override) {
			l.addOne(use{at: u.at, kind: edgeDispatch}, &overrides[i])
		}
	}
	if unknown && !unread {
		l.addOne(u, nil)
	}
	return targets
}

// isReassigned reports whether a name may hold something other than what it imports.
func isReassigned(f *world.File, node syntax.ID) bool {
	if f.Kind(node) != syntax.Name {
		return false
	}
	symbol := f.ScopeAt(node).Lookup(f.Spelling(node))
	return symbol != nil && slices.ContainsFunc(symbol.Bindings, func(b syntax.ID) bool { return f.Kind(b) != syntax.Alias })
}

// joinTargets changes neither list, as both may be shared.
func joinTargets(targets, more []target) []target {
	if len(targets) == 0 {
		return more
	}
	targets = slices.Clip(targets)
	for _, each := range more {
		targets = addTarget(targets, each)
	}
	return targets
}

func (l *edgeLister) member(owner *world.Class, name string) []target {
	key := memberKey{owner, name}
	targets, known := l.members[key]
	if !known {
		l.seen = l.seen[:0]
		targets = l.ofMember(nil, owner, name)
		l.members[key] = targets
	}
	return targets
}

func firstOwner(order []*world.Class, name string) *world.Class {
	for _, class := range order {
		if class.Own()[name] != nil {
			return class
		}
	}
	return nil
}

// overrides returns what the project's subclasses of a receiver define in place of its member.
func (l *edgeLister) overrides(receiver *types.Type, name string) []target {
	isSuper := receiver.Kind == types.Super
	if receiver.Class == nil || receiver.Has(types.Exact) && !isSuper || receiver.Class.File.Name == "builtins" {
		return nil
	}
	return *l.overridden.Get(overrideKey{memberKey{receiver.Class, name}, isSuper}, func() *[]target {
		t := &tracer{Graph: l.Graph, e: infer.New(l.world)}
		ownerIn := func(class *world.Class) *world.Class {
			order := t.e.Classes.Order(class)
			if isSuper {
				order = order[slices.Index(order, receiver.Class)+1:]
			}
			return firstOwner(order, name)
		}
		var targets []target
		met := map[*world.Class]bool{nil: true, ownerIn(receiver.Class): true}
		for _, subclass := range l.subclassesOf(receiver.Class) {
			if owner := ownerIn(subclass); !met[owner] && owner.File.Origin == schema.InProject && owner.Own()[name].Symbol != nil {
				t.seen = t.seen[:0]
				met[owner], targets = true, append(targets, t.ofMember(nil, owner, name)...)
			}
		}
		return &targets
	})
}

type overrideKey struct {
	memberKey
	isSuper bool
}
