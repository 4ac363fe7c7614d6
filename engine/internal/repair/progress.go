// Package repair changes a git repository one unit at a time, and keeps only the units that a verdict allows.
//
// A step that changes git is recorded twice: as an intent before it, and as done after it. Each such step
// can be repeated, so the command and a later resume carry it out through the same code.
package repair

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/report"
	"github.com/hc/hc/engine/internal/ledger"
)

// The states that only a repair has.
const (
	Analyzing  = "ANALYZING"
	Planned    = "PLANNED"
	Preparing  = "UNIT_PREPARING"
	InProgress = "UNIT_IN_PROGRESS"
	Verifying  = "UNIT_VERIFYING"
	Accepted   = "UNIT_ACCEPTED"
	Rejected   = "UNIT_REJECTED"
	RolledBack = "UNIT_ROLLED_BACK"
)

// The steps that can be pending.
const (
	anchoring = "init"
	starting  = "start"
	accepting = "acceptance"
	keeping   = "rejection"
	clearing  = "removal of the worktree"
	finishing = "finish"
)

// Statuses of a unit.
const (
	unitPlanned  = "planned"
	unitOpen     = "open"
	unitAccepted = "accepted"
	unitRejected = "rejected"
)

// Progress is what a repair's events add up to.
type Progress struct {
	Repository     string
	BaseCommit     string
	AcceptedCommit string
	// Branch is "" until the session is finished.
	Branch        string
	MetricsBefore *Metrics
	MetricsAfter  *Metrics
	Findings      []Finding
	Units         []*Unit
	// Problems is the drift that blocked the session.
	Problems []string

	gitDir, pending string
	// last is the unit that was started last, or nil.
	last *Unit
}

// Unit is a unit of the plan, and what became of it.
type Unit struct {
	Intent
	// Status is planned, open, accepted or rejected.
	Status     string `json:"status"`
	BaseCommit string `json:"base_commit,omitempty"`
	// Tree, ChangedPaths and Verdict are from the last verification.
	Tree         string          `json:"tree,omitempty"`
	ChangedPaths []string        `json:"changed_paths,omitempty"`
	Verdict      *assure.Verdict `json:"verdict,omitempty"`
	// Commit holds the work, whether it was accepted or rejected.
	Commit          string `json:"commit,omitempty"`
	ReviewedBy      string `json:"reviewed_by,omitempty"`
	RejectedBecause string `json:"rejected_because,omitempty"`
	Patch           string `json:"patch,omitempty"`
	PatchDigest     string `json:"patch_digest,omitempty"`
}

// step is the data of an event. Each member that is set replaces what came before, and Pending always does.
type step struct {
	Pending        string    `json:"pending,omitempty"`
	Repository     string    `json:"repository,omitempty"`
	GitDir         string    `json:"git_dir,omitempty"`
	BaseCommit     string    `json:"base_commit,omitempty"`
	AcceptedCommit string    `json:"accepted_commit,omitempty"`
	Branch         string    `json:"branch,omitempty"`
	Analysis       *Analysis `json:"analysis,omitempty"`
	MetricsAfter   *Metrics  `json:"metrics_after,omitempty"`
	Plan           []Intent  `json:"plan,omitempty"`
	Unit           *Unit     `json:"unit,omitempty"`
	Problems       []string  `json:"problems,omitempty"`
}

// ProgressOf replays the events of a repair session.
func ProgressOf(s *assure.Session) (*Progress, error) {
	p := &Progress{Findings: []Finding{}, Units: []*Unit{}}
	for i, event := range s.Events {
		var data struct {
			Step *step `json:"repair"`
		}
		if err := event.Data(&data); err != nil || data.Step == nil && i == 0 {
			return nil, ledger.AsRefusal(fmt.Errorf("%w: session %s: event %d is not one of a repair", ledger.ErrDamaged, s.ID, i+1))
		} else if data.Step != nil {
			p.apply(*data.Step)
		}
	}
	return p, nil
}

func (s step) data() any { return map[string]step{"repair": s} }

func (p *Progress) apply(s step) {
	p.pending, p.Problems = s.Pending, s.Problems
	p.Repository, p.gitDir, p.BaseCommit = cmp.Or(s.Repository, p.Repository), cmp.Or(s.GitDir, p.gitDir), cmp.Or(s.BaseCommit, p.BaseCommit)
	p.AcceptedCommit, p.Branch = cmp.Or(s.AcceptedCommit, p.AcceptedCommit, p.BaseCommit), cmp.Or(s.Branch, p.Branch)
	p.MetricsAfter = cmp.Or(s.MetricsAfter, p.MetricsAfter)
	if s.Analysis != nil {
		p.MetricsBefore, p.Findings = &s.Analysis.Metrics, s.Analysis.Findings
	}
	if s.Plan != nil {
		p.Units = slices.DeleteFunc(p.Units, func(u *Unit) bool { return u.Status == unitPlanned })
		for _, intent := range s.Plan {
			p.Units = append(p.Units, &Unit{Intent: intent, Status: unitPlanned})
		}
	}
	if s.Unit != nil {
		if p.last = p.unit(s.Unit.ID); p.last != nil {
			*p.last = *s.Unit
		}
	}
}

func (p *Progress) unit(id string) *Unit {
	if i := slices.IndexFunc(p.Units, func(u *Unit) bool { return u.ID == id }); i >= 0 {
		return p.Units[i]
	}
	return nil
}

// currentUnit returns the id of the unit that is open, or nil.
func (p *Progress) currentUnit() *string {
	if p.last == nil || p.last.Status != unitOpen {
		return nil
	}
	return &p.last.ID
}

// next says what can be done in a state.
func (p *Progress) next(state string) string {
	if p.pending != "" && p.pending != anchoring {
		return "resume"
	}
	return map[string]string{
		assure.Created: "characterize", assure.Capturing: "freeze", assure.Frozen: "analyze", Analyzing: "plan",
		Planned: "unit-start, or finish", InProgress: "edit the unit's worktree, then unit-finish or unit-reject",
		Verifying: "unit-accept, unit-verify again, or unit-reject", Accepted: "continue (next unit) or finish", RolledBack: "continue (next unit) or finish",
		assure.Completed: "report or export", assure.Blocked: "export; the session cannot go on",
	}[state]
}

// Status adds to a session's status what only a repair has.
func (p *Progress) Status(s *assure.Session) *assure.Status {
	status := s.Status()
	status.CurrentUnit, status.AcceptedCommit, status.Problems, status.Next = p.currentUnit(), &p.AcceptedCommit, append(status.Problems, p.Problems...), p.next(s.State)
	status.RepairStatus = &assure.RepairStatus{
		Repository: p.Repository, BaseCommit: p.BaseCommit, Branch: p.Branch, MetricsBefore: p.MetricsBefore, MetricsAfter: p.MetricsAfter, Findings: p.Findings, Units: p.Units,
	}
	return status
}

// Report returns a report's part about the units.
func (p *Progress) Report() report.Units {
	units := report.Units{Findings: p.Findings, MetricsBefore: p.MetricsBefore, MetricsAfter: p.MetricsAfter}
	for _, u := range p.Units {
		units.Plan = append(units.Plan, report.Unit{ID: u.ID, Objective: u.Objective})
		switch u.Status {
		case unitAccepted:
			units.Accepted = append(units.Accepted, report.Unit{ID: u.ID, Objective: u.Objective, Commit: u.Commit, ReviewedBy: u.ReviewedBy})
		case unitRejected:
			units.Rejected = append(units.Rejected, report.Unit{ID: u.ID, Objective: u.Objective, Reason: u.RejectedBecause})
		}
	}
	return units
}
