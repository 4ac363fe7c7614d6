package repair

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/queries"
)

// planned returns a copy of a unit, as only an event may change the original.
func (r *Repair) planned(id string) (Unit, error) {
	if unit := r.unit(id); unit != nil {
		return *unit, nil
	}
	return Unit{}, ledger.Refuse("unknown_unit", "the plan has no unit %q", id)
}

// open returns a copy of the open unit, which must have the id.
func (r *Repair) open(command, id string) (Unit, error) {
	if r.pending == "" && r.Session.State != InProgress && r.Session.State != Verifying {
		return Unit{}, ledger.Refuse("unit_not_in_progress", "session %s is %s, and has no open unit", r.session, r.Session.State)
	} else if err := r.require(command, InProgress, Verifying); err != nil {
		return Unit{}, err
	}
	unit, err := r.planned(id)
	if err == nil && unit.Status != unitOpen {
		err = ledger.Refuse("wrong_unit", "unit %s is %s; the open one is %s", id, unit.Status, r.last.ID)
	}
	return unit, err
}

// Start makes a worktree for a unit, at the accepted commit.
func (r *Repair) Start(ctx context.Context, id string) error {
	if err := r.require("start a unit", Planned); err != nil {
		return err
	}
	unit, err := r.planned(id)
	if err != nil {
		return err
	} else if unit.Status != unitPlanned {
		return ledger.Refuse("unit_done", "unit %s is already %s", id, unit.Status)
	} else if err := r.requireOurs(r.Worktree(id)); err != nil {
		return err
	} else if err := r.requireUnmoved(ctx); err != nil {
		return err
	}
	unit.Status, unit.BaseCommit = unitOpen, r.AcceptedCommit
	return r.intend(ctx, "unit_started", Preparing, step{Pending: starting, Unit: &unit})
}

func (r *Repair) prepare(ctx context.Context) error {
	if err := r.checkOut(ctx, r.Worktree(r.last.ID), r.last.BaseCommit); err != nil {
		return err
	}
	return r.record(ctx, "unit_prepared", InProgress, step{})
}

// oneLine keeps a person's text from adding lines, and so trailers, to a commit's message.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Accept commits the tree that was verified. reviewer may be "" for a PASS.
func (r *Repair) Accept(ctx context.Context, id, reviewer string) (*Unit, error) {
	unit, err := r.open("accept a unit", id)
	if err != nil {
		return nil, err
	}
	unit.ReviewedBy = oneLine(reviewer)
	if err := r.requireAcceptable(ctx, &unit); err != nil {
		return nil, err
	}
	message := id + ": " + oneLine(unit.Objective) + "\n"
	if unit.ReviewedBy != "" {
		message += "\nReviewed-by: " + unit.ReviewedBy + "\n"
	}
	if unit.Commit, err = r.git.Commit(ctx, unit.Tree, message, unit.BaseCommit); err != nil {
		return nil, err
	}
	return r.last, r.intend(ctx, "unit_accepting", Verifying, step{Pending: accepting, Unit: &unit})
}

func (r *Repair) requireAcceptable(ctx context.Context, unit *Unit) error {
	if unit.Verdict == nil || unit.Verdict.ManifestDigest != r.Session.Manifest.Digest() {
		return ledger.Refuse("unit_not_verified", "unit %s has not been verified under the current manifest; run unit-verify", unit.ID)
	}
	v, err := r.Session.VerdictOn(ctx, unit.Verdict.Subject, queries.AssuranceRuleVersion)
	if err != nil {
		return err
	} else if v.Status != "PASS" && (v.Status != "HUMAN_REVIEW" || unit.ReviewedBy == "") {
		return ledger.Refuse("unit_not_accepted", "unit %s is %s (decided by %s); it takes PASS, or HUMAN_REVIEW with --reviewed-by", unit.ID, v.Status, v.DecidedBy)
	}
	if changed, err := r.changedSince(ctx, r.Worktree(unit.ID), unit.BaseCommit, unit.Tree); err != nil {
		return err
	} else if len(changed) > 0 {
		return ledger.Refuse("stale_verification", "unit %s has changed since it was verified (%s); run unit-verify", unit.ID, some(changed))
	}
	return r.requireUnmoved(ctx)
}

func (r *Repair) advance(ctx context.Context) error {
	unit := *r.last
	if has, err := r.git.Has(ctx, unit.Commit); err != nil {
		return err
	} else if !has {
		// git gc took it before any ref led to it. The worktree still has the work.
		unit.Commit, unit.Verdict = "", nil
		return r.record(ctx, "acceptance_abandoned", InProgress, step{Unit: &unit})
	}
	if err := r.moveRef(ctx, r.ref("accepted"), unit.BaseCommit, unit.Commit, "accepted_moved"); err != nil {
		return err
	}
	unit.Status = unitAccepted
	return r.recordWith(ctx, "unit_accepted", Accepted, step{Pending: clearing, Unit: &unit, AcceptedCommit: unit.Commit}, assure.Change{Accepted: &unit.Verdict.Subject})
}

