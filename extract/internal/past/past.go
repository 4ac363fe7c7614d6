// Package past compares the definitions in some files with those of an earlier state of the project.
package past

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Change is one definition that differs.
type Change struct {
	schema.Change
	// Home is the file as it is now, or nil. At is the definition there, if there is one.
	Home *world.File
	At   world.Place
	// Old is the function as it was, or nil.
	Old *world.Function
	// OldHome is the file as it was.
	OldHome *world.File
}

// Owner returns the qualified name of the class or module that had the definition.
func (c *Change) Owner() string { return strings.TrimSuffix(c.Module+"."+c.Class, ".") }

// Past is what changed.
type Past struct {
	Changes []*Change
	Before  *world.World
	// gone and altered hold, by name, what is no longer defined there, and the functions that are called in another way.
	gone, altered map[string][]*Change
	old           map[string]*world.File
}

// Gone returns the definitions of a name that were removed or renamed. p may be nil.
func (p *Past) Gone(name string) []*Change {
	if p == nil {
		return nil
	}
	return p.gone[name]
}

// Altered returns the functions of a name that became async or have other parameters. p may be nil.
func (p *Past) Altered(name string) []*Change {
	if p == nil {
		return nil
	}
	return p.altered[name]
}

// TookAny reports whether any definition is gone. p may be nil.
func (p *Past) TookAny() bool { return p != nil && len(p.gone) > 0 }

// Words returns a part of each name that Gone or Altered knows. A file that has none of them is checked as if there were no past,
// unless it asks IsAbsent. p may be nil.
func (p *Past) Words() (words []string) {
	if p == nil {
		return nil
	}
	for _, names := range []map[string][]*Change{p.gone, p.altered} {
		for name := range names {
			// A private name is written without its class.
			if _, private, mangled := strings.Cut(strings.TrimRight(name, "_"), "__"); mangled {
				name = private
			}
			words = append(words, name)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// AbsenceFact is the kind of fact that IsAbsent notes.
const AbsenceFact reads.Kind = "no past"

// IsAbsent reports whether p is nil. A result for which it is not is never used again.
func (p *Past) IsAbsent() bool {
	reads.Note(reads.Of(reads.Fact{Question: reads.Question{Kind: AbsenceFact}, Digest: func() uint64 { return 2 * p.Answer() }}))
	return p == nil
}

// Answer is the digest of an AbsenceFact that is asked again.
func (p *Past) Answer() uint64 {
	if p == nil {
		return 0
	}
	return 1
}

// Touched reports whether a file differs.
func (p *Past) Touched(f *world.File) bool {
	_, changed := p.old[f.Path]
	return changed
}

// Rel returns a file's path from the root.
func (p *Past) Rel(f *world.File) string {
	rel, _ := filepath.Rel(p.Before.Project.Root, f.Path)
	return filepath.ToSlash(rel)
}

// Had reports whether a file had some text before.
func (p *Past) Had(f *world.File, text string) bool {
	old, changed := p.old[f.Path]
	return !changed || old != nil && old.Mentions(text)
}

// Compare looks at the files that differ between two worlds.
func Compare(before, now *world.World, paths []string) *Past {
	p := &Past{Before: before, gone: map[string][]*Change{}, altered: map[string][]*Change{}, old: map[string]*world.File{}}
	olds, news := make([]*world.File, len(paths)), make([]*world.File, len(paths))
	now.Workers.Each(len(paths), func(i int) { olds[i], news[i] = parsed(before, paths[i]), parsed(now, paths[i]) })
	for i, path := range paths {
		p.old[path] = olds[i]
		// What a file that does not parse defines cannot be told.
		if olds[i] != nil && olds[i].Err != nil || news[i] != nil && news[i].Err != nil {
			continue
		}
		for _, change := range compare(definitionsOf(olds[i]), definitionsOf(news[i])) {
			either := cmp.Or(news[i], olds[i])
			change.File, change.Module, change.Home, change.OldHome = p.Rel(either), either.Name, news[i], olds[i]
			p.Changes = append(p.Changes, change)
			switch change.What {
			case schema.Removed, schema.Renamed:
				p.gone[change.Name] = append(p.gone[change.Name], change)
			case schema.NewSignature, schema.MadeAsync:
				p.altered[change.Name] = append(p.altered[change.Name], change)
			case schema.Added, schema.Stubbed, schema.Skipped:
			}
		}
	}
	return p
}

// parsed returns nil for a file that is absent.
func parsed(w *world.World, path string) *world.File {
	if _, err := w.Project.Read(path); err != nil {
		return nil
	}
	return w.File(path)
}

// Rows returns the changes table. p may be nil.
func (p *Past) Rows() schema.Rows {
	var rows []schema.Change
	if p != nil {
		for _, change := range p.Changes {
			rows = append(rows, change.Change)
		}
	}
	return schema.RowsOf(schema.Changes, rows)
}
