package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/queries"
)

// Limits on the matches of Search and the pairs of Similar.
const (
	DefaultLimit = 1000
	MaxLimit     = 100_000
)

func checkLimit(limit int) (int, error) {
	if limit < 0 || limit > MaxLimit {
		return 0, fmt.Errorf("the limit must be from 1 to %d; got %d", MaxLimit, limit)
	}
	return cmp.Or(limit, DefaultLimit), nil
}

// SearchOptions says what to search for.
type SearchOptions struct {
	// Pattern is a regular expression in RE2's syntax, matched against each line.
	Pattern string
	// Glob picks files as a line of .gitignore does; "" is every Python file.
	Glob string
	// Limit is the most matches to return; 0 is DefaultLimit.
	Limit int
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
	// Engine is always "regex".
	Engine string `json:"engine"`
}

// Match is a line that matches.
type Match struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Match is the first part of Text that matches.
	Match string `json:"match"`
	Text  string `json:"text"`
	// Symbol is the function or class around the line, or nil.
	Symbol *string `json:"symbol"`
}

func (o SearchOptions) arguments() (queries.Arguments, error) {
	if _, err := sqldb.CompileRegex(o.Pattern); err != nil {
		return nil, err
	}
	if _, err := sqldb.CompileGlob(o.Glob); err != nil {
		return nil, err
	}
	limit, err := checkLimit(o.Limit)
	return queries.Arguments{"pattern": o.Pattern, "glob": cmp.Or(o.Glob, "*"), "limit": limit}, err
}

// SearchSQL returns the query of Search.
func (s *Snapshot) SearchSQL(opts SearchOptions) (string, error) {
	arguments, err := opts.arguments()
	if err != nil {
		return "", err
	}
	return queries.Question("search", arguments)
}

// Search returns the source lines that match a regular expression, by file and line.
func (s *Snapshot) Search(ctx context.Context, opts SearchOptions) (*Matches, error) {
	arguments, err := opts.arguments()
	if err != nil {
		return nil, err
	}
	rows, err := ask[Match](ctx, s, "search", arguments)
	if err != nil {
		return nil, err
	}
	found := &Matches{Pattern: opts.Pattern, Matches: rows, Count: len(rows), Engine: "regex"}
	if len(rows) == arguments["limit"] {
		counts, err := ask[map[string]int](ctx, s, "search_count", arguments)
		if err != nil {
			return nil, err
		}
		found.LeftOut = counts[0]["total"] - len(rows)
	}
	if len(rows) == 0 && opts.Glob != "" {
		files, err := ask[struct{}](ctx, s, "search_files", arguments)
		if err != nil {
			return nil, err
		}
		found.NoFile = len(files) == 0
	}
	if found.NotSearched, err = ask[NotChecked](ctx, s, "search_skipped", arguments); err != nil {
		return nil, err
	}
	return found, nil
}
