// Package schema declares every table and column once, with its description.
// It serves hc's own packages and is not for outside use.
//
// A table is a struct with one field for each column, tagged `col:"name[,key][,index][,null][,json]"` and
// `doc:"..."`. A key is unique and indexed. With null, the field's zero value reads as NULL.
// A field of type func() string is text that is worked out only when a query reads its row, and one of type *string
// is text that may be empty without being NULL. An embedded struct stands for its fields.
package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Type is a column's SQL type.
type Type string

// Types of column.
const (
	Text    Type = "text"
	Integer Type = "integer"
	Boolean Type = "boolean"
	JSON    Type = "json"
)

// Column describes one column.
type Column struct {
	Name     string
	Type     Type
	Doc      string
	Key      bool
	Indexed  bool
	Nullable bool
	// Vocabulary names the type in vocabulary.go whose constants are its values, or is "".
	Vocabulary string

	field []int
}

// Table describes one table. Names that start with `_`, of tables and columns, are free to change.
type Table struct {
	Name     string
	Doc      string
	Examples []string
	// Columns reads the row type on first use, which keeps reflection out of start-up.
	Columns func() []Column
}

// Rows is a table's content. It never changes, and is safe for concurrent use.
type Rows interface {
	Len() int
	// Value returns a string, an int64, a bool, or nil for NULL.
	Value(row, column int) any
}

// Source supplies each table's rows. It may build them when they are first asked for.
type Source interface {
	Rows(table *Table) (Rows, error)
}

// Declare returns the table whose rows have the struct type Row.
func Declare[Row any](name, doc string, examples ...string) *Table {
	columns := sync.OnceValue(func() []Column { return columnsOf(reflect.TypeFor[Row]()) })
	return &Table{Name: name, Doc: doc, Examples: examples, Columns: columns}
}

func columnsOf(row reflect.Type) []Column {
	fields := slices.DeleteFunc(reflect.VisibleFields(row), func(field reflect.StructField) bool { return field.Anonymous })
	columns := make([]Column, len(fields))
	for i, field := range fields {
		words := strings.Split(field.Tag.Get("col"), ",")
		has := func(option string) bool { return slices.Contains(words[1:], option) }
		columns[i] = Column{
			Name: words[0], Type: typeOf(field.Type), Doc: field.Tag.Get("doc"),
			Key: has("key"), Indexed: has("key") || has("index"), Nullable: has("null"), field: field.Index,
		}
		if field.Type.Kind() == reflect.String && field.Type.PkgPath() != "" {
			columns[i].Vocabulary = field.Type.Name()
		}
		if has("json") {
			columns[i].Type = JSON
		}
	}
	return columns
}

func typeOf(field reflect.Type) Type {
	switch field.Kind() {
	case reflect.String, reflect.Func, reflect.Pointer:
		return Text
	case reflect.Int, reflect.Int32, reflect.Int64:
		return Integer
	case reflect.Bool:
		return Boolean
	default:
		panic(fmt.Sprintf("schema: no column type for %s", field))
	}
}

// RowsOf presents a slice of the table's row type as Rows.
func RowsOf[Row any](table *Table, rows []Row) Rows {
	return structRows{slice: reflect.ValueOf(rows), columns: table.Columns()}
}

type structRows struct {
	slice   reflect.Value
	columns []Column
}

func (r structRows) Len() int { return r.slice.Len() }

func (r structRows) Value(row, column int) any {
	field := r.slice.Index(row).FieldByIndex(r.columns[column].field)
	if field.Kind() == reflect.Func {
		text := ""
		if !field.IsNil() {
			text = field.Call(nil)[0].String()
		}
		field = reflect.ValueOf(text)
	}
	switch {
	case r.columns[column].Nullable && field.IsZero():
		return nil
	case field.Kind() == reflect.String:
		return field.String()
	case field.Kind() == reflect.Pointer:
		return field.Elem().String()
	case field.Kind() == reflect.Bool:
		return field.Bool()
	default:
		return field.Int()
	}
}
