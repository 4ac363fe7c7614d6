package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/schema"
)

// Recall tells the workspace what the project was, so that it can judge the uses of what has gone, and serve `changes` and
// the tables of `before`. The overlay turns the project back. It comes before any other use of the workspace.
func (w *Workspace) Recall(overlay project.Overlay) error {
	var paths []string
	for path := range overlay {
		if project.IsSource(path) && w.Project.Contains(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	old, err := w.OpenEarlier(overlay, nil)
	if err == nil {
		w.earlier = old
		w.Program.Recall(old.Program, paths)
	}
	return err
}

// OpenEarlier opens the project as an overlay has it, with today's environment and rules.
func (w *Workspace) OpenEarlier(overlay project.Overlay, targets []string) (*Workspace, error) {
	opts := w.Options
	opts.Root, opts.Overlay = w.Project.Root, overlay
	old, err := Open(opts, targets)
	if err != nil {
		// Its settings may be what has since been mended, or name an environment that has moved.
		opts.Overlay = maps.Clone(overlay)
		delete(opts.Overlay, filepath.Join(opts.Root, "pyproject.toml"))
		old, err = Open(opts, targets)
	}
	if err != nil {
		return nil, fmt.Errorf("in the earlier revision: %w", err)
	}
	old.TeamRules = w.TeamRules
	return old, nil
}

// RewindTo returns what turns the project back into a git revision.
func (w *Workspace) RewindTo(ctx context.Context, revision string) (project.Overlay, error) {
	repository, err := git.Open(w.Project.Root)
	if err != nil {
		return nil, err
	}
	tree, err := repository.Tree(ctx, revision)
	if err != nil {
		return nil, err
	}
	repository.Memory = w.Cache
	return repository.Rewind(ctx, tree, project.MayRead)
}

// withEarlier adds the tables of `before`.
type withEarlier struct {
	resolve.Tables
	earlier func() (resolve.Tables, error)
}

func (w *Workspace) withEarlier(now resolve.Tables) withEarlier {
	return withEarlier{now, sync.OnceValues(func() (resolve.Tables, error) {
		if w.earlier == nil {
			return nil, errors.New("the tables of `before` need a revision: use hc query --since")
		}
		return w.earlier.Program.Whole(), nil
	})}
}

func (t withEarlier) Rows(table *schema.Table) (schema.Rows, error) {
	original := schema.Original(table)
	if original == nil {
		return t.Tables.Rows(table)
	}
	old, err := t.earlier()
	if err != nil {
		return nil, err
	}
	return old.Rows(original)
}
