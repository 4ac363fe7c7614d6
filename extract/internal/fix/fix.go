// Package fix turns what a finding suggests into edits of its file.
package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/span"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
)

// Advice is what a finding suggests. Any part may be empty.
type Advice struct {
	// Name is the name that was probably meant. If it is for a call's keyword, Keywords holds those that were rejected.
	Name     string
	Keywords []string
	Import   string
	Await    bool
}

// Fix is one way to mend a finding. Its edits are in order, and do not overlap.
type Fix struct {
	Title string
	Edits []Edit
}

// Edit replaces a range. Its text ends lines with "\n".
type Edit struct {
	Start, End span.Position
	Text       string
}

// change is an Edit in offsets.
type change struct {
	start, end int
	text       string
}

func insert(at int, text string) change { return change{at, at, text} }

// fixer works on one finding.
type fixer struct {
	*span.Source
	mark span.Mark
	// node is what the finding is about, or None.
	node syntax.ID
}

// For returns the fixes for a finding. None of them makes a valid file invalid. file is nil unless it is Python.
func For(w *world.World, file *world.File, source *span.Source, mark span.Mark, advice Advice) (fixes []Fix) {
	x := fixer{source, mark, source.Node(mark)}
	offer := func(title string, changes []change) {
		slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.start, b.start) })
		if len(changes) == 0 || file != nil && file.Err == nil && !x.compilesWith(changes) {
			return
		}
		fix := Fix{Title: title}
		for _, c := range changes {
			fix.Edits = append(fix.Edits, Edit{x.Position(c.start), x.Position(c.end), c.text})
		}
		fixes = append(fixes, fix)
	}
	if advice.Await && x.node != syntax.None {
		offer("Add `await`", x.await(w, file))
	}
	if advice.Import != "" && x.node != syntax.None {
		offer("Add `"+advice.Import+"`", x.addImport(advice.Import))
	}
	if advice.Name != "" {
		offer("Change to `"+advice.Name+"`", x.rename(advice.Name, advice.Keywords))
	}
	return fixes
}

func (x fixer) compilesWith(changes []change) bool {
	var text strings.Builder
	done := 0
	for _, c := range changes {
		if c.start < done {
			return false
		}
		text.WriteString(x.Text[done:c.start] + c.text)
		done = c.end
	}
	_, err := syntax.Parse(syntax.AsUTF8(text.String() + x.Text[done:]))
	return err == nil
}

func (x fixer) start(node syntax.ID) int { return int(x.File.Nodes[node].Start) }
func (x fixer) end(node syntax.ID) int   { return int(x.File.Nodes[node].End) }

func (x fixer) replace(node syntax.ID, text string) change {
	return change{x.start(node), x.end(node), text}
}

// enclosing returns the nearest node of a kind around a node, or None.
func (x fixer) enclosing(node syntax.ID, kind syntax.Kind) syntax.ID {
	for node != syntax.None && x.File.Kind(node) != kind {
		node = x.File.Parent(node)
	}
	return node
}

// surround puts text before and after an expression, with parentheses unless it binds as tightly as a call.
func (x fixer) surround(node syntax.ID, before, after string) []change {
	if !slices.Contains([]syntax.Kind{syntax.Name, syntax.Attribute, syntax.Call, syntax.Subscript}, x.File.Kind(node)) {
		before, after = before+"(", ")"+after
	}
	changes := []change{insert(x.start(node), before), insert(x.end(node), after)}
	return slices.DeleteFunc(changes, func(c change) bool { return c.text == "" })
}
