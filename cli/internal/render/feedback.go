package render

import (
	"strings"

	"github.com/hc/hc/engine"
)

// Feedback returns what a hook tells an agent, or "". It is short, as Claude Code puts a text of over 10,000 characters in a file.
func Feedback(f *engine.Feedback) string {
	const roomForFindings, roomForVerdict, roomForAdvice, mostSilenced = 4000, 2500, 1000, 5
	var p page
	if f.GaveUp {
		p.line("hc let the agent stop, although this is not mended:\n")
	}
	if f.Report != nil {
		p.line("✗ hc found %d issue(s) that this work introduced:", len(f.Report.Findings))
		if left := p.briefs(f.Report.Findings, roomForFindings); left > 0 {
			p.line("  and %d more; hc verify lists them", left)
		}
	}
	if len(f.Silenced) > 0 {
		p.line("%s", map[bool]string{
			true:  "Silencing is not mending: this code is as wrong as before. Mend it, or if hc is mistaken, stop again and the user will be told.",
			false: "The agent silenced these findings, and did not mend them:",
		}[f.Blocks])
		for _, silenced := range f.Silenced[:min(len(f.Silenced), mostSilenced)] {
			p.line("  %s %s %s", placeOf(silenced.Finding), shorten(Escape(silenced.Message), 200), silenced.By)
		}
		if len(f.Silenced) > mostSilenced {
			p.line("  and %d more", len(f.Silenced)-mostSilenced)
		}
	}
	if j := f.Judgement; j != nil && j.Status != engine.VerdictPass {
		p.line("The sealed contract %s is %s: %.1000s", Escape(j.TaskID), j.Status, Escape(j.Reason))
		if f.Blocks {
			p.line("\n%s\n", strings.TrimSpace(shorten(Judgement(j), roomForVerdict)))
		}
	}
	if f.Refusal != nil {
		p.line("The sealed contract cannot be judged, so the work is unverified: %.1000s\n", Escape(f.Refusal.Error()))
	}
	if len(f.Advice) > 0 {
		p.line("hc cannot prove these wrong, so they do not block, but check them:")
		if left := p.briefs(f.Advice, roomForAdvice); left > 0 {
			p.line("  and %d more; hc verify --min-confidence likely lists them", left)
		}
	}
	if len(f.Uninstalled) > 0 {
		p.line("Newly declared but not installed: %.500s. hc cannot check what is imported from such a package, and it may be "+
			"invented: make sure that it exists, and is the one you mean, before you install it.", Escape(strings.Join(f.Uninstalled, ", ")))
	}
	for _, note := range f.Notes {
		p.line("hc: %s.", shorten(Escape(note), 1000))
	}
	if text := strings.TrimSpace(p.String()); text != "" {
		return text + "\n"
	}
	return ""
}
