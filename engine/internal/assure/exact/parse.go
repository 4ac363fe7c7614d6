// Package exact reads and writes JSON without ever rounding a number.
//
// A value is a tree of map[string]any, []any, string, json.Number, bool and nil. Each number has one
// spelling for its value and its type, so two trees are equal exactly when reflect.DeepEqual says so.
package exact

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 500

// Parse reads one JSON value. It refuses what would make two different texts look alike: a repeated
// key, bytes that are not UTF-8, and half of a surrogate pair. It also refuses NaN and Infinity, and
// a number or a nesting past the limits.
func Parse(text []byte) (any, error) {
	if !utf8.Valid(text) {
		return nil, errors.New("the text is not UTF-8")
	}
	if !json.Valid(text) {
		return nil, json.Unmarshal(text, new(json.RawMessage))
	}
	return (&parser{text}).value(0)
}

// parser consumes text that is known to be well formed.
type parser struct{ rest []byte }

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
		if depth >= MaxDepth {
			return nil, fmt.Errorf("nested deeper than %d", MaxDepth)
		}
		if p.take(1)[0] == '{' {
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
	return Number(string(p.take(size)))
}

func (p *parser) array(depth int) (any, error) {
	items := []any{}
	for p.peek() != ']' {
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
		key, err := p.text()
		if err != nil {
			return nil, err
		}
		if _, repeated := members[key]; repeated {
			return nil, fmt.Errorf("the key %.60q is repeated", key)
		}
		if members[key], err = p.value(depth); err != nil {
			return nil, err
		}
	}
	p.take(1)
	return members, nil
}

func (p *parser) text() (text string, err error) {
	end, isEscaped := 1, false
	for ; p.rest[end] != '"'; end++ {
		if p.rest[end] != '\\' {
			continue
		}
		if unit := escapedUnit(p.rest[end:]); utf16.IsSurrogate(unit) {
			if end += len(`\uD800`); utf16.DecodeRune(unit, escapedUnit(p.rest[end:])) == utf8.RuneError {
				return "", fmt.Errorf(`\u%04x is half of a surrogate pair`, unit)
			}
		}
		end, isEscaped = end+1, true
	}
	quoted := p.take(end + 1)
	if !isEscaped {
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
