package probe

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/extract/observe"
)

// newWorkspace returns a path with no link in it, as a child would see it. All have the
// same length, so that a file that mentions its workspace always has the same size.
func newWorkspace() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	path := filepath.Join(observe.Resolved(parent), "hc-run-"+strings.ToLower(rand.Text()[:12]))
	return path, os.Mkdir(path, 0o700)
}

// removeWorkspace tries again if a folder was left read-only, or a dying process still wrote to it.
func removeWorkspace(path string) {
	const attempts = 10
	for attempt := 0; attempt < attempts && os.RemoveAll(path) != nil; attempt++ {
		_ = filepath.WalkDir(path, func(folder string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(folder, 0o700)
			}
			return nil
		})
		time.Sleep(time.Duration(attempt) * 10 * time.Millisecond)
	}
}

func seed(ctx context.Context, workspace string, state *manifest.State) error {
	if state == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(state.Files)) {
		path, err := makeRoom(workspace, name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(path, state.Files[name], 0o644); err != nil {
			return err
		}
	}
	if state.SQLite == nil {
		return nil
	}
	path, err := makeRoom(workspace, state.SQLite.Path)
	if err != nil {
		return err
	}
	return seedDatabase(ctx, path, state.SQLite.SQL)
}

func makeRoom(workspace, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is outside the workspace", name)
	}
	path := filepath.Join(workspace, name)
	return path, os.MkdirAll(filepath.Dir(path), 0o755)
}

func seedDatabase(ctx context.Context, path string, statements []string) (err error) {
	db, err := openDatabase(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if _, err := db.Exec("PRAGMA journal_mode = MEMORY; PRAGMA max_page_count = 262144", nil); err != nil {
		return err
	}
	// SQLite's own parser says what a statement does, wherever in the text it stands.
	db.RegisterAuthorizer(func(action int, _, _, _ string) int {
		switch action {
		case sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_PRAGMA, sqlite3.SQLITE_ALTER_TABLE, sqlite3.SQLITE_ANALYZE,
			sqlite3.SQLITE_DROP_TABLE, sqlite3.SQLITE_DROP_INDEX, sqlite3.SQLITE_DROP_VIEW, sqlite3.SQLITE_DROP_TRIGGER, sqlite3.SQLITE_DROP_VTABLE:
			return sqlite3.SQLITE_DENY
		}
		return sqlite3.SQLITE_OK
	})
	for i, statement := range statements {
		if _, err := db.ExecContext(ctx, statement, nil); err != nil {
			return fmt.Errorf("statement %d: %w", i+1, err)
		}
	}
	if !db.AutoCommit() {
		_, err = db.Exec("COMMIT", nil)
	}
	return err
}
