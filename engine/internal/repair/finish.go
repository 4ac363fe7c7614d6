package repair

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/ledger"
)

func (r *Repair) branch() string { return "invara/repair/" + r.session }

// Finish puts the accepted commits on a new branch, ends the session, and returns its verdict.
func (r *Repair) Finish(ctx context.Context) (*assure.Verdict, error) {
	if open := r.currentUnit(); open != nil && r.pending == "" && !r.Session.IsOver() {
		return nil, ledger.Refuse("unit_open", "accept or reject unit %s first", *open)
	} else if err := r.require("finish", assure.Frozen, Planned, Accepted, RolledBack); err != nil {
		return nil, err
	} else if err := r.requireUnmoved(ctx); err != nil {
		return nil, err
	} else if err := r.requireOurs(r.baseline()); err != nil {
		return nil, err
	}
	taken, err := r.git.Refs(ctx, "refs/heads/invara")
	if err != nil {
		return nil, err
	}
	for ref := range taken {
		// git cannot have both a/b and a/b/c.
		if name := strings.TrimPrefix(ref, "refs/heads/"); strings.HasPrefix(name+"/", r.branch()+"/") || strings.HasPrefix(r.branch(), name+"/") {
			return nil, ledger.Refuse("branch_exists", "the branch %s is in the way of %s; rename or delete it", name, r.branch())
		}
	}
	last := step{Pending: finishing, MetricsAfter: r.MetricsBefore}
	if r.AcceptedCommit != r.BaseCommit {
		// Metrics decide nothing, so the lack of them must not hold back accepted work.
		if analysis, err := r.analyze(ctx, r.AcceptedCommit); err == nil {
			last.MetricsAfter = &analysis.Metrics
		} else {
			last.MetricsAfter, r.Notes = nil, append(r.Notes, "the result was not measured: "+err.Error())
		}
	}
	if err := r.intend(ctx, "finishing", r.Session.State, last); err != nil {
		return nil, err
	}
	return r.Session.Verdict(ctx)
}

func (r *Repair) publish(ctx context.Context) error {
	v, err := r.Session.Verdict(ctx)
	if err != nil {
		return err
	} else if err := r.moveRef(ctx, "refs/heads/"+r.branch(), "", r.AcceptedCommit, "branch_exists"); err != nil {
		return err
	} else if err := r.discard(r.baseline()); err != nil {
		return err
	}
	return r.recordWith(ctx, "completed", assure.Completed, step{Branch: r.branch()}, assure.Change{Verdict: v})
}

// Resume finishes an interrupted step, and blocks the session if anything else is not as its events left it.
func (r *Repair) Resume(ctx context.Context) (*assure.Status, error) {
	transient := []string{}
	if !r.Session.IsOver() {
		if err := r.recover(ctx); ctx.Err() != nil || ledger.IsRefusal(err, "store_busy") || ledger.IsRefusal(err, "store_corrupt") {
			return nil, errors.Join(err, ctx.Err())
		} else if err != nil {
			transient = append(transient, err.Error())
		}
	}
	status := r.Status(r.Session)
	status.Transient, status.Notes = transient, append(status.Notes, r.Notes...)
	return status, nil
}

func (r *Repair) recover(ctx context.Context) error {
	// Without git nothing can be told from drift, so nothing is touched.
	if _, err := r.git.Refs(ctx, r.ref("")); err != nil {
		return err
	}
	if interrupted := r.pending; interrupted != "" {
		if err := r.settle(ctx); ledger.IsRefusal(err, "accepted_moved") {
			return r.block(ctx, detail(err))
		} else if err != nil {
			return err
		}
		r.Notes = slices.Insert(r.Notes, 0, "dealt with an interrupted "+interrupted)
	}
	if r.Session.IsOver() {
		return nil
	}
	if problems, err := r.drift(ctx); err != nil {
		return err
	} else if len(problems) > 0 {
		return r.block(ctx, problems...)
	}
	if r.Session.State == Verifying && r.last.Verdict == nil {
		r.Notes = append(r.Notes, "the verification of "+r.last.ID+" was interrupted; run it again")
		return r.record(ctx, "verification_interrupted", InProgress, step{})
	}
	return nil
}

func detail(err error) string {
	if refusal, ok := errors.AsType[*ledger.Refusal](err); ok {
		return refusal.Detail
	}
	return err.Error()
}

func (r *Repair) drift(ctx context.Context) (problems []string, _ error) {
	if err := r.requireUnmoved(ctx); ledger.IsRefusal(err, "accepted_moved") {
		problems = append(problems, detail(err))
	} else if err != nil {
		return nil, err
	}
	if open := r.currentUnit(); open != nil && !r.isPresent(r.Worktree(*open)) {
		problems = append(problems, "the worktree "+r.Worktree(*open)+", or its marker, is gone")
	}
	drift, err := r.baselineDrift(ctx)
	if drift != "" {
		problems = append(problems, drift)
	}
	return problems, err
}

func (r *Repair) block(ctx context.Context, problems ...string) error {
	return r.record(ctx, "blocked", assure.Blocked, step{Problems: problems})
}
