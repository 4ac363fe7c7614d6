// Package gitignore matches paths against gitignore patterns, as git does.
package gitignore

import (
	"path/filepath"
	"strings"
)

// Rules is an immutable stack of pattern lists, innermost first. A nil *Rules ignores nothing.
type Rules struct {
	outer *Rules
	base  string // the folder that the patterns are relative to, ending in a separator

	patterns []pattern
	byName   map[string][]int // patterns that are a plain name, which most are
	globs    []int            // all the others
}

type pattern struct {
	glob           string
	prefix, suffix string // literal ends of glob, for quick rejection
	middle         string // a literal that follows its first stars, likewise
	negated        bool
	foldersOnly    bool
	anchored       bool // matches the path from base, not the last name
}

// With returns r overlaid with the pattern lines in text, which are relative to the folder dir.
func (r *Rules) With(dir, text string) *Rules {
	separator := string(filepath.Separator)
	inner := &Rules{outer: r, base: strings.TrimSuffix(dir, separator) + separator, byName: map[string][]int{}}
	for line := range strings.SplitSeq(text, "\n") {
		p, ok := parsePattern(line)
		if !ok {
			continue
		}
		if !p.anchored && p.prefix == p.glob {
			inner.byName[p.glob] = append(inner.byName[p.glob], len(inner.patterns))
		} else {
			inner.globs = append(inner.globs, len(inner.patterns))
		}
		inner.patterns = append(inner.patterns, p)
	}
	if len(inner.patterns) == 0 {
		return r
	}
	return inner
}

func parsePattern(line string) (p pattern, ok bool) {
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	line = trimUnescapedSpaces(line)
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.foldersOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.glob = strings.TrimPrefix(line, "/")
	p.prefix = p.glob
	if i := strings.IndexAny(p.glob, `*?[\`); i >= 0 {
		p.prefix = p.glob[:i]
		p.suffix = p.glob[strings.LastIndexAny(p.glob, `*?[]\/`)+1:]
		p.middle = strings.TrimLeft(p.glob[i:], "*/")
		p.middle = p.middle[:strings.IndexAny(p.middle+"*", `*?[\`)]
	}
	return p, p.glob != ""
}

func trimUnescapedSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && len(trimmed) < len(line) {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

// Ignores reports whether the last pattern to match path excludes it. It does not look at the
// folders above path: a caller that descends stops at the first ignored one.
func (r *Rules) Ignores(path string, isFolder bool) bool {
	for ; r != nil; r = r.outer {
		rel, inside := strings.CutPrefix(path, r.base)
		if !inside {
			continue
		}
		if i := r.lastMatch(filepath.ToSlash(rel), isFolder); i >= 0 {
			return !r.patterns[i].negated
		}
	}
	return false
}

func (r *Rules) lastMatch(rel string, isFolder bool) int {
	name := rel[strings.LastIndexByte(rel, '/')+1:]
	last := -1
	for _, i := range r.byName[name] {
		if isFolder || !r.patterns[i].foldersOnly {
			last = i
		}
	}
	for n := len(r.globs) - 1; n >= 0 && r.globs[n] > last; n-- {
		p := &r.patterns[r.globs[n]]
		text := name
		if p.anchored {
			text = rel
		}
		if (isFolder || !p.foldersOnly) && p.matches(text) {
			return r.globs[n]
		}
	}
	return last
}

func (p *pattern) matches(text string) bool {
	rest, ok := strings.CutPrefix(text, p.prefix)
	return ok && strings.HasSuffix(rest, p.suffix) && strings.Contains(rest, p.middle) &&
		matchGlob(p.glob, len(p.prefix), rest) == matched
}
