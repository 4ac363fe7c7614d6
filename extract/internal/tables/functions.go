package tables

import (
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (l lister) functions() (rows []schema.Def) {
	for _, scope := range l.definitions(syntax.FunctionDef) {
		node, fn := scope.Node, l.FunctionAt(scope.Node)
		body := l.Kid(node, 5)
		row := schema.Def{
			File: l.rel, ID: l.id(node), Name: l.Text(l.Kid(node, 0)), Qualname: l.Qualname(scope), IsNested: scope.Outer().Frame() != l.Module,
			IsAsync: l.Has(node, syntax.FlagAsync), IsGenerator: len(scope.Yields) > 0, Returns: l.Text(l.Kid(node, 4)), Complexity: 1 + l.branches(body),
		}
		row.Line, row.Col = l.start(l.Kid(node, 0))
		row.EndLine, row.EndCol = l.end(node)
		if fn.Class != nil {
			row.Owner = fn.Class.Qualname
		}
		if first := l.Kid(body, 0); l.Kind(first) == syntax.ExprStmt {
			if text, ok := l.StringValue(l.Kid(first, 0)); ok {
				row.Docstring = &text
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (l lister) branches(body syntax.ID) (count int) {
	python.Walk(l.Tree, body, func(node syntax.ID) bool {
		switch l.Kind(node) {
		case syntax.FunctionDef:
			return false
		case syntax.If, syntax.IfExp, syntax.For, syntax.While, syntax.Handler, syntax.Case:
			count++
		case syntax.BoolOp, syntax.CompFor:
			count += len(l.Kids(node)) - 1
		default:
		}
		return true
	})
	return count
}

func (l lister) decorators() (rows []schema.Decorator) {
	for _, definition := range l.nodes(syntax.FunctionDef, syntax.ClassDef) {
		for i, node := range python.Decorators(l.Tree, definition) {
			named := node
			if l.Kind(node) == syntax.Call {
				named = l.Kid(node, 0)
			}
			rows = append(rows, schema.Decorator{
				Span: l.span(node, node), Owner: l.Qualname(l.ScopeOf(definition)), OwnerID: l.id(definition), Position: i + 1,
				Name: python.LastName(l.Tree, named), Target: l.targetName(node), CallID: l.idIf(node, syntax.Call), Text: l.Text(node),
			})
		}
	}
	return rows
}
