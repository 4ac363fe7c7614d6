package corpus

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/hc/hc/cli/hcbench/internal/child"
)

const (
	pythonVersion  = "3.13"
	installTimeout = 20 * time.Minute
)

// Installer makes environments under one folder, each once.
type Installer struct {
	Home   string
	Notify func(format string, args ...any)
}

// Install returns an environment with the pinned packages (name==version): from conda-forge if
// micromamba is on PATH, and from PyPI if not.
func (in Installer) Install(ctx context.Context, name string, pins []string) (Env, error) {
	if _, err := exec.LookPath("micromamba"); err != nil {
		return in.InstallWithPip(ctx, name, pins, "")
	}
	return in.once(name+"-conda", pins, func(dir string) error {
		argv := []string{"micromamba", "create", "-y", "-p", dir, "-c", "conda-forge", "python=" + pythonVersion}
		return install(ctx, append(argv, pins...))
	})
}

// InstallWithPip returns a virtual environment with the pinned packages. With no python given, it looks for one.
func (in Installer) InstallWithPip(ctx context.Context, name string, pins []string, python string) (Env, error) {
	return in.once(name+"-venv", pins, func(dir string) (err error) {
		if python == "" {
			if python, err = findPython(ctx); err != nil {
				return err
			}
		}
		if err := install(ctx, []string{python, "-m", "venv", dir}); err != nil {
			return err
		}
		argv := []string{Env{Dir: dir}.Python(), "-m", "pip", "install", "-q", "--disable-pip-version-check", "--no-compile"}
		return install(ctx, append(argv, pins...))
	})
}

// once fills a folder unless an earlier run finished it. The folder is named after the pins, so that
// a change of version installs afresh.
func (in Installer) once(name string, pins []string, fill func(dir string) error) (Env, error) {
	digest := sha256.Sum256([]byte(pythonVersion + " " + strings.Join(pins, " ")))
	dir := filepath.Join(in.Home, fmt.Sprintf("%s-%x", name, digest[:4]))
	if err := os.MkdirAll(in.Home, 0o755); err != nil {
		return Env{}, err
	}
	unlock, err := lockedfile.MutexAt(dir + ".lock").Lock()
	if err != nil {
		return Env{}, err
	}
	defer unlock()

	marker := filepath.Join(dir, ".complete")
	if _, err := os.Stat(marker); err == nil {
		if env, err := Open(dir); err == nil { // a virtual environment breaks when its base Python goes
			return env, nil
		}
	}
	in.Notify("installing %s", dir)
	if err := os.RemoveAll(dir); err != nil {
		return Env{}, err
	}
	if err := fill(dir); err != nil {
		return Env{}, fmt.Errorf("installing %s: %w", dir, err)
	}
	if err := os.WriteFile(marker, nil, 0o644); err != nil {
		return Env{}, err
	}
	return Open(dir)
}

func install(ctx context.Context, argv []string) error {
	_, err := child.Command{Argv: argv, Timeout: installTimeout}.Run(ctx)
	return err
}

// findPython returns the real path of a Python of the pinned version. It runs each candidate, since
// a version manager's shim can be on PATH and yet not work.
func findPython(ctx context.Context) (string, error) {
	const probe = `import sys; print("%d.%d" % sys.version_info[:2], sys.executable)`
	for _, env := range [][]string{nil, {"PYENV_VERSION=" + pythonVersion}} {
		for _, name := range []string{"python" + pythonVersion, "python3"} {
			result, err := child.Command{Argv: []string{name, "-I", "-c", probe}, Env: env, Timeout: time.Minute}.Run(ctx)
			if path, ok := strings.CutPrefix(string(result.Stdout), pythonVersion+" "); err == nil && ok {
				return strings.TrimSpace(path), nil
			}
		}
	}
	return "", errors.New("neither micromamba nor Python " + pythonVersion + " is on PATH")
}
