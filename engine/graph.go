package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hc/hc/queries"
)

// Depths of graph questions.
const (
	DefaultImpactDepth   = 3
	DefaultAffectedDepth = 4
	// MaxDepth bounds the work, which grows with the depth where edges form cycles.
	MaxDepth = 50
)

// GraphOptions says which edges a question follows, and how far.
type GraphOptions struct {
	// Depth is from 1, for direct neighbours, to MaxDepth; 0 is the question's default.
	Depth int
	// NameMatches also follows the edges that rest on a name alone.
	NameMatches bool
}

func (o GraphOptions) complete(depth int) (GraphOptions, error) {
	if o.Depth < 0 || o.Depth > MaxDepth {
		return o, fmt.Errorf("depth must be from 1 to %d; got %d", MaxDepth, o.Depth)
	}
	if o.Depth == 0 {
		o.Depth = depth
	}
	return o, nil
}

// CallGraph is a symbol's direct neighbours.
type CallGraph struct {
	Symbol      string       `json:"symbol"`
	Definitions []Definition `json:"definitions"`
	Callers     []Caller     `json:"callers"`
	Callees     []Callee     `json:"callees"`
	Impact      ImpactCounts `json:"impact"`
}

// Definition is where the project defines a symbol.
type Definition struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Kind is module, class, function or variable.
	Kind string `json:"kind"`
}

// Caller is one use of a symbol.
type Caller struct {
	Caller string `json:"caller"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	// Kind is that of the edge.
	Kind string `json:"kind"`
	// Target is the symbol, or the member of it that is used.
	Target string `json:"target"`
	ByName bool   `json:"by_name"`
}

// Callee is something that a symbol uses.
type Callee struct {
	Callee string `json:"callee"`
	// Defined is empty for what is outside the project.
	Defined []Definition `json:"defined"`
	// Kinds holds those of the edges that lead to it.
	Kinds []string `json:"kinds"`
	// ByName is set when every one of them rests on a name alone.
	ByName bool `json:"by_name"`
}

// Impact is what a symbol is joined to, in either direction.
type Impact struct {
	Symbol   string `json:"symbol"`
	MaxDepth int    `json:"max_depth"`
	// ImpactedSymbols holds the symbol with its members, its dependents and its dependencies.
	ImpactedSymbols []string     `json:"impacted_symbols"`
	ImpactedFiles   []string     `json:"impacted_files"`
	Counts          ImpactCounts `json:"counts"`
	// Dependents use the symbol, and so may break when it changes. Dependencies are used by it.
	Dependents   []Reached `json:"dependents"`
	Dependencies []Reached `json:"dependencies"`
}

// ImpactCounts sums up an Impact.
type ImpactCounts struct {
	Symbols int `json:"symbols"`
	Files   int `json:"files"`
	Depth   int `json:"depth"`
}

// Reached is a symbol that a walk has come to.
type Reached struct {
	Symbol string `json:"symbol"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Depth  int    `json:"depth"`
	// Via is the symbol before it on a shortest way, and ByName says that the edge between them rests on a name alone.
	Via    string `json:"via"`
	ByName bool   `json:"by_name"`
}

// symbolQuestion is a question about one symbol, with its name resolved and its options complete.
type symbolQuestion struct {
	symbol string
	GraphOptions
}

func (s *Snapshot) symbolQuestion(ctx context.Context, name string, opts GraphOptions) (q symbolQuestion, err error) {
	if q.GraphOptions, err = opts.complete(DefaultImpactDepth); err == nil {
		q.symbol, err = s.findSymbol(ctx, name)
	}
	return q, err
}

func (q symbolQuestion) arguments() queries.Arguments {
	// "/" is the character after ".".
	return queries.Arguments{"symbol": q.symbol, "start": q.symbol + ".", "end": q.symbol + "/", "depth": q.Depth, "name_matches": q.NameMatches}
}

func (s *Snapshot) symbolSQL(ctx context.Context, question, name string, opts GraphOptions) (string, error) {
	q, err := s.symbolQuestion(ctx, name, opts)
	if err != nil {
		return "", err
	}
	return queries.Question(question, q.arguments())
}

// CallGraphSQL returns the query that gives CallGraph its definitions, callers and callees.
func (s *Snapshot) CallGraphSQL(ctx context.Context, symbol string, opts GraphOptions) (string, error) {
	return s.symbolSQL(ctx, "call_graph", symbol, opts)
}

