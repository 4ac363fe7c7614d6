package workspace

import (
	"sync"
	"time"

	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

// settleTimeout is how long a snapshot waits for a moment at which no file is being written. After that,
// each file is still read once, but two files may be from different moments.
const settleTimeout = time.Second

// Watcher hands a long-lived process snapshots that are never stale. It is safe for concurrent use.
type Watcher struct {
	opts Options

	mutex   sync.Mutex
	current *Snapshot
	witness *project.Witness
	ledger  ledgerStamp
	// checked is when the check that last found current fresh began.
	checked time.Time
}

// Watch returns a watcher of the project.
func Watch(opts Options) (*Watcher, error) {
	opts.Parses = new(resolve.Parses)
	w := &Watcher{opts: opts}
	if _, err := w.Snapshot(); err != nil {
		return nil, err
	}
	return w, nil
}

// Snapshot returns the project as it is now: the last snapshot, if nothing that it read has changed.
// The caller does not close it.
func (w *Watcher) Snapshot() (*Snapshot, error) {
	asked := time.Now()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	// One check serves every caller who was already waiting when it began.
	if w.current != nil && w.checked.After(asked) {
		return w.current, nil
	}
	began := time.Now()
	for fresh := w.current != nil && !w.witness.Changed(); !fresh; {
		if err := w.capture(); err != nil {
			return nil, err
		}
		fresh = !w.witness.Changed() || time.Since(began) > settleTimeout
	}
	if now := stampOfLedger(w.current.Workspace().ledger(), w.opts.EffectStores()); !w.ledger.stillHolds(now) {
		w.current, w.ledger = w.current.withFreshLedger(), now
	}
	w.checked = began
	return w.current, nil
}

func (w *Watcher) capture() (err error) {
	w.retire()
	w.witness = project.NewWitness(w.witness)
	opts := w.opts
	opts.witness = w.witness
	if w.current, err = OpenSnapshot(opts); err == nil {
		w.current.Workspace().Project.Pin()
	}
	return err
}

// retire leaves the snapshot usable for the queries that still hold it.
func (w *Watcher) retire() {
	if w.current != nil {
		w.current.Close()
		w.current = nil
	}
}

// Close finishes writing the cache.
func (w *Watcher) Close() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.retire()
}
