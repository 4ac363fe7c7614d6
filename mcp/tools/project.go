package tools

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"

	"github.com/hc/hc/engine"
)

// ProjectArguments holds the arguments of every question about a project.
type ProjectArguments struct {
	Root string `json:"root,omitempty" jsonschema:"The project's folder (default: that of the file last verified, else the server's)"`
	ListArguments
}

// ask puts a question to a project as it is now.
func ask[Answer any](s *Session, root string, question func(*engine.Snapshot) (*Answer, error)) (*Answer, error) {
	snapshot, err := s.snapshot(root)
	if err != nil {
		return nil, err
	}
	return question(snapshot)
}

// askAnywhere is ask for a question that has an answer outside any project too.
func askAnywhere[Answer any](s *Session, root string, question func(*engine.Snapshot) (*Answer, error)) (*Answer, error) {
	answer, err := ask(s, root, question)
	if root != "" || !errors.Is(err, errNoProject) {
		return answer, err
	}
	opts := s.Options
	if opts.Root, err = os.MkdirTemp("", "hc-empty-"); err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(opts.Root) }()
	snapshot, err := engine.Open(opts)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	return question(snapshot)
}

type QueryResult struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	Count   int      `json:"count"`
	Notices []string `json:"notices,omitempty"`
	Omissions
}

type QueryArguments struct {
	SQL string `json:"sql"`
	ProjectArguments
}

// Query runs one SQL statement.
func (s *Session) Query(ctx context.Context, in QueryArguments) (*QueryResult, error) {
	found, err := ask(s, in.Root, func(p *engine.Snapshot) (*engine.Result, error) { return p.Query(ctx, in.SQL) })
	if err != nil {
		return nil, err
	}
	result := &QueryResult{Columns: found.Columns, Count: len(found.Rows), Notices: found.Notices}
	result.Rows = append([][]any{}, found.Rows[:min(len(found.Rows), s.mostItems())]...)
	if left := result.Count - len(result.Rows); left > 0 {
		result.Omitted = map[string]int{"rows": left}
	}
	return result, nil
}

type SearchResult struct {
	engine.Matches
	// LeftOut hides the engine's count, which is part of Omitted.
	LeftOut *int `json:"left_out,omitempty"`
	Omissions
}

type SearchArguments struct {
	Pattern string `json:"pattern" jsonschema:"RE2 syntax, matched against each line"`
	Glob    string `json:"glob,omitempty" jsonschema:"Picks files as a line of .gitignore does"`
	Syntax  bool   `json:"syntax,omitempty" jsonschema:"pattern is a tree-sitter query, such as (lambda) @f"`
	ProjectArguments
}

// Search finds the lines that match a regular expression.
func (s *Session) Search(ctx context.Context, in SearchArguments) (*SearchResult, error) {
	found, err := ask(s, in.Root, func(p *engine.Snapshot) (*engine.Matches, error) {
		return p.Search(ctx, engine.SearchOptions{Pattern: in.Pattern, Glob: in.Glob, Limit: s.mostItems(), Syntax: in.Syntax})
	})
	if err != nil {
		return nil, err
	}
	result := &SearchResult{Matches: *found}
	if result.Count += found.LeftOut; found.LeftOut > 0 {
		result.Omitted = map[string]int{"matches": found.LeftOut}
	}
	return result, nil
}

type APIArguments struct {
	API string `json:"api_name" jsonschema:"A dotted name that begins with its module"`
	ProjectArguments
}

// CheckAPI says whether a dotted name exists.
func (s *Session) CheckAPI(ctx context.Context, in APIArguments) (*engine.APICheck, error) {
	return askAnywhere(s, in.Root, func(p *engine.Snapshot) (*engine.APICheck, error) { return p.CheckAPI(ctx, in.API) })
}

type LineArguments struct {
	File string `json:"file_path"`
	Line int    `json:"line" jsonschema:"Counted from 1"`
	Cell int    `json:"cell,omitempty" jsonschema:"In a notebook, the cell that line is counted in"`
	ProjectArguments
}

