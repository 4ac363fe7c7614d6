package graph

import (
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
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

// edge is a row of edges, in a fifth of the space. A question reads few cells of most rows.
type edge struct {
	from *origin
	// to is nil when the receiver is unknown.
	to *target
	use
}

// origin is a definition that edges start at.
type origin struct {
	qualname string
	file     *graphFile
}

// use is one place where a name is used.
type use struct {
	at   syntax.ID
	kind edgeKind
	// unspelt is set for a special method that Python calls on the value at the node.
	unspelt bool
}

// edgeRows presents edges with the columns of schema.Edge.
type edgeRows []edge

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
		f := e.from.file.parsed
		return int64(world.Place{File: f, Node: python.NameNode(f.Tree, e.at)}.Line())
	case byNameColumn:
		return e.to == nil
	}
	if text := r.Text(row, column); text != "" {
		return text
	}
	return nil
}

// Text returns a text cell, or "" for NULL. It spares an index the cost of Value.
func (r edgeRows) Text(row, column int) string {
	switch e := &r[row]; {
	case column == fileColumn:
		return e.from.file.Rel
	case column == sourceColumn:
		return e.from.qualname
	case column == kindColumn:
		return e.kind.String()
	case column == nameColumn && e.unspelt:
		return lastPart(e.to.qualname)
	case column == nameColumn:
		f := e.from.file.parsed
		return f.Spelling(python.NameNode(f.Tree, e.at))
	case column == targetColumn && e.to != nil:
		return e.to.qualname
	case column == targetFileColumn && e.to != nil:
		return e.to.file
	default:
		return ""
	}
}
