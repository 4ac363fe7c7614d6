// Package structure runs a user's tree-sitter query on Python source.
package structure

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/hc/hc/extract/internal/grammar"
)

// mostTokens keeps tree-sitter's compiler, which recurses and cannot be stopped, within its stack and a few seconds.
const mostTokens = 2000

// Query is a compiled query. It is safe for concurrent use.
type Query struct {
	compiled *sitter.Query
	// predicates holds each pattern's.
	predicates [][]sitter.TextPredicateCapture
}

// Compile returns a query that the caller closes, or an error that says where the fault is.
func Compile(source string) (*Query, error) {
	text := queryText{source, tokensOf(source)}
	if err := text.check(); err != nil {
		return nil, err
	}
	compiled, fault := sitter.NewQuery(grammar.Language(), source)
	if fault != nil {
		return nil, text.describe(fault)
	}
	// The binding's #any-eq? and #any-match? hold even when no node passes, so it is left no predicate to test.
	q := &Query{compiled, slices.Clone(compiled.TextPredicates)}
	clear(compiled.TextPredicates)
	if err := q.checkCaptures(text); err != nil {
		q.Close()
		return nil, err
	}
	return q, nil
}

// Close frees the query.
func (q *Query) Close() { q.compiled.Close() }

// checkCaptures refuses a pattern that could give no row, and a predicate that would test nothing.
func (q *Query) checkCaptures(text queryText) error {
	if len(q.predicates) == 0 {
		return errors.New("the syntax query is empty")
	}
	for _, wantsPredicates := range []bool{true, false} {
		for pattern, predicates := range q.predicates {
			start, counts := int(q.compiled.StartByteForPattern(uint(pattern))), q.compiled.CaptureQuantifiers(uint(pattern))
			if !wantsPredicates && !slices.ContainsFunc(counts, func(n sitter.CaptureQuantifier) bool { return n != sitter.CaptureQuantifierZero }) {
				return text.errorAt(start, "this pattern captures nothing: put a name such as @node after the part that you want")
			}
			for _, predicate := range predicates {
				other, compares := predicate.Value.(uint)
				if counts[predicate.CaptureId] == sitter.CaptureQuantifierZero || compares && counts[other] == sitter.CaptureQuantifierZero {
					return text.errorAt(start, `a predicate names a capture of another pattern: put both in one pair of parentheses, as in ((identifier) @a (#eq? @a "x"))`)
				}
			}
		}
	}
	return nil
}

// queryText is a query as written.
type queryText struct {
	source string
	tokens []token
}

type token struct {
	text   string
	offset int
}

func tokensOf(source string) (tokens []token) {
	for _, span := range regexp.MustCompile(`(?s);[^\n]*|"(?:[^"\\]|\\.)*"|[#@]?[\pL\pN_-][\pL\pN_.?!-]*|\S`).FindAllStringIndex(source, -1) {
		if source[span[0]] != ';' {
			tokens = append(tokens, token{source[span[0]:span[1]], span[0]})
		}
	}
	return tokens
}

func (t queryText) errorAt(offset int, format string, arguments ...any) error {
	before := t.source[:min(offset, len(t.source))]
	line, col := 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("bad syntax query at line %d, column %d: %s", line, col, fmt.Sprintf(format, arguments...))
}

func (t queryText) describe(fault *sitter.QueryError) error {
	offset := int(fault.Offset)
	switch fault.Kind {
	case sitter.QueryErrorNodeType:
		return t.errorAt(offset, "Python's grammar has no node %q", fault.Message)
	case sitter.QueryErrorField:
		return t.errorAt(offset, "Python's grammar has no field %q", fault.Message)
	case sitter.QueryErrorCapture:
		return t.errorAt(offset, "nothing before this is captured as @%s", fault.Message)
	case sitter.QueryErrorStructure:
		return t.errorAt(offset, "Python's grammar never has this part in this place")
	case sitter.QueryErrorPredicate:
		// Only the pattern's line is known.
		return fmt.Errorf("bad syntax query in the pattern at line %d: %s", fault.Row+1, fault.Message)
	}
	if i := slices.IndexFunc(t.tokens, func(t token) bool { return t.offset+len(t.text) > offset }); i >= 0 {
		return t.errorAt(offset, "unexpected %q", t.tokens[i].text)
	}
	return t.errorAt(offset, "it ends too soon: is a bracket not closed?")
}
