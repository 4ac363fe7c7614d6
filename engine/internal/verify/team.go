package verify

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// teamResult is what one or more of a team's rules gave.
type teamResult struct {
	findings []Finding
	unread   []schema.Unread
	err      error
}

// runTeamRules runs the one-file rules on some files, and the others on the whole project.
func runTeamRules(ctx context.Context, w *workspace.Workspace, files []project.File) (all teamResult) {
	if len(w.TeamRules) == 0 {
		return all
	}
	whole, part := w.ForRules(files)
	results := make([]teamResult, len(w.TeamRules))
	var group errgroup.Group
	group.SetLimit(w.Options.Workers)
	for i, rule := range w.TeamRules {
		db := whole
		if rule.OneFile {
			db = part
		}
		group.Go(func() error {
			results[i] = runTeamRule(ctx, rule, db)
			return nil
		})
	}
	_ = group.Wait() // the first rule's fault is told, whichever ends first
	for i, result := range results {
		if result.err != nil {
			return teamResult{err: w.TeamRules[i].Blame(result.err)}
		}
		all.findings, all.unread = append(all.findings, result.findings...), append(all.unread, result.unread...)
	}
	return all
}

func runTeamRule(ctx context.Context, rule catalog.TeamRule, db *sqldb.DB) teamResult {
	result, err := rule.Run(ctx, db)
	if err != nil {
		return teamResult{err: err}
	}
	found, err := findingsOf(result)
	if i := slices.IndexFunc(found, func(f Finding) bool { return f.Line < 1 || f.Col < 1 }); i >= 0 {
		err = fmt.Errorf("lines and columns count from 1, but a row for %s has line %d and col %d", found[i].File, found[i].Line, found[i].Col)
	}
	return teamResult{found, result.Unread, err}
}

// notices tells of each wanted file that a rule could not read whole.
func (t teamResult) notices(wanted func(rel string) bool) (notices []string) {
	for _, file := range t.unread {
		if wanted(file.File) {
			notices = append(notices, file.Notice())
		}
	}
	slices.Sort(notices)
	return slices.Compact(notices)
}
