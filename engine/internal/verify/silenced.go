package verify

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/queries"
)

// Silenced is a finding that a change has hidden instead of mending it.
type Silenced struct {
	Finding
	// By says in a sentence what hides it.
	By string
}

// turn is a change, with the findings that were reported during it: their fingerprints, by their file's path.
type turn struct {
	now, old *workspace.Workspace
	earlier  project.Overlay
	reported map[string][]string
}

// FindSilenced returns what would be new since an earlier state, were it not for the silencers and exclusions that came
// with the change. It may also return findings that are not hidden. With no earlier state, only the reported ones count.
func FindSilenced(ctx context.Context, w *workspace.Workspace, earlier project.Overlay, reported map[string][]string) (silenced []Silenced, err error) {
	t := turn{w, w, maps.Clone(earlier), reported}
	if len(earlier) > 0 {
		if t.old, err = w.OpenEarlier(earlier, nil); err != nil {
			return nil, err
		}
		defer t.old.Close()
	}
	files, dropped := t.suspects()
	if len(files) == 0 {
		return nil, nil
	}
	rules, shortcut := queries.Unsilenced()
	strict := ruleSet{rules: rules, shortcut: shortcut, least: workspace.High}
	report, err := strict.check(ctx, w, files, func(string) bool { return false })
	if err == nil && earlier != nil {
		_, err = strict.keepNew(ctx, w, report, t.earlier)
	}
	if err != nil || len(report.Findings) == 0 {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file project.File) bool {
		return !slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.File == file.Rel })
	})
	rows, err := catalog.Shared().Open(w.Program.Narrow(files, shortcut, nil)).Statement(ctx, queries.SilencerRows(), sqldb.Unwanted{}).Run()
	if err != nil {
		return nil, err
	}
	witnesses := witnessesOf(rows)
	for _, f := range report.Findings {
		by := dropped[f.File]
		if by == "" {
			by = t.silencerOf(f, witnesses[spot{f.File, f.Line, f.Col}])
		}
		if by != "" {
			silenced = append(silenced, Silenced{f, by})
		}
	}
	return silenced, nil
}

// suspects returns the files in which the change may have hidden something, and why some of them are no longer checked.
func (t turn) suspects() (files []project.File, dropped map[string]string) {
	p := t.now.Project
	opened := len(t.openedClasses()) > 0
	walked, dropped := map[string]bool{}, map[string]string{}
	for _, file := range p.FilesAndTemplates() {
		walked[file.Path] = true
		switch reported := t.reported[file.Path] != nil; {
		case file.Excluded && (reported || !t.old.Project.IsExcluded(file.Path)):
			files, dropped[file.Rel] = append(files, file), "`exclude` hides its file."
		case !file.Excluded && (reported || opened || t.gainedComment(file.Path)):
			files = append(files, file)
		}
	}
	if _, changed := t.earlier[filepath.Join(p.Root, ".gitignore")]; changed {
		for path := range t.reported {
			if rel, err := filepath.Rel(p.Root, path); err == nil && filepath.IsLocal(rel) && !walked[path] && p.Exists(path) {
				// Git no longer tells of it, so it counts as new.
				rel, t.earlier[path] = filepath.ToSlash(rel), nil
				files, dropped[rel] = append(files, project.File{Path: path, Rel: rel}), "`.gitignore` hides its file."
			}
		}
	}
	return files, dropped
}

func (t turn) openedClasses() []string {
	return slices.DeleteFunc(slices.Clone(t.now.Project.Config.OpenClasses), func(name string) bool {
		return slices.Contains(t.old.Project.Config.OpenClasses, name)
	})
}

func (t turn) gainedComment(path string) bool {
	if _, changed := t.earlier[path]; !changed {
		return false
	}
	had := ignoreLines(t.old, path)
	for line, count := range ignoreLines(t.now, path) {
		if count > had[line] {
			return true
		}
	}
	return false
}

// ignoreLines counts, by their text, the lines of a file that may end in an ignore comment.
func ignoreLines(w *workspace.Workspace, path string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(w.Project.Text(project.File{Path: path})) {
		if line = strings.TrimSpace(line); strings.Contains(line, "#") && python.IsExcuse(line) {
			counts[line]++
		}
	}
	return counts
}

type spot struct {
	file      string
	line, col int
}

type witness struct {
	silencer queries.Silencer
	file     string
	line     int
}

func witnessesOf(rows *sqldb.Result) map[spot][]witness {
	witnesses := map[spot][]witness{}
	for _, row := range rows.Rows {
		var at spot
		var w witness
		var name string
		for column, field := range map[string]any{"file": &at.file, "line": &at.line, "col": &at.col, "excuse": &name, "witness_file": &w.file, "witness_line": &w.line} {
			store(field, row[slices.Index(rows.Columns, column)])
		}
		all := queries.Silencers()
		w.silencer = all[slices.IndexFunc(all, func(s queries.Silencer) bool { return s.Name == name })]
		witnesses[at] = append(witnesses[at], w)
	}
	return witnesses
}

// silencerOf words the silencer that the change put around a finding, or returns "".
func (t turn) silencerOf(f Finding, witnesses []witness) string {
	reported := slices.Contains(t.reported[filepath.Join(t.now.Project.Root, f.File)], f.Fingerprint)
	if i := slices.IndexFunc(witnesses, func(w witness) bool { return !w.silencer.NeedsReport && t.isNew(w) }); i >= 0 {
		return witnesses[i].silencer.Doc
	} else if reported && len(witnesses) > 0 {
		return witnesses[0].silencer.Doc
	}
	return ""
}

// isNew reports whether a comment, or the setting that opens a class, came with the change.
func (t turn) isNew(w witness) bool {
	path := filepath.Join(t.now.Project.Root, w.file)
	lines := strings.Split(t.now.Project.Text(project.File{Path: path}), "\n")
	if w.line < 1 || w.line > len(lines) {
		return false
	}
	line := strings.TrimSpace(lines[w.line-1])
	return ignoreLines(t.now, path)[line] > ignoreLines(t.old, path)[line] || slices.ContainsFunc(t.openedClasses(), func(name string) bool {
		return strings.HasPrefix(line, "class "+name[strings.LastIndexByte(name, '.')+1:])
	})
}
