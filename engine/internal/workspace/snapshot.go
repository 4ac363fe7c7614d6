package workspace

import (
	"context"
	"sync/atomic"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

// Snapshot is one view of a project: each file reads the same for its whole life, and each table is
// built once, when a query first touches it. It is safe for concurrent use.
type Snapshot struct {
	// No field is exported or embedded, because engine.Snapshot has this one's fields.
	workspace *Workspace
	code      resolve.Tables
	db        *sqldb.DB
	// abandoned is set once a query has been cancelled: it may still be building a table, and using the cache.
	abandoned atomic.Bool
}

// OpenSnapshot returns a snapshot of the project. It reads files as they are needed.
func OpenSnapshot(opts Options, targets ...string) (*Snapshot, error) {
	w, err := Open(opts, targets)
	if err != nil {
		return nil, err
	}
	if opts.Since != "" {
		overlay, err := w.RewindTo(context.Background(), opts.Since)
		if err == nil {
			err = w.Recall(overlay)
		}
		if err != nil {
			w.Close()
			return nil, err
		}
	}
	return w.Snapshot(), nil
}

// Snapshot returns a view of the whole project.
func (w *Workspace) Snapshot() *Snapshot { return w.snapshotOf(w.Program.Whole()) }

func (w *Workspace) snapshotOf(code resolve.Tables) *Snapshot {
	db := catalog.Shared().Open(w.withLedger(w.withEarlier(code)), catalog.TeamViews(w.TeamRules)...)
	return &Snapshot{workspace: w, code: code, db: db.Limited(w.Options.Limits())}
}

// ForRules returns what a team's rules read: the whole project, and the rows of some files. Neither is built until it is read.
func (w *Workspace) ForRules(files []project.File) (whole, part *sqldb.DB) {
	limits := w.Options.Limits()
	return catalog.OpenForRules(w.withLedger(w.withEarlier(w.Program.Whole()))).Limited(limits), catalog.OpenForRules(w.Program.Part(files)).Limited(limits)
}

// Close finishes writing the cache.
func (s *Snapshot) Close() {
	if !s.abandoned.Load() {
		s.workspace.Close()
	}
}

// Workspace returns what the snapshot reads.
func (s *Snapshot) Workspace() *Workspace { return s.workspace }

// Root returns the project's root.
func (s *Snapshot) Root() string { return s.workspace.Project.Root }

// DB returns the snapshot's tables and views.
func (s *Snapshot) DB() *sqldb.DB { return s.db }

// Query runs a user's statement.
func (s *Snapshot) Query(ctx context.Context, statement string) (*sqldb.Result, error) {
	result, err := s.db.Query(ctx, statement)
	s.noteFailure(ctx, err)
	return result, err
}

// Run runs a statement that hc wrote.
func (s *Snapshot) Run(ctx context.Context, statement string) (*sqldb.Result, error) {
	result, err := s.db.Statement(ctx, statement, sqldb.Unwanted{}).Run()
	s.noteFailure(ctx, err)
	return result, err
}

func (s *Snapshot) noteFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() != nil {
		s.abandoned.Store(true)
	}
}
