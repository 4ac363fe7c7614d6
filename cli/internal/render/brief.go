package render

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/hc/hc/engine"
)

// briefly gives a finding on one line: what is wrong, where the receiver came from, and the likeliest fix.
func briefly(f engine.Finding) string {
	const mostNames, longestPart = 3, 160
	var evidence map[string]json.RawMessage
	_ = json.Unmarshal(f.Evidence, &evidence) // a team's rule may give none
	fact := func(before, key, after string) string {
		if text := plain(evidence[key]); text != "" {
			return " " + before + shorten(text, longestPart) + after
		}
		return ""
	}
	list := func(key string) string {
		var names []string
		if json.Unmarshal(evidence[key], &names) != nil || len(names) == 0 {
			return ""
		}
		return " It has: " + shorten(Escape(strings.Join(names[:min(len(names), mostNames)], ", ")), longestPart) + when(len(names) > mostNames, " and more") + "."
	}
	text := placeOf(f) + " [" + Escape(f.Kind) + "] " + shorten(Escape(f.Message), 2*longestPart)
	// What became of the target says both where it was and what to do.
	if evidence["change"] != nil {
		return text + when(f.Kind != "broken_reference", fact("It was ", "change", "."))
	}
	origin := cmp.Or(fact("Passed at ", "passed_at", "."), fact("Checked against ", "installed", "."), fact("Defined at ", "defined_at", "."))
	fix := fact("Did you mean `", "did_you_mean", "`?") + cmp.Or(fact("Add `", "import_line", "`."), fact("", "advice", ""), fact("Signature: `", "signature", "`."))
	return text + origin + cmp.Or(fix, list("available_attributes"), list("available_methods"), list("available_names"))
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// briefs writes a line for each cause while there is room, and counts the findings that are left.
func (p *page) briefs(findings []engine.Finding, room int) (left int) {
	entries := byCause(findings)
	for i, entry := range entries {
		text := briefly(entry[0])
		if places := entry.places(); places != "" {
			text += "\n    " + places
		}
		if room -= len(text); room < 0 && i > 0 {
			return countFindings(entries[i:])
		}
		p.line("  %s", text)
	}
	return 0
}
