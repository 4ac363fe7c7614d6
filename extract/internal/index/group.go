// Package index finds the files of a project or package that use a word, without parsing the rest.
package index

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/python"
)

// Group is the files of one project or installed package. It is safe for concurrent use.
type Group struct {
	// Tracked is set, before any other use, if each answer is to be noted as a fact.
	Tracked bool

	paths     []string
	summaries []python.Summary

	searches atomic.Int32
	has      memo.Table[python.Word, bool]
	files    memo.Table[python.Word, []string]
	inverted func() *inverted
	imports  func() []string
	byPath   func() map[string]python.Summary
}

// NewGroup indexes files by their summaries. A nil summary is a file without words.
func NewGroup(paths []string, summaries [][]byte) *Group {
	g := &Group{paths: paths, summaries: make([]python.Summary, len(summaries))}
	for i, summary := range summaries {
		g.summaries[i] = summary
	}
	g.inverted = sync.OnceValue(g.invert)
	g.imports = memo.Once(func() []string {
		g.note(importsFact, 0)
		return g.collectImports()
	})
	g.byPath = sync.OnceValue(func() map[string]python.Summary {
		byPath := make(map[string]python.Summary, len(paths))
		for i, path := range paths {
			byPath[path] = summaries[i]
		}
		return byPath
	})
	return g
}

// SummaryOf returns the summary of one file of the group.
func (g *Group) SummaryOf(path string) (python.Summary, bool) {
	summary, ok := g.byPath()[path]
	return summary, ok
}

// Paths returns every file of the group.
func (g *Group) Paths() []string { return g.paths }

// Inverting costs about as much as this many scans, so a run with few searches never pays for it.
const scansBeforeInverting = 32

// Files returns the files that use a name in a role, in the group's order. The caller must not change them.
func (g *Group) Files(role python.Role, name string) []string {
	return g.filesWith(python.WordOf(role, name))
}

func (g *Group) filesWith(word python.Word) []string {
	return *g.files.Get(word, func() *[]string {
		g.note(filesFact, word)
		var paths []string
		g.search(word, func(file int) bool {
			paths = append(paths, g.paths[file])
			return true
		})
		return new(slices.Clip(paths))
	})
}

// Has reports whether any file uses a name in a role.
func (g *Group) Has(role python.Role, name string) bool {
	word := python.WordOf(role, name)
	return *g.has.Get(word, func() *bool {
		g.note(hasFact, word)
		return new(g.count(word, 1) > 0)
	})
}

// count stops at most.
func (g *Group) count(word python.Word, most int) (n int) {
	g.search(word, func(int) bool {
		n++
		return n < most
	})
	return n
}

func (g *Group) search(word python.Word, visit func(file int) bool) {
	if g.searches.Add(1) <= scansBeforeInverting {
		for file, summary := range g.summaries {
			if summary.Has(word) && !visit(file) {
				return
			}
		}
		return
	}
	table := g.inverted()
	bucket := uint32(word) >> table.shift
	for _, use := range table.uses[table.starts[bucket]:table.starts[bucket+1]] {
		if use.word == word && !visit(int(use.file)) {
			return
		}
	}
}

type use struct {
	word python.Word
	file uint32
}

// inverted holds every use of a word, bucketed by the word's leading bits.
type inverted struct {
	shift  uint
	starts []uint32
	uses   []use
}

func (g *Group) invert() *inverted {
	total := 0
	for _, summary := range g.summaries {
		total += summary.Len()
	}
	table := &inverted{shift: 31, uses: make([]use, total)}
	for 1<<(32-table.shift) < total/8 {
		table.shift--
	}
	table.starts = make([]uint32, 1<<(32-table.shift)+1)
	for _, summary := range g.summaries {
		for i := range summary.Len() {
			table.starts[uint32(summary.Word(i))>>table.shift+1]++
		}
	}
	for i := 1; i < len(table.starts); i++ {
		table.starts[i] += table.starts[i-1]
	}
	next := slices.Clone(table.starts)
	for file, summary := range g.summaries {
		for i := range summary.Len() {
			word := summary.Word(i)
			bucket := uint32(word) >> table.shift
			table.uses[next[bucket]] = use{word, uint32(file)}
			next[bucket]++
		}
	}
	return table
}

// Imports returns the top-level packages that the group's files import, sorted.
func (g *Group) Imports() []string { return g.imports() }

func (g *Group) collectImports() []string {
	seen := map[string]bool{}
	var names []string
	for _, summary := range g.summaries {
		for name := range strings.FieldsSeq(string(summary.Imports())) {
			if !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

// ImportsOf returns the top-level packages that one file imports, given its place in Paths.
func (g *Group) ImportsOf(file int) iter.Seq[string] {
	return strings.FieldsSeq(string(g.summaries[file].Imports()))
}

// HasElsewhere reports whether a file other than this one has a word.
func (g *Group) HasElsewhere(word python.Word, path string) bool {
	paths := g.filesWith(word)
	return len(paths) > 1 || len(paths) == 1 && paths[0] != path
}
