package canon

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Position is a place in a text. Both numbers count from 1, the column in characters.
type Position struct{ Line, Col int }

func (p Position) String() string { return fmt.Sprintf("line %d, column %d", p.Line, p.Col) }

// positionAt skips what lies between two tokens.
func positionAt(text []byte, offset int) Position {
	offset = len(text) - len(bytes.TrimLeft(text[min(offset, len(text)):], " \t\r\n,:"))
	return exactly(text, offset)
}

func exactly(text []byte, offset int) Position {
	before := text[:max(0, min(offset, len(text)))]
	return Position{bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1}
}

// Locate returns where the member or item at a path of keys and indexes begins, or else the nearest one above it.
func Locate(text []byte, path []string) Position {
	offset := 0
	p := &parser{Reader: Reader{MaxDepth: maxDepth}, visit: func(at []string, rest []byte) {
		if len(at) <= len(path) && slices.Equal(at, path[:len(at)]) {
			offset = len(text) - len(rest)
		}
	}}
	_, _ = p.parse(text)
	return positionAt(text, offset)
}
