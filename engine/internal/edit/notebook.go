package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/extract/notebook"
)

// applyToNotebook edits the one cell that has the text. If none has, it edits the JSON, which must stay a notebook.
func applyToNotebook(name string, content []byte, find, replace string) (*Change, error) {
	sources, err := notebook.Sources(content)
	if err != nil {
		return applyToText(name, content, find, replace) // the edit may be what mends it
	}
	change, err := applyToCells(sources, find, replace)
	if err == nil {
		return intoNotebook(content, change)
	}
	if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Code != "no_match" {
		return nil, err
	}
	change, inJSON := applyToText(name, content, find, replace)
	if refusal, ok := errors.AsType[*Refusal](inJSON); ok && refusal.Code == "no_match" {
		return nil, err
	} else if inJSON != nil {
		return nil, inJSON
	}
	if _, err := notebook.Sources(change.Content); err != nil || json.Valid(content) && !json.Valid(change.Content) {
		return nil, fmt.Errorf("the text is in no cell's source, and changing the JSON so would damage the notebook, at line %d", change.Line)
	}
	return change, nil
}

// applyToCells returns a change whose Content is that of its cell.
func applyToCells(sources []notebook.Source, find, replace string) (change *Change, _ error) {
	var matches, nearMisses []Candidate
	for i, source := range sources {
		if isBlank(source.Text) {
			continue
		}
		name := "cell.md"
		if source.IsCode {
			name = "cell.py"
		}
		// The mark keeps a coding line from being obeyed.
		found, err := applyToText(name, []byte("\uFEFF"+source.Text), find, replace)
		switch refusal, refused := errors.AsType[*Refusal](err); {
		case err == nil:
			change, found.Cell, found.CellLine = found, i+1, found.Line
			matches = append(matches, Candidate{Cell: i + 1, Line: found.Line, Text: excerpt(strings.Split(source.Text, "\n")[found.Line-1])})
		case !refused:
			return nil, err
		case refusal.Code == "ambiguous":
			matches = append(matches, inCell(i+1, refusal.Candidates)...)
		default:
			nearMisses = append(nearMisses, inCell(i+1, refusal.Candidates)...)
		}
	}
	const most = 5
	switch len(matches) {
	case 0:
		slices.SortStableFunc(nearMisses, func(a, b Candidate) int { return len(a.Differences) - len(b.Differences) })
		return nil, &Refusal{"no_match", append([]Candidate{}, nearMisses[:min(most, len(nearMisses))]...)}
	case 1:
		return change, nil
	}
	return nil, &Refusal{"ambiguous", matches[:min(most, len(matches))]}
}

func inCell(cell int, candidates []Candidate) []Candidate {
	for i := range candidates {
		candidates[i].Cell = cell
	}
	return candidates
}

// intoNotebook makes the change of a cell one of the whole file.
func intoNotebook(content []byte, change *Change) (_ *Change, err error) {
	source := strings.TrimPrefix(string(change.Content), "\uFEFF")
	if change.Content, change.Line, err = notebook.WithSource(content, change.Cell, change.CellLine, source); change.Before == change.After {
		change.Content = content
	}
	return change, err
}
