package tools

import (
	"cmp"
	"os"

	"github.com/hc/hc/engine"
)

// ForCall returns the session for one call of a server, with its folders in the git worktree that the agent is in.
func (s *Session) ForCall() *Session {
	home := s.base()
	top := cmp.Or(engine.AgentWorktree(home, s.started), engine.Worktree(home))
	move := func(folder string) string { return engine.InWorktree(folder, top) }
	call := &Session{Config: s.Config, memory: s.memory}
	call.Options.Dir, call.Options.Root = move(s.Options.Dir), move(s.Options.Root)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// Until the agent moves again, a call can make another worktree the current project.
	if top != s.worktree {
		if _, err := os.Stat(s.current); err != nil {
			s.current = "" // its worktree has been removed
		}
		s.worktree, s.current = top, move(s.current)
		for i, root := range s.named {
			s.named[i] = move(root)
		}
	}
	return call
}

// Worktree returns the top of the git worktree that the call was about, or "" unless its repository has several.
func (s *Session) Worktree() string {
	if about := s.about.Load(); about != nil {
		return engine.Worktree(*about)
	}
	return ""
}
