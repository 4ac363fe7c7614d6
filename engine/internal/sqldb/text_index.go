package sqldb

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// textRows is for a large table that can give a text cell without boxing it. The text is "" for NULL.
type textRows interface {
	Text(row, column int) string
}

// text returns a cell that may not be valid UTF-8; ok is false if it is of another type.
func (c *content) text(row, column int) (text string, null, ok bool) {
	if c.texts != nil {
		text = c.texts.Text(row, column)
		return text, text == "", true
	}
	cell := c.cell(row, column)
	text, ok = cell.(string)
	return text, cell == nil, ok
}

// sortTexts is sortColumn for text. Names repeat and share long prefixes, so it sorts only the distinct ones.
func sortTexts(c *content, column int) (order []int32, keys []string) {
	type group struct {
		text string
		id   int32
	}
	var groups []group
	var sizes []int32
	ids, groupOf := make(map[string]int32, c.len/4), make([]int32, c.len)
	order = make([]int32, 0, c.len)
	id := int32(-1)
	for row := range c.len {
		text, null, ok := c.text(row, column)
		if null {
			order, groupOf[row] = append(order, int32(row)), -1
			continue
		}
		if !ok {
			return nil, nil
		}
		if id < 0 || groups[id].text != text {
			if id, ok = ids[text]; !ok {
				id = int32(len(groups))
				ids[text], groups, sizes = id, append(groups, group{text, id}), append(sizes, 0)
			}
		}
		groupOf[row] = id
		sizes[id]++
	}
	for i, each := range groups {
		if !utf8.ValidString(each.text) {
			groups[i].text = strings.ToValidUTF8(each.text, "\uFFFD")
		}
	}
	slices.SortFunc(groups, func(a, b group) int { return strings.Compare(a.text, b.text) })
	nulls, next := len(order), make([]int, len(groups))
	order, keys = order[:c.len], make([]string, 0, c.len-nulls)
	for _, each := range groups {
		next[each.id] = nulls + len(keys)
		for range sizes[each.id] {
			keys = append(keys, each.text)
		}
	}
	for row, id := range groupOf {
		if id >= 0 {
			order[next[id]] = int32(row)
			next[id]++
		}
	}
	return order, keys
}
