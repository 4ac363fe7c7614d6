package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// isInCache reports whether a program is below a folder that is tagged as a cache (https://bford.info/cachedir/).
// The tag of a virtual environment itself only keeps it out of backups.
func isInCache(program string) bool {
	if !filepath.IsAbs(program) {
		return false
	}
	for folder := filepath.Dir(program); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if exists(below(folder, "CACHEDIR.TAG")) && !exists(below(folder, "pyvenv.cfg")) {
			return true
		}
	}
	return false
}

// lookPathOutsideCaches searches PATH as a client will find it, without the folder that uvx puts first.
func lookPathOutsideCaches(name string) (string, error) {
	if filepath.Base(name) != name {
		return exec.LookPath(name)
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) && !isInCache(path) {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}

// PreferUsersPath moves the folder that uvx puts first on PATH to the end. Its Python has none of the user's packages,
// and would be taken for the project's environment and run by a contract's checks.
func PreferUsersPath() {
	if program, err := os.Executable(); err == nil {
		preferUsersPath(program)
	}
}

func preferUsersPath(program string) {
	const separator = string(filepath.ListSeparator)
	first, rest, _ := strings.Cut(os.Getenv("PATH"), separator)
	if rest == "" || !isSameFile(first, filepath.Dir(program)) || !isInCache(program) {
		return
	}
	// An environment in a cache may also be one that the user chose, as with tox or uv run.
	if !isSameFile(os.Getenv("VIRTUAL_ENV"), filepath.Dir(first)) {
		_ = os.Setenv("PATH", rest+separator+first)
	}
}
