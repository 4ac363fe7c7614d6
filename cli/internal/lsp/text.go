package lsp

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hc/hc/engine"
)

// encoding is the unit in which the client counts along a line.
type encoding string

const (
	inUTF8  encoding = "utf-8"
	inUTF16 encoding = "utf-16"
	inUTF32 encoding = "utf-32"
)

// byteOrderMark counts in a client's columns if the client sends it, and never in the engine's.
const byteOrderMark = '\uFEFF'

// chooseEncoding takes the client's first choice, and else the protocol's default.
func chooseEncoding(offered []encoding) encoding {
	for _, e := range offered {
		if e == inUTF8 || e == inUTF16 || e == inUTF32 {
			return e
		}
	}
	return inUTF16
}

func (e encoding) width(r rune) int {
	switch e {
	case inUTF8:
		return utf8.RuneLen(r)
	case inUTF16:
		return utf16.RuneLen(r)
	}
	return 1
}

// offset returns the byte of a text at which a position stands, and the start of its line. A position past the end
// of its line, or of the text, is at that end.
func (e encoding) offset(text string, at position) (offset, lineStart int) {
	for range at.Line {
		end := strings.IndexAny(text[lineStart:], "\r\n")
		if end < 0 {
			return len(text), len(text)
		}
		if lineStart += end + 1; strings.HasPrefix(text[lineStart-1:], "\r\n") {
			lineStart++
		}
	}
	left := at.Character
	for i, r := range text[lineStart:] {
		if left -= e.width(r); left < 0 || r == '\r' || r == '\n' {
			return lineStart + i, lineStart
		}
	}
	return len(text), lineStart
}

// replace returns a text with a range replaced.
func (e encoding) replace(text string, at textRange, with string) string {
	start, _ := e.offset(text, at.Start)
	end, _ := e.offset(text, at.End)
	return text[:start] + with + text[max(start, end):]
}

// column returns the engine's column for a position in a text.
func (e encoding) column(text string, at position) int {
	text, hadMark := strings.CutPrefix(text, string(byteOrderMark))
	if hadMark && at.Line == 0 {
		at.Character -= e.width(byteOrderMark)
	}
	offset, lineStart := e.offset(text, at)
	return 1 + utf8.RuneCountInString(text[lineStart:offset])
}

// textRange converts one of the engine's ranges. text is "" for a file that is not open.
func (e encoding) textRange(text string, r engine.Range) textRange {
	convert := func(p engine.Position) position {
		at := position{p.Line - 1, p.Col - 1}
		switch e {
		case inUTF8:
			at.Character = p.ColUTF8 - 1
		case inUTF16:
			at.Character = p.ColUTF16 - 1
		}
		if at.Line == 0 && strings.HasPrefix(text, string(byteOrderMark)) {
			at.Character += e.width(byteOrderMark)
		}
		return at
	}
	return textRange{convert(r.Start), convert(r.End)}
}

// lineBreak returns what ends a text's first line.
func lineBreak(text string) string {
	switch end := strings.IndexAny(text, "\r\n"); {
	case end < 0:
		return "\n"
	case strings.HasPrefix(text[end:], "\r\n"):
		return "\r\n"
	default:
		return text[end : end+1]
	}
}
