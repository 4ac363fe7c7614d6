// Package git asks the git program about a repository. Nothing here writes to the user's index, work tree or branch.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrNoRepository is the cause when a folder is in no work tree.
var ErrNoRepository = errors.New("not in a git repository")

// ErrNoGit is the cause when the git program is not installed.
var ErrNoGit = exec.ErrNotFound

// Repository is one work tree.
type Repository struct {
	// Top is the root of the work tree, spelt through the same links as the folder that was opened.
	Top string
	// Memory, unless it is nil, spares Rewind reading the files that it has read before.
	Memory Memory
}

// Open finds the work tree that holds dir.
func Open(dir string) (*Repository, error) {
	out, err := (&Repository{Top: dir}).Output(context.Background(), "rev-parse", "--show-toplevel", "--show-cdup")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			return nil, fmt.Errorf("%s: %w", dir, ErrNoRepository)
		}
		return nil, err
	}
	lines := strings.TrimSuffix(out, "\n")
	end := strings.LastIndexByte(lines, '\n')
	if end < 0 {
		return nil, fmt.Errorf("%s: %w", dir, ErrNoRepository)
	}
	top, asSpelt := filepath.Clean(lines[:end]), filepath.Join(dir, lines[end+1:])
	if sameFile(top, asSpelt) {
		top = asSpelt
	}
	return &Repository{Top: top}, nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Output runs git at the top of the work tree, and returns what it prints.
func (r *Repository) Output(ctx context.Context, arguments ...string) (string, error) {
	out, err := r.run(ctx, nil, nil, arguments...)
	return string(out), err
}

func (r *Repository) run(ctx context.Context, stdin io.Reader, environment []string, arguments ...string) ([]byte, error) {
	// A file system monitor is a program that the repository names, and a lazy fetch needs the network.
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, arguments...)...)
	command.Env = append(append(inherited(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C"), environment...)
	var stderr bytes.Buffer
	command.Dir, command.Stdin, command.Stderr = r.Top, stdin, &stderr
	out, err := command.Output()
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stderr.Len() > 0:
		return nil, fmt.Errorf("git %s failed: %s", arguments[0], strings.TrimSpace(stderr.String()))
	}
	return nil, fmt.Errorf("git %s failed: %w", arguments[0], err)
}

// inherited leaves out a lone GIT_DIR, as hooks get in a linked work tree: with it, git takes any folder for the top.
func inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_DIR=") && os.Getenv("GIT_WORK_TREE") == ""
	})
}

// Tree returns the id of a revision's tree. In a repository with no commit, HEAD is the empty tree.
func (r *Repository) Tree(ctx context.Context, revision string) (string, error) {
	if revision != "" && revision[0] != '-' {
		// In two steps, as a suffix would become part of a revision such as ":/message".
		if object, err := r.Output(ctx, "rev-parse", "--verify", "--quiet", revision); err == nil {
			if tree, err := r.Output(ctx, "rev-parse", "--verify", "--quiet", strings.TrimSpace(object)+"^{tree}"); err == nil {
				return strings.TrimSpace(tree), nil
			}
		} else if revision == "HEAD" {
			empty, err := r.Output(ctx, "hash-object", "-t", "tree", "--stdin")
			return strings.TrimSpace(empty), err
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if strings.Contains(revision, "..") {
		return "", fmt.Errorf("invalid git ref: %s (give one revision, not a range; `git merge-base A B` prints where two branches parted)", revision)
	}
	if shallow, _ := r.Output(ctx, "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return "", fmt.Errorf("invalid git ref: %s (this clone is shallow, so it may need fetching)", revision)
	}
	return "", fmt.Errorf("invalid git ref: %s", revision)
}

// HeadAt returns a revision for what was checked out at a time: HEAD, unless the reflog knows of a later move.
func (r *Repository) HeadAt(ctx context.Context, when time.Time) string {
	if when.IsZero() || time.Since(when) < time.Second {
		return "HEAD"
	}
	commit, err := r.Output(ctx, "rev-parse", "--verify", "--quiet", "HEAD@{"+when.UTC().Format("2006-01-02 15:04:05 -0700")+"}")
	if err != nil {
		return "HEAD"
	}
	return strings.TrimSpace(commit)
}

// records splits the output of a command that was given -z.
func records(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
