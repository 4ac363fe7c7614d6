package assure

import (
	"encoding/json"
	"strings"
)

// Brief returns a value as JSON on one line, spaced as it is delivered, and cut after so many characters.
func Brief(value any, longest int) string {
	var compact, out strings.Builder
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	quoted, escaped, length := false, false, 0
	for _, r := range strings.TrimSuffix(compact.String(), "\n") {
		if length++; length > longest {
			return out.String() + "..."
		}
		out.WriteRune(r)
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case r == '"':
			quoted = !quoted
		case !quoted && (r == ',' || r == ':'):
			out.WriteByte(' ')
		}
	}
	return out.String()
}

// Change gives the two raw values in short. Of long texts it shows the part in which they begin to differ.
func (d Divergence) Change() string {
	const longest, lead = 120, 40
	source, target := d.RawSource, d.RawTarget
	before, _ := source.(string)
	after, _ := target.(string)
	a, b, same := []rune(before), []rune(after), 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same > longest-lead {
		source, target = "..."+string(a[same-lead:]), "..."+string(b[same-lead:])
	}
	return Brief(source, longest) + " -> " + Brief(target, longest)
}

// Counterexample returns the smallest input that diverged, and the one that it was made from, or "".
func (r *Result) Counterexample() (smallest, original string) {
	const longest = 2000
	switch {
	case r.Found != nil:
		return Brief(r.Found.Minimized.Input, longest), Brief(r.Found.Original.Input, longest)
	case r.Smallest != nil:
		return Brief(r.Smallest.Value, longest), Brief(r.Smallest.Value, longest)
	}
	return "", ""
}
