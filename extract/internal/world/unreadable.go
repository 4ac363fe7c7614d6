package world

import (
	"cmp"
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Unreadable says which of a file's top-level statements may handle values from code that is absent, damaged,
// compiled without a stub, or named at run time.
type Unreadable struct {
	file *File
	// everywhere is an import that may reach any statement, or None.
	everywhere  syntax.ID
	byStatement map[syntax.ID]syntax.ID
}

// At returns the import that may bring such a value to a node, or None.
func (u Unreadable) At(node syntax.ID) syntax.ID {
	return cmp.Or(u.everywhere, u.byStatement[u.file.TopStatement(node)])
}

// UnreadableIn follows each unreadable import through the top-level statements that use it, or are used by those that do.
func (w *World) UnreadableIn(f *File) Unreadable {
	u := Unreadable{file: f, byStatement: map[syntax.ID]syntax.ID{}}
	var queue []syntax.ID
	reach := func(node, source syntax.ID) {
		if statement := f.TopStatement(node); u.byStatement[statement] == syntax.None {
			u.byStatement[statement], queue = source, append(queue, statement)
		}
	}
	reachUses := func(name string, source syntax.ID) {
		uses := f.Uses(name)
		for _, use := range slices.Concat(uses.Calls, uses.Reads) {
			reach(use, source)
		}
	}
	for i := range f.Scan() {
		node := syntax.ID(i)
		switch callee := python.CalleeName(f.Tree, node); {
		case f.Kind(node) == syntax.Damaged, f.Has(node, syntax.FlagStar) && f.Kind(node) == syntax.ImportFrom && len(w.Sources(f, node)) == 0:
			u.everywhere = node
			return u
		case f.Kind(node) == syntax.Alias && w.isUnreadable(Place{f, node}, 0):
			reachUses(python.BoundName(f.Tree, node), node)
		case callee == "__import__" || callee == "import_module" || callee == "importorskip":
			reach(node, node)
		}
	}
	if len(queue) == 0 {
		return u
	}
	bound := map[syntax.ID][]string{}
	for _, symbol := range f.Module.Symbols {
		for _, binding := range symbol.Bindings {
			if f.Kind(binding) != syntax.Alias {
				bound[f.TopStatement(binding)] = append(bound[f.TopStatement(binding)], symbol.Name)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, name := range bound[queue[i]] {
			reachUses(name, u.byStatement[queue[i]])
		}
		// It may hand such a value to the functions that it calls, and to its bases.
		f.Walk(queue[i], func(node syntax.ID) bool {
			if f.Kind(node) != syntax.Name {
				return true
			}
			if symbol := f.Module.Own(f.Text(node)); symbol != nil && len(symbol.Bindings) > 0 {
				if kind := f.Kind(symbol.Bindings[0]); kind == syntax.FunctionDef || kind == syntax.ClassDef {
					reach(symbol.Bindings[0], u.byStatement[queue[i]])
				}
			}
			return true
		})
	}
	return u
}

// TopStatement returns the statement of the module's own body that holds a node.
func (f *File) TopStatement(node syntax.ID) syntax.ID {
	for f.Parent(node) != f.Root && f.Parent(node) != syntax.None {
		node = f.Parent(node)
	}
	return node
}

func (w *World) isUnreadable(alias Place, hops int) bool {
	f, source := alias.File, alias.Node
	if f.Kind(f.Parent(source)) == syntax.ImportFrom {
		source = f.Parent(source)
	}
	modules := w.Sources(f, source)
	if len(modules) == 0 || modules[0].File() == nil && !modules[0].IsNamespace() || modules[0].File() != nil && modules[0].File().Err != nil {
		return true
	}
	return source != alias.Node && hops == 0 && slices.ContainsFunc(w.GlobalDefinitions(modules[0].File(), f.Text(f.Kid(alias.Node, 0)), 0), func(p Place) bool {
		return p.File.Kind(p.Node) == syntax.Alias && w.isUnreadable(p, 1)
	})
}
