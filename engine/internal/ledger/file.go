package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Files returns the paths that SQLite may use for the ledger. If that is a link, they include those beside its target.
func (l Ledger) Files() []string {
	withLogs := func(path string) []string { return []string{path, path + "-wal", path + "-shm", path + "-journal"} }
	if real := l.real(); real != string(l) {
		return append(withLogs(string(l)), withLogs(real)...)
	}
	return withLogs(string(l))
}

// Exists reports whether anything is at the ledger's path.
func (l Ledger) Exists() bool {
	_, err := os.Lstat(string(l))
	return !errors.Is(err, fs.ErrNotExist)
}

func (l Ledger) real() string {
	if real, err := filepath.EvalSymlinks(string(l)); err == nil {
		return real
	}
	return string(l)
}

// inspect refuses what SQLite would wait on, overwrite or explain badly. It must not open the file:
// closing it again would release the locks of this process's other transactions.
func (l Ledger) inspect() (fs.FileInfo, error) {
	const headerSize = 100
	switch info, err := os.Stat(string(l)); {
	case err != nil:
		return nil, fmt.Errorf("cannot reach the ledger: %w", err)
	case info.IsDir():
		return nil, fmt.Errorf("the ledger %s is a folder, not a file", l)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("the ledger %s is not a regular file", l)
	case info.Size() > 0 && info.Size() < headerSize:
		return nil, fmt.Errorf("%w: %s: file is not a database", ErrDamaged, l)
	default:
		return info, nil
	}
}

// isWhole reports whether the file is all there is, with nothing in a log beside it.
func (l Ledger) isWhole() bool {
	for _, suffix := range []string{"-wal", "-journal"} {
		if info, err := os.Stat(l.real() + suffix); !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0) {
			return false
		}
	}
	return true
}

func (l Ledger) isStill(before fs.FileInfo) bool {
	now, err := os.Stat(string(l))
	return err == nil && now.Size() == before.Size() && now.ModTime().Equal(before.ModTime())
}

// makeFolder makes a folder and those above it, each so that a power cut does not undo it.
func makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// Not every system can sync a folder.
	if parent, err := os.Open(filepath.Dir(dir)); err == nil {
		_ = parent.Sync()
		_ = parent.Close()
	}
	return nil
}
