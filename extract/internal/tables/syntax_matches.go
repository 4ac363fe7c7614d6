package tables

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/hc/hc/extract/internal/structure"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// captureBytes is what a capture takes, as it was found and as a row. Its text is part of the source.
const captureBytes = int64(unsafe.Sizeof(structure.Match{}) + unsafe.Sizeof(structure.Capture{}) + unsafe.Sizeof(schema.SyntaxMatch{}))

// fileMatches is what a query found in one file.
type fileMatches struct {
	source  string
	matches []structure.Match
	problem string
}

// SyntaxMatches returns the rows of syntax_matches.
func (q *Code) SyntaxMatches(ctx context.Context, text string) (schema.Rows, error) {
	query, err := structure.Compile(text)
	if err != nil {
		return nil, err
	}
	defer query.Close()
	files := slices.DeleteFunc(q.sources(), isExcluded)
	found, err := workers.Map(q.world.Workers, len(files), func(i int) string { return files[i].Rel }, func(i int) fileMatches {
		return q.matchesIn(ctx, query, files[i])
	})
	if err := cmp.Or(err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	count := 0
	for _, each := range found {
		for _, match := range each.matches {
			count += len(match)
		}
	}
	rows, id := make([]schema.SyntaxMatch, 0, count), 0
	var unread []schema.Unread
	for i, each := range found {
		if each.problem != "" {
			unread = append(unread, schema.Unread{File: files[i].Rel, Reason: each.problem})
		}
		if len(each.matches) == 0 {
			continue
		}
		places := structure.PlacesIn(each.source)
		for _, match := range each.matches {
			id++
			for _, capture := range match {
				row := schema.SyntaxMatch{File: files[i].Rel, MatchID: id, Capture: capture.Name, Text: each.source[capture.Start:capture.End]}
				row.Line, row.Col = places.Position(capture.Start)
				row.EndLine, row.EndCol = places.Position(capture.End)
				rows = append(rows, row)
			}
		}
	}
	return schema.PartialRows{Rows: schema.RowsOf(schema.SyntaxMatches.Table, rows), Unread: unread}, nil
}

func (q *Code) matchesIn(ctx context.Context, query *structure.Query, file project.File) (found fileMatches) {
	if file.Problem != "" || ctx.Err() != nil {
		return fileMatches{problem: file.Problem}
	}
	f := q.world.File(file.Path)
	if f.File == nil {
		return fileMatches{problem: f.Problem()}
	}
	if f.Err == nil && !query.MayMatch(f.Source()) {
		return found
	}
	found.source = f.Source()
	isMasked, hold := masked(f), schema.Holder(ctx)
	found.matches, found.problem = query.Run(ctx, f.Source(), func(match structure.Match) bool {
		hold(captureBytes * int64(len(match)))
		return !slices.ContainsFunc(match, isMasked)
	})
	// The grammar takes some code that Python does not, and a notebook's broken cells are not in its source.
	if invalid := f.SyntaxError(); invalid != nil && found.problem == "" {
		found.problem = fmt.Sprintf("line %d has a syntax error", invalid.Line)
	}
	return found
}

// masked returns a test for the code that stands in for a notebook's magics and broken cells, which nobody wrote.
func masked(f *world.File) func(structure.Capture) bool {
	if f.Notebook == nil {
		return func(structure.Capture) bool { return false }
	}
	places := sync.OnceValues(func() (parsed, written *structure.Places) {
		return structure.PlacesIn(f.Source()), structure.PlacesIn(f.Notebook.Text)
	})
	return func(capture structure.Capture) bool {
		parsed, written := places()
		line, _ := parsed.Position(capture.Start)
		at := min(len(f.Notebook.Text), written.LineStart(line)+capture.Start-parsed.LineStart(line))
		text := f.Source()[capture.Start:capture.End]
		return !strings.Contains(text, "\n") && !strings.HasPrefix(f.Notebook.Text[at:], text)
	}
}
