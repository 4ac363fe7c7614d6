package salvage

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// This file goes from an error to the statements that it damages.

// lines holds the logical lines of a file, up to an error at least. They go by their index, and -1 is none.
type lines struct {
	*file
	starts  []uint32
	indents []int
}

func (f *file) lines(obstacle *syntax.Obstacle) lines {
	l := lines{file: f, starts: obstacle.Statements}
	for _, start := range l.starts {
		l.indents = append(l.indents, f.indentAt(start))
	}
	return l
}

// guessStatements finds the logical lines before an offset without the lexer.
func (f *file) guessStatements(end uint32) (starts []uint32) {
	depth, conflicts := 0, f.conflicts
	for t := range f.tokens(syntax.Span{End: end}) {
		// Each side of a conflict may open the same bracket.
		if len(conflicts) > 0 && t.Start >= conflicts[0].End {
			depth, conflicts = 0, conflicts[1:]
		}
		if t.first && depth == 0 {
			starts = append(starts, t.Start)
		}
		depth = max(0, depth+nesting(t.text))
	}
	return starts
}

func nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// at returns the line that holds an offset.
func (l lines) at(offset uint32) int {
	i, _ := slices.BinarySearch(l.starts, offset+1)
	return i - 1
}

// keyword returns a line's first word, after any `async`.
func (l lines) keyword(i int) string {
	if i < 0 {
		return ""
	}
	return wordAt(strings.TrimPrefix(l.text[l.starts[i]:], "async "))
}

// above returns the last line before another that is indented by no more than a width.
func (l lines) above(i, width int) int {
	for i--; i >= 0 && l.indents[i] > width; i-- {
	}
	return i
}

func (l lines) parent(i int) int { return l.above(i, l.indents[i]-1) }

// sibling returns the line before another in the same block.
func (l lines) sibling(i int) int {
	if j := l.above(i, l.indents[i]); j >= 0 && l.indents[j] == l.indents[i] {
		return j
	}
	return -1
}

func isClause(word string) bool {
	return word == "elif" || word == "else" || word == "except" || word == "finally"
}

// head goes back from a clause to its statement, and from a definition to its decorators.
func (l lines) head(i int) int {
	for j := l.sibling(i); j >= 0 && (isClause(l.keyword(i)) || l.text[l.starts[j]] == '@'); j = l.sibling(i) {
		i = j
	}
	return i
}

// remove adds the damage that explains an error. It reports whether it found any.
func (f *file) remove(obstacle *syntax.Obstacle) bool {
	l, message := f.lines(obstacle), obstacle.Message
	last := l.at(obstacle.Offset)
	if last < 0 {
		return false
	}
	first, through, misindented := last, l.starts[last], false
	// An error about a missing part stands at the next statement, or at the end of the file.
	before := last
	if obstacle.Offset == l.starts[last] {
		before = max(0, last-1)
	}
	switch {
	case strings.HasPrefix(message, "unterminated triple-quoted"):
		return f.removeUnpaired(l, obstacle.Offset)
	case strings.HasPrefix(message, "expected an indented block"):
		first, through, misindented = before, l.unindentedBody(before), true
	case strings.HasPrefix(message, "expected 'except'"):
		for first = before; l.keyword(first) != "try" && l.parent(first) >= 0; {
			first = l.parent(first)
		}
		through = l.starts[first]
	case strings.Contains(message, "indent"):
		first, misindented = l.cutShort(last), true
	case strings.HasSuffix(message, "outside function") && l.keyword(l.lastBlock(last)) == "def":
		first, misindented = l.lastBlock(last), true
	}
	for first >= 0 {
		if l.removeFrom(first, through, misindented) {
			return true
		}
		// What stands for the damage is itself out of place.
		if first = l.head(first); l.parent(first) >= 0 {
			first = l.parent(first)
		} else {
			first--
		}
	}
	return false
}

// lastBlock returns the nearest statement before a line, in the same block, that has a body.
func (l lines) lastBlock(i int) int {
	j := l.sibling(i)
	for j >= 0 && j == i-1 {
		i, j = j, l.sibling(j)
	}
	return j
}

