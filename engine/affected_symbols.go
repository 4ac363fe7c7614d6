package engine

import (
	"context"
	"slices"

	"github.com/hc/hc/engine/internal/questions"
)

// Selection is the tests that the changed definitions reach.
type Selection struct {
	// ChangedSymbols leaves out what differs only in comments or layout.
	ChangedSymbols []ChangedSymbol `json:"changed_symbols"`
	// SelectedTests holds pytest's node ids. A file stands for all its tests.
	SelectedTests []string `json:"selected_tests"`
	// TestsSelected and TestsFound count test functions, without their parameters.
	TestsSelected int `json:"tests_selected"`
	TestsFound    int `json:"tests_found"`
	// SelectsAll holds the untraced files on whose account every test is selected.
	SelectsAll []string `json:"selects_all"`
}

// ChangedSymbol is a definition that differs.
type ChangedSymbol struct {
	File string `json:"file"`
	// Name is f, C or C.method, and "" for the file's own code.
	Name string `json:"name"`
	// What is added, removed or changed.
	What string `json:"what"`
}

func (s *Snapshot) selectTests(ctx context.Context, diff *questions.Diff, opts AffectedOptions, a *Affected) error {
	edits, err := diff.Edits(ctx, s.internal(), opts.Base, opts.Head)
	if err != nil {
		return err
	}
	rows, err := questions.Ask[struct {
		Role     string `json:"role"`
		File     string `json:"file"`
		NodeID   string `json:"node_id"`
		Selected bool   `json:"selected"`
	}](ctx, s.internal(), diff.SymbolsQuestion(edits))
	if err != nil {
		return err
	}
	a.MaxDepth, a.Selection = 0, &Selection{ChangedSymbols: []ChangedSymbol{}, SelectedTests: []string{}, SelectsAll: []string{}}
	for _, edit := range edits {
		a.ChangedSymbols = append(a.ChangedSymbols, ChangedSymbol{edit.File, edit.Name, edit.What})
		if edit.Name != "" || edit.What != "removed" {
			a.AffectedFiles = append(a.AffectedFiles, edit.File)
		}
	}
	found, selected := map[string]int{}, map[string][]string{}
	for _, row := range rows {
		switch row.Role {
		case "unparsed":
			a.Unparsed = append(a.Unparsed, row.File)
		case "selects all":
			a.SelectsAll = append(a.SelectsAll, row.File)
		default:
			found[row.File]++
			if a.TestsFound++; row.Selected {
				a.AffectedTests, selected[row.File] = append(a.AffectedTests, row.File), append(selected[row.File], row.NodeID)
			}
		}
	}
	a.AffectedTests = slices.Compact(a.AffectedTests)
	for _, file := range a.AffectedTests {
		ids, count := selected[file], len(selected[file])
		if count == found[file] || slices.Contains(ids, file) {
			ids, count = []string{file}, found[file]
		}
		a.SelectedTests, a.TestsSelected = append(a.SelectedTests, ids...), a.TestsSelected+count
	}
	a.AffectedFiles = append(a.AffectedFiles, a.AffectedTests...)
	slices.Sort(a.AffectedFiles)
	a.AffectedFiles = slices.Compact(a.AffectedFiles)
	return nil
}
