package compare

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// idMask stands for every id until the lists are sorted.
const idMask = "<id:?>"

var (
	uuidPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	})
	hexPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[[:xdigit:]]{16,}\b`) })
	// markPattern finds what an id's pattern must not reach into.
	markPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\x00*(?:<id:\d+>|<timestamp>|\$WORKSPACE|\$ROOT)|\x00+`)
	})
)

// idUse is one appearance of a generated id.
type idUse struct {
	value  string
	policy *policy
	// selector is the index of the policy's selector that named the leaf, and before the text since the last id.
	selector int
	before   string
	number   int
}

func (u *idUse) group() string { return cmp.Or(as[string](u.policy.Params["group"]), u.policy.ID) }

func (u *idUse) identity() string { return u.group() + "\x00" + u.value }

// idPattern returns what finds ids inside text. There is none for int and any, which take only a whole value.
func idPattern(pattern any) *regexp.Regexp {
	if pattern == "uuid" {
		return uuidPattern()
	} else if pattern == "hex" {
		return hexPattern()
	} else if source := as[string](as[map[string]any](pattern)["regex"]); source != "" {
		compiled, _ := regexp.Compile(source) // the manifest refuses one that does not compile
		return compiled
	}
	return nil
}

// idSpans returns where a policy finds ids in a leaf's text.
func (p *policy) idSpans(text string, isInteger bool) (spans [][]int) {
	if p.inText == nil {
		if pattern := cmp.Or(p.Params["pattern"], "any"); pattern == "any" && text != "" || pattern == "int" && isInteger {
			return [][]int{{0, len(text)}}
		}
		return nil
	}
	taken := markPattern().FindAllStringIndex(text, -1)
	for _, span := range p.inText.FindAllStringIndex(text, -1) {
		for len(taken) > 0 && taken[0][1] <= span[0] {
			taken = taken[1:]
		}
		if span[0] < span[1] && (len(taken) == 0 || span[1] <= taken[0][0]) {
			spans = append(spans, span)
		}
	}
	return spans
}

// maskIDs masks the ids in a leaf. Of two that overlap, the earlier wins.
func (z *normaliser) maskIDs(n *node, text string) {
	type found struct {
		start, end int
		policy     *policy
	}
	var all []found
	_, isInteger := n.leaf.(json.Number)
	for _, p := range n.policies {
		if p.Kind == generatedID {
			for _, span := range p.idSpans(text, isInteger) {
				all = append(all, found{span[0], span[1], p})
			}
		}
	}
	if all == nil {
		return
	}
	slices.SortStableFunc(all, func(a, b found) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	done := 0
	for _, id := range all {
		if id.start >= done {
			n.ids = append(n.ids, &idUse{value: text[id.start:id.end], policy: id.policy, selector: id.policy.selectorOf(z.path), before: text[done:id.start]})
			masked.WriteString(text[done:id.start] + idMask)
			done = id.end
		}
	}
	n.leaf, z.hasIDs = masked.String()+text[done:], true
	n.erased = n.leaf == idMask && n.instants == nil
}

// breakTies orders items that differ only in their ids by how those ids are used elsewhere. Without it their
// numbers would follow the order that the program happened to print them in.
func breakTies(tree *node) {
	const rounds = 3
	var holders []*node
	hasUnordered := false
	tree.walk(func(n *node) {
		if hasUnordered = hasUnordered || n.isUnordered(); n.ids != nil {
			holders = append(holders, n)
		}
	})
	labels := map[string]string{}
	for round := 0; hasUnordered && round < rounds; round++ {
		uses, contexts := map[string][]string{}, map[*node]string{}
		for _, n := range holders {
			place, row := n.place()
			if _, known := contexts[row]; !known {
				contexts[row] = digest(row.likeness(labels))
			}
			for i, use := range n.ids {
				uses[use.identity()] = append(uses[use.identity()], place+index(i)+contexts[row])
			}
		}
		for id, list := range uses {
			slices.Sort(list)
			labels[id] = digest(strings.Join(list, "\n"))
		}
		sortLists(tree, labels)
	}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// place returns a path to the node that no reordering changes, and the nearest item of an unordered list that holds it, or else itself.
func (n *node) place() (path string, row *node) {
	for at := n; at.parent != nil; at = at.parent {
		if at.parent.isUnordered() {
			path, row = "/*"+path, cmp.Or(row, at)
		} else {
			path = pointer(at.segment) + path
		}
	}
	return path, cmp.Or(row, n)
}

// numberIDs numbers each group's ids by first appearance: policy by policy, along its path and then its paths.
func (z *normaliser) numberIDs(tree *node) {
	var holders []*node
	var uses []*idUse
	tree.walk(func(n *node) {
		if n.ids != nil {
			holders, uses = append(holders, n), append(uses, n.ids...)
		}
	})
	slices.SortStableFunc(uses, func(a, b *idUse) int {
		return cmp.Or(cmp.Compare(slices.Index(z.policies, a.policy), slices.Index(z.policies, b.policy)), cmp.Compare(a.selector, b.selector))
	})
	numbers, counts := map[string]int{}, map[string]int{}
	for _, use := range uses {
		if numbers[use.identity()] == 0 {
			counts[use.group()]++
			numbers[use.identity()] = counts[use.group()]
		}
		use.number = numbers[use.identity()]
	}
	for _, n := range holders {
		var text strings.Builder
		rest := as[string](n.leaf)
		for _, use := range n.ids {
			text.WriteString(use.before + "<id:" + strconv.Itoa(use.number) + ">")
			rest = rest[len(use.before)+len(idMask):]
		}
		n.leaf = text.String() + rest
	}
}
