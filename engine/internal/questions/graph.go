package questions

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/hc/hc/engine/internal/workspace"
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

// Walk is a walk from one symbol, with its name resolved and its options complete.
type Walk struct {
	Symbol string
	GraphOptions
}

// WalkFrom takes a qualified name, or the end of only one; otherwise the error is a *SymbolError.
func WalkFrom(ctx context.Context, s *workspace.Snapshot, name string, opts GraphOptions) (w Walk, err error) {
	if w.GraphOptions, err = opts.complete(DefaultImpactDepth); err == nil {
		w.Symbol, err = findSymbol(ctx, s, name)
	}
	return w, err
}

func (w Walk) arguments() queries.Arguments {
	// "/" is the character after ".".
	return queries.Arguments{"symbol": w.Symbol, "start": w.Symbol + ".", "end": w.Symbol + "/", "depth": w.Depth, "name_matches": w.NameMatches}
}

// NeighboursQuestion asks for the symbol's definitions, callers and callees.
func (w Walk) NeighboursQuestion() Question { return Question{"call_graph", w.arguments()} }

// ImpactQuestion asks for its dependents and dependencies.
func (w Walk) ImpactQuestion() Question { return Question{"impact", w.arguments()} }

// Neighbour is a row of NeighboursQuestion.
type Neighbour struct {
	Role      string `json:"role"`
	Symbol    string `json:"symbol"`
	Kind      string `json:"kind"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Member    string `json:"member"`
	ByName    bool   `json:"by_name"`
	DefinedAs string `json:"defined_as"`
}

// Neighbours returns the symbol's neighbours, and its impact, which it finds at the same time.
func (w Walk) Neighbours(ctx context.Context, s *workspace.Snapshot) ([]Neighbour, *Impact, error) {
	var impact *Impact
	var impactErr error
	var counting sync.WaitGroup
	counting.Go(func() { impact, impactErr = w.Impact(ctx, s) })
	rows, err := Ask[Neighbour](ctx, s, w.NeighboursQuestion())
	counting.Wait()
	return rows, impact, cmp.Or(err, impactErr)
}

// Impact is what a symbol is joined to, in either direction.
type Impact struct {
	// Symbols holds the symbol with its members, its dependents and its dependencies, and Files their files.
	Symbols, Files           []string
	Dependents, Dependencies []Reached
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

// Impact returns the symbol's dependents and dependencies.
func (w Walk) Impact(ctx context.Context, s *workspace.Snapshot) (*Impact, error) {
	rows, err := Ask[struct {
		Role string `json:"role"`
		Reached
	}](ctx, s, w.ImpactQuestion())
	if err != nil {
		return nil, err
	}
	impact := &Impact{Dependents: []Reached{}, Dependencies: []Reached{}}
	symbols, files := []string{w.Symbol}, []string{}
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
	impact.Symbols, impact.Files = sortedSet(symbols), sortedSet(files)
	return impact, nil
}
