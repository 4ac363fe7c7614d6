package guard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/hc/hc/engine/internal/sqlite"
)

// Memory is the path of a store that lasts only until it is closed.
const Memory = ":memory:"

// format is the version of what hc adds to HonestCode's table.
const format = 1

// busyTimeout is how long to wait for another process's write.
const busyTimeout = 30 * time.Second

// layout leaves HonestCode's table as it is. The trigger also fires when HonestCode changes a status,
// so no result or claim of hc's outlives the attempt that it belongs to.
const layout = `
CREATE TABLE IF NOT EXISTS side_effects (
	effect_id TEXT PRIMARY KEY, session_id TEXT NOT NULL, idempotency_key TEXT NOT NULL,
	action_type TEXT NOT NULL, target TEXT NOT NULL DEFAULT '', effect_class TEXT NOT NULL,
	payload_hash TEXT NOT NULL DEFAULT '', preconditions TEXT NOT NULL DEFAULT '[]', status TEXT NOT NULL,
	scope TEXT, response_hash TEXT, compensation TEXT,
	created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, committed_at INTEGER,
	UNIQUE (session_id, idempotency_key));
CREATE INDEX IF NOT EXISTS idx_side_effects_status ON side_effects (status);
CREATE INDEX IF NOT EXISTS idx_side_effects_session ON side_effects (session_id, created_at);
CREATE INDEX IF NOT EXISTS idx_side_effects_scope ON side_effects (scope);
CREATE TABLE hc_effect_attempts (
	effect_id TEXT PRIMARY KEY, claimant TEXT, claim TEXT, previous TEXT, host TEXT, pid INTEGER, result TEXT);
CREATE TRIGGER hc_effect_status AFTER UPDATE OF status ON side_effects BEGIN
	UPDATE hc_effect_attempts
	SET result = NULL, claim = CASE WHEN NEW.status IN ('pending', 'executing') THEN NULL ELSE claim END
	WHERE effect_id = NEW.effect_id;
END;
CREATE TABLE hc_effect_format (version INTEGER NOT NULL);
INSERT INTO hc_effect_format VALUES (1);`

// Store holds effects in SQLite. It is safe for concurrent use, also by several processes.
type Store struct {
	path string
	db   *sql.DB
	// file is what was opened; nil in memory.
	file fs.FileInfo
	// all has the further stores whose records count too. A pointer keeps Store comparable.
	all *Stores
}

// querier is the store, or one transaction on it.
type querier interface {
	Query(statement string, arguments ...any) (*sql.Rows, error)
	QueryRow(statement string, arguments ...any) *sql.Row
}

// Open opens the store at path, and creates it and its folder if need be.
func Open(path string) (*Store, error) {
	if path == "" {
		return nil, fmt.Errorf("%w: the store's path is empty", ErrBadRequest)
	}
	if path != Memory {
		if err := create(path); err != nil {
			return nil, fmt.Errorf("the effect store %s: %w", path, err)
		}
	}
	s, err := connect(path, "mode=rw")
	if err != nil {
		return nil, err
	}
	if err := whileBusy(s.prepare); err != nil {
		return nil, errors.Join(s.explain(err), s.Close())
	}
	return s, nil
}

// Close releases the store. Claims that were not settled stay unknown outcomes.
func (s *Store) Close() error { return s.db.Close() }

// creating keeps a file's closing, which drops all of a process's locks on it, from following SQLite's locking it.
var creating sync.Mutex

