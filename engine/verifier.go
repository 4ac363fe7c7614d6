package engine

import (
	"context"
	"fmt"
	"os"

	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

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
	if info, err := os.Stat(opts.absolute(path)); err == nil && info.IsDir() {
		return nil, fmt.Errorf("cannot read file: %s is a folder", path)
	}
	if opts.parses, opts.spareShared = &v.parses, true; content != nil {
		opts.overlay = project.Overlay{opts.absolute(path): content}
	}
	w, err := openWorkspace(opts, []string{path})
	if err != nil {
		return nil, err
	}
	defer w.close()
	files := w.project.Targets()
	part, err := w.check(ctx, files, w.project.IsTargeted)
	if err != nil {
		return nil, err
	}
	report := newReport(w.project.Root)
	report.merge(part, ".")
	report.conclude()
	return &FileReport{report, w.program.CountSymbols(files), w.project.IsShared()}, nil
}

// FindRoot returns the project's root, without walking it. shared says that it is no project, but a folder of
// many unrelated things: the file system's root, the temporary folder, the home folder or one above it.
func FindRoot(opts Options) (root string, shared bool, err error) {
	opened, err := project.Open(opts.project(), nil)
	if err != nil {
		return "", false, err
	}
	return opened.Root, opened.IsShared(), nil
}

// BuiltinSchema describes the tables and views that every project has.
func BuiltinSchema() []Relation { return builtinRelations() }

// CountSymbols returns how many symbols the project defines.
func (s *Snapshot) CountSymbols(ctx context.Context) (int, error) {
	rows, err := ask[struct{ Total int }](ctx, s, "symbol_count", nil)
	if err != nil {
		return 0, err
	}
	return rows[0].Total, nil
}
