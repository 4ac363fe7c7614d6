package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Folder is one folder as a revision has it.
type Folder struct {
	// Tree is its id.
	Tree string

	repository *Repository
	// prefix is its path from the top, which ends in a slash unless it is "".
	prefix string
}

// FolderAt finds a folder of a work tree in a revision.
func FolderAt(ctx context.Context, dir, revision string) (*Folder, error) {
	repository, err := Open(dir)
	if err != nil {
		return nil, err
	}
	top, err := repository.Tree(ctx, revision)
	if err != nil {
		return nil, err
	}
	prefix, err := (&Repository{Top: dir}).Output(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	prefix = strings.TrimSuffix(prefix, "\n")
	tree, err := repository.Output(ctx, "rev-parse", "--verify", "--quiet", top+":"+prefix)
	if err != nil {
		return nil, fmt.Errorf("%s has no folder %s", revision, prefix)
	}
	return &Folder{strings.TrimSpace(tree), repository, prefix}, nil
}

// WriteOnce writes the folder's files to a new path, whole or not at all, unless something is there already.
func (f *Folder) WriteOnce(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".writing-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	top := filepath.Join(scratch, "top")
	written := filepath.Join(top, filepath.FromSlash(f.prefix))
	if err := os.MkdirAll(written, 0o777); err != nil {
		return err
	}
	// The files keep their paths from the top, which is what .gitattributes speaks of.
	for _, arguments := range [][]string{
		{"read-tree", "--prefix=" + f.prefix, f.Tree},
		{"checkout-index", "--all", "--prefix=" + filepath.ToSlash(top) + "/"},
	} {
		// A split index would be written into the repository, and writing any index runs a hook.
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.hooksPath=" + os.DevNull}
		if _, err := f.repository.run(ctx, nil, []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}, append(settings, arguments...)...); err != nil {
			return err
		}
	}
	err = os.Rename(written, path)
	if _, absent := os.Stat(path); absent == nil {
		return nil // perhaps another process was first
	}
	return err
}
