package repair

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/queries"
)

// Verify judges the open unit as its worktree stands. It returns the unit with its verdict, and the result of each claim.
func (r *Repair) Verify(ctx context.Context, id string) (*Unit, []*assure.Result, error) {
	unit, err := r.open("verify a unit", id)
	if err != nil {
		return nil, nil, err
	}
	s, folder, cost := r.Session, r.Worktree(id), 0
	for _, kind := range assure.ClaimKinds() {
		cost += s.Cost(kind, s.Manifest.SearchEffort())
	}
	if err := s.Afford(cost); err != nil {
		return nil, nil, err
	} else if err := r.requireUnmoved(ctx); err != nil {
		return nil, nil, err
	}
	content, err := r.store(ctx, folder, unit.BaseCommit)
	if err != nil {
		return nil, nil, err
	}
	unit.Tree, unit.ChangedPaths, unit.Verdict = "", nil, nil
	if err := r.record(ctx, "unit_verifying", Verifying, step{Unit: &unit}); err != nil {
		return nil, nil, err
	}
	// A cached .pyc would run in place of the source that is to be committed.
	for _, cache := range content.Caches {
		if err := os.Remove(filepath.Join(folder, cache)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
	}
	subject, err := r.examine(ctx, &unit, content)
	if err != nil {
		return nil, nil, err
	}
	var results []*assure.Result
	for _, kind := range assure.ClaimKinds() {
		if _, claimed := s.Manifest.Claim(kind); claimed {
			result, err := s.Evaluate(ctx, kind, folder, id, s.Manifest.SearchEffort())
			if err != nil {
				return nil, nil, err
			}
			results = append(results, result)
		}
	}
	changed, err := r.changedMeanwhile(ctx, &unit)
	if err != nil {
		return nil, nil, err
	}
	subject.Concerns = append(subject.Concerns, changed...)
	if unit.Verdict, err = s.VerdictOn(ctx, subject, queries.AssuranceRuleVersion); err != nil {
		return nil, nil, err
	}
	return &unit, results, r.record(ctx, "unit_verified", Verifying, step{Unit: &unit})
}

// examine observes all that needs no run, and notes the tree in the unit.
func (r *Repair) examine(ctx context.Context, unit *Unit, content *git.Content) (assure.Subject, error) {
	subject, err := r.Session.Look(ctx, r.Worktree(unit.ID))
	if err != nil {
		return subject, err
	}
	subject.UnitID, unit.Tree = unit.ID, content.Tree
	note := func(kind, format string, arguments ...any) {
		subject.Concerns = append(subject.Concerns, assure.Concern{Kind: kind, Detail: fmt.Sprintf(format, arguments...)})
	}
	if unit.ChangedPaths, err = r.git.Differing(ctx, unit.BaseCommit, unit.Tree); err != nil {
		return subject, err
	}
	for _, path := range unit.outside(unit.ChangedPaths) {
		note(assure.OutsideOwnedPaths, "%s is outside the unit's owned_paths", path)
	}
	if loose := slices.Concat(content.Ignored, content.Repositories); len(loose) > 0 {
		note(assure.IgnoredFiles, "the claims ran beside files that git ignores or another repository holds, and the commit lacks: %s", some(loose))
	}
	after, err := r.export(ctx, unit.Tree)
	if err != nil {
		return subject, err
	}
	if unlike, err := unlikeIn(subject.Root, after); err != nil {
		return subject, err
	} else if len(unlike) > 0 {
		note(assure.IgnoredFiles, "a checkout gives other line endings, filtered content or modes than the claims ran on: %s", some(unlike))
	}
	if len(unit.ChangedPaths) == 0 {
		return subject, nil
	}
	before, err := r.export(ctx, unit.BaseCommit)
	if err != nil {
		return subject, err
	}
	found, err := checkUnit(ctx, r.manager.Options, r.Repository, before, after)
	if subject.Concerns = append(subject.Concerns, found...); err != nil {
		note(assure.NotChecked, "the code could not be checked: %v", err)
	}
	return subject, ctx.Err()
}

// unlikeIn returns the files of a checkout that a worktree has in another form.
func unlikeIn(worktree, checkout string) (unlike []string, err error) {
	form := func(path string) string {
		info, err := os.Lstat(path)
		if err != nil {
			return ""
		} else if !info.Mode().IsRegular() {
			target, _ := os.Readlink(path)
			return "link " + target
		}
		digest, _ := observe.DigestFile(path)
		return fmt.Sprint(digest, info.Mode()&0o100)
	}
	err = filepath.WalkDir(checkout, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		rel, err := filepath.Rel(checkout, path)
		if form(path) != form(filepath.Join(worktree, rel)) {
			unlike = append(unlike, filepath.ToSlash(rel))
		}
		return err
	})
	return unlike, err
}

// changedSince returns the paths at which a worktree differs from a tree.
func (r *Repair) changedSince(ctx context.Context, folder, base, tree string) ([]string, error) {
	content, err := r.store(ctx, folder, base)
	if err != nil || content.Tree == tree {
		return nil, err
	}
	return r.git.Differing(ctx, tree, content.Tree)
}

func (r *Repair) changedMeanwhile(ctx context.Context, unit *Unit) (concerns []assure.Concern, _ error) {
	if changed, err := r.changedSince(ctx, r.Worktree(unit.ID), unit.BaseCommit, unit.Tree); err != nil {
		return nil, err
	} else if len(changed) > 0 {
		concerns = append(concerns, assure.Concern{Kind: assure.ChangedMeanwhile, Detail: "the worktree changed while it was verified: " + some(changed)})
	}
	drift, err := r.baselineDrift(ctx)
	if drift != "" {
		concerns = append(concerns, assure.Concern{Kind: assure.ChangedMeanwhile, Detail: drift})
	}
	return concerns, err
}

// baselineDrift returns "" if the baseline still holds the base commit.
func (r *Repair) baselineDrift(ctx context.Context) (string, error) {
	changed, err := r.changedSince(ctx, r.baseline(), r.BaseCommit, r.BaseCommit)
	if ledger.IsRefusal(err, "worktree_missing") {
		return "the baseline " + r.baseline() + ", or its marker, is gone", nil
	} else if len(changed) > 0 {
		return "the baseline " + r.baseline() + " has changed: " + some(changed), nil
	}
	return "", err
}
