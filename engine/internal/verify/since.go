package verify

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/git"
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

// rewindTo refuses a bad revision at once, although a clean project will never need its content.
func rewindTo(ctx context.Context, root, revision string) (Rewind, error) {
	repository, err := git.Open(root)
	if err != nil {
		return nil, err
	}
	tree, err := repository.Tree(ctx, revision)
	return func(ctx context.Context) (project.Overlay, error) {
		return repository.Rewind(ctx, tree, project.MayRead)
	}, err
}

// KeepNew takes out of a report what the earlier state had too, and returns the number of such findings.
// That state is judged by today's rules and installed packages.
func KeepNew(ctx context.Context, w *workspace.Workspace, report *Report, earlier Rewind) (known int, err error) {
	if len(report.Findings)+len(report.Summary.NotChecked) == 0 {
		return 0, nil
	}
	opts := w.Options
	if opts.Overlay, err = earlier(ctx); err != nil {
		return 0, err
	}
	// An old finding can only have come from a file that has one now, or from a file that changed.
	involved := map[string]bool{}
	for path := range opts.Overlay {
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
	old, before, err := checkEarlier(ctx, w, opts, involved)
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
		if elsewhere, err = Check(ctx, w, others, func(rel string) bool { return involved[rel] && !asked[rel] }); err != nil {
			return 0, err
		}
	}
	added := subtract(occurrences(w, append(elsewhere.Findings, report.Findings...)), occurrences(old, before.Findings))
	added = slices.DeleteFunc(added, func(f Finding) bool { return !slices.ContainsFunc(report.Findings, f.isAt) })
	known, report.Findings = len(report.Findings)-len(added), added
	return known, nil
}

func (f Finding) isAt(other Finding) bool { return f.File == other.File && f.Line == other.Line }

func checkEarlier(ctx context.Context, w *workspace.Workspace, opts workspace.Options, involved map[string]bool) (*workspace.Workspace, *Report, error) {
	opts.Root = w.Project.Root
	// A file that was named may be one that the walk passes over.
	var named []string
	for _, file := range w.Project.Targets() {
		if content, changed := opts.Overlay[file.Path]; involved[file.Rel] && file.Problem == "" && (!changed || content != nil) {
			named = append(named, file.Path)
		}
	}
	old, err := workspace.Open(opts, named)
	if err != nil {
		// Its settings may be what has since been mended, or name an environment that has moved.
		delete(opts.Overlay, filepath.Join(opts.Root, "pyproject.toml"))
		old, err = workspace.Open(opts, named)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("in the earlier revision: %w", err)
	}
	old.TeamRules = w.TeamRules
	files := old.FilesWhere(func(rel string) bool { return involved[rel] })
	for _, file := range old.Project.Targets() {
		if file.Excluded && len(named) > 0 {
			files = append(files, file)
		}
	}
	report, err := Check(ctx, old, files, func(rel string) bool { return involved[rel] })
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
