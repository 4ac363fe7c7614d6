package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/repair"
	"github.com/hc/hc/engine/internal/sessions"
)

// Repairs changes a git repository one verified unit at a time, in worktrees of its own. The steps that
// it shares with other sessions, from Characterize to Resume, are those of Sessions.
type Repairs struct{ sessions *Sessions }

// Repairs touches no file.
func (s *Sessions) Repairs() Repairs { return Repairs{s} }

// RepairStep is where a step has left a repair. The members after Notes are set by the steps that they concern.
type RepairStep struct {
	SessionID      string   `json:"session_id"`
	UnitID         string   `json:"unit_id,omitempty"`
	Worktree       string   `json:"worktree,omitempty"`
	State          string   `json:"state"`
	BaseCommit     string   `json:"base_commit,omitempty"`
	AcceptedCommit string   `json:"accepted_commit,omitempty"`
	Notes          []string `json:"notes,omitempty"`

	Analysis *repair.Analysis `json:"analysis,omitempty"`
	Plan     []*repair.Unit   `json:"plan,omitempty"`
	Unit     *repair.Unit     `json:"unit,omitempty"`
	Claims   []*ClaimResult   `json:"claims,omitempty"`
	Verdict  *SessionVerdict  `json:"verdict,omitempty"`
	Branch   string           `json:"branch,omitempty"`
}

func (r Repairs) steps() sessions.Repairs { return r.sessions.steps().Repairs() }

func stepOf(step *sessions.RepairStep, err error) (*RepairStep, error) {
	return (*RepairStep)(step), err
}

// Init begins a session at the commit that a repository has checked out. repository and workspace may be "".
func (r Repairs) Init(ctx context.Context, manifestFile, repository, workspace string) (*SessionStatus, error) {
	return r.steps().Init(ctx, manifestFile, repository, workspace)
}

// Analyze records the dead code, near-duplicates and import cycles of the base commit, and the findings in a file, which may be "".
func (r Repairs) Analyze(ctx context.Context, id, findingsFile string) (*RepairStep, error) {
	return stepOf(r.steps().Analyze(ctx, id, findingsFile))
}

// Plan records the units in a file.
func (r Repairs) Plan(ctx context.Context, id, planFile string) (*RepairStep, error) {
	return stepOf(r.steps().Plan(ctx, id, planFile))
}

// StartUnit makes a worktree for a unit, at the accepted commit.
func (r Repairs) StartUnit(ctx context.Context, id, unit string) (*RepairStep, error) {
	return stepOf(r.steps().StartUnit(ctx, id, unit))
}

// VerifyUnit judges the open unit. With acceptPass, it also accepts a PASS.
func (r Repairs) VerifyUnit(ctx context.Context, id, unit string, acceptPass bool) (*RepairStep, error) {
	return stepOf(r.steps().VerifyUnit(ctx, id, unit, acceptPass))
}

// AcceptUnit commits the tree that was verified. A HUMAN_REVIEW needs a reviewer.
func (r Repairs) AcceptUnit(ctx context.Context, id, unit, reviewer string) (*RepairStep, error) {
	return stepOf(r.steps().AcceptUnit(ctx, id, unit, reviewer))
}

// RejectUnit keeps the open unit's work as a ref and a patch, and removes its worktree.
func (r Repairs) RejectUnit(ctx context.Context, id, unit, reason string) (*RepairStep, error) {
	return stepOf(r.steps().RejectUnit(ctx, id, unit, reason))
}

// Continue returns to the plan after a unit.
func (r Repairs) Continue(ctx context.Context, id string) (*RepairStep, error) {
	return stepOf(r.steps().Continue(ctx, id))
}

// Finish puts the accepted commits on a new branch, ends the session, and gives its verdict.
func (r Repairs) Finish(ctx context.Context, id string) (*RepairStep, error) {
	return stepOf(r.steps().Finish(ctx, id))
}
