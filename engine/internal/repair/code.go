package repair

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/questions"
	"github.com/hc/hc/engine/internal/verify"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// forCopiesOf returns options that name a repository's Python environment, which copies of its tracked files lack.
func forCopiesOf(o workspace.Options, repository string) (workspace.Options, error) {
	o.Root, o.Since = repository, ""
	o, err := o.Complete()
	if err != nil {
		return o, err
	}
	opened, err := project.Open(o.ForProject(), nil)
	if err != nil {
		return o, err
	}
	found := opened.Context(filepath.Join(repository, "module.py")).Env
	for i := 0; found == nil && i < len(opened.Files()); i++ {
		found = opened.Context(opened.Files()[i].Path).Env
	}
	// Any other kind is an interpreter's installation, which the copies find in the same way.
	for _, sign := range []string{"pyvenv.cfg", "conda-meta"} {
		if found != nil && opened.Exists(filepath.Join(found.Prefix, sign)) {
			o.Python = found.Prefix
		}
	}
	return o, nil
}

// checkUnit judges the later folder by the earlier one's settings, rules, ignore comments and declared packages, as a contract would.
func checkUnit(ctx context.Context, o workspace.Options, repository, before, after string) (concerns []assure.Concern, err error) {
	if o, err = forCopiesOf(o, repository); err != nil {
		return nil, err
	}
	old, err := o.OpenSealed(before, os.Environ(), nil)
	if err != nil {
		return nil, err
	}
	seal, err := old.Seal()
	if err != nil {
		return nil, err
	}
	now, err := o.OpenSealed(after, os.Environ(), seal)
	if err != nil {
		return nil, err
	}
	added, err := verify.Beyond(ctx, now.Workspace(), old.Workspace())
	if err != nil {
		return nil, err
	}
	for _, f := range added {
		concerns = append(concerns, assure.Concern{Kind: assure.NewFinding, Detail: fmt.Sprintf("%s:%d: new %s: %s", f.File, f.Line, f.Kind, f.Message)})
	}
	unchecked, err := now.Unchecked(ctx)
	if err != nil || len(unchecked) == 0 {
		return concerns, err
	}
	already, err := old.Unchecked(ctx)
	for _, what := range slices.Sorted(maps.Keys(unchecked)) {
		if already[what] == "" {
			concerns = append(concerns, assure.Concern{Kind: assure.NotChecked, Detail: what + " is not checked: " + unchecked[what]})
		}
	}
	return concerns, err
}

func analyzeCopy(ctx context.Context, o workspace.Options, repository, folder string) (*Analysis, error) {
	o, err := forCopiesOf(o, repository)
	if err != nil {
		return nil, err
	}
	o.Root = folder
	s, err := workspace.OpenSnapshot(o)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	size, err := questions.Ask[Metrics](ctx, s, questions.Question{Name: "code_size"})
	if err != nil {
		return nil, err
	}
	a := &Analysis{Metrics: size[0]}
	add := func(count *int, kind, summary string, paths ...string) {
		*count++
		a.Findings = append(a.Findings, Finding{ID: fmt.Sprint(kind, "-", *count), Kind: kind, Paths: slices.Compact(paths), Summary: summary, DeclaredBy: "hc"})
	}
	imports, err := questions.Ask[Import](ctx, s, questions.Question{Name: "load_imports"})
	if err != nil {
		return nil, err
	}
	for _, files := range Cycles(imports) {
		add(&a.Metrics.Cycles, "circular_dependency", fmt.Sprintf("%d files import each other while they load", len(files)), files...)
	}
	similar, _, err := questions.Similar(ctx, s, questions.SimilarOptions{Threshold: questions.DefaultThreshold})
	if err != nil {
		return nil, err
	}
	for _, pair := range similar {
		add(&a.Metrics.Duplicates, "duplicate_implementation", fmt.Sprintf("%s and %s are %.0f%% alike", pair.NameA, pair.NameB, 100*pair.Similarity), pair.FileA, pair.FileB)
	}
	dead, err := questions.DeadCode(ctx, s, questions.DeadCodeOptions{})
	if err != nil {
		return nil, err
	}
	for _, symbol := range dead {
		at := symbol.Locations[0]
		add(&a.Metrics.DeadSymbols, "dead_code", fmt.Sprintf("nothing alive uses the %s %s, at line %d", at.Kind, symbol.Symbol, at.Line), at.File)
	}
	return a, nil
}
