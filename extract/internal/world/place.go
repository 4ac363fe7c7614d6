package world

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Place is a node of a file.
type Place struct {
	File *File
	Node syntax.ID
}

// Line returns the line on which the node's name stands.
func (p Place) Line() int {
	node := p.Node
	if kind := p.File.Kind(node); kind == syntax.FunctionDef || kind == syntax.ClassDef {
		node = p.File.Kid(node, 0)
	}
	return p.File.Line(p.File.Nodes[node].Start)
}

func IsDefinition(p Place) bool {
	return p.File.Kind(p.Node) == syntax.FunctionDef || p.File.Kind(p.Node) == syntax.ClassDef
}

// At returns the place of a node. None stands for the whole file.
func (f *File) At(node syntax.ID) Place { return Place{f, node} }

// PlaceOf returns where a file first binds a top-level name, or else the whole file.
func (f *File) PlaceOf(name string) Place {
	if symbol := f.Module.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
		return f.At(symbol.Bindings[0])
	}
	return f.At(syntax.None)
}

// Mention returns the first name or string of a file that holds a word, or else the whole file.
func (f *File) Mention(word string) Place {
	if f.File != nil {
		for i := range f.Scan() {
			node := syntax.ID(i)
			if kind := f.Kind(node); kind == syntax.Str && f.Kind(f.Parent(node)) != syntax.ExprStmt && strings.Contains(f.Text(node), word) ||
				(kind == syntax.Name || kind == syntax.Ident) && f.Text(node) == word {
				return f.At(node)
			}
		}
	}
	return f.At(syntax.None)
}

// Qualname returns the dotted name of one of the file's scopes, from the module on.
func (f *File) Qualname(scope *python.Scope) string {
	return strings.Trim(f.Name+"."+scope.Qualname, ".")
}

// Quote returns a node's text on one line, cut short if it is long.
func (f *File) Quote(node syntax.ID) string {
	const longest = 60
	text := []rune(strings.Join(strings.Fields(f.Text(node)), " "))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}
