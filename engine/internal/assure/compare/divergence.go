package compare

import (
	"cmp"
	"fmt"
	"unicode/utf8"
)

// Divergence is one place at which two records differ. A side that lacks the value has the raw path "".
// A long value is cut down to text, around the first difference.
type Divergence struct {
	Path             string `json:"path"`
	RawPathSource    string `json:"raw_path_source"`
	RawPathTarget    string `json:"raw_path_target"`
	RawSource        any    `json:"raw_source"`
	RawTarget        any    `json:"raw_target"`
	NormalizedSource any    `json:"normalized_source"`
	NormalizedTarget any    `json:"normalized_target"`
	PolicyID         string `json:"policy_id"`
	PolicyKind       string `json:"policy_kind"`
	Why              string `json:"why"`
	// Mandatory is false in an optional probe and under an exclusion, which ExcludedBy then names.
	Mandatory  bool    `json:"mandatory"`
	ExcludedBy *string `json:"excluded_by"`
}

const (
	shortText = 60
	// clipBytes is the most of one value that a divergence holds.
	clipBytes = 400
)

func (d difference) describe(mandatory bool) Divergence {
	out := Divergence{Path: d.path, PolicyID: "exact", PolicyKind: "exact", Why: d.why, Mandatory: mandatory}
	if id := d.excludedBy(); id != "" {
		out.ExcludedBy = &id
	}
	if d.source != nil {
		out.RawPathSource, out.RawSource, out.NormalizedSource = d.source.rawPath(false), d.source.raw, d.source.plain()
	}
	if d.target != nil {
		out.RawPathTarget, out.RawTarget, out.NormalizedTarget = d.target.rawPath(false), d.target.raw, d.target.plain()
	}
	out.RawSource, out.RawTarget = clipBoth(out.RawSource, out.RawTarget)
	out.NormalizedSource, out.NormalizedTarget = clipBoth(out.NormalizedSource, out.NormalizedTarget)
	if n := cmp.Or(d.source, d.target); len(n.policies) > 0 {
		p := cmp.Or(find(n.policies, absTolerance, relTolerance), find(n.policies, generatedID, timestamp), n.policies[0])
		out.PolicyID, out.PolicyKind = p.ID, p.Kind
	}
	return out
}

func clipBoth(a, b any) (any, any) {
	x, y := asText(a), asText(b)
	at := commonPrefix(x, y)
	if len(x) > clipBytes {
		a = clipText(x, at)
	}
	if len(y) > clipBytes {
		b = clipText(y, at)
	}
	return a, b
}

// clipText keeps the part of a long text around an offset, and says how much is left out.
func clipText(text string, at int) string {
	if len(text) <= clipBytes {
		return text
	}
	start := runeStart(text, max(0, at-clipBytes/4))
	end := runeStart(text, min(len(text), start+clipBytes))
	clipped := text[start:end]
	if start > 0 {
		clipped = fmt.Sprintf("[%d bytes]…%s", start, clipped)
	}
	if end < len(text) {
		clipped = fmt.Sprintf("%s…[%d bytes]", clipped, len(text)-end)
	}
	return clipped
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return runeStart(a, n)
}

func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
