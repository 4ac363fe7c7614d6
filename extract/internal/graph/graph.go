// Package graph lists what uses what: the edges between definitions, and the links between files.
package graph

import (
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Keep returns a result for each file: an earlier run's if that still holds, and else what compute gives.
// answer serves the facts of kind SubclassesFact.
type Keep func(job string, files []project.File, answer func(key string) uint64, compute func(file project.File) []byte) ([][]byte, error)

// SubclassesFact says which classes have an ancestor of one name.
const SubclassesFact reads.Kind = "subclasses"

// Graph is what the edges of all files share.
type Graph struct {
	world      *world.World
	keep       Keep
	outlines   func() (*outlines, error)
	edges      func() (edgeRows, error)
	subclasses memo.Table[*world.Class, []*world.Class]
	overridden memo.Table[overrideKey, []target]
}

// outlines is what each file adds to the graph, apart from its edges.
type outlines struct {
	nodes []schema.Node
	// imports has each file's links to modules.
	imports [][]schema.FileLink
	// heirs has the project's classes by the qualified name of each of their ancestors.
	heirs map[string][]heir
}

// heir is a class, by its place among those of its file.
type heir struct {
	path   string
	number int
}

// New returns at once.
func New(w *world.World, keep Keep) *Graph {
	g := &Graph{world: w, keep: keep}
	g.outlines, g.edges = sync.OnceValues(g.findOutlines), sync.OnceValues(g.findEdges)
	return g
}

// Builders returns the builder of each of the graph's tables.
func (g *Graph) Builders() tables.Builders {
	return tables.Builders{
		schema.Edges: func() (schema.Rows, error) { return g.edges() },
		schema.Nodes: func() (schema.Rows, error) {
			edges, err := g.edges()
			if err != nil {
				return nil, err
			}
			all, _ := g.outlines()
			return schema.RowsOf(schema.Nodes, withUndefined(slices.Clip(all.nodes), edges)), nil
		},
		schema.FileLinks: func() (schema.Rows, error) {
			edges, err := g.edges()
			if err != nil {
				return nil, err
			}
			all, _ := g.outlines()
			return schema.RowsOf(schema.FileLinks, allLinks(g.world.Project.Files(), edges, all.imports)), nil
		},
	}
}

// parsed returns nil for a file that does not parse. The work at hand then rests on all of the file.
func (g *Graph) parsed(file project.File) *world.File {
	if file.Problem != "" {
		return nil
	}
	f := g.world.File(file.Path)
	if f.File == nil {
		return nil
	}
	f.Source()
	f.Scan()
	return f
}

func classesOf(f *world.File) (classes []*world.Class) {
	for _, scope := range f.Scopes {
		if scope.Kind == python.ClassScope {
			classes = append(classes, f.ClassAt(scope.Node))
		}
	}
	return classes
}

func (g *Graph) findOutlines() (*outlines, error) {
	files := g.world.Project.Files()
	packed, err := g.keep("outlines", files, nil, g.outline)
	all := &outlines{imports: make([][]schema.FileLink, len(files)), heirs: map[string][]heir{}}
	for i, data := range packed {
		if err != nil {
			break
		}
		u, rel := unpack(data), files[i].Rel
		for range u.number() {
			all.nodes = append(all.nodes, schema.Node{Qualname: u.text(), Name: u.text(), Kind: schema.NodeKind(u.text()), File: rel, Line: u.number()})
		}
		for range u.number() {
			all.imports[i] = append(all.imports[i], schema.FileLink{File: rel, How: schema.LinkKind(u.text()), Module: u.text(), TargetFile: u.text(), Found: u.number() == 1})
		}
		for len(u.rest) > 0 {
			ancestor := u.text()
			all.heirs[ancestor] = append(all.heirs[ancestor], heir{files[i].Path, u.number()})
		}
	}
	return all, err
}

func (g *Graph) outline(file project.File) []byte {
	f := g.parsed(file)
	// A test that is excluded from verifying still has to be run.
	links := g.imports(file, f)
	if g.world.Project.IsExcluded(file.Path) {
		f = nil
	}
	var p packer
	nodes := g.nodes(file, f)
	p.number(len(nodes))
	for _, node := range nodes {
		p.text(node.Qualname, node.Name, string(node.Kind))
		p.number(node.Line)
	}
	p.number(len(links))
	for _, link := range links {
		p.text(string(link.How), link.Module, link.TargetFile)
		p.flag(link.Found)
	}
	if f == nil {
		return p.bytes()
	}
	e := infer.New(g.world)
	for number, class := range classesOf(f) {
		for _, base := range e.Classes.Order(class)[1:] {
			// Hardly any value that is declared a dict or a str is one of the project's subclasses.
			if base.File.Name != "builtins" && !base.IsGap() {
				p.text(base.Qualname)
				p.number(number)
			}
		}
	}
	return p.bytes()
}

func (g *Graph) digestOfHeirs(qualname string) uint64 {
	all, _ := g.outlines()
	return xxhash.Sum64(fmt.Append(nil, all.heirs[qualname]))
}

// subclassesOf returns the project's subclasses of a class, in the order of their files.
func (g *Graph) subclassesOf(base *world.Class) []*world.Class {
	return *g.subclasses.Get(base, func() *[]*world.Class {
		question := reads.Question{Kind: SubclassesFact, Key: base.Qualname}
		reads.Note(reads.Of(reads.Fact{Question: question, Digest: func() uint64 { return g.digestOfHeirs(base.Qualname) }}))
		all, _ := g.outlines()
		var found, inFile []*world.Class
		for _, each := range slices.Compact(slices.Clone(all.heirs[base.Qualname])) {
			if f := g.world.File(each.path); f.File != nil && (len(inFile) == 0 || inFile[0].File != f) {
				inFile = classesOf(f)
			}
			// Several classes may have one name.
			if each.number < len(inFile) && slices.Contains(infer.New(g.world).Classes.Order(inFile[each.number])[1:], base) {
				found = append(found, inFile[each.number])
			}
		}
		return &found
	})
}

func (g *Graph) findEdges() (edgeRows, error) {
	if _, err := g.outlines(); err != nil {
		return nil, err
	}
	files := tables.Included(g.world)
	packed, err := g.keep("edges", files, g.digestOfHeirs, g.edgesIn)
	if err != nil {
		return nil, err
	}
	return unpackEdges(files, packed), nil
}

// nodesPerEdge is a little under what is usual, so that most lists never grow.
const nodesPerEdge = 7

func (g *Graph) edgesIn(file project.File) []byte {
	f := g.parsed(file)
	if f == nil {
		return packEdges(nil, nil)
	}
	l := &edgeLister{
		tracer: tracer{Graph: g, e: infer.New(g.world)}, f: f, source: f.Name,
		rows:    make([]edge, 0, len(f.Nodes)/nodesPerEdge),
		symbols: map[*python.Symbol][]target{}, members: map[memberKey][]target{},
	}
	l.walk(f.Root, edgeRead)
	return packEdges(f, l.rows)
}
