package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/questions"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/schema"
)

// MaxQueryBytes is the length of the longest statement that Query takes.
const MaxQueryBytes = sqldb.MaxStatementBytes

// Result is the answer to a query.
type Result struct {
	Columns []string
	// A cell is nil, a string, a bool, an int64, a json.Number (any other number) or a json.RawMessage.
	Rows    [][]any
	Notices []string
}

// Query runs one SQL statement on the whole project. SQL is read-only and reaches no file.
func Query(ctx context.Context, opts Options, statement string) (*Result, error) {
	snapshot, err := Open(opts)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	return snapshot.Query(ctx, statement)
}

// Query runs one SQL statement on the whole project. SQL is read-only and reaches no file.
func (s *Snapshot) Query(ctx context.Context, statement string) (*Result, error) {
	result, err := s.internal().Query(ctx, statement)
	if err != nil {
		return nil, err
	}
	notices := append(s.Notices(), convert(result.Unread, schema.Unread.Notice)...)
	return &Result{Columns: result.Columns, Rows: result.Rows, Notices: notices}, nil
}

// CutStatement takes the first statement that ends in a semicolon off SQL text, or else returns found false
// and all the text as rest. Statement and rest are each "" if they hold only space, comments and semicolons.
func CutStatement(text string) (statement, rest string, found bool) {
	statement, rest, found = sqldb.Cut(text)
	if sqldb.IsBlank(statement) {
		statement = ""
	}
	if !found {
		return "", statement, false
	}
	return statement, rest, true
}

// sqlOf returns the text of a question, unless it could not be put.
func sqlOf(q questions.Question, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return q.SQL()
}
