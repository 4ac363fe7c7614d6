package python

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

func (b *binder) block(node syntax.ID) {
	for _, statement := range b.file.Kids(node) {
		b.statement(statement)
	}
}

func (b *binder) statement(node syntax.ID) {
	t := b.file.Tree
	kids := t.Kids(node)
	b.file.flowOf[node] = b.flow
	switch t.Kind(node) {
	case syntax.Block:
		b.block(node)
	case syntax.FunctionDef:
		b.function(node)
	case syntax.ClassDef:
		b.class(node)
	case syntax.Assign, syntax.AugAssign, syntax.AnnAssign, syntax.TypeAlias, syntax.Delete:
		b.assignment(node)
	case syntax.Return:
		b.expressions(kids)
		b.scope.Returns = append(b.scope.Returns, node)
		b.flow = b.deadEnd()
	case syntax.Raise, syntax.Continue:
		b.expressions(kids)
		b.flow = b.deadEnd()
	case syntax.Break:
		b.breaks = b.join(b.breaks, b.flow)
		b.flow = b.deadEnd()
	case syntax.If:
		yes, no := b.branch(kids[0])
		b.flow = b.join(b.from(yes, kids[1]), b.from(no, t.Kid(node, 2)))
	case syntax.For, syntax.While:
		b.loopStatement(node)
	case syntax.With:
		b.with(node)
	case syntax.Try:
		b.try(node)
	case syntax.Match:
		b.match(node)
	case syntax.Assert:
		yes, no := b.branch(kids[0])
		b.flow = no
		b.expression(t.Kid(node, 1))
		b.flow = yes
	case syntax.Import, syntax.ImportFrom:
		b.imports(node)
	case syntax.Global, syntax.Nonlocal:
		b.redirect(node)
	case syntax.ExprStmt:
		if CalleeName(t, kids[0]) == "assertIsInstance" {
			b.flow, _ = b.branch(kids[0])
		} else {
			b.expression(kids[0])
		}
	default:
	}
}

// from binds a statement that starts at the given point, and returns the point after it.
func (b *binder) from(start FlowID, statement syntax.ID) FlowID {
	b.flow = start
	if statement != syntax.None {
		b.statement(statement)
	}
	return b.flow
}

func (b *binder) assignment(node syntax.ID) {
	t := b.file.Tree
	targets := t.Kids(node)
	switch t.Kind(node) {
	case syntax.Assign, syntax.AugAssign:
		b.expression(targets[len(targets)-1])
		targets = targets[:len(targets)-1]
	case syntax.TypeAlias:
		b.generic(targets[1], func() { b.expression(targets[2]) })
		targets = targets[:1]
	case syntax.AnnAssign:
		b.expression(t.Kid(node, 2))
		if t.Kid(node, 2) != syntax.None {
			b.target(targets[0])
		} else {
			before := b.flow
			b.target(targets[0])
			b.flow = before
		}
		b.expression(targets[1])
		return
	default:
	}
	for _, target := range targets {
		b.target(target)
	}
}

// loop binds a body that may run many times.
func (b *binder) loop(body func()) {
	head := b.span(b.flow, b.nextFlow())
	live := !b.dead(head)
	b.flow = head
	body()
	if live {
		b.file.Flows[head].Other = b.nextFlow()
	}
}

func (b *binder) loopStatement(node syntax.ID) {
	t := b.file.Tree
	kids := t.Kids(node)
	outerBreaks := b.breaks
	b.breaks = 0
	var exhausted FlowID
	orElse := t.Kid(node, 2)
	if t.Kind(node) == syntax.For {
		orElse = t.Kid(node, 3)
		b.expression(kids[1])
		b.loop(func() {
			exhausted = b.flow
			b.target(kids[0])
			b.block(kids[2])
		})
	} else {
		b.loop(func() {
			var yes FlowID
			yes, exhausted = b.branch(kids[0])
			if t.Kind(kids[0]) == syntax.True || t.Text(kids[0]) == "1" {
				exhausted = b.deadEnd()
			}
			b.from(yes, kids[1])
		})
	}
	breaks := b.breaks
	b.breaks = outerBreaks
	b.flow = b.join(b.from(exhausted, orElse), breaks)
}

