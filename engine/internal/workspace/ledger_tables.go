package workspace

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/hc/hc/engine/guard"
	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/schema"
)

// withLedger adds the ledger's tables to the code's. They are read together, when a query first needs one.
// It also adds the effects, which have a store of their own.
type withLedger struct {
	resolve.Tables
	stored func() (*storedTables, error)
	opts   Options
}

type storedTables struct {
	contracts contract.Tables
	sessions  *assure.Tables
	// sessionsErr, as for a session of a newer format, leaves the contracts readable.
	sessionsErr error
}

func ledgerTables() []*schema.Table { return append(contract.TableList(), assure.TableList()...) }

// readLedger reads a whole ledger at one moment. It refuses a damaged one.
func readLedger(from ledger.Ledger) (*storedTables, error) {
	t := &storedTables{}
	return t, from.Audited(context.Background(), func(tx *ledger.Tx, audit *ledger.Audit) error {
		var sessions []*assure.Session
		if sessions, t.sessionsErr = (assure.Manager{Ledger: from}).Read(tx, audit, ""); t.sessionsErr == nil {
			t.sessions = assure.TablesOf(sessions)
		}
		return t.contracts.Read(tx)
	})
}

func (w *Workspace) ledger() ledger.Ledger { return w.Options.FindLedger(w.Project.Root) }

func (w *Workspace) withLedger(code resolve.Tables) withLedger {
	return withLedger{code, sync.OnceValues(func() (*storedTables, error) { return readLedger(w.ledger()) }), w.Options}
}

func (t withLedger) Rows(table *schema.Table) (schema.Rows, error) {
	if table == schema.Effects {
		return effectRows(t.opts.EffectStores())
	}
	if !slices.Contains(ledgerTables(), table) {
		return t.Tables.Rows(table)
	}
	stored, err := t.stored()
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(contract.TableList(), table):
		return stored.contracts.Rows(table)
	case stored.sessionsErr != nil:
		return nil, stored.sessionsErr
	}
	return stored.sessions.Rows(table)
}

// ledgerStamp describes the files that hold the rows of a ledger and an effect store.
type ledgerStamp struct {
	files []os.FileInfo
	// recent is set if one was written so lately that a second write could leave it looking the same.
	recent bool
}

func stampOfLedger(l ledger.Ledger, effects guard.Stores) ledgerStamp {
	const settleTime = 3 * time.Second
	var stamp ledgerStamp
	for _, store := range append([]string{string(l), effects.Path}, effects.Others...) {
		for _, path := range []string{store, store + "-wal"} {
			if info, err := os.Stat(path); err == nil && info.Size() > 0 {
				stamp.files, stamp.recent = append(stamp.files, info), stamp.recent || time.Since(info.ModTime()) < settleTime
			}
		}
	}
	return stamp
}

func (s ledgerStamp) stillHolds(now ledgerStamp) bool {
	return !s.recent && slices.EqualFunc(s.files, now.files, func(a, b os.FileInfo) bool {
		return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	})
}

// withFreshLedger returns a snapshot of the same code, whose ledger is yet to be read.
func (s *Snapshot) withFreshLedger() *Snapshot {
	old := s.current()
	fresh := old.workspace.viewOf(old.code)
	fresh.db.Inherit(old.db, append(ledgerTables(), schema.Effects))
	return &Snapshot{view: fresh}
}
