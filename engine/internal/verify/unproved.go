package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/evidence"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

// Unproved is engine.Unproved.
type Unproved struct {
	File                 string
	Line, Col            int
	Kind, Symbol, Reason string
}

// addUnproved lists the references on changed lines that did not run, except those that resolve or are reported.
func (r *Report) addUnproved(ctx context.Context, w *workspace.Workspace, files []project.File, earlier project.Overlay) error {
	files, lines, err := r.unrunLines(w, files, earlier)
	if err != nil || len(files) == 0 {
		return err
	}
	references, _, err := explain(ctx, w, w.Program.Lines(files, lines))
	seen := map[resolve.Site]bool{}
	for _, finding := range r.Findings {
		seen[finding.site()] = true
	}
	for _, each := range references {
		if site, reason := each.Site, each.doubt(); reason != "" && !seen[site] {
			seen[site] = true
			r.Unproved = append(r.Unproved, Unproved{site.File, site.Line, site.Col, string(each.Kind), each.Symbol, reason})
		}
	}
	return err
}

// doubt says why a reference is not proved, or returns "" if it is.
func (r Reference) doubt() string {
	switch {
	case r.Finding != nil:
		return fmt.Sprintf("%s (%s): %s", r.Finding.Kind, r.Finding.Confidence, r.Finding.Message)
	case r.Unknown != "":
		return r.Unknown
	case len(r.Excuses) > 0:
		return "fails, but is excused by " + r.Excuses[0].Name
	case r.MissID != 0:
		return "fails, but no rule reports it"
	default:
		return ""
	}
}

// unrunLines returns the files with changed lines that did not run, and those lines. It notes where the coverage may mislead.
func (r *Report) unrunLines(w *workspace.Workspace, files []project.File, earlier project.Overlay) (unrun []project.File, lines map[string]map[int]bool, err error) {
	name, path := w.Options.Coverage, w.Options.Absolute(w.Options.Coverage)
	made, err := os.Stat(path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot use the coverage in %s: %w", name, errors.Unwrap(err))
	}
	coverage, err := evidence.ReadCoverage("", path, w.Project.Root, filepath.Dir(path))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot use the coverage in %s: %w", name, err)
	}
	lines = map[string]map[int]bool{}
	for _, file := range files {
		old, changed := earlier[file.Path]
		if !changed || filepath.Ext(file.Path) != ".py" {
			continue
		}
		now, err := w.Project.Read(file.Path)
		if err != nil {
			continue // it is named as not checked
		}
		for _, change := range evidence.Compare(evidence.Sources{file.Rel: old}, evidence.Sources{file.Rel: now}) {
			if lines[file.Rel] = coverage.Unrun(change); len(lines[file.Rel]) > 0 {
				unrun = append(unrun, file)
			}
		}
		if written, err := os.Stat(file.Path); err == nil && written.ModTime().After(made.ModTime()) {
			r.Summary.Notices = append(r.Summary.Notices, fmt.Sprintf("%s is older than %s, so its lines may not match: run the tests again", name, file.Rel))
		} else if coverage[file.Rel] == nil && len(lines[file.Rel]) > 0 {
			r.Summary.Notices = append(r.Summary.Notices, fmt.Sprintf("%s does not measure %s, so none of its lines counts as run", name, file.Rel))
		}
	}
	return unrun, lines, nil
}
