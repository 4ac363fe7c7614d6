package install

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hc/hc/engine/atomicfile"
)

const largestSettings = 128 << 20

// read returns "" for a file that is not there.
func read(path string) (text string, exists bool, err error) {
	if path == "" {
		return "", false, errors.New("there is no home folder: set HOME")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", false, nil
	case err != nil:
		return "", false, err
	case !info.Mode().IsRegular():
		return "", true, errors.New("not a regular file")
	case info.Size() > largestSettings:
		return "", true, fmt.Errorf("larger than %d MiB", largestSettings>>20)
	}
	content, err := os.ReadFile(path)
	return string(content), true, err
}

// target follows links, even to a file that is not there yet. Only a path that read has accepted comes here, so they end.
func target(path string) string {
	link, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(link) {
		folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
		link = filepath.Join(folder, link)
	}
	return target(link)
}

// write replaces a file in one step. A new file is private unless it is shared, as a project's are.
func write(path, text string, shared bool) error {
	path = target(path)
	info, missing := os.Stat(path)
	if missing == nil && info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = atomicfile.Write(path, []byte(text), atomicfile.Options{KeepMode: true})
	}
	if err == nil && missing != nil && shared {
		err = os.Chmod(path, 0o644)
	}
	return err
}

// removeEmpty removes a folder of the project, and those above it, as far as they hold nothing.
func removeEmpty(folder, project string) {
	if info, err := os.Lstat(folder); err == nil && info.IsDir() && strings.HasPrefix(folder, project+string(filepath.Separator)) && os.Remove(folder) == nil {
		removeEmpty(filepath.Dir(folder), project)
	}
}

const receiptVersion = 1

// receipt holds what a file cannot tell once hc is in it: which of its parts were there already, but empty.
// It holds no setting. Without it, uninstall removes those parts too.
type receipt struct {
	Version int `json:"version"`
	// Blank is the text of a file that had only white space.
	Blank *string `json:"blank,omitempty"`
	// Empty has the text of each empty object and array, by its path.
	Empty map[string]string `json:"empty,omitempty"`
	// HadVersion says that Cursor's file had a version but no hooks.
	HadVersion bool `json:"had_version,omitempty"`
}

func newReceipt() *receipt { return &receipt{Version: receiptVersion, Empty: map[string]string{}} }

func (m Machine) receiptPath(path string) string {
	return below(m.StateDir, "installs", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(path))))
}

func (m Machine) loadReceipt(path string) *receipt {
	r := newReceipt()
	if text, _, _ := read(m.receiptPath(path)); json.Unmarshal([]byte(text), r) != nil || r.Version != receiptVersion || r.Empty == nil {
		return newReceipt()
	}
	return r
}

// storeReceipt cannot fail: a receipt is only about tidiness.
func (m Machine) storeReceipt(path string, r *receipt) {
	if m.StateDir == "" {
		return
	}
	if r.Blank == nil && len(r.Empty) == 0 && !r.HadVersion {
		_ = os.Remove(m.receiptPath(path))
	} else if os.MkdirAll(m.StateDir, 0o700) == nil {
		_ = write(m.receiptPath(path), encode(r, "", ""), false)
	}
}
