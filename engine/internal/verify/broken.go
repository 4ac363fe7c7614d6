package verify

import (
	"encoding/json"
	"strings"

	"github.com/hc/hc/engine/internal/workspace"
)

const brokenReference = "broken_reference"

// mergeBroken leaves one finding for a broken reference. If another kind reports it at least as surely, that one learns what
// became of the target; if less surely, it gives way.
func mergeBroken(findings []Finding) []Finding {
	type line struct {
		file string
		line int
	}
	others, dropped := map[line][]int{}, map[int]bool{}
	for i, f := range findings {
		if f.Kind != brokenReference {
			others[line{f.File, f.Line}] = append(others[line{f.File, f.Line}], i)
		}
	}
	for i, broken := range findings {
		for _, j := range others[line{broken.File, broken.Line}] {
			other := &findings[j]
			// What is done with a call's result is reported at that result's start, or at its member.
			bothAwait := strings.Contains(other.Message, "`await`") && strings.Contains(broken.Message, "`await`")
			if broken.Kind != brokenReference || other.Col != broken.Col && !bothAwait {
				continue
			}
			if other.Confidence == workspace.Likely && broken.Confidence != workspace.Likely {
				dropped[j] = true
			} else {
				dropped[i], other.Evidence = true, withChange(other.Evidence, broken.Evidence)
			}
		}
	}
	var kept []Finding
	for i, f := range findings {
		if !dropped[i] {
			kept = append(kept, f)
		}
	}
	return kept
}

// withChange adds to a finding's evidence. A rename is a better suggestion than a name that looks alike.
func withChange(evidence, change json.RawMessage) json.RawMessage {
	keys := map[string]json.RawMessage{}
	if json.Unmarshal(evidence, &keys) != nil || json.Unmarshal(change, &keys) != nil {
		return evidence
	}
	merged, _ := json.Marshal(keys) // of values that were just read
	return merged
}