// cutShort returns the first of the statements that a line with a wrong indentation may belong to.
func (l lines) cutShort(i int) int {
	parent := l.parent(i)
	if parent < 0 {
		return max(0, i-1)
	}
	// The fault may be the parent's: a line that lost its indentation, and so ended the block before it.
	if before := l.sibling(parent); before >= 0 && before+1 < parent && (parent+1 == i || l.indents[parent+1] > l.indents[before+1]) {
		return before
	}
	return parent
}

// unindentedBody returns the start of the last line that may have been meant as the body of a header.
func (l lines) unindentedBody(header int) uint32 {
	last := header
	for next := header + 1; next < len(l.starts) && (next == header+1 || l.indents[next] >= l.indents[header]); next++ {
		word := l.keyword(next)
		if l.indents[next] <= l.indents[header] && (word == "def" || word == "class" || l.text[l.starts[next]] == '@') {
			break
		}
		if last = next; l.keyword(header) != "def" {
			break
		}
	}
	return l.starts[last]
}

// removeUnpaired adds as one damage the rest of a file in which a triple quote is not closed.
func (f *file) removeUnpaired(l lines, unterminated uint32) bool {
	f.unquoted = min(f.unquoted, f.firstUnpaired(unterminated))
	return l.removeBetween(syntax.Span{Start: l.starts[max(0, l.at(f.unquoted))], End: uint32(len(f.text))})
}

// firstUnpaired returns the first string that seems to hold code, as one does after a closing triple quote is lost.
func (f *file) firstUnpaired(unterminated uint32) uint32 {
	for t := range f.tokens(syntax.Span{End: unterminated}) {
		if !isTripleQuoted(t.text) {
			continue
		}
		for line := range strings.Lines(t.text) {
			line = strings.TrimLeft(line, " \t")
			if slices.Contains([]string{"def", "async", "class", "import", "from", "return"}, wordAt(line)) || strings.Contains(line, "=") {
				return t.Start
			}
		}
	}
	return unterminated
}

// removeBetween adds as one damage the whole statements that touch a span.
func (l lines) removeBetween(span syntax.Span) bool {
	first, through, least := -1, span.Start, 0
	for t := range l.tokens(span) {
		if !t.first {
			continue
		}
		if first < 0 {
			if first = l.at(t.Start); first < 0 {
				return false
			}
			least = l.indents[first]
		}
		through, least = t.Start, min(least, l.indentAt(t.Start))
	}
	for first >= 0 && l.indents[first] > least && l.parent(first) >= 0 {
		first = l.parent(first)
	}
	return first >= 0 && l.removeFrom(first, through, false)
}

// removeFrom adds as one damage the statements from a line to the one that holds an offset.
func (l lines) removeFrom(first int, through uint32, misindented bool) bool {
	through = max(through, l.starts[first])
	first = l.head(first)
	around := surroundings{misindented: misindented}
	for scope := l.parent(first); scope >= 0 && !around.inClass && !around.inFunction; scope = l.parent(scope) {
		around.inClass, around.inFunction = l.keyword(scope) == "class", l.keyword(scope) == "def"
	}
	return l.add(syntax.Span{Start: l.starts[first], End: l.endOf(l.starts[first], through)}, around)
}

// endOf returns where a statement ends. Where tree-sitter cannot tell, as after a bracket that is never closed,
// it is before the next line that is not indented further.
func (f *file) endOf(start, through uint32) uint32 {
	width, end, decorates := f.indentAt(start), start, false
	through = max(through+1, f.outline.ends[start], f.outline.ends[through])
	for t := range f.tokens(syntax.Span{Start: start, End: uint32(len(f.text))}) {
		if t.first {
			indent := f.indentAt(t.Start)
			continues := indent > width || nesting(t.text) < 0 || indent == width && (decorates || isClause(t.text))
			if t.Start >= through && !continues {
				break
			}
			if indent == width && nesting(t.text) == 0 {
				decorates = t.text == "@"
			}
		}
		end = t.End
	}
	return end + uint32(lineLength(f.text[end:]))
}
