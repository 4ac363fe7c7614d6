package sessions

import (
	"cmp"
	"context"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/repair"
)

// Repairs takes the steps that only a repair has.
type Repairs struct{ steps Steps }

// Repairs touches no file.
func (s Steps) Repairs() Repairs { return Repairs{s} }

// RepairStep is where a step has left a repair. The members after Notes are set by the steps that they concern.
type RepairStep struct {
	SessionID      string
	UnitID         string
	Worktree       string
	State          string
	BaseCommit     string
	AcceptedCommit string
	Notes          []string

	Analysis *repair.Analysis
	Plan     []*repair.Unit
	Unit     *repair.Unit
	Claims   []*assure.Result
	Verdict  *assure.Verdict
	Branch   string
}

func (s Steps) repairs() repair.Manager {
	return repair.Manager{Sessions: s.manager(), Options: s.Options}
}

// Init begins a session at the commit that a repository has checked out. repository and workspace may be "".
func (r Repairs) Init(ctx context.Context, manifestFile, repository, workspace string) (*assure.Status, error) {
	o := r.steps.Options
	m, err := r.steps.readManifest(manifestFile)
	if err != nil {
		return nil, err
	} else if workspace != "" {
		workspace = o.Absolute(workspace)
	}
	opened, err := r.steps.repairs().Init(ctx, m, o.Absolute(cmp.Or(repository, o.Root)), workspace)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.Status(opened.Session), nil
}

func (r Repairs) step(ctx context.Context, id string, work func(*repair.Repair, *RepairStep) error) (*RepairStep, error) {
	opened, err := r.steps.repairs().Open(ctx, id)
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
			if declared, err = r.steps.read(findingsFile); err != nil {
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
		plan, err := r.steps.read(planFile)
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
		if step.Unit, step.Claims, err = opened.Verify(ctx, unit); err == nil && acceptPass && step.Unit.Verdict.Status == contract.Pass {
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
