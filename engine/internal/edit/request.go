package edit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Request describes one replacement in one file.
type Request struct {
	Find, Replace string
	// DryRun works out the change, and writes nothing.
	DryRun bool
	// Within, unless it is "", is a folder that the file must really lie in, outside .git.
	Within string
}

// Outcome is a change that was made, or in a dry run could be.
type Outcome struct {
	*Change
	// Path is the file's, or its target's if the file is a link.
	Path string
	// Old is what the file held.
	Old     []byte
	Written bool
}

// Run edits the file at an absolute path. If it returns an error, the file is as it was.
func (r Request) Run(ctx context.Context, path string) (*Outcome, error) {
	target, err := r.resolve(path)
	if err != nil {
		return nil, err
	}
	file, err := Open(ctx, target)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	change, err := Apply(target, file.Content, r.Find, r.Replace)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	outcome := &Outcome{change, path, file.Content, !r.DryRun && !bytes.Equal(file.Content, change.Content)}
	if outcome.Written {
		if err := file.Replace(change.Content); err != nil {
			return nil, err
		}
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		outcome.Path = target
	}
	return outcome, nil
}

// resolve follows the links in a path.
func (r Request) resolve(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || r.Within == "" {
		return target, err
	}
	folder, err := filepath.EvalSymlinks(r.Within)
	if err != nil {
		return "", err
	}
	below, err := filepath.Rel(folder, target)
	if err != nil || !filepath.IsLocal(below) {
		return "", fmt.Errorf("it is outside the project, %s", r.Within)
	}
	if slices.Contains(strings.Split(strings.ToLower(below), string(filepath.Separator)), ".git") {
		return "", errors.New("it belongs to git")
	}
	return target, nil
}
