package python

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
)

// Uses holds the places where a file reads a name, as a variable or as an attribute.
type Uses struct {
	// Calls holds the Call nodes that call it, and Reads the Name and Attribute nodes that are not called.
	Calls, Reads []syntax.ID
}

// Uses returns the places where the file reads a name.
func (f *File) Uses(name string) Uses {
	f.usesOnce.Do(func() {
		count := 0
		for i := range f.Nodes {
			if kind := f.Nodes[i].Kind; kind == syntax.Name || kind == syntax.Attribute {
				count++
			}
		}
		f.uses = make([]uint64, 0, count)
		for i := range f.Nodes {
			if kind := f.Nodes[i].Kind; kind == syntax.Name || kind == syntax.Attribute {
				f.uses = append(f.uses, uint64(WordOf(Called, LastName(f.Tree, syntax.ID(i))))<<32|uint64(i))
			}
		}
		slices.Sort(f.uses)
	})
	var uses Uses
	word := uint64(WordOf(Called, name))
	for at, _ := slices.BinarySearch(f.uses, word<<32); at < len(f.uses) && f.uses[at]>>32 == word; at++ {
		switch node := syntax.ID(f.uses[at]); {
		case LastName(f.Tree, node) != name || !IsRead(f.Tree, node):
		case IsCallee(f.Tree, node):
			uses.Calls = append(uses.Calls, f.Parent(node))
		default:
			uses.Reads = append(uses.Reads, node)
		}
	}
	return uses
}
