package sqldb

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// function is a SQL function over its arguments' values, given as a Result would hold them.
type function struct {
	name      string
	result    sql.Type
	arguments []sql.Expression
	apply     func(values []any) (any, error)
}

func newFingerprint(_ *sql.Context, arguments ...sql.Expression) (sql.Expression, error) {
	return &function{name: "fingerprint", result: types.LongText, arguments: arguments, apply: fingerprint}, nil
}

func newEvidence(_ *sql.Context, arguments ...sql.Expression) (sql.Expression, error) {
	if len(arguments)%2 != 0 {
		return nil, errors.New("evidence() takes pairs of a key and a value")
	}
	return &function{name: "evidence", result: types.JSON, arguments: arguments, apply: evidence}, nil
}

func fingerprint(values []any) (any, error) {
	var joined []byte
	for i, value := range values {
		if i > 0 {
			joined = append(joined, 0)
		}
		switch value := value.(type) {
		case nil:
		case json.RawMessage:
			joined = append(joined, value...)
		default:
			joined = fmt.Append(joined, value)
		}
	}
	return fmt.Sprintf("%016x", xxhash.Sum64(joined)), nil
}

func evidence(values []any) (any, error) {
	object := map[string]any{}
	for i := 0; i < len(values); i += 2 {
		key, ok := values[i].(string)
		if !ok {
			return nil, errors.New("a key of evidence() must be text")
		}
		value, err := jsonValue(values[i+1])
		if err != nil {
			return nil, err
		}
		if value != nil {
			object[key] = value
		}
	}
	return types.JSONDocument{Val: object}, nil
}

// jsonValue returns a cell in the form that the engine's JSON functions expect.
func jsonValue(cell any) (value any, err error) {
	switch cell := cell.(type) {
	case json.RawMessage:
		err = json.Unmarshal(cell, &value)
		return value, err
	case json.Number:
		return cell.Float64()
	}
	return cell, nil
}

func (f *function) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	values := make([]any, len(f.arguments))
	for i, argument := range f.arguments {
		value, err := argument.Eval(ctx, row)
		if err != nil {
			return nil, err
		}
		if values[i], err = export(ctx, argument.Type(ctx), value); err != nil {
			return nil, err
		}
	}
	return f.apply(values)
}

func (f *function) Resolved() bool {
	for _, argument := range f.arguments {
		if !argument.Resolved() {
			return false
		}
	}
	return true
}

func (f *function) String() string {
	arguments := make([]string, len(f.arguments))
	for i, argument := range f.arguments {
		arguments[i] = argument.String()
	}
	return f.name + "(" + strings.Join(arguments, ", ") + ")"
}

func (f *function) Type(*sql.Context) sql.Type   { return f.result }
func (f *function) IsNullable(*sql.Context) bool { return false }
func (f *function) Children() []sql.Expression   { return f.arguments }

func (f *function) WithChildren(_ *sql.Context, children ...sql.Expression) (sql.Expression, error) {
	changed := *f
	changed.arguments = children
	return &changed, nil
}

func (f *function) CollationCoercibility(*sql.Context) (sql.CollationID, byte) {
	const likeALiteral = 4
	return sql.Collation_utf8mb4_0900_bin, likeALiteral
}
