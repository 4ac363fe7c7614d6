package assure

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/assure/probe"
	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/extract/observe"
)

// files is the state of a system's files, by path from its root.
type files map[string]observe.File

// Outputs holds the paths, from each root, that running a system or hc itself writes. They are no part of a digest.
type Outputs struct {
	Source []string `json:"source,omitempty"`
	Target []string `json:"target,omitempty"`
}

func (o Outputs) with(more Outputs) Outputs {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return Outputs{union(o.Source, more.Source), union(o.Target, more.Target)}
}

// below returns those of some absolute paths that lie in a root, from there.
func below(root string, paths []string) (inside []string) {
	for _, path := range paths {
		if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
			inside = append(inside, filepath.ToSlash(rel))
		}
	}
	return inside
}

// outputsAt takes paths from a folder. One root may lie in the other, so a file can be in both.
func (s *Session) outputsAt(targetRoot, folder string, paths []string) Outputs {
	var absolute []string
	for _, path := range paths {
		absolute = append(absolute, filepath.Join(folder, filepath.FromSlash(path)))
	}
	return Outputs{below(s.SourceRoot, absolute), below(targetRoot, absolute)}
}

// noPrograms leaves out the files that a command names: were one taken for an output, no edit of it would be noticed.
func (s *Session) noPrograms(targetRoot string, paths []string) []string {
	runner := s.executorFor(targetRoot).runner
	programs := slices.Concat(below(s.SourceRoot, runner.ProgramFiles(s.Manifest.Source, false)), below(targetRoot, runner.ProgramFiles(s.Manifest.Target, true)))
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(programs, path) })
}

// filesOf leaves out the outputs, and what the root's .gitignore files hide unless the command names it.
func (s *Session) filesOf(ctx context.Context, runner probe.Runner, isTarget bool) (files, error) {
	root, system, outputs := runner.SourceRoot, s.Manifest.Source, s.Outputs.Source
	if isTarget {
		root, system, outputs = runner.TargetRoot, s.Manifest.Target, s.Outputs.Target
	}
	// A revision's copy lies inside the ledger's folder.
	hidden := slices.DeleteFunc(s.manager.Ledger.OwnPaths(root), func(own string) bool { return below(own, []string{root}) != nil })
	tree := &observe.Tree{Root: root, Learning: true, Hidden: hidden}
	state, err := tree.States(ctx, append(tree.Find(ctx, observe.Pattern{Base: "."}), below(root, runner.ProgramFiles(system, isTarget))...))
	return files(state).without(outputs), err
}

func (f files) without(paths []string) files {
	for _, path := range paths {
		delete(f, path)
	}
	return f
}

func (f files) digest() string {
	digest, _ := canon.Digest(f) // it holds nothing but text
	return digest
}

// changes returns, sorted, the paths that are new in a later state, and those that it changed or removed.
func changes(before, after files) (added, altered []string) {
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if _, existed := before[path]; !existed {
			added = append(added, path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if before[path] != after[path] {
			altered = append(altered, path)
		}
	}
	return added, altered
}

// WillWrite notes that hc is about to write files, so that a report inside a root does not count as an edit of it.
func (s *Session) WillWrite(ctx context.Context, paths ...string) error {
	if s.Kind != KindAssure {
		return nil
	}
	var resolved []string
	for _, path := range paths {
		resolved = append(resolved, observe.Resolved(path))
	}
	outputs := Outputs{s.noPrograms(s.TargetRoot, below(s.SourceRoot, resolved)), s.noPrograms(s.TargetRoot, below(s.TargetRoot, resolved))}
	if all := s.Outputs.with(outputs); len(all.Source) == len(s.Outputs.Source) && len(all.Target) == len(s.Outputs.Target) {
		return nil
	}
	return s.Record(ctx, "outputs_noted", s.State, Change{Outputs: outputs})
}
