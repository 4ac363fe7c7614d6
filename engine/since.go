package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/extract/project"
)

// Since says what a report was compared with.
type Since struct {
	Revision string `json:"revision"`
	// Known counts the findings that were left out because the revision had them too.
	Known int `json:"known"`
}

// rewind returns what turns a project back into an earlier state.
type rewind func(ctx context.Context) (project.Overlay, error)

// rewindTo refuses a bad revision at once, although a clean project will never need its content.
func rewindTo(ctx context.Context, root, revision string) (rewind, error) {
	repository, err := git.Open(root)
	if err != nil {
		return nil, err
	}
	tree, err := repository.Tree(ctx, revision)
	return func(ctx context.Context) (project.Overlay, error) {
		return repository.Rewind(ctx, tree, project.MayRead)
	}, err
}

// keepNew takes out of a report what the earlier state had too, and returns the number of such findings.
// That state is judged by today's rules and installed packages.
func (w *workspace) keepNew(ctx context.Context, report *Report, earlier rewind) (known int, err error) {
	if len(report.Findings)+len(report.Summary.NotChecked) == 0 {
		return 0, nil
	}
	opts := w.opts
	if opts.overlay, err = earlier(ctx); err != nil {
		return 0, err
	}
	// An old finding can only have come from a file that has one now, or from a file that changed.
	involved := map[string]bool{}
	for path := range opts.overlay {
		if rel, err := filepath.Rel(w.project.Root, path); err == nil {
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
	old, before, err := w.checkEarlier(ctx, opts, involved)
	if err != nil {
		return 0, err
	}
	defer old.close()
	// What is still in a changed file that was not asked for has not moved into one that was.
	asked := map[string]bool{}
	for _, file := range report.Files {
		asked[file] = true
	}
	elsewhere := &Report{}
	if others := w.filesWhere(func(rel string) bool { return involved[rel] && !asked[rel] }); len(others) > 0 {
		if elsewhere, err = w.check(ctx, others, func(rel string) bool { return involved[rel] && !asked[rel] }); err != nil {
			return 0, err
		}
	}
	added := subtract(w.sightings(append(elsewhere.Findings, report.Findings...)), old.sightings(before.Findings))
	added = slices.DeleteFunc(added, func(f Finding) bool { return !slices.ContainsFunc(report.Findings, f.isAt) })
	known, report.Findings = len(report.Findings)-len(added), added
	return known, nil
}

func (f Finding) isAt(other Finding) bool { return f.File == other.File && f.Line == other.Line }

func (w *workspace) checkEarlier(ctx context.Context, opts Options, involved map[string]bool) (*workspace, *Report, error) {
	opts.Root = w.project.Root
	// A file that was named may be one that the walk passes over.
	var named []string
	for _, file := range w.project.Targets() {
		if content, changed := opts.overlay[file.Path]; involved[file.Rel] && file.Problem == "" && (!changed || content != nil) {
			named = append(named, file.Path)
		}
	}
	old, err := openWorkspace(opts, named)
	if err != nil {
		// Its settings may be what has since been mended, or name an environment that has moved.
		delete(opts.overlay, filepath.Join(opts.Root, "pyproject.toml"))
		old, err = openWorkspace(opts, named)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("in the earlier revision: %w", err)
	}
	old.rules = w.rules
	files := old.filesWhere(func(rel string) bool { return involved[rel] })
	for _, file := range old.project.Targets() {
		if file.Excluded && len(named) > 0 {
			files = append(files, file)
		}
	}
	report, err := old.check(ctx, files, func(rel string) bool { return involved[rel] })
	return old, report, err
}

func (w *workspace) filesWhere(wanted func(rel string) bool) []project.File {
	return slices.DeleteFunc(slices.Clone(w.project.Files()), func(file project.File) bool { return file.Excluded || !wanted(file.Rel) })
}

// sighting is a finding with the text of its line, which tells apart those of one fingerprint.
type sighting struct {
	Finding
	text string
}

func (w *workspace) sightings(findings []Finding) []sighting {
	lines := map[string][]string{}
	sightings := make([]sighting, len(findings))
	for i, finding := range findings {
		if lines[finding.File] == nil {
			text, _ := w.project.ReadText(filepath.Join(w.project.Root, finding.File))
			lines[finding.File] = strings.Split(text, "\n")
		}
		if sightings[i].Finding = finding; finding.Line <= len(lines[finding.File]) {
			sightings[i].text = strings.TrimSpace(lines[finding.File][finding.Line-1])
		}
	}
	slices.SortFunc(sightings, func(a, b sighting) int { return compareFindings(a.Finding, b.Finding) })
	return sightings
}

// subtract returns the findings whose fingerprint occurs more often than before. Of several with one
// fingerprint, those that look least like an old one are the new ones.
func subtract(now, before []sighting) []Finding {
	type likeness struct{ fingerprint, file, text string }
	for _, likenessOf := range []func(sighting) likeness{
		func(s sighting) likeness { return likeness{s.Fingerprint, s.File, s.text} },
		func(s sighting) likeness { return likeness{s.Fingerprint, "", s.text} },
		func(s sighting) likeness { return likeness{s.Fingerprint, s.File, ""} },
		func(s sighting) likeness { return likeness{s.Fingerprint, "", ""} },
	} {
		without := func(these, those []sighting) []sighting {
			count := map[likeness]int{}
			for _, s := range those {
				count[likenessOf(s)]++
			}
			return slices.DeleteFunc(slices.Clone(these), func(s sighting) bool {
				count[likenessOf(s)]--
				return count[likenessOf(s)] >= 0
			})
		}
		now, before = without(now, before), without(before, now)
	}
	added := make([]Finding, len(now))
	for i, s := range now {
		added[i] = s.Finding
	}
	return added
}
