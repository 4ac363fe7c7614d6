package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hc/hc/engine"
)

func projectTools() []tool {
	return []tool{{
		name: "check_api", title: "Check that an API exists", handler: handle((*session).checkAPI),
		description: "Say whether a dotted name such as requests.Session.get exists in the standard library, an installed " +
			"package or the project. Gives its signatures, or the nearest real names. Use it before writing a call that you are unsure of.",
	}, {
		name: "query", title: "Query the code with SQL", handler: handle((*session).query), description: queryDescription(),
	}, {
		name: "search_code", title: "Search the code", handler: handle((*session).search),
		description: "Find the lines of the project's Python files that match a regular expression, each with the function or class around it.",
	}, {
		name: "explore_call_graph", title: "Find callers and callees", handler: handle((*session).callGraph),
		description: "List where a function, method or class is defined, what uses it and what it uses. Use it before renaming one or changing its signature.",
	}, {
		name: "index_project", alias: "index", title: "Choose the project", handler: handle((*session).index),
		description: "Make a folder the current project, and count its symbols. No other tool needs this first.",
	}, {
		name: "load_project_deps", alias: "deps", title: "List dependencies", handler: handle((*session).deps),
		description: "Make a folder the current project, and list the packages that it declares or imports, and whether each is installed.",
	}, {
		name: "load_package_apis", title: "List a package's names", handler: handle((*session).packageAPIs),
		description: "List the public names of a module or an installed package, read from its source. An absent one has none.",
	}, {
		name: "check_symbol", title: "Find a definition", handler: handle((*session).checkSymbol),
		description: "Say whether and where the project defines a qualified or short name.",
	}, {
		name: "find_dead_code", title: "Find dead code", handler: handle((*session).deadCode),
		description: "List the functions, classes, methods and variables that nothing alive uses.",
	}, {
		name: "find_similar_code", title: "Find similar functions", handler: handle((*session).similar),
		description: "List the pairs of functions that are nearly the same, best first.",
	}, {
		name: "explore_impact", title: "Find a change's reach", handler: handle((*session).impact),
		description: "List what depends on a symbol and what it depends on, to some depth.",
	}, {
		name: "affected_files", title: "Find affected files and tests", handler: handle((*session).affected),
		description: "List the files and tests that a git diff reaches.",
	}, {
		name: "get_project_stats", title: "Describe the project", handler: handle((*session).stats),
		description: "Give the current project's root and environment, and count its files, symbols and dependencies' names.",
	}}
}

// inProject holds the arguments of every question about a project.
type inProject struct {
	Root string `json:"root,omitempty" jsonschema:"The project's folder (default: that of the file last verified, else the server's)"`
	listing
}

// ask puts a question to a project as it is now.
func ask[Answer any](s *session, root string, question func(*engine.Snapshot) (*Answer, error)) (*Answer, error) {
	snapshot, err := s.snapshot(root)
	if err != nil {
		return nil, err
	}
	return question(snapshot)
}

// askAnywhere is ask for a question that has an answer outside any project too.
func askAnywhere[Answer any](s *session, root string, question func(*engine.Snapshot) (*Answer, error)) (*Answer, error) {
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

func queryDescription() string {
	var text strings.Builder
	text.WriteString("Run one read-only SQL statement (MySQL dialect, WITH RECURSIVE allowed) on the project's Python code as it is now. " +
		"SHOW FULL COLUMNS FROM t explains a table. Files are relative to the root; names such as qualname, source and target " +
		"read pkg.mod.Class.method. Example: SELECT source, file, line FROM edges WHERE target = 'app.db.save'. Tables:")
	for _, relation := range engine.BuiltinSchema() {
		if relation.Kind == "view" && relation.Name != "findings" || strings.HasPrefix(relation.Name, "_") {
			continue
		}
		// Clients cut a description at 2 KiB. The tables of code come first, so the rarer ones lose their columns.
		const roomForColumns = 1500
		if text.Len() > roomForColumns && relation.Kind != "view" {
			text.WriteString("\n" + relation.Name)
			continue
		}
		columns := make([]string, len(relation.Columns))
		for i, column := range relation.Columns {
			columns[i] = column.Name
		}
		fmt.Fprintf(&text, "\n%s(%s)", relation.Name, strings.Join(columns, ","))
	}
	return text.String()
}

type queryResult struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	Count   int      `json:"count"`
	Notices []string `json:"notices,omitempty"`
	omissions
}

