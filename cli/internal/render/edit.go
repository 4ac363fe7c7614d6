package render

import (
	"strings"

	"github.com/hc/hc/engine"
)

// Edited returns the lines that an edit changed, and the report on what it introduced.
func Edited(edited *engine.Edited, colour bool) string {
	var p page
	verb, how := "edited", ""
	if edited.Before == edited.After {
		verb = "no change to"
	} else if !edited.Written {
		verb = "would edit"
	}
	if !edited.Exact {
		how = " (the layout differed)"
	}
	p.line("%s %s%s", verb, Escape(edited.Place(edited.File, edited.Line)), how)
	for _, side := range [][2]string{{"-", edited.Before}, {"+", edited.After}} {
		for line := range strings.Lines(side[1]) {
			p.line("%s %s", side[0], Escape(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
		}
	}
	switch {
	case edited.Report == nil || len(edited.Report.Files) == 0:
	case edited.Report.Status == engine.Pass:
		p.line("✓ no new issue in %s", nameFiles(edited.Report.Files))
	default:
		return p.String() + Report(edited.Report, colour)
	}
	return p.String()
}
