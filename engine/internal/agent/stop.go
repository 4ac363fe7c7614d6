package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hc/hc/engine/internal/agent/session"
	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// lasting names the set of what the user hears once in a session, and not once in a turn.
const lasting = "told for good"

// DefaultStopLimit is how long the checks at a stop may take.
const DefaultStopLimit = 2 * time.Minute

// stopState is how the agent's last attempts to stop went.
type stopState struct {
	Clean, Refused bool
	Refusals       int
	Complaint      string
}

// Refused says that the last stop was refused, and that no turn has begun since.
func (a *Agent) Refused() bool {
	var last stopState
	return a.session.Load("stop", &last) && last.Refused
}

// endTurn moves the starting point on, if the last turn left nothing to mend.
func (a *Agent) endTurn() error {
	var last stopState
	switch a.session.Load("stop", &last); {
	case last.Clean:
		kept := a.session.Items(lasting)
		return errors.Join(a.session.Forget(), a.session.Add(lasting, kept...))
	case last.Refused:
		return a.session.Store("stop", stopState{})
	}
	return nil
}

// Stop checks all that changed, however it was changed, in every project that the agent touched, and
// judges the task if one is named. continued says that a hook has already refused this stop.
// A failure of one part is logged, and does not hide what another part found. The checks, but not the task, end after limit.
func (a *Agent) Stop(ctx context.Context, task string, continued bool, limit time.Duration) *Feedback {
	feedback, checked, failure, deadline := &Feedback{}, map[string]bool{}, error(nil), time.Now().Add(limit)
	if err := a.visit(ctx); err != nil {
		LogFailure(a.opts.Dir, err)
	}
	for _, root := range a.roots() {
		failure = errors.Join(failure, a.checkProject(ctx, root, deadline, checked, feedback))
	}
	if task != "" {
		failure = errors.Join(failure, a.judge(ctx, task, feedback))
	}
	a.mentionOnce(feedback)
	// What was silenced is grounds for one refusal.
	silenced, keyOf := feedback.Silenced, func(s verify.Silenced) string { return a.keyOf(s.Finding) }
	feedback.Silenced = onlyNew(a, "refused", silenced, keyOf)
	complaint := feedback.complaint()
	var last stopState
	// Having no memory of a refusal must not turn into refusing for ever.
	if remembered := a.session.Load("stop", &last); !continued {
		last = stopState{}
	} else if !remembered {
		last.Refusals = MaxRefusals
	}
	hasGrounds := complaint != "" && complaint != last.Complaint || len(feedback.Silenced) > 0
	state := stopState{Refused: hasGrounds && last.Refusals < MaxRefusals, Refusals: last.Refusals + 1, Complaint: complaint}
	state.Clean = complaint == "" && failure == nil && !state.Refused
	unsaved := a.session.Store("stop", state)
	feedback.Blocks = state.Refused && (!continued || unsaved == nil)
	feedback.GaveUp = complaint != "" && !feedback.Blocks
	if feedback.Blocks {
		feedback.Notes = nil
	} else {
		feedback.Silenced, feedback.Notes = onlyNew(a, "told", silenced, keyOf), onlyNew(a, "told", feedback.Notes, itself)
		if feedback.unjudged != "" && len(onlyNew(a, lasting, []string{"unjudged"}, itself)) > 0 {
			feedback.Notes = append(feedback.Notes, "Not judged: "+feedback.unjudged)
		}
		for _, unchecked := range feedback.unchecked {
			feedback.Notes = append(feedback.Notes, fmt.Sprintf("Gave up after %s, and did not check %s. Run hc verify, or give hc hook a longer --deadline", limit, unchecked))
		}
	}
	if failure = errors.Join(failure, unsaved); failure != nil {
		LogFailure(a.opts.Dir, failure)
	}
	return feedback
}

func (a *Agent) judge(ctx context.Context, task string, feedback *Feedback) (err error) {
	feedback.Judgement, err = a.whereSealed(ctx, task).Judge(ctx, task, contract.JudgeOptions{Commit: true})
	if refusal, refused := errors.AsType[*ledger.Refusal](err); refused && refusal.Code != "store_busy" {
		feedback.Refusal = refusal
		return nil
	}
	return err
}

func (a *Agent) checkProject(ctx context.Context, root string, deadline time.Time, checked map[string]bool, feedback *Feedback) error {
	opts := a.opts
	if opts.Root = root; root != a.opts.Root && !exists(root) {
		return nil // a scratch folder that the agent has removed
	}
	w, err := workspace.Open(opts, nil)
	if err != nil {
		return err
	}
	defer w.Close()
	actual := session.WithoutLinks(w.Project.Root)
	if checked[actual] {
		return nil
	}
	checked[actual] = true
	baseline, err := a.session.Baseline(ctx, w.Project.Root, a.began, nil)
	if baseline == nil && err != nil {
		return err
	}
	baseline.Use(w.Cache)
	edited := a.editedIn(w.Project, actual)
	earlier, changed := rewinding(baseline, edited), edited
	var old project.Overlay
	if earlier != nil {
		var err error
		if old, err = earlier(ctx); err != nil {
			return err
		}
		changed = slices.Sorted(maps.Keys(old))
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	// A home folder or the like is no project: only what the agent wrote there is its own.
	if earlier == nil && w.Project.IsShared() {
		return a.checkEach(ctx, w, edited, feedback)
	}
	if len(changed) == 0 && (earlier != nil || !a.mayHaveChanged(w.Project)) {
		return err
	}
	failure := introduced(ctx, w, w.Project.Targets(), changed, earlier, feedback)
	if feedback.noteLate(ctx, failure, describeChanges(w, changed)) {
		return errors.Join(err, failure)
	}
	hidden := errors.Join(a.noteSilenced(ctx, w, old, feedback), noteWeakened(ctx, w, feedback))
	feedback.noteLate(ctx, hidden, "for silenced findings and weakened tests in "+w.Project.Root)
	return errors.Join(err, failure, hidden)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// editedIn returns the project's files that the agent edited, by whichever link it reached them.
func (a *Agent) editedIn(p *project.Project, actualRoot string) (edited []string) {
	for _, path := range a.session.Items("edited") {
		if !p.Contains(path) {
			path = session.Respell(filepath.Join(session.WithoutLinks(filepath.Dir(path)), filepath.Base(path)), actualRoot, p.Root)
		}
		if p.Contains(path) {
			edited = append(edited, path)
		}
	}
	slices.Sort(edited)
	return slices.Compact(edited)
}

func (a *Agent) checkEach(ctx context.Context, w *workspace.Workspace, paths []string, feedback *Feedback) (err error) {
	for i, path := range paths {
		failure := a.checkEdit(ctx, path, nil, feedback)
		if err = errors.Join(err, failure); feedback.noteLate(ctx, failure, nameFiles(w, paths[i:])) {
			break
		}
	}
	return err
}

// mayHaveChanged is all that can be said without git. A folder's time shows a file that was removed or renamed.
func (a *Agent) mayHaveChanged(p *project.Project) bool {
	// A file's time can lag the clock by a tick.
	since := a.began.Add(-10 * time.Millisecond)
	isNewer := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.ModTime().After(since)
	}
	return slices.ContainsFunc(p.Files(), func(file project.File) bool { return isNewer(file.Path) || isNewer(filepath.Dir(file.Path)) })
}
