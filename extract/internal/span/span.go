// Package span finds the text that a finding is about. A finding itself has only a start.
package span

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// Position is a place between two characters. Everything counts from 1: Col in characters, and the other two
// columns in the code units of their encodings.
type Position struct{ Line, Col, ColUTF16, ColUTF8 int }

// Mark is what a finding or a reference says of its place.
type Mark struct {
	Kind, Symbol string
	Line, Col    int
}

// Source is one file's text, and its tree if it has one. It is not safe for concurrent use.
type Source struct {
	Text string
	// File is nil for what is not Python, or is beyond salvage.
	File *python.File

	lineStarts []int
	// innermost holds, by offset, the smallest node that starts there.
	innermost []syntax.ID
	// last is the position of lastOffset. Going on from it keeps many marks on one long line cheap.
	last       Position
	lastOffset int
}

// New returns the source of a file. parsed may be nil, and then src is read.
func New(parsed *python.File, src []byte) *Source {
	s := &Source{File: parsed, lineStarts: []int{0}}
	if parsed == nil {
		s.Text = syntax.DecodeLeniently(src)
	} else {
		s.Text = parsed.Source
		s.innermost = make([]syntax.ID, len(s.Text)+1)
		for id := len(parsed.Nodes) - 1; id > 0; id-- {
			s.innermost[parsed.Nodes[id].Start] = syntax.ID(id)
		}
	}
	for line := range strings.Lines(s.Text) {
		if strings.HasSuffix(line, "\n") {
			s.lineStarts = append(s.lineStarts, s.lineStarts[len(s.lineStarts)-1]+len(line))
		}
	}
	return s
}

// Range returns where the text that a mark is about starts and ends.
func (s *Source) Range(m Mark) (start, end Position) {
	from, to := s.Offsets(m)
	return s.Position(from), s.Position(to)
}

// Offsets is Range in bytes of Text.
func (s *Source) Offsets(m Mark) (start, end int) {
	start = s.offset(m.Line, m.Col)
	return start, s.end(m, start)
}

func (s *Source) end(m Mark, from int) int {
	if node := s.Node(m); node != syntax.None {
		end := int(s.File.Nodes[node].End)
		if s.File.Kind(node) < syntax.Name && s.File.Kind(node) != syntax.Ident {
			return min(end, s.LineEnd(from)) // a statement may have a body of any length
		}
		return end
	}
	rest := s.Text[from:s.LineEnd(from)]
	for _, quote := range []string{"", `"`, "'"} {
		if text := quote + m.Symbol + quote; m.Kind != "syntax_error" && m.Symbol != "" && strings.HasPrefix(rest, text) {
			return from + len(text)
		}
	}
	if word := len(rest) - len(strings.TrimLeftFunc(rest, IsInWord)); word > 0 {
		return from + word
	}
	first, size := utf8.DecodeRuneInString(rest)
	if unicode.IsSpace(first) {
		return from + len(rest)
	}
	return from + size
}

// Node returns what a mark is about, or None: the expression that its symbol quotes, or else the smallest that starts there.
func (s *Source) Node(m Mark) syntax.ID {
	if s.File == nil || m.Kind == "syntax_error" {
		return syntax.None
	}
	f, from := s.File, s.offset(m.Line, m.Col)
	smallest, quoter := s.innermost[from], world.File{File: f}
	if smallest == f.Root || f.IsDamaged(smallest) {
		return syntax.None
	}
	for node := smallest; node != syntax.None && int(f.Nodes[node].Start) == from; node = f.Parent(node) {
		if m.Kind == "suspicious_argument" {
			// Its symbol is the callee, and its place an argument.
			if parent := f.Parent(node); f.Kind(parent) == syntax.Keyword || f.Kind(parent) == syntax.Call && f.Kid(parent, 0) != node {
				return node
			}
		} else if quote := quoter.Quote(node); quote == m.Symbol || m.Kind != "type_misuse" && quote+"()" == m.Symbol {
			// Only for a misuse is a call the value at fault. Elsewhere `f()` is the label of f.
			return node
		} else if len(quote) > len(m.Symbol) {
			break
		}
	}
	return smallest
}

// IsInWord reports whether a character can be part of a name or a number.
func IsInWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}

// LineStart returns the offset at which a line starts. A line past the last starts at the end of the text.
func (s *Source) LineStart(line int) int {
	if line > len(s.lineStarts) {
		return len(s.Text)
	}
	return s.lineStarts[max(line, 1)-1]
}

// LineEnd returns the offset of the first line break at or after an offset, or the end of the text.
func (s *Source) LineEnd(offset int) int {
	if line := s.Line(offset); line < len(s.lineStarts) {
		return s.lineStarts[line] - 1
	}
	return len(s.Text)
}

// Line returns the line of an offset.
func (s *Source) Line(offset int) int { return sort.SearchInts(s.lineStarts, offset+1) }

// offset goes no further than the end of the line, or of the text: a team's rule may give any place.
func (s *Source) offset(line, col int) int {
	if line != s.last.Line {
		s.Position(s.LineStart(line))
	}
	for s.last.Col > max(col, 1) && line == s.last.Line {
		s.step(-1)
	}
	for s.last.Col < col && s.lastOffset < len(s.Text) && s.Text[s.lastOffset] != '\n' {
		s.step(1)
	}
	return s.lastOffset
}

// Position returns the place of an offset.
func (s *Source) Position(offset int) Position {
	if line := s.Line(offset); line != s.last.Line {
		s.last, s.lastOffset = Position{line, 1, 1, 1}, s.LineStart(line)
	}
	for s.lastOffset > offset {
		s.step(-1)
	}
	for s.lastOffset < offset {
		s.step(1)
	}
	return s.last
}

// step moves one character along the line, forward for 1 and back for -1.
func (s *Source) step(direction int) {
	r, size := utf8.DecodeRuneInString(s.Text[s.lastOffset:])
	if direction < 0 {
		r, size = utf8.DecodeLastRuneInString(s.Text[:s.lastOffset])
	}
	s.lastOffset += direction * size
	s.last.Col += direction
	s.last.ColUTF16 += direction * utf16.RuneLen(r)
	s.last.ColUTF8 += direction * size
}
