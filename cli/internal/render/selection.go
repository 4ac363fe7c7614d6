package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

// testList returns the tests to run, one to a line, and nothing else.
func testList(a *engine.Affected) string {
	tests := slices.Concat(a.AffectedTests, a.TestsBeyondDepth)
	if a.Selection != nil {
		tests = a.SelectedTests
	}
	var text strings.Builder
	for _, test := range tests {
		// pytest would take these for an option, or a file of arguments.
		if strings.HasPrefix(test, "-") || strings.HasPrefix(test, "@") {
			test = "./" + test
		}
		text.WriteString(test + "\n")
	}
	return text.String()
}

func selection(a *engine.Affected) string {
	var p page
	var changed, tests, unparsed [][]string
	for _, symbol := range a.ChangedSymbols {
		changed = append(changed, []string{symbol.File, cmp.Or(symbol.Name, "(the module)"), symbol.What})
	}
	for _, file := range a.SelectsAll {
		changed = append(changed, []string{file, "(not traced)", "selects every test, unless given to --ignore"})
	}
	for _, test := range a.SelectedTests {
		tests = append(tests, []string{test})
	}
	for _, file := range a.Unparsed {
		unparsed = append(unparsed, []string{file})
	}
	p.listing("Changed", changed)
	p.listing("Tests", tests)
	if len(unparsed) > 0 {
		p.listing("Could not be read, and may be affected too", unparsed)
	}
	p.line("\nSelected %d of %d tests.", a.TestsSelected, a.TestsFound)
	return p.String()
}
