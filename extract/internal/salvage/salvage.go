// Package salvage reads a file that does not parse. It finds the damaged statements, blanks them so that every
// offset stays, and has package syntax parse the rest. It never decides whether a file is valid.
package salvage

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// Past these limits the whole file counts as one damaged statement.
const (
	mostRounds      = 200
	mostBytesParsed = 64 << 20
)

// Parse returns the tree of a file that has a syntax error.
func Parse(src []byte) *syntax.Tree {
	source := strings.ReplaceAll(syntax.DecodeLeniently(src), "\x00", " ")
	f := newFile(source)
	for range min(mostRounds, 1+mostBytesParsed/(len(source)+1)) {
		tree, obstacle := syntax.ParseAround(source, f.blanked(), f.damage)
		if obstacle == nil {
			return tree
		}
		if !f.remove(obstacle) {
			break
		}
	}
	return f.whole()
}

// file is a source, and the damage found in it so far.
type file struct {
	// text is the source without the markers of merge conflicts.
	source, text string
	// conflicts holds those that are not yet among the damage, from the first marker to the last.
	conflicts []syntax.Span
	outline   outline
	// unquoted is the offset from which triple quotes cannot be paired.
	unquoted uint32
	damage   []syntax.Damage
}

func newFile(source string) *file {
	f := &file{source: source, unquoted: uint32(len(source))}
	f.text, f.conflicts = withoutConflictMarkers(source)
	f.outline = outlineOf(f.text)
	for _, span := range f.outline.python2 {
		d := f.describe(span, surroundings{})
		f.damage = append(f.damage, syntax.Damage{Span: span, Reads: d.Reads, Globals: d.Globals, Python2: true})
	}
	// Past a lost triple quote, code and prose change places, and the errors say little.
	for t := range f.tokens(syntax.Span{End: uint32(len(source))}) {
		if isTripleQuoted(t.text) && (len(t.text) < 6 || !strings.HasSuffix(t.text, t.text[:3])) {
			f.removeUnpaired(f.lines(&syntax.Obstacle{Statements: f.guessStatements(t.End)}), t.Start)
		}
	}
	// Both sides of a conflict together are code that nobody wrote, even where they parse.
	for _, conflict := range f.conflicts[:min(len(f.conflicts), mostRounds)] {
		f.lines(&syntax.Obstacle{Statements: f.guessStatements(conflict.End)}).removeBetween(conflict)
	}
	return f
}

func (f *file) blanked() string {
	text := []byte(f.text)
	for _, d := range f.damage {
		blank(text[d.Start:d.End])
		text[d.Start] = syntax.Placeholder
	}
	return string(text)
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// add records a damage in place of those that it overlaps. It reports whether that blanks anything more.
func (f *file) add(span syntax.Span, around surroundings) bool {
	overlaps := func(d syntax.Damage) bool { return d.Start < span.End && span.Start < d.End }
	python2 := false
	for _, d := range f.damage {
		if d.Start <= span.Start && span.End <= d.End {
			return false
		} else if overlaps(d) {
			span, python2 = syntax.Span{Start: min(span.Start, d.Start), End: max(span.End, d.End)}, python2 || d.Python2
		}
	}
	if span.Start >= span.End {
		return false
	}
	added := f.describe(span, around)
	added.Python2 = added.Python2 || python2
	f.damage = append(slices.DeleteFunc(f.damage, overlaps), added)
	slices.SortFunc(f.damage, func(a, b syntax.Damage) int { return int(a.Start) - int(b.Start) })
	return true
}

// whole returns the tree of a file of which no statement could be kept. It may bind any name.
func (f *file) whole() *syntax.Tree {
	d := f.describe(syntax.Span{End: uint32(len(f.text))}, surroundings{misindented: true})
	d.Globals = []string{"*"}
	// The checks on a tree could object to a name, such as __debug__.
	d.Binds, d.Stores = nil, nil
	text := []byte(f.text)
	blank(text)
	if first := strings.IndexFunc(f.text, func(r rune) bool { return r != '\n' }); first >= 0 {
		text[first] = syntax.Placeholder
	}
	tree, _ := syntax.ParseAround(f.source, string(text), []syntax.Damage{d})
	return tree
}

// withoutConflictMarkers blanks the lines that git puts around the sides of a merge conflict.
func withoutConflictMarkers(source string) (_ string, conflicts []syntax.Span) {
	text, at, start := []byte(source), 0, -1
	for line := range strings.Lines(source) {
		if start < 0 && strings.HasPrefix(line, "<<<<<<<") {
			start = at
		}
		if at += len(line); start < 0 || !strings.HasPrefix(line, ">>>>>>>") {
			continue
		}
		conflicts = append(conflicts, syntax.Span{Start: uint32(start), End: uint32(at)})
		for inner := range strings.Lines(source[start:at]) {
			if slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, inner[:min(len(inner), 7)]) {
				blank(text[start : start+len(inner)])
			}
			start += len(inner)
		}
		start = -1
	}
	return string(text), conflicts
}
