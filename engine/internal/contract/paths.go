package contract

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/extract/observe"
)

// watch is the files that one constraint is about, as they were at sealing.
type watch struct {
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
func (c *sealed) watches() []watch {
	if c.HC != nil {
		return c.HC.Watches
	}
	watches := make([]watch, len(c.Constraints))
	for i, constraint := range c.Constraints {
		watches[i] = watch{Kind: pathsUnchanged, Reason: constraint.Reason, Named: slices.Sorted(maps.Keys(constraint.Baseline)), Files: map[string]observe.File{}}
		for file, digest := range constraint.Baseline {
			watches[i].Files[file] = observe.File{Digest: digest}
		}
	}
	return watches
}

func (w watch) allows(file string) bool { return covers(w.Allowed, file) }

func covers(patterns []observe.Pattern, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern observe.Pattern) bool { return pattern.Covers(file) })
}

// look returns the state of every file that the watch covers now.
func (w watch) look(ctx context.Context, tree *observe.Tree) (map[string]observe.File, error) {
	files := slices.Clone(w.Tracked)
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

// treeAt leaves out the ledger, which changes with every verdict, and the reports beside it.
func (o Office) treeAt(root string, ignores []observe.IgnoreRules) *observe.Tree {
	folder := o.ledgerFolder()
	tree := &observe.Tree{Root: root, Ignores: ignores}
	for _, file := range o.Ledger.Files() {
		tree.Hidden = append(tree.Hidden, filepath.Join(folder, filepath.Base(file)))
	}
	if filepath.Base(folder) == ".runtime" && folder != root {
		tree.Hidden = append(tree.Hidden, folder)
	}
	return tree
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
			s.trackedAndIgnored = append(s.trackedAndIgnored, file)
		}
	}
}

// watch digests a constraint, and fills in its Baseline.
func (s *sealer) watch(ctx context.Context, constraint *Constraint) (w watch, err error) {
	w = watch{Kind: constraint.Kind, Reason: constraint.Reason}
	if constraint.Kind == changesOnlyIn {
		w.Patterns = []observe.Pattern{{Base: "."}}
	}
	patterns := map[string]observe.Pattern{}
	for _, written := range constraint.Paths {
		pattern, valid := s.Pattern(written)
		info, err := os.Stat(s.Absolute(pattern.Base))
		switch {
		case !valid:
			return w, refuse("unreadable_constraint_path", "%q is not a path or a glob", written)
		case constraint.Kind == changesOnlyIn:
			if rel, err := filepath.Rel(s.Root, s.Absolute(pattern.Base)); err == nil {
				pattern.Base = filepath.ToSlash(rel)
			}
			if !filepath.IsLocal(pattern.Base) {
				return w, refuse("bad_field", "changes_only_in watches only the root, and %s lies outside it", written)
			}
			w.Allowed = append(w.Allowed, pattern)
		case s.Hides(pattern.Base):
			return w, refuse("unreadable_constraint_path", "%s is the ledger, which every verdict changes", written)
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
	return w, w.fillBaseline(constraint, patterns, s.Root)
}

func (w watch) fillBaseline(constraint *Constraint, patterns map[string]observe.Pattern, root string) (err error) {
	constraint.Baseline = map[string]string{}
	for _, written := range w.Named {
		if constraint.Baseline[written] = w.Files[written].Digest; w.Files[written].Digest == "" {
			return refuse("unreadable_constraint_path", "%s is not a file or folder that can be read, from the root %s", written, root)
		}
	}
	for _, written := range slices.Sorted(maps.Keys(patterns)) {
		selected := maps.Clone(w.Files)
		maps.DeleteFunc(selected, func(file string, _ observe.File) bool { return !patterns[written].Covers(file) })
		if len(selected) == 0 && patterns[written].Glob != "" {
			return refuse("unreadable_constraint_path", "%s matches no file that counts, from the root %s", written, root)
		}
		if constraint.Baseline[written], err = canon.Digest(selected); err != nil {
			return err
		}
	}
	return nil
}

// scriptWatches protects the scripts that the checks run, where the work could otherwise rewrite its own test.
// It returns a notice for each script that it leaves open.
func (s *sealer) scriptWatches(ctx context.Context, checks []Check, watches []watch) (_ []watch, scripts, notices []string) {
	for _, check := range checks {
		script := path.Clean(filepath.ToSlash(scriptOf(check.Command)))
		if rel, err := filepath.Rel(s.Root, s.Absolute(script)); err == nil {
			script = filepath.ToSlash(rel)
		}
		state := s.State(script)
		isWatched := func(w watch) bool {
			return !w.allows(script) && (slices.ContainsFunc(w.Named, func(file string) bool { return path.Clean(file) == script }) || w.Files[script] == state)
		}
		if check.Human || !filepath.IsLocal(script) || state.Digest == "" || slices.ContainsFunc(watches, isWatched) {
			continue
		}
		s.learnRepository(ctx)
		switch {
		case check.ProtectScript != nil && !*check.ProtectScript, check.ProtectScript == nil && s.IsIgnored(script):
		case check.ProtectScript == nil && !isNamedAsACheck(script):
			notices = append(notices, fmt.Sprintf(`check %s runs %s, which the work may change; "protect_script": true forbids that`, check.ID, script))
		default:
			scripts = append(scripts, script)
			watches = append(watches, watch{
				Kind: pathsUnchanged, Reason: "the script of check " + check.ID, Named: []string{script}, Files: map[string]observe.File{script: state},
			})
		}
	}
	return watches, scripts, notices
}

// scriptOf returns the word of a command that names the script it runs, or "".
func scriptOf(command []string) string {
	if len(command) == 0 {
		return ""
	}
	program := strings.TrimRight(strings.TrimSuffix(filepath.Base(command[0]), ".exe"), "0123456789.")
	if !slices.Contains([]string{"sh", "bash", "dash", "zsh", "python", "pypy", "py", "node", "ruby", "perl", "pwsh"}, program) {
		if strings.ContainsAny(command[0], `/\`) {
			return command[0]
		}
		return ""
	}
	for _, word := range command[1:] {
		if word == "-m" {
			break
		} else if !strings.HasPrefix(word, "-") {
			return word
		}
	}
	return ""
}

// isNamedAsACheck tells check.sh, which judges the work, from app.py, which is the work.
func isNamedAsACheck(script string) bool {
	telling := strings.Fields("check checks test tests runtests verify lint ci gate acceptance judge grade smoke")
	words := strings.FieldsFunc(strings.ToLower(script), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(telling, word) })
}
