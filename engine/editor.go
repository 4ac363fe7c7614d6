package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

// Editor verifies code that is being edited. It passes over notebooks and what [tool.hc] excludes, and makes a notice
// of settings or a team's rule that it cannot use. The zero value is ready, and it is safe for concurrent use.
type Editor struct{ parses resolve.Parses }

// Draft is a file or folder as an editor has it.
type Draft struct {
	Options Options
	// Path and the keys of Buffers are absolute.
	Path string
	// Buffers holds the text of the open files, which need not exist on disk.
	Buffers map[string]string
}

// Diagnostic is a finding with its range.
type Diagnostic struct {
	Finding
	Range
	// Fixes is filled only by Editor.Fixes.
	Fixes []Fix
}

// Fix is one way to mend a finding. Its edits are in order, and do not overlap.
type Fix struct {
	Title string
	Edits []TextEdit
}

// TextEdit replaces a range. Its text ends lines with "\n".
type TextEdit struct {
	Range
	Text string
}

// Diagnostics is what Editor.Check found.
type Diagnostics struct {
	// ByPath has an entry for each file that was checked, by its absolute path.
	ByPath  map[string][]Diagnostic
	Notices []string
}

// Checks reports whether a file of this name is one that an Editor checks: Python or a template.
func (*Editor) Checks(path string) bool {
	return project.IsSource(path) && !notebook.IsName(path) || project.IsTemplate(path)
}

// Reads reports whether a file of this name can have a bearing on findings.
func (*Editor) Reads(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return project.MayRead(path) || extension == ".sql" || extension == ".pth"
}

// Check verifies a draft. In a folder of unrelated things, such as the home folder, it checks only a file that is named.
func (e *Editor) Check(ctx context.Context, draft Draft) (*Diagnostics, error) {
	found := &Diagnostics{ByPath: map[string][]Diagnostic{}}
	err := e.open(ctx, draft, func(w *workspace.Workspace) error {
		if info, err := os.Stat(draft.Path); err == nil && info.IsDir() && w.Project.IsShared() {
			return nil
		}
		report, ranges, err := verify.ForEditor(ctx, w)
		if err != nil {
			return err
		}
		for _, file := range report.Files {
			found.ByPath[filepath.Join(w.Project.Root, file)] = nil
		}
		for i, f := range report.Findings {
			path := filepath.Join(w.Project.Root, f.File)
			found.ByPath[path] = append(found.ByPath[path], Diagnostic{Finding: findingOf(f), Range: rangeOf(ranges[i])})
		}
		found.Notices = report.Summary.Notices
		for _, file := range report.Summary.NotChecked {
			if _, isOpen := draft.Buffers[filepath.Join(w.Project.Root, file.File)]; isOpen {
				found.Notices = append(found.Notices, file.File+" was not checked: "+file.Reason)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// Fixes returns those findings of a file whose ranges are wanted, with their fixes.
func (e *Editor) Fixes(ctx context.Context, draft Draft, wanted func(Range) bool) (found []Diagnostic, err error) {
	err = e.open(ctx, draft, func(w *workspace.Workspace) error {
		report, ranges, err := verify.ForEditor(ctx, w)
		if err != nil {
			return err
		}
		var chosen []verify.Finding
		for i, f := range report.Findings {
			if at := rangeOf(ranges[i]); wanted(at) {
				chosen, found = append(chosen, f), append(found, Diagnostic{Finding: findingOf(f), Range: at})
			}
		}
		for i, fixes := range verify.Fixes(w, chosen) {
			found[i].Fixes = convert(fixes, fixOf)
		}
		return nil
	})
	return found, err
}

// Why says what became of the references at one character of a file, and gives their range.
func (e *Editor) Why(ctx context.Context, draft Draft, line, col int) (explanation *Explanation, at Range, err error) {
	err = e.open(ctx, draft, func(w *workspace.Workspace) error {
		found, covered, err := verify.WhyAt(ctx, w, line, col)
		if err == nil {
			explanation, at = (*Snapshot)(w.Snapshot()).explanationOf(found, w.Project.Targets()[0].Rel, line), rangeOf(covered)
		}
		return err
	})
	return explanation, at, err
}

func (e *Editor) open(ctx context.Context, draft Draft, use func(*workspace.Workspace) error) (err error) {
	// The next keystroke is likely to get past the fault, so the process should live to see it.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error in checking %s: %v", draft.Path, fault)
		}
	}()
	opts := draft.Options.internal()
	opts.Parses, opts.SpareShared, opts.Lenient, opts.Overlay = &e.parses, true, true, project.Overlay{}
	for path, text := range draft.Buffers {
		opts.Overlay[path] = resolve.AsUTF8(text)
	}
	w, err := workspace.Open(opts, []string{draft.Path})
	if err != nil {
		return err
	}
	defer w.Close()
	defer w.HaltWith(ctx)()
	err = use(w)
	return cmp.Or(ctx.Err(), err)
}

func fixOf(fix resolve.Fix) Fix {
	return Fix{fix.Title, convert(fix.Edits, func(edit resolve.Edit) TextEdit {
		return TextEdit{Range{Position(edit.Start), Position(edit.End)}, edit.Text}
	})}
}
