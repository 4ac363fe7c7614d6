package structure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/hc/hc/extract/internal/grammar"
)

// Capture is a node that a query names. Start and End are byte offsets.
type Capture struct {
	Name       string
	Start, End int
}

// Match holds the captures of one match, by their start. It is never empty.
type Match []Capture

// The limits on one file.
const (
	// mostPending bounds the matches under way, whose memory is C's and so is seen by no other limit.
	mostPending = 4096
	// A tree takes up to a hundred times its source, and that is C's memory too.
	largestParsed = 8 << 20
	chunk         = 16 << 10
	// longestParse is the last resort: in one endless error, each step costs more than the one before.
	longestParse = 30 * time.Second
)

// Run returns the matches in a source, by their place, and says why if some may be missing.
// It asks keep about each match, and ends early once ctx is done.
func (q *Query) Run(ctx context.Context, source string, keep func(Match) bool) (matches []Match, problem string) {
	if len(source) > largestParsed {
		return nil, fmt.Sprintf("it is over %d MiB", largestParsed>>20)
	}
	began := time.Now()
	tree := grammar.Parse(source, grammar.Limits{Chunk: chunk, Reads: 8000, Steps: 20_000 + len(source), Stop: func() bool {
		return ctx.Err() != nil || time.Since(began) > longestParse
	}})
	if tree == nil {
		return nil, "it is past the limits of tree-sitter's parser"
	}
	defer tree.Close()
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()
	cursor.SetMatchLimit(mostPending)
	for found := range grammar.Matches(ctx, cursor, q.compiled, tree.RootNode()) {
		if match := q.accept(found, source); len(match) > 0 && keep(match) {
			matches = append(matches, match)
		}
	}
	// Two patterns, or one that leaves a sibling uncaptured, can give the same captures many times.
	slices.SortFunc(matches, func(a, b Match) int { return slices.CompareFunc(a, b, compareCaptures) })
	matches = slices.CompactFunc(matches, slices.Equal)
	switch root := tree.RootNode(); {
	case cursor.DidExceedMatchLimit():
		problem = fmt.Sprintf("the query has over %d matches under way at once in it", mostPending)
	case root.HasError():
		problem = fmt.Sprintf("tree-sitter's grammar cannot read line %d", firstError(root).StartPosition().Row+1)
	}
	return matches, problem
}

// compareCaptures puts a node before those inside it.
func compareCaptures(a, b Capture) int {
	return cmp.Or(a.Start-b.Start, b.End-a.End, cmp.Compare(a.Name, b.Name))
}

// accept returns nil if a predicate fails.
func (q *Query) accept(found *sitter.QueryMatch, source string) Match {
	for _, predicate := range q.predicates[found.PatternIndex] {
		if !holds(predicate, found, source) {
			return nil
		}
	}
	match := make(Match, len(found.Captures))
	for i, capture := range found.Captures {
		match[i] = Capture{q.compiled.CaptureNames()[capture.Index], int(capture.Node.StartByte()), int(capture.Node.EndByte())}
	}
	slices.SortFunc(match, compareCaptures)
	return match
}

// firstError returns the innermost node that holds the first error.
func firstError(root *sitter.Node) *sitter.Node {
	cursor := root.Walk()
	defer cursor.Close()
	node := root
	for more := cursor.GotoFirstChild(); more; {
		if child := cursor.Node(); child.HasError() {
			node, more = child, cursor.GotoFirstChild()
		} else {
			more = cursor.GotoNextSibling()
		}
	}
	return node
}
