package engine

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/hc/hc/engine/internal/questions"
)

// DeadCodeOptions varies the dead_code view. The zero value gives the view itself.
type DeadCodeOptions struct {
	// Entrypoints name what is used from outside: main, Class.method, pkg.mod.main, pkg.mod:main or a module.
	Entrypoints []string
	// Ignore holds regular expressions for the paths in which nothing is reported.
	Ignore []string
	// NoTests leaves the tests out: they are not reported, and keep nothing alive.
	NoTests bool
}

// DeadCode is what nothing alive uses, in order of file and line.
type DeadCode struct {
	Symbols []DeadSymbol `json:"dead_symbols"`
	Count   int          `json:"count"`
	// UnmatchedEntrypoints holds the entry points that name nothing, and so kept nothing alive.
	UnmatchedEntrypoints []string `json:"unmatched_entrypoints,omitempty"`
}

// DeadSymbol is one dead function, class, method or variable.
type DeadSymbol struct {
	Symbol    string         `json:"symbol"`
	Locations []DeadLocation `json:"locations"`
	// Lines is its size.
	Lines int `json:"lines"`
	// UsedOnlyBy names the first of its users, which are dead too, or tests that were left out.
	UsedOnlyBy []string `json:"used_only_by,omitempty"`
}

// DeadLocation is one place that defines a dead symbol. File is relative to the project's root.
type DeadLocation struct {
	File string
	Line int
	Kind string
}

// MarshalJSON writes [file, line, kind]. It leaves the escaping of <, > and & to the caller's encoder.
func (l DeadLocation) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode([]any{l.File, l.Line, l.Kind})
	return bytes.TrimSpace(text.Bytes()), err
}

// DeadCodeSQL returns the query that DeadCode runs.
func DeadCodeSQL(opts DeadCodeOptions) (string, error) {
	return questions.DeadCodeSQL(questions.DeadCodeOptions(opts))
}

// DeadCode finds the definitions that nothing alive uses.
func (s *Snapshot) DeadCode(ctx context.Context, opts DeadCodeOptions) (*DeadCode, error) {
	symbols, err := questions.DeadCode(ctx, s.internal(), questions.DeadCodeOptions(opts))
	if err != nil {
		return nil, err
	}
	unmatched, err := questions.UnmatchedEntrypoints(ctx, s.internal(), questions.DeadCodeOptions(opts))
	if err != nil {
		return nil, err
	}
	dead := &DeadCode{Symbols: []DeadSymbol{}, Count: len(symbols), UnmatchedEntrypoints: unmatched}
	for _, d := range symbols {
		locations := convert(d.Locations, func(l questions.DeadLocation) DeadLocation { return DeadLocation(l) })
		dead.Symbols = append(dead.Symbols, DeadSymbol{d.Symbol, locations, d.Lines, d.UsedOnlyBy})
	}
	return dead, nil
}
