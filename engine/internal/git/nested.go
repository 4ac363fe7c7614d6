package git

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// rewindNested adds to old what turns back the submodules, and other repositories inside the work tree.
// entries is the revision as ls-tree lists it, and present the index and the untracked files as ls-files -t --stage does.
func (r *Repository) rewindNested(ctx context.Context, entries, present []string, wanted func(path string) bool, old map[string][]byte) error {
	// One that the revision did not have is compared with its own last commit.
	commits := map[string]string{}
	for _, entry := range present {
		if name, isFolder := strings.CutSuffix(nameIn(entry), "/"); isFolder || strings.HasPrefix(entry[len("H "):], submoduleMode) {
			commits[name] = "HEAD"
		}
	}
	for _, entry := range entries {
		if description, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(description, submoduleMode) {
			commits[name] = description[strings.LastIndexByte(description, ' ')+1:]
		}
	}
	for name, commit := range commits {
		nested := &Repository{Top: filepath.Join(r.Top, name)}
		// No project's code is in a dot folder, where agents keep their worktrees.
		if _, err := os.Stat(filepath.Join(nested.Top, ".git")); err != nil || !filepath.IsLocal(name) || strings.Contains("/"+name, "/.") {
			continue
		}
		tree, err := nested.Tree(ctx, commit)
		if err != nil {
			// A shallow submodule has no earlier commit.
			if tree, err = nested.Tree(ctx, "HEAD"); err != nil {
				continue // git cannot read it, so it has no history to compare with
			}
		}
		inside, err := nested.Rewind(ctx, tree, func(path string) bool { return wanted(name + "/" + path) })
		if err != nil {
			return fmt.Errorf("in %s: %w", name, err)
		}
		maps.Copy(old, inside)
	}
	return nil
}

const submoduleMode = "160000 "

// nameIn returns the path in a line of ls-files -t --stage, which describes no untracked file.
func nameIn(entry string) string {
	if name, isUntracked := strings.CutPrefix(entry, "? "); isUntracked {
		return name
	}
	_, name, _ := strings.Cut(entry, "\t")
	return name
}
