package engine

import "github.com/hc/hc/engine/internal/verify"

// Position is a place between two characters. Everything counts from 1: Col in characters, and the other two
// columns in the code units of their encodings. A byte order mark is not counted.
type Position struct{ Line, Col, ColUTF16, ColUTF8 int }

// Range is the text from Start up to End.
type Range struct{ Start, End Position }

// Ranges returns the text that each of Findings is about: a name, a string or an expression. It reads their files.
// In a notebook, a range is one character.
func (r *Report) Ranges() []Range {
	marks := convert(r.Findings, func(f Finding) verify.Finding {
		return verify.Finding{Kind: f.Kind, File: f.File, Line: f.Line, Col: f.Col, Symbol: f.Symbol}
	})
	return convert(verify.RangesOnDisk(r.Summary.Root, marks), rangeOf)
}

func rangeOf(r verify.Range) Range { return Range{Position(r.Start), Position(r.End)} }
