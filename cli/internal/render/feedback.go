package render

import (
	"strings"

	"github.com/hc/hc/engine"
)

// Feedback returns what a hook tells an agent, or "". It is short, as Claude Code puts a text of over 10,000 characters in a file.
func Feedback(f *engine.Feedback) string {
	const roomForFindings, roomForVerdict, mostAdvice = 5000, 2500, 5
	var p page
	if f.GaveUp {
		p.line("hc let the agent stop, although this is not mended:\n")
	}
	if f.Report != nil {
		text, shown := clip(Report(f.Report, false), roomForFindings, "\n\n  [")
		p.line("%s", text)
		entries := byCause(f.Report.Findings)
		listed := min(len(entries), max(1, strings.Count(text, "\n\n  [")))
		if left := countFindings(entries[listed:]); !shown && left > 0 {
			p.line("\n  and %d more; hc verify lists them", left)
		}
		p.line("")
	}
	if j := f.Judgement; j != nil && j.Status != engine.VerdictPass {
		p.line("The sealed contract %s is %s: %.1000s", Escape(j.TaskID), j.Status, Escape(j.Reason))
		if text, _ := clip(Judgement(j), roomForVerdict, "\n"); f.Blocks {
			p.line("\n%s\n", text)
		}
	}
	if f.Refusal != nil {
		p.line("The sealed contract cannot be judged, so the work is unverified: %.1000s\n", Escape(f.Refusal.Error()))
	}
	if len(f.Advice) > 0 {
		p.line("hc cannot prove these wrong, so they do not block, but check them:")
		advice := byCause(f.Advice)
		for _, entry := range advice[:min(len(advice), mostAdvice)] {
			finding := entry[0]
			p.line("  [%s] %s (likely): %.300s", Escape(finding.Kind), placeOf(finding), strings.ReplaceAll(explanation(finding), "\n", " "))
			if places := entry.places(); places != "" {
				p.line("    %.400s", places)
			}
		}
		if len(advice) > mostAdvice {
			p.line("  and %d more; hc verify --min-confidence likely lists them", countFindings(advice[mostAdvice:]))
		}
	}
	if len(f.Uninstalled) > 0 {
		p.line("Newly declared but not installed: %.500s. hc cannot check what is imported from such a package, and it may be "+
			"invented: make sure that it exists, and is the one you mean, before you install it.", Escape(strings.Join(f.Uninstalled, ", ")))
	}
	if text := strings.TrimSpace(p.String()); text != "" {
		return text + "\n"
	}
	return ""
}

// clip cuts text to at most room bytes, at the last separator if there is one past the first.
func clip(text string, room int, separator string) (_ string, whole bool) {
	if len(text) <= room {
		return strings.TrimRight(text, "\n"), true
	}
	text = strings.ToValidUTF8(text[:room], "")
	if end := strings.LastIndex(text, separator); end > strings.Index(text, separator) {
		text = text[:end]
	}
	return text, false
}
