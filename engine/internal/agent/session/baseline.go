package session

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/extract/project"
)

// mostUncommitted is how many bytes of uncommitted files a baseline holds. Files past that count as they were committed.
const mostUncommitted = 64 << 20

// Baseline is a work tree as it was when the agent began.
type Baseline struct {
	Tree string `json:"tree"`
	// Uncommitted has each file that differed from Tree, by absolute path; nil for one that was absent.
	Uncommitted project.Overlay `json:"uncommitted"`

	repository *git.Repository
}

// Baseline returns the stored one, or else works it out and stores it. It then takes the files that were
// last written before began for the user's, and all others for the agent's; with the zero time, all of them.
// originals has the earlier content of files that the agent has just edited. Outside git, the baseline is nil.
func (s Session) Baseline(ctx context.Context, dir string, began time.Time, originals project.Overlay) (*Baseline, error) {
	top := project.GitRoot(dir)
	if top == "" {
		return nil, nil
	}
	// A client may spell one folder through different links. What is stored has none; what is returned follows the spelling.
	actual := WithoutLinks(top)
	b, key := &Baseline{repository: &git.Repository{Top: top}}, "baseline "+actual
	if s.Load(key, b) {
		b.Uncommitted = moved(b.Uncommitted, actual, top)
		return b, nil
	}
	switch err := b.capture(ctx, began); {
	case errors.Is(err, git.ErrNoRepository), errors.Is(err, git.ErrNoGit):
		return nil, nil
	case err != nil:
		return nil, err
	}
	maps.Copy(b.Uncommitted, originals)
	return b, s.Store(key, Baseline{Tree: b.Tree, Uncommitted: moved(b.Uncommitted, top, actual)})
}

// Use lets the baseline, which may be nil, remember which files hold what git has.
func (b *Baseline) Use(memory git.Memory) {
	if b != nil {
		b.repository.Memory = memory
	}
}

// WithoutLinks returns the one name that a folder has however it is reached.
func WithoutLinks(folder string) string {
	if actual, err := filepath.EvalSymlinks(folder); err == nil {
		return actual
	}
	return folder
}

// Respell gives a path below one name of a folder by another name of it. Other paths stay as they are.
func Respell(path, from, to string) string {
	if rel, err := filepath.Rel(from, path); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(to, rel)
	}
	return path
}

func moved(files project.Overlay, from, to string) project.Overlay {
	respelt := project.Overlay{}
	for path, content := range files {
		respelt[Respell(path, from, to)] = content
	}
	return respelt
}

func (b *Baseline) capture(ctx context.Context, began time.Time) (err error) {
	if _, err := git.Open(b.repository.Top); err != nil {
		return err
	}
	b.Uncommitted = project.Overlay{}
	if b.Tree, err = b.repository.Tree(ctx, b.repository.HeadAt(ctx, began)); err != nil || began.IsZero() {
		return err
	}
	differing, err := b.repository.Rewind(ctx, b.Tree, project.MayRead)
	room := int64(mostUncommitted)
	for path := range differing {
		switch info, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist) && lastChange(path).Before(began):
			b.Uncommitted[path] = nil
		case err == nil && info.Mode().IsRegular() && info.ModTime().Before(began) && info.Size() <= room:
			if content, err := os.ReadFile(path); err == nil {
				b.Uncommitted[path], room = content, room-info.Size()
			}
		}
	}
	return err
}

// lastChange is no earlier than the removal of a path: the time of the nearest folder that is left.
func lastChange(path string) time.Time {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// Rewind returns what turns the work tree back into the baseline. Of the edited files, those that git
// ignores have no history, and so count as new.
func (b *Baseline) Rewind(ctx context.Context, edited []string) (project.Overlay, error) {
	old, err := b.repository.Rewind(ctx, b.Tree, project.MayRead)
	if err != nil {
		return nil, err
	}
	for _, path := range b.repository.Ignored(ctx, edited) {
		old[path] = nil
	}
	for path, content := range b.Uncommitted {
		old[path] = content
		if now, err := os.ReadFile(path); (err != nil) == (content == nil) && bytes.Equal(now, content) {
			delete(old, path)
		}
	}
	return old, nil
}
