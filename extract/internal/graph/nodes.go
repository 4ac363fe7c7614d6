package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

var nodeKinds = map[schema.SymbolKind]schema.NodeKind{
	schema.SymbolClass: schema.NodeClass, schema.SymbolFunction: schema.NodeFunction, schema.SymbolMethod: schema.NodeFunction, schema.SymbolVariable: schema.NodeVariable,
}

// nodes takes a nil f for a file that is excluded or does not parse.
func (g *Graph) nodes(file project.File, f *world.File) []schema.Node {
	module := g.world.Project.ModuleName(file.Path)
	rows := []schema.Node{{Qualname: module, Name: lastPart(module), Kind: schema.NodeModule, File: file.Rel, Line: 1}}
	if f == nil {
		return rows
	}
	for _, scope := range f.Scopes {
		for _, symbol := range scope.Symbols {
			hasVariable := scope.Kind > python.ClassScope
			for _, binding := range symbol.Bindings {
				kind := nodeKinds[tables.SymbolKind(f, scope, binding)]
				if kind == "" || kind == schema.NodeVariable && hasVariable {
					continue
				}
				hasVariable = hasVariable || kind == schema.NodeVariable
				rows = append(rows, schema.Node{Qualname: symbolName(f, symbol), Name: symbol.Name, Kind: kind, File: file.Rel, Line: f.At(binding).Line()})
			}
		}
	}
	attributes := len(rows)
	for _, class := range classesOf(f) {
		for name, member := range class.Own() {
			if member.Symbol == nil {
				rows = append(rows, schema.Node{Qualname: class.Qualname + "." + name, Name: name, Kind: schema.NodeVariable, File: file.Rel, Line: f.At(cmp.Or(member.Node(), class.Node)).Line()})
			}
		}
	}
	slices.SortFunc(rows[attributes:], func(a, b schema.Node) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Qualname, b.Qualname)) })
	return rows
}

// withUndefined adds the packages that are only folders, and the targets that have no definition with what holds them.
func withUndefined(nodes []schema.Node, edges edgeRows) []schema.Node {
	known := make(map[string]struct{}, len(nodes))
	for _, node := range nodes {
		known[node.Qualname] = struct{}{}
	}
	add := func(name string, kind schema.NodeKind) {
		for ; name != ""; name = name[:max(0, strings.LastIndexByte(name, '.'))] {
			if _, ok := known[name]; ok {
				return
			}
			known[name], nodes = struct{}{}, append(nodes, schema.Node{Qualname: name, Name: lastPart(name), Kind: kind})
		}
	}
	for _, node := range nodes {
		if node.Kind == schema.NodeModule {
			add(strings.TrimSuffix(strings.TrimSuffix(node.Qualname, node.Name), "."), schema.NodeModule)
		}
	}
	for i, each := range edges {
		if each.isOutside {
			add(edges.Text(i, targetColumn), schema.NodeOutside)
		}
	}
	return nodes
}
