package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/hc/hc/queries"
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

// MarshalJSON writes [file, line, kind].
func (l DeadLocation) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{l.File, l.Line, l.Kind})
}

// DeadCodeSQL returns the query that DeadCode runs.
func DeadCodeSQL(opts DeadCodeOptions) (string, error) {
	for _, pattern := range opts.Ignore {
		if _, err := regexp.Compile(pattern); err != nil {
			return "", fmt.Errorf("invalid pattern of paths to ignore: %w", err)
		}
	}
	return queries.DeadCode(opts.dottedEntrypoints(), opts.Ignore, !opts.NoTests)
}

func (o DeadCodeOptions) dottedEntrypoints() []string {
	names := make([]string, len(o.Entrypoints))
	for i, name := range o.Entrypoints {
		names[i] = dotted(name)
	}
	return names
}

func (s *Snapshot) unmatchedEntrypoints(ctx context.Context, opts DeadCodeOptions) ([]string, error) {
	if len(opts.Entrypoints) == 0 {
		return nil, nil
	}
	type entrypoint struct{ Name string }
	matched, err := ask[entrypoint](ctx, s, "dead_code_entrypoints", queries.Arguments{"entrypoints": opts.dottedEntrypoints()})
	return slices.DeleteFunc(slices.Clone(opts.Entrypoints), func(name string) bool {
		return slices.Contains(matched, entrypoint{dotted(name)})
	}), err
}

// DeadCode finds the definitions that nothing alive uses.
func (s *Snapshot) DeadCode(ctx context.Context, opts DeadCodeOptions) (*DeadCode, error) {
	text, err := DeadCodeSQL(opts)
	if err != nil {
		return nil, err
	}
	rows, err := askSQL[struct {
		DeadLocation
		Symbol     string
		Lines      int      `json:"line_count"`
		UsedOnlyBy []string `json:"used_only_by"`
	}](ctx, s, "dead_code", text)
	if err != nil {
		return nil, err
	}
	dead := &DeadCode{Symbols: []DeadSymbol{}}
	for i, row := range rows {
		if i == 0 || row.Symbol != rows[i-1].Symbol || row.File != rows[i-1].File {
			dead.Symbols = append(dead.Symbols, DeadSymbol{Symbol: row.Symbol, Lines: row.Lines, UsedOnlyBy: row.UsedOnlyBy})
			dead.Count++
		}
		last := &dead.Symbols[dead.Count-1]
		last.Locations = append(last.Locations, row.DeadLocation)
	}
	if dead.UnmatchedEntrypoints, err = s.unmatchedEntrypoints(ctx, opts); err != nil {
		return nil, err
	}
	return dead, nil
}
