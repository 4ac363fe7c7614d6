// Package sqlite holds what the ledger and the effect store share. It imports nothing of ours, so guard stays small.
package sqlite

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mattn/go-sqlite3"
)

// HasCode reports whether err is SQLite's, with one of these codes.
func HasCode(err error, codes ...sqlite3.ErrNo) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && slices.Contains(codes, failure.Code)
}

// WhileBusy tries again while another process holds the database. SQLite's own wait cannot be interrupted,
// and gives up at once on some locks, such as that for entering WAL mode.
func WhileBusy(ctx context.Context, timeout time.Duration, try func() error) error {
	for deadline := time.Now().Add(timeout); ; time.Sleep(2 * time.Millisecond) {
		if err := try(); !HasCode(err, sqlite3.ErrBusy) || time.Now().After(deadline) {
			return err
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
	}
}
