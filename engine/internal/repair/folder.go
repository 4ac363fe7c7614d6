package repair

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/engine/internal/ledger"
)

const (
	markerSuffix = ".invara.json"
	lockTimeout  = 2 * time.Second
)

// sessionFolder holds a session's worktrees and evidence.
type sessionFolder struct {
	session, repository, dir string
	held                     *os.File
	hasScratch               bool
}

// marker stands beside each folder that hc made, and may remove.
type marker struct {
	SessionID  string `json:"session_id"`
	Repository string `json:"repository"`
	Path       string `json:"path"`
}

func (w *sessionFolder) baseline() string { return filepath.Join(w.dir, "baseline") }
func (w *sessionFolder) scratch() string  { return filepath.Join(w.dir, "scratch") }

// Worktree returns the folder of a unit.
func (w *sessionFolder) Worktree(unit string) string { return filepath.Join(w.dir, "units", unit) }

func (w *sessionFolder) evidence(unit, suffix string) string {
	return filepath.Join(w.dir, "evidence", w.session+"-"+unit+suffix)
}

// lock takes a lock that the system releases when its holders die.
func (w *sessionFolder) lock(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(w.dir), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(w.dir+".lock", os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(lockTimeout); err == nil; time.Sleep(lockTimeout / 100) {
		var locked bool
		if locked, err = tryLock(file); locked {
			w.held = file
			return nil
		} else if time.Now().After(deadline) {
			err = ledger.Refuse("store_busy", "another process is working on session %s; try again when it ends", w.session)
		} else if err == nil {
			err = ctx.Err()
		}
	}
	_ = file.Close()
	return err
}

// Close removes the temporary files, and lets other processes have the session.
func (w *sessionFolder) Close() {
	if w.isMarked(w.scratch()) && removeAll(w.scratch()) == nil {
		_ = os.Remove(w.scratch() + markerSuffix)
	}
	unlock(w.held)
	_ = w.held.Close()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (w *sessionFolder) isMarked(folder string) bool {
	var found marker
	text, err := os.ReadFile(folder + markerSuffix)
	return err == nil && json.Unmarshal(text, &found) == nil && found == marker{w.session, w.repository, folder}
}

// requireOurs refuses a folder that exists without this session's marker.
func (w *sessionFolder) requireOurs(folder string) error {
	if exists(folder) && !w.isMarked(folder) {
		return ledger.Refuse("unmarked_path", "%s has no marker of session %s beside it, so hc leaves it alone; move it away", folder, w.session)
	}
	return nil
}

func (w *sessionFolder) mark(folder string) error {
	if err := w.requireOurs(folder); err != nil || w.isMarked(folder) {
		return err
	}
	text, err := json.Marshal(marker{w.session, w.repository, folder})
	return errors.Join(err, writeFile(folder+markerSuffix, append(text, '\n')))
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// removeAll copes with folders that were made read-only.
func removeAll(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(folder)
}

// temporary returns an empty folder that lasts until Close.
func (w *sessionFolder) temporary() (string, error) {
	if !w.hasScratch {
		if err := w.mark(w.scratch()); err != nil {
			return "", err
		} else if err := os.MkdirAll(w.scratch(), 0o777); err != nil {
			return "", err
		}
		w.hasScratch = true
	}
	return os.MkdirTemp(w.scratch(), "")
}

// checkOut makes a worktree afresh.
func (r *Repair) checkOut(ctx context.Context, folder, commit string) error {
	if err := r.discard(folder); err != nil {
		return err
	} else if err := r.mark(folder); err != nil {
		return err
	}
	return r.git.AddWorktree(ctx, folder, commit)
}

// discard removes a marked worktree. It moves it first, so that a half-removed one is never taken for work.
func (r *Repair) discard(folder string) error {
	if err := r.requireOurs(folder); err != nil || !r.isMarked(folder) {
		return err
	}
	if exists(folder) {
		bin, err := r.temporary()
		if err != nil {
			return err
		} else if err := os.Rename(folder, filepath.Join(bin, "discarded")); err != nil {
			return err
		}
	}
	if err := r.git.ForgetWorktree(folder); err != nil {
		return err
	}
	return os.Remove(folder + markerSuffix)
}

func (r *Repair) isPresent(folder string) bool {
	info, err := os.Lstat(folder)
	return err == nil && info.IsDir() && r.isMarked(folder)
}

// store writes a worktree's files into the repository as a tree.
func (r *Repair) store(ctx context.Context, folder, base string) (*git.Content, error) {
	if !r.isPresent(folder) {
		return nil, ledger.Refuse("worktree_missing", "the worktree %s, or its marker, is gone", folder)
	}
	dir, err := r.temporary()
	if err != nil {
		return nil, err
	}
	return r.git.Store(ctx, folder, base, filepath.Join(dir, "index"))
}

// export returns a temporary folder with the files of a tree or commit.
func (r *Repair) export(ctx context.Context, tree string) (string, error) {
	dir, err := r.temporary()
	if err != nil {
		return "", err
	}
	// Under the repository's own name, since a folder with an __init__.py gives its name to a package.
	files := filepath.Join(dir, "files", filepath.Base(r.Repository))
	if err := os.MkdirAll(files, 0o777); err != nil {
		return "", err
	}
	return files, r.git.Export(ctx, tree, files, filepath.Join(dir, "index"))
}
