package compat

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp/tools"
)

func (h Host) verify() *cobra.Command {
	var in tools.FileArguments
	return newCommand("verify FILE", "Verify a file, and print the evidence", &in.FilePath, func(ctx context.Context) error { return h.verifyAsText(ctx, in) })
}

func (h Host) verifyAsText(ctx context.Context, in tools.FileArguments) error {
	return call(ctx, h, (*tools.Session).VerifyFile, in, func(r *tools.VerifyResult) bool { return len(r.Findings) == 0 })
}

func (h Host) scan() *cobra.Command {
	var in tools.FileArguments
	var format *string
	command := newCommand("scan FILE", "Verify a file, and print JSON", &in.FilePath, func(ctx context.Context) error {
		if *format == "text" {
			return h.verifyAsText(ctx, in)
		}
		return call(ctx, h, (*tools.Session).ScanFile, in, func(r *tools.ScanResult) bool { return len(r.Findings) == 0 })
	})
	format = h.FormatFlag(command, "json", "text")
	return command
}

func (h Host) validate() *cobra.Command {
	var in tools.SnippetArguments
	return newCommand("validate CODE", "Check a snippet", &in.Code, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).ValidateTypes, in, func(r *tools.SnippetResult) bool { return len(r.Issues) == 0 })
	})
}

func (h Host) checkSymbol() *cobra.Command {
	var in tools.CheckSymbolArguments
	command := newCommand("check-symbol SYMBOL", "Say whether the project defines a name", &in.Symbol, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).CheckSymbol, in, func(r *engine.SymbolCheck) bool { return r.Defined })
	})
	command.Flags().StringVar(&in.File, "file", "", "the file that must define it")
	return command
}

func (h Host) checkAPI() *cobra.Command {
	var in tools.APIArguments
	return newCommand("check-api API", "Say whether a library has a dotted name", &in.API, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).CheckAPI, in, func(r *engine.APICheck) bool { return r.Valid })
	})
}

func (h Host) deadCode() *cobra.Command {
	var in tools.DeadCodeArguments
	var noTests bool
	command := newCommand("dead-code", "List unused definitions", nil, func(ctx context.Context) error {
		in.IncludeTests = new(!noTests)
		return call(ctx, h, (*tools.Session).DeadCode, in, func(r *engine.DeadCode) bool { return len(r.Symbols) == 0 })
	})
	command.Flags().StringArrayVar(&in.Entrypoints, "entrypoints", nil, "names that count as used")
	command.Flags().StringArrayVar(&in.Ignore, "ignore", nil, "regular expressions for files to leave out")
	command.Flags().BoolVar(&noTests, "no-tests", false, "do not count tests as uses")
	return command
}

func (h Host) similar() *cobra.Command {
	var in tools.SimilarArguments
	command := newCommand("similar", "List near copies of functions", nil, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).Similar, in, func(r *engine.SimilarPairs) bool { return len(r.Pairs) == 0 })
	})
	in.Threshold = command.Flags().Float64("threshold", engine.DefaultThreshold, "the least similarity, from 0 to 1")
	return command
}

func (h Host) search() (command *cobra.Command) {
	var in tools.SearchArguments
	command = newCommand("search PATTERN", "Search the project for a regular expression", &in.Pattern, func(ctx context.Context) error {
		if !command.Flags().Changed("glob") {
			in.Glob = "" // stubs are searched too
		}
		return call(ctx, h, (*tools.Session).Search, in, func(r *tools.SearchResult) bool { return len(r.Matches.Matches) == 0 })
	})
	command.Flags().StringVar(&in.Glob, "glob", "*.py", "the files to search")
	return command
}

func (h Host) callGraph() *cobra.Command {
	var in tools.SymbolArguments
	return newCommand("call-graph SYMBOL", "List a symbol's callers and callees", &in.Symbol, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).CallGraph, in, nil)
	})
}

func (h Host) impact() *cobra.Command {
	var in tools.ImpactArguments
	command := newCommand("impact SYMBOL", "List what a change to a symbol may reach", &in.Symbol, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).Impact, in, nil)
	})
	command.Flags().IntVar(&in.Depth, "depth", engine.DefaultImpactDepth, "how many calls to follow")
	return command
}

func (h Host) affected() *cobra.Command {
	var in tools.AffectedArguments
	command := newCommand("affected", "List the files and tests that a git diff may reach", nil, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).Affected, in, nil)
	})
	command.Flags().StringVar(&in.Base, "base", "HEAD", "the revision to compare with")
	command.Flags().StringVar(&in.Head, "head", "", "the other revision (default: the working tree)")
	command.Flags().IntVar(&in.Depth, "depth", engine.DefaultAffectedDepth, "how many calls to follow")
	return command
}

func (h Host) stats() *cobra.Command {
	return newCommand("stats", "Count the project's symbols", nil, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).Stats, tools.ProjectArguments{}, nil)
	})
}

func (h Host) index() *cobra.Command {
	var in tools.IndexArguments
	command := newCommand("index PATH", "Fill the cache for a project", &in.Root, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).Index, in, nil)
	})
	command.Flags().BoolVar(&in.Force, "force", false, "fill it again")
	command.Flags().BoolVar(&in.Watch, "watch", false, "has no effect: answers are never stale")
	return command
}

func (h Host) deps() *cobra.Command {
	var in tools.DepsArguments
	return newCommand("deps PATH", "List a project's dependencies", &in.Root, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).Deps, in, nil)
	})
}

func (h Host) loadPackage() *cobra.Command {
	var in tools.PackageArguments
	return newCommand("load-package PACKAGE", "Count a package's public names", &in.Package, func(ctx context.Context) error {
		return call(ctx, h, (*tools.Session).PackageAPIs, in, nil)
	})
}

func (h Host) execute() *cobra.Command {
	var in tools.ExecuteArguments
	command := newCommand("execute CODE", "Run a snippet within limits", &in.Code, func(ctx context.Context) error {
		ctx, stop := untilSignal(ctx)
		defer stop()
		return call(ctx, h, (*tools.Session).ExecuteCode, in, func(r *engine.Execution) bool { return r.Success })
	})
	command.Flags().StringVar(&in.Prelude, "prelude", "", "code to run first")
	command.Flags().StringArrayVar(&in.KnownNames, "known-names", nil, "names to suggest for a misspelt one")
	return command
}
