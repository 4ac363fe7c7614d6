package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/questions"
)

// AffectedOptions names a git diff, and says how far to follow it.
type AffectedOptions struct {
	// Base is a revision; "" is HEAD.
	Base string
	// Head is a revision; "" is the work tree, with its untracked files. The edges are always the work tree's.
	Head string
	GraphOptions
	// By is "file", as "" is, or "symbol": from the changed definitions to single tests, at any depth.
	By string
	// Ignore holds globs, one to a line, for the changed files that affect nothing.
	Ignore string
}

// Affected is what a diff reaches.
type Affected struct {
	// Changed holds both names of a renamed file. A file outside the root starts with "../".
	Changed []string `json:"changed"`
	// AffectedFiles holds the changed Python files that still exist, and those that depend on them.
	AffectedFiles []string `json:"affected_files"`
	AffectedTests []string `json:"affected_tests"`
	// Propagation counts the affected files that are not themselves changed.
	Propagation int `json:"propagation"`
	MaxDepth    int `json:"max_depth"`
	// Truncated says that the depth cut the search short, and FilesBeyondDepth and TestsBeyondDepth what it left out.
	Truncated        bool     `json:"truncated"`
	FilesBeyondDepth []string `json:"files_beyond_depth"`
	TestsBeyondDepth []string `json:"tests_beyond_depth"`
	// Untraced holds the changed files that are not the project's Python, and so may affect anything.
	Untraced []string `json:"untraced"`
	// Unparsed holds the files whose imports could not be read, and so may be affected too.
	Unparsed []string `json:"unparsed"`
	// Links holds one shortest way to each affected file that is not itself changed.
	Links []AffectedLink `json:"links"`
	// Selection is nil unless By is "symbol".
	*Selection
}

// AffectedLink says why a file is affected.
type AffectedLink struct {
	File  string `json:"file"`
	Depth int    `json:"depth"`
	// Via is the changed or affected file that it depends on.
	Via string `json:"via"`
}

func (s *Snapshot) readDiff(ctx context.Context, opts AffectedOptions) (*questions.Diff, error) {
	if opts.By != "" && opts.By != "file" && opts.By != "symbol" {
		return nil, fmt.Errorf("by must be file or symbol; got %q", opts.By)
	}
	diff, err := questions.ReadDiff(ctx, s.internal(), opts.Base, opts.Head, questions.GraphOptions(opts.GraphOptions))
	if err != nil {
		return nil, err
	}
	return diff, diff.Ignore(strings.Split(opts.Ignore, "\n"))
}

// AffectedSQL returns the query behind Affected, with the diff's files written into it.
func (s *Snapshot) AffectedSQL(ctx context.Context, opts AffectedOptions) (string, error) {
	diff, err := s.readDiff(ctx, opts)
	if err != nil {
		return "", err
	}
	if opts.By == "symbol" {
		edits, err := diff.Edits(ctx, s.internal(), opts.Base, opts.Head)
		return sqlOf(diff.SymbolsQuestion(edits), err)
	}
	return diff.Question().SQL()
}

// Affected returns the files and tests that a git diff reaches.
func (s *Snapshot) Affected(ctx context.Context, opts AffectedOptions) (*Affected, error) {
	diff, err := s.readDiff(ctx, opts)
	if err != nil {
		return nil, err
	}
	a := &Affected{
		Changed: diff.Changed, AffectedFiles: []string{}, AffectedTests: []string{}, MaxDepth: diff.Depth, FilesBeyondDepth: []string{},
		TestsBeyondDepth: []string{}, Untraced: diff.Untraced, Unparsed: []string{}, Links: []AffectedLink{},
	}
	if opts.By == "symbol" {
		if err := s.selectTests(ctx, diff, opts, a); err != nil {
			return nil, err
		}
		return a, nil
	}
	if len(diff.Traced) == 0 {
		return a, nil
	}
	rows, err := questions.Ask[struct {
		AffectedLink
		Role   string `json:"role"`
		IsTest bool   `json:"is_test"`
	}](ctx, s.internal(), diff.Question())
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		files, tests := &a.AffectedFiles, &a.AffectedTests
		switch row.Role {
		case "unparsed":
			files, row.IsTest = &a.Unparsed, false
		case "beyond depth":
			files, tests, a.Truncated = &a.FilesBeyondDepth, &a.TestsBeyondDepth, true
		case "reached":
			a.Links = append(a.Links, row.AffectedLink)
		}
		if *files = append(*files, row.File); row.IsTest {
			*tests = append(*tests, row.File)
		}
	}
	slices.SortStableFunc(a.Links, func(x, y AffectedLink) int { return x.Depth - y.Depth })
	a.Propagation = len(a.Links)
	return a, nil
}
