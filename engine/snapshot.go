package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/questions"
	"github.com/hc/hc/engine/internal/workspace"
)

// Snapshot is one view of a project: each file reads the same for its whole life, and each table is
// built once, when a query first touches it. It is safe for concurrent use.
type Snapshot workspace.Snapshot

// Open returns a snapshot of the project. It reads files as they are needed.
func Open(opts Options) (*Snapshot, error) {
	s, err := workspace.OpenSnapshot(opts.internal())
	return (*Snapshot)(s), err
}

// OpenAround is Open for the project that holds a file, as Verify would find it.
func OpenAround(opts Options, path string) (*Snapshot, error) {
	s, err := workspace.OpenSnapshot(opts.internal(), path)
	return (*Snapshot)(s), err
}

func (s *Snapshot) internal() *workspace.Snapshot { return (*workspace.Snapshot)(s) }

// Close finishes writing the cache.
func (s *Snapshot) Close() { s.internal().Close() }

// Root returns the project's root.
func (s *Snapshot) Root() string { return s.internal().Root() }

// Notices returns what the user should hear about the environment and the manifests read so far.
func (s *Snapshot) Notices() []string { return s.internal().Workspace().Notices() }

// CountSymbols returns how many symbols the project defines.
func (s *Snapshot) CountSymbols(ctx context.Context) (int, error) {
	rows, err := questions.Ask[struct{ Total int }](ctx, s.internal(), questions.Question{Name: "symbol_count"})
	if err != nil {
		return 0, err
	}
	return rows[0].Total, nil
}

// Watcher hands a long-lived process snapshots that are never stale. It is safe for concurrent use.
type Watcher struct{ watcher *workspace.Watcher }

// Watch returns a watcher of the project.
func Watch(opts Options) (*Watcher, error) {
	watcher, err := workspace.Watch(opts.internal())
	if err != nil {
		return nil, err
	}
	return &Watcher{watcher}, nil
}

// Snapshot returns the project as it is now: the last snapshot, if nothing that it read has changed.
// The caller does not close it.
func (w *Watcher) Snapshot() (*Snapshot, error) {
	s, err := w.watcher.Snapshot()
	return (*Snapshot)(s), err
}

// Close finishes writing the cache.
func (w *Watcher) Close() { w.watcher.Close() }
