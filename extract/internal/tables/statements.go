package tables

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (l lister) handlers() (rows []schema.Handler) {
	for _, node := range l.nodes(syntax.Handler) {
		caught, guarded := l.Kid(node, 0), l.Kid(l.Parent(l.Parent(node)), 0)
		row := schema.Handler{
			Span: l.span(node, node), ID: l.id(node), Scope: l.scopeName(node), Alias: l.Text(l.Kid(node, 1)),
			IsEmpty: !slices.ContainsFunc(l.Kids(l.Kid(node, 2)), l.doesWork),
		}
		row.TryLine, _ = l.start(l.Kid(guarded, 0))
		row.TryEndLine, _ = l.end(guarded)
		classes := []syntax.ID{caught}
		if l.Kind(caught) == syntax.Tuple && len(l.Kids(caught)) > 0 {
			classes = l.Kids(caught)
		}
		for _, class := range classes {
			if row.Name, row.Class = l.Text(class), "builtins.BaseException"; class != syntax.None {
				row.Class = oneClass(l.e.Value(l.File, class).Alternatives(), types.ClassObject)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func (l lister) doesWork(statement syntax.ID) bool {
	kind, value := l.Kind(statement), l.Kind(l.Kid(statement, 0))
	return kind != syntax.Pass && kind != syntax.Continue && (kind != syntax.ExprStmt || value != syntax.Ellipsis && value != syntax.Str)
}

func (l lister) raises() (rows []schema.Raise) {
	for _, node := range l.nodes(syntax.Raise) {
		raised := l.Kid(node, 0)
		row := schema.Raise{
			Span: l.span(node, node), Scope: l.scopeName(node), Text: l.Text(raised), CallID: l.idIf(raised, syntax.Call), Cause: l.Text(l.Kid(node, 1)),
			HandlerID: l.id(l.within(node, func(outer, _ syntax.ID) bool { return l.Kind(outer) == syntax.Handler })),
		}
		if raised != syntax.None {
			row.Class = oneClass(l.e.Value(l.File, raised).Alternatives(), types.Instance, types.ClassObject)
		}
		rows = append(rows, row)
	}
	return rows
}

func (l lister) assignments() (rows []schema.Assignment) {
	for _, node := range l.nodes(syntax.Assign, syntax.AnnAssign, syntax.AugAssign, syntax.NamedExpr) {
		kids := l.Kids(node)
		targets, value := kids[:1], kids[len(kids)-1]
		switch l.Kind(node) {
		case syntax.Assign:
			targets = kids[:len(kids)-1]
		case syntax.AnnAssign:
			value = l.Kid(node, 2)
		default:
		}
		for _, target := range targets {
			rows = l.appendAssignments(rows, node, target, value)
		}
	}
	return rows
}

// appendAssignments pairs the parts of a target with those of its value, where both are written out.
func (l lister) appendAssignments(rows []schema.Assignment, statement, target, value syntax.ID) []schema.Assignment {
	row := schema.Assignment{Kind: schema.AssignsVariable, Name: python.LastName(l.Tree, target)}
	switch l.Kind(target) {
	case syntax.Starred:
		return l.appendAssignments(rows, statement, l.Kid(target, 0), syntax.None)
	case syntax.Tuple, syntax.List:
		isStarred := func(node syntax.ID) bool { return l.Kind(node) == syntax.Starred }
		if kind := l.Kind(value); kind != syntax.Tuple && kind != syntax.List || len(l.Kids(value)) != len(l.Kids(target)) || slices.ContainsFunc(l.Kids(value), isStarred) {
			value = syntax.None
		}
		for i, part := range l.Kids(target) {
			rows = l.appendAssignments(rows, statement, part, l.Kid(value, i))
		}
		return rows
	case syntax.Attribute:
		row.Kind = schema.AssignsAttribute
	case syntax.Subscript:
		row.Kind = schema.AssignsItem
		if key := l.constant(l.Kid(target, 1)); key != nil {
			row.Name = *key
		}
	default:
	}
	row.Span, row.Scope, row.Expression = l.span(target, statement), l.scopeName(statement), l.expression(value)
	row.Annotation, row.Augmented = l.Text(python.Annotation(l.Tree, target)), l.Kind(statement) == syntax.AugAssign
	return append(rows, row)
}
