package sqldb

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hc/hc/schema"
)

// Result is the answer to a query.
// A cell is nil, a string, a bool, an int64, a json.Number (any other number) or a json.RawMessage.
type Result struct {
	Columns []string
	Rows    [][]any
	// Unread lists the files for which a table function may have missed rows.
	Unread []schema.Unread
}

// export turns one of the engine's values into a cell of a Result.
func export(ctx *sql.Context, columnType sql.Type, value any) (any, error) {
	value, err := sql.UnwrapAny(ctx, value)
	if value == nil || err != nil {
		return nil, err
	}
	if types.IsJSON(columnType) {
		if value, _, err = types.JSON.Convert(ctx, value); err != nil {
			return nil, err
		}
	}
	switch value := value.(type) {
	case sql.JSONWrapper:
		return exportJSON(ctx, value)
	case string:
		return value, nil
	case []byte:
		return string(value), nil
	case bool:
		if types.IsBoolean(columnType) || !types.IsNumber(columnType) {
			return value, nil
		}
	}
	if number, ok := integer(value); ok && !types.IsEnum(columnType) && !types.IsSet(columnType) && !types.IsTimespan(columnType) {
		if types.IsBoolean(columnType) && (number == 0 || number == 1) {
			return number == 1, nil
		}
		return number, nil
	}
	return exportPrinted(ctx, columnType, value)
}

func exportJSON(ctx *sql.Context, document sql.JSONWrapper) (any, error) {
	value, err := document.ToInterface(ctx)
	if err != nil {
		return nil, err
	}
	text, err := types.MarshallJsonValue(value)
	return json.RawMessage(text), err
}

// exportPrinted gives a value as a MySQL client would see it.
func exportPrinted(ctx *sql.Context, columnType sql.Type, value any) (any, error) {
	printed, err := columnType.SQL(ctx, nil, value)
	if err != nil {
		return nil, fmt.Errorf("printing a value of type %s: %w", columnType, err)
	}
	if types.IsNumber(columnType) && json.Valid(printed.Raw()) {
		return json.Number(printed.ToString()), nil
	}
	return printed.ToString(), nil
}

// integer reads any of the Go types in which the engine holds a whole number or a truth value.
func integer(value any) (int64, bool) {
	switch value := value.(type) {
	case int64:
		return value, true
	case int8:
		return int64(value), true
	case bool:
		if value {
			return 1, true
		}
		return 0, true
	}
	switch number := reflect.ValueOf(value); {
	case number.CanInt():
		return number.Int(), true
	case number.CanUint() && number.Uint() <= math.MaxInt64:
		return int64(number.Uint()), true
	}
	return 0, false
}
