package structure

import (
	"slices"
	"unicode/utf8"
)

// Places gives the same lines and columns as syntax.Tree.Position, in a time that does not grow with a line's length.
type Places struct {
	lineStarts []int
	// trailing holds the offset of each byte that starts no character.
	trailing []int
}

// PlacesIn indexes a source.
func PlacesIn(source string) *Places {
	p := &Places{lineStarts: []int{0}}
	for i := range len(source) {
		if source[i] == '\n' {
			p.lineStarts = append(p.lineStarts, i+1)
		} else if !utf8.RuneStart(source[i]) {
			p.trailing = append(p.trailing, i)
		}
	}
	return p
}

// Position returns the line and column of a byte offset. Both count from 1, the column in characters.
func (p *Places) Position(offset int) (line, col int) {
	line, _ = slices.BinarySearch(p.lineStarts, offset+1)
	start := p.LineStart(line)
	first, _ := slices.BinarySearch(p.trailing, start)
	last, _ := slices.BinarySearch(p.trailing, offset)
	return line, 1 + offset - start - (last - first)
}

// LineStart returns the offset of a line.
func (p *Places) LineStart(line int) int { return p.lineStarts[line-1] }
