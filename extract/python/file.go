// Package python turns one file's bytes into facts: its scopes, bindings and control flow.
// It sees no other file, so its results can be cached by content. It is not for outside use.
package python

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/salvage"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/notebook"
)

// File is a parsed and bound file. It never changes, and is safe for concurrent use.
type File struct {
	*syntax.Tree
	Module *Scope
	// Scopes holds every scope, each after its parent.
	Scopes []*Scope
	Flows  []Flow
	// LazyAnnotations is set by `from __future__ import annotations`.
	LazyAnnotations bool
	// Notebook is nil for any other file.
	Notebook    *notebook.Notebook
	BrokenCells []BrokenCell

	flowOf []FlowID
	// opened holds the scopes of defs, lambdas and classes, sorted by node.
	opened []*Scope

	writesOnce sync.Once
	writes     Writes
	usesOnce   sync.Once
	// uses holds each Name and Attribute as its name's hash and then its node, sorted.
	uses []uint64
}

// Extract parses and binds a file. Its errors are those of syntax.Parse.
func Extract(src []byte) (*File, error) {
	tree, err := syntax.Parse(src)
	if err != nil {
		return nil, err
	}
	return bind(tree, true), nil
}

// Salvage is Extract, but returns with a syntax error what can be read of the file.
func Salvage(src []byte) (*File, error) {
	file, err := Extract(src)
	if tree := salvaged(src, err); tree != nil {
		file = bind(tree, true)
		// The import may be among the damage, or be out of place only because of it.
		file.LazyAnnotations = file.LazyAnnotations || slices.ContainsFunc(tree.Damage, func(d syntax.Damage) bool {
			return strings.Contains(tree.Source[d.Start:d.End], "__future__")
		})
	}
	return file, err
}

// salvaged returns nil unless the error is a syntax error.
func salvaged(src []byte, err error) *syntax.Tree {
	if !errors.As(err, new(*syntax.Error)) {
		return nil
	}
	return salvage.Parse(src)
}

// ExtractDeclarations is Extract for a stub whose functions nobody looks into: their scopes stay empty.
func ExtractDeclarations(src []byte) (*File, error) {
	tree, err := syntax.Parse(src)
	if err != nil {
		return nil, err
	}
	return bind(tree, false), nil
}

// FlowAt returns the point in the control flow at which a node is evaluated.
func (f *File) FlowAt(node syntax.ID) FlowID {
	f.Watch(node)
	for f.flowOf[node] == 0 && node != syntax.None {
		node = f.Parent(node)
	}
	return f.flowOf[node]
}

// ScopeAt returns the scope in which a node is evaluated.
func (f *File) ScopeAt(node syntax.ID) *Scope {
	f.Watch(node)
	return f.Scopes[f.Flows[f.FlowAt(node)].Scope]
}

// ScopeOf returns the scope of the body of a def, lambda or class.
func (f *File) ScopeOf(definition syntax.ID) *Scope {
	if i, ok := slices.BinarySearchFunc(f.opened, definition, func(s *Scope, node syntax.ID) int { return cmp.Compare(s.Node, node) }); ok {
		return f.opened[i]
	}
	return nil
}

// Spelling returns a Name or Ident as the compiler stores it: inside a class, `__x` is `_Class__x`.
func (f *File) Spelling(node syntax.ID) string {
	name := f.Text(node)
	if !strings.HasPrefix(name, "__") {
		return name
	}
	return f.ScopeAt(node).Mangle(name)
}

// DottedName joins the parts of a Dotted node.
func DottedName(t *syntax.Tree, dotted syntax.ID) string {
	parts := t.Kids(dotted)
	if len(parts) == 1 {
		return t.Text(parts[0])
	}
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = t.Text(part)
	}
	return strings.Join(names, ".")
}

// LastName returns `c` for `c` and for `a.b.c`, and "" for any other expression.
func LastName(t *syntax.Tree, node syntax.ID) string {
	switch t.Kind(node) {
	case syntax.Name:
		return t.Text(node)
	case syntax.Attribute:
		return t.Text(t.Kid(node, 1))
	default:
		return ""
	}
}

