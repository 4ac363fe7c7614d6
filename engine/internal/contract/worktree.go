package contract

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/extract/project"
)

// A contract that was sealed in one worktree holds in every worktree of its repository.

// Place says what a verdict is about. It is empty in those of INVARA and of the first release.
type Place struct {
	// Root is the folder that was judged, and Worktree the top of its worktree if the repository had several.
	Root     string `json:"root,omitempty"`
	Worktree string `json:"worktree,omitempty"`
}

func placeOf(root string) Place {
	place := Place{Root: observe.Name(root)}
	if w := project.WorktreeOf(root); w.IsOneOfSeveral() {
		place.Worktree = observe.Name(w.Top)
	}
	return place
}

func (seen *observations) place() Place {
	if seen.HC == nil {
		return Place{}
	}
	return seen.HC.Place
}

func storedPlace(verdict ledger.Record) Place {
	var seen struct{ HC Place }
	_ = json.Unmarshal([]byte(verdict.Text("observations_json")), &seen) // early versions of INVARA stored a list
	return seen.HC
}

// nestedWorktrees returns those in a dot folder below the root, such as .claude/worktrees. They are other work.
// One that lies elsewhere could be imported or collected by a check, and so counts.
func nestedWorktrees(root string) []string {
	return slices.DeleteFunc(project.WorktreeOf(root).Others(), func(top string) bool {
		rel, err := filepath.Rel(root, top)
		return err != nil || !filepath.IsLocal(rel) || rel[0] != '.'
	})
}

func (s *seal) moveTo(root string) move {
	if root != s.Root && project.InWorktreeOf(s.Root, root) == root {
		return move{project.GitRoot(s.Root), project.GitRoot(root), true}
	}
	return move{from: s.Root, to: root}
}

func (o *observer) explainMove(s *seal) {
	if o.root == s.Root {
		return
	}
	where := "where the ledger now is"
	if o.move.toWorktree {
		where = "in the caller's worktree"
	}
	o.notices = append(o.notices, fmt.Sprintf("judging %s, %s; the contract was sealed in %s", o.root, where, s.Root))
	var words []string
	for _, constraint := range o.contract.Constraints {
		words = append(words, constraint.Paths...)
	}
	for _, check := range o.contract.DoneWhen {
		words = append(words, check.Command...)
	}
	if i := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word+"/", s.Root+"/") }); i >= 0 && o.move.toWorktree {
		o.notices = append(o.notices, fmt.Sprintf("the contract names %s, which is not this worktree's; a path from the root would be", words[i]))
	}
}

// preferOwnSources keeps the checks from importing another worktree's code, as they would through an editable install.
func (o *observer) preferOwnSources() {
	if !project.WorktreeOf(o.root).IsOneOfSeveral() {
		return
	}
	getenv := func(name string) string { return observe.Lookup(o.Environment, name) }
	// With no settings, since the work could break them or have them name another environment.
	opened, err := project.Open(project.Options{Root: o.root, Dir: o.root, Getenv: getenv, Sealed: new(project.Sealed)}, nil)
	if err != nil {
		o.notices = append(o.notices, "the checks may import another worktree's code: "+err.Error())
	} else if own := opened.ShadowedSources(); len(own) > 0 {
		path := strings.Join(append(filepath.SplitList(getenv("PYTHONPATH")), own...), string(os.PathListSeparator))
		o.Environment = slices.DeleteFunc(o.Environment, func(entry string) bool { return strings.HasPrefix(entry, "PYTHONPATH=") })
		o.Environment = append(o.Environment, "PYTHONPATH="+path)
	}
}

// borrowedProgram returns the main checkout's copy of a program such as .venv/bin/python that a worktree lacks, or "".
func (o *observer) borrowedProgram(cwd, word string) string {
	own := filepath.Join(o.root, cwd, word)
	main := project.InMainCheckout(own)
	if filepath.IsAbs(word) || filepath.Base(word) == word || exists(own) || !exists(filepath.Join(filepath.Dir(filepath.Dir(main)), "pyvenv.cfg")) {
		return ""
	}
	return main
}

// worksChanges takes out of the differences from the seal those that come of there being several worktrees.
func (o *observer) worksChanges(ctx context.Context, w watchedFiles, tree *observe.Tree, changes map[string]observe.File) map[string]observe.File {
	if w.Kind == changesOnlyIn {
		// The first release sealed the files of nested worktrees too.
		maps.DeleteFunc(changes, func(file string, _ observe.File) bool { return tree.Hides(file) })
	}
	if !o.move.toWorktree || len(changes) == 0 {
		return changes
	}
	// If git fails, every difference stands.
	uncommitted, _ := (&git.Repository{Top: o.move.from}).Changes(ctx, "HEAD", "")
	sealedTree, missed := &observe.Tree{Root: o.contract.HC.Root}, []string{}
	for _, change := range uncommitted {
		rel, _ := filepath.Rel(sealedTree.Root, filepath.Join(o.move.from, change.Path))
		file := filepath.ToSlash(rel)
		state, differs := changes[file]
		switch {
		case !differs || w.allows(file) || sealedTree.State(file) != w.Files[file]:
		// A file that git never brought here, such as the task file, was not removed. Missing code could make a check pass.
		case w.Kind == changesOnlyIn && change.OldPath == "" && state == (observe.File{}) && !project.IsSource(file) && !isNamedAsACheck(file):
			delete(changes, file)
		default:
			missed = append(missed, file)
		}
	}
	if len(missed) > 0 {
		o.notices = append(o.notices, fmt.Sprintf("%d sealed file(s), such as %s, are not committed in %s; copy them into this worktree",
			len(missed), missed[0], sealedTree.Root))
	}
	return changes
}
