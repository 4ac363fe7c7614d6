package questions

import (
	"cmp"
	"context"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/queries"
)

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
	Matches []Match
	// LeftOut counts the matching lines past the limit.
	LeftOut     int
	NotSearched []Skipped
	// NoFile says that the glob matches none of the project's Python files.
	NoFile bool
}

// Match is a line that matches.
type Match struct {
	File string
	Line int
	// Match is the first part of Text that matches.
	Match string
	Text  string
	// Symbol is the function or class around the line, or nil.
	Symbol *string
}

// Skipped is a file that could not be searched.
type Skipped struct{ File, Reason string }

// Question asks for the matching lines.
func (o SearchOptions) Question() (Question, error) {
	if _, err := sqldb.CompileRegex(o.Pattern); err != nil {
		return Question{}, err
	}
	if _, err := sqldb.CompileGlob(o.Glob); err != nil {
		return Question{}, err
	}
	limit, err := checkLimit(o.Limit)
	return Question{"search", queries.Arguments{"pattern": o.Pattern, "glob": cmp.Or(o.Glob, "*"), "limit": limit}}, err
}

// Search returns the source lines that match a regular expression, by file and line.
func Search(ctx context.Context, s *workspace.Snapshot, opts SearchOptions) (*Matches, error) {
	q, err := opts.Question()
	if err != nil {
		return nil, err
	}
	rows, err := Ask[Match](ctx, s, q)
	if err != nil {
		return nil, err
	}
	found := &Matches{Matches: rows}
	if len(rows) == q.Arguments["limit"] {
		counts, err := Ask[map[string]int](ctx, s, Question{"search_count", q.Arguments})
		if err != nil {
			return nil, err
		}
		found.LeftOut = counts[0]["total"] - len(rows)
	}
	if len(rows) == 0 && opts.Glob != "" {
		files, err := Ask[struct{}](ctx, s, Question{"search_files", q.Arguments})
		if err != nil {
			return nil, err
		}
		found.NoFile = len(files) == 0
	}
	if found.NotSearched, err = Ask[Skipped](ctx, s, Question{"search_skipped", q.Arguments}); err != nil {
		return nil, err
	}
	return found, nil
}
