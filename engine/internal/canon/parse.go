package canon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth is how deep arrays and objects may nest.
const maxDepth = 1000

// Reader is a strict way to read JSON. Every one refuses a repeated key, which other readers would disagree about.
type Reader struct {
	// MaxDepth is how deep arrays and objects may nest.
	MaxDepth int
	// Lossless refuses bytes that are not UTF-8 and half of a surrogate pair, which otherwise become U+FFFD.
	Lossless bool
	// Number, if set, checks and respells each number.
	Number func(text string) (json.Number, error)
}

// Parse returns a tree of map[string]any, []any, string, json.Number, bool and nil.
func (r Reader) Parse(text []byte) (any, error) {
	return (&parser{Reader: r}).parse(text)
}

// Parse is Reader.Parse for a text that a person wrote. Its errors give a position.
func Parse(text []byte) (any, error) {
	p := &parser{Reader: Reader{MaxDepth: maxDepth}}
	value, err := p.parse(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s: %w", exactly(text, int(syntax.Offset)-1), err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", positionAt(text, len(text)-len(p.rest)), err)
	}
	return value, nil
}

// parser consumes text that is known to be well formed. After an error, rest begins at the fault.
type parser struct {
	Reader
	rest []byte
	// visit, if set, is told where each member and item begins. path is kept only for it.
	visit func(path []string, rest []byte)
	path  []string
}

func (p *parser) parse(text []byte) (any, error) {
	if p.Lossless && !utf8.Valid(text) {
		return nil, errors.New("the text is not UTF-8")
	}
	if !json.Valid(text) {
		return nil, json.Unmarshal(text, new(json.RawMessage))
	}
	p.rest = text
	return p.value(0)
}

func (p *parser) peek() byte {
	for {
		switch c := p.rest[0]; c {
		case ' ', '\t', '\r', '\n', ',', ':':
			p.rest = p.rest[1:]
		default:
			return c
		}
	}
}

func (p *parser) take(size int) []byte {
	taken := p.rest[:size]
	p.rest = p.rest[size:]
	return taken
}

func (p *parser) value(depth int) (any, error) {
	switch p.peek() {
	case '{', '[':
		opening := p.take(1)[0]
		if depth >= p.MaxDepth {
			return nil, fmt.Errorf("nested deeper than %d", p.MaxDepth)
		}
		if opening == '{' {
			return p.object(depth + 1)
		}
		return p.array(depth + 1)
	case '"':
		return p.text()
	case 't':
		p.take(len("true"))
		return true, nil
	case 'f':
		p.take(len("false"))
		return false, nil
	case 'n':
		p.take(len("null"))
		return nil, nil
	}
	size := bytes.IndexAny(p.rest, ",]} \t\r\n")
	if size < 0 {
		size = len(p.rest)
	}
	if p.Number == nil {
		return json.Number(p.take(size)), nil
	}
	return p.Number(string(p.take(size)))
}

func (p *parser) array(depth int) (any, error) {
	items := []any{}
	for p.peek() != ']' {
		if p.visit != nil {
			p.enter(depth, strconv.Itoa(len(items)), p.rest)
		}
		item, err := p.value(depth)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	p.take(1)
	return items, nil
}

func (p *parser) object(depth int) (any, error) {
	members := map[string]any{}
	for p.peek() != '}' {
		start := p.rest
		key, err := p.text()
		if err != nil {
			return nil, err
		}
		if _, repeated := members[key]; repeated {
			p.rest = start
			return nil, fmt.Errorf("the key %.60q is repeated", key)
		}
		if p.visit != nil {
			p.enter(depth, key, start)
		}
		if members[key], err = p.value(depth); err != nil {
			return nil, err
		}
	}
	p.take(1)
	return members, nil
}

func (p *parser) enter(depth int, step string, start []byte) {
	p.path = append(p.path[:depth-1], step)
	p.visit(p.path, start)
}

func (p *parser) text() (text string, err error) {
	end, isEscaped := 1, false
	for ; p.rest[end] != '"'; end++ {
		if p.rest[end] != '\\' {
			continue
		}
		if unit := escapedUnit(p.rest[end:]); p.Lossless && utf16.IsSurrogate(unit) {
			if end += len(`\uD800`); utf16.DecodeRune(unit, escapedUnit(p.rest[end:])) == utf8.RuneError {
				return "", fmt.Errorf(`\u%04x is half of a surrogate pair`, unit)
			}
		}
		end, isEscaped = end+1, true
	}
	quoted := p.take(end + 1)
	if !isEscaped && (p.Lossless || utf8.Valid(quoted)) {
		return string(quoted[1:end]), nil
	}
	err = json.Unmarshal(quoted, &text)
	return text, err
}

// escapedUnit returns the UTF-16 unit of a leading \u escape, or 0.
func escapedUnit(text []byte) rune {
	if !bytes.HasPrefix(text, []byte(`\u`)) {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit)
}
