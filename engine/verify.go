package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/extract/resolve"
)

// Verify runs every rule on the files and folders in paths, or on the whole project if there are none.
// The paths may lie in several projects.
func Verify(ctx context.Context, opts Options, paths ...string) (*Report, error) {
	report, err := verify.Paths(ctx, opts.internal(), paths...)
	return reportOf(report), err
}

// Verifier verifies single files for a long-lived process. It reads from disk each time, and parses again
// only what has changed. The zero value is ready, and it is safe for concurrent use.
type Verifier struct{ parses resolve.Parses }

// FileReport is the report on one file.
type FileReport struct {
	*Report
	// Symbols counts what the file defines.
	Symbols int `json:"defined_symbols"`
	// Shared says that the file is in no project, but lies in a folder such as the home folder.
	Shared bool `json:"-"`
}

// Verify runs every rule on a file. Unless content is nil, it stands for what the file holds, and the file
// need not exist. Options.Since does not apply.
func (v *Verifier) Verify(ctx context.Context, opts Options, path string, content []byte) (*FileReport, error) {
	keeping := opts.internal()
	keeping.Parses = &v.parses
	report, err := verify.File(ctx, keeping, path, content)
	if err != nil {
		return nil, err
	}
	return &FileReport{reportOf(report.Report), report.Symbols, report.Shared}, nil
}