// ImpactSQL returns the query behind Impact.
func (s *Snapshot) ImpactSQL(ctx context.Context, symbol string, opts GraphOptions) (string, error) {
	return s.symbolSQL(ctx, "impact", symbol, opts)
}

type callGraphRow struct {
	Role      string `json:"role"`
	Symbol    string `json:"symbol"`
	Kind      string `json:"kind"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Member    string `json:"member"`
	ByName    bool   `json:"by_name"`
	DefinedAs string `json:"defined_as"`
}

// CallGraph returns what uses a symbol and what it uses. The symbol is a qualified name, or the end
// of only one; otherwise the error is a *SymbolError. The depth is that of the impact's counts.
func (s *Snapshot) CallGraph(ctx context.Context, symbol string, opts GraphOptions) (*CallGraph, error) {
	q, err := s.symbolQuestion(ctx, symbol, opts)
	if err != nil {
		return nil, err
	}
	var impact *Impact
	var impactErr error
	var counting sync.WaitGroup
	counting.Go(func() { impact, impactErr = s.impact(ctx, q) })
	rows, err := ask[callGraphRow](ctx, s, "call_graph", q.arguments())
	if counting.Wait(); err != nil || impactErr != nil {
		return nil, cmp.Or(err, impactErr)
	}
	graph := &CallGraph{Symbol: q.symbol, Definitions: []Definition{}, Callers: []Caller{}, Callees: []Callee{}, Impact: impact.Counts}
	for _, row := range rows {
		switch row.Role {
		case "definition":
			graph.Definitions = append(graph.Definitions, Definition{row.File, row.Line, row.Kind})
		case "caller":
			graph.Callers = append(graph.Callers, Caller{row.Symbol, row.File, row.Line, row.Kind, row.Member, row.ByName})
		default:
			graph.addCallee(row)
		}
	}
	return graph, nil
}

// addCallee takes rows in the order of their symbols.
func (g *CallGraph) addCallee(row callGraphRow) {
	if len(g.Callees) == 0 || g.Callees[len(g.Callees)-1].Callee != row.Symbol {
		g.Callees = append(g.Callees, Callee{Callee: row.Symbol, Defined: []Definition{}, ByName: true})
	}
	callee := &g.Callees[len(g.Callees)-1]
	if place := (Definition{row.File, row.Line, row.DefinedAs}); row.File != "" && !slices.Contains(callee.Defined, place) {
		callee.Defined = append(callee.Defined, place)
	}
	if !slices.Contains(callee.Kinds, row.Kind) {
		callee.Kinds = append(callee.Kinds, row.Kind)
	}
	callee.ByName = callee.ByName && row.ByName
}

// Impact returns a symbol's dependents and dependencies. It takes the symbol as CallGraph does.
func (s *Snapshot) Impact(ctx context.Context, symbol string, opts GraphOptions) (*Impact, error) {
	q, err := s.symbolQuestion(ctx, symbol, opts)
	if err != nil {
		return nil, err
	}
	return s.impact(ctx, q)
}

func (s *Snapshot) impact(ctx context.Context, q symbolQuestion) (*Impact, error) {
	rows, err := ask[struct {
		Role string `json:"role"`
		Reached
	}](ctx, s, "impact", q.arguments())
	if err != nil {
		return nil, err
	}
	impact := &Impact{Symbol: q.symbol, MaxDepth: q.Depth, Dependents: []Reached{}, Dependencies: []Reached{}}
	symbols, files := []string{q.symbol}, []string{}
	for i, row := range rows {
		if symbols = append(symbols, row.Symbol); row.File != "" {
			files = append(files, row.File)
		}
		switch {
		case i > 0 && rows[i-1].Role == row.Role && rows[i-1].Symbol == row.Symbol:
			// It is defined more than once.
		case row.Role == "dependent":
			impact.Dependents = append(impact.Dependents, row.Reached)
		case row.Role == "dependency":
			impact.Dependencies = append(impact.Dependencies, row.Reached)
		}
	}
	impact.ImpactedSymbols, impact.ImpactedFiles = sortedSet(symbols), sortedSet(files)
	impact.Counts = ImpactCounts{len(impact.ImpactedSymbols), len(impact.ImpactedFiles), q.Depth}
	return impact, nil
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}
