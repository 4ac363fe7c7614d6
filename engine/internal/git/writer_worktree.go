package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/observe"
)

// AddWorktree checks a commit out, detached, in a new folder.
func (w *Writer) AddWorktree(ctx context.Context, dir, commit string) error {
	_, err := w.run(ctx, call{}, "worktree", "add", "--quiet", "--detach", dir, commit)
	return err
}

// ForgetWorktree removes the repository's record of one linked work tree, even a half-made or locked one.
// git worktree prune would also forget the user's, if they are on a disk that is not mounted.
func (w *Writer) ForgetWorktree(dir string) error {
	all := filepath.Join(w.Common, "worktrees")
	entries, err := os.ReadDir(all)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		record := filepath.Join(all, entry.Name())
		link, unread := os.ReadFile(filepath.Join(record, "gitdir"))
		if unread == nil && filepath.Clean((&Repository{Top: record}).absolute(string(link))) == filepath.Join(dir, ".git") {
			err = errors.Join(err, os.RemoveAll(record))
		}
	}
	return err
}

// Content is what a work tree holds. Paths are from its top.
type Content struct {
	Tree string
	// Ignored has the files that the tree lacks, apart from Caches: those that tools write and can write again.
	Ignored, Caches []string
	// Repositories has the folders that are repositories of their own, whose files the tree lacks too.
	Repositories []string
}

// Store writes a work tree's files as a tree. It reads every file, through a new index at the path
// given, so that no flag or lock in the work tree's own index can hide a change from the base commit.
func (w *Writer) Store(ctx context.Context, dir, base, index string) (*Content, error) {
	private, content := call{dir: dir, index: index}, &Content{}
	var err error
	list := func(c call, arguments ...string) []string {
		var out string
		if err == nil {
			out, err = w.run(ctx, c, arguments...)
		}
		return records([]byte(out))
	}
	sorted := func(paths []string) (files []string) {
		for _, path := range paths {
			if folder, isRepository := strings.CutSuffix(path, "/"); isRepository {
				content.Repositories = append(content.Repositories, folder)
			} else if observe.InToolFolder(path) {
				content.Caches = append(content.Caches, path)
			} else {
				files = append(files, path)
			}
		}
		return files
	}
	list(private, "read-tree", base)
	list(private, "add", "--update")
	added := sorted(list(private, "ls-files", "-z", "--others", "--exclude-standard"))
	ignored := sorted(list(private, "ls-files", "-z", "--others", "--exclude-standard", "--ignored"))
	if len(ignored) > 0 {
		// What was added with --force belongs to the work. If the index is unreadable, such files stay among the ignored.
		out, _ := w.run(ctx, call{dir: dir}, "ls-files", "-z", "--cached", "--exclude-standard", "--ignored")
		forced := records([]byte(out))
		for _, path := range ignored {
			if _, isForced := slices.BinarySearch(forced, path); isForced {
				added = append(added, path)
			} else {
				content.Ignored = append(content.Ignored, path)
			}
		}
	}
	if len(added) > 0 {
		list(call{dir: dir, index: index, stdin: strings.Join(added, "\x00") + "\x00"}, "update-index", "-z", "--add", "--replace", "--stdin")
	}
	for _, entry := range list(private, "ls-files", "-z", "--stage") {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") {
			if inside, _ := os.ReadDir(filepath.Join(dir, path)); len(inside) > 0 {
				content.Repositories = append(content.Repositories, path)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	content.Tree, err = w.line(ctx, private, "write-tree")
	return content, err
}

// Export writes the files of a tree or commit into an empty folder, as a checkout would, through a new index at the path given.
func (w *Writer) Export(ctx context.Context, tree, dir, index string) error {
	private := call{dir: dir, index: index}
	_, err := w.run(ctx, private, "read-tree", tree)
	if err == nil {
		_, err = w.run(ctx, private, "checkout-index", "--all")
	}
	return err
}
