package repair

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/ledger"
)

// Analysis is what a commit's Python code is like.
type Analysis struct {
	Metrics  Metrics   `json:"metrics"`
	Findings []Finding `json:"findings"`
}

// Metrics counts a commit's Python code, and what the graph finds in it.
type Metrics struct {
	Files       int `json:"files"`
	Lines       int `json:"lines"`
	PublicNames int `json:"public_names"`
	DeadSymbols int `json:"dead_symbols"`
	// Duplicates counts pairs of functions, and Cycles groups of files that import each other.
	Duplicates int `json:"duplicates"`
	Cycles     int `json:"cycles"`
}

// Finding is something that a unit might mend.
type Finding struct {
	ID         string   `json:"id"`
	Kind       string   `json:"kind"`
	Paths      []string `json:"paths"`
	Summary    string   `json:"summary"`
	DeclaredBy string   `json:"declared_by"`
}

func readFindings(file []byte) ([]Finding, error) {
	kinds := []string{
		"duplicate_implementation", "dead_code", "circular_dependency", "ownership_ambiguity", "oversized_module", "dependency_direction",
		"mixed_responsibilities", "fragmented_state", "inconsistent_validation", "hidden_side_effect", "weak_error_boundary", "untested_critical_behavior",
	}
	findings, err := readList[Finding](file, "findings", "bad_findings")
	seen := map[string]bool{}
	for i, f := range findings {
		switch {
		case f.ID == "" || strings.TrimSpace(f.Summary) == "" || len(f.Paths) == 0:
			return nil, ledger.Refuse("bad_findings", "findings[%d] needs an id, paths and a summary", i)
		case !slices.Contains(kinds, f.Kind):
			return nil, ledger.Refuse("bad_findings", "findings[%d] has the kind %q; use one of %s", i, f.Kind, strings.Join(kinds, ", "))
		case seen[f.ID]:
			return nil, ledger.Refuse("bad_findings", "findings[%d]: the id %s is used twice", i, f.ID)
		}
		seen[f.ID], findings[i].DeclaredBy = true, cmp.Or(f.DeclaredBy, "user")
	}
	return findings, err
}

// Analyze measures the base commit, and records the findings of a file, which may be nil, before the graph's own.
func (r *Repair) Analyze(ctx context.Context, file []byte) (err error) {
	if err := r.require("analyze", assure.Frozen, Analyzing); err != nil {
		return err
	}
	declared := []Finding{}
	if file != nil {
		if declared, err = readFindings(file); err != nil {
			return err
		}
	}
	analysis, err := r.analyze(ctx, r.BaseCommit)
	if err != nil {
		return err
	}
	// A declared finding takes the place of the graph's with its id.
	analysis.Findings = append(declared, slices.DeleteFunc(analysis.Findings, func(found Finding) bool {
		return slices.ContainsFunc(declared, func(f Finding) bool { return f.ID == found.ID })
	})...)
	return r.record(ctx, "analyzed", Analyzing, step{Analysis: analysis})
}

func (r *Repair) analyze(ctx context.Context, commit string) (*Analysis, error) {
	folder, err := r.export(ctx, commit)
	if err != nil {
		return nil, err
	}
	return analyzeCopy(ctx, r.manager.Options, r.Repository, folder)
}
