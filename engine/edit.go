package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/edit"
	"github.com/hc/hc/extract/project"
)

// maxFilesAfterEdit is the largest project that is checked whole after an edit.
const maxFilesAfterEdit = 2000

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
}

// Edit replaces the one passage of a text file that differs from Find in nothing but layout.
// If it returns an error, the file is as it was.
func Edit(ctx context.Context, opts Options, e EditOptions) (*Edited, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	path := opts.absolute(e.File)
	target, err := e.resolve(path)
	var old []byte
	var change *edit.Change
	if err == nil {
		old, change, err = e.apply(ctx, target)
	}
	if fault, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one keeps its words
		err = fault.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w", e.File, err)
	}
	edited := &Edited{e.File, !e.DryRun && !bytes.Equal(old, change.Content), change.Exact, change.Line, change.Before, change.After, nil}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		path = target
	}
	if !project.MayRead(path) {
		return edited, nil
	}
	if edited.Report, err = introducedBy(ctx, opts, path, old, change.Content); err != nil {
		edited.Report = newReport(filepath.Dir(path))
		edited.Report.Files, edited.Report.Summary.NotChecked = []string{e.File}, []NotChecked{{filepath.Base(path), err.Error()}}
	}
	edited.Report.conclude()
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

// resolve follows the links in a path.
func (e EditOptions) resolve(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || e.Within == "" {
		return target, err
	}
	folder, err := filepath.EvalSymlinks(e.Within)
	if err != nil {
		return "", err
	}
	below, err := filepath.Rel(folder, target)
	if err != nil || !filepath.IsLocal(below) {
		return "", fmt.Errorf("it is outside the project, %s", e.Within)
	}
	if slices.Contains(strings.Split(strings.ToLower(below), string(filepath.Separator)), ".git") {
		return "", errors.New("it belongs to git")
	}
	return target, nil
}

func (e EditOptions) apply(ctx context.Context, path string) (old []byte, change *edit.Change, err error) {
	file, err := edit.Open(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if change, err = edit.Apply(path, file.Content, e.Find, e.Replace); err == nil {
		err = ctx.Err()
	}
	if err == nil && !e.DryRun && !bytes.Equal(file.Content, change.Content) {
		err = file.Replace(change.Content)
	}
	return file.Content, change, err
}

// introducedBy returns the findings that the project has with a file's new content, and not with its old.
func introducedBy(ctx context.Context, opts Options, path string, old, content []byte) (*Report, error) {
	opts.overlay, opts.spareShared = project.Overlay{path: append([]byte{}, content...)}, true
	target, isPython := filepath.Dir(path), strings.HasPrefix(filepath.Ext(path), ".py")
	if isPython {
		target = path
	}
	w, err := openWorkspace(opts, []string{target})
	if err != nil {
		return nil, err
	}
	defer w.close()
	var files []project.File
	if isPython {
		files = slices.Clone(w.project.Targets())
	}
	report := newReport(w.project.Root)
	if !w.project.IsShared() {
		others := w.filesWhere(func(rel string) bool { return !isPython || !w.project.IsTargeted(rel) })
		if len(others) < maxFilesAfterEdit {
			files = append(files, others...)
		} else {
			report.Summary.Notices = append(report.Summary.Notices, fmt.Sprintf("the project has over %d files, so the others were not checked: run hc verify", maxFilesAfterEdit))
		}
	}
	checked := map[string]bool{}
	for _, file := range files {
		checked[file.Rel] = true
	}
	part, err := w.check(ctx, files, func(rel string) bool { return checked[rel] })
	if err != nil {
		return nil, err
	}
	_, err = w.keepNew(ctx, part, func(context.Context) (project.Overlay, error) { return project.Overlay{path: old}, nil })
	report.merge(part, ".")
	return report, err
}
