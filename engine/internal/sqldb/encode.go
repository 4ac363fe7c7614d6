package sqldb

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"
)

// rowSource calls back with each row of a result, and stops at an error.
type rowSource func(visit func(sql.Row) error) error

// eachRow visits the rows of a result, which is kept whole and so must fit the memory limit.
func eachRow(ctx *sql.Context, rows rowSource, visit func(sql.Row) error) error {
	var held int64
	budget := sessionOf(ctx).budget
	return rows(func(row sql.Row) error {
		if budget != nil {
			held += rowBytes(row) + int64(len(row)+2)*cellBytes
			if err := budget.admit(held); err != nil {
				return err
			}
		}
		return visit(row)
	})
}

// encode gathers a result as the MySQL protocol sends it. Once a row is sent, the protocol's
// library can report an error only by hanging up, so nothing is sent until all is known.
func encode(ctx *sql.Context, columns sql.Schema, rows rowSource) (*sqltypes.Result, error) {
	result := &sqltypes.Result{}
	if len(columns) == 0 || types.IsOkResultSchema(columns) {
		return result, eachRow(ctx, rows, func(sql.Row) error { return nil })
	}
	result.Fields = fieldsFor(ctx, columns)
	return result, eachRow(ctx, rows, func(row sql.Row) (err error) {
		cells := make([]sqltypes.Value, len(columns))
		for i, column := range columns {
			// The engine's EXPLAIN spells NULL out, even where a client expects a number.
			if row[i] == nil || row[i] == "NULL" && types.IsNumber(column.Type) {
				continue
			}
			if cells[i], err = sentAs(column).SQL(ctx, nil, row[i]); err != nil {
				return err
			}
		}
		result.Rows = append(result.Rows, cells)
		return nil
	})
}

// sentAs gives a type to a column that is only NULL.
func sentAs(column *sql.Column) sql.Type {
	if column.Type == types.Null {
		return types.LongText
	}
	return column.Type
}

func fieldsFor(ctx *sql.Context, columns sql.Schema) []*querypb.Field {
	textCharset := ctx.GetCharacterSetResults()
	if textCharset == sql.CharacterSet_Unspecified {
		textCharset = sql.CharacterSet_utf8mb4
	}
	fields := make([]*querypb.Field, len(columns))
	for i, column := range columns {
		kind := sentAs(column)
		field := &querypb.Field{
			Name: column.Name, OrgName: column.Name, Table: column.Source, OrgTable: column.Source, Database: column.DatabaseSource,
			Type: kind.Type(), ColumnLength: kind.MaxTextResponseByteLength(ctx), Charset: uint32(sql.Collation_binary),
		}
		if types.IsTextOnly(kind) || types.IsJSON(kind) || types.IsEnum(kind) || types.IsSet(kind) {
			field.Charset = uint32(textCharset.DefaultCollation())
		}
		switch kind := kind.(type) {
		case sql.DecimalType:
			field.Decimals = uint32(kind.Scale())
		case sql.DatetimeType:
			field.Decimals = uint32(kind.Precision())
		default:
			if types.IsFloat(kind) {
				const unfixed = 31
				field.Decimals = unfixed
			}
		}
		fields[i] = field
	}
	return fields
}
