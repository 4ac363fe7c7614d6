package notebook

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// Source is what a cell holds.
type Source struct {
	Text   string
	IsCode bool
}

// Sources returns the source of each cell, of every type.
func Sources(data []byte) ([]Source, error) {
	d, err := decode(data)
	if err != nil {
		return nil, err
	}
	sources := make([]Source, len(d.cells))
	for i, cell := range d.cells {
		sources[i] = Source{cell.source, cell.kind == "code"}
	}
	return sources, nil
}

// WithSource gives another source to a cell that has one, counted from 1. It is laid out as the old one was, and
// every other byte stays. fileLine is where the JSON had one line of the old source.
func WithSource(data []byte, number, line int, source string) (content []byte, fileLine int, _ error) {
	d, err := decode(data)
	if err != nil {
		return nil, 0, err
	}
	cell := d.cells[number-1]
	old := string(data[cell.start:cell.end])
	written := quote(source)
	if inner, isList := strings.CutPrefix(old, "["); isList {
		inner = strings.TrimSuffix(inner, "]")
		before, after := inner[:strings.IndexByte(inner, '"')], inner[strings.LastIndexByte(inner, '"')+1:]
		var lines []string
		for line := range strings.Lines(source) {
			lines = append(lines, before+quote(line))
		}
		if written = "[" + strings.Join(lines, ",") + after + "]"; source == "" {
			written = "[]"
		}
	}
	return slices.Concat(data[:cell.start], []byte(written), data[cell.end:]), cell.fileLines[min(line, len(cell.fileLines))-1], nil
}

func quote(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return strings.TrimSuffix(quoted.String(), "\n")
}
