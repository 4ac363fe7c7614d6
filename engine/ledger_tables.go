package engine

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/schema"
)

// withLedger adds the ledger's tables to the code's. They are read together, when a query first needs one.
type withLedger struct {
	resolve.Tables
	stored func() (*contract.Tables, error)
}

func (w *workspace) ledger() ledger.Ledger { return w.opts.ledger(w.project.Root) }

func (w *workspace) withLedger(code resolve.Tables) withLedger {
	return withLedger{code, sync.OnceValues(func() (*contract.Tables, error) { return contract.ReadTables(context.Background(), w.ledger()) })}
}

func (t withLedger) Rows(table *schema.Table) (schema.Rows, error) {
	if !slices.Contains(contract.TableList(), table) {
		return t.Tables.Rows(table)
	}
	stored, err := t.stored()
	if err != nil {
		return nil, err
	}
	return stored.Rows(table)
}

// ledgerStamp describes the files that hold a ledger's rows.
type ledgerStamp struct {
	files []os.FileInfo
	// recent is set if one was written so lately that a second write could leave it looking the same.
	recent bool
}

func stampOfLedger(l ledger.Ledger) ledgerStamp {
	const settleTime = 3 * time.Second
	var stamp ledgerStamp
	for _, path := range []string{string(l), string(l) + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			stamp.files, stamp.recent = append(stamp.files, info), stamp.recent || time.Since(info.ModTime()) < settleTime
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
	fresh := s.snapshotOf(s.code)
	fresh.db.Inherit(s.db, contract.TableList())
	return fresh
}
