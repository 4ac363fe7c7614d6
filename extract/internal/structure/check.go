package structure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file refuses what tree-sitter would take without a word, and then ignore, misread or never finish.

const knownPredicates = "#eq? #not-eq? #any-eq? #any-not-eq? #match? #not-match? #any-match? #any-not-match? #any-of? #not-any-of?"

// mostCaptures is how many tree-sitter keeps for one node.
const mostCaptures = 3

func (t queryText) check() error {
	if len(t.tokens) > mostTokens {
		return fmt.Errorf("the syntax query has %d tokens, and may have %d", len(t.tokens), mostTokens)
	}
	captures, inPredicate := 0, false
	for i, each := range t.tokens {
		if captures++; each.text[0] != '@' || inPredicate {
			captures = 0
		}
		var err error
		switch {
		case captures > mostCaptures:
			err = t.errorAt(each.offset, "a node can have %d captures", mostCaptures)
		case each.text[0] == '"':
			err = t.checkEscapes(each)
		case t.startsPredicate(i):
			inPredicate, err = true, t.checkPredicate(i)
		case each.text == ")":
			inPredicate = false
		}
		if err != nil {
			return err
		}
	}
	return t.checkRepeats()
}

// textAt returns "" past either end.
func (t queryText) textAt(i int) string {
	if i < 0 || i >= len(t.tokens) {
		return ""
	}
	return t.tokens[i].text
}

// startsPredicate knows the old spelling too, `(.eq? ...)`.
func (t queryText) startsPredicate(i int) bool {
	return t.textAt(i-1) == "(" && (strings.HasPrefix(t.textAt(i), "#") || t.textAt(i) == ".")
}

func (t queryText) checkEscapes(quoted token) error {
	for i := 0; i < len(quoted.text); i++ {
		if quoted.text[i] != '\\' {
			continue
		}
		if i++; !strings.Contains(`\"nrt0`, quoted.text[i:i+1]) {
			return t.errorAt(quoted.offset+i-1, `tree-sitter would drop this backslash: write \\ for one, or \\\\ inside an SQL string`)
		}
	}
	return nil
}

func (t queryText) checkPredicate(i int) error {
	name := t.tokens[i]
	if !slices.Contains(strings.Fields(knownPredicates), name.text) {
		return t.errorAt(name.offset, "unknown predicate %s; there are: %s", name.text, knownPredicates)
	}
	arguments := t.tokens[i+1:]
	end := slices.IndexFunc(arguments, func(t token) bool { return t.text == ")" })
	if end < 0 {
		return nil
	}
	arguments = arguments[:end]
	isCapture := func(t token) bool { return t.text[0] == '@' }
	wants, fits := "a capture and one string", len(arguments) == 2 && !isCapture(arguments[1])
	if strings.HasSuffix(name.text, "eq?") {
		wants, fits = "a capture, and a string or another capture", len(arguments) == 2
	} else if strings.HasSuffix(name.text, "of?") {
		wants, fits = "a capture and some strings", len(arguments) >= 2 && !slices.ContainsFunc(arguments[1:], isCapture)
	}
	if !fits || !isCapture(arguments[0]) {
		return t.errorAt(name.offset, "%s takes %s", name.text, wants)
	}
	if pattern := arguments[1]; strings.HasSuffix(name.text, "match?") && len(pattern.text) > 1 && pattern.text[0] == '"' {
		unescape := strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\0`, "\x00")
		if _, err := regexp.Compile(unescape.Replace(pattern.text[1 : len(pattern.text)-1])); err != nil {
			return t.errorAt(pattern.offset, "%v", err)
		}
	}
	return nil
}

// group is an open bracket.
type group struct {
	isNode, isChoice bool
	// holdsParent says that one of its parts is a node with children.
	holdsParent bool
	// required and optional count its finished parts, by whether they need a node to match.
	required, optional int
}

func (g group) mayBeEmpty() bool {
	return !g.isNode && (g.required == 0 || g.isChoice && g.optional > 0)
}

// checkRepeats refuses the repeats on which tree-sitter can loop, out of any timeout's reach: that of a part which may
// match nothing, as in `((comment)?)*`, and that of an outermost node with children, as in `(_ (comment)?)*`.
func (t queryText) checkRepeats() error {
	open := []group{{}}
	for i := 0; i < len(t.tokens); i++ {
		text, next, mayBeEmpty, isParent := t.textAt(i), t.textAt(i+1), false, false
		switch {
		case text == "(" || text == "[":
			isGroup := text == "[" || next == "(" || next == "[" || strings.HasPrefix(next, `"`) || t.startsPredicate(i+1)
			open = append(open, group{isNode: !isGroup, isChoice: text == "["})
			for isPredicate := t.startsPredicate(i + 1); isPredicate && i+1 < len(t.tokens) && t.textAt(i+1) != ")"; {
				i++
			}
			continue
		case (text == ")" || text == "]") && len(open) > 1:
			last := open[len(open)-1]
			mayBeEmpty, isParent, open = last.mayBeEmpty(), last.holdsParent || last.isNode && last.required+last.optional > 0, open[:len(open)-1]
		case text[0] != '"' && (text != "_" || t.textAt(i-1) == "("):
			continue
		}
		for ; slices.Contains([]string{"*", "+", "?"}, t.textAt(i+1)) || strings.HasPrefix(t.textAt(i+1), "@"); i++ {
			suffix := t.tokens[i+1]
			switch repeats := suffix.text == "*" || suffix.text == "+"; {
			case repeats && mayBeEmpty:
				return t.errorAt(suffix.offset, "this repeats a part that may match nothing")
			case repeats && isParent && !slices.ContainsFunc(open, func(g group) bool { return g.isNode }):
				return t.errorAt(suffix.offset, "a node with children can be repeated only inside another node, such as (block ...)")
			}
			mayBeEmpty = mayBeEmpty || suffix.text == "*" || suffix.text == "?"
		}
		around := &open[len(open)-1]
		if around.holdsParent = around.holdsParent || isParent; mayBeEmpty {
			around.optional++
		} else {
			around.required++
		}
	}
	return nil
}
