package verify

import (
	"context"
	"fmt"
	"os"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// FileReport is the report on one file.
type FileReport struct {
	*Report
	// Symbols counts what the file defines.
	Symbols int
	// Shared says that the file is in no project, but lies in a folder such as the home folder.
	Shared bool
}

// File runs every rule on a file. Unless content is nil, it stands for what the file holds.
func File(ctx context.Context, opts workspace.Options, path string, content []byte) (*FileReport, error) {
	if info, err := os.Stat(opts.Absolute(path)); err == nil && info.IsDir() {
		return nil, fmt.Errorf("cannot read file: %s is a folder", path)
	}
	if opts.SpareShared = true; content != nil {
		opts.Overlay = project.Overlay{opts.Absolute(path): content}
	}
	w, err := workspace.Open(opts, []string{path})
	if err != nil {
		return nil, err
	}
	defer w.Close()
	files := w.Project.Targets()
	part, err := Check(ctx, w, files, w.Project.IsTargeted)
	if err != nil {
		return nil, err
	}
	report := NewReport(w.Project.Root)
	report.merge(part, ".")
	report.Conclude()
	return &FileReport{report, w.Program.CountSymbols(files), w.Project.IsShared()}, nil
}
