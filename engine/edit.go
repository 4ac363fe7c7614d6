package engine

import (
	"context"
	"fmt"
	"io"
	"io/fs"

	"github.com/hc/hc/engine/internal/edit"
	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/extract/project"
)

// EditOptions describes one replacement in one file.
type EditOptions struct {
	File, Find, Replace string
	// DryRun works out the edit and its findings, and writes nothing.
	DryRun bool
	// Within, unless it is "", is a folder that the file must really lie in, outside .git.
	Within string
}

// EditRefusal is Edit's error when the text is absent or ambiguous.
type EditRefusal = edit.Refusal

// Edited is an edit that was made, or in a dry run could be.
type Edited struct {
	File string `json:"file"`
	// Written is false in a dry run, and when the file would stay the same.
	Written bool `json:"written"`
	// Exact is false if the file's layout differed from the search text's.
	Exact bool `json:"exact"`
	// Before and After are the whole lines that differ, from Line on.
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Report has the findings that the edit introduced. It is nil if the file cannot matter to Python code.
	Report *Report `json:"report"`
	// InCell is set if a notebook's cell was edited. Line is that of the file even so.
	InCell
}

// Edit replaces the one passage of a text file that differs from Find in nothing but layout.
// If it returns an error, the file is as it was.
func Edit(ctx context.Context, opts Options, e EditOptions) (*Edited, error) {
	complete, err := opts.internal().Complete()
	if err != nil {
		return nil, err
	}
	done, err := edit.Request{Find: e.Find, Replace: e.Replace, DryRun: e.DryRun, Within: e.Within}.Run(ctx, complete.Absolute(e.File))
	if fault, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one keeps its words
		err = fault.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w", e.File, err)
	}
	edited := &Edited{e.File, done.Written, done.Exact, done.Line, done.Before, done.After, nil, InCell{Cell: done.Cell, CellLine: done.CellLine}}
	if project.MayRead(done.Path) {
		edited.Report = reportOf(verify.Edit(ctx, complete, e.File, done.Path, done.Old, done.Content))
	}
	return edited, nil
}

// ReadEditText reads a text for Edit from UTF-8, or from UTF-16 with a byte order mark.
func ReadEditText(from io.Reader) (string, error) {
	content, err := edit.ReadAll(from)
	if err != nil {
		return "", err
	}
	return edit.Text(content)
}
