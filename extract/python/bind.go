package python

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hc/hc/extract/internal/syntax"
)

// binder walks a tree once, recording scopes, bindings and control flow.
type binder struct {
	file   *File
	scope  *Scope
	flow   FlowID
	breaks FlowID
	spare  []Symbol
	// pending holds function bodies. They are bound after the frame that defines them, so that
	// a frame's flow points are consecutive and its names are all known.
	pending []pendingBody
}

type pendingBody struct {
	scope   *Scope
	defined FlowID
}

// scratchFlows holds buffers in which flows grow, so that each file keeps a slice of just the right size.
var scratchFlows = sync.Pool{New: func() any { return new([]Flow) }}

func bind(tree *syntax.Tree, bodies bool) *File { return (&File{Tree: tree}).bind(bodies) }

func (f *File) bind(bodies bool) *File {
	scratch, _ := scratchFlows.Get().(*[]Flow)
	f.Flows, f.flowOf = append((*scratch)[:0], Flow{}), make([]FlowID, len(f.Nodes))
	b := &binder{file: f}
	f.Module = b.newScope(ModuleScope, f.Root, "")
	b.pending = []pendingBody{{scope: f.Module}}
	for i := 0; i < len(b.pending) && (bodies || i == 0); i++ {
		b.frame(b.pending[i])
	}
	*scratch, f.Flows = f.Flows, slices.Clone(f.Flows)
	scratchFlows.Put(scratch)
	slices.SortFunc(f.opened, func(a, b *Scope) int { return cmp.Compare(a.Node, b.Node) })
	return f
}

func (b *binder) frame(body pendingBody) {
	t, scope := b.file.Tree, body.scope
	b.scope = scope
	b.flow = b.add(Flow{Kind: FlowStart, Prev: body.defined, Node: scope.Node})
	if scope.Kind == ModuleScope {
		b.file.flowOf[scope.Node] = b.flow
		b.cells(scope.Node)
	} else {
		for _, param := range Params(t, scope.Node) {
			b.bindName(t.Text(t.Kid(param, 0)), param)
		}
		kids := t.Kids(scope.Node)
		if last := kids[len(kids)-1]; t.Kind(scope.Node) == syntax.Lambda {
			b.expression(last)
		} else {
			b.block(last)
		}
	}
	scope.End = b.flow
	slices.Sort(scope.paths)
	scope.paths = slices.Compact(scope.paths)
}

func (b *binder) newScope(kind ScopeKind, node syntax.ID, name string) *Scope {
	scope := &Scope{Kind: kind, Node: node, Parent: b.scope, index: int32(len(b.file.Scopes))}
	if b.scope != nil {
		scope.className, scope.Qualname = b.scope.className, b.scope.Qualname
	}
	if name != "" && scope.Qualname != "" {
		scope.Qualname += "."
	}
	scope.Qualname += name
	b.file.Scopes = append(b.file.Scopes, scope)
	if kind == ClassScope || kind == FunctionScope {
		b.file.opened = append(b.file.opened, scope)
	}
	return scope
}

// inside runs body in a scope that executes at once, and leaves the flow as it was.
func (b *binder) inside(scope *Scope, body func()) {
	outer, before := b.scope, b.flow
	b.scope = scope
	kind := FlowEnter
	if b.dead(before) {
		kind = FlowDead
	}
	b.flow = b.add(Flow{Kind: kind, Prev: before, Node: scope.Node})
	body()
	scope.End = b.flow
	b.scope, b.flow = outer, before
}

func (b *binder) symbolIn(scope *Scope, name string) *Symbol {
	name = scope.Mangle(name)
	if owner := scope.redirects[name]; owner != nil {
		symbol := owner.declare(name, &b.spare)
		symbol.Shared = true
		return symbol
	}
	return scope.declare(name, &b.spare)
}

func (b *binder) bindName(name string, node syntax.ID) { b.bindIn(b.scope, name, node) }

func (b *binder) bindIn(scope *Scope, name string, node syntax.ID) {
	symbol := b.symbolIn(scope, name)
	if symbol.Bindings == nil {
		symbol.Bindings = symbol.first[:0]
	}
	symbol.Bindings = append(symbol.Bindings, node)
	b.file.flowOf[node] = b.flow
	b.flow = b.after(FlowBind, node, NameKey(name))
}

func (b *binder) redirect(statement syntax.ID) {
	if b.scope.Kind == ModuleScope {
		return
	}
	if b.scope.redirects == nil {
		b.scope.redirects = map[string]*Scope{}
	}
	for _, ident := range b.file.Kids(statement) {
		name, owner := b.scope.Mangle(b.file.Text(ident)), b.file.Module
		if b.file.Kind(statement) == syntax.Nonlocal {
			owner = b.scope.Parent.Frame()
			if symbol := owner.Lookup(name); symbol != nil {
				owner = symbol.Scope
			}
		}
		b.scope.redirects[name] = owner
	}
}

