// Package ledger stores append-only tables in SQLite, each a chain of SHA-256 hashes, in INVARA's format.
package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/mattn/go-sqlite3"
)

// DefaultPath is where a ledger is, from the folder that it serves.
const DefaultPath = ".runtime/verify.db"

// Format is the version of what hc adds to INVARA's tables. A ledger without one was written by INVARA alone.
const Format = 1

// patience is how long to wait for another process's write.
const patience = time.Minute

// Errors of storage, for errors.Is.
var (
	ErrDamaged = errors.New("the ledger is damaged")
	ErrBusy    = errors.New("the ledger is busy")
)

// Ledger is the path of a ledger, which need not exist. It is opened anew for each transaction, so
// nothing is held while checks run.
type Ledger string

// Files returns the paths that SQLite may use for the ledger.
func (l Ledger) Files() []string {
	return []string{string(l), string(l) + "-wal", string(l) + "-shm", string(l) + "-journal"}
}

// Exists reports whether anything is at the ledger's path.
func (l Ledger) Exists() bool {
	_, err := os.Stat(string(l))
	return !errors.Is(err, fs.ErrNotExist)
}

// Tx is one consistent view of a ledger.
type Tx struct {
	ctx context.Context
	// conn is nil for a ledger that does not exist.
	conn   *sql.Conn
	tables map[string]bool
}

// Read calls work with a view of the ledger. One that does not exist is empty, and is not created.
func (l Ledger) Read(ctx context.Context, work func(*Tx) error) error {
	if !l.Exists() {
		return work(&Tx{ctx: ctx})
	}
	begun := false
	begin := func(tx *Tx) error { begun = true; return work(tx) }
	err := l.transact(ctx, "mode=rw", []string{"BEGIN"}, begin)
	// In a folder that cannot be written, SQLite cannot set up its log. With no log, the file is all there is.
	if _, noLog := os.Stat(string(l) + "-wal"); !begun && noLog != nil && hasCode(err, sqlite3.ErrReadonly, sqlite3.ErrCantOpen) {
		err = l.transact(ctx, "mode=ro&immutable=1", []string{"BEGIN"}, begin)
	}
	return l.explain(err)
}

// Write calls work while no other process can write. When it returns nil, all that work appended is on disk.
func (l Ledger) Write(ctx context.Context, work func(*Tx) error) error {
	if err := os.MkdirAll(filepath.Dir(string(l)), 0o755); err != nil {
		return fmt.Errorf("cannot make the ledger's folder: %w", err)
	}
	return l.explain(l.transact(ctx, "mode=rwc", []string{"PRAGMA journal_mode = WAL", "BEGIN IMMEDIATE"}, work))
}

func (l Ledger) transact(ctx context.Context, options string, opening []string, work func(*Tx) error) error {
	path := filepath.ToSlash(string(l))
	if path[0] != '/' {
		path = "/" + path // a drive letter
	}
	db, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: path, RawQuery: options + "&_sync=FULL&_busy_timeout=200"}).String())
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	tx := &Tx{ctx: ctx, tables: map[string]bool{}}
	if err := whileBusy(ctx, func() (err error) { tx.conn, err = db.Conn(ctx); return err }); err != nil {
		return err
	}
	// Closing rolls back what was not committed.
	defer func() { _ = tx.conn.Close() }()
	for _, statement := range opening {
		if err := whileBusy(ctx, func() error { return tx.exec(statement) }); err != nil {
			return err
		}
	}
	if err := whileBusy(ctx, tx.survey); err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return err
	}
	return whileBusy(ctx, func() error { return tx.exec("COMMIT") })
}

// whileBusy waits here and not in SQLite, which cannot be interrupted and gives up at once on some locks.
func whileBusy(ctx context.Context, try func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		if err := try(); !hasCode(err, sqlite3.ErrBusy) || time.Now().After(deadline) {
			return err
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

func hasCode(err error, codes ...sqlite3.ErrNo) bool {
	var failure sqlite3.Error
	for _, code := range codes {
		if errors.As(err, &failure) && failure.Code == code {
			return true
		}
	}
	return false
}

func (l Ledger) explain(err error) error {
	switch {
	case hasCode(err, sqlite3.ErrCorrupt, sqlite3.ErrNotADB, sqlite3.ErrError):
		return fmt.Errorf("%w: %s: %w", ErrDamaged, l, err)
	case hasCode(err, sqlite3.ErrBusy):
		return fmt.Errorf("%w: another process has held %s for %s", ErrBusy, l, patience)
	case errors.As(err, new(sqlite3.Error)):
		return fmt.Errorf("the ledger %s: %w", l, err)
	}
	return err
}

// survey learns which tables there are, and refuses a format from the future.
func (tx *Tx) survey() error {
	var name, format string
	err := tx.query("SELECT name FROM sqlite_master WHERE type = 'table'", nil, []any{&name}, func() error {
		tx.tables[name] = true
		return nil
	})
	if err != nil || !tx.tables["hc_meta"] {
		return err
	}
	return tx.query("SELECT value FROM hc_meta WHERE key = 'format'", nil, []any{&format}, func() error {
		if version, err := strconv.Atoi(format); err != nil || version > Format {
			return fmt.Errorf("the ledger has format %.20q, and this hc reads up to %d: upgrade hc", format, Format)
		}
		return nil
	})
}

func (tx *Tx) exec(statement string, arguments ...any) error {
	_, err := tx.conn.ExecContext(tx.ctx, statement, arguments...)
	return err
}

// query calls each after scanning each row into targets.
func (tx *Tx) query(statement string, arguments, targets []any, each func() error) error {
	// With a context that can be cancelled, the driver starts a goroutine for every row.
	rows, err := tx.conn.QueryContext(context.WithoutCancel(tx.ctx), statement, arguments...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := errors.Join(tx.ctx.Err(), rows.Scan(targets...)); err != nil {
			return err
		}
		if err := each(); err != nil {
			return err
		}
	}
	return rows.Err()
}