func (s *session) query(ctx context.Context, in struct {
	SQL string `json:"sql"`
	inProject
}) (*queryResult, error) {
	found, err := ask(s, in.Root, func(p *engine.Snapshot) (*engine.Result, error) { return p.Query(ctx, in.SQL) })
	if err != nil {
		return nil, err
	}
	result := &queryResult{Columns: found.Columns, Count: len(found.Rows), Notices: found.Notices}
	result.Rows = append([][]any{}, found.Rows[:min(len(found.Rows), s.mostItems())]...)
	if left := result.Count - len(result.Rows); left > 0 {
		result.Omitted = map[string]int{"rows": left}
	}
	return result, nil
}

type searchResult struct {
	engine.Matches
	// LeftOut hides the engine's count, which is part of Omitted.
	LeftOut *int `json:"left_out,omitempty"`
	omissions
}

func (s *session) search(ctx context.Context, in struct {
	Pattern string `json:"pattern" jsonschema:"RE2 syntax, matched against each line"`
	Glob    string `json:"glob,omitempty" jsonschema:"Picks files as a line of .gitignore does"`
	inProject
}) (*searchResult, error) {
	found, err := ask(s, in.Root, func(p *engine.Snapshot) (*engine.Matches, error) {
		return p.Search(ctx, engine.SearchOptions{Pattern: in.Pattern, Glob: in.Glob, Limit: s.mostItems()})
	})
	if err != nil {
		return nil, err
	}
	result := &searchResult{Matches: *found}
	if result.Count += found.LeftOut; found.LeftOut > 0 {
		result.Omitted = map[string]int{"matches": found.LeftOut}
	}
	return result, nil
}

func (s *session) checkAPI(ctx context.Context, in struct {
	API string `json:"api_name" jsonschema:"A dotted name that begins with its module"`
	inProject
}) (*engine.APICheck, error) {
	return askAnywhere(s, in.Root, func(p *engine.Snapshot) (*engine.APICheck, error) { return p.CheckAPI(ctx, in.API) })
}

func (s *session) packageAPIs(ctx context.Context, in struct {
	Package string `json:"package_name"`
	inProject
}) (*engine.PackageAPIs, error) {
	return askAnywhere(s, in.Root, func(p *engine.Snapshot) (*engine.PackageAPIs, error) { return p.LoadPackage(ctx, in.Package) })
}

type aboutSymbol struct {
	Symbol string `json:"symbol_name" jsonschema:"pkg.mod.Class.method, or its end"`
	inProject
}

func (s *session) checkSymbol(ctx context.Context, in struct {
	aboutSymbol
	File string `json:"file_path,omitempty" jsonschema:"Read the name as this file sees it"`
}) (*engine.SymbolCheck, error) {
	file := in.File
	// Otherwise the engine takes it from the project's root.
	if _, err := os.Stat(from(s.base(), file)); err == nil && file != "" && in.Root == "" {
		file = from(s.base(), file)
	}
	check, err := ask(s, in.Root, func(p *engine.Snapshot) (*engine.SymbolCheck, error) { return p.CheckSymbol(ctx, in.Symbol, file) })
	if err == nil {
		check.File = in.File
	}
	return check, err
}

func (s *session) callGraph(ctx context.Context, in aboutSymbol) (*engine.CallGraph, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.CallGraph, error) {
		return p.CallGraph(ctx, in.Symbol, engine.GraphOptions{})
	})
}

