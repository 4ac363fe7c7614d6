package supply

import (
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// handover is a value that a file passes to a helper, and the patterns of the attributes that it gets there.
type handover struct {
	node  syntax.ID
	value *types.Type
	names []string
}

func (e Finder) handovers(f *world.File) []handover {
	return memo.List(e.Stack, memo.In[memo.Cell[[]handover]](&f.Supplied), func() []handover {
		var found []handover
		for i := range f.Scan() {
			node := syntax.ID(i)
			if f.Kind(node) != syntax.Name || f.Text(node) == "self" || !e.mayGetNames(f, node) {
				continue
			}
			names := e.Patterns.NamesSetThrough(f, node, infer.Escape{})
			if f.Origin != schema.InProject {
				// A library's helper counts only for the names that it spells in part.
				names = slices.DeleteFunc(slices.Clone(names), func(pattern string) bool { return infer.MayBe([]string{pattern}, "?") })
			}
			if len(names) > 0 {
				found = append(found, handover{node, e.Concrete(e.Value(f, node)), names})
			}
		}
		return found
	})
}

// mayGetNames reports whether a name is handed to a function that may set attributes. In a library, only a class that
// its module hands to a function of its own is followed.
func (e Finder) mayGetNames(f *world.File, node syntax.ID) bool {
	function := python.CalleeName(f.Tree, infer.CallOf(f, node))
	if f.Origin == schema.InProject {
		return e.maySetNames(function)
	}
	return function != "" && python.LooksLikeClass(f.Text(node)) && f.ScopeAt(node) == f.Module && f.Module.Own(function) != nil
}

// maySetNames reports, from the index alone, whether a function of that name may set computed names.
func (e Finder) maySetNames(function string) bool {
	return function != "" && (slices.Contains(library.Known().Functions.Fill, function) || e.World.ProjectIndex().Has(python.Patching, function))
}

// Helper finds where the asking file, or the receiver's own, passes it to a function that may set a name on it.
func (e Finder) Helper(from *world.File, receiver *types.Type, name string) Supplier {
	e = With(e.Quick())
	for _, f := range append(e.Search.Homes(receiver), from) {
		if f == nil || f.File == nil || f.Stub || f.Origin == schema.InStdlib {
			continue
		}
		for _, h := range e.handovers(f) {
			if e.Search.Reaches(infer.Store{File: f, Receiver: h.value}, receiver) == schema.ByStore && infer.MayBe(h.names, name) {
				return Supplier{schema.ByComputedStore, "a helper", f.At(h.node)}
			}
		}
	}
	return Supplier{}
}