// CalleeName returns the LastName of what a Call node calls, and "" for any other node.
func CalleeName(t *syntax.Tree, node syntax.ID) string {
	if t.Kind(node) != syntax.Call {
		return ""
	}
	return LastName(t, t.Kid(node, 0))
}

// IsCallee reports whether a node is what its parent calls.
func IsCallee(t *syntax.Tree, node syntax.ID) bool {
	parent := t.Parent(node)
	return t.Kind(parent) == syntax.Call && t.Kid(parent, 0) == node
}

// KeywordValue returns the value of the keyword among a call's or a class's arguments.
func KeywordValue(t *syntax.Tree, arguments []syntax.ID, keyword string) syntax.ID {
	for _, argument := range arguments {
		if t.Kind(argument) == syntax.Keyword && t.Text(t.Kid(argument, 0)) == keyword {
			return t.Kid(argument, 1)
		}
	}
	return syntax.None
}

// AssignedValue returns the expression that `target = value` gives to the whole of target.
func AssignedValue(t *syntax.Tree, target syntax.ID) syntax.ID {
	switch parent := t.Parent(target); t.Kind(parent) {
	case syntax.Assign:
		kids := t.Kids(parent)
		return kids[len(kids)-1]
	case syntax.AnnAssign:
		return t.Kid(parent, 2)
	case syntax.NamedExpr:
		return t.Kid(parent, 1)
	default:
		return syntax.None
	}
}

// Annotation returns the annotation of a Param, or of the target of an annotated assignment.
func Annotation(t *syntax.Tree, binding syntax.ID) syntax.ID {
	if t.Kind(binding) == syntax.Param {
		return t.Kid(binding, 1)
	}
	if parent := t.Parent(binding); t.Kind(parent) == syntax.AnnAssign && t.Kid(parent, 0) == binding {
		return t.Kid(parent, 1)
	}
	return syntax.None
}

// Params returns the Param nodes of a def or lambda.
func Params(t *syntax.Tree, function syntax.ID) []syntax.ID {
	if t.Kind(function) == syntax.Lambda {
		return t.Kids(t.Kid(function, 0))
	}
	return t.Kids(t.Kid(function, 3))
}

// Decorators returns the decorators of a def or class, outermost first.
func Decorators(t *syntax.Tree, definition syntax.ID) []syntax.ID {
	if kind := t.Kind(definition); kind != syntax.FunctionDef && kind != syntax.ClassDef {
		return nil
	}
	return t.Kids(t.Kid(definition, 1))
}

// Walk calls visit on a node and, where visit returns true, on what lies under it, in source order.
func Walk(t *syntax.Tree, node syntax.ID, visit func(syntax.ID) bool) {
	if node == syntax.None || !visit(node) {
		return
	}
	for _, kid := range t.Kids(node) {
		Walk(t, kid, visit)
	}
}

// StringList returns the items of a string or of a display of strings; ok is false for anything else.
func StringList(t *syntax.Tree, node syntax.ID) (items []string, ok bool) {
	switch t.Kind(node) {
	case syntax.Str:
		text, _ := t.StringValue(node)
		return []string{text}, true
	case syntax.Tuple, syntax.List, syntax.Set, syntax.Dict:
		for _, item := range t.Kids(node) {
			if t.Kind(item) == syntax.Pair {
				item = t.Kid(item, 0)
			}
			text, isString := t.StringValue(item)
			if !isString {
				return nil, false
			}
			items = append(items, text)
		}
		return items, true
	default:
		return nil, false
	}
}

// NameNode returns the node at which an expression's own name stands: `c` in `a.b.c`, and otherwise the expression.
func NameNode(t *syntax.Tree, node syntax.ID) syntax.ID {
	if t.Kind(node) == syntax.Attribute {
		return t.Kid(node, 1)
	}
	return node
}

// IsRead reports whether the value of a Name or Attribute is fetched.
func IsRead(t *syntax.Tree, node syntax.ID) bool {
	return !t.Has(node, syntax.FlagStore|syntax.FlagDelete) || t.Kind(t.Parent(node)) == syntax.AugAssign
}
