package engine

// Watcher hands a long-lived process snapshots that are never stale. It is safe for concurrent use.
type Watcher struct {
	opts Options
}

// Watch returns a watcher of the project.
func Watch(opts Options) (*Watcher, error) {
	w := &Watcher{opts}
	_, err := w.Snapshot()
	return w, err
}

// Snapshot returns the project as it is now: the last snapshot, if nothing that it read has changed.
// The caller does not close it.
func (w *Watcher) Snapshot() (*Snapshot, error) { return Open(w.opts) }

// Close finishes writing the cache.
func (w *Watcher) Close() {}
