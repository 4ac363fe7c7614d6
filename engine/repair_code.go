package engine

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/repair"
	"github.com/hc/hc/extract/project"
)

// forCopiesOf returns options that name a repository's Python environment, which copies of its tracked files lack.
func (o Options) forCopiesOf(repository string) (Options, error) {
	o.Root, o.Since = repository, ""
	o, err := o.complete()
	if err != nil {
		return o, err
	}
	opened, err := project.Open(o.project(), nil)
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
func (o Options) checkUnit(ctx context.Context, repository, before, after string) (concerns []assure.Concern, err error) {
	if o, err = o.forCopiesOf(repository); err != nil {
		return nil, err
	}
	old, err := o.openSealed(before, os.Environ(), nil)
	if err != nil {
		return nil, err
	}
	seal, err := old.Seal()
	if err != nil {
		return nil, err
	}
	now, err := o.openSealed(after, os.Environ(), seal)
	if err != nil {
		return nil, err
	}
	added, err := now.(sealedCode).findingsBeyond(ctx, old.(sealedCode).workspace)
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

func (w *workspace) findingsBeyond(ctx context.Context, old *workspace) ([]Finding, error) {
	all := func(string) bool { return true }
	now, err := w.check(ctx, w.filesWhere(all), all)
	if err != nil || len(now.Findings) == 0 {
		return nil, err
	}
	before, err := old.check(ctx, old.filesWhere(all), all)
	if err != nil {
		return nil, err
	}
	return subtract(w.sightings(now.Findings), old.sightings(before.Findings)), nil
}

func (o Options) analyzeCopy(ctx context.Context, repository, folder string) (*repair.Analysis, error) {
	o, err := o.forCopiesOf(repository)
	if err != nil {
		return nil, err
	}
	o.Root = folder
	s, err := Open(o)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	size, err := ask[repair.Metrics](ctx, s, "code_size", nil)
	if err != nil {
		return nil, err
	}
	a := &repair.Analysis{Metrics: size[0]}
	add := func(count *int, kind, summary string, paths ...string) {
		*count++
		a.Findings = append(a.Findings, repair.Finding{ID: fmt.Sprint(kind, "-", *count), Kind: kind, Paths: slices.Compact(paths), Summary: summary, DeclaredBy: "hc"})
	}
	imports, err := ask[repair.Import](ctx, s, "load_imports", nil)
	if err != nil {
		return nil, err
	}
	for _, files := range repair.Cycles(imports) {
		add(&a.Metrics.Cycles, "circular_dependency", fmt.Sprintf("%d files import each other while they load", len(files)), files...)
	}
	similar, err := s.Similar(ctx, SimilarOptions{Threshold: DefaultThreshold})
	if err != nil {
		return nil, err
	}
	for _, pair := range similar.Pairs {
		add(&a.Metrics.Duplicates, "duplicate_implementation", fmt.Sprintf("%s and %s are %.0f%% alike", pair.A.Name, pair.B.Name, 100*pair.Similarity), pair.A.File, pair.B.File)
	}
	dead, err := s.DeadCode(ctx, DeadCodeOptions{})
	if err != nil {
		return nil, err
	}
	for _, symbol := range dead.Symbols {
		at := symbol.Locations[0]
		add(&a.Metrics.DeadSymbols, "dead_code", fmt.Sprintf("nothing alive uses the %s %s, at line %d", at.Kind, symbol.Symbol, at.Line), at.File)
	}
	return a, nil
}
