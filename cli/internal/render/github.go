package render

import (
	"fmt"
	"strings"

	"github.com/hc/hc/engine"
)

// Annotations returns a report as GitHub workflow commands, one a line.
func Annotations(report *engine.Report) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	punctuation := strings.NewReplacer(":", "%3A", ",", "%2C")
	property := func(text string) string { return Escape(punctuation.Replace(data.Replace(text))) }
	var p page
	ranges := report.Ranges()
	for i, f := range report.Findings {
		end := ranges[i].End
		region := fmt.Sprintf("line=%d,endLine=%d", f.Line, end.Line)
		if f.Cell != 0 {
			region = fmt.Sprintf("line=%d,endLine=%d", f.FileLine, f.FileLine)
		} else if end.Line == f.Line { // GitHub takes columns only within one line
			region += fmt.Sprintf(",col=%d,endColumn=%d", f.Col, end.Col)
		}
		p.line("::%s file=%s,%s,title=%s::%s", level(f), property(report.RepositoryPath(f.File)), region, property(f.Kind), data.Replace(cellOf(f)+Message(f)))
	}
	for _, skipped := range report.Summary.NotChecked {
		p.line("::error file=%s,title=not checked::%s", property(report.RepositoryPath(skipped.File)), data.Replace(Escape(skipped.Reason)))
	}
	for _, r := range report.Unproved {
		p.line("::notice file=%s,line=%d,col=%d,title=neither proved nor run::%s", property(report.RepositoryPath(r.File)), r.Line, r.Col, data.Replace(Escape("`"+r.Symbol+"`: "+r.Reason)))
	}
	return p.String()
}

// StepSummary returns a report as Markdown for a GitHub job's summary, which has room for what annotations leave out.
func StepSummary(report *engine.Report) string {
	// GitHub drops a step's summary that is over 1 MiB.
	const room = 900 << 10
	text, more := FullReport(report, false), ""
	if len(text) > room {
		text, more = text[:strings.LastIndexByte(text[:room], '\n')+1], "\nThe rest is in the step's log.\n"
	}
	// In an indented block nothing is markup, and nothing can end the block early.
	return "\n### hc verify\n\n    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ") + "\n" + more
}
