// Package graph lists what uses what: the edges between definitions, and the links between files.
package graph

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Graph is what the edges of all files share.
type Graph struct {
	world *world.World
	files []graphFile
	// rel maps the path of each of the project's files to its name in tables.
	rel map[string]string
	// subclasses holds the project's subclasses of each class, and orders their method orders.
	subclasses, orders map[*world.Class][]*world.Class
	overridden         sync.Map
}

type graphFile struct {
	project.File
	// parsed is nil for a file that is excluded or does not parse.
	parsed  *world.File
	classes []*world.Class
	orders  [][]*world.Class
}

// New reads the project's classes.
func New(w *world.World) *Graph {
	g := &Graph{world: w, rel: map[string]string{}, subclasses: map[*world.Class][]*world.Class{}, orders: map[*world.Class][]*world.Class{}}
	for _, file := range w.Project.Files() {
		g.files, g.rel[file.Path] = append(g.files, graphFile{File: file}), file.Rel
	}
	w.Workers.Each(len(g.files), func(i int) {
		// Listing the file's edges runs into the same fault, and reports it.
		defer workers.Recover(new(string))
		if file := &g.files[i]; !file.Excluded && file.Problem == "" && w.File(file.Path).File != nil {
			file.parsed = w.File(file.Path)
		}
	})
	w.Workers.Each(len(g.files), func(i int) {
		defer workers.Recover(new(string))
		file, e := &g.files[i], infer.New(w)
		if file.parsed == nil {
			return
		}
		for _, scope := range file.parsed.Scopes {
			if scope.Kind == python.ClassScope {
				class := file.parsed.ClassAt(scope.Node)
				file.classes, file.orders = append(file.classes, class), append(file.orders, e.Classes.Order(class))
			}
		}
	})
	for _, file := range g.files {
		for i, class := range file.classes {
			g.orders[class] = file.orders[i]
			for _, base := range file.orders[i][1:] {
				// Hardly any value that is declared a dict or a str is one of the project's subclasses.
				if base.File.Name != "builtins" && !base.IsGap() {
					g.subclasses[base] = append(g.subclasses[base], class)
				}
			}
		}
	}
	return g
}

// Builders returns the builder of each of the graph's tables.
func Builders(graph func() *Graph) tables.Builders {
	all := tables.Builders{}
	edges := sync.OnceValues(func() ([][]edge, error) { return listAll(graph(), graph().edges) })
	all[schema.Edges] = func() (schema.Rows, error) {
		rows, err := edges()
		return edgeRows(slices.Concat(rows...)), err
	}
	all[schema.Nodes] = func() (schema.Rows, error) {
		used, err := edges()
		if err != nil {
			return nil, err
		}
		rows, err := listAll(graph(), graph().nodes)
		return schema.RowsOf(schema.Nodes, withUndefined(slices.Concat(rows...), used)), err
	}
	all[schema.FileLinks] = func() (schema.Rows, error) {
		used, err := edges()
		if err != nil {
			return nil, err
		}
		rows, err := listAll(graph(), func(i int) []schema.FileLink { return graph().links(i, used[i]) })
		return schema.RowsOf(schema.FileLinks, slices.Concat(rows...)), err
	}
	return all
}

// listAll returns the rows that list gives for each file.
func listAll[Row any](g *Graph, list func(file int) []Row) ([][]Row, error) {
	return workers.Map(g.world.Workers, len(g.files), func(i int) string { return g.files[i].Rel }, list)
}

// nodesPerEdge is a little under what is usual, so that most lists never grow.
const nodesPerEdge = 7

func (g *Graph) edges(file int) []edge {
	f := g.files[file].parsed
	if f == nil {
		return nil
	}
	l := &edgeLister{
		tracer: tracer{Graph: g, e: infer.New(g.world)}, f: f, source: &origin{f.Name, &g.files[file]},
		rows:    make([]edge, 0, len(f.Nodes)/nodesPerEdge),
		symbols: map[*python.Symbol][]target{}, members: map[memberKey][]target{},
	}
	l.walk(f.Root, edgeRead)
	return l.rows
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

var nodeKinds = map[schema.SymbolKind]schema.NodeKind{
	schema.SymbolClass: schema.NodeClass, schema.SymbolFunction: schema.NodeFunction, schema.SymbolMethod: schema.NodeFunction, schema.SymbolVariable: schema.NodeVariable,
}

func (g *Graph) nodes(i int) []schema.Node {
	file := g.files[i]
	module := g.world.Project.ModuleName(file.Path)
	rows := []schema.Node{{Qualname: module, Name: lastPart(module), Kind: schema.NodeModule, File: file.Rel, Line: 1}}
	if file.parsed == nil {
		return rows
	}
	f := file.parsed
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
	for _, class := range file.classes {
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
func withUndefined(nodes []schema.Node, edges [][]edge) []schema.Node {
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
	for _, rows := range edges {
		for i := range rows {
			if to := rows[i].to; to != nil && (to.file == "" || to.undefined) {
				add(to.qualname, schema.NodeOutside)
			}
		}
	}
	return nodes
}
