package python

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// Tests says what stands between the start of a function and a point in it.
type Tests uint8

// What may stand there, least first.
const (
	NoTests Tests = iota
	// OtherTests are conditions and handlers that do not mention the value.
	OtherTests
	// TestsOfIt mention the value, other than to compare it with None.
	TestsOfIt
)

// TestsBefore looks at the conditions under which a node is evaluated, for what they may say about a value.
// It also returns the test that decided that.
func (f *File) TestsBefore(node, value syntax.ID) (tests Tests, test syntax.ID) {
	root := value
	for kind := f.Kind(root); kind == syntax.Call || kind == syntax.Subscript || kind == syntax.Await || kind == syntax.Attribute && f.Text(f.Kid(root, 0)) != "self"; kind = f.Kind(root) {
		root = f.Kid(root, 0)
	}
	note := func(at syntax.ID) {
		found := OtherTests
		if f.mentions(at, root) {
			found = TestsOfIt
		}
		if found > tests {
			tests, test = found, at
		}
	}
	for id := f.FlowAt(node); id != 0 && f.Flows[id].Kind != FlowStart; id = f.Flows[id].Dominator {
		if point := &f.Flows[id]; point.Kind == FlowTrue || point.Kind == FlowFalse {
			note(point.Node)
		}
	}
	// A chain of `or` has no one test that every path goes through.
	frame := f.ScopeAt(node).Frame().Node
	for child, around := node, f.Parent(node); around != frame && around != syntax.None; child, around = around, f.Parent(around) {
		switch f.Kind(around) {
		case syntax.If, syntax.IfExp, syntax.While, syntax.Match:
			if child != f.Kid(around, 0) {
				note(f.Kid(around, 0))
			}
		case syntax.Try:
			if tests == NoTests && f.Kid(around, 1) != syntax.None {
				tests, test = OtherTests, around
			}
		default:
		}
	}
	return tests, test
}

func (f *File) mentions(test, value syntax.ID) (found bool) {
	text := f.Text(value)
	Walk(f.Tree, test, func(node syntax.ID) bool {
		found = found || f.Kind(node) == f.Kind(value) && f.Text(node) == text
		return !found && (f.Kind(node) != syntax.Compare || f.Kind(f.Kid(f.Kid(node, 1), 0)) != syntax.NoneLiteral || f.Text(f.Kid(node, 0)) != text)
	})
	return found
}

// ExpectsError reports whether a node stands where its function handles, or asserts, a wrong type.
func (f *File) ExpectsError(node syntax.ID) bool {
	swallows := func(item syntax.ID) bool { return Swallows(CalleeName(f.Tree, f.Kid(item, 0))) }
	handles := func(handler syntax.ID) bool {
		named := f.Text(f.Kid(handler, 0))
		return strings.Contains(named, "AttributeError") || strings.Contains(named, "TypeError")
	}
	for around := f.Parent(node); around != syntax.None && f.Kind(around) != syntax.FunctionDef; around = f.Parent(around) {
		if f.Kind(around) == syntax.With && slices.ContainsFunc(f.Kids(f.Kid(around, 0)), swallows) ||
			f.Kind(around) == syntax.Try && slices.ContainsFunc(f.Kids(f.Kid(around, 1)), handles) {
			return true
		}
	}
	return false
}
