package world

import (
	"encoding/binary"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file splits a project's file into parts, so that an edit inside a function matters only to those who looked into it.
//
// Whoever gets hold of a file rests on its outline: all that is outside the bodies of its outermost functions, and what those
// bodies add to classes and modules. To read any more of a body, go through the methods here. The build tag audit checks that.

// Kinds of fact about a file.
const (
	outlineFact  reads.Kind = "outline"
	bodyFact     reads.Kind = "body"
	codeFact     reads.Kind = "code"
	usesFact     reads.Kind = "uses"
	mentionsFact reads.Kind = "mentions"
)

// parts is nil in a file that counts as a whole: one that is installed, damaged, or not tracked.
type parts struct {
	// bodies holds the Block of each outermost function, in order.
	bodies                []syntax.ID
	inBody                []*reads.Set
	code, exact, lines    *reads.Set
	byKey                 memo.Table[reads.Question, struct{}]
	outlineDigest, digest func() uint64
}

// split returns what getting hold of a file rests on.
func (f *File) split() *reads.Set {
	exact := f.fact(reads.Content, "")
	if f.Origin != schema.InProject || f.Err != nil || f.Stub || f.IsNotebook() {
		return exact
	}
	p := &parts{exact: exact, code: f.fact(codeFact, ""), lines: f.fact(reads.Positions, "")}
	for _, scope := range f.Scopes {
		if node := f.Nodes[scope.Node]; scope.Kind == python.FunctionScope && node.Kind == syntax.FunctionDef && scope.Outer().Frame() == f.Module {
			p.bodies = append(p.bodies, f.Kid(scope.Node, 5))
		}
	}
	slices.SortFunc(p.bodies, func(a, b syntax.ID) int { return int(f.Nodes[a].Start) - int(f.Nodes[b].Start) })
	for i := range p.bodies {
		p.inBody = append(p.inBody, f.fact(bodyFact, strconv.Itoa(i)))
	}
	p.outlineDigest = sync.OnceValue(f.hashOutline)
	p.digest = sync.OnceValue(func() uint64 { return f.hashBodies(p.bodies) })
	f.parts = p
	f.audit()
	return f.fact(outlineFact, "")
}

func (f *File) fact(kind reads.Kind, key string) *reads.Set {
	fact := reads.Fact{Question: reads.Question{Kind: kind, File: f.Path, Key: key}, Content: f.content}
	if kind != reads.Content && kind != reads.Positions {
		fact.Digest = func() uint64 { return f.digestOf(kind, key) }
	}
	return reads.Of(fact)
}

func (f *File) noteFact(kind reads.Kind, key string) {
	if f.parts != nil {
		f.parts.byKey.Get(reads.Question{Kind: kind, Key: key}, func() *struct{} {
			reads.Note(f.fact(kind, key))
			return &struct{}{}
		})
	}
}

// bodyAt returns the number of the body that holds a node, or -1.
func (f *File) bodyAt(node syntax.ID) int {
	bodies, at := f.parts.bodies, &f.Nodes[node]
	i := sort.Search(len(bodies), func(i int) bool { return f.Nodes[bodies[i]].End > at.Start })
	if i == len(bodies) || at.Start < f.Nodes[bodies[i]].Start {
		return -1
	}
	return i
}

// Enter notes that the work at hand reads the function around a node.
func (f *File) Enter(node syntax.ID) {
	if f.parts != nil {
		if i := f.bodyAt(node); i >= 0 {
			reads.Note(f.parts.inBody[i])
		}
	}
}

// Scan returns the nodes, and notes that the work at hand reads all the code.
func (f *File) Scan() []syntax.Node {
	if f.parts != nil {
		reads.Note(f.parts.code)
	}
	return f.Nodes
}

// Walk is python.Walk, and notes the functions that it may go through.
func (f *File) Walk(node syntax.ID, visit func(syntax.ID) bool) {
	if p, at := f.parts, f.Nodes[node]; p != nil {
		i := sort.Search(len(p.bodies), func(i int) bool { return f.Nodes[p.bodies[i]].Start >= at.Start })
		for ; i < len(p.bodies) && f.Nodes[p.bodies[i]].End <= at.End; i++ {
			reads.Note(p.inBody[i])
		}
	}
	python.Walk(f.Tree, node, visit)
}

// BodyOf returns the Block of a def, which may then be read.
func (f *File) BodyOf(def syntax.ID) syntax.ID {
	body := f.Kid(def, 5)
	f.Enter(body)
	return body
}

// Source returns the text, and notes that the work at hand reads every byte of it.
func (f *File) Source() string {
	if f.parts != nil {
		reads.Note(f.parts.exact)
	}
	return f.Tree.Source
}

// Text returns a node as written.
func (f *File) Text(node syntax.ID) string {
	if kind := f.Nodes[node].Kind; kind == syntax.ClassDef || kind == syntax.FunctionDef {
		f.Source()
	}
	return f.Tree.Text(node)
}

// Mentions reports whether some text stands anywhere in the file.
func (f *File) Mentions(text string) bool {
	f.noteFact(mentionsFact, text)
	return strings.Contains(f.Tree.Source, text)
}

// Uses returns the places where the file reads a name. The functions around them may be read.
func (f *File) Uses(name string) python.Uses {
	f.noteFact(usesFact, name)
	return f.File.Uses(name)
}

// ScopeOf returns the scope of the body of a def, lambda or class, which may then be read.
func (f *File) ScopeOf(definition syntax.ID) *python.Scope {
	if f.parts != nil && f.Nodes[definition].Kind == syntax.FunctionDef {
		f.BodyOf(definition)
	}
	return f.File.ScopeOf(definition)
}

// Line returns the line of a byte offset, counted from 1.
func (f *File) Line(offset uint32) int {
	if f.parts != nil {
		reads.Note(f.parts.lines)
	}
	return f.Tree.Line(offset)
}

// Position returns the line and column of a byte offset.
func (f *File) Position(offset uint32) (line, col int) {
	if f.parts != nil {
		reads.Note(f.parts.lines)
	}
	return f.Tree.Position(offset)
}

func (f *File) digestOf(kind reads.Kind, key string) uint64 {
	switch p := f.parts; kind {
	case outlineFact:
		return p.outlineDigest()
	case codeFact:
		return p.digest()
	case mentionsFact:
		return digestOf(strings.Contains(f.Tree.Source, key))
	case usesFact:
		return f.hashBodies(f.bodiesUsing(key))
	default:
		// Bodies go by number, which is safe because their number and order are part of the outline.
		if i, _ := strconv.Atoi(key); i < len(p.bodies) {
			return f.hashBodies(p.bodies[i : i+1])
		}
		return 0
	}
}

func (f *File) bodiesUsing(name string) (bodies []syntax.ID) {
	uses := f.File.Uses(name)
	for _, node := range slices.Concat(uses.Calls, uses.Reads) {
		if i := f.bodyAt(node); i >= 0 {
			bodies = append(bodies, f.parts.bodies[i])
		}
	}
	slices.Sort(bodies)
	return slices.Compact(bodies)
}

// hasher takes numbers and texts in a way that no two sequences share.
type hasher struct {
	xxhash.Digest
	f *File
}

func (f *File) newHasher() *hasher {
	h := &hasher{f: f}
	h.Reset()
	return h
}

func (h *hasher) number(n int) {
	var buffer [binary.MaxVarintLen64]byte
	_, _ = h.Write(binary.AppendVarint(buffer[:0], int64(n)))
}

func (h *hasher) text(node syntax.ID) {
	at := h.f.Nodes[node]
	h.number(int(at.End - at.Start))
	_, _ = h.WriteString(h.f.Tree.Source[at.Start:at.End])
}

// shape takes statements one by one, which leaves out the comments and the space between them.
func (h *hasher) shape(node syntax.ID, intoBodies bool) {
	f, at := h.f, h.f.Nodes[node]
	h.number(int(at.Kind) | int(at.Flags)<<8)
	switch at.Kind {
	case syntax.Module, syntax.Block, syntax.Group, syntax.FunctionDef, syntax.ClassDef, syntax.If, syntax.For, syntax.While, syntax.With,
		syntax.Try, syntax.Handler, syntax.Match, syntax.Case:
		kids := f.Kids(node)
		if at.Kind == syntax.FunctionDef && !intoBodies {
			kids = kids[:len(kids)-1]
			h.number(min(1, len(f.File.ScopeOf(node).Yields)))
		}
		h.number(len(kids))
		for _, kid := range kids {
			h.shape(kid, intoBodies)
		}
	default:
		h.number(int(at.Op))
		h.text(node)
	}
}

func (f *File) hashBodies(bodies []syntax.ID) uint64 {
	h := f.newHasher()
	for _, body := range bodies {
		h.number(f.bodyAt(body))
		h.shape(body, true)
	}
	return h.Sum64()
}

func (f *File) hashOutline() uint64 {
	h := f.newHasher()
	h.shape(f.Root, false)
	for _, node := range f.shown() {
		h.number(f.bodyAt(node))
		for outer := node; f.bodyAt(outer) >= 0; outer = f.Nodes[outer].Parent {
			h.number(int(f.Nodes[outer].Kind))
		}
		h.shape(node, true)
	}
	return h.Sum64()
}

// shown returns, in order, the statements and whole bodies that are in functions and yet part of the outline.
func (f *File) shown() (nodes []syntax.ID) {
	show := func(node syntax.ID, wholeBody bool) {
		i := f.bodyAt(node)
		if i < 0 {
			return
		}
		for f.Nodes[node].Kind != syntax.Block && f.Nodes[f.Nodes[node].Parent].Kind != syntax.Block {
			node = f.Nodes[node].Parent
		}
		if wholeBody || f.ScopeAt(node).Node != f.Nodes[f.parts.bodies[i]].Parent {
			node = f.parts.bodies[i]
		}
		nodes = append(nodes, node)
	}
	for _, write := range f.Writes().All {
		show(write.Node, write.Computed() || f.Nodes[write.Node].Kind != syntax.Attribute)
	}
	for _, bindings := range f.Inheritors() {
		for _, binding := range bindings {
			show(binding, false)
		}
	}
	listsNames := f.Module.Own("__all__") != nil
	for i, node := range f.Nodes {
		if node.Kind == syntax.ClassDef || node.Kind == syntax.Global || listsNames && node.Kind == syntax.Name && f.Text(syntax.ID(i)) == "__all__" {
			show(syntax.ID(i), true)
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}
