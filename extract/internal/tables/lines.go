package tables

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// lineRows serves the columns of schema.SourceLine without a struct and a closure for each line.
type lineRows []sourceLine

type sourceLine struct {
	*linedFile
	number     int32
	start, end uint32
}

type linedFile struct {
	parsed *world.File
	// rel is boxed once, as every line's row asks for it.
	rel  any
	text string
}

func (r lineRows) Len() int { return len(r) }

func (r lineRows) Value(row, column int) any {
	const fileColumn, lineColumn, textColumn, symbolColumn, cellColumn = 0, 1, 2, 3, 4
	switch line := r[row]; column {
	case fileColumn:
		return line.rel
	case lineColumn:
		return int64(line.number)
	case textColumn:
		return line.text[line.start:line.end]
	case symbolColumn:
		return line.symbol()
	default:
		return line.inCell(column == cellColumn)
	}
}

// inCell returns the number of a notebook's cell, or else of the line in it.
func (l sourceLine) inCell(wantsCell bool) any {
	if !l.parsed.IsNotebook() {
		return nil
	}
	place := l.parsed.Notebook.Place(int(l.number))
	if wantsCell {
		return int64(place.Cell)
	}
	return int64(place.Line)
}

func (l sourceLine) symbol() any {
	f := l.parsed
	if f.File == nil {
		return nil
	}
	var innermost *python.Scope
	// It goes by lines, as a notebook's text and its tree differ in their offsets.
	line := int(l.number)
	for _, scope := range f.Scopes {
		node := f.Nodes[scope.Node]
		if (node.Kind == syntax.FunctionDef || node.Kind == syntax.ClassDef) && f.Line(node.Start) <= line && line <= f.Line(node.End-1) &&
			scope.Kind != python.TypeParamScope && (innermost == nil || node.Start > f.Nodes[innermost.Node].Start) {
			innermost = scope
		}
	}
	if innermost == nil {
		return nil
	}
	return f.Qualname(innermost)
}

func (q *Code) sourceLines() (schema.Rows, error) {
	lines, err := ofReadable(q, func(parsed *world.File, rel string) []sourceLine {
		f := &linedFile{parsed: parsed, rel: rel}
		f.text = Text(q.world, f.parsed)
		lines, start := make([]sourceLine, 0, strings.Count(f.text, "\n")+1), 0
		for line := range strings.Lines(f.text) {
			lines = append(lines, sourceLine{f, int32(len(lines) + 1), uint32(start), uint32(start + len(strings.TrimSuffix(line, "\n")))})
			start += len(line)
		}
		return lines
	})
	return lineRows(lines), err
}

// Text decodes as much as it can of a file that does not parse; it is "" for one that cannot be read.
func Text(w *world.World, f *world.File) string {
	switch {
	case f.File != nil && f.IsNotebook():
		return f.Notebook.Text
	case f.File != nil:
		return f.Source()
	case f.IsNotebook():
		return ""
	}
	src, err := w.Project.Read(f.Path)
	if err != nil {
		return ""
	}
	return syntax.DecodeLeniently(src)
}
