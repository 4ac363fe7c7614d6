package manifest

import (
	"errors"
	"slices"
	"strings"
)

// Selector is the segments of a JSON pointer, where * stands for one segment and ** for any number.
type Selector []string

// ParseSelector reads a selector. Both "" and "/" are the root.
func ParseSelector(text string) (Selector, error) {
	if text == "" || text == "/" {
		return Selector{}, nil
	}
	if text[0] != '/' {
		return nil, errors.New("a selector starts with /, as in /result/value/rows/*/id")
	}
	segments := strings.Split(text[1:], "/")
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(strings.ReplaceAll(segment, "~1", "/"), "~0", "~")
	}
	return segments, nil
}

// Matches reports whether the selector names the node at a path of keys and indexes.
func (s Selector) Matches(path []string) bool {
	// Only the latest ** ever needs to take more.
	at, star, resume := 0, -1, 0
	for step := 0; step < len(path); {
		switch {
		case at < len(s) && s[at] == "**":
			star, resume, at = at, step, at+1
		case at < len(s) && (s[at] == "*" || s[at] == path[step]):
			at, step = at+1, step+1
		case star >= 0:
			resume++
			at, step = star+1, resume
		default:
			return false
		}
	}
	return !slices.ContainsFunc(s[at:], func(segment string) bool { return segment != "**" })
}

// Covers reports whether the selector names the node at a path, or one above it.
func (s Selector) Covers(path []string) bool { return append(slices.Clip(s), "**").Matches(path) }

func isWildcard(segment string) bool { return segment == "*" || segment == "**" }

func (s Selector) isBlanket() bool {
	return !slices.ContainsFunc(s, func(segment string) bool { return !isWildcard(segment) })
}
