package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/questions"
)

// Limits on the matches of Search and the pairs of Similar.
const (
	DefaultLimit = questions.DefaultLimit
	MaxLimit     = questions.MaxLimit
)

// SearchOptions says what to search for.
type SearchOptions struct {
	// Pattern is a regular expression in RE2's syntax, matched against each line.
	Pattern string
	// Glob picks files as a line of .gitignore does; "" is every Python file.
	Glob string
	// Limit is the most matches to return; 0 is DefaultLimit.
	Limit int
	// Syntax makes Pattern a tree-sitter query. Each node that it captures is one Match.
	Syntax bool
}

// Matches is the answer of Search.
type Matches struct {
	Pattern string  `json:"pattern"`
	Matches []Match `json:"matches"`
	Count   int     `json:"count"`
	// LeftOut counts the matching lines past the limit.
	LeftOut     int          `json:"left_out"`
	NotSearched []NotChecked `json:"not_searched"`
	// NoFile says that the glob matches none of the project's Python files.
	NoFile bool `json:"no_file,omitempty"`
	// Engine is "regex" or "tree-sitter".
	Engine string `json:"engine"`
}

// Match is a line that matches.
type Match struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Match is the first part of Text that matches, or the whole of a captured node.
	Match string `json:"match"`
	Text  string `json:"text"`
	// Symbol is the function or class around the line, or nil.
	Symbol *string `json:"symbol"`
	InCell
	Captured
}

// Captured has the other columns of syntax_matches. It is zero for a regular expression.
type Captured struct {
	Col     int    `json:"col,omitempty"`
	EndLine int    `json:"end_line,omitempty"`
	EndCol  int    `json:"end_col,omitempty"`
	MatchID int    `json:"match_id,omitempty"`
	Capture string `json:"capture,omitempty"`
}

// SearchSQL returns the query of Search.
func (s *Snapshot) SearchSQL(opts SearchOptions) (string, error) {
	return sqlOf(questions.SearchOptions(opts).Question())
}

// Search returns the source lines that match a regular expression, or what a syntax query captures, by file and line.
func (s *Snapshot) Search(ctx context.Context, opts SearchOptions) (*Matches, error) {
	found, err := questions.Search(ctx, s.internal(), questions.SearchOptions(opts))
	if err != nil {
		return nil, err
	}
	engine := "regex"
	if opts.Syntax {
		engine = "tree-sitter"
	}
	return &Matches{
		Pattern: opts.Pattern, Count: len(found.Matches), LeftOut: found.LeftOut, NoFile: found.NoFile, Engine: engine,
		Matches: convert(found.Matches, func(m questions.Match) Match {
			return Match{m.File, m.Line, m.Match, m.Text, m.Symbol, s.InCell(m.File, m.Line), Captured(m.Captured)}
		}),
		NotSearched: convert(found.NotSearched, func(file questions.Skipped) NotChecked { return NotChecked(file) }),
	}, nil
}
