package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/hc/hc/mcp/tools"
)

const (
	defaultItems = 50
	// innerItems bounds the lists inside a list's items, and the keys of an object that is not the result itself.
	innerItems = 20
	// Sizes are in bytes, of which those outside ASCII count twice: they make more tokens.
	defaultSize = 12_000
	maxSize     = 60_000
	// shortText is the length down to which strings are cut before any list is.
	shortText = 400
)

// object is a JSON object that keeps its order.
type object []member

type member struct {
	key   string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, m := range o {
		key, _ := encode(m.key)
		value, err := encode(m.value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, key...), ':'), value...)
	}
	return append(text, '}'), nil
}

// objectOf returns a struct's JSON as objects, []any and scalars.
func objectOf(value any) (object, error) {
	text, err := encode(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	tree, err := decode(decoder)
	result, _ := tree.(object)
	return result, err
}

func decode(decoder *json.Decoder) (any, error) {
	token, err := decoder.Token()
	if _, opens := token.(json.Delim); !opens {
		return token, err
	}
	items := []any{}
	for decoder.More() {
		item, err := decode(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if token == json.Delim('[') {
		_, err = decoder.Token()
		return items, err
	}
	members := object{}
	for pair := range slices.Chunk(items, 2) {
		members = append(members, member{fmt.Sprint(pair[0]), pair[1]})
	}
	_, err = decoder.Token()
	return members, err
}

// shorten returns a result's JSON with at most limit items in each list, or fewer if it would be long.
func shorten(result object, limit int) ([]byte, error) {
	items := min(max(cmp.Or(limit, defaultItems), 1), tools.MaxItems)
	size := min(max(defaultSize, defaultSize*items/defaultItems), maxSize)
	for c := (truncator{items: items, characters: size / 4}); ; {
		text, err := encode(c.result(result))
		switch {
		case err != nil || weight(text) <= size:
			return text, err
		case c.characters > shortText:
			c.characters = max(c.characters/2, shortText)
		case c.items > 1:
			c.items = c.items * 4 / 5
		case c.characters > shortText/8:
			c.characters /= 2
		case c.items > 0:
			c.items = 0
		default:
			return encode(object{{"success", false}, {"error", "the answer is too long, even when shortened"}})
		}
	}
}

func weight(text []byte) int {
	total := len(text)
	for _, b := range text {
		total += int(b >> 7)
	}
	return total
}

type truncator struct {
	items, characters int
	omitted           map[string]int
}

func (c truncator) result(whole object) object {
	c.omitted = map[string]int{}
	var short object
	for _, m := range whole {
		switch text, _ := m.value.(string); {
		case m.key == "omitted":
			already, _ := m.value.(object)
			for _, list := range already {
				number, _ := list.value.(json.Number)
				count, _ := number.Int64()
				c.omitted[list.key] += int(count)
			}
		case m.key == "text": // a whole report
			short = append(short, member{m.key, cutText(text, max(c.characters, 6*min(c.characters, shortText)))})
		case m.key == "columns" && c.items > 0: // one for each cell of a row
			short = append(short, member{m.key, c.cut(m.value, m.key, tools.MaxItems)})
		default:
			short = append(short, member{m.key, c.cut(m.value, m.key, c.items)})
		}
	}
	if len(c.omitted) > 0 {
		short = append(short, member{"omitted", c.omitted})
	}
	return short
}

func (c truncator) cut(value any, path string, items int) any {
	switch value := value.(type) {
	case string:
		return cutText(value, c.characters)
	case object:
		short := slices.Clone(value[:c.keep(len(value), innerItems, path)])
		for i, m := range short {
			short[i].value = c.cut(m.value, path+"."+m.key, items)
		}
		return short
	case []any:
		short := slices.Clone(value[:c.keep(len(value), items, path)])
		for i, item := range short {
			if row, isRow := item.([]any); isRow {
				short[i] = c.row(row, path+"[]")
			} else {
				short[i] = c.cut(item, path+"[]", innerItems)
			}
		}
		return short
	}
	return value
}

// row keeps every cell, since their places mean something.
func (c truncator) row(cells []any, path string) []any {
	short := make([]any, len(cells))
	for i, cell := range cells {
		short[i] = c.cut(cell, path+"[]", innerItems)
	}
	return short
}

func (c truncator) keep(have, most int, path string) int {
	if have > most {
		c.omitted[path] += have - most
	}
	return min(have, most)
}

func cutText(text string, characters int) string {
	for offset := range text {
		if characters--; characters < 0 {
			return fmt.Sprintf("%s… (%d more characters)", text[:offset], utf8.RuneCountInString(text[offset:]))
		}
	}
	return text
}
