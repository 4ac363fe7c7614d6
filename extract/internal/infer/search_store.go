package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Store is a write to an attribute of something other than a method's own self.
type Store struct {
	File     *world.File
	Write    python.Write
	Receiver *types.Type
}

type writesKey struct {
	group   *index.Group
	runtime *world.Runtime
	name    string
}

// Stores returns the writes of a name throughout some groups of files.
func (e Search) Stores(groups []*index.Group, r *world.Runtime, name string) []Store {
	e = e.Quick().Search
	var all []Store
	for _, group := range groups {
		all = append(all, memo.List(e.Stack, ofWorld(e.World).stores.Get(writesKey{group, r, name}, nil), func() []Store {
			var found []Store
			for _, f := range e.World.FilesWith([]*index.Group{group}, r, python.Stored, name) {
				found = append(found, e.StoresAmong(f, f.Writes().ByName[name])...)
			}
			return found
		})...)
	}
	return all
}

// StoresAmong returns those of a file's writes that are stores.
func (e Search) StoresAmong(f *world.File, writes []python.Write) []Store {
	var found []Store
	for _, write := range writes {
		if write.Replaces {
			continue
		}
		if write.Unplaced {
			found = append(found, Store{f, write, types.Anything})
		} else if write.Object != syntax.None && !python.WritesToSelf(f.Tree, write) {
			found = append(found, Store{f, write, e.Concrete(e.Value(f, write.Object)).OrUnknown()})
		}
	}
	return found
}

// counts reports whether a store may have run by the time that the code in question does. A test's does only for tests.
func (e Search) counts(store Store) bool {
	return e.family.inTest || store.File.Origin != schema.InProject || !store.File.IsTest()
}

// mayHit reports whether a store on an object that quick inference does not know may be on a receiver.
func (e Search) mayHit(store Store, receiver *types.Type) bool {
	f, object := store.File, store.Write.Object
	home := e.Homes(receiver)[0]
	if home != nil && !e.World.RunTogether(f, home) {
		return false
	}
	if store.Write.Unplaced {
		return true
	}
	traced := e.Quick().Traced()
	if store.Receiver = traced.Concrete(traced.Value(f, object)).OrUnknown(); e.Reaches(store, receiver) == "" {
		return false
	}
	// To replace a special method is to patch a class. A library that does so names the classes that it is after.
	name := store.Write.Pattern
	return !strings.HasPrefix(name, "__") || receiver.Class == nil || f.Origin == schema.InProject && home.Origin == schema.InProject ||
		world.TopOf(f.Name) == world.TopOf(home.Name) || len(f.Uses(receiver.Class.Name).Reads) > 0
}

// Witness says how a store may give a receiver its attribute, or "" if it cannot.
func (e Search) Witness(store Store, receiver *types.Type) schema.SupplierKind {
	if !e.counts(store) {
		return ""
	}
	how := e.Reaches(store, receiver)
	if how == schema.ByStoreOnUnknown && !e.mayHit(store, receiver) {
		return ""
	}
	return how
}

// Homes returns the files that define a receiver.
func (e Search) Homes(receiver *types.Type) []*world.File {
	if receiver.Kind == types.ModuleObject {
		return []*world.File{receiver.Module.File()}
	}
	if receiver.Kind == types.FunctionObject {
		return []*world.File{receiver.Func.File}
	}
	var files []*world.File
	for _, c := range e.Classes.Order(receiver.Class) {
		if !c.IsGap() && !slices.Contains(files, c.File) {
			files = append(files, c.File)
		}
	}
	return files
}