func (s *session) impact(ctx context.Context, in struct {
	aboutSymbol
	Depth int `json:"max_depth,omitempty" jsonschema:"Default 3"`
}) (*engine.Impact, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.Impact, error) {
		return p.Impact(ctx, in.Symbol, engine.GraphOptions{Depth: in.Depth})
	})
}

func (s *session) affected(ctx context.Context, in struct {
	Base  string `json:"base,omitempty" jsonschema:"A git revision (default HEAD)"`
	Head  string `json:"head,omitempty" jsonschema:"A git revision (default: the work tree)"`
	Depth int    `json:"max_depth,omitempty" jsonschema:"Default 4"`
	inProject
}) (*engine.Affected, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.Affected, error) {
		return p.Affected(ctx, engine.AffectedOptions{Base: in.Base, Head: in.Head, GraphOptions: engine.GraphOptions{Depth: in.Depth}})
	})
}

func (s *session) deadCode(ctx context.Context, in struct {
	Entrypoints  []string `json:"entrypoints,omitempty" jsonschema:"Names that are used from outside"`
	Ignore       []string `json:"ignore_patterns,omitempty" jsonschema:"Regular expressions for paths not to report on"`
	IncludeTests *bool    `json:"include_tests,omitempty" jsonschema:"Default true"`
	inProject
}) (*engine.DeadCode, error) {
	opts := engine.DeadCodeOptions{Entrypoints: in.Entrypoints, Ignore: in.Ignore, NoTests: in.IncludeTests != nil && !*in.IncludeTests}
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.DeadCode, error) { return p.DeadCode(ctx, opts) })
}

func (s *session) similar(ctx context.Context, in struct {
	Threshold *float64 `json:"threshold,omitempty" jsonschema:"The least similarity, up to 1 (default 0.85)"`
	inProject
}) (*engine.SimilarPairs, error) {
	opts := engine.SimilarOptions{Threshold: engine.DefaultThreshold, Limit: s.mostItems()}
	if in.Threshold != nil {
		opts.Threshold = *in.Threshold
	}
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.SimilarPairs, error) { return p.Similar(ctx, opts) })
}

type indexResult struct {
	Symbols int    `json:"symbols_indexed"`
	Root    string `json:"root"`
	// Cached says that the server already held the project, and Watching that it will see each change.
	Cached   bool `json:"cached"`
	Watching bool `json:"watching"`
}

func (s *session) index(ctx context.Context, in struct {
	Root  string `json:"root_path"`
	Force bool   `json:"force_rebuild,omitempty" jsonschema:"Not needed: answers are never stale"`
	Watch bool   `json:"watch,omitempty" jsonschema:"Not needed: answers are never stale"`
}) (*indexResult, error) {
	root, err := s.root(in.Root)
	if err != nil {
		return nil, err
	}
	cached := s.holds(root)
	return ask(s, root, func(p *engine.Snapshot) (*indexResult, error) {
		s.enter(root, true)
		symbols, err := p.CountSymbols(ctx)
		return &indexResult{symbols, root, cached, s.serving}, err
	})
}

func (s *session) deps(ctx context.Context, in struct {
	Root string `json:"root_path"`
	listing
}) (*engine.Dependencies, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*engine.Dependencies, error) {
		s.enter(p.Root(), true)
		return p.Deps(ctx)
	})
}

type statsResult struct {
	Symbols        int  `json:"symbols"`
	DependencyAPIs int  `json:"dependency_apis"`
	Indexed        bool `json:"indexed"`
	engine.Statistics
}

func (s *session) stats(ctx context.Context, in inProject) (*statsResult, error) {
	return ask(s, in.Root, func(p *engine.Snapshot) (*statsResult, error) {
		opts := s.Options
		opts.Root = p.Root()
		stats, statsErr := engine.Stats(opts)
		symbols, symbolsErr := p.CountSymbols(ctx)
		deps, depsErr := p.Deps(ctx)
		if err := errors.Join(statsErr, symbolsErr, depsErr); err != nil {
			return nil, err
		}
		return &statsResult{symbols, deps.TotalAPIs, true, *stats}, nil
	})
}
