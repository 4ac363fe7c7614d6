package render

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hc/hc/engine"
)

// Table returns a query's result as aligned columns under a heading.
func Table(result *engine.Result) string {
	rows := [][]string{nil, nil}
	for _, name := range result.Columns {
		rows[0] = append(rows[0], Escape(name))
	}
	for _, row := range result.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Escape(cellText(cell, "NULL"))
		}
		rows = append(rows, cells)
	}
	for _, width := range columnWidths(rows) {
		rows[1] = append(rows[1], strings.Repeat("-", width))
	}
	var p page
	p.columns("", rows)
	p.line("(%d row(s))", len(result.Rows))
	return p.String()
}

func cellText(cell any, null string) string {
	switch cell := cell.(type) {
	case nil:
		return null
	case json.RawMessage:
		return string(cell)
	}
	return fmt.Sprint(cell)
}

// CSV returns a query's result with a heading row. For a terminal, control characters are spelt out.
func CSV(result *engine.Result, terminal bool) (string, error) {
	field := func(cell any) string {
		text := cellText(cell, "")
		if _, isText := cell.(string); isText && looksLikeFormula(text) {
			text = "'" + text
		}
		if terminal {
			return Escape(text)
		}
		return text
	}
	records := make([][]string, 1+len(result.Rows))
	for _, name := range result.Columns {
		records[0] = append(records[0], field(name))
	}
	for i, row := range result.Rows {
		for _, cell := range row {
			records[i+1] = append(records[i+1], field(cell))
		}
	}
	var text strings.Builder
	writer := csv.NewWriter(&text)
	for _, record := range records {
		if len(record) == 1 && record[0] == "" {
			writer.Flush()
			text.WriteString("\"\"\n") // readers skip a blank line
		} else if err := writer.Write(record); err != nil {
			return "", err
		}
	}
	writer.Flush()
	return text.String(), writer.Error()
}

// looksLikeFormula says whether a spreadsheet could run the text.
func looksLikeFormula(text string) bool {
	return strings.IndexAny(text, "\t\r") == 0 || strings.IndexAny(strings.TrimLeftFunc(text, unicode.IsSpace), "=+-@") == 0
}

// Objects returns a query's rows as values that JSON prints as objects, with their keys in column order.
func Objects(result *engine.Result) []json.Marshaler {
	keys := distinctKeys(result.Columns)
	objects := make([]json.Marshaler, len(result.Rows))
	for i, row := range result.Rows {
		objects[i] = object{keys, row}
	}
	return objects
}

// distinctKeys numbers repeated column names, as a join gives, so that no value hides another.
func distinctKeys(columns []string) []string {
	keys := make([]string, 0, len(columns))
	for _, name := range columns {
		key := name
		for n := 2; slices.Contains(keys, key) || key != name && slices.Contains(columns, key); n++ {
			key = fmt.Sprint(name, "_", n)
		}
		keys = append(keys, key)
	}
	return keys
}

type object struct {
	keys   []string
	values []any
}

func (o object) MarshalJSON() ([]byte, error) {
	buffer := bytes.NewBufferString("{")
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	for i, key := range o.keys {
		if i > 0 {
			buffer.WriteByte(',')
		}
		if err := encoder.Encode(key); err != nil {
			return nil, err
		}
		buffer.WriteByte(':')
		if err := encoder.Encode(o.values[i]); err != nil {
			return nil, err
		}
	}
	return append(buffer.Bytes(), '}'), nil
}