// create makes the file before SQLite does, to choose its mode; SQLite's log takes the same.
func create(path string) error {
	creating.Lock()
	defer creating.Unlock()
	switch info, err := os.Stat(path); {
	case err == nil && !info.Mode().IsRegular():
		return errors.New("it is not a file")
	case err == nil && isReadOnly(info):
		return errors.New("it is read-only")
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	// A power cut must not lose the new names. Not every system can sync a folder.
	for _, name := range []string{filepath.Dir(path), filepath.Join(filepath.Dir(path), "..")} {
		if folder, err := os.Open(name); err == nil {
			_, _ = folder.Sync(), folder.Close()
		}
	}
	return file.Close()
}

func isReadOnly(info fs.FileInfo) bool { return info.Mode().Perm()&0o200 == 0 }

func connect(path, options string) (*Store, error) {
	name, s := Memory, &Store{path: path}
	if path != Memory {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		s.path = absolute
		if s.file, err = os.Stat(absolute); err != nil {
			return nil, err
		}
		if absolute = filepath.ToSlash(absolute); absolute[0] != '/' {
			absolute = "/" + absolute // a drive letter
		}
		options += fmt.Sprintf("&_sync=FULL&_txlock=immediate&_busy_timeout=%d", busyTimeout.Milliseconds())
		name = (&url.URL{Scheme: "file", Path: absolute, RawQuery: options}).String()
	}
	db, err := sql.Open("sqlite3", name)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s.db = db
	return s, nil
}

func (s *Store) prepare() error {
	// A newer format is refused before anything is changed.
	version, err := versionOf(s.db)
	if err != nil {
		return err
	}
	// On macOS, only a full fsync reaches the disk.
	if _, err := s.db.Exec("PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL"); err != nil || version == format {
		return err
	}
	return s.transact(func(tx *sql.Tx) error {
		if version, err = versionOf(tx); err != nil || version == format {
			return err
		}
		old, err := lacksScope(tx)
		if old {
			_, err = tx.Exec("ALTER TABLE side_effects ADD COLUMN scope TEXT")
		}
		if err == nil {
			_, err = tx.Exec(layout)
		}
		return err
	})
}

// lacksScope reports whether the table is from a HonestCode that had no scopes yet.
func lacksScope(q querier) (lacks bool, err error) {
	err = q.QueryRow("SELECT count(*) > 0 AND total(name = 'scope') = 0 FROM pragma_table_info('side_effects')").Scan(&lacks)
	return lacks, err
}

func hasTable(q querier, name string) (found bool, err error) {
	err = q.QueryRow("SELECT count(*) FROM sqlite_master WHERE name = ?", name).Scan(&found)
	return found, err
}

// versionOf returns 0 for a store that hc has never written.
func versionOf(q querier) (version int, err error) {
	if found, err := hasTable(q, "hc_effect_format"); !found {
		return 0, err
	}
	if err := q.QueryRow("SELECT max(version) FROM hc_effect_format").Scan(&version); err != nil {
		return 0, fmt.Errorf("cannot read its format: %w", err)
	}
	if version > format {
		return 0, fmt.Errorf("it has format %d, and this hc reads up to %d: upgrade hc", version, format)
	}
	return version, nil
}

// write calls work while no other process can write. When it returns nil, what work wrote is on disk.
func (s *Store) write(work func(*sql.Tx) error) error { return s.explain(s.transact(work)) }

func (s *Store) transact(work func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// SQLite would go on writing to a file that nobody can find again.
	if now, err := os.Stat(s.path); s.file != nil && (err != nil || !os.SameFile(s.file, now)) {
		return errors.New("it was deleted or replaced while it was open")
	}
	// A newer hc may have upgraded the store since it was opened.
	if _, err := versionOf(tx); err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func whileBusy(try func() error) error {
	return sqlite.WhileBusy(context.Background(), busyTimeout, try)
}

func (s *Store) explain(err error) error {
	switch {
	case err == nil || refusalCode(err) != "":
		return err
	case sqlite.HasCode(err, sqlite3.ErrCorrupt, sqlite3.ErrNotADB, sqlite3.ErrError):
		return fmt.Errorf("the effect store %s is damaged: %w", s.path, err)
	case sqlite.HasCode(err, sqlite3.ErrBusy):
		return fmt.Errorf("another process has held the effect store %s for %s: %w", s.path, busyTimeout, err)
	}
	return fmt.Errorf("the effect store %s: %w", s.path, err)
}
