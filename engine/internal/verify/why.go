package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// Explanation says what became of each reference on one line.
type Explanation struct {
	Text string
	// Note, if set, says why the file's references were not looked up.
	Note       string
	References []Reference
}

// Reference is one lookup, with its finding and its excuses if it failed.
type Reference struct {
	resolve.Reference
	Finding *Finding
	Excuses []Excuse
}

// Excuse is a row of the excuses view, with its description and its witness in words.
type Excuse struct {
	Name, Doc, Reason, WitnessFile string
	WitnessLine                    int
	Effect                         schema.ExcuseEffect
}

// Why explains one line of a file, by the rules and excuses that verifying runs.
func Why(ctx context.Context, w *workspace.Workspace, file project.File, line int) (*Explanation, error) {
	text, err := w.Program.LineText(file, line)
	if err != nil {
		return nil, err
	}
	rows := w.Program.Lines([]project.File{file}, map[string]map[int]bool{file.Rel: {line: true}})
	references, findings, err := explain(ctx, w, rows)
	if err != nil {
		return nil, err
	}
	return &Explanation{Text: text, Note: noteOn(w, file, line, rows, findings), References: references}, nil
}

// explain gives each reference its finding and its excuses, in the order of the source.
func explain(ctx context.Context, w *workspace.Workspace, rows *resolve.Narrowed) (references []Reference, findings []Finding, err error) {
	findings, err = runRules(rows, ruleStatements(ctx, rows, queries.Verifying(), workspace.Likely), w.Options.Workers)
	if err != nil {
		return nil, nil, err
	}
	excuses, err := excusesByMiss(ctx, rows)
	if err != nil {
		return nil, nil, err
	}
	bySite := map[resolve.Site][]Finding{}
	for _, f := range findings {
		f.Place = placeOf(w, f.File, f.Line)
		bySite[f.site()] = append(bySite[f.site()], f)
	}
	for _, each := range rows.References {
		reference, here := Reference{Reference: each, Excuses: excuses[each.MissID]}, bySite[each.Site]
		if i := slices.IndexFunc(here, func(f Finding) bool {
			return each.MissID != 0 && f.Kind == queries.RuleFor(each.Kind) && f.Symbol == each.Symbol
		}); i >= 0 {
			reference.Finding = &here[i]
		}
		references = append(references, reference)
	}
	// A call stands at its callee's name, and comes after it.
	place := func(r Reference) int {
		if r.Kind.FollowsName() {
			return 2*r.Site.Col + 1
		}
		return 2 * r.Site.Col
	}
	slices.SortStableFunc(references, func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Site.File, b.Site.File), a.Site.Line-b.Site.Line, place(a)-place(b))
	})
	return references, findings, nil
}

func (f Finding) site() resolve.Site { return resolve.Site{File: f.File, Line: f.Line, Col: f.Col} }

func noteOn(w *workspace.Workspace, file project.File, line int, rows *resolve.Narrowed, findings []Finding) string {
	cell := placeOf(w, file.Rel, line).Cell
	broken := slices.IndexFunc(findings, func(f Finding) bool {
		return f.Kind == "syntax_error" && f.Confidence != workspace.Likely && placeOf(w, f.File, f.Line).Cell == cell
	})
	switch {
	case rows.Files[0].Problem != "":
		return "the file was not checked: " + rows.Files[0].Problem
	case broken >= 0 && cell != 0:
		return fmt.Sprintf("the cell does not parse, at line %d: %s", placeOf(w, file.Rel, findings[broken].Line).Line, findings[broken].Message)
	case broken >= 0:
		return fmt.Sprintf("the file does not parse, at line %d: %s", findings[broken].Line, findings[broken].Message)
	case strings.HasSuffix(file.Path, ".pyi"):
		return "a stub never runs, so only its syntax is checked"
	case file.Excluded:
		return "the file is excluded, so hc verify checks it only when it is named"
	default:
		return ""
	}
}

func excusesByMiss(ctx context.Context, rows *resolve.Narrowed) (map[int][]Excuse, error) {
	byMiss := map[int][]Excuse{}
	if !slices.ContainsFunc(rows.References, func(r resolve.Reference) bool { return r.MissID != 0 }) {
		return byMiss, nil
	}
	result, err := catalog.Shared().Open(rows).Statement(ctx, queries.ExcuseRows(), sqldb.Unwanted{}).Run()
	if err != nil {
		return nil, err
	}
	for _, row := range result.Rows {
		var excuse Excuse
		var miss int
		for column, field := range map[string]any{
			"miss_id": &miss, "excuse": &excuse.Name, "reason": &excuse.Reason, "witness_file": &excuse.WitnessFile, "witness_line": &excuse.WitnessLine,
		} {
			store(field, row[slices.Index(result.Columns, column)])
		}
		declared, _ := queries.FindExcuse(excuse.Name)
		excuse.Doc, excuse.Effect = strings.ReplaceAll(declared.Doc, "\n", " "), declared.Effect
		if !slices.ContainsFunc(byMiss[miss], func(other Excuse) bool { return other.Name == excuse.Name }) {
			byMiss[miss] = append(byMiss[miss], excuse)
		}
	}
	for _, excuses := range byMiss {
		// Silence first: it is what decides.
		slices.SortFunc(excuses, func(a, b Excuse) int { return cmp.Or(cmp.Compare(b.Effect, a.Effect), cmp.Compare(a.Name, b.Name)) })
	}
	return byMiss, nil
}
