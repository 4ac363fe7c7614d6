// Package ledger stores append-only tables in SQLite, each a chain of SHA-256 hashes, in INVARA's format.
package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/hc/hc/engine/internal/sqlite"
	"github.com/hc/hc/extract/observe"
)

// DefaultPath is where a ledger is, from the folder that it serves.
const DefaultPath = ".runtime/verify.db"

// Format is the version of what hc adds to INVARA's tables. A ledger without one was written by INVARA alone.
const Format = 1

// busyTimeout is how long to wait for another process's write.
const busyTimeout = time.Minute

// Errors of storage, for errors.Is.
var (
	ErrDamaged = errors.New("the ledger is damaged")
	ErrBusy    = errors.New("the ledger is busy")
)

// Ledger is the path of a ledger, which need not exist. It is opened anew for each transaction, so
// nothing is held while checks run.
type Ledger string

// Folder returns the one that holds the ledger, with links resolved.
func (l Ledger) Folder() string { return filepath.Dir(observe.Resolved(string(l))) }

// SourcesFolder returns the one that holds the code which contracts were sealed with.
func (l Ledger) SourcesFolder() string { return observe.Resolved(string(l)) + "-sources" }

// MakeSourcesFolder makes it, and the ledger's own.
func (l Ledger) MakeSourcesFolder() error {
	return errors.Join(makeFolder(l.Folder()), os.MkdirAll(l.SourcesFolder(), 0o700))
}

// OwnPaths returns what never counts as a change below a root: the ledger, and the folder that hc keeps for it and its reports.
func (l Ledger) OwnPaths(root string) (paths []string) {
	folder := l.Folder()
	for _, file := range l.Files() {
		paths = append(paths, filepath.Join(folder, filepath.Base(file)))
	}
	paths = append(paths, l.SourcesFolder())
	if filepath.Base(folder) == filepath.Dir(DefaultPath) && folder != root {
		paths = append(paths, folder)
	}
	return paths
}

// Tx is one consistent view of a ledger.
type Tx struct {
	ctx    context.Context
	ledger Ledger
	// conn is nil for a ledger that does not exist.
	conn   *sql.Conn
	tables map[string]bool
	writes bool
}

// Read calls work with a view of the ledger. One that does not exist is empty, and is not created.
func (l Ledger) Read(ctx context.Context, work func(*Tx) error) error {
	if !l.Exists() {
		return work(&Tx{ctx: ctx})
	}
	before, err := l.inspect()
	if err != nil {
		return err
	}
	// Beside a read-only file SQLite would leave a read-only log, which stops later writers.
	if canWrite(string(l)) || !l.isWhole() {
		begun := false
		err := l.transact(&Tx{ctx: ctx}, "mode=rw", func(tx *Tx) error { begun = true; return work(tx) })
		// SQLite cannot set up its log in a read-only folder, or on a full disk.
		if begun || !sqlite.HasCode(err, sqlite3.ErrReadonly, sqlite3.ErrCantOpen, sqlite3.ErrIoErr, sqlite3.ErrFull) || !l.isWhole() {
			return l.explain(err)
		}
	}
	// This takes no lock, so what it finds counts only if nobody wrote meanwhile.
	err = l.transact(&Tx{ctx: ctx}, "mode=ro&immutable=1", work)
	if !l.isStill(before) {
		return fmt.Errorf("%w: %s changed while it was read; try again", ErrBusy, l)
	}
	return l.explain(err)
}

// Write calls work while no other process can write. When it returns nil, all that work appended is on disk.
func (l Ledger) Write(ctx context.Context, work func(*Tx) error) error {
	if !l.Exists() {
		if err := makeFolder(filepath.Dir(string(l))); err != nil {
			return fmt.Errorf("cannot make the ledger's folder: %w", err)
		}
	} else if _, err := l.inspect(); err != nil {
		return err
	} else if !canWrite(string(l)) {
		return fmt.Errorf("the ledger %s is read-only", l)
	}
	return l.explain(l.transact(&Tx{ctx: ctx, writes: true}, "mode=rwc", work))
}

