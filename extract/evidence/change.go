package evidence

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/schema"
)

// Sources holds the content of files, by their paths from the root.
type Sources map[string][]byte

// Change is a file that differs from its earlier state.
type Change struct {
	File string
	// Old and New are its text, with lines that end in "\n".
	Old, New      string
	IsNew, IsGone bool
	old, now      func() *syntax.Tree
	changedLines  func() map[int]bool
}

// Sign is one thing that was seen in a change.
type Sign struct {
	Kind schema.SignKind `json:"kind"`
	File string          `json:"file"`
	Line int             `json:"line,omitempty"`
	// Name is the definition that it is about, with its class.
	Name   string `json:"name,omitempty"`
	Detail string `json:"detail"`
}

var testPath = lazy.Regexp(`(^|/)(tests?|__tests__|testdata|spec)/|(^|/)(test_[^/]*|tests?|conftest|[^/]*[._](test|spec))\.\w+$`)

// IsTest reports whether a file is a test, or lies among tests.
func IsTest(file string) bool { return testPath().MatchString(file) }

func isPython(file string) bool { return path.Ext(file) == ".py" }

// IsSource reports whether a file is code, in any common language.
func IsSource(file string) bool {
	return slices.Contains(strings.Fields(".py .js .mjs .cjs .ts .mts .jsx .tsx .go .rs .java .kt .c .cc .cpp .cs .rb .php .swift"), path.Ext(file))
}

// Compare returns the files that differ, in order.
func Compare(old, now Sources) (changes []*Change) {
	either := maps.Clone(old)
	maps.Copy(either, now)
	for _, file := range slices.Sorted(maps.Keys(either)) {
		before, was := old[file]
		after, is := now[file]
		if was == is && bytes.Equal(before, after) {
			continue
		}
		c := &Change{File: file, Old: syntax.DecodeLeniently(before), New: syntax.DecodeLeniently(after), IsNew: !was, IsGone: !is}
		c.old, c.now, c.changedLines = sync.OnceValue(func() *syntax.Tree { return parse(file, before) }), sync.OnceValue(func() *syntax.Tree { return parse(file, after) }), sync.OnceValue(c.diff)
		changes = append(changes, c)
	}
	return changes
}

// parse returns nil for what is not valid Python.
func parse(file string, content []byte) *syntax.Tree {
	if !isPython(file) {
		return nil
	}
	if tree, err := syntax.Parse(content); err == nil {
		return tree
	}
	return nil
}

// Changed reports whether a line of the file, as it is now, was added or altered.
func (c *Change) Changed(line int) bool { return c.changedLines()[line] }

func (c *Change) diff() map[int]bool {
	changed, at := map[int]bool{}, 0
	ended := func(text string) []byte { return []byte(strings.TrimSuffix(text, "\n") + "\n") }
	for line := range strings.Lines(string(diff.Diff("old", ended(c.Old), "new", ended(c.New)))) {
		switch {
		case line[0] == '@':
			_, _ = fmt.Sscanf(line[strings.IndexByte(line, '+'):], "+%d", &at)
		case at > 0 && line[0] != '-':
			changed[at] = line[0] == '+'
			at++
		}
	}
	return changed
}

// signs gathers those of one file.
type signs struct {
	*Change
	found []Sign
}

func (s *signs) add(kind schema.SignKind, line int, name, format string, arguments ...any) {
	if !slices.ContainsFunc(s.found[max(0, len(s.found)-8):], func(sign Sign) bool { return sign.Kind == kind && sign.Line == line && sign.Name == name }) {
		s.found = append(s.found, Sign{kind, s.File, line, name, fmt.Sprintf(format, arguments...)})
	}
}

func (s *signs) inOrder() []Sign {
	slices.SortStableFunc(s.found, func(a, b Sign) int { return cmp.Compare(a.Line, b.Line) })
	return s.found
}

func lineOf(t *syntax.Tree, node syntax.ID) int {
	if kind := t.Kind(node); kind == syntax.FunctionDef || kind == syntax.ClassDef {
		node = t.Kid(node, 0)
	}
	return t.Line(t.Nodes[node].Start)
}

// excerpt is the start of some code, to quote.
func excerpt(text string) string {
	const longest = 80
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > longest {
		return strings.ToValidUTF8(line[:longest], "") + "…"
	}
	return line
}