// Reaches says how a store may reach a receiver: schema.ByStore, schema.ByStoreOnUnknown, or "" if it cannot.
func (e Search) Reaches(store Store, receiver *types.Type) (how schema.SupplierKind) {
	for _, target := range store.Receiver.Alternatives() {
		switch {
		case store.Write.Unplaced && store.File.Kind(store.Write.Node) == syntax.Call:
			return schema.ByStore
		case target.Kind == types.Unknown || target.Kind == types.Instance && (e.standsForAnything(target.Class) || receiver.Kind == types.FunctionObject && !target.Has(types.Exact)):
			how = schema.ByStoreOnUnknown
		case target.Kind == types.ModuleObject && receiver.Kind == types.ModuleObject:
			if target.Module == receiver.Module || target.Module.File() != nil && target.Module.File() == receiver.Module.File() {
				return schema.ByStore
			}
		case target.Kind == types.FunctionObject && receiver.Kind == types.FunctionObject:
			return schema.ByStore
		case target.Class != nil && receiver.Class != nil && e.related(target, receiver):
			return schema.ByStore
		}
	}
	return how
}

// standsForAnything reports whether an instance may be a proxy, or of a class that only looks like this one.
func (e Search) standsForAnything(c *world.Class) bool {
	return e.Classes.IsProtocol(c) || world.HasGap(e.Classes.Order(c)) || e.Libraries.AnswersAnyName(c) || e.Classes.Method(c, "__setattr__") != nil && e.Classes.Method(c, "__getattr__") != nil && c.Known == nil
}

func (e Search) related(a, b *types.Type) bool {
	if e.Classes.Inherits(a.Class, b.Class) || e.Classes.Inherits(b.Class, a.Class) {
		return true
	}
	if a.Has(types.Exact) || b.Has(types.Exact) || b.Class.File.Origin == schema.InStdlib {
		return false
	}
	return slices.ContainsFunc(e.Subclasses(b.Class), func(host *world.Class) bool { return e.Classes.Inherits(host, a.Class) })
}

// TakesAttributes reports whether a receiver can be given attributes: a built-in value cannot.
func (e Search) TakesAttributes(receiver *types.Type) bool {
	return receiver.Class == nil || receiver.Class.File.Name != "builtins" && !receiver.IsNone() || e.Classes.InheritsNamed(receiver.Class, "builtins.BaseException")
}

// StoredOn returns the values that code outside a receiver's class may store in one of its attributes.
func (e Search) StoredOn(receiver *types.Type, name string) *types.Type {
	if !e.TakesAttributes(receiver) {
		return types.Nothing
	}
	key := storedOnKey{receiver.Kind, receiver.Class, receiver.Func, receiver.Module, name, receiver.Has(types.Exact), e.family.inTest}
	return memo.Get(e.Stack, ofWorld(e.World).storedOn.Get(key, nil), types.Anything, func() *types.Type { return e.Quick().Search.storedOn(receiver, name) })
}

// storedOnKey is all that StoredOn asks of a receiver.
type storedOnKey struct {
	kind          types.Kind
	class         *world.Class
	function      *world.Function
	module        *world.Module
	name          string
	exact, inTest bool
}

func (e Search) storedOn(receiver *types.Type, name string) *types.Type {
	result := types.Nothing
	for _, store := range e.Stores(e.World.GroupsOf(e.Homes(receiver)...), types.RuntimeOf(receiver), name) {
		switch e.Witness(store, receiver) {
		case schema.ByStore:
			result = types.Join(result, e.storedValue(store))
		case schema.ByStoreOnUnknown:
			if receiver.Kind != types.ModuleObject {
				result = types.Join(result, e.storedValue(store).Known())
			}
		}
	}
	return result
}

func (e Search) storedValue(store Store) *types.Type {
	return e.Quick().Members.written(store.File, store.Write).Inferred().Each(unbound)
}

// unbound is for a stored function: whether it gets a receiver depends on what it was stored on.
func unbound(t *types.Type) *types.Type {
	if t.Kind == types.FunctionObject {
		return t.With(types.AnyArguments)
	}
	return t
}

func (e Search) storedOnModule(f *world.File, name string) *types.Type {
	result := types.Nothing
	if f.Origin == schema.InStdlib {
		return result
	}
	for _, store := range e.Stores(e.World.GroupsOf(f), f.Runtime, name) {
		if e.counts(store) && store.Receiver.Some(func(t *types.Type) bool { return t.Kind == types.ModuleObject && t.Module.File() == f }) {
			result = types.Join(result, e.storedValue(store))
		}
	}
	return result
}