// Why says what became of each reference on a line.
func (s *Session) Why(ctx context.Context, in LineArguments) (*engine.Explanation, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.Explanation, error) {
		if in.Cell != 0 {
			return p.WhyInCell(ctx, in.File, in.Cell, in.Line)
		}
		return p.Why(ctx, in.File, in.Line)
	})
}

type PackageArguments struct {
	Package string `json:"package_name"`
	ProjectArguments
}

// PackageAPIs lists a package's public names.
func (s *Session) PackageAPIs(ctx context.Context, in PackageArguments) (*engine.PackageAPIs, error) {
	return askAnywhere(s, in.Root, func(p *engine.Snapshot) (*engine.PackageAPIs, error) { return p.LoadPackage(ctx, in.Package) })
}

type SymbolArguments struct {
	Symbol string `json:"symbol_name" jsonschema:"pkg.mod.Class.method, or its end"`
	ProjectArguments
}

type CheckSymbolArguments struct {
	SymbolArguments
	File string `json:"file_path,omitempty" jsonschema:"Look for the name in this file"`
}

// CheckSymbol says where the project defines a name.
func (s *Session) CheckSymbol(ctx context.Context, in CheckSymbolArguments) (*engine.SymbolCheck, error) {
	file := in.File
	// Otherwise the engine takes it from the project's root.
	if _, err := os.Stat(from(s.base(), file)); err == nil && file != "" && in.Root == "" {
		file = from(s.base(), file)
	}
	check, err := ask(s, in.Root, func(p *engine.Snapshot) (*engine.SymbolCheck, error) {
		if s.AsHonestCode && file != "" {
			return p.DefinedIn(ctx, in.Symbol, file)
		}
		return p.CheckSymbol(ctx, in.Symbol, file)
	})
	if err == nil {
		check.File = in.File
	}
	return check, err
}

// CallGraph lists a symbol's callers and callees.
func (s *Session) CallGraph(ctx context.Context, in SymbolArguments) (*engine.CallGraph, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.CallGraph, error) {
		graph, err := p.CallGraph(ctx, in.Symbol, engine.GraphOptions{})
		if err == nil && s.AsHonestCode {
			graph.Callees, err = p.CalleesAsWritten(ctx, graph)
		}
		return graph, err
	})
}

type ImpactArguments struct {
	SymbolArguments
	Depth int `json:"max_depth,omitempty" jsonschema:"Default 3"`
}

// Impact lists what a change to a symbol may reach.
func (s *Session) Impact(ctx context.Context, in ImpactArguments) (*engine.Impact, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.Impact, error) {
		return p.Impact(ctx, in.Symbol, engine.GraphOptions{Depth: in.Depth})
	})
}

type AffectedArguments struct {
	Base  string `json:"base,omitempty" jsonschema:"A git revision (default HEAD)"`
	Head  string `json:"head,omitempty" jsonschema:"A git revision (default: the work tree)"`
	Depth int    `json:"max_depth,omitempty" jsonschema:"Default 4"`
	By    string `json:"by,omitempty" jsonschema:"file (default), or symbol for pytest node ids"`
	ProjectArguments
}

// Affected lists the files and tests that a git diff reaches.
func (s *Session) Affected(ctx context.Context, in AffectedArguments) (*engine.Affected, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.Affected, error) {
		return p.Affected(ctx, engine.AffectedOptions{Base: in.Base, Head: in.Head, By: in.By, GraphOptions: engine.GraphOptions{Depth: in.Depth}})
	})
}

type DeadCodeArguments struct {
	Entrypoints  []string `json:"entrypoints,omitempty" jsonschema:"Names that are used from outside"`
	Ignore       []string `json:"ignore_patterns,omitempty" jsonschema:"Regular expressions for paths not to report on"`
	IncludeTests *bool    `json:"include_tests,omitempty" jsonschema:"Default true"`
	ProjectArguments
}

