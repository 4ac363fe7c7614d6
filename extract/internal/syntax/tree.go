// Package syntax parses Python 3.8 to 3.14 into a flat tree, and rejects what CPython's compile rejects.
package syntax

import (
	"sort"
	"unicode/utf8"
)

// ID names a node of one Tree.
type ID uint32

// None is the ID of an absent node. Its kind is Invalid and it has no children.
const None ID = 0

// Node holds no pointer, so that the garbage collector never walks a tree.
type Node struct {
	Kind  Kind
	Op    Op
	Flags Flags
	// Start and End are byte offsets into Tree.Source. They leave out enclosing parentheses,
	// except a tuple's or generator's own, and take in a definition's decorators.
	Start, End uint32
	Parent     ID
	// kidsEnd is where its children end in Tree.kids. They begin where those of the node before it end.
	kidsEnd uint32
}

// Span is a range of bytes in Tree.Source.
type Span struct{ Start, End uint32 }

// Feature is a use of syntax that Python 3.8 lacks.
type Feature struct {
	Name   string // as it reads in "<Name> needs Python 3.<Minor>"
	Minor  int
	Offset uint32
}

// Retirement is a use of syntax that newer Pythons reject.
type Retirement struct {
	LastMinor int    // Python 3.<LastMinor> is the newest to accept it
	Message   string // what later ones say
	Offset    uint32
}

// Tree is one parsed file. It never changes once Parse has returned it.
type Tree struct {
	// Source is the file as UTF-8, without a byte order mark, and with every line ending in "\n".
	Source string
	// Nodes holds None, then exactly the nodes under Root, children before their parent.
	Nodes    []Node
	Root     ID
	Comments []Span
	// Features holds the first use of each.
	Features []Feature
	// Retired is the use of syntax that Python dropped earliest, or nil.
	Retired *Retirement
	// Damage holds, in order, the statements that ParseAround passed over.
	Damage []Damage

	kids       []ID
	lineStarts []uint32
	respelled  map[ID]string
	// charsAtStride counts the characters before each multiple of stride, if a line is very long.
	charsAtStride []int
}

// Kind returns a node's kind.
func (t *Tree) Kind(id ID) Kind {
	t.Watch(id)
	return t.Nodes[id].Kind
}

// Op returns a node's operator.
func (t *Tree) Op(id ID) Op {
	t.Watch(id)
	return t.Nodes[id].Op
}

// Has reports whether a node has any of the flags.
func (t *Tree) Has(id ID, flags Flags) bool {
	t.Watch(id)
	return t.Nodes[id].Flags&flags != 0
}

// Parent returns the node that holds id, or None for the root.
func (t *Tree) Parent(id ID) ID {
	t.Watch(id)
	return t.Nodes[id].Parent
}

// Kids returns a node's children, laid out as its Kind describes.
func (t *Tree) Kids(id ID) []ID {
	t.Watch(id)
	end := t.Nodes[id].kidsEnd
	return t.kids[t.kidsStart(id):end:end]
}

func (t *Tree) kidsStart(id ID) uint32 { return t.Nodes[max(id, 1)-1].kidsEnd }

// Kid returns one child, or None when there are fewer.
func (t *Tree) Kid(id ID, index int) ID {
	t.Watch(id)
	start := t.kidsStart(id)
	if uint32(index) >= t.Nodes[id].kidsEnd-start {
		return None
	}
	return t.kids[start+uint32(index)]
}

// Text returns a node as written; for a Name or Ident, as Python spells it (NFKC).
func (t *Tree) Text(id ID) string {
	t.Watch(id)
	n := &t.Nodes[id]
	if n.Flags&FlagRespelled != 0 {
		return t.respelled[id]
	}
	return t.Source[n.Start:n.End]
}

// Contains reports whether inner lies within outer.
func (t *Tree) Contains(outer, inner ID) bool {
	o, i := &t.Nodes[outer], &t.Nodes[inner]
	return outer != None && o.Start <= i.Start && i.End <= o.End
}

// Line returns the line of a byte offset, counted from 1.
func (t *Tree) Line(offset uint32) int {
	return sort.Search(len(t.lineStarts), func(i int) bool { return t.lineStarts[i] > offset })
}

// Position returns the line and column of a byte offset. Both count from 1, the column in characters.
func (t *Tree) Position(offset uint32) (line, col int) {
	line = t.Line(offset)
	start := t.lineStarts[line-1]
	if offset-start <= stride || t.charsAtStride == nil {
		return line, 1 + countChars(t.Source[start:offset])
	}
	before := func(offset uint32) int {
		return t.charsAtStride[offset/stride] + countChars(t.Source[offset-offset%stride:offset])
	}
	return line, 1 + before(offset) - before(start)
}

const stride = 512

// countChars counts first bytes, so text may be cut inside a character.
func countChars(text string) (count int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

// measureLongLines keeps the cost of a column from growing with its line.
func (t *Tree) measureLongLines() {
	longest := uint32(len(t.Source)) - t.lineStarts[len(t.lineStarts)-1]
	for i := range len(t.lineStarts) - 1 {
		longest = max(longest, t.lineStarts[i+1]-t.lineStarts[i])
	}
	for at, count := 0, 0; longest > 4*stride && at <= len(t.Source); at += stride {
		t.charsAtStride = append(t.charsAtStride, count)
		count += countChars(t.Source[at:min(at+stride, len(t.Source))])
	}
}
