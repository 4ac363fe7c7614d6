package engine

import (
	"cmp"
	"context"

	"github.com/hc/hc/engine/internal/repair"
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

func (s *Sessions) repairs() repair.Manager {
	return repair.Manager{Sessions: s.manager(), Options: s.ledger.opts}
}

// Init begins a session at the commit that a repository has checked out. repository and workspace may be "".
func (r Repairs) Init(ctx context.Context, manifestFile, repository, workspace string) (*SessionStatus, error) {
	o := r.sessions.ledger.opts
	m, err := r.sessions.readManifest(manifestFile)
	if err != nil {
		return nil, err
	} else if workspace != "" {
		workspace = o.Absolute(workspace)
	}
	opened, err := r.sessions.repairs().Init(ctx, m, o.Absolute(cmp.Or(repository, o.Root)), workspace)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.Status(opened.Session), nil
}

func (r Repairs) step(ctx context.Context, id string, work func(*repair.Repair, *RepairStep) error) (*RepairStep, error) {
	opened, err := r.sessions.repairs().Open(ctx, id)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	step := &RepairStep{SessionID: id}
	if err := work(opened, step); err != nil {
		return nil, err
	}
	if step.State, step.Notes = opened.Session.State, opened.Notes; step.Worktree == "" {
		step.AcceptedCommit = opened.AcceptedCommit
	}
	return step, nil
}

// Analyze records the dead code, near-duplicates and import cycles of the base commit, and the findings in a file, which may be "".
func (r Repairs) Analyze(ctx context.Context, id, findingsFile string) (*RepairStep, error) {
	return r.step(ctx, id, func(opened *repair.Repair, step *RepairStep) (err error) {
		var declared []byte
		if findingsFile != "" {
			if declared, err = r.sessions.read(findingsFile); err != nil {
				return err
			}
		}
		if err = opened.Analyze(ctx, declared); err == nil {
			step.Analysis = &repair.Analysis{Metrics: *opened.MetricsBefore, Findings: opened.Findings}
		}
		return err
	})
}

// Plan records the units in a file.
func (r Repairs) Plan(ctx context.Context, id, planFile string) (*RepairStep, error) {
	return r.step(ctx, id, func(opened *repair.Repair, step *RepairStep) error {
		plan, err := r.sessions.read(planFile)
		if err == nil {
			err = opened.Plan(ctx, plan)
		}
		step.Plan = opened.Units
		return err
	})
}

// StartUnit makes a worktree for a unit, at the accepted commit.
func (r Repairs) StartUnit(ctx context.Context, id, unit string) (*RepairStep, error) {
	return r.step(ctx, id, func(opened *repair.Repair, step *RepairStep) error {
		step.UnitID, step.Worktree, step.BaseCommit = unit, opened.Worktree(unit), opened.AcceptedCommit
		return opened.Start(ctx, unit)
	})
}

// VerifyUnit judges the open unit. With acceptPass, it also accepts a PASS.
func (r Repairs) VerifyUnit(ctx context.Context, id, unit string, acceptPass bool) (*RepairStep, error) {
	return r.step(ctx, id, func(opened *repair.Repair, step *RepairStep) (err error) {
		if step.Unit, step.Claims, err = opened.Verify(ctx, unit); err == nil && acceptPass && step.Unit.Verdict.Status == VerdictPass {
			step.Unit, err = opened.Accept(ctx, unit, "")
		}
		return err
	})
}

// AcceptUnit commits the tree that was verified. A HUMAN_REVIEW needs a reviewer.
func (r Repairs) AcceptUnit(ctx context.Context, id, unit, reviewer string) (*RepairStep, error) {
	return r.step(ctx, id, func(opened *repair.Repair, step *RepairStep) (err error) {
		step.Unit, err = opened.Accept(ctx, unit, reviewer)
		return err
	})
}

// RejectUnit keeps the open unit's work as a ref and a patch, and removes its worktree.
func (r Repairs) RejectUnit(ctx context.Context, id, unit, reason string) (*RepairStep, error) {
	return r.step(ctx, id, func(opened *repair.Repair, step *RepairStep) (err error) {
		step.Unit, err = opened.Reject(ctx, unit, reason)
		return err
	})
}

// Continue returns to the plan after a unit.
func (r Repairs) Continue(ctx context.Context, id string) (*RepairStep, error) {
	return r.step(ctx, id, func(opened *repair.Repair, _ *RepairStep) error { return opened.Continue(ctx) })
}

// Finish puts the accepted commits on a new branch, ends the session, and gives its verdict.
func (r Repairs) Finish(ctx context.Context, id string) (*RepairStep, error) {
	return r.step(ctx, id, func(opened *repair.Repair, step *RepairStep) (err error) {
		step.Verdict, err = opened.Finish(ctx)
		step.Branch = opened.Branch
		return err
	})
}
