package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/queries"
)

// Snapshot is one view of a project: each file reads the same for its whole life, and each table is
// built once, when a query first touches it. It is safe for concurrent use.
type Snapshot struct {
	*workspace
	code resolve.Tables
	db   *sqldb.DB
	// abandoned is set once a query has been cancelled: it may still be building a table, and using the cache.
	abandoned atomic.Bool
}

// Open returns a snapshot of the project. It reads files as they are needed.
func Open(opts Options) (*Snapshot, error) {
	w, err := openWorkspace(opts, nil)
	if err != nil {
		return nil, err
	}
	return w.snapshot(), nil
}

func (w *workspace) snapshot() *Snapshot { return w.snapshotOf(w.program.Whole()) }

func (w *workspace) snapshotOf(code resolve.Tables) *Snapshot {
	return &Snapshot{workspace: w, code: code, db: catalog().Open(w.withLedger(code), teamViews(w.rules)...).Limited(w.opts.limits())}
}

// Close finishes writing the cache.
func (s *Snapshot) Close() {
	if !s.abandoned.Load() {
		s.close()
	}
}

// Root returns the project's root.
func (s *Snapshot) Root() string { return s.project.Root }

// Notices returns what the user should hear about the environment and the manifests read so far.
func (s *Snapshot) Notices() []string { return s.notices() }

// Query runs one SQL statement on the whole project. SQL is read-only and reaches no file.
func (s *Snapshot) Query(ctx context.Context, statement string) (*Result, error) {
	result, err := s.db.Query(ctx, statement)
	if err != nil {
		s.abandoned.CompareAndSwap(false, ctx.Err() != nil)
		return nil, err
	}
	return &Result{Columns: result.Columns, Rows: result.Rows, Notices: s.notices()}, nil
}

// ask runs a canned question, and decodes each row into the fields whose JSON names are its columns.
func ask[Row any](ctx context.Context, s *Snapshot, question string, arguments queries.Arguments) ([]Row, error) {
	text, err := queries.Question(question, arguments)
	if err != nil {
		return nil, err
	}
	return askSQL[Row](ctx, s, question, text)
}

// askSQL is ask for a question whose text is ready.
func askSQL[Row any](ctx context.Context, s *Snapshot, question, text string) ([]Row, error) {
	result, err := s.db.Statement(ctx, text, sqldb.Unwanted{}).Run()
	if err != nil {
		s.abandoned.CompareAndSwap(false, ctx.Err() != nil)
		return nil, err
	}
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
