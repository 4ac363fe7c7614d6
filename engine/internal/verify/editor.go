package verify

import (
	"context"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

// ForEditor checks a workspace's targets, but for notebooks and what is excluded. A team's rule that fails is a
// notice, and takes no other finding with it.
func ForEditor(ctx context.Context, w *workspace.Workspace) (*Report, []Range, error) {
	p := w.Project
	files := slices.DeleteFunc(slices.Clone(p.Targets()), func(file project.File) bool { return file.Excluded || notebook.IsName(file.Rel) })
	wanted := func(rel string) bool {
		return p.IsTargeted(rel) && !p.IsExcluded(filepath.Join(p.Root, rel)) && !notebook.IsName(rel)
	}
	report, err := Check(ctx, w, files, wanted)
	if err != nil && ctx.Err() == nil && len(w.TeamRules) > 0 {
		dropFailingRules(ctx, w, files)
		report, err = Check(ctx, w, files, wanted)
	}
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(report.Findings, CompareFindings)
	return report, ranges(p.Root, report.Findings, func(path string) *resolve.Source { return w.Program.Source(path, isPython(path)) }), nil
}

func dropFailingRules(ctx context.Context, w *workspace.Workspace, files []project.File) {
	w.TeamRules = slices.DeleteFunc(w.TeamRules, func(rule catalog.TeamRule) bool {
		alone := *w
		alone.TeamRules = []catalog.TeamRule{rule}
		err := runTeamRules(ctx, &alone, files).err
		if err != nil {
			w.Project.AddNotice(err.Error() + "; the rule is not used")
		}
		return err != nil
	})
}

// Fixes returns the ways to mend each finding.
func Fixes(w *workspace.Workspace, findings []Finding) [][]resolve.Fix {
	fixes := make([][]resolve.Fix, len(findings))
	var source *resolve.Source
	for i, f := range findings {
		path := filepath.Join(w.Project.Root, f.File)
		if i == 0 || f.File != findings[i-1].File {
			source = w.Program.Source(path, isPython(path))
		}
		fixes[i] = w.Program.Fixes(path, source, f.mark(), f.advice())
	}
	return fixes
}

// advice reads what the rule has decided to suggest.
func (f Finding) advice() resolve.Advice {
	var evidence map[string]any
	_ = json.Unmarshal(f.Evidence, &evidence) // a team's rule may give none, or any shape
	text := func(key string) string {
		value, _ := evidence[key].(string)
		return value
	}
	advice := resolve.Advice{
		Name: text("did_you_mean"), Keywords: strings.Split(text("actual"), ", "), Import: text("import_line"),
		Await: strings.HasSuffix(f.Message, ": add `await`."),
	}
	if found := regexp.MustCompile(": add `(import [^`]+)`\\.$").FindStringSubmatch(f.Message); found != nil {
		advice.Import = found[1]
	}
	return advice
}

// WhyAt is Why for the references at one character of the workspace's only target. It also returns their range.
func WhyAt(ctx context.Context, w *workspace.Workspace, line, col int) (*Explanation, Range, error) {
	file := w.Project.Targets()[0]
	source := w.Program.Source(file.Path, isPython(file.Path))
	if source.LineStart(line) == len(source.Text) {
		return &Explanation{}, Range{}, nil
	}
	found, err := Why(ctx, w, file, line)
	if err != nil {
		return nil, Range{}, err
	}
	var covered Range
	found.References = slices.DeleteFunc(found.References, func(r Reference) bool {
		mark := resolve.Mark{Symbol: r.Symbol, Line: r.Site.Line, Col: r.Site.Col}
		if r.Finding != nil {
			mark = r.Finding.mark()
		}
		start, end := source.Range(mark)
		if start.Line != line || col < start.Col || end.Line == line && col >= end.Col {
			return true
		}
		covered = Range{start, end}
		return false
	})
	return found, covered, nil
}
