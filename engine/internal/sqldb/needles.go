package sqldb

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// Pattern is a regular expression behind a quick test. Go's matcher is slow on a pattern that does not
// begin with a literal, as an alternation does not, and nearly every line lacks the pattern's words.
type Pattern struct {
	*regexp.Regexp
	// needles holds literals of which every match has one; it is nil where none are known.
	needles []needle
}

// needle is ASCII text; with fold, it stands for any case.
type needle struct {
	text string
	fold bool
}

func newPattern(text string) (*Pattern, error) {
	compiled, err := regexp.Compile(text)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return &Pattern{compiled, needlesOf(tree)}, nil
}

// find returns where the first match starts and ends, or nil.
func (p *Pattern) find(text string) []int {
	if p.needles != nil && !slices.ContainsFunc(p.needles, func(n needle) bool { return n.mayBeIn(text) }) {
		return nil
	}
	return p.FindStringIndex(text)
}

func (n needle) mayBeIn(text string) bool {
	if !n.fold {
		return strings.Contains(text, n.text)
	}
	const caseBit = 0x20
	for i := range len(text) {
		// Some other letters fold to ASCII ones, as the Kelvin sign does to k.
		if text[i] >= utf8.RuneSelf || text[i]|caseBit == n.text[0]|caseBit && strings.EqualFold(text[i:min(i+len(n.text), len(text))], n.text) {
			return true
		}
	}
	return false
}

func needlesOf(tree *syntax.Regexp) (needles []needle) {
	switch tree.Op {
	case syntax.OpLiteral:
		if !slices.ContainsFunc(tree.Rune, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return []needle{{string(tree.Rune), tree.Flags&syntax.FoldCase != 0}}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needlesOf(tree.Sub[0])
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if own := needlesOf(part); shortest(own) > shortest(needles) {
				needles = own
			}
		}
	case syntax.OpAlternate:
		for _, branch := range tree.Sub {
			own := needlesOf(branch)
			if own == nil {
				return nil
			}
			needles = append(needles, own...)
		}
	default:
	}
	return needles
}

func shortest(needles []needle) int {
	if needles == nil {
		return 0
	}
	return len(slices.MinFunc(needles, func(a, b needle) int { return len(a.text) - len(b.text) }).text)
}

// Matches reports whether the pattern is found in a text.
func (p *Pattern) Matches(text string) bool { return p.find(text) != nil }
