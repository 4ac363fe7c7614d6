// Package supply searches for witnesses: code that could give a receiver a name that it lacks.
package supply

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Finder searches for the code that may give a receiver a name.
type Finder struct{ *infer.Evaluator }

// With returns a finder that asks an evaluator.
func With(e *infer.Evaluator) Finder { return Finder{e} }

// Supplier is one piece of code that may give a receiver a name.
type Supplier struct {
	Kind schema.SupplierKind
	// Source names the class, or the module, that does it.
	Source string
	// At is the witness, if there is code to see.
	At world.Place
}

// ByClass describes a class that has, or may have, a name.
func ByClass(kind schema.SupplierKind, class *world.Class, name string) Supplier {
	return Supplier{kind, class.Qualname, class.PlaceOf(name)}
}

// ByCode describes a place in a module.
func ByCode(kind schema.SupplierKind, at world.Place) Supplier {
	return Supplier{kind, at.File.Name, at}
}

func byStore(kind schema.SupplierKind, store infer.Store) Supplier {
	return ByCode(kind, store.File.At(store.Write.Node))
}

// Suppliers holds the first witness of each kind.
type Suppliers []Supplier

// Add leaves out a supplier that has no kind, or one that is there already.
func (all *Suppliers) Add(suppliers ...Supplier) {
	for _, s := range suppliers {
		if s.Kind != "" && !slices.ContainsFunc(*all, func(other Supplier) bool { return other.Kind == s.Kind }) {
			*all = append(*all, s)
		}
	}
}

// Members returns the ways in which other code may give one concrete receiver a name.
// The search ends early at a subclass that has it. The file is the one that asks.
func (e Finder) Members(from *world.File, receiver *types.Type, name string) (found Suppliers) {
	e = With(e.Quick())
	if receiver.Has(types.StandIn) {
		return nil
	}
	if found.Add(e.subclassSupplier(receiver, name)); found != nil {
		return found
	}
	homes := e.Search.Homes(receiver)
	groups, r := e.World.GroupsOf(homes...), types.RuntimeOf(receiver)
	if receiver.Class != nil {
		if found.Add(e.librarySupplier(receiver, name, groups)); found != nil {
			return found
		}
		found.Add(e.hierarchySuppliers(receiver, name, groups)...)
		found.Add(e.double(from, receiver, name), e.lookalike(from, receiver, name))
	}
	found.Add(e.compiledSupplier(homes, name))
	lost := e.IsLostField(receiver, name)
	for _, store := range append(e.Search.Stores(groups, r, name), e.Search.StoresAmong(from, from.Writes().ByName[name])...) {
		if lost && !mayBeOnClass(store) {
			continue
		}
		if how := e.Search.Witness(store, receiver); how != schema.ByStoreOnUnknown || e.World.RunTogether(store.File, from) && (store.File == from || !isOnPastModel(store)) {
			found.Add(byStore(how, store))
		}
	}
	for _, f := range e.patchers(from, receiver, homes, groups) {
		for _, store := range e.Search.StoresAmong(f, f.Writes().Computed) {
			if (!lost || mayBeOnClass(store)) && e.Search.Witness(store, receiver) == schema.ByStore && !infer.AddsNoNames(f, store.Write) && !e.isExplained(f, receiver) && infer.MayBe(e.Patterns.WrittenNames(f, store.Write), name) {
				found.Add(byStore(schema.ByComputedStore, store))
			}
		}
	}
	found.Add(e.Helper(from, receiver, name))
	if !lost {
		found.Add(e.quotedBesideSetattr(from, receiver, name))
	}
	found.Add(e.BrokenFile(name))
	return found
}

// quotedBesideSetattr finds a file that quotes a name, and has a store with a computed name that may be on a receiver.
func (e Finder) quotedBesideSetattr(from *world.File, receiver *types.Type, name string) Supplier {
	project := e.World.ProjectIndex()
	setters := project.Files(python.Dynamic, python.WritesComputedName)
	for _, path := range project.Files(python.Quoted, name) {
		if !slices.Contains(setters, path) {
			continue
		}
		if f := e.World.File(path); f.File != nil && e.World.RunTogether(f, from) && slices.ContainsFunc(e.Search.StoresAmong(f, f.Writes().Computed), func(store infer.Store) bool {
			return e.Search.Witness(store, receiver) != "" && python.Matches(store.Write.Pattern, name)
		}) {
			return ByCode(schema.ByQuoteAndSetattr, f.Mention(name))
		}
	}
	return Supplier{}
}

// compiledSupplier looks for a name in the compiled code beside a stub, as stubs leave things out.
func (e Finder) compiledSupplier(homes []*world.File, name string) Supplier {
	homes = slices.Clip(homes)
	if f := homes[0]; len(homes) == 1 && f != nil && f.File != nil {
		for _, star := range f.Module.Stars {
			for _, source := range e.World.Sources(f, star) {
				homes = append(homes, source.File())
			}
		}
	}
	for _, f := range homes {
		if f != nil && library.Known().Module[f.Name] != nil && bytes.Contains(f.BinaryBeside(library.Known().Module[f.Name].FilledBy), []byte(name+"\x00")) {
			return ByCode(schema.ByBinary, f.At(syntax.None))
		}
		if f == nil || !f.Stub || f.Origin == schema.InStdlib || e.World.Twin(f) != nil {
			continue
		}
		if bytes.Contains(f.Binary(), []byte(name+"\x00")) {
			return ByCode(schema.ByBinary, f.At(syntax.None))
		}
	}
	return Supplier{}
}

// patchers returns the files whose writes with computed names may be aimed at a receiver.
func (e Finder) patchers(from *world.File, receiver *types.Type, homes []*world.File, groups []*index.Group) []*world.File {
	files := append([]*world.File{from}, homes...)
	var names []string
	switch {
	case receiver.Kind == types.ModuleObject:
		names = []string{receiver.Module.Name[strings.LastIndexByte(receiver.Module.Name, '.')+1:]}
	case receiver.Class != nil:
		for _, c := range e.Classes.Order(receiver.Class) {
			if c == receiver.Class || !c.IsGap() && c.File.Name != "builtins" {
				names = append(names, c.Name)
			}
		}
	}
	for _, name := range names {
		files = append(files, e.World.FilesWith(groups, types.RuntimeOf(receiver), python.Patched, name)...)
	}
	return slices.DeleteFunc(files, func(f *world.File) bool { return f == nil || f.File == nil || f.Stub })
}

// runtimeCells holds what is worked out once for each Python and environment.
type runtimeCells struct {
	spellings  memo.Table[string, schema.Origin]
	joined     memo.Table[string, string]
	standIns   memo.Table[string, memo.Cell[Supplier]]
	registrars memo.Cell[[]*world.File]
}

func ofRuntime(r *world.Runtime) *runtimeCells { return memo.In[runtimeCells](&r.Supplied) }