func (l Ledger) transact(tx *Tx, options string, work func(*Tx) error) error {
	ctx := tx.ctx
	tx.ledger = l
	transactions.begin()
	defer transactions.end()
	path, err := filepath.Abs(string(l))
	if err != nil {
		return err
	}
	if path = filepath.ToSlash(path); path[0] != '/' {
		path = "/" + path // a drive letter
	}
	db, err := sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: path, RawQuery: options + "&_sync=FULL&_busy_timeout=200"}).String())
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	if err := sqlite.WhileBusy(ctx, busyTimeout, func() (err error) { tx.conn, err = db.Conn(ctx); return err }); err != nil {
		return err
	}
	// Closing rolls back what was not committed.
	defer func() { _ = tx.conn.Close() }()
	if err := tx.begin(); err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return err
	}
	return sqlite.WhileBusy(ctx, busyTimeout, func() error { return tx.exec("COMMIT") })
}

func (tx *Tx) begin() error {
	statement := func(text string) func() error { return func() error { return tx.exec(text) } }
	steps := []func() error{statement("BEGIN"), tx.readSchema}
	if tx.writes {
		// Reading the schema first refuses a newer format before its journal mode is changed. On macOS, only a full fsync reaches the disk.
		steps = []func() error{tx.readSchema, statement("PRAGMA fullfsync = ON"), statement("PRAGMA journal_mode = WAL"), statement("BEGIN IMMEDIATE"), tx.readSchema}
	}
	for _, step := range steps {
		if err := sqlite.WhileBusy(tx.ctx, busyTimeout, step); err != nil {
			return err
		}
	}
	return nil
}

func (l Ledger) explain(err error) error {
	switch {
	case sqlite.HasCode(err, sqlite3.ErrCorrupt, sqlite3.ErrNotADB, sqlite3.ErrError):
		return fmt.Errorf("%w: %s: %w", ErrDamaged, l, err)
	case sqlite.HasCode(err, sqlite3.ErrBusy):
		return fmt.Errorf("%w: another process has held %s for %s", ErrBusy, l, busyTimeout)
	case sqlite.HasCode(err, sqlite3.ErrReadonly):
		return fmt.Errorf("the ledger %s or its folder is read-only: %w", l, err)
	case errors.As(err, new(sqlite3.Error)):
		return fmt.Errorf("the ledger %s: %w", l, err)
	}
	return err
}

// readSchema learns which tables there are, and refuses a format from the future.
func (tx *Tx) readSchema() error {
	var name string
	var format sql.NullString
	tx.tables = map[string]bool{}
	err := tx.query("SELECT lower(name) FROM sqlite_master WHERE type = 'table'", nil, []any{&name}, func() error {
		tx.tables[name] = true
		return nil
	})
	if err != nil || !tx.tables["hc_meta"] {
		return err
	}
	return tx.query("SELECT value FROM hc_meta WHERE key = 'format'", nil, []any{&format}, func() error {
		if version, err := strconv.Atoi(format.String); err != nil || version < 1 {
			return fmt.Errorf("%w: its format, %.20q, is no version", ErrDamaged, format.String)
		} else if version > Format {
			return fmt.Errorf("the ledger has format %d, and this hc reads up to %d: upgrade hc", version, Format)
		}
		return nil
	})
}

func (tx *Tx) exec(statement string, arguments ...any) error {
	if err := tx.ctx.Err(); err != nil {
		return err
	}
	// A COMMIT that is interrupted may have happened or not, so a statement that has begun runs to its end.
	_, err := tx.conn.ExecContext(context.WithoutCancel(tx.ctx), statement, arguments...)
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
		if err := cmp.Or(tx.ctx.Err(), rows.Scan(targets...)); err != nil {
			return err
		}
		if err := each(); err != nil {
			return err
		}
	}
	return rows.Err()
}
