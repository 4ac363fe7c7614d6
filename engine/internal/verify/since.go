package verify

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// Since says what a report was compared with.
type Since struct {
	Revision string
	// Known counts the findings that were left out because the revision had them too.
	Known int
}

// Rewind returns what turns a project back into an earlier state.
type Rewind func(ctx context.Context) (project.Overlay, error)

// CheckSince is Check for what is new since an earlier state. It also returns the number of findings that are not.
func CheckSince(ctx context.Context, w *workspace.Workspace, files []project.File, wanted func(rel string) bool, earlier project.Overlay) (report *Report, known int, err error) {
	if len(earlier) > 0 {
		if err = w.Recall(earlier); err != nil {
			return nil, 0, err
		}
	}
	if report, err = Check(ctx, w, files, wanted); err != nil {
		return nil, 0, err
	}
	known, err = usualRules(w).keepNew(ctx, w, report, earlier)
	return report, known, err
}

// keepNew takes out of a report what the earlier state had too, and returns the number of such findings.
// That state is judged by today's rules and installed packages.
func (r ruleSet) keepNew(ctx context.Context, w *workspace.Workspace, report *Report, earlier project.Overlay) (known int, err error) {
	if len(report.Findings)+len(report.Summary.NotChecked) == 0 {
		return 0, nil
	}
	// An old finding can only have come from a file that has one now, or from a file that changed.
	involved := map[string]bool{}
	for path := range earlier {
		if rel, err := filepath.Rel(w.Project.Root, path); err == nil {
			involved[filepath.ToSlash(rel)] = true
		}
	}
	report.Summary.NotChecked = slices.DeleteFunc(report.Summary.NotChecked, func(skipped NotChecked) bool {
		if !involved[skipped.File] {
			report.Summary.Notices = append(report.Summary.Notices, fmt.Sprintf("%s is unchanged, and not checked: %s", skipped.File, skipped.Reason))
		}
		return !involved[skipped.File]
	})
	if len(report.Findings) == 0 {
		return 0, nil
	}
	for _, finding := range report.Findings {
		involved[finding.File] = true
	}
	old, before, err := r.checkEarlier(ctx, w, earlier, involved)
	if err != nil {
		return 0, err
	}
	defer old.Close()
	// What is still in a changed file that was not asked for has not moved into one that was.
	asked := map[string]bool{}
	for _, file := range report.Files {
		asked[file] = true
	}
	elsewhere := &Report{}
	if others := w.FilesWhere(func(rel string) bool { return involved[rel] && !asked[rel] }); len(others) > 0 {
		if elsewhere, err = r.check(ctx, w, others, func(rel string) bool { return involved[rel] && !asked[rel] }); err != nil {
			return 0, err
		}
	}
	now, was := withoutUntouched(append(elsewhere.Findings, report.Findings...), before.Findings, func(rel string) bool {
		_, changed := earlier[filepath.Join(w.Project.Root, rel)]
		return changed
	})
	reported := map[fileLine]bool{}
	for _, f := range report.Findings {
		reported[fileLine{f.File, f.Line}] = true
	}
	added := slices.DeleteFunc(subtract(occurrences(w, now), occurrences(old, was)), func(f Finding) bool { return !reported[fileLine{f.File, f.Line}] })
	known, report.Findings = len(report.Findings)-len(added), added
	return known, nil
}

type fileLine struct {
	file string
	line int
}

func (r ruleSet) checkEarlier(ctx context.Context, w *workspace.Workspace, earlier project.Overlay, involved map[string]bool) (*workspace.Workspace, *Report, error) {
	// A file that was named may be one that the walk passes over.
	var named []string
	for _, file := range w.Project.Targets() {
		if content, changed := earlier[file.Path]; involved[file.Rel] && file.Problem == "" && (!changed || content != nil) {
			named = append(named, file.Path)
		}
	}
	old, err := w.OpenEarlier(earlier, named)
	if err != nil {
		return nil, nil, err
	}
	files := old.FilesWhere(func(rel string) bool { return involved[rel] })
	for _, file := range old.Project.Targets() {
		if file.Excluded && len(named) > 0 {
			files = append(files, file)
		}
	}
	report, err := r.check(ctx, old, files, func(rel string) bool { return involved[rel] })
	return old, report, err
}

// Beyond returns the findings that one copy of a project has and an older one lacks.
func Beyond(ctx context.Context, w *workspace.Workspace, old *workspace.Workspace) ([]Finding, error) {
	all := func(string) bool { return true }
	now, err := Check(ctx, w, w.FilesWhere(all), all)
	if err != nil || len(now.Findings) == 0 {
		return nil, err
	}
	before, err := Check(ctx, old, old.FilesWhere(all), all)
	if err != nil {
		return nil, err
	}
	return subtract(occurrences(w, now.Findings), occurrences(old, before.Findings)), nil
}
