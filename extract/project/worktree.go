package project

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Worktree is one checkout of a git repository: the main one, or a linked one. The zero value is none.
type Worktree struct {
	Top string
	// GitDir is the folder that all of the repository's worktrees share, with links resolved.
	GitDir string
	linked bool
}

// WorktreeOf returns the worktree that holds a path.
func WorktreeOf(path string) Worktree { return worktreeAt(GitRoot(path)) }

// worktreeAt follows .git, which in a linked worktree or a submodule is a file that points to the real folder.
func worktreeAt(top string) Worktree {
	if top == "" || !isGitRoot(top) {
		return Worktree{}
	}
	gitDir, common := filepath.Join(top, ".git"), ""
	if pointer, ok := strings.CutPrefix(readText(gitDir), "gitdir:"); ok {
		gitDir = absolute(realPath(top), strings.TrimSpace(pointer))
		common = strings.TrimSpace(readText(filepath.Join(gitDir, "commondir")))
	}
	return Worktree{top, realPath(absolute(gitDir, common)), common != ""}
}

var coreWorktree = regexp.MustCompile(`(?m)^\s*worktree\s*=\s*"?(.*?)"?\s*$`)

// Main returns the top of the main checkout, or "" if the repository is bare.
func (w Worktree) Main() string {
	if !w.linked {
		return w.Top
	}
	top := filepath.Dir(w.GitDir)
	// A submodule's is named in its settings.
	if named := coreWorktree.FindStringSubmatch(readText(filepath.Join(w.GitDir, "config"))); named != nil {
		top = absolute(w.GitDir, named[1])
	}
	if worktreeAt(top).GitDir != w.GitDir {
		return ""
	}
	return top
}

// Others returns the tops of the repository's other worktrees that are on disk.
func (w Worktree) Others() (tops []string) {
	if w.Top == "" {
		return nil
	}
	candidates, records := []string{w.Main()}, filepath.Join(w.GitDir, "worktrees")
	entries, _ := os.ReadDir(records)
	for _, entry := range entries {
		record := filepath.Join(records, entry.Name())
		candidates = append(candidates, filepath.Dir(absolute(record, strings.TrimSpace(readText(filepath.Join(record, "gitdir"))))))
	}
	for _, top := range candidates {
		if w.isSibling(worktreeAt(top)) {
			tops = append(tops, top)
		}
	}
	return tops
}

// IsOneOfSeveral reports whether the repository has another worktree, or this is a linked one.
func (w Worktree) IsOneOfSeveral() bool { return w.linked || len(w.Others()) > 0 }

func (w Worktree) isSibling(other Worktree) bool {
	return w.Top != "" && other.GitDir == w.GitDir && realPath(other.Top) != realPath(w.Top)
}

// Respell returns what a path of this worktree is called in the one at another top. Other paths stay as they are.
func (w Worktree) Respell(path, top string) string {
	if w.Top == "" || top == "" || !within(w.Top, path) {
		return path
	}
	return filepath.Join(top, path[len(w.Top):])
}

// InMainCheckout returns the counterpart of a path in a linked worktree, which need not exist. Other paths stay as they are.
func InMainCheckout(path string) string {
	w := WorktreeOf(path)
	return w.Respell(path, w.Main())
}

// InWorktreeOf returns the counterpart of a path in the worktree that holds dir, which need not exist.
// Unless that is another worktree of the path's repository, the path stays as it is.
func InWorktreeOf(path, dir string) string {
	if path == "" || dir == "" {
		return path
	}
	from := WorktreeOf(path)
	// dir may lie in a submodule of that worktree.
	for top := range upward(dir) {
		if to := worktreeAt(top); from.isSibling(to) {
			return from.Respell(path, top)
		} else if to.GitDir == from.GitDir {
			break
		}
	}
	return path
}

// ownCopy returns the project's copy of a source folder of another worktree, which an editable install may name.
// Any other folder stays as it is.
func (f *folders) ownCopy(dir, root string) string {
	if nearest(dir, "", isSiteFolder) == "" {
		if own := InWorktreeOf(dir, root); own != dir && len(f.list(own).Entries) > 0 {
			return own
		}
	}
	return dir
}

// ShadowedSources returns the project's source folders for which its environment would import another worktree's.
func (p *Project) ShadowedSources() (own []string) {
	env := p.environment()
	if env == nil {
		return nil
	}
	for _, dir := range env.sourceFolders() {
		if copied := p.folders.ownCopy(dir, p.Root); copied != dir {
			own = appendNew(own, copied)
		}
	}
	return own
}
