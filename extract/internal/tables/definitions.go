package tables

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (l lister) lineOf(node syntax.ID) int { return world.Place{File: l.File, Node: node}.Line() }

func (l lister) symbols() []schema.Symbol {
	var rows []schema.Symbol
	for _, scope := range l.Scopes {
		for _, symbol := range scope.Symbols {
			isVariable := scope.Kind == python.ModuleScope || scope.Kind == python.ClassScope
			for _, binding := range symbol.Bindings {
				row := schema.Symbol{File: l.rel, Name: symbol.Name, Parent: l.Qualname(scope), Kind: SymbolKind(l.File, scope, binding)}
				if row.Kind == "" || row.Kind == schema.SymbolVariable && !isVariable {
					continue
				}
				name, whole := l.Kid(binding, 0), binding
				if row.Kind == schema.SymbolVariable {
					name, whole, isVariable = binding, l.Parent(binding), false
				}
				row.Line, row.Col = l.Position(l.Nodes[name].Start)
				row.EndLine, row.Qualname = l.Line(l.Nodes[whole].End-1), row.Parent+"."+symbol.Name
				_, row.EndCol = l.end(whole)
				rows = append(rows, row)
			}
		}
	}
	slices.SortFunc(rows, func(a, b schema.Symbol) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
	return rows
}

// SymbolKind says what a binding defines, or is "" if it is no symbol.
func SymbolKind(f *world.File, scope *python.Scope, binding syntax.ID) schema.SymbolKind {
	switch kind := f.Kind(binding); {
	case kind == syntax.ClassDef:
		return schema.SymbolClass
	case kind == syntax.FunctionDef && scope.Kind == python.ClassScope:
		return schema.SymbolMethod
	case kind == syntax.FunctionDef:
		return schema.SymbolFunction
	case kind == syntax.Name:
		return schema.SymbolVariable
	default:
		return ""
	}
}

// definitions returns the scopes of one kind that a def or class statement opens, in source order.
func (l lister) definitions(kind syntax.Kind) []*python.Scope {
	scopes := slices.DeleteFunc(slices.Clone(l.Scopes), func(scope *python.Scope) bool {
		return l.Kind(scope.Node) != kind || scope.Kind == python.TypeParamScope
	})
	slices.SortFunc(scopes, func(a, b *python.Scope) int { return cmp.Compare(l.Nodes[a.Node].Start, l.Nodes[b.Node].Start) })
	return scopes
}

func (l lister) classes() []schema.Class {
	var rows []schema.Class
	for _, scope := range l.definitions(syntax.ClassDef) {
		class := l.ClassAt(scope.Node)
		row := schema.Class{File: l.rel, Line: class.Line(), Name: class.Name, Qualname: class.Qualname, IsProtocol: l.e.Classes.IsProtocol(class), OpenReason: l.e.Dynamic.OpenReason(class)}
		_, row.Col = l.start(l.Kid(scope.Node, 0))
		row.EndLine, row.EndCol = l.end(scope.Node)
		row.ID = l.id(scope.Node)
		if metaclass := l.e.Classes.Metaclass(class); metaclass != nil {
			row.Metaclass = metaclass.Qualname
		}
		rows = append(rows, row)
	}
	return rows
}

func (l lister) bases() []schema.Base {
	var rows []schema.Base
	for _, scope := range l.definitions(syntax.ClassDef) {
		class := l.ClassAt(scope.Node)
		nodes, classes := l.e.Classes.Bases(class)
		for i, node := range nodes {
			row := schema.Base{File: l.rel, Line: l.lineOf(node), Owner: class.Qualname, Position: i + 1, Name: l.Text(node)}
			_, row.Col = l.start(python.NameNode(l.Tree, node))
			row.EndLine, row.EndCol = l.end(node)
			if classes[i] != nil {
				row.Qualname = classes[i].Qualname
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func (l lister) ancestors() (rows []schema.Ancestor) {
	for _, scope := range l.definitions(syntax.ClassDef) {
		class := l.ClassAt(scope.Node)
		for i, ancestor := range l.e.Classes.Order(class)[1:] {
			row := schema.Ancestor{File: l.rel, Line: class.Line(), Owner: class.Qualname, Position: i + 1}
			if !ancestor.IsGap() {
				row.Qualname, row.Origin = ancestor.Qualname, ancestor.File.Origin
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func (l lister) members() []schema.Member {
	var rows []schema.Member
	for _, scope := range l.definitions(syntax.ClassDef) {
		class, first := l.ClassAt(scope.Node), len(rows)
		for name, member := range class.Own() {
			row := schema.Member{File: l.rel, Line: l.lineOf(cmp.Or(member.Node(), scope.Node)), Owner: class.Qualname, Name: name, Qualname: class.Qualname + "." + name}
			switch kind := l.Kind(member.Node()); {
			case member.Symbol == nil:
				row.Kind = schema.MemberInstanceAttribute
			case l.e.Members.IsProperty(class, member):
				row.Kind = schema.MemberProperty
			case kind == syntax.FunctionDef:
				row.Kind = schema.MemberMethod
			case kind == syntax.ClassDef:
				row.Kind = schema.MemberClass
			default:
				row.Kind = schema.MemberAttribute
			}
			rows = append(rows, row)
		}
		slices.SortFunc(rows[first:], func(a, b schema.Member) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Name, b.Name)) })
	}
	return rows
}

func (l lister) params() []schema.Param {
	kinds := [...]schema.ParamKind{schema.ParamPositionalOnly, schema.ParamNormal, schema.ParamVarPositional, schema.ParamKeywordOnly, schema.ParamVarKeyword}
	var rows []schema.Param
	for _, scope := range l.definitions(syntax.FunctionDef) {
		params := l.FunctionAt(scope.Node).Params
		for i, node := range python.Params(l.Tree, scope.Node) {
			span := l.span(node, node)
			rows = append(rows, schema.Param{
				Col: span.Col, EndLine: span.EndLine, EndCol: span.EndCol, FunctionID: l.id(scope.Node), DefaultID: l.id(l.Kid(node, 2)),
				File: l.rel, Line: l.lineOf(node), Owner: l.Qualname(scope), Position: i + 1, Name: params[i].Name,
				Kind: kinds[params[i].Kind-syntax.ParamPositionalOnly], Required: params[i].Required,
				Annotation: l.Text(l.Kid(node, 1)), Default: l.Text(l.Kid(node, 2)),
			})
		}
	}
	return rows
}
