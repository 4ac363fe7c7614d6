package engine

import (
	"context"
	"time"

	"github.com/hc/hc/engine/internal/agent"
	"github.com/hc/hc/engine/internal/verify"
)

// MaxRefusals is how many times in a row an agent can be refused its stop.
const MaxRefusals = agent.MaxRefusals

// Agent follows one session of a coding agent, across the processes that its hooks start, and tells it
// about what it introduced. Its state lies in StateDir.
type Agent struct{ agent *agent.Agent }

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
	// Notes are what the user should know of a turn that ends, such as a test that was deleted.
	Notes []string
	// Silenced holds the findings that the turn hid and did not mend. Each refuses one stop, and then goes to the user.
	Silenced []Silenced
}

// Silenced is a finding that an ignore comment, a setting or a handler now hides.
type Silenced struct {
	Finding
	// By says in a sentence what hides it.
	By string
}

// StateDir returns where hc keeps agents' sessions, the hook's failures and the prompt's history: HC_STATE_DIR, or else the user's state folder.
func StateDir() string { return agent.StateDir() }

// HookFailureLog returns the file that LogHookFailure writes to, or "" if there is no StateDir.
func HookFailureLog() string { return agent.FailureLog() }

// LogHookFailure notes a failure that the hook must not show to the agent.
func LogHookFailure(dir string, failure error) { agent.LogFailure(dir, failure) }

// FollowAgent takes the client's id for the session, and when that began if it is known. Options.Dir is the agent's folder.
func FollowAgent(opts Options, id string, began time.Time) *Agent {
	return &Agent{agent.Follow(opts.internal(), id, began)}
}

// Begin notes the state of the project before a turn. What an earlier turn left unmended stays the agent's.
// The task is not needed until Stop.
func (a *Agent) Begin(ctx context.Context, _ string) error { return a.agent.Begin(ctx) }

// Refused says that the last stop was refused, and that Begin has not been called since.
func (a *Agent) Refused() bool { return a.agent.Refused() }

// Edited checks the files that the agent has just written. originals may have what some held before, by the same paths.
func (a *Agent) Edited(ctx context.Context, files []string, originals map[string][]byte) (*Feedback, error) {
	feedback, err := a.agent.Edited(ctx, files, originals)
	if err != nil {
		return nil, err
	}
	return feedbackOf(feedback), nil
}

// Stop checks all that changed, however it was changed, in every project that the agent touched, and
// judges the task if one is named. continued says that a hook has already refused this stop.
// A failure of one part is logged, and does not hide what another part found.
func (a *Agent) Stop(ctx context.Context, task string, continued bool) *Feedback {
	return a.StopWithin(ctx, task, continued, DefaultStopLimit)
}

// DefaultStopLimit is how long the checks of Stop may take.
const DefaultStopLimit = agent.DefaultStopLimit

// StopWithin is Stop with another limit, after which a note says what is left unchecked. The task has its own timeouts.
func (a *Agent) StopWithin(ctx context.Context, task string, continued bool, limit time.Duration) *Feedback {
	return feedbackOf(a.agent.Stop(ctx, task, continued, limit))
}

func feedbackOf(f *agent.Feedback) *Feedback {
	silenced := convert(f.Silenced, func(s verify.Silenced) Silenced { return Silenced{findingOf(s.Finding), s.By} })
	return &Feedback{reportOf(f.Report), convert(f.Advice, findingOf), f.Uninstalled, f.Judgement, f.Refusal, f.Blocks, f.GaveUp, f.Notes, silenced}
}
