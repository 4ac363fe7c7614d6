package observe

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"github.com/hc/hc/extract/internal/gitignore"
)

// toolFolders never count: running a check fills them, and most bring ignore rules of their own.
var toolFolders = []string{".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}

// IgnoreRules is the text of one file of gitignore patterns.
type IgnoreRules struct {
	// Folder is the one that the patterns are relative to, from the root.
	Folder string `json:"folder"`
	Text   string `json:"text"`
}

// Tree finds and digests the files below a root. Paths are from the root, with forward slashes.
type Tree struct {
	// Root is absolute, with links resolved.
	Root string
	// Ignores holds the rules in rising order of precedence.
	Ignores []IgnoreRules
	// Learning makes a walk add each .gitignore that it meets to Ignores. Otherwise those on disk mean nothing.
	Learning bool
	// Hidden holds absolute paths that never count.
	Hidden []string
}

// Pattern selects files. It is a file, a folder with all below it, or a glob of either.
type Pattern struct {
	// Base is the part before the first wildcard, and Glob the rest, or "".
	Base string `json:"base"`
	Glob string `json:"glob,omitempty"`
}

// Pattern reads a path as a person wrote it. A name that exists is taken literally, wildcards or not.
func (t *Tree) Pattern(written string) (_ Pattern, valid bool) {
	cleaned := path.Clean(filepath.ToSlash(written))
	if _, err := os.Lstat(t.Absolute(cleaned)); err == nil || !strings.ContainsAny(cleaned, "*?[{") {
		return Pattern{Base: cleaned}, written != ""
	}
	base, glob := doublestar.SplitPattern(cleaned)
	return Pattern{base, glob}, doublestar.ValidatePattern(glob)
}

// Covers reports whether the pattern selects a path, or a folder above it.
func (p Pattern) Covers(file string) bool {
	rest, below := strings.CutPrefix(file, strings.TrimSuffix(p.Base, "/")+"/")
	if p.Base == "." {
		rest, below = file, true
	}
	if p.Glob == "" || !below {
		return below || p.Glob == "" && file == p.Base
	}
	for ; rest != "." && rest != "/"; rest = path.Dir(rest) {
		if doublestar.MatchUnvalidated(p.Glob, rest) {
			return true
		}
	}
	return false
}

// reachesBelow reports whether the pattern could select anything in a folder below its base.
func (p Pattern) reachesBelow(folder string) bool {
	// Braces and classes may hold slashes, so such a glob cannot be read step by step.
	if p.Glob == "" || strings.ContainsAny(p.Glob, `{[\`) {
		return true
	}
	if p.Base != "." {
		folder = strings.TrimPrefix(folder, strings.TrimSuffix(p.Base, "/")+"/")
	}
	steps := strings.Split(p.Glob, "/")
	for i, name := range strings.Split(folder, "/") {
		if i == len(steps) || steps[i] == "**" {
			break
		} else if !doublestar.MatchUnvalidated(steps[i], name) {
			return false
		}
	}
	return true
}

// Absolute returns where a path is on disk.
func (t *Tree) Absolute(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(t.Root, file)
}

// InToolFolder reports whether a path lies in a folder that never counts.
func InToolFolder(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(name string) bool { return slices.Contains(toolFolders, name) })
}

// Hides reports whether a path is hidden, or lies in a hidden folder.
func (t *Tree) Hides(file string) bool {
	return slices.ContainsFunc(t.Hidden, func(hidden string) bool {
		return strings.HasPrefix(t.Absolute(file)+string(filepath.Separator), hidden+string(filepath.Separator))
	})
}

// IsIgnored reports whether a file, or a folder between it and the root, is ignored.
func (t *Tree) IsIgnored(file string) bool {
	for at, isFolder := file, false; at != "." && at != "/"; at, isFolder = path.Dir(at), true {
		dir := filepath.Dir(t.Absolute(at))
		if t.rulesInside(dir, t.rulesAbove(dir)).Ignores(t.Absolute(at), isFolder) {
			return true
		}
	}
	return false
}

// State returns the state of a path, ignored or not. Its form also tells of a link among the folders above it.
func (t *Tree) State(file string) File {
	state, folder := stateOf(t.Absolute(file)), filepath.Dir(t.Absolute(file))
	if resolved, err := filepath.EvalSymlinks(folder); err == nil && resolved != folder && state != (File{}) {
		if rel, err := filepath.Rel(t.Root, resolved); err == nil && filepath.IsLocal(rel) {
			resolved = rel
		}
		state.Form += " in " + Name(filepath.ToSlash(resolved))
	}
	return state
}

// Find returns the files that a pattern selects and that are not ignored. A link that it selects counts as
// a file, and one that only leads to what it selects is followed. A folder that cannot be listed counts as a file too.
func (t *Tree) Find(ctx context.Context, p Pattern) []string {
	w := walk{Tree: t, ctx: ctx, pattern: p}
	// A folder that is named outright counts even if it is ignored, and then no rule from above applies in it.
	rules := t.rulesAbove(t.Absolute(p.Base))
	w.folder(p.Base, rules)
	return w.found
}

type walk struct {
	*Tree
	ctx     context.Context
	pattern Pattern
	found   []string
	// inLink is set below a link to a folder. No second link is followed, so there is no cycle.
	inLink bool
}

func (w *walk) folder(folder string, rules *gitignore.Rules) {
	dir := w.Absolute(folder)
	entries, err := os.ReadDir(dir)
	if os.IsPermission(err) {
		w.found = append(w.found, folder)
	}
	rules = w.rulesInside(dir, rules)
	for _, entry := range entries {
		file, absolute := path.Join(folder, entry.Name()), filepath.Join(dir, entry.Name())
		switch {
		case w.ctx.Err() != nil:
			return
		case entry.Name() == ".git", entry.IsDir() && slices.Contains(toolFolders, entry.Name()):
		case slices.Contains(w.Hidden, absolute), rules.Ignores(absolute, entry.IsDir()):
		case entry.IsDir():
			if w.pattern.reachesBelow(file) {
				w.folder(file, rules)
			}
		case w.pattern.Covers(file):
			w.found = append(w.found, file)
		case entry.Type()&fs.ModeSymlink != 0 && !w.inLink && w.pattern.reachesBelow(file):
			w.inLink = true
			w.folder(file, rules)
			w.inLink = false
		}
	}
}

// rulesAbove returns the rules that a folder inherits.
func (t *Tree) rulesAbove(dir string) *gitignore.Rules {
	parent := filepath.Dir(dir)
	if parent == dir {
		return nil
	}
	rules := t.rulesInside(parent, t.rulesAbove(parent))
	if rules.Ignores(dir, true) {
		return nil
	}
	return rules
}

func (t *Tree) rulesInside(dir string, rules *gitignore.Rules) *gitignore.Rules {
	rel, err := filepath.Rel(t.Root, dir)
	if err != nil {
		return rules
	}
	folder := filepath.ToSlash(rel)
	if t.Learning && filepath.IsLocal(rel) {
		t.Learn(folder, filepath.Join(dir, ".gitignore"))
	}
	for _, each := range t.Ignores {
		if each.Folder == folder {
			rules = rules.With(dir, each.Text)
		}
	}
	return rules
}

// Learn adds the rules in a file, if it exists, as those of a folder.
func (t *Tree) Learn(folder, file string) {
	const largest = 1 << 20
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return
	}
	text, _ := os.ReadFile(file)
	rules := IgnoreRules{folder, strings.ReplaceAll(strings.TrimPrefix(strings.ToValidUTF8(string(text), "\uFFFD"), "\uFEFF"), "\r\n", "\n")}
	if !slices.Contains(t.Ignores, rules) {
		t.Ignores = append(t.Ignores, rules)
	}
}

// States returns the state of each file that exists, by its Name.
func (t *Tree) States(ctx context.Context, files []string) (map[string]File, error) {
	states := make([]File, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error {
			if ctx.Err() == nil {
				states[i] = stateOf(t.Absolute(file))
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	byName := make(map[string]File, len(files))
	for i, state := range states {
		if state != (File{}) {
			byName[Name(files[i])] = state
		}
	}
	return byName, err
}

// Name returns a path as JSON can hold it: in Go's quotes, if it is not UTF-8.
func Name(file string) string {
	if utf8.ValidString(file) {
		return file
	}
	return strconv.Quote(file)
}

// Path undoes Name.
func Path(name string) string {
	if file, err := strconv.Unquote(name); err == nil && !utf8.ValidString(file) {
		return file
	}
	return name
}
