package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// graph is what the edges of all files share.
type graph struct {
	*Program
	files []graphFile
	// rel maps the path of each of the project's files to its name in tables.
	rel map[string]string
	// subclasses holds the project's subclasses of each class, and orders their method orders.
	subclasses, orders map[*infer.Class][]*infer.Class
	overridden    sync.Map
}

type graphFile struct {
	project.File
	// parsed is nil for a file that is excluded or does not parse.
	parsed  *infer.File
	classes []*infer.Class
	orders  [][]*infer.Class
}

func (p *Program) newGraph() *graph {
	g := &graph{Program: p, rel: map[string]string{}, subclasses: map[*infer.Class][]*infer.Class{}, orders: map[*infer.Class][]*infer.Class{}}
	for _, file := range p.project.Files() {
		g.files, g.rel[file.Path] = append(g.files, graphFile{File: file}), file.Rel
	}
	p.each(len(g.files), func(i int) {
		// Listing the file's edges runs into the same fault, and reports it.
		defer crashed(new(string))
		if file := &g.files[i]; !file.Excluded && file.Problem == "" && p.world.File(file.Path).File != nil {
			file.parsed = p.world.File(file.Path)
		}
	})
	p.each(len(g.files), func(i int) {
		defer crashed(new(string))
		file, e := &g.files[i], p.world.NewEvaluator()
		if file.parsed == nil {
			return
		}
		for _, scope := range file.parsed.Scopes {
			if scope.Kind == python.ClassScope {
				class := file.parsed.ClassAt(scope.Node)
				file.classes, file.orders = append(file.classes, class), append(file.orders, e.Order(class))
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

func (p *Program) serveGraph(w *whole) {
	edges := sync.OnceValues(func() ([][]edge, error) { return listAll(p.graph(), p.graph().edges) })
	w.tables[schema.Edges] = sync.OnceValues(func() (schema.Rows, error) {
		rows, err := edges()
		return edgeRows(slices.Concat(rows...)), err
	})
	w.tables[schema.Nodes] = sync.OnceValues(func() (schema.Rows, error) {
		used, err := edges()
		if err != nil {
			return nil, err
		}
		rows, err := listAll(p.graph(), p.graph().nodes)
		return schema.RowsOf(schema.Nodes, withUndefined(slices.Concat(rows...), used)), err
	})
	w.tables[schema.FileLinks] = sync.OnceValues(func() (schema.Rows, error) {
		used, err := edges()
		if err != nil {
			return nil, err
		}
		rows, err := listAll(p.graph(), func(i int) []schema.FileLink { return p.graph().links(i, used[i]) })
		return schema.RowsOf(schema.FileLinks, slices.Concat(rows...)), err
	})
}

// listAll returns the rows that list gives for each file.
func listAll[Row any](g *graph, list func(file int) []Row) ([][]Row, error) {
	rows, crashes := make([][]Row, len(g.files)), make([]string, len(g.files))
	g.each(len(g.files), func(i int) {
		defer crashed(&crashes[i])
		rows[i] = list(i)
	})
	if i := slices.IndexFunc(crashes, func(crash string) bool { return crash != "" }); i >= 0 {
		return nil, fmt.Errorf("cannot read the graph from %s: %s", g.files[i].Rel, crashes[i])
	}
	return rows, nil
}

// nodesPerEdge is a little under what is usual, so that most lists never grow.
const nodesPerEdge = 7

func (g *graph) edges(file int) []edge {
	f := g.files[file].parsed
	if f == nil {
		return nil
	}
	l := &edgeLister{
		tracer: tracer{graph: g, e: g.world.NewEvaluator()}, f: f, source: &origin{f.Name, &g.files[file]},
		rows:    make([]edge, 0, len(f.Nodes)/nodesPerEdge),
		symbols: map[*python.Symbol][]target{}, members: map[memberKey][]target{},
	}
	l.walk(f.Root, edgeRead)
	return l.rows
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

func (g *graph) nodes(i int) []schema.Node {
	file := g.files[i]
	module := g.project.ModuleName(file.Path)
	rows := []schema.Node{{Qualname: module, Name: lastPart(module), Kind: "module", File: file.Rel, Line: 1}}
	if file.parsed == nil {
		return rows
	}
	l := lister{File: file.parsed, rel: file.Rel}
	for _, scope := range l.Scopes {
		for _, symbol := range scope.Symbols {
			hasVariable := scope.Kind > python.ClassScope
			for _, binding := range symbol.Bindings {
				kind := l.symbolKind(scope, binding)
				if kind == "" || kind == "variable" && hasVariable {
					continue
				}
				if hasVariable = hasVariable || kind == "variable"; kind == "method" {
					kind = "function"
				}
				rows = append(rows, schema.Node{Qualname: symbolName(l.File, symbol), Name: symbol.Name, Kind: kind, File: file.Rel, Line: l.lineOf(binding)})
			}
		}
	}
	attributes := len(rows)
	for _, class := range file.classes {
		for name, member := range class.Own() {
			if member.Symbol == nil {
				rows = append(rows, schema.Node{Qualname: class.Qualname + "." + name, Name: name, Kind: "variable", File: file.Rel, Line: l.lineOf(cmp.Or(member.Node(), class.Node))})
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
	add := func(name, kind string) {
		for ; name != ""; name = name[:max(0, strings.LastIndexByte(name, '.'))] {
			if _, ok := known[name]; ok {
				return
			}
			known[name], nodes = struct{}{}, append(nodes, schema.Node{Qualname: name, Name: lastPart(name), Kind: kind})
		}
	}
	for _, node := range nodes {
		if node.Kind == "module" {
			add(strings.TrimSuffix(strings.TrimSuffix(node.Qualname, node.Name), "."), "module")
		}
	}
	for _, rows := range edges {
		for i := range rows {
			if to := rows[i].to; to != nil && (to.file == "" || to.undefined) {
				add(to.qualname, "outside")
			}
		}
	}
	return nodes
}