// DeadCode lists what nothing alive uses.
func (s *Session) DeadCode(ctx context.Context, in DeadCodeArguments) (*engine.DeadCode, error) {
	opts := engine.DeadCodeOptions{Entrypoints: in.Entrypoints, Ignore: in.Ignore, NoTests: in.IncludeTests != nil && !*in.IncludeTests}
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.DeadCode, error) { return p.DeadCode(ctx, opts) })
}

type SimilarArguments struct {
	Threshold *float64 `json:"threshold,omitempty" jsonschema:"The least similarity, up to 1 (default 0.85)"`
	ProjectArguments
}

// Similar lists near copies of functions.
func (s *Session) Similar(ctx context.Context, in SimilarArguments) (*engine.SimilarPairs, error) {
	opts := engine.SimilarOptions{Threshold: engine.DefaultThreshold, Limit: s.mostItems()}
	if in.Threshold != nil {
		opts.Threshold = *in.Threshold
	}
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.SimilarPairs, error) { return p.Similar(ctx, opts) })
}

type IndexResult struct {
	Symbols int    `json:"symbols_indexed"`
	Root    string `json:"root"`
	// Cached says that the server already held the project, and Watching that it will see each change.
	Cached   bool `json:"cached"`
	Watching bool `json:"watching"`
}

type IndexArguments struct {
	Root  string `json:"root_path"`
	Force bool   `json:"force_rebuild,omitempty" jsonschema:"Not needed: answers are never stale"`
	Watch bool   `json:"watch,omitempty" jsonschema:"Not needed: answers are never stale"`
}

// Index makes a folder the current project, and counts its symbols.
func (s *Session) Index(ctx context.Context, in IndexArguments) (*IndexResult, error) {
	root, err := s.root(in.Root)
	if err != nil {
		return nil, err
	}
	cached := s.holds(root)
	return ask(s, root, func(p *engine.Snapshot) (*IndexResult, error) {
		s.enter(root, true)
		symbols, err := p.CountSymbols(ctx)
		return &IndexResult{symbols, root, cached, s.Serving}, err
	})
}

type DepsArguments struct {
	Root      string `json:"root_path"`
	Installed *bool  `json:"import_packages,omitempty" jsonschema:"If false, packages_loaded has the declared packages, installed or not"`
	ListArguments
}

// Deps makes a folder the current project, and lists its dependencies.
func (s *Session) Deps(ctx context.Context, in DepsArguments) (*engine.Dependencies, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.Dependencies, error) {
		s.enter(p.Root(), true)
		deps, err := p.Deps(ctx)
		if absentToo := in.Installed != nil && !*in.Installed; err == nil && (s.AsHonestCode || absentToo) {
			deps.PackagesLoaded = declaredNames(deps, absentToo)
		}
		return deps, err
	})
}

// declaredNames leaves out what only a lock file names: a tool wrote that.
func declaredNames(deps *engine.Dependencies, absentToo bool) []string {
	names := []string{}
	for _, d := range deps.Dependencies {
		if d.DeclaredAs != "" && (d.Installed || absentToo) && !strings.Contains(path.Base(d.Manifest), "lock") {
			names = append(names, d.DeclaredAs)
		}
	}
	return names
}

type StatsResult struct {
	Symbols        int  `json:"symbols"`
	DependencyAPIs int  `json:"dependency_apis"`
	Indexed        bool `json:"indexed"`
	engine.Statistics
}

// Stats describes the current project.
func (s *Session) Stats(ctx context.Context, in ProjectArguments) (*StatsResult, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*StatsResult, error) {
		opts := s.Options
		opts.Root = p.Root()
		stats, statsErr := engine.Stats(opts)
		symbols, symbolsErr := p.CountSymbols(ctx)
		deps, depsErr := p.Deps(ctx)
		if err := errors.Join(statsErr, symbolsErr, depsErr); err != nil {
			return nil, err
		}
		return &StatsResult{symbols, deps.TotalAPIs, true, *stats}, nil
	})
}
