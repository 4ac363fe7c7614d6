package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/probe"
)

// Volatile is a path at which the source does not agree with itself.
type Volatile struct {
	// Path has * for each index of a list.
	Path string `json:"path"`
	// Covered says that the runs agree there once they are normalised, or that it is excluded or in an optional probe.
	Covered bool `json:"covered"`
	// Proposal is never accepted.
	Proposal manifest.Policy `json:"proposal"`
}

const humanDecision = "human_decision"

// Volatility takes the repeated runs of each input, and returns the paths that vary, sorted.
func (r *Rules) Volatility(runs [][]*probe.Record) []Volatile {
	bare := &Rules{probes: r.probes}
	proposals, uncovered := map[string]manifest.Policy{}, map[string]bool{}
	for _, records := range runs {
		records = slices.DeleteFunc(slices.Clone(records), func(record *probe.Record) bool { return record.Status != probe.Observed })
		for i := 1; i < len(records); i++ {
			varying, shuffled := map[string]bool{}, shuffles{}
			for _, d := range slices.Concat(bare.differences(records[0], records[i])) {
				n, proposal := cmp.Or(d.source, d.target), propose(d)
				if list := shuffled.around(d); list != nil {
					n, proposal = list, manifest.Policy{Kind: multiset, Reason: "the same items came in another order"}
				}
				path := n.rawPath(true)
				if earlier, known := proposals[path]; known && earlier.Reason != proposal.Reason {
					proposal = undecided()
				}
				proposals[path], varying[path] = proposal, true
			}
			remaining, _ := r.differences(records[0], records[i])
			for _, d := range remaining {
				path := nearest(cmp.Or(d.source, d.target).rawPath(true), varying)
				if uncovered[path] = true; proposals[path].Kind == "" {
					proposals[path] = propose(d)
				}
			}
		}
	}
	var volatile []Volatile
	for i, path := range slices.Sorted(maps.Keys(proposals)) {
		p := proposals[path]
		p.ID, p.Path, p.Paths, p.Origin = fmt.Sprintf("proposed-%d", i+1), path, []string{}, "inferred"
		if p.Params == nil {
			p.Params = map[string]any{}
		}
		volatile = append(volatile, Volatile{path, !uncovered[path], p})
	}
	return volatile
}

// nearest returns the path, or the nearest above it, that is among some paths; or else the path itself.
func nearest(path string, among map[string]bool) string {
	for above := path; above != ""; above = above[:strings.LastIndexByte(above, '/')] {
		if among[above] {
			return above
		}
	}
	return path
}

// shuffles remembers which lists hold the same items as their counterparts.
type shuffles map[*node]bool

// around returns the outermost list around a difference whose items were only reordered, or nil.
func (s shuffles) around(d difference) (list *node) {
	sorted := func(list *node) (items []string) {
		for _, item := range list.items {
			items = append(items, item.key())
		}
		slices.Sort(items)
		return items
	}
	if d.source == nil || d.target == nil {
		return nil
	}
	for a, b := d.source.parent, d.target.parent; a != nil; a, b = a.parent, b.parent {
		if _, known := s[a]; !known {
			s[a] = a.items != nil && slices.Equal(sorted(a), sorted(b))
		}
		if s[a] {
			list = a
		}
	}
	return list
}

func undecided() manifest.Policy {
	return manifest.Policy{Kind: humanDecision, Reason: "it varies between runs in a way that no policy describes"}
}

// propose guesses the policy that would explain a difference.
func propose(d difference) manifest.Policy {
	if d.source == nil || d.target == nil || !d.source.isLeaf() || !d.target.isLeaf() {
		return undecided()
	}
	a, b := asText(d.source.leaf), asText(d.target.leaf)
	id := func(pattern string) manifest.Policy {
		return manifest.Policy{Kind: generatedID, Params: map[string]any{"pattern": pattern}, Reason: "each run has another " + pattern + " id"}
	}
	switch {
	case a == b:
		return undecided()
	case uuidPattern().ReplaceAllString(a, idMask) == uuidPattern().ReplaceAllString(b, idMask):
		return id("uuid")
	case instantPattern().ReplaceAllString(a, timestampMark) == instantPattern().ReplaceAllString(b, timestampMark):
		return manifest.Policy{Kind: timestamp, Reason: "each run has another instant"}
	case areEpochSeconds(d.source.leaf, d.target.leaf):
		return manifest.Policy{Kind: timestamp, Params: map[string]any{"epoch": true}, Reason: "each run has another time, in seconds since 1970"}
	case typeName(d.source) == "a string" && hexPattern().ReplaceAllString(a, idMask) == hexPattern().ReplaceAllString(b, idMask):
		return id("hex")
	}
	return undecided()
}

// areEpochSeconds reports whether two values could be times on one day between 2001 and 2100.
func areEpochSeconds(a, b any) bool {
	const earliest, latest, day = 1e9, 4.1e9, 86400
	x, _ := as[json.Number](a).Float64()
	y, _ := as[json.Number](b).Float64()
	return earliest < x && x < latest && math.Abs(x-y) < day
}
