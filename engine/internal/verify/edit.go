package verify

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// maxFilesAfterEdit is the largest project that is checked whole after an edit.
const maxFilesAfterEdit = 2000

// Edit returns the findings that the project has with a file's new content, and not with its old.
// If it cannot tell, the report says that the file, which the user calls name, is not checked.
func Edit(ctx context.Context, opts workspace.Options, name, path string, old, content []byte) *Report {
	report, err := introducedBy(ctx, opts, path, old, content)
	if err != nil {
		report = NewReport(filepath.Dir(path))
		report.Files, report.Summary.NotChecked = []string{name}, []NotChecked{{filepath.Base(path), err.Error()}}
	}
	report.Conclude()
	return report
}

func introducedBy(ctx context.Context, opts workspace.Options, path string, old, content []byte) (*Report, error) {
	opts.Overlay, opts.SpareShared = project.Overlay{path: append([]byte{}, content...)}, true
	target, isChecked := filepath.Dir(path), project.IsSource(path) || project.IsTemplate(path)
	if isChecked {
		target = path
	}
	w, err := workspace.Open(opts, []string{target})
	if err != nil {
		return nil, err
	}
	defer w.Close()
	var files []project.File
	if isChecked {
		files = slices.Clone(w.Project.Targets())
	}
	report, isWhole := NewReport(w.Project.Root), false
	if !w.Project.IsShared() {
		others := w.FilesWhere(func(rel string) bool { return !isChecked || !w.Project.IsTargeted(rel) })
		if isWhole = len(others) < maxFilesAfterEdit; isWhole {
			files = append(files, others...)
		} else {
			report.Summary.Notices = append(report.Summary.Notices, fmt.Sprintf("the project has over %d files, so the others were not checked: run hc verify", maxFilesAfterEdit))
		}
	}
	checked := map[string]bool{}
	for _, file := range files {
		checked[file.Rel] = true
	}
	part, _, err := CheckSince(ctx, w, files, func(rel string) bool { return checked[rel] || isWhole && project.HasEntryPoints(rel) }, project.Overlay{path: old})
	if err != nil {
		return nil, err
	}
	report.merge(part, ".")
	return report, nil
}
