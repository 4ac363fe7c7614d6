package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
)

const (
	maxCandidates = 10
	// maxSteps bounds the comparisons of one search, which a very repetitive file could make quadratic.
	maxSteps = 50_000_000
)

type search struct {
	dialect      dialect
	text, find   string
	file, wanted []token
	// inner holds the tokens of the strings and comments that have been looked into, by their index in file.
	inner map[int][]token
	steps int
}

// match is a span of the file, from the search text's first token to its last.
type match struct {
	start, end int
	exact      bool
	// indents gives the file's indentation for each of the search text's.
	indents []indentPair
	// shift gives the same for the lines of a wrapped string, if they differ.
	shift indentPair
	// rewrapped gives the file's spelling of each string that the search text wraps differently.
	rewrapped   map[string]string
	differences []string
}

type indentPair struct{ wanted, file string }

func newSearch(d dialect, text, find string) *search {
	return &search{dialect: d, text: text, find: find, file: lex(d, text), wanted: lex(d, find), inner: map[int][]token{}}
}

// locate returns the one place that the search text names.
func (s *search) locate() (match, error) {
	found, partial := s.exactMatches()
	// An exact match in a comment or a string must not draw an edit away from code that is only laid out differently.
	if len(found) == 0 || len(found) == 1 && s.enclosing(found[0].start) >= 0 {
		found = append(found, s.tokenMatches(0)...)
	}
	if len(found) == 0 {
		found = s.wrappedMatches()
	}
	switch {
	case s.steps > maxSteps:
		return match{}, errors.New("the file is too repetitive to search for so long a text: use a shorter one")
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return match{}, s.refuse("ambiguous", found)
	}
	near := s.tokenMatches(min(maxDifferences, len(s.wanted)/2))
	if len(near) == 0 || len(s.wanted) < 3 && len(partial) > 0 {
		near = partial
	}
	return match{}, s.refuse("no_match", near)
}

func (s *search) refuse(code string, matches []match) *Refusal {
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.start, b.start) })
	refusal := &Refusal{Code: code, Candidates: []Candidate{}}
	for _, m := range matches[:min(len(matches), maxCandidates)] {
		line := s.text[lineStart(s.text, m.start):lineEnd(s.text, m.start)]
		refusal.Candidates = append(refusal.Candidates, Candidate{Line: lineOf(s.text, m.start), Text: excerpt(strings.Trim(line, blanks)), Differences: m.differences})
	}
	return refusal
}

// margins splits the white space off both ends of a text.
func margins(text string) (lead, core, trail string) {
	core = strings.TrimLeft(text, blanks)
	lead, core = text[:len(text)-len(core)], strings.TrimRight(core, blanks)
	return lead, core, text[len(lead)+len(core):]
}

// exactMatches returns the places that have the search text itself, and those where it is part of another value.
func (s *search) exactMatches() (found, partial []match) {
	lead, core, trail := margins(s.find)
	for at := 0; len(found) < maxCandidates && s.steps <= maxSteps; at++ {
		n := strings.Index(s.text[at:], s.find)
		if n < 0 {
			break
		}
		at, s.steps = at+n, s.steps+1+len(s.find)/64
		m := match{start: at + len(lead), end: at + len(lead) + len(core), exact: true}
		switch whole := s.splitValue(m.start, m.end); {
		case whole != "" && len(partial) < maxCandidates:
			m.differences = []string{fmt.Sprintf("the file has `%s`, of which the search has only a part", excerpt(whole))}
			partial = append(partial, m)
		case whole != "":
		case trail != "" && strings.Contains(trail, "\n") && !endsLine(trail) && strings.HasPrefix(s.text[at+len(s.find):], " "):
			// It ends halfway through the next line's indentation.
		default:
			found = append(found, m)
		}
	}
	return found, partial
}

// tokenAt returns the index of the first token that ends after an offset.
func tokenAt(tokens []token, at int) int {
	return sort.Search(len(tokens), func(i int) bool { return tokens[i].end() > at })
}

// enclosing returns the index of the string or comment that an offset is inside, or -1.
func (s *search) enclosing(at int) int {
	if i := tokenAt(s.file, at); i < len(s.file) && s.file[i].kind >= quoted && s.file[i].start < at {
		return i
	}
	return -1
}

// splitValue returns the token that a span would cut, or part from its sign; or "".
func (s *search) splitValue(start, end int) string {
	for _, at := range []int{start, end} {
		tokens := s.file
		if i := s.enclosing(at); i >= 0 {
			tokens = s.inside(i)
		}
		switch i := tokenAt(tokens, at); {
		case i == len(tokens):
		case tokens[i].start < at:
			return tokens[i].text
		case at == start && i > 0 && tokens[i-1].sign:
			return s.text[tokens[i-1].start:tokens[i].end()]
		}
	}
	return ""
}

// inside splits a string or comment into its delimiters, escapes, words, numbers and operators.
func (s *search) inside(i int) []token {
	if s.inner[i] != nil {
		return s.inner[i]
	}
	outer := s.file[i]
	tokens, limit := []token{{text: outer.text[:outer.open], start: outer.start}}, outer.end()-int(outer.shut)
	for at := tokens[0].end(); at < limit; {
		rest := s.text[at:limit]
		if strings.IndexByte(blanks, rest[0]) >= 0 {
			at++
			continue
		}
		t, last := bracedCode.scanAtom(rest), tokens[len(tokens)-1]
		if outer.kind == quoted && len(rest) > 1 && rest[0] == '\\' && strings.IndexByte("abfnrtv", rest[1]) >= 0 {
			t = token{text: rest[:2]}
		} else if t.kind == word && isUnspaced(t.text) {
			t.text = t.text[:wordRune(t.text)]
		}
		t.start = at
		t.sign = t.isOneOf("-+") && len(rest) > 1 && strings.IndexByte(".0123456789", rest[1]) >= 0 && (last.kind == symbol || last.end() < at)
		tokens, at = append(tokens, t), t.end()
	}
	s.inner[i] = append(tokens, token{text: s.text[limit:outer.end()], start: limit})
	return s.inner[i]
}

// tokenMatches returns the places that have the fewest differences from the search text, and at most so many.
func (s *search) tokenMatches(most int) (found []match) {
	for i := 0; i < len(s.file) && len(s.wanted) > 0 && s.steps <= maxSteps; i++ {
		m, ok := s.align(i, most)
		if !ok {
			continue
		}
		if len(found) > 0 && len(m.differences) < most {
			found = nil
		}
		if most = len(m.differences); len(found) < maxCandidates {
			found = append(found, m)
		}
		if len(found) == maxCandidates && most <= 1 {
			break
		}
	}
	return found
}
