package contract

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/observe"
)

// watchedFiles is the files that one constraint is about, as they were at sealing.
type watchedFiles struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	// Named holds single files, as written. They count even if git ignores them.
	Named []string `json:"named,omitempty"`
	// Patterns select further files. Allowed holds those in which changes_only_in lets the work write.
	Patterns []observe.Pattern `json:"patterns,omitempty"`
	Allowed  []observe.Pattern `json:"allowed,omitempty"`
	// Tracked holds selected files that git tracks although they are ignored.
	Tracked []string                `json:"tracked,omitempty"`
	Files   map[string]observe.File `json:"files"`
}

// watches makes those of a contract that INVARA sealed from its digests.
func (c *sealed) watches() []watchedFiles {
	if c.HC != nil {
		return c.HC.Watches
	}
	return c.digestWatches()
}

// digestWatches is the contract as INVARA reads it: each path as written is one file.
func (c *sealed) digestWatches() []watchedFiles {
	watches := make([]watchedFiles, len(c.Constraints))
	for i, constraint := range c.Constraints {
		watches[i] = watchedFiles{Kind: pathsUnchanged, Reason: constraint.Reason, Named: slices.Sorted(maps.Keys(constraint.Baseline)), Files: map[string]observe.File{}}
		for file, digest := range constraint.Baseline {
			watches[i].Files[file] = observe.File{Digest: digest}
		}
	}
	return watches
}

func (w watchedFiles) allows(file string) bool { return covers(w.Allowed, file) }

func covers(patterns []observe.Pattern, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern observe.Pattern) bool { return pattern.Covers(observe.Path(file)) })
}

// look returns the state of every file that the constraint covers now.
func (w watchedFiles) look(ctx context.Context, tree *observe.Tree) (map[string]observe.File, error) {
	var files []string
	for _, name := range w.Tracked {
		files = append(files, observe.Path(name))
	}
	for _, pattern := range w.Patterns {
		files = append(files, tree.Find(ctx, pattern)...)
	}
	states, err := tree.States(ctx, files)
	for _, file := range w.Named {
		if state := tree.State(file); state != (observe.File{}) {
			states[file] = state
		}
	}
	for _, pattern := range w.Patterns {
		// A plain folder needs no entry. One that is reached through a link gets one.
		if state := tree.State(pattern.Base); state != (observe.File{}) && state.Form != "folder" {
			states[pattern.Base] = state
		}
	}
	return states, err
}

// treeAt leaves out the ledger, which changes with every verdict, the reports beside it, and nested worktrees.
func (mgr Manager) treeAt(root string, ignores []observe.IgnoreRules) *observe.Tree {
	return &observe.Tree{Root: root, Ignores: ignores, Hidden: append(mgr.Ledger.OwnPaths(root), nestedWorktrees(root)...)}
}

// sealer digests the constraints of one contract.
type sealer struct {
	*observe.Tree
	// trackedAndIgnored is known once learnRepository has run.
	trackedAndIgnored []string
}

// learnRepository takes in the ignore rules from outside the root.
func (s *sealer) learnRepository(ctx context.Context) {
	if s.Learning {
		return
	}
	s.Learning = true
	repository, err := git.Open(s.Root)
	if err != nil {
		return // the .gitignore files below the root are all there is
	}
	fromRoot := func(absolute string) string {
		rel, _ := filepath.Rel(s.Root, absolute)
		return filepath.ToSlash(rel)
	}
	for _, file := range repository.ExcludeFiles(ctx) {
		s.Learn(fromRoot(repository.Top), file)
	}
	for dir := s.Root; dir != repository.Top && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		s.Learn(fromRoot(dir), filepath.Join(dir, ".gitignore"))
	}
	for _, file := range repository.TrackedAndIgnored(ctx) {
		if file = fromRoot(filepath.Join(repository.Top, file)); !observe.InToolFolder(file) && !s.Hides(file) {
			s.trackedAndIgnored = append(s.trackedAndIgnored, observe.Name(file))
		}
	}
}

// watchedFiles digests a constraint, and fills in its Baseline.
func (s *sealer) watchedFiles(ctx context.Context, constraint *Constraint) (w watchedFiles, err error) {
	w = watchedFiles{Kind: constraint.Kind, Reason: constraint.Reason}
	if constraint.Kind == changesOnlyIn {
		w.Patterns = []observe.Pattern{{Base: "."}}
	}
	patterns := map[string]observe.Pattern{}
	for _, written := range constraint.Paths {
		pattern, valid := s.Pattern(written)
		info, err := os.Stat(s.Absolute(pattern.Base))
		switch {
		case !valid:
			return w, ledger.Refuse("unreadable_constraint_path", "%q is not a path or a glob", written)
		case constraint.Kind == changesOnlyIn:
			if rel, err := filepath.Rel(s.Root, s.Absolute(pattern.Base)); err == nil {
				pattern.Base = filepath.ToSlash(rel)
			}
			if !filepath.IsLocal(pattern.Base) {
				return w, ledger.Refuse("bad_field", "changes_only_in watches only the root, and %s lies outside it", written)
			}
			w.Allowed = append(w.Allowed, pattern)
		case constraint.Kind == testsOnlyGrow && !filepath.IsLocal(pattern.Base):
			return w, ledger.Refuse("bad_field", "tests_only_grow takes paths from the root and below it, and %s is not one", written)
		case constraint.Kind == pathsAbsent && pattern.Glob == "":
			w.Named = append(w.Named, written)
		case s.Hides(pattern.Base):
			return w, ledger.Refuse("unreadable_constraint_path", "%s is the ledger, which every verdict changes", written)
		case pattern.Glob == "" && (err != nil || !info.IsDir()):
			w.Named = append(w.Named, written)
		default:
			w.Patterns, patterns[written] = append(w.Patterns, pattern), pattern
		}
	}
	if len(w.Patterns) > 0 {
		s.learnRepository(ctx)
		w.Tracked = slices.DeleteFunc(slices.Clone(s.trackedAndIgnored), func(file string) bool { return !covers(w.Patterns, file) })
	}
	if w.Files, err = w.look(ctx, s.Tree); err != nil {
		return w, err
	}
	if constraint.Kind != pathsAbsent {
		return w, w.fillBaseline(constraint, patterns, s.Root)
	}
	if len(w.Files) > 0 {
		return w, ledger.Refuse("bad_field", "paths_absent names %s, which exists", slices.Min(slices.Collect(maps.Keys(w.Files))))
	}
	return w, nil
}

func (w watchedFiles) fillBaseline(constraint *Constraint, patterns map[string]observe.Pattern, root string) (err error) {
	constraint.Baseline = map[string]string{}
	for _, written := range w.Named {
		if constraint.Baseline[written] = w.Files[written].Digest; w.Files[written].Digest == "" {
			return ledger.Refuse("unreadable_constraint_path", "%s is not a file or folder that can be read, from the root %s", written, root)
		}
	}
	for _, written := range slices.Sorted(maps.Keys(patterns)) {
		selected := maps.Clone(w.Files)
		maps.DeleteFunc(selected, func(file string, _ observe.File) bool { return !patterns[written].Covers(observe.Path(file)) })
		if len(selected) == 0 && patterns[written].Glob != "" {
			return ledger.Refuse("unreadable_constraint_path", "%s matches no file that counts, from the root %s", written, root)
		}
		if constraint.Baseline[written], err = canon.Digest(selected); err != nil {
			return err
		}
	}
	return nil
}
