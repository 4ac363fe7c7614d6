package world

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// exports is what a module's __all__ says.
type exports struct {
	names map[string]bool
	// declared is set when there is an __all__, and computed when it may hold more than names.
	declared, computed bool
}

// Admits reports whether a star import would bring the name, were the module to have it.
func (x *exports) Admits(name string) bool {
	return x.names[name] || x.computed || !x.declared && !strings.HasPrefix(name, "_")
}

func ExportsOf(f *File) *exports {
	if known := f.exports.Load(); known != nil {
		return known
	}
	listed := &exports{}
	if symbol := f.Module.Own("__all__"); symbol != nil {
		listed.declared, listed.names = true, map[string]bool{}
		listed.computed = slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return f.Kind(binding) != syntax.Name })
		for i := range f.Nodes {
			if node := syntax.ID(i); f.Kind(node) == syntax.Name && f.Text(node) == "__all__" {
				listed.add(f, node)
			}
		}
	}
	f.exports.Store(listed)
	return listed
}

func (x *exports) add(f *File, mention syntax.ID) {
	parent := f.Parent(mention)
	var added syntax.ID
	switch method := python.LastName(f.Tree, parent); {
	case f.Kind(parent) == syntax.AugAssign:
		added = f.Kid(parent, 1)
	case f.Has(mention, syntax.FlagStore):
		added = python.AssignedValue(f.Tree, mention)
	case method == "append" || method == "extend" || method == "insert":
		added = f.Kid(f.Parent(parent), 1)
	case f.Kind(parent) != syntax.Call && f.Kind(parent) != syntax.Keyword:
		return
	}
	names, spelt := python.StringList(f.Tree, added)
	x.computed = x.computed || !spelt
	for _, name := range names {
		x.names[name] = true
	}
}
