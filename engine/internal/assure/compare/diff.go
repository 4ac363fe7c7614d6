package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hc/hc/engine/internal/assure/exact"
)

// difference is two nodes that differ. One is nil if its side lacks it.
type difference struct {
	path           string
	source, target *node
	why            string
}

// excludedBy names the exclusion that both sides are under, or is "".
func (d difference) excludedBy() string {
	if a, b := cmp.Or(d.source, d.target), cmp.Or(d.target, d.source); b.excludedBy != "" {
		return a.excludedBy
	}
	return ""
}

// differ gives each difference to report, until that returns false.
type differ struct {
	report func(difference) bool
	// work is how many more pairs of nodes may be tried in pairing unordered lists. Past that, items go by position.
	work *int
}

func differences(path string, source, target *node) (all []difference) {
	const mostWork = 5_000_000
	differ{work: new(mostWork), report: func(d difference) bool {
		all = append(all, d)
		return true
	}}.diff(path, source, target)
	return all
}

func (d differ) diff(path string, a, b *node) bool {
	differs := func(why string) bool { return d.report(difference{path, a, b, why}) }
	switch {
	case a == nil && b == nil:
		return true
	case a == nil:
		return differs("only the target has it")
	case b == nil:
		return differs("only the source has it")
	case a.fields != nil && b.fields != nil:
		keys := slices.Concat(a.keys(), b.keys())
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			if !d.diff(path+pointer(key), a.fields[key], b.fields[key]) {
				return false
			}
		}
		return true
	case a.items != nil && b.items != nil:
		if len(a.items) != len(b.items) && !differs(fmt.Sprintf("the source has %d item(s) and the target %d", len(a.items), len(b.items))) {
			return false
		}
		return d.diffItems(path, a, b)
	case !a.isLeaf() || !b.isLeaf():
		return differs(typesDiffer(a, b))
	}
	why := whyLeavesDiffer(a, b)
	return why == "" || differs(why)
}

func (d differ) diffItems(path string, a, b *node) bool {
	partners := b.items
	if a.isUnordered() && b.isUnordered() {
		partners = d.pair(a.items, b.items)
	}
	for i, item := range a.items[:min(len(a.items), len(partners))] {
		if !d.diff(path+index(i), item, partners[i]) {
			return false
		}
	}
	// In an unordered list, the difference in length does not say which items are extra.
	for i := len(a.items); a.isUnordered() && i < len(partners); i++ {
		if !d.diff(path+index(i), nil, partners[i]) {
			return false
		}
	}
	return true
}

func typeName(n *node) string {
	if n.fields != nil {
		return "an object"
	} else if n.items != nil {
		return "a list"
	}
	switch leaf := n.leaf.(type) {
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case json.Number:
		if exact.IsInteger(leaf) {
			return "an integer"
		}
		return "a fractional number"
	}
	return "null"
}

func typesDiffer(a, b *node) string {
	return "the source has " + typeName(a) + " and the target " + typeName(b)
}

// whyLeavesDiffer returns "" if they do not.
func whyLeavesDiffer(a, b *node) string {
	if a.leaf == b.leaf {
		return whyPlaceholdersDiffer(a, b)
	}
	x, isNumber := a.leaf.(json.Number)
	y, isOtherNumber := b.leaf.(json.Number)
	if isNumber && isOtherNumber && find(a.policies, absTolerance, relTolerance) != nil {
		if slices.ContainsFunc(a.policies, func(p *policy) bool { return slices.Contains(b.policies, p) && p.tolerates(x, y) }) {
			return ""
		}
		return "the numbers differ by more than the tolerance"
	}
	if typeName(a) != typeName(b) {
		return typesDiffer(a, b)
	}
	text, isText := a.leaf.(string)
	switch other := as[string](b.leaf); {
	case !isText:
		return "the values differ"
	case a.raw == b.raw && a.ids == nil && b.ids == nil && slices.Equal(a.policies, b.policies):
		return "" // only the two records' roots differ
	case a.ids != nil && b.ids != nil && withoutDigits(text) == withoutDigits(other) && !slices.EqualFunc(a.ids, b.ids, func(x, y *idUse) bool { return x.number == y.number }):
		return "a generated id here does not stand for the same thing on both sides"
	case max(len(text), len(other)) > shortText || strings.Contains(text, "\n"):
		before := text[:commonPrefix(text, other)]
		return fmt.Sprintf("the texts first differ at line %d, column %d", 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]))
	}
	return "the texts differ"
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return '0' <= r && r <= '9' }), "")
}

func whyPlaceholdersDiffer(a, b *node) string {
	if !slices.EqualFunc(a.ids, b.ids, func(x, y *idUse) bool { return x.group() == y.group() }) {
		return "the generated ids are of different groups"
	} else if len(a.instants) != len(b.instants) {
		return "the sides have different numbers of instants"
	}
	for i, at := range a.instants {
		if gap := distance(at.seconds, b.instants[i].seconds); gap.Cmp(at.tolerance) > 0 {
			return "the instants are " + clipText(strings.TrimSuffix(strings.TrimRight(gap.FloatString(9), "0"), "."), 0) + " s apart, which is more than the tolerance"
		}
	}
	return ""
}

func distance(x, y *big.Rat) *big.Rat {
	gap := new(big.Rat).Sub(x, y)
	return gap.Abs(gap)
}

func (p *policy) tolerates(a, b json.Number) bool {
	if p.tolerance == nil || p.Kind == timestamp {
		return false
	}
	x, y := exact.Rat(a), exact.Rat(b)
	gap := distance(x, y)
	if p.Kind == absTolerance {
		return gap.Cmp(p.tolerance) <= 0
	}
	larger := slices.MaxFunc([]*big.Rat{new(big.Rat).Abs(x), new(big.Rat).Abs(y)}, (*big.Rat).Cmp)
	return gap.Cmp(larger.Mul(larger, p.tolerance)) <= 0
}
