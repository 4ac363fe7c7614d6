package resolve

import (
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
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
	return [...]string{"", "call", "reference", "attribute", "base", "dispatch", "value"}[k]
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

func (r edgeRows) Value(row, column int) any {
	const file, line, source, kind, name, target, targetFile, byName = 0, 1, 2, 3, 4, 5, 6, 7
	e := &r[row]
	f := e.from.file.parsed
	switch {
	case column == file:
		return e.from.file.Rel
	case column == line:
		return int64(infer.Place{File: f, Node: nameOf(f, e.at)}.Line())
	case column == source:
		return e.from.qualname
	case column == kind:
		return e.kind.String()
	case column == name && e.unspelt:
		return lastPart(e.to.qualname)
	case column == name:
		return f.Spelling(nameOf(f, e.at))
	case column == byName:
		return e.to == nil
	case column == target && e.to != nil:
		return e.to.qualname
	case column == targetFile && e.to != nil && e.to.file != "":
		return e.to.file
	default:
		return nil
	}
}
