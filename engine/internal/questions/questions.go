// Package questions checks what a user asks about a snapshot, puts it as a canned query, and decodes the rows.
package questions

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/queries"
)

// Question is a file of queries/questions, with what fills it in.
type Question struct {
	Name      string
	Arguments queries.Arguments
}

// SQL returns the query that Ask runs.
func (q Question) SQL() (string, error) { return queries.Question(q.Name, q.Arguments) }

// Ask runs a question, and decodes each row into the fields whose JSON names are its columns.
func Ask[Row any](ctx context.Context, s *workspace.Snapshot, q Question) ([]Row, error) {
	text, err := q.SQL()
	if err != nil {
		return nil, err
	}
	return askSQL[Row](ctx, s, q.Name, text)
}

// askSQL is Ask for a question whose text is ready.
func askSQL[Row any](ctx context.Context, s *workspace.Snapshot, question, text string) ([]Row, error) {
	result, err := s.Run(ctx, text)
	if err != nil {
		return nil, err
	}
	return decode[Row](question, result)
}

func decode[Row any](question string, result *sqldb.Result) ([]Row, error) {
	rows, object := make([]Row, len(result.Rows)), map[string]any{}
	for i, cells := range result.Rows {
		for j, column := range result.Columns {
			object[column] = cells[j]
		}
		encoded, err := json.Marshal(object)
		if err == nil {
			err = json.Unmarshal(encoded, &rows[i])
		}
		if err != nil {
			return nil, fmt.Errorf("question %s: %w", question, err)
		}
	}
	return rows, nil
}

// Limits on the matches of Search and the pairs of Similar.
const (
	DefaultLimit = 1000
	MaxLimit     = 100_000
)

func checkLimit(limit int) (int, error) {
	if limit < 0 || limit > MaxLimit {
		return 0, fmt.Errorf("the limit must be from 1 to %d; got %d", MaxLimit, limit)
	}
	return cmp.Or(limit, DefaultLimit), nil
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}
