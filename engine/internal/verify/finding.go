package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/schema"
)

// Finding is one row of the findings view.
type Finding struct {
	Kind string
	// File is relative to Summary.Root, with forward slashes.
	File   string
	Line   int
	Col    int
	Symbol string
	// Owner is the class or module that lacks the symbol, or nil.
	Owner       *string
	Message     string
	Evidence    json.RawMessage
	Confidence  workspace.Confidence
	Action      string
	Fingerprint string
	// Place is where Line is in a notebook.
	Place notebook.Place
}

// CompareFindings orders findings as reports list them.
func CompareFindings(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col),
		cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Message, b.Message),
		cmp.Compare(a.Confidence, b.Confidence), slices.Compare(a.Evidence, b.Evidence),
	)
}

// findingsOf refuses rows of the wrong shape, so that a faulty rule cannot pass for a quiet one.
func findingsOf(result *sqldb.Result) ([]Finding, error) {
	columns := schema.FindingColumns()
	if !slices.EqualFunc(result.Columns, columns, func(name string, column schema.Column) bool { return name == column.Name }) {
		return nil, fmt.Errorf("the columns %v are not those of a finding", result.Columns)
	}
	findings := make([]Finding, len(result.Rows))
	for i, row := range result.Rows {
		f := &findings[i]
		var confidence string
		fields := []any{&f.Kind, &f.File, &f.Line, &f.Col, &f.Symbol, &f.Owner, &f.Message, &f.Evidence, &confidence, &f.Action, &f.Fingerprint}
		for j, cell := range row {
			if cell == nil && !store(fields[j], cell) {
				return nil, fmt.Errorf("column %s is NULL, in a row for %v", columns[j].Name, cmp.Or(f.File, "no file"))
			} else if !store(fields[j], cell) {
				return nil, fmt.Errorf("column %s holds %#v, in the row %v", columns[j].Name, cell, row[:5])
			}
		}
		if f.Confidence = workspace.Confidence(confidence); f.Confidence.Rank() < 0 {
			return nil, fmt.Errorf("unknown confidence %q: use deterministic, high or likely", confidence)
		}
	}
	return findings, nil
}

// store puts a cell in a field of a Finding, and says whether it had the field's type.
func store(field, cell any) (ok bool) {
	switch field := field.(type) {
	case *string:
		*field, ok = cell.(string)
	case *int:
		number, isNumber := cell.(int64)
		*field, ok = int(number), isNumber
	case **string:
		if text, isText := cell.(string); isText {
			*field = &text
		}
		ok = *field != nil || cell == nil
	case *json.RawMessage:
		*field, ok = cell.(json.RawMessage)
		ok = ok || cell == nil
	}
	return ok
}

// placeOf returns where a line of a file, given from the root, is in its notebook.
func placeOf(w *workspace.Workspace, file string, line int) notebook.Place {
	return w.Project.Notebook(filepath.Join(w.Project.Root, file)).Place(line)
}
