package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Writer adds objects, refs and linked work trees to a repository. It leaves the user's HEAD, index, files
// and settings alone, runs no hook, and takes no direction from the caller's GIT_ variables.
type Writer struct {
	// Common is the folder that all the repository's work trees share.
	Common string
	// Held stays open in each git process, so that a lock on it lasts as long as any that outlives hc.
	Held []*os.File
}

// call is one run of git.
type call struct {
	// dir is a work tree whose own HEAD and index are meant, unless index is set too.
	dir, index, stdin string
	environment       []string
}

func withoutRedirection() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains([]string{
			"GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM",
			"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL",
		}, name)
	})
}

func (w *Writer) run(ctx context.Context, c call, arguments ...string) (string, error) {
	var options []string
	for _, setting := range []string{
		"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.sparseCheckout=false", "core.splitIndex=false", "index.sparse=false",
		"core.untrackedCache=false", "core.ignoreStat=false", "core.safecrlf=false", "core.fsync=committed,reference", "i18n.commitEncoding=UTF-8",
	} {
		options = append(options, "-c", setting)
	}
	command := exec.CommandContext(ctx, "git", append(options, arguments...)...)
	command.Env = slices.Concat(withoutRedirection(), c.environment,
		[]string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"})
	if c.index != "" {
		command.Env = append(command.Env, "GIT_DIR="+w.Common, "GIT_WORK_TREE="+c.dir, "GIT_INDEX_FILE="+c.index)
	} else if c.dir == "" {
		command.Env = append(command.Env, "GIT_DIR="+w.Common)
	}
	var stderr bytes.Buffer
	command.Dir, command.Stdin, command.Stderr, command.ExtraFiles = cmp.Or(c.dir, w.Common), strings.NewReader(c.stdin), &stderr, w.Held
	out, err := command.Output()
	switch {
	case err == nil:
		return string(out), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case stderr.Len() > 0:
		return "", fmt.Errorf("git %s failed: %s", arguments[0], strings.TrimSpace(stderr.String()))
	}
	return "", fmt.Errorf("git %s failed: %w", arguments[0], err)
}

func (w *Writer) line(ctx context.Context, c call, arguments ...string) (string, error) {
	out, err := w.run(ctx, c, arguments...)
	return strings.TrimSuffix(out, "\n"), err
}

// OpenWriter finds the repository around a folder, and the top of that folder's work tree.
func OpenWriter(ctx context.Context, dir string) (w *Writer, top string, err error) {
	w = &Writer{}
	if top, err = w.line(ctx, call{dir: dir}, "rev-parse", "--show-toplevel"); err != nil {
		return nil, "", err
	}
	top = filepath.Clean(top)
	common, err := w.line(ctx, call{dir: top}, "rev-parse", "--git-common-dir")
	w.Common = filepath.Clean((&Repository{Top: top}).absolute(common))
	return w, top, err
}

// Head returns the commit that a work tree has checked out.
func (w *Writer) Head(ctx context.Context, dir string) (string, error) {
	return w.line(ctx, call{dir: dir}, "rev-parse", "--verify", "HEAD^{commit}")
}

// Uncommitted returns the paths of a work tree that are changed or untracked.
func (w *Writer) Uncommitted(ctx context.Context, dir string) ([]string, error) {
	out, err := w.run(ctx, call{dir: dir}, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	paths := records([]byte(out))
	for i := range paths {
		paths[i] = paths[i][len("XY "):]
	}
	return paths, err
}

// Refs returns the object of each ref that has one of the names, or lies below one.
func (w *Writer) Refs(ctx context.Context, names ...string) (map[string]string, error) {
	out, err := w.run(ctx, call{}, append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, names...)...)
	refs := map[string]string{}
	for line := range strings.Lines(out) {
		object, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs[name] = object
	}
	return refs, err
}

// MoveRef moves a ref only if it is at from; "" says that it must not exist. The caller must be
// the ref's only writer, as a lock on it is taken for one that a killed git left behind.
func (w *Writer) MoveRef(ctx context.Context, name, from, to string) error {
	if err := os.Remove(filepath.Join(w.Common, name+".lock")); errors.Is(err, fs.ErrPermission) {
		return err
	}
	_, err := w.run(ctx, call{}, "update-ref", "--no-deref", name, to, from)
	return err
}

// Has reports whether the repository has an object.
func (w *Writer) Has(ctx context.Context, object string) (bool, error) {
	out, err := w.line(ctx, call{stdin: object + "\n"}, "cat-file", "--batch-check")
	return !strings.HasSuffix(out, " missing"), err
}

// Commit writes an unsigned commit that no ref leads to yet. It is the user's if git knows their name, and otherwise hc's.
func (w *Writer) Commit(ctx context.Context, tree, message string, parents ...string) (string, error) {
	arguments := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		arguments = append(arguments, "-p", parent)
	}
	c := call{stdin: message, environment: []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=user.useConfigOnly", "GIT_CONFIG_VALUE_0=true"}}
	commit, err := w.line(ctx, c, arguments...)
	if err != nil && ctx.Err() == nil {
		c.environment = []string{"GIT_AUTHOR_NAME=hc", "GIT_AUTHOR_EMAIL=hc@localhost", "GIT_COMMITTER_NAME=hc", "GIT_COMMITTER_EMAIL=hc@localhost"}
		return w.line(ctx, c, arguments...)
	}
	return commit, err
}

// Differing returns each path whose content, mode or presence differs between two trees or commits.
func (w *Writer) Differing(ctx context.Context, from, to string) ([]string, error) {
	out, err := w.run(ctx, call{}, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", from, to)
	return records([]byte(out)), err
}

// Patch returns what git apply takes to turn one tree or commit into another.
func (w *Writer) Patch(ctx context.Context, from, to string) (string, error) {
	return w.run(ctx, call{}, "diff-tree", "-r", "--patch", "--binary", "--no-renames", "--no-ext-diff", "--no-textconv", from, to)
}
