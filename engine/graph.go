package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/hc/hc/engine/internal/questions"
)

// Depths of graph questions.
const (
	DefaultImpactDepth   = questions.DefaultImpactDepth
	DefaultAffectedDepth = questions.DefaultAffectedDepth
	// MaxDepth bounds the work, which grows with the depth where edges form cycles.
	MaxDepth = questions.MaxDepth
)

// GraphOptions says which edges a question follows, and how far.
type GraphOptions struct {
	// Depth is from 1, for direct neighbours, to MaxDepth; 0 is the question's default.
	Depth int
	// NameMatches also follows the edges that rest on a name alone.
	NameMatches bool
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
	InCell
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
	InCell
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
	InCell
}

// SymbolError says that a name means no symbol, or several.
type SymbolError struct {
	Name      string
	Ambiguous bool
	// Candidates holds what an ambiguous name may mean, or the symbols near to an unknown one.
	Candidates []string
}

func (e *SymbolError) Error() string { return (*questions.SymbolError)(e).Error() }

func (s *Snapshot) walkFrom(ctx context.Context, symbol string, opts GraphOptions) (questions.Walk, error) {
	walk, err := questions.WalkFrom(ctx, s.internal(), symbol, questions.GraphOptions(opts))
	if unresolved, ok := errors.AsType[*questions.SymbolError](err); ok {
		err = (*SymbolError)(unresolved)
	}
	return walk, err
}

// CallGraphSQL returns the query that gives CallGraph its definitions, callers and callees.
func (s *Snapshot) CallGraphSQL(ctx context.Context, symbol string, opts GraphOptions) (string, error) {
	walk, err := s.walkFrom(ctx, symbol, opts)
	return sqlOf(walk.NeighboursQuestion(), err)
}

// ImpactSQL returns the query behind Impact.
func (s *Snapshot) ImpactSQL(ctx context.Context, symbol string, opts GraphOptions) (string, error) {
	walk, err := s.walkFrom(ctx, symbol, opts)
	return sqlOf(walk.ImpactQuestion(), err)
}

// CallGraph returns what uses a symbol and what it uses. The symbol is a qualified name, or the end
// of only one; otherwise the error is a *SymbolError. The depth is that of the impact's counts.
func (s *Snapshot) CallGraph(ctx context.Context, symbol string, opts GraphOptions) (*CallGraph, error) {
	walk, err := s.walkFrom(ctx, symbol, opts)
	if err != nil {
		return nil, err
	}
	rows, impact, err := walk.Neighbours(ctx, s.internal())
	if err != nil {
		return nil, err
	}
	graph := &CallGraph{Symbol: walk.Symbol, Definitions: []Definition{}, Callers: []Caller{}, Callees: []Callee{}, Impact: countsOf(walk, impact)}
	for _, row := range rows {
		switch row.Role {
		case "definition":
			graph.Definitions = append(graph.Definitions, Definition{row.File, row.Line, row.Kind, s.InCell(row.File, row.Line)})
		case "caller":
			graph.Callers = append(graph.Callers, Caller{row.Symbol, row.File, row.Line, row.Kind, row.Member, row.ByName, s.InCell(row.File, row.Line)})
		default:
			graph.addCallee(row, s.InCell(row.File, row.Line))
		}
	}
	return graph, nil
}

// addCallee takes rows in the order of their symbols.
func (g *CallGraph) addCallee(row questions.Neighbour, cell InCell) {
	if len(g.Callees) == 0 || g.Callees[len(g.Callees)-1].Callee != row.Symbol {
		g.Callees = append(g.Callees, Callee{Callee: row.Symbol, Defined: []Definition{}, ByName: true})
	}
	callee := &g.Callees[len(g.Callees)-1]
	if place := (Definition{row.File, row.Line, row.DefinedAs, cell}); row.File != "" && !slices.Contains(callee.Defined, place) {
		callee.Defined = append(callee.Defined, place)
	}
	if !slices.Contains(callee.Kinds, row.Kind) {
		callee.Kinds = append(callee.Kinds, row.Kind)
	}
	callee.ByName = callee.ByName && row.ByName
}

// Impact returns a symbol's dependents and dependencies. It takes the symbol as CallGraph does.
func (s *Snapshot) Impact(ctx context.Context, symbol string, opts GraphOptions) (*Impact, error) {
	walk, err := s.walkFrom(ctx, symbol, opts)
	if err != nil {
		return nil, err
	}
	impact, err := walk.Impact(ctx, s.internal())
	if err != nil {
		return nil, err
	}
	reached := func(r questions.Reached) Reached {
		return Reached{r.Symbol, r.File, r.Line, r.Depth, r.Via, r.ByName, s.InCell(r.File, r.Line)}
	}
	return &Impact{
		Symbol: walk.Symbol, MaxDepth: walk.Depth, ImpactedSymbols: impact.Symbols, ImpactedFiles: impact.Files, Counts: countsOf(walk, impact),
		Dependents: convert(impact.Dependents, reached), Dependencies: convert(impact.Dependencies, reached),
	}, nil
}

func countsOf(walk questions.Walk, impact *questions.Impact) ImpactCounts {
	return ImpactCounts{len(impact.Symbols), len(impact.Files), walk.Depth}
}
