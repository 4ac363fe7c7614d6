package install

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/atomicfile"
)

// uvx and pipx run start hc from a cache, which may be emptied at any time. Clients are then given a copy of the
// program, which stays for as long as a client's file names it.

// Copy is what was done to the lasting copy of the program, or what a dry run would do.
type Copy struct {
	Path    string `json:"path"`
	Written bool   `json:"written"`
	Removed bool   `json:"removed"`
}

func (m Machine) dataDir() string {
	switch xdg := m.Getenv("XDG_DATA_HOME"); {
	case filepath.IsAbs(xdg):
		return below(xdg, "hc")
	case m.OS == "windows":
		return below(cmp.Or(m.Getenv("LOCALAPPDATA"), below(m.home(), "AppData", "Local")), "hc", "data")
	}
	return below(m.home(), ".local", "share", "hc")
}

// copyPath is the same for every version, so that an upgrade reaches all projects. The name decides how the program behaves.
func (m Machine) copyPath(name string) string {
	if m.OS == "windows" {
		name += ".exe"
	}
	return below(m.dataDir(), "bin", name)
}

// isThisBuild reports whether a file has this program's content.
func (m Machine) isThisBuild(path string) bool {
	if isSameFile(path, m.Program) {
		return true
	}
	theirs, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	ours, err := os.ReadFile(m.Program)
	return err == nil && bytes.Equal(ours, theirs)
}

// makeCopy replaces the copy in one step, so servers that run the old one go on.
func (j job) makeCopy() (*Copy, error) {
	path := j.copyPath(j.programName())
	if !filepath.IsAbs(path) {
		return nil, errors.New("this hc runs from a cache, and there is no home folder to copy it to: set HOME")
	}
	_, cannotRun := exec.LookPath(path)
	result := &Copy{Path: path, Written: cannotRun != nil || !j.isThisBuild(path)}
	if !result.Written || j.DryRun {
		return result, nil
	}
	content, err := os.ReadFile(j.Program)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = atomicfile.Write(path, content, atomicfile.Options{Perm: 0o755})
	}
	if err != nil {
		return nil, fmt.Errorf("this hc runs from a cache, and cannot be copied to %s (XDG_DATA_HOME chooses the folder): %w", path, err)
	}
	return result, nil
}

// copyUsers is a folder with a note for each client's file that names the copy. A note goes only when hc sees that
// file without the copy: a project that has vanished may only have moved.
func (j job) copyUsers() string { return below(j.dataDir(), "used-by", j.programName()) }

// trackCopy brings the notes up to date with the files' new texts, and removes the copy with its last user.
func (j job) trackCopy(texts map[file]string) (removed bool, err error) {
	path := j.copyPath(j.programName())
	if !exists(path) {
		return false, nil
	}
	notes, _ := os.ReadDir(j.copyUsers())
	// A new copy may have no user at all, if every file had to be left alone.
	users, released := len(notes), j.copied
	for f, text := range texts {
		// Links are resolved so that a project has one note, whichever way it is reached.
		note := below(j.copyUsers(), fmt.Sprintf("%.16x", sha256.Sum256([]byte(resolved(f.path)))))
		switch uses, noted := j.names(f, text, path), exists(note); {
		case uses && !noted:
			if users++; !j.DryRun {
				err = write(note, f.path+"\n", false)
			}
		case noted && !uses:
			if users, released = users-1, true; !j.DryRun {
				err = os.Remove(note)
			}
		}
		if err != nil {
			return false, err
		}
	}
	if removed = released && users == 0; !removed || j.DryRun {
		return removed, nil
	}
	err = os.Remove(path)
	removeEmpty(j.copyUsers(), filepath.Dir(j.dataDir()))
	removeEmpty(filepath.Dir(path), filepath.Dir(j.dataDir()))
	return true, err
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if folder := filepath.Dir(path); folder != path {
		return filepath.Join(resolved(folder), filepath.Base(path))
	}
	return path
}

// names reports whether hc's server or a hook in the text starts a program, directly or wrapped.
func (j job) names(f file, text, program string) bool {
	s, err := j.parse(f, text, newReceipt())
	if err != nil {
		return false
	}
	entry, _ := s.entry(j.name())
	words := entry.words()
	if f.hooks {
		for _, e := range events(f.client) {
			for _, h := range s.hooksAt(e.name) {
				words = append(words, h.words...)
			}
		}
	}
	return slices.ContainsFunc(words, func(word string) bool {
		if word == j.programName() {
			word, _ = j.LookPath(word)
		}
		return isSameFile(word, program)
	})
}
