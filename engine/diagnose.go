package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/doctor"
)

// Diagnosis says what hc finds around it, and what is amiss. A path is "" if there is no such thing.
type Diagnosis struct {
	Root        string          `json:"root"`
	Environment *Environment    `json:"environment"`
	Cache       CacheStatistics `json:"cache"`
	// Git is the program, and Repository the top of the work tree.
	Git        string   `json:"git"`
	Repository string   `json:"repository"`
	Ledger     string   `json:"ledger"`
	Contracts  int      `json:"contracts"`
	Rules      []string `json:"rules"`
	// HookFailures are the hook's last few failures of the past week, oldest first.
	HookFailures []string  `json:"hook_failures"`
	Problems     []Problem `json:"problems"`
}

// Problem is something amiss in one part of the set-up, and what to do about it.
type Problem struct {
	Part    string `json:"part"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// ProjectFolder returns the project's root, even if its settings are broken.
func ProjectFolder(opts Options) string { return doctor.ProjectFolder(opts.internal()) }

// Diagnose looks at each part on its own, so that one that is broken hides no other.
func Diagnose(ctx context.Context, opts Options) *Diagnosis {
	d := doctor.Diagnose(ctx, opts.internal())
	return &Diagnosis{
		Root: d.Root, Environment: (*Environment)(d.Environment), Cache: describeCache(d.Cache), Git: d.Git, Repository: d.Repository,
		Ledger: d.Ledger, Contracts: d.Contracts, Rules: d.Rules, HookFailures: d.HookFailures,
		Problems: convert(d.Problems, func(p doctor.Problem) Problem { return Problem(p) }),
	}
}
