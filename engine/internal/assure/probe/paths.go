package probe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func (r *run) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	pairs := []string{"$SOURCE_ROOT", r.SourceRoot, "$TARGET_ROOT", r.TargetRoot, "$WORKSPACE", r.workspace}
	if r.system.Service != nil {
		pairs = append(pairs, "$PORT", strconv.Itoa(r.port))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// dir is where the system starts.
func (r *run) dir() string { return from(r.home, r.expand(r.system.Root)) }

// root is the system's own folder: where it starts, unless that is in the workspace.
func (r *run) root() string {
	if dir := r.dir(); !isInside(r.workspace, dir) {
		return dir
	}
	return r.home
}

// absolute reads a path of the manifest as the system would.
func (r *run) absolute(written string) string { return from(r.dir(), r.expand(written)) }

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func isInside(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// locate returns where a probe's path is and what is there, which is nil if nothing is.
// It refuses a path that leaves the workspace and the root, or passes through a link.
func (r *run) locate(written string) (string, fs.FileInfo, error) {
	path := r.absolute(written)
	for _, base := range []string{r.workspace, r.home, r.root()} {
		if !isInside(base, path) {
			continue
		}
		rel, _ := filepath.Rel(base, path)
		var info fs.FileInfo
		for _, step := range strings.Split("."+string(filepath.Separator)+rel, string(filepath.Separator)) {
			if info != nil && !info.IsDir() {
				return path, nil, nil
			}
			var err error
			base = filepath.Join(base, step)
			if info, err = os.Lstat(base); errors.Is(err, fs.ErrNotExist) {
				return path, nil, nil
			} else if err != nil {
				return "", nil, err
			} else if info.Mode()&fs.ModeSymlink != 0 {
				return "", nil, fmt.Errorf("%s is a link, and links are not followed", base)
			}
		}
		return path, info, nil
	}
	return "", nil, fmt.Errorf("%s is outside the workspace and the system's root", written)
}

// locateFile is locate for a path that is about to be opened: a pipe or a device might never answer.
func (r *run) locateFile(written string) (string, fs.FileInfo, error) {
	path, info, err := r.locate(written)
	if info != nil && !info.Mode().IsRegular() {
		return "", nil, fail(malformed, "%s is not a regular file", written)
	}
	return path, info, err
}
