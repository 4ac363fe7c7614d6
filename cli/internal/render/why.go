package render

import (
	"fmt"
	"strings"

	"github.com/hc/hc/engine"
)

// Explanation writes a line of source, and under it what became of each reference.
func Explanation(x *engine.Explanation) string {
	var p page
	write := func(format string, arguments ...any) { p.line("%s", Escape(fmt.Sprintf(format, arguments...))) }
	write("%s: %s", x.Place(x.File, x.Line), strings.TrimSpace(strings.ReplaceAll(x.Text, "\t", " ")))
	if x.Note != "" {
		write("  Note: %s", x.Note)
	} else if len(x.References) == 0 {
		write("  No name is read on this line.")
	}
	return p.String() + References(x.References)
}

// References writes what became of each reference, indented.
func References(references []engine.Reference) string {
	var p page
	write := func(format string, arguments ...any) { p.line("%s", Escape(fmt.Sprintf(format, arguments...))) }
	for _, r := range references {
		switch head := fmt.Sprintf("  col %d, %s `%s`:", r.Col, r.Kind, r.Symbol); r.Outcome {
		case engine.Resolved:
			write("%s resolved to %s", head, withPlace(r.Target, r.DefinedAt))
		case engine.Reported:
			write("%s reported as %s (%s): %s", head, r.Finding.Kind, r.Finding.Confidence, r.Finding.Message)
		case engine.Excused:
			write("%s failed, but is excused", head)
		case engine.Unresolvable:
			write("%s not judged", head)
		}
		if r.UnknownBecause != "" {
			write("      unknown, because %s", withPlace(r.UnknownBecause, r.LostAt))
		}
		for _, e := range r.Excuses {
			write("      %s (%s): %s", e.Name, e.Effect, e.Doc)
			if witness := withPlace(e.Witness, e.WitnessAt); witness != "" && (e.WitnessAt != "" || r.UnknownBecause == "") {
				write("        witness: %s", witness)
			}
		}
	}
	return p.String()
}

func withPlace(what, place string) string {
	if strings.HasSuffix(place, "(standard library)") {
		return strings.TrimPrefix(what+", in the standard library", ", ")
	} else if what == "" || place == "" {
		return what + place
	}
	return what + ", at " + place
}
