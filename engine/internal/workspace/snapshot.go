package workspace

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// Snapshot is one view of a project: each file reads the same for its whole life, and each table is
// built once, when a query first touches it. It is safe for concurrent use.
type Snapshot struct {
	// No field is exported or embedded, because engine.Snapshot has this one's fields.
	mutex sync.Mutex
	view  *view
	// abandoned is set once a query has been cancelled: it may still be building a table, and using the cache.
	abandoned atomic.Bool
}

// view is what a snapshot has worked out. One that was halted is replaced.
type view struct {
	workspace *Workspace
	code      *shared
	db        *sqldb.DB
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
func (w *Workspace) Snapshot() *Snapshot { return &Snapshot{view: w.viewOf(w.sharedTables())} }

func (w *Workspace) sharedTables() *shared {
	// A witness keeps what was read.
	return &shared{Tables: w.Program.Whole(), program: w.Program, mayHalt: w.Options.witness != nil}
}

func (w *Workspace) viewOf(code *shared) *view {
	db := catalog.Shared().Open(w.withLedger(w.withEarlier(code)), catalog.TeamViews(w.TeamRules)...)
	return &view{w, code, db.Limited(w.Options.Limits())}
}

func (s *Snapshot) current() *view {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.view.workspace.Program.Halted() != nil {
		w := *s.view.workspace
		w.Program = w.Program.Anew()
		s.view = w.viewOf(w.sharedTables())
	}
	return s.view
}

func (s *Snapshot) hold(ctx context.Context) (v *view, release func()) {
	for release == nil {
		v = s.current()
		release = v.code.hold(ctx)
	}
	return v, release
}

// Use lends the workspace to work that asks its program. Another call's cancelling does not harm it.
func (s *Snapshot) Use(ctx context.Context, work func(*Workspace) error) error {
	v, release := s.hold(ctx)
	defer release()
	_, err := v.code.build(func() (schema.Rows, error) { return nil, work(v.workspace) })
	return cmp.Or(ctx.Err(), err)
}

// ForRules returns what a team's rules read: the whole project, and the rows of some files. Neither is built until it is read.
func (w *Workspace) ForRules(files []project.File) (whole, part *sqldb.DB) {
	limits := w.Options.Limits()
	return catalog.OpenForRules(w.withLedger(w.withEarlier(w.Program.Whole()))).Limited(limits), catalog.OpenForRules(w.Program.Part(files)).Limited(limits)
}

// Close finishes writing the cache.
func (s *Snapshot) Close() {
	s.mutex.Lock()
	v := s.view
	s.mutex.Unlock()
	if v.code.change(func() { v.code.mayHalt = true }); !s.abandoned.Load() {
		v.workspace.Close()
	}
}

// Workspace returns what the snapshot reads. To ask its program, see Use.
func (s *Snapshot) Workspace() *Workspace { return s.current().workspace }

// Root returns the project's root.
func (s *Snapshot) Root() string { return s.Workspace().Project.Root }

// DB returns the snapshot's tables and views.
func (s *Snapshot) DB() *sqldb.DB { return s.current().db }

// Query runs a user's statement.
func (s *Snapshot) Query(ctx context.Context, statement string) (*sqldb.Result, error) {
	v, release := s.hold(ctx)
	defer release()
	result, err := v.db.Query(ctx, statement)
	s.noteFailure(ctx, err)
	return result, err
}

// Run runs a statement that hc wrote.
func (s *Snapshot) Run(ctx context.Context, statement string) (*sqldb.Result, error) {
	v, release := s.hold(ctx)
	defer release()
	result, err := v.db.Statement(ctx, statement, sqldb.Unwanted{}).Run()
	s.noteFailure(ctx, err)
	return result, err
}

func (s *Snapshot) noteFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() != nil {
		s.abandoned.Store(true)
	}
}
