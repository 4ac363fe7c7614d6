package render

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

// Colours, as ANSI codes.
const (
	red    = 31
	green  = 32
	yellow = 33
)

// Report returns what hc verify prints, with one entry for each cause. With colour, its headings are coloured.
func Report(report *engine.Report, colour bool) string {
	return reportOf(report, byCause(report.Findings), colour)
}

// FullReport is Report with an entry for each finding.
func FullReport(report *engine.Report, colour bool) string {
	return reportOf(report, apart(report.Findings), colour)
}

func reportOf(report *engine.Report, entries []entry, colour bool) string {
	paint := func(code int, text string) string {
		if !colour {
			return text
		}
		return fmt.Sprintf("\x1b[%dm%s\x1b[0m", code, text)
	}
	var p page
	skipped := report.Summary.NotChecked
	switch report.Status {
	case engine.Pass:
		p.line("%s — %s", paint(green, "✓ verification passed"), nameFiles(report.Files))
		p.line("  %d call site(s) grounded in the repository · deterministic", report.Summary.CallSitesGrounded)
		if imports := report.Summary.Unjudged.Imports(); imports != "" {
			p.line("  %s %s", paint(yellow, "not judged:"), imports)
		}
	case engine.Incomplete:
		p.line("%s — no issue in %d file(s), %d not checked", paint(yellow, "! verification incomplete"), report.Summary.FilesChecked, len(skipped))
	case engine.Fail:
		var files []string
		for _, finding := range report.Findings {
			files = append(files, finding.File)
		}
		p.line("%s — %d issue(s) in %s", paint(red, "✗ verification failed"), len(files), nameFiles(slices.Compact(files)))
	}
	if since := report.Summary.Since; since != nil && since.Known > 0 {
		p.line("  not shown: %d issue(s) that %s already had", since.Known, Escape(since.Revision))
	}
	for _, entry := range entries {
		finding := entry[0]
		p.line("\n  %s %s%s", paint(red, "["+Escape(finding.Kind)+"]"), placeOf(finding), when(finding.CellID != "", " (cell id "+Escape(finding.CellID)+")"))
		p.line("  %s", Escape(finding.Message))
		if places := entry.places(); places != "" {
			p.line("  %s", places)
		}
		p.evidence(finding.Evidence)
		p.line("  confidence: %s · action: %s", finding.Confidence, Escape(finding.Action))
	}
	for _, file := range skipped {
		p.line("\n  %s %s\n  %s", paint(yellow, "[not checked]"), Escape(file.File), Escape(file.Reason))
	}
	if report.Unproved != nil {
		p.line("\n%s %d new reference(s)", paint(yellow, "neither proved nor run:"), len(report.Unproved))
		p.unproved(report.Unproved)
	}
	return p.String()
}

// unproved gives one line to neighbours that have the same reason, as the links of `a.b().c` do.
func (p *page) unproved(references []engine.Unproved) {
	var symbols []string
	for i, r := range references {
		symbols = append(symbols, "`"+r.Symbol+"`")
		if rest := references[i+1:]; len(rest) == 0 || rest[0].File != r.File || rest[0].Line != r.Line || rest[0].Reason != r.Reason {
			p.line("  %s", Escape(fmt.Sprintf("%s:%d %s: %s", r.File, r.Line, strings.Join(symbols, ", "), r.Reason)))
			symbols = nil
		}
	}
}

func nameFiles(files []string) string {
	if len(files) == 1 {
		return Escape(files[0])
	}
	return fmt.Sprint(len(files), " files")
}

// evidence writes the keys that it knows in a fixed order, then any others by name.
func (p *page) evidence(raw json.RawMessage) {
	var evidence map[string]json.RawMessage
	if json.Unmarshal(raw, &evidence) != nil {
		return
	}
	parentheses := ""
	if isCall := string(evidence["is_call"]); isCall == "true" || isCall == "1" {
		parentheses = "()"
	}
	delete(evidence, "is_call")
	if evidence["available_methods"] != nil {
		delete(evidence, "defined_at") // the list already says what the reader would find there
	}
	for _, known := range []struct{ key, label, suffix string }{
		{"did_you_mean", "did you mean:", parentheses + "?"},
		{"available_methods", "available methods:", "()"},
		{"available_attributes", "available attributes:", ""},
		{"available_names", "available names:", ""},
		{"expected", "expected:", ""},
		{"actual", "actual:  ", ""},
		{"signature", "signature:", ""},
		{"defined_at", "defined at:", ""},
		{"passed_at", "passed at:", ""},
		{"import_line", "add the import:", ""},
		{"installed", "installed:", ""},
		{"advice", "advice:", ""},
		{"note", "note:", ""},
		{"offset", "column:", ""},
		{"kind", "used as:", ""},
	} {
		p.fact(known.label, evidence[known.key], known.suffix)
		delete(evidence, known.key)
	}
	for _, key := range slices.Sorted(maps.Keys(evidence)) {
		p.fact(Escape(strings.ReplaceAll(key, "_", " "))+":", evidence[key], "")
	}
}

// fact writes one value after its label, or a list below it. It writes nothing for an empty one.
func (p *page) fact(label string, value json.RawMessage, suffix string) {
	var list []json.RawMessage
	if json.Unmarshal(value, &list) != nil {
		if text := plain(value); text != "" {
			p.line("  %s %s%s", label, text, suffix)
		}
		return
	}
	if len(list) > 0 {
		p.line("  %s", label)
	}
	for _, item := range list {
		p.line("    - %s%s", plain(item), suffix)
	}
}

// plain gives a JSON string without its quotes, and any other value as it is written.
func plain(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		text = string(value)
	}
	return Escape(text)
}

func placeOf(f engine.Finding) string { return Escape(f.Place(f.File, f.Line)) }