// Reject keeps the open unit's work as a ref and a patch, and removes its worktree.
func (r *Repair) Reject(ctx context.Context, id, reason string) (*Unit, error) {
	unit, err := r.open("reject a unit", id)
	if err != nil {
		return nil, err
	} else if strings.TrimSpace(reason) == "" {
		return nil, ledger.Refuse("reason_required", "say why unit %s is rejected", id)
	} else if err := r.requireOurs(r.Worktree(id)); err != nil {
		return nil, err
	}
	unit.Status, unit.RejectedBecause = unitRejected, reason
	return r.last, r.intend(ctx, "unit_rejected", Rejected, step{Pending: keeping, Unit: &unit})
}

// save commits a tree from a unit's worktree under a ref. The commits that were made there, and what the ref had, stay reachable.
func (r *Repair) save(ctx context.Context, ref, tree, message string) (string, error) {
	refs, err := r.git.Refs(ctx, ref)
	if err != nil {
		return "", err
	}
	parents := []string{r.last.BaseCommit}
	if head, err := r.git.Head(ctx, r.Worktree(r.last.ID)); err == nil && head != parents[0] {
		if has, _ := r.git.Has(ctx, head); has {
			parents = append(parents, head)
		}
	}
	if refs[ref] != "" {
		parents = append(parents, refs[ref])
	}
	commit, err := r.git.Commit(ctx, tree, r.last.ID+": "+message+"\n", parents...)
	if err != nil {
		return "", err
	}
	return commit, r.git.MoveRef(ctx, ref, refs[ref], commit)
}

func (r *Repair) keep(ctx context.Context) error {
	unit := *r.last
	if exists(r.Worktree(unit.ID)) {
		content, err := r.store(ctx, r.Worktree(unit.ID), unit.BaseCommit)
		if err != nil {
			return err
		}
		if unit.Commit, err = r.save(ctx, r.ref("rejected/"+unit.ID), content.Tree, "rejected: "+oneLine(unit.RejectedBecause)); err != nil {
			return err
		}
		patch, err := r.git.Patch(ctx, unit.BaseCommit, unit.Commit)
		if err != nil {
			return err
		}
		unit.Patch, unit.PatchDigest = r.evidence(unit.ID, ".patch"), fmt.Sprintf("%x", sha256.Sum256([]byte(patch)))
		if err := writeFile(unit.Patch, []byte(patch)); err != nil {
			return err
		}
	}
	return r.record(ctx, "unit_kept", Rejected, step{Pending: clearing, Unit: &unit})
}

// clear removes the worktree of a unit that is done, after saving what its commit lacks.
func (r *Repair) clear(ctx context.Context) error {
	folder := r.Worktree(r.last.ID)
	if exists(folder) {
		if err := r.salvage(ctx, folder); err != nil {
			return err
		}
	}
	if err := r.discard(folder); err != nil {
		return err
	} else if r.last.Status == unitRejected {
		return r.record(ctx, "unit_rolled_back", RolledBack, step{})
	}
	return r.record(ctx, "unit_cleared", Accepted, step{})
}

// salvage keeps edits that came after the unit's commit, as they can between a crash and resume, and any repository inside the worktree.
func (r *Repair) salvage(ctx context.Context, folder string) error {
	unit := r.last
	content, err := r.store(ctx, folder, unit.BaseCommit)
	if err != nil {
		return err
	}
	if late, err := r.git.Differing(ctx, unit.Commit, content.Tree); err != nil {
		return err
	} else if len(late) > 0 {
		ref := r.ref("salvaged/" + unit.ID)
		if _, err := r.save(ctx, ref, content.Tree, "edits after it was "+unit.Status); err != nil {
			return err
		}
		r.Notes = append(r.Notes, fmt.Sprintf("later edits to %s are kept in %s", some(late), ref))
	}
	for _, nested := range content.Repositories {
		kept := filepath.Join(r.evidence(unit.ID, ".repositories"), nested)
		if err := os.MkdirAll(filepath.Dir(kept), 0o777); err != nil {
			return err
		} else if err := os.Rename(filepath.Join(folder, nested), kept); err != nil {
			return err
		}
		r.Notes = append(r.Notes, fmt.Sprintf("the repository in %s is now at %s", nested, kept))
	}
	return nil
}
