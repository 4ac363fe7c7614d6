package engine

import (
	"time"

	"github.com/hc/hc/engine/internal/agent"
	"github.com/hc/hc/extract/project"
)

// Worktree returns the top of the git worktree that holds a path, or "" unless its repository has several.
func Worktree(path string) string {
	if w := project.WorktreeOf(path); w.IsOneOfSeveral() {
		return w.Top
	}
	return ""
}

// InWorktree returns the counterpart of an absolute path in the worktree that holds another. It need not exist.
// Unless the two are in different worktrees of one repository, the path stays as it is.
func InWorktree(path, other string) string { return project.InWorktreeOf(path, other) }

// AgentWorktree returns the top of the worktree of dir's repository in which the agent was last seen since a time, or "".
// It goes by the hooks that the client of this process has run.
func AgentWorktree(dir string, since time.Time) string { return agent.ReportedWorktree(dir, since) }
