package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/queries"
)

// AffectedOptions names a git diff, and says how far to follow it.
type AffectedOptions struct {
	// Base is a revision; "" is HEAD.
	Base string
	// Head is a revision; "" is the work tree, with its untracked files. The edges are always the work tree's.
	Head string
	GraphOptions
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
}

// AffectedLink says why a file is affected.
type AffectedLink struct {
	File  string `json:"file"`
	Depth int    `json:"depth"`
	// Via is the changed or affected file that it depends on.
	Via string `json:"via"`
}

// diffQuestion is a diff as the project sees it.
type diffQuestion struct {
	GraphOptions
	changed, traced, untraced []string
	// gone holds the names by which each deleted file may have been imported.
	gone []goneModule
}

type goneModule struct {
	Path   string `json:"path"`
	Module string `json:"module"`
	// Sure is set for the file's own name, as against a suffix of its path.
	Sure int `json:"sure"`
}

func (s *Snapshot) diffQuestion(ctx context.Context, opts AffectedOptions) (*diffQuestion, error) {
	graph, err := opts.complete(DefaultAffectedDepth)
	if err != nil {
		return nil, err
	}
	q := &diffQuestion{GraphOptions: graph, traced: []string{}, untraced: []string{}, gone: []goneModule{}}
	var deleted map[string]bool
	if q.changed, deleted, err = s.changedFiles(ctx, opts); err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, file := range s.project.Files() {
		present[file.Rel] = true
	}
	for _, file := range q.changed {
		extension := path.Ext(file)
		isGone := (extension == ".py" || extension == ".pyi") && !strings.HasPrefix(file, "../") && (deleted[file] || opts.Head != "") && !present[file]
		if isGone {
			q.gone = append(q.gone, s.namesOf(file)...)
		}
		if isGone || present[file] {
			q.traced = append(q.traced, file)
		} else {
			q.untraced = append(q.untraced, file)
		}
	}
	return q, nil
}

// changedFiles returns the diff's paths from the project's root, sorted.
func (s *Snapshot) changedFiles(ctx context.Context, opts AffectedOptions) (changed []string, deleted map[string]bool, err error) {
	repository, err := git.Open(s.Root())
	if err != nil {
		return nil, nil, err
	}
	changes, err := repository.Changes(ctx, cmp.Or(opts.Base, "HEAD"), opts.Head)
	if err != nil {
		return nil, nil, err
	}
	changed, deleted = []string{}, map[string]bool{}
	for _, change := range changes {
		for _, name := range []string{change.Path, change.OldPath} {
			if name == "" {
				continue
			}
			rel, err := filepath.Rel(s.Root(), filepath.Join(repository.Top, filepath.FromSlash(name)))
			if err != nil {
				return nil, nil, err
			}
			rel = filepath.ToSlash(rel)
			if strings.HasPrefix(rel, path.Dir(DefaultLedger)+"/") {
				continue // hc's own files
			}
			changed, deleted[rel] = append(changed, rel), name != change.Path
		}
	}
	return sortedSet(changed), deleted, nil
}

// namesOf covers a file whose packages have gone with it, and a script's neighbour.
func (s *Snapshot) namesOf(file string) []goneModule {
	names := []goneModule{{file, s.project.ModuleName(filepath.Join(s.Root(), filepath.FromSlash(file))), 1}}
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__"), "/")
	for i := range parts {
		names = append(names, goneModule{file, strings.Join(parts[i:], "."), 0})
	}
	return names
}

func (q *diffQuestion) arguments() queries.Arguments {
	// Strings and integers always encode.
	changed, _ := json.Marshal(q.traced)
	gone, _ := json.Marshal(q.gone)
	return queries.Arguments{"changed": string(changed), "gone": string(gone), "depth": q.Depth, "name_matches": q.NameMatches}
}

// AffectedSQL returns the query behind Affected, with the diff's files written into it.
func (s *Snapshot) AffectedSQL(ctx context.Context, opts AffectedOptions) (string, error) {
	q, err := s.diffQuestion(ctx, opts)
	if err != nil {
		return "", err
	}
	return queries.Question("affected", q.arguments())
}

// Affected returns the files and tests that a git diff reaches.
func (s *Snapshot) Affected(ctx context.Context, opts AffectedOptions) (*Affected, error) {
	q, err := s.diffQuestion(ctx, opts)
	if err != nil {
		return nil, err
	}
	a := &Affected{
		Changed: q.changed, AffectedFiles: []string{}, AffectedTests: []string{}, MaxDepth: q.Depth, FilesBeyondDepth: []string{},
		TestsBeyondDepth: []string{}, Untraced: q.untraced, Unparsed: []string{}, Links: []AffectedLink{},
	}
	if len(q.traced) == 0 {
		return a, nil
	}
	rows, err := ask[struct {
		AffectedLink
		Role   string `json:"role"`
		IsTest bool   `json:"is_test"`
	}](ctx, s, "affected", q.arguments())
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