// Swallows reports whether a context manager's name says that it stops exceptions.
func Swallows(name string) bool {
	return name == "suppress" || name == "raises" || strings.HasPrefix(name, "assertRaises")
}

func (b *binder) with(node syntax.ID) {
	t := b.file.Tree
	swallows := false
	for _, item := range t.Kids(t.Kid(node, 0)) {
		b.expression(t.Kid(item, 0))
		b.target(t.Kid(item, 1))
		swallows = swallows || Swallows(CalleeName(t, t.Kid(item, 0)))
	}
	before, from := b.flow, b.nextFlow()
	b.block(t.Kid(node, 1))
	// A block that ends by raising is, as a rule, a test of a manager that stops the exception.
	if body := t.Kids(t.Kid(node, 1)); swallows || t.Kind(body[len(body)-1]) == syntax.Raise {
		b.flow = b.span(before, from)
	}
}

func (b *binder) try(node syntax.ID) {
	t := b.file.Tree
	before, from := b.flow, b.nextFlow()
	b.block(t.Kid(node, 0))
	raised := b.span(before, from)
	if !b.dead(raised) {
		b.file.Flows[raised].Node = node
	}
	done := b.from(b.flow, t.Kid(node, 2))
	for _, handler := range t.Kids(t.Kid(node, 1)) {
		b.flow = raised
		b.expression(t.Kid(handler, 0))
		b.target(t.Kid(handler, 1))
		b.block(t.Kid(handler, 2))
		if name := t.Kid(handler, 1); name != syntax.None {
			b.unbind(name)
		}
		done = b.join(done, b.flow)
	}
	b.flow = done
	if finally := t.Kid(node, 3); finally != syntax.None {
		cleanup := b.nextFlow() + 1
		if end := b.from(b.span(before, from), finally); !b.dead(end) {
			b.flow = b.span(done, cleanup)
		}
	}
}

func (b *binder) match(node syntax.ID) {
	t := b.file.Tree
	kids := t.Kids(node)
	b.expression(kids[0])
	key := b.track(KeyOf(t, kids[0]))
	start := b.flow
	done := start
	for _, clause := range kids[1:] {
		b.flow = start
		b.flow = b.after(FlowTrue, t.Kid(clause, 0), key)
		b.pattern(t.Kid(clause, 0))
		if guard := t.Kid(clause, 1); guard != syntax.None {
			// What a pattern captured stays bound when its guard fails.
			yes, no := b.branch(guard)
			start, b.flow = b.join(start, no), yes
		}
		b.block(t.Kid(clause, 2))
		done = b.join(done, b.flow)
	}
	b.flow = b.join(done, start)
}

func (b *binder) pattern(node syntax.ID) {
	t := b.file.Tree
	switch t.Kind(node) {
	case syntax.Name:
		if t.Has(node, syntax.FlagStore) {
			b.target(node)
		} else {
			b.expression(node)
		}
	case syntax.Attribute:
		b.expression(node)
	default:
		for _, kid := range t.Kids(node) {
			b.pattern(kid)
		}
	}
}

func (b *binder) imports(node syntax.ID) {
	t := b.file.Tree
	aliases := t.Kids(node)
	if t.Kind(node) == syntax.ImportFrom {
		future := t.Op(node) == 0 && t.Text(aliases[0]) == "__future__"
		aliases = aliases[1:]
		for _, alias := range aliases {
			b.file.LazyAnnotations = b.file.LazyAnnotations || future && t.Text(t.Kid(alias, 0)) == "annotations"
		}
		if t.Has(node, syntax.FlagStar) {
			b.scope.Stars = append(b.scope.Stars, node)
			b.flow = b.after(FlowStar, node, 0)
		}
	}
	for _, alias := range aliases {
		b.bindName(BoundName(t, alias), alias)
	}
}

// BoundName returns the name that an import's Alias binds.
func BoundName(t *syntax.Tree, alias syntax.ID) string {
	if as := t.Kid(alias, 1); as != syntax.None {
		return t.Text(as)
	}
	return t.Text(t.Kid(t.Kid(alias, 0), 0))
}
