package graph

import (
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

type edgeKind uint8

// Kinds of edge. edgeRead becomes edgeReference or edgeAttribute.
const (
	edgeRead edgeKind = iota
	edgeCall
	edgeReference
	edgeAttribute
	edgeBase
	edgeDispatch
	edgeValue
)

func (k edgeKind) String() string {
	return string([...]schema.EdgeKind{"", schema.EdgeCall, schema.EdgeReference, schema.EdgeAttribute, schema.EdgeBase, schema.EdgeDispatch, schema.EdgeValue}[k])
}

// edge is a row of edges, as it is found.
type edge struct {
	// from is the qualified name of the definition that it starts at.
	from string
	// to is nil when the receiver is unknown.
	to *target
	use
}

// use is one place where a name is used.
type use struct {
	at   syntax.ID
	kind edgeKind
	// unspelt is set for a special method that Python calls on the value at the node.
	unspelt bool
}

// edgeRow is a row of edges, in a third of the space. Its texts are numbers among those of its file.
type edgeRow struct {
	file                                   *edgeFile
	line, source, name, target, targetFile uint32
	kind                                   edgeKind
	// isOutside is set if no statement of the project defines the target.
	isOutside bool
}

type edgeFile struct {
	rel   string
	texts []string
}

func packEdges(f *world.File, edges []edge) []byte {
	var p packer
	p.number(len(edges))
	for _, e := range edges {
		var to target
		if e.to != nil {
			to = *e.to
		}
		at, name := python.NameNode(f.Tree, e.at), lastPart(to.qualname)
		if !e.unspelt {
			name = f.Spelling(at)
		}
		p.number(f.At(at).Line())
		p.text(e.from, name, to.qualname, to.file)
		p.number(int(e.kind))
		p.flag(e.to != nil && (to.file == "" || to.undefined))
	}
	return p.bytes()
}

func unpackEdges(files []project.File, packed [][]byte) edgeRows {
	unpackers, counts, total := make([]*unpacker, len(files)), make([]int, len(files)), 0
	for i, data := range packed {
		unpackers[i] = unpack(data)
		counts[i] = unpackers[i].number()
		total += counts[i]
	}
	rows := make(edgeRows, 0, total)
	for i, u := range unpackers {
		file, next := &edgeFile{files[i].Rel, u.texts}, func() uint32 { return uint32(u.number()) }
		for range counts[i] {
			rows = append(rows, edgeRow{file, next(), next(), next(), next(), next(), edgeKind(next()), next() == 1})
		}
	}
	return rows
}

// edgeRows presents edges with the columns of schema.Edge.
type edgeRows []edgeRow

func (r edgeRows) Len() int { return len(r) }

// The columns of schema.Edge.
const (
	fileColumn = iota
	lineColumn
	sourceColumn
	kindColumn
	nameColumn
	targetColumn
	targetFileColumn
	byNameColumn
)

func (r edgeRows) Value(row, column int) any {
	switch e := &r[row]; column {
	case lineColumn:
		return int64(e.line)
	case byNameColumn:
		return e.file.texts[e.target] == ""
	}
	if text := r.Text(row, column); text != "" {
		return text
	}
	return nil
}

// Text returns a text cell, or "" for NULL. It spares an index the cost of Value.
func (r edgeRows) Text(row, column int) string {
	switch e := &r[row]; column {
	case fileColumn:
		return e.file.rel
	case sourceColumn:
		return e.file.texts[e.source]
	case kindColumn:
		return e.kind.String()
	case nameColumn:
		return e.file.texts[e.name]
	case targetColumn:
		return e.file.texts[e.target]
	default:
		return e.file.texts[e.targetFile]
	}
}
