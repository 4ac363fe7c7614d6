// Package edit replaces one passage of a text file. The search tolerates differences of layout, but never of value.
package edit

import (
	"fmt"
	"strings"

	"github.com/hc/hc/extract/notebook"
)

// Limits, in bytes.
const (
	MaxFileBytes = 4 << 20
	MaxFindBytes = 256 << 10
)

// Refusal says why the search text does not name one place.
type Refusal struct {
	// Code is "no_match" or "ambiguous".
	Code string `json:"refused"`
	// Candidates are the first matches, or the nearest misses.
	Candidates []Candidate `json:"candidates"`
}

// Candidate is a place that the search text may have meant.
type Candidate struct {
	// Cell, unless it is 0, is the notebook's cell in which Line is counted.
	Cell int    `json:"cell,omitempty"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Differences is empty for a match.
	Differences []string `json:"differences,omitempty"`
}

func (r *Refusal) Error() string {
	lines := []string{"the text was not found"}
	if r.Code == "ambiguous" {
		lines[0] = "the text matches more than one place: add some of what surrounds it"
	}
	for _, c := range r.Candidates {
		cell := ""
		if c.Cell != 0 {
			cell = fmt.Sprintf("cell %d, ", c.Cell)
		}
		lines = append(lines, fmt.Sprintf("  %sline %d: %s", cell, c.Line, c.Text))
		for _, difference := range c.Differences {
			lines = append(lines, "    "+difference)
		}
	}
	return strings.Join(lines, "\n")
}

// Change is an edit that has been worked out.
type Change struct {
	// Content is the whole new file.
	Content []byte
	// Exact is false if the layout differed.
	Exact bool
	// Before and After are the whole lines that differ, from Line on.
	Line          int
	Before, After string
	// Cell and CellLine say where Line is in a notebook, if a cell was edited.
	Cell, CellLine int
}

// Apply works out an edit to the content of the named file. The error may be a *Refusal.
func Apply(name string, content []byte, find, replace string) (*Change, error) {
	if err := checkTexts(find, replace); err != nil {
		return nil, err
	}
	if notebook.IsName(name) {
		return applyToNotebook(name, content, find, replace)
	}
	return applyToText(name, content, find, replace)
}

func applyToText(name string, content []byte, find, replace string) (*Change, error) {
	doc, err := decode(name, content)
	if err != nil {
		return nil, err
	}
	find, replace = unixLines(find), unixLines(replace)
	s := newSearch(dialectOf(name, doc.text), doc.text, find)
	m, err := s.locate()
	if err != nil {
		return nil, err
	}
	start, end, text := s.fit(m, replace)
	// What stays the same keeps its bytes.
	for start < end && text != "" && doc.text[start] == text[0] {
		start, text = start+1, text[1:]
	}
	for start < end && text != "" && doc.text[end-1] == text[len(text)-1] {
		end, text = end-1, text[:len(text)-1]
	}
	if err := doc.canHold(doc.text[start:end], text); err != nil {
		return nil, err
	}
	change := &Change{Exact: m.exact, Line: lineOf(doc.text, start)}
	if change.Content, err = doc.splice(start, end, text); err != nil {
		return nil, err
	}
	if old := doc.text[start:end]; old != text {
		head, tail := doc.text[lineStart(doc.text, start):start], doc.text[end:min(lineEnd(doc.text, end)+1, len(doc.text))]
		if endsLine(head+old) && endsLine(head+text) {
			tail = ""
		}
		change.Before, change.After = head+old+tail, head+text+tail
	}
	return change, nil
}

func endsLine(text string) bool { return text == "" || text[len(text)-1] == '\n' }

func lineOf(text string, at int) int { return strings.Count(text[:at], "\n") + 1 }

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func indentAt(text string, at int) string { return indentOf(text[lineStart(text, at):]) }

func isBlank(text string) bool { return strings.Trim(text, blanks) == "" }

// excerpt shortens a text for a message.
func excerpt(text string) string {
	const most = 120
	if len(text) > most {
		text = text[:most] + "…"
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\n", `\n`), "\uFFFD")
}
