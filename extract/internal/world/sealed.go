package world

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// dropNewExcuses makes a file forget each ignore comment that its project did not have at sealing.
// Where a line is now there more often than it was, no copy can be told from the old one, so none counts.
// A sealed world shares no parsed file, so the tree is its own to change.
func (w *World) dropNewExcuses(f *File) {
	lineOf := func(comment syntax.Span) string {
		if !python.IsExcuse(f.Source()[comment.Start:comment.End]) {
			return ""
		}
		return strings.TrimSpace(f.Source()[strings.LastIndexByte(f.Source()[:comment.Start], '\n')+1 : comment.End])
	}
	current := map[string]int{}
	for _, comment := range f.Comments {
		if line := lineOf(comment); line != "" {
			current[line]++
		}
	}
	if len(current) == 0 {
		return
	}
	sealed := w.Project.SealedExcuses(f.Path, current)
	f.Comments = slices.DeleteFunc(f.Comments, func(comment syntax.Span) bool { return current[lineOf(comment)] > sealed[lineOf(comment)] })
}
