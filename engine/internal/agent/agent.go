// Package agent follows a coding agent's session through its hooks, and tells it what it introduced.
package agent

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hc/hc/engine/internal/agent/session"
	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// MaxRefusals is how many times in a row an agent can be refused its stop.
const MaxRefusals = 5

// Agent follows one session of a coding agent, across the processes that its hooks start, and tells it
// about what it introduced. Its state lies in StateDir.
type Agent struct {
	opts    workspace.Options
	session session.Session
	began   time.Time
}

// StateDir returns where hc keeps agents' sessions, the hook's failures and the prompt's history: HC_STATE_DIR, or else the user's state folder.
func StateDir() string { return session.StateDir(os.Getenv) }

// FailureLog returns the file that LogFailure writes to, or "" if there is no StateDir.
func FailureLog() string { return session.FailureLog(StateDir()) }

// LogFailure notes a failure that the hook must not show to the agent.
func LogFailure(dir string, failure error) { session.LogFailure(StateDir(), dir, failure.Error()) }

// Follow takes the client's id for the session, and when that began if it is known. Options.Dir is the agent's folder.
func Follow(opts workspace.Options, id string, began time.Time) *Agent {
	opts.MinConfidence, opts.Dir = workspace.Likely, opts.Absolute("")
	a := &Agent{inWorktreeOf(opts, opts.Dir), session.Open(StateDir(), id), began}
	a.session.Load("began", &a.began)
	return a
}

// Begin notes the state of the project before a turn. What an earlier turn left unmended stays the agent's.
func (a *Agent) Begin(ctx context.Context) error {
	if err := a.endTurn(); err != nil {
		return err
	}
	if a.session.Load("began", new(time.Time)) {
		return a.visit(ctx)
	}
	a.began = time.Now()
	return errors.Join(a.visit(ctx), a.session.Store("began", a.began))
}

// Edited checks the files that the agent has just written. originals may have what some held before, by the same paths.
func (a *Agent) Edited(ctx context.Context, files []string, originals map[string][]byte) (*Feedback, error) {
	// Last, as the first baseline that is taken must have the originals.
	defer func() {
		if err := a.visit(ctx); err != nil {
			LogFailure(a.opts.Dir, err)
		}
	}()
	feedback := &Feedback{}
	for _, file := range files {
		path := a.opts.Absolute(file)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !project.MayRead(path) {
			continue
		}
		earlier := project.Overlay{}
		if original, known := originals[file]; known {
			earlier[path] = original
		}
		if err := a.checkEdit(ctx, path, earlier, feedback); err != nil {
			return nil, err
		}
	}
	feedback.Blocks = feedback.Report != nil
	a.mentionOnce(feedback)
	return feedback, nil
}

func (a *Agent) checkEdit(ctx context.Context, path string, originals project.Overlay, feedback *Feedback) error {
	target, isChecked := filepath.Dir(path), project.IsSource(path) || project.IsTemplate(path)
	if isChecked {
		target = path
	}
	w, err := workspace.Open(inWorktreeOf(a.opts, path), []string{target})
	if err != nil {
		return err
	}
	defer w.Close()
	baseline, err := a.session.Baseline(ctx, w.Project.Root, a.began, originals)
	// The last stop no longer speaks for the project.
	if last := (stopState{}); a.session.Load("stop", &last) && last.Clean {
		err = errors.Join(err, a.session.Store("stop", stopState{}))
	}
	if err = errors.Join(err, a.session.Add("roots", w.Project.Root), a.session.Add("edited", path)); err != nil {
		// Without its memory the hook still knows HEAD.
		LogFailure(a.opts.Dir, err)
		if baseline == nil && project.GitRoot(w.Project.Root) != "" {
			return nil
		}
	}
	var files []project.File
	if isChecked {
		files = slices.DeleteFunc(slices.Clone(w.Project.Targets()), func(file project.File) bool { return file.Excluded })
	}
	return introduced(ctx, w, files, []string{path}, rewinding(baseline, []string{path}), feedback)
}

// rewinding returns nil if there is no baseline, and so every finding is new.
func rewinding(baseline *session.Baseline, edited []string) verify.Rewind {
	if baseline == nil {
		return nil
	}
	var once sync.Once
	var old project.Overlay
	var err error
	return func(ctx context.Context) (project.Overlay, error) {
		once.Do(func() { old, err = baseline.Rewind(ctx, edited) })
		return old, err
	}
}
