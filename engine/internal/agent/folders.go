package agent

import (
	"context"
	"errors"
	"slices"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// mostFolders is how many of the agent's latest folders are remembered.
const mostFolders = 32

// visit notes where the agent is. A shell can edit there unseen, so a stop checks that project even once the agent has left it.
func (a *Agent) visit(ctx context.Context) error {
	err := errors.Join(reportWorktree(a.opts.Dir), a.session.Store("folders", a.folders()))
	root := a.opts.Absolute(a.opts.Root)
	if opened, unopened := project.Open(a.opts.ForProject(), nil); unopened == nil {
		if root = opened.Root; slices.Contains(a.session.Items("visited"), root) {
			return err
		}
		err = errors.Join(err, a.session.Add("visited", root))
	}
	if a.began.IsZero() {
		return err // a later event may tell which uncommitted files are the user's
	}
	_, uncaptured := a.session.Baseline(ctx, root, a.began, nil)
	return errors.Join(err, uncaptured)
}

// roots returns the projects that a stop checks. A main checkout that the agent has left for a linked worktree is
// not among them unless it was seen to edit there: others go on working in it.
func (a *Agent) roots() []string {
	folders := a.folders()
	visited := slices.DeleteFunc(a.session.Items("visited"), func(root string) bool {
		tree := project.WorktreeOf(root)
		latest := slices.IndexFunc(folders, func(folder string) bool { return project.WorktreeOf(folder).GitDir == tree.GitDir })
		return latest >= 0 && tree.Main() == tree.Top && project.InMainCheckout(folders[latest]) != folders[latest]
	})
	return slices.Concat([]string{a.opts.Root}, a.session.Items("roots"), visited)
}

// inWorktreeOf takes a root that was named for its counterpart in the worktree that holds a path.
func inWorktreeOf(opts workspace.Options, path string) workspace.Options {
	if opts.Root != "" {
		opts.Root = project.InWorktreeOf(opts.Absolute(opts.Root), path)
	}
	return opts
}

// folders returns where the agent has been, latest first.
func (a *Agent) folders() []string {
	var earlier []string
	a.session.Load("folders", &earlier)
	earlier = slices.DeleteFunc(earlier, func(folder string) bool { return folder == a.opts.Dir })
	return append([]string{a.opts.Dir}, earlier[:min(len(earlier), mostFolders-1)]...)
}

// whereSealed returns the options for the latest of the agent's folders from which a contract is found, or else for its present one.
func (a *Agent) whereSealed(ctx context.Context, task string) workspace.Options {
	for _, folder := range a.folders() {
		opts := inWorktreeOf(a.opts, folder)
		if opts.Dir = folder; exists(folder) && !opts.ContractsWith(ctx, task).Lacks(ctx, task) {
			return opts
		}
	}
	return a.opts
}
