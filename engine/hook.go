package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hc/hc/engine/internal/session"
	"github.com/hc/hc/extract/project"
)

// MaxRefusals is how many times in a row an agent can be refused its stop.
const MaxRefusals = 5

// Agent follows one session of a coding agent, across the processes that its hooks start, and tells it
// about what it introduced. Its state lies in StateDir.
type Agent struct {
	opts    Options
	session session.Session
	began   time.Time
}

// Feedback is what an agent should hear.
type Feedback struct {
	// Report holds the new findings that block. It is nil if there are none.
	Report *Report
	// Advice holds new likely findings, and Uninstalled the packages that the agent declared but that are not
	// installed. Each is mentioned once.
	Advice      []Finding
	Uninstalled []string
	// Judgement is the verdict on the task, if one was named, and Refusal why none could be given.
	Judgement *Judgement
	Refusal   *Refusal
	// Blocks says that the agent should mend something first. GaveUp says that it should, but has been let go.
	Blocks, GaveUp bool
}

// StateDir returns where hc keeps agents' sessions, the hook's failures and the prompt's history: HC_STATE_DIR, or else the user's state folder.
func StateDir() string { return session.StateDir(os.Getenv) }

// HookFailureLog returns the file that LogHookFailure writes to, or "" if there is no StateDir.
func HookFailureLog() string { return session.FailureLog(StateDir()) }

// LogHookFailure notes a failure that the hook must not show to the agent.
func LogHookFailure(dir string, failure error) { session.LogFailure(StateDir(), dir, failure.Error()) }

// FollowAgent takes the client's id for the session, and when that began if it is known. Options.Dir is the agent's folder.
func FollowAgent(opts Options, id string, began time.Time) *Agent {
	opts.MinConfidence, opts.Dir = Likely, opts.absolute("")
	a := &Agent{opts, session.Open(StateDir(), id), began}
	a.session.Load("began", &a.began)
	return a
}

// stopState is how the agent's last attempts to stop went.
type stopState struct {
	Clean     bool
	Refusals  int
	Complaint string
}

// Begin notes the state of the project before a turn. What an earlier turn left unmended stays the agent's.
// task, which may be "", names the contract that Stop will judge.
func (a *Agent) Begin(ctx context.Context, task string) error {
	var last stopState
	if a.session.Load("stop", &last); last.Clean {
		if err := a.session.Forget(); err != nil {
			return err
		}
	}
	if a.session.Load("began", new(time.Time)) {
		return nil
	}
	a.began = time.Now()
	_, err := a.session.Baseline(ctx, a.folder(), a.began, nil)
	if task != "" {
		if _, unsealed := OpenLedger(a.opts).Show(ctx, task, false); unsealed == nil {
			err = errors.Join(err, a.session.Store("sealed "+task, true))
		}
	}
	return errors.Join(err, a.session.Store("began", a.began))
}

func (a *Agent) folder() string { return a.opts.absolute(a.opts.Root) }

// Edited checks the files that the agent has just written. originals may have what some held before, by the same paths.
func (a *Agent) Edited(ctx context.Context, files []string, originals map[string][]byte) (*Feedback, error) {
	feedback := &Feedback{}
	for _, file := range files {
		path := a.opts.absolute(file)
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
	target, isPython := filepath.Dir(path), strings.HasPrefix(filepath.Ext(path), ".py")
	if isPython {
		target = path
	}
	w, err := openWorkspace(a.opts, []string{target})
	if err != nil {
		return err
	}
	defer w.close()
	baseline, err := a.session.Baseline(ctx, w.project.Root, a.began, originals)
	// The last stop no longer speaks for the project.
	if last := (stopState{}); a.session.Load("stop", &last) && last.Clean {
		err = errors.Join(err, a.session.Store("stop", stopState{}))
	}
	if err = errors.Join(err, a.session.Add("roots", w.project.Root), a.session.Add("edited", path)); err != nil {
		// Without its memory the hook still knows HEAD.
		LogHookFailure(a.opts.Dir, err)
		if baseline == nil && project.GitRoot(w.project.Root) != "" {
			return nil
		}
	}
	var files []project.File
	if isPython {
		files = slices.DeleteFunc(slices.Clone(w.project.Targets()), func(file project.File) bool { return file.Excluded })
	}
	return w.introduced(ctx, files, []string{path}, rewinding(baseline, []string{path}), feedback)
}

// rewinding returns nil if there is no baseline, and so every finding is new.
func rewinding(baseline *session.Baseline, edited []string) rewind {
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

// introduced adds what is new in some files, and in the declarations that hold at some paths.
func (w *workspace) introduced(ctx context.Context, files []project.File, paths []string, earlier rewind, feedback *Feedback) error {
	uninstalled, err := w.newlyUninstalled(ctx, paths, earlier)
	if feedback.Uninstalled = append(feedback.Uninstalled, uninstalled...); err != nil || len(files) == 0 {
		return err
	}
	report, err := w.check(ctx, files, w.project.IsTargeted)
	if err == nil && earlier != nil {
		_, err = w.keepNew(ctx, report, earlier)
	}
	if err != nil {
		return err
	}
	for _, finding := range report.Findings {
		// The agent reads paths from its own folder.
		finding.File = filepath.Join(w.project.Root, finding.File)
		if rel, err := filepath.Rel(w.opts.Dir, finding.File); err == nil && filepath.IsLocal(rel) {
			finding.File = filepath.ToSlash(rel)
		}
		if finding.Confidence == Likely {
			feedback.Advice = append(feedback.Advice, finding)
			continue
		}
		if feedback.Report == nil {
			feedback.Report = newReport(w.opts.Dir)
		}
		feedback.Report.Findings, feedback.Report.Files = append(feedback.Report.Findings, finding), append(feedback.Report.Files, finding.File)
	}
	return nil
}

// newlyUninstalled returns the packages that are declared for these paths but not installed, and were not declared earlier.
func (w *workspace) newlyUninstalled(ctx context.Context, paths []string, earlier rewind) ([]string, error) {
	names := w.project.Uninstalled(paths)
	if len(names) == 0 || earlier == nil {
		// With no history, only an edit of the manifest itself says that the agent declared them.
		if !slices.ContainsFunc(paths, func(path string) bool { return !strings.HasPrefix(filepath.Ext(path), ".py") }) {
			return nil, nil
		}
		return names, nil
	}
	opts := w.opts.project()
	opts.Root = w.project.Root
	var err error
	if opts.Overlay, err = earlier(ctx); err != nil {
		return nil, err
	}
	old, err := project.Open(opts, nil)
	if err != nil {
		return nil, fmt.Errorf("when the agent began: %w", err)
	}
	known := old.Uninstalled(paths)
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(known, name) }), nil
}

// mentionOnce finishes the feedback, and drops the advice that the agent has had.
func (a *Agent) mentionOnce(feedback *Feedback) {
	if feedback.Report != nil {
		feedback.Report.conclude()
	}
	said, saying := a.session.Items("said"), []string{}
	wasSaid := func(key string) bool {
		_, found := slices.BinarySearch(said, key)
		saying = append(saying, key)
		return found
	}
	slices.SortFunc(feedback.Advice, compareFindings)
	slices.Sort(feedback.Uninstalled)
	feedback.Advice = slices.DeleteFunc(feedback.Advice, func(f Finding) bool { return wasSaid(f.File + " " + f.Fingerprint) })
	feedback.Uninstalled = slices.DeleteFunc(slices.Compact(feedback.Uninstalled), wasSaid)
	if err := a.session.Add("said", saying...); err != nil {
		LogHookFailure(a.opts.Dir, err)
	}
}
