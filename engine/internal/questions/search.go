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
	// Syntax makes Pattern a tree-sitter query.
	Syntax bool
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
	Captured
}

// Captured is what a syntax query adds to a match.
type Captured struct {
	Col     int
	EndLine int `json:"end_line"`
	EndCol  int `json:"end_col"`
	MatchID int `json:"match_id"`
	Capture string
}

// Skipped is a file that could not be searched.
type Skipped struct{ File, Reason string }

// Question asks for the matching lines.
func (o SearchOptions) Question() (Question, error) {
	name := "search"
	if o.Syntax {
		name = "search_syntax"
	} else if _, err := sqldb.CompileRegex(o.Pattern); err != nil {
		return Question{}, err
	}
	if _, err := sqldb.CompileGlob(o.Glob); err != nil {
		return Question{}, err
	}
	limit, err := checkLimit(o.Limit)
	return Question{name, queries.Arguments{"pattern": o.Pattern, "glob": cmp.Or(o.Glob, "*"), "limit": limit}}, err
}

// Search returns the source lines that match a regular expression, or what a syntax query captures, by file and line.
func Search(ctx context.Context, s *workspace.Snapshot, opts SearchOptions) (*Matches, error) {
	q, err := opts.Question()
	if err != nil {
		return nil, err
	}
	search := searchLines
	if opts.Syntax {
		search = searchSyntax
	}
	found, err := search(ctx, s, q)
	if err != nil {
		return nil, err
	}
	if len(found.Matches) == 0 && opts.Glob != "" {
		files, err := Ask[struct{}](ctx, s, Question{"search_files", q.Arguments})
		if err != nil {
			return nil, err
		}
		found.NoFile = len(files) == 0
	}
	return found, nil
}

func searchLines(ctx context.Context, s *workspace.Snapshot, q Question) (*Matches, error) {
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
	found.NotSearched, err = Ask[Skipped](ctx, s, Question{"search_skipped", q.Arguments})
	return found, err
}

// searchSyntax asks only once, since each statement parses the files again.
func searchSyntax(ctx context.Context, s *workspace.Snapshot, q Question) (*Matches, error) {
	text, err := q.SQL()
	if err != nil {
		return nil, err
	}
	result, err := s.Run(ctx, text)
	if err != nil {
		return nil, err
	}
	rows, err := decode[struct {
		Match
		Total int
	}](q.Name, result)
	if err != nil {
		return nil, err
	}
	found := &Matches{}
	for _, row := range rows {
		found.Matches, found.LeftOut = append(found.Matches, row.Match), row.Total-len(rows)
	}
	picks, err := sqldb.CompileGlob(q.Arguments["glob"].(string))
	for _, file := range result.Unread {
		if err == nil && picks.Matches(file.File) {
			found.NotSearched = append(found.NotSearched, Skipped(file))
		}
	}
	return found, err
}
