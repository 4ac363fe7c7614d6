package structure

import (
	"regexp"
	"slices"
	"strings"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// holds tests a predicate on a match. Of the nodes of a repeated capture all must pass, or one for an #any- predicate.
func holds(predicate sitter.TextPredicateCapture, match *sitter.QueryMatch, source string) bool {
	textsOf := func(capture uint) (texts []string) {
		for _, node := range match.NodesForCaptureIndex(capture) {
			texts = append(texts, source[node.StartByte():node.EndByte()])
		}
		return texts
	}
	texts := textsOf(predicate.CaptureId)
	var others []string
	if capture, compares := predicate.Value.(uint); compares {
		// Two captures are compared in pairs.
		others = textsOf(capture)
		if len(others) != len(texts) && predicate.MatchAllNodes && predicate.Positive {
			return false
		}
		texts = texts[:min(len(texts), len(others))]
	}
	for i, text := range texts {
		var is bool
		switch value := predicate.Value.(type) {
		case string:
			is = text == value
		case []string:
			is = slices.Contains(value, text)
		case *regexp.Regexp:
			is = value.MatchString(text)
		default:
			is = text == others[i]
		}
		if passes := is == predicate.Positive; passes != predicate.MatchAllNodes {
			return passes
		}
	}
	return predicate.MatchAllNodes
}

// MayMatch is false for a source that lacks a text which each pattern demands. Looking for it is far cheaper than parsing.
func (q *Query) MayMatch(source string) bool {
	has := func(text string) bool { return strings.Contains(source, text) }
	for pattern, predicates := range q.predicates {
		rulesOut := func(predicate sitter.TextPredicateCapture) bool {
			count := q.compiled.CaptureQuantifiers(uint(pattern))[predicate.CaptureId]
			if !predicate.Positive || count != sitter.CaptureQuantifierOne && count != sitter.CaptureQuantifierOneOrMore {
				return false
			}
			switch value := predicate.Value.(type) {
			case string:
				return !has(value)
			case []string:
				return !slices.ContainsFunc(value, has)
			}
			return false
		}
		if !slices.ContainsFunc(predicates, rulesOut) {
			return true
		}
	}
	return false
}
