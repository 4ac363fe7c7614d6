package sqldb

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hc/hc/schema"
)

// content is a table's rows, with an index for each column that is built when first used.
type content struct {
	len int
	// cell returns a value in the form that the engine expects for the column's type.
	cell    func(row, column int) any
	indexes []func() *columnIndex
	// texts may be nil.
	texts textRows
}

func newContent(count int, columns []schema.Column, cell func(row, column int) any) *content {
	c := &content{len: count, cell: cell, indexes: make([]func() *columnIndex, len(columns))}
	for i, column := range columns {
		c.indexes[i] = sync.OnceValue(func() *columnIndex { return c.buildIndex(i, column.Type) })
	}
	return c
}

func contentOf(rows schema.Rows, columns []schema.Column) *content {
	c := newContent(rows.Len(), columns, func(row, column int) any {
		return engineValue(rows.Value(row, column), columns[column].Type)
	})
	c.texts, _ = rows.(textRows)
	return c
}

func engineValue(cell any, columnType schema.Type) any {
	switch value := cell.(type) {
	case bool:
		if value {
			return int8(1)
		}
		return int8(0)
	case string:
		if columnType == schema.JSON {
			return types.NewLazyJSONDocument([]byte(value))
		}
		// The engine fails a whole query on text that is not UTF-8, as a file's name can be.
		if !utf8.ValidString(value) {
			return strings.ToValidUTF8(value, "\uFFFD")
		}
	}
	return cell
}

// columnIndex is a table's row numbers in the order of one column: NULLs, then rising values.
type columnIndex struct {
	order []int32
	nulls int
	// One of these holds the values of order[nulls:].
	texts   []string
	numbers []int64
}

func (c *content) buildIndex(column int, columnType schema.Type) *columnIndex {
	index := &columnIndex{}
	if columnType == schema.Text {
		index.order, index.texts = sortTexts(c, column)
	} else {
		index.order, index.numbers = sortColumn(c, column, integer)
	}
	if index.order == nil {
		return nil
	}
	index.nulls = len(index.order) - len(index.texts) - len(index.numbers)
	return index
}

// sortColumn returns nil if a cell is not of the column's type, as can happen in a derived table.
func sortColumn[K cmp.Ordered](c *content, column int, keyOf func(any) (K, bool)) (order []int32, keys []K) {
	type entry struct {
		key K
		row int32
	}
	count := c.len
	order = make([]int32, 0, count)
	entries := make([]entry, 0, count)
	for row := range count {
		if cell := c.cell(row, column); cell == nil {
			order = append(order, int32(row))
		} else if key, ok := keyOf(cell); ok {
			entries = append(entries, entry{key, int32(row)})
		} else {
			return nil, nil
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.row, b.row)) })
	keys = make([]K, len(entries))
	for i, e := range entries {
		keys[i], order = e.key, append(order, e.row)
	}
	return order, keys
}

// span returns where in order the rows equal to key start and end; ok is false for a key of another type.
func (x *columnIndex) span(key any) (start, end int, ok bool) {
	if text, isText := key.(string); isText {
		start, end = equalSpan(x.texts, text)
		ok = len(x.numbers) == 0
	} else if number, isNumber := integer(key); isNumber {
		start, end = equalSpan(x.numbers, number)
		ok = len(x.texts) == 0
	}
	return x.nulls + start, x.nulls + end, ok
}

func equalSpan[K cmp.Ordered](keys []K, key K) (start, end int) {
	start, found := slices.BinarySearch(keys, key)
	if !found {
		return start, start
	}
	rest := keys[start:]
	if len(rest) == 1 || rest[1] != key {
		return start, start + 1
	}
	return start, start + sort.Search(len(rest), func(i int) bool { return rest[i] != key })
}