// generic runs body inside the scope of a definition's type parameters, if it has any.
func (b *binder) generic(typeParams syntax.ID, body func()) {
	if typeParams == syntax.None {
		body()
		return
	}
	t := b.file.Tree
	b.inside(b.newScope(TypeParamScope, t.Parent(typeParams), ""), func() {
		for _, param := range t.Kids(typeParams) {
			b.bindName(t.Text(t.Kid(param, 0)), param)
		}
		for _, param := range t.Kids(typeParams) {
			b.expressions(t.Kids(param)[1:])
		}
		body()
	})
}

func (b *binder) function(node syntax.ID) {
	t := b.file.Tree
	params := Params(t, node)
	b.expressions(Decorators(t, node))
	for _, param := range params {
		b.expression(t.Kid(param, 2))
	}
	if t.Kind(node) == syntax.Lambda {
		b.pending = append(b.pending, pendingBody{b.newScope(FunctionScope, node, "<lambda>"), b.flow})
		return
	}
	name := t.Text(t.Kid(node, 0))
	b.generic(t.Kid(node, 2), func() {
		for _, param := range params {
			b.expression(t.Kid(param, 1))
		}
		b.expression(t.Kid(node, 4))
		b.pending = append(b.pending, pendingBody{b.newScope(FunctionScope, node, name), b.flow})
	})
	b.bindName(name, node)
}

func (b *binder) class(node syntax.ID) {
	t := b.file.Tree
	name := t.Text(t.Kid(node, 0))
	b.expressions(Decorators(t, node))
	b.generic(t.Kid(node, 2), func() {
		b.expressions(t.Kids(t.Kid(node, 3)))
		scope := b.newScope(ClassScope, node, name)
		scope.className = name
		b.inside(scope, func() { b.block(t.Kid(node, 4)) })
	})
	b.bindName(name, node)
}

func (b *binder) expressions(nodes []syntax.ID) {
	for _, node := range nodes {
		b.expression(node)
	}
}

func (b *binder) expression(node syntax.ID) {
	if node == syntax.None {
		return
	}
	t := b.file.Tree
	b.file.flowOf[node] = b.flow
	switch t.Kind(node) {
	case syntax.Lambda:
		b.function(node)
	case syntax.BoolOp:
		b.flow = b.join(b.branch(node))
	case syntax.IfExp:
		yes, no := b.branch(t.Kid(node, 0))
		b.flow = yes
		b.expression(t.Kid(node, 1))
		yes, b.flow = b.flow, no
		b.expression(t.Kid(node, 2))
		b.flow = b.join(yes, b.flow)
	case syntax.NamedExpr:
		b.expression(t.Kid(node, 1))
		owner := b.scope
		for owner.Kind == ComprehensionScope {
			owner = owner.Parent
		}
		b.bindIn(owner, t.Text(t.Kid(node, 0)), t.Kid(node, 0))
	case syntax.ListComp, syntax.SetComp, syntax.DictComp, syntax.GeneratorExp:
		b.comprehension(node)
	case syntax.Yield, syntax.YieldFrom:
		frame := b.scope.Frame()
		frame.Yields = append(frame.Yields, node)
		b.expressions(t.Kids(node))
	default:
		b.expressions(t.Kids(node))
	}
}

func (b *binder) comprehension(node syntax.ID) {
	t := b.file.Tree
	clauses := t.Kids(node)[1:]
	b.expression(t.Kid(clauses[0], 1))
	from := b.nextFlow()
	b.inside(b.newScope(ComprehensionScope, node, ""), func() {
		b.loop(func() {
			for i, clause := range clauses {
				if i > 0 {
					b.expression(t.Kid(clause, 1))
				}
				b.target(t.Kid(clause, 0))
				for _, condition := range t.Kids(clause)[2:] {
					b.flow, _ = b.branch(condition)
				}
			}
			b.expression(t.Kid(node, 0))
		})
	})
	bindsOutside := func(point Flow) bool {
		return point.Kind == FlowBind && t.Kind(t.Parent(point.Node)) == syntax.NamedExpr
	}
	if slices.ContainsFunc(b.file.Flows[from:], bindsOutside) {
		b.flow = b.span(b.flow, from)
	}
}

func (b *binder) unbind(name syntax.ID) {
	b.symbolIn(b.scope, b.file.Text(name)).Deleted = true
	b.flow = b.after(FlowDelete, name, KeyOf(b.file.Tree, name))
}

// target binds what an assignment, loop, with or del statement names.
func (b *binder) target(node syntax.ID) {
	t := b.file.Tree
	switch t.Kind(node) {
	case syntax.Name:
		if !t.Has(node, syntax.FlagDelete) {
			b.bindName(t.Text(node), node)
			return
		}
		b.file.flowOf[node] = b.flow
		b.unbind(node)
	case syntax.Tuple, syntax.List, syntax.Starred:
		for _, element := range t.Kids(node) {
			b.target(element)
		}
	case syntax.Attribute:
		b.expression(node)
		if key := b.track(KeyOf(t, node)); key != 0 {
			kind := FlowBind
			if t.Has(node, syntax.FlagDelete) {
				kind = FlowDelete
			}
			b.flow = b.after(kind, node, key)
			if owner := t.Kid(node, 0); LastName(t, node) == "__class__" && t.Kind(owner) == syntax.Name {
				b.flow = b.after(FlowTrue, node, b.track(KeyOf(t, owner)))
			}
		}
	default:
		b.expression(node)
	}
}
