package export

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/hc/hc/schema"
)

const (
	batchRows = 1024
	// groupRows bounds what the writer holds, and what a reader takes at once.
	groupRows = 256 * batchRows
)

// orderedGroup keeps the order of a table's columns, which a parquet.Group sorts by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// layoutOf returns a table's Parquet schema, and for each of its columns the table's own number for it.
func layoutOf(table *schema.Table) (_ *parquet.Schema, columns []int) {
	group := orderedGroup{Group: parquet.Group{}}
	for i, column := range table.Columns() {
		name := column.Name
		if strings.HasPrefix(name, "_") {
			continue
		}
		// Readers refuse or hide a column that is named like a key of the path.
		if slices.Contains([]string{repositoryKey, commitKey}, name) {
			name = table.Name + "_" + name
		}
		node := parquet.String()
		switch column.Type {
		case schema.Integer:
			node = parquet.Int(64)
		case schema.Boolean:
			node = parquet.Leaf(parquet.BooleanType)
		}
		// Every column may be NULL, since Spark takes it so anyway, and every reader knows the plain encoding.
		group.Group[name] = parquet.Optional(parquet.Encoded(node, &parquet.Plain))
		group.fields, columns = append(group.fields, parquet.Group{name: group.Group[name]}.Fields()...), append(columns, i)
	}
	return parquet.NewSchema(table.Name, group), columns
}

func writeParquet(ctx context.Context, out io.Writer, table *schema.Table, rows schema.Rows) error {
	layout, columns := layoutOf(table)
	writer := parquet.NewWriter(out, layout, parquet.Compression(&parquet.Zstd), parquet.DataPageVersion(1), parquet.MaxRowsPerRowGroup(groupRows))
	batch := make([]parquet.Row, batchRows)
	for start := 0; start < rows.Len(); start += batchRows {
		batch = batch[:min(batchRows, rows.Len()-start)]
		for i := range batch {
			batch[i] = batch[i][:0]
			for place, column := range columns {
				value, present := valueOf(rows.Value(start+i, column))
				batch[i] = append(batch[i], value.Level(0, present, place))
			}
		}
		if _, err := writer.WriteRows(batch); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
	return writer.Close()
}

// valueOf also returns the cell's definition level.
func valueOf(cell any) (_ parquet.Value, present int) {
	switch cell := cell.(type) {
	case string:
		// As in SQL. A reader fails a whole file on text that is not UTF-8, as a file's name can be.
		return parquet.ByteArrayValue([]byte(strings.ToValidUTF8(cell, "\uFFFD"))), 1
	case int64:
		return parquet.Int64Value(cell), 1
	case bool:
		return parquet.BooleanValue(cell), 1
	}
	return parquet.NullValue(), 0
}
