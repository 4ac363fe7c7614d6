package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Change is one file that differs. Its paths are from the top, with forward slashes.
type Change struct {
	// Path is "" if the file was deleted, and OldPath if it was added.
	Path, OldPath string
}

// Changes lists the files that differ between two revisions. An empty head is the work tree, untracked files included.
func (r *Repository) Changes(ctx context.Context, base, head string) ([]Change, error) {
	from, err := r.Tree(ctx, base)
	if err != nil {
		return nil, err
	}
	if head == "" {
		return r.workTreeChanges(ctx, from)
	}
	to, err := r.Tree(ctx, head)
	if err != nil {
		return nil, err
	}
	return r.diff(ctx, nil, from, to)
}

func (r *Repository) workTreeChanges(ctx context.Context, tree string) ([]Change, error) {
	scratch, err := os.MkdirTemp("", "hc-index-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// git diff rewrites the index when it finds a file that was touched but not changed.
	index := filepath.Join(scratch, "index")
	if err := r.copyIndex(ctx, index); err != nil {
		return nil, err
	}
	changes, err := r.diff(ctx, []string{"GIT_INDEX_FILE=" + index}, tree)
	if err != nil {
		return nil, err
	}
	untracked, err := r.run(ctx, nil, nil, "ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range records(untracked) {
		changes = append(changes, Change{Path: path})
	}
	return changes, err
}

func (r *Repository) copyIndex(ctx context.Context, to string) error {
	from, err := r.Output(ctx, "rev-parse", "--git-path", "index")
	if err != nil {
		return err
	}
	from = r.absolute(from)
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// By the index's own time, git knows which entries were written too recently to trust.
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func (r *Repository) diff(ctx context.Context, environment []string, trees ...string) ([]Change, error) {
	arguments := append([]string{"diff", "-z", "--name-status", "--find-renames", "--no-ext-diff", "--no-textconv"}, trees...)
	out, err := r.run(ctx, nil, environment, append(arguments, "--")...)
	var changes []Change
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		change := Change{Path: fields[1], OldPath: fields[1]}
		switch status := fields[0][0]; {
		case status == 'A':
			change.OldPath = ""
		case status == 'D':
			change.Path = ""
		case status == 'R' && len(fields) > 2:
			change.Path, fields = fields[2], fields[1:]
		}
		changes = append(changes, change)
	}
	return changes, err
}
