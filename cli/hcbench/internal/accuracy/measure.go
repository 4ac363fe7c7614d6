package accuracy

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/corpus"
	"github.com/hc/hc/cli/hcbench/internal/plant"
)

// Config says what to score.
type Config struct {
	Env      corpus.Env
	Work     string // an empty folder
	Tools    []checker.Checker
	Packages []string
	Seed     string
	Notify   func(format string, args ...any)
}

// Scoreboard holds the scores, summed over the packages.
type Scoreboard struct {
	Packages         []string       `json:"packages"`
	Seed             string         `json:"seed"`
	Lines            int            `json:"lines"`
	Inventions       int            `json:"inventions"`
	InventionsByKind map[string]int `json:"inventions_by_kind"`
	Rows             []*Row         `json:"rows"`
}

// Run checks each package with each tool, as released and as planted.
func (t Config) Run(ctx context.Context) (*Scoreboard, error) {
	for _, pkg := range t.Packages {
		if err := t.Env.Has(pkg); err != nil {
			return nil, err
		}
	}
	board := &Scoreboard{Packages: t.Packages, Seed: t.Seed, InventionsByKind: map[string]int{}}
	for _, tool := range t.Tools {
		version, err := tool.Version(ctx)
		if err != nil {
			return nil, err
		}
		board.row(tool.Name).Version = version
		if tool.Name == checker.HC {
			board.row(checker.HCLikely).Version = version
		}
	}
	for _, pkg := range t.Packages {
		t.Notify("scoring %s", pkg)
		if err := t.score(ctx, board, pkg); err != nil {
			return nil, fmt.Errorf("%s: %w", pkg, err)
		}
	}
	return board, nil
}

func (t Config) score(ctx context.Context, board *Scoreboard, pkg string) error {
	released, planted := filepath.Join(t.Work, "released", pkg), filepath.Join(t.Work, "planted", pkg)
	if err := errors.Join(t.Env.Project(released, pkg), t.Env.Project(planted, pkg)); err != nil {
		return err
	}
	// With a stream for each package, its inventions do not depend on which others are scored.
	survey, err := plant.Into(ctx, t.Env.Python(), planted, t.Seed+"/"+pkg)
	if err != nil {
		return err
	}
	board.Lines += survey.Lines
	board.Inventions += len(survey.Inventions)
	for _, invention := range survey.Inventions {
		board.InventionsByKind[invention.Kind]++
	}
	cache := filepath.Join(t.Work, "cache")
	for _, tool := range t.Tools {
		before, err := tool.Reports(ctx, released, cache, pkg)
		if err != nil {
			return err
		}
		after, err := tool.Reports(ctx, planted, cache, pkg)
		if err != nil {
			return err
		}
		if err := board.add(tool.Name, survey, before, after); err != nil {
			return err
		}
	}
	return nil
}

func (b *Scoreboard) add(tool string, survey plant.Result, released, planted []checker.Report) error {
	err := b.row(tool).add(survey, withoutLikely(released), withoutLikely(planted))
	if err == nil && tool == checker.HC {
		err = b.row(checker.HCLikely).add(survey, released, planted)
	}
	return err
}

// row returns the row of that name, which it adds if need be.
func (b *Scoreboard) row(name string) *Row {
	for _, row := range b.Rows {
		if row.Name == name {
			return row
		}
	}
	b.Rows = append(b.Rows, &Row{Name: name})
	return b.Rows[len(b.Rows)-1]
}

func withoutLikely(reports []checker.Report) []checker.Report {
	return slices.DeleteFunc(slices.Clone(reports), func(report checker.Report) bool { return report.Likely })
}
