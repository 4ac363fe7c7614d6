package schema

import "context"

// SyntaxMatch is a row of syntax_matches.
type SyntaxMatch struct {
	File    string `col:"file,index" doc:"File that holds the captured node."`
	Line    int    `col:"line,index" doc:"Line of its first character."`
	Col     int    `col:"col,index" doc:"Column of its first character."`
	EndLine int    `col:"end_line" doc:"Line on which it ends."`
	EndCol  int    `col:"end_col" doc:"Column just past its last character."`
	MatchID int    `col:"match_id,index" doc:"Shared by the captures of one match, and by no other in the project."`
	Capture string `col:"capture" doc:"The capture's name, without the @."`
	Text    string `col:"text" doc:"The node's source."`
}

// SyntaxMatches runs a tree-sitter query on the project's files.
var SyntaxMatches = &Function{Declare[SyntaxMatch]("syntax_matches", "One row for each capture of each match of a tree-sitter query."), []string{"query"}}

// Unread is a file that a function could not read whole.
type Unread struct{ File, Reason string }

// Notice words it for a user.
func (u Unread) Notice() string {
	return SyntaxMatches.Name + " may miss matches in " + u.File + ": " + u.Reason
}

// PartialRows is what a function returns if rows may be missing for some files.
type PartialRows struct {
	Rows
	Unread []Unread
}

type holderKey struct{}

// WithHolder lets a function tell its caller of the bytes that it keeps, from any goroutine.
// The caller ends the context when they are too many.
func WithHolder(ctx context.Context, hold func(bytes int64)) context.Context {
	return context.WithValue(ctx, holderKey{}, hold)
}

// Holder returns what WithHolder was given, or a function that does nothing.
func Holder(ctx context.Context) func(bytes int64) {
	if hold, ok := ctx.Value(holderKey{}).(func(int64)); ok {
		return hold
	}
	return func(int64) {}
}
