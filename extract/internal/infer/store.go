package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Store is a write to an attribute of something other than a method's own self.
type Store struct {
	file     *File
	write    python.Write
	receiver *Type
}

type writesKey struct {
	group   *index.Group
	runtime *Runtime
	name    string
}

// stores returns the writes of a name throughout some groups of files.
func (e *Evaluator) stores(groups []*index.Group, r *Runtime, name string) []Store {
	e = e.quick()
	var all []Store
	for _, group := range groups {
		all = append(all, memo.List(e.Stack, ofWorld(e.World).stores.Get(writesKey{group, r, name}, nil), func() []Store {
			var found []Store
			for _, f := range e.World.filesWith([]*index.Group{group}, r, python.Stored, name) {
				found = append(found, e.storesAmong(f, f.Writes().ByName[name])...)
			}
			return found
		})...)
	}
	return all
}

func (e *Evaluator) storesAmong(f *File, writes []python.Write) []Store {
	var found []Store
	for _, write := range writes {
		if write.Replaces {
			continue
		}
		if write.Unplaced {
			found = append(found, Store{f, write, unknown})
		} else if write.Object != syntax.None && !python.WritesToSelf(f.Tree, write) {
			found = append(found, Store{f, write, e.Concrete(e.Value(f, write.Object)).orUnknown()})
		}
	}
	return found
}

// homes returns the files that define a receiver.
func (e *Evaluator) homes(receiver *Type) []*File {
	if receiver.Kind == ModuleObject {
		return []*File{receiver.Module.File()}
	}
	if receiver.Kind == FunctionObject {
		return []*File{receiver.Func.File}
	}
	var files []*File
	for _, c := range e.Order(receiver.Class) {
		if !c.IsGap() && !slices.Contains(files, c.File) {
			files = append(files, c.File)
		}
	}
	return files
}

func runtimeOf(receiver *Type) *Runtime {
	switch receiver.Kind {
	case ModuleObject:
		return receiver.Module.Runtime
	case FunctionObject:
		return receiver.Func.File.Runtime
	default:
		return receiver.Class.File.Runtime
	}
}

// reaches says how a store may reach a receiver: ByStore, ByStoreOnUnknown, or "" if it cannot.
func (e *Evaluator) reaches(store Store, receiver *Type) string {
	how := ""
	for _, target := range store.receiver.Alternatives() {
		switch {
		case store.write.Unplaced && store.file.Kind(store.write.Node) == syntax.Call:
			return ByStore
		case target.Kind == Unknown || target.Kind == Instance && (e.standsForAnything(target.Class) || receiver.Kind == FunctionObject && !target.Has(Exact)):
			how = ByStoreOnUnknown
		case target.Kind == ModuleObject && receiver.Kind == ModuleObject:
			if target.Module == receiver.Module || target.Module.File() != nil && target.Module.File() == receiver.Module.File() {
				return ByStore
			}
		case target.Kind == FunctionObject && receiver.Kind == FunctionObject:
			return ByStore
		case target.Class != nil && receiver.Class != nil && e.related(target, receiver):
			return ByStore
		}
	}
	return how
}

// standsForAnything reports whether an instance may be a proxy, or of a class that only looks like this one.
func (e *Evaluator) standsForAnything(c *Class) bool {
	return e.IsProtocol(c) || hasGap(e.Order(c)) || slices.Contains(e.libraryOpenings(c.instance(Exact)), OpenByDesign) || e.method(c, "__setattr__") != nil && e.method(c, "__getattr__") != nil && c.Known == nil
}

func (e *Evaluator) related(a, b *Type) bool {
	if e.Inherits(a.Class, b.Class) || e.Inherits(b.Class, a.Class) {
		return true
	}
	if a.Has(Exact) || b.Has(Exact) || b.Class.File.Origin == InStdlib {
		return false
	}
	return slices.ContainsFunc(e.Subclasses(b.Class), func(host *Class) bool { return e.Inherits(host, a.Class) })
}

// TakesAttributes reports whether a receiver can be given attributes: a built-in value cannot.
func (e *Evaluator) TakesAttributes(receiver *Type) bool {
	return receiver.Class == nil || receiver.Class.File.Name != "builtins" && !receiver.IsNone() || e.inheritsNamed(receiver.Class, "builtins.BaseException")
}

// storedOn returns the values that code outside a receiver's class may store in one of its attributes.
func (e *Evaluator) storedOn(receiver *Type, name string) *Type {
	result := never
	if !e.TakesAttributes(receiver) {
		return result
	}
	for _, store := range e.stores(e.World.groupsOf(e.homes(receiver)...), runtimeOf(receiver), name) {
		switch e.reaches(store, receiver) {
		case ByStore:
			result = union(result, e.storedValue(store))
		case ByStoreOnUnknown:
			if receiver.Kind != ModuleObject {
				result = union(result, e.storedValue(store).known())
			}
		}
	}
	return result
}

func (e *Evaluator) storedValue(store Store) *Type {
	return e.quick().written(store.file, store.write).inferred().each(unbound)
}

// unbound is for a stored function: whether it gets a receiver depends on what it was stored on.
func unbound(t *Type) *Type {
	if t.Kind == FunctionObject {
		return t.with(anyArguments)
	}
	return t
}

func (e *Evaluator) storedOnModule(f *File, name string) *Type {
	result := never
	if f.Origin == InStdlib {
		return result
	}
	for _, store := range e.stores(e.World.groupsOf(f), f.Runtime, name) {
		if store.receiver.some(func(t *Type) bool { return t.Kind == ModuleObject && t.Module.File() == f }) {
			result = union(result, e.storedValue(store))
		}
	}
	return result
}
