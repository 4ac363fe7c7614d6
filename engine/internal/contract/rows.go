package contract

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/observe"
)

const (
	// maxRows is the most that a check's query may return.
	maxRows = 100_000
	// storedGroups is how many differing groups of rows a verdict spells out, for gains and for losses.
	storedGroups = 200
)

// rowGroup is the rows that count as the same row.
type rowGroup struct {
	Count int `json:"count"`
	// Text shows one of them.
	Text string `json:"text,omitempty"`
}

// rowChange is a group whose size is not what it was at sealing.
type rowChange struct {
	Text     string `json:"text"`
	Sealed   int    `json:"sealed"`
	Observed int    `json:"observed"`
}

// queryResult is what a verdict stores of a query. With the seal, it gives every group's size.
type queryResult struct {
	Rows    int         `json:"rows"`
	Changes []rowChange `json:"changes,omitempty"`
	// Unchecked says, by file, why it has no rows.
	Unchecked map[string]string `json:"unchecked,omitempty"`
}

func (mgr Manager) sealQueries(ctx context.Context, contract *sealed) error {
	if !slices.ContainsFunc(contract.DoneWhen, func(check Check) bool { return check.Query != "" }) {
		return nil
	}
	s := contract.HC
	code, err := mgr.OpenCode(s.Root, mgr.Environment, nil)
	if err != nil {
		return err
	}
	s.Rows = map[string]map[string]rowGroup{}
	for i, check := range contract.DoneWhen {
		if check.Query == "" {
			continue
		}
		groups, _, err := mgr.groupsOf(ctx, code, check.Query)
		if err != nil {
			return cmp.Or(ctx.Err(), ledger.Refuse("bad_query", "done_when[%d] (%s): %s", i, check.ID, err.Error()))
		}
		for key, group := range groups {
			if check.Expect == "no_new_rows" {
				groups[key] = rowGroup{Count: group.Count} // a row that goes is never shown
			}
		}
		if check.Expect != "empty" {
			s.Rows[check.ID] = groups
		}
	}
	unchecked, err := code.Unchecked(ctx)
	if s.Unchecked = slices.Sorted(maps.Keys(unchecked)); err == nil {
		s.Code, err = code.Seal()
	}
	return err
}

func (mgr Manager) groupsOf(ctx context.Context, code Code, query string) (groups map[string]rowGroup, rows int, err error) {
	result, err := code.Query(ctx, query)
	if err != nil {
		return nil, 0, err
	} else if len(result.Rows) > maxRows {
		return nil, 0, fmt.Errorf("the query returns %d rows, and a check may have %d", len(result.Rows), maxRows)
	}
	groups = map[string]rowGroup{}
	for _, row := range result.Rows {
		key, err := identityOf(result.Columns, row)
		if err != nil {
			return nil, 0, err
		}
		groups[key] = rowGroup{groups[key].Count + 1, cut(observe.Redact(describeRow(result, row), mgr.Environment), longestDetail)}
	}
	return groups, len(result.Rows), nil
}

// identityOf is a row's fingerprint if it has one, and else a digest of all but its position in a file.
func identityOf(columns []string, row []any) (string, error) {
	var cells []any
	for i, column := range columns {
		switch strings.ToLower(column) {
		case "line", "col", "end_line", "end_col", "match_id", "try_line", "try_end_line":
		case "id", "call_id", "value_id", "owner_id", "function_id", "default_id", "handler_id":
			// These move with the code. A query from before there were any may have given such a name to something else.
			if id, _ := row[i].(int64); id < 1<<32 {
				cells = append(cells, row[i])
			}
		case "fingerprint":
			if row[i] != nil {
				return fmt.Sprint("fingerprint ", plain(row[i])), nil
			}
		default:
			cells = append(cells, row[i])
		}
	}
	return canon.Digest(cells)
}

func plain(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return "NULL"
	case json.RawMessage:
		return string(cell)
	}
	return fmt.Sprint(cell)
}

func describeRow(result *sqldb.Result, row []any) string {
	cells, pairs := map[string]string{}, make([]string, len(row))
	for i, column := range result.Columns {
		cells[column], pairs[i] = plain(row[i]), column+"="+plain(row[i])
	}
	if cells["file"] != "" && cells["line"] != "" && cells["message"] != "" {
		return cells["file"] + ":" + cells["line"] + ": " + cells["message"]
	}
	return strings.Join(pairs, ", ")
}

// changesOf compares sizes. Past storedGroups, the rest of the gains or losses are summed into one change.
func changesOf(sealed, observed map[string]rowGroup) []rowChange {
	var gains, losses []rowChange
	for key, group := range observed {
		if group.Count > sealed[key].Count {
			gains = append(gains, rowChange{group.Text, sealed[key].Count, group.Count})
		}
	}
	for key, group := range sealed {
		if group.Count > observed[key].Count {
			losses = append(losses, rowChange{group.Text, group.Count, observed[key].Count})
		}
	}
	return append(abridged(gains), abridged(losses)...)
}

func abridged(changes []rowChange) []rowChange {
	slices.SortFunc(changes, func(a, b rowChange) int {
		return cmp.Or(cmp.Compare(a.Text, b.Text), a.Sealed-b.Sealed, a.Observed-b.Observed)
	})
	if len(changes) <= storedGroups {
		return changes
	}
	rest := rowChange{Text: changes[storedGroups].Text + ", and further rows"}
	for _, change := range changes[storedGroups:] {
		rest.Sealed, rest.Observed = rest.Sealed+change.Sealed, rest.Observed+change.Observed
	}
	return append(changes[:storedGroups], rest)
}
