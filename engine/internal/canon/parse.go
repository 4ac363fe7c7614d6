package canon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"
)

// maxDepth is how deep arrays and objects may nest.
const maxDepth = 1000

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

// Parse returns a tree of map[string]any, []any, string, json.Number, bool and nil. It refuses a repeated
// key, which readers would disagree about. Its errors give a position.
func Parse(text []byte) (any, error) {
	p := newParser(text)
	var syntax *json.SyntaxError
	// A decoder that reads tokens does not say reliably where a fault is.
	if err := json.Unmarshal(text, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, fmt.Errorf("%s: %w", exactly(text, int(syntax.Offset)-1), err)
	}
	return p.value()
}

// Locate returns where the member or item at a path of keys and indexes begins, or else the nearest one above it.
func Locate(text []byte, path []string) Position {
	p, offset := newParser(text), 0
	p.visit = func(at []string, start int) {
		if len(at) <= len(path) && slices.Equal(at, path[:len(at)]) {
			offset = start
		}
	}
	_, _ = p.value()
	return positionAt(text, offset)
}

type parser struct {
	*json.Decoder
	text  []byte
	path  []string
	visit func(path []string, offset int)
}

func newParser(text []byte) *parser {
	p := &parser{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text}
	p.UseNumber()
	return p
}

func (p *parser) value() (any, error) {
	token, err := p.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	opening, isContainer := token.(json.Delim)
	if err != nil || !isContainer {
		return token, err
	}
	if len(p.path) >= maxDepth {
		return nil, fmt.Errorf("%s: nested deeper than %d", positionAt(p.text, int(p.InputOffset())), maxDepth)
	}
	items, members := []any{}, map[string]any{}
	for p.More() {
		start, key := int(p.InputOffset()), strconv.Itoa(len(items))
		if opening == '{' {
			if token, err = p.Token(); err != nil {
				return nil, err
			}
			key, _ = token.(string)
			if _, repeated := members[key]; repeated {
				return nil, fmt.Errorf("%s: the key %.60q is repeated", positionAt(p.text, start), key)
			}
		}
		if p.path = append(p.path, key); p.visit != nil {
			p.visit(p.path, start)
		}
		item, err := p.value()
		if p.path = p.path[:len(p.path)-1]; err != nil {
			return nil, err
		} else if opening == '{' {
			members[key] = item
		} else {
			items = append(items, item)
		}
	}
	if _, err = p.Token(); opening == '{' {
		return members, err
	}
	return items, err
}
