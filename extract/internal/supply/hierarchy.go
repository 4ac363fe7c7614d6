package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// subclassSupplier returns a class that the receiver may really be, and that has a name.
func (e Finder) subclassSupplier(receiver *types.Type, name string) Supplier {
	if receiver.Class == nil || receiver.Has(types.Exact) {
		return Supplier{}
	}
	supplies := func(subclass *world.Class) bool {
		if receiver.Kind == types.Super {
			return e.Classes.OwnerIn(e.Classes.OrderAfter(subclass, receiver.Class), name) != nil
		}
		return e.Classes.Owner(&types.Type{Kind: receiver.Kind, Class: subclass}, name) != nil
	}
	// The class's own file often has the answer, and then the project need not be searched.
	home := receiver.Class.File
	var near []syntax.ID
	if home.Origin != schema.InStdlib {
		near = home.Inheritors()[receiver.Class.Name]
	}
	for _, subclass := range near[:min(len(near), infer.ManySubclasses)] {
		if home.Kind(subclass) == syntax.ClassDef && e.Classes.Inherits(home.ClassAt(subclass), receiver.Class) && supplies(home.ClassAt(subclass)) {
			return ByClass(schema.BySubclass, home.ClassAt(subclass), name)
		}
	}
	subclasses := e.Search.Subclasses(receiver.Class)
	if receiver.Kind == types.Instance && !e.Classes.ClassHas(receiver.Class, name) {
		subclasses = e.Search.Redefiners(receiver.Class, name)
	}
	if i := slices.IndexFunc(subclasses, supplies); i >= 0 {
		return ByClass(schema.BySubclass, subclasses[i], name)
	}
	if made := e.namedTupleWith(receiver, name); made.Kind != "" {
		return made
	}
	return stdlibSupplier(receiver.Class, name)
}

// namedTupleWith finds a call that makes a subclass of tuple with a field of some name.
func (e Finder) namedTupleWith(receiver *types.Type, name string) Supplier {
	if !receiver.IsInstanceOf("builtins.tuple") {
		return Supplier{}
	}
	for _, f := range e.World.ProjectFilesWith(python.Quoted, name) {
		for _, use := range slices.Concat(f.Uses("namedtuple").Calls, f.Uses("NamedTuple").Calls) {
			if fields, _ := world.TupleFields(f, use); slices.Contains(fields, name) {
				return ByCode(schema.BySubclass, f.At(use))
			}
		}
	}
	return Supplier{}
}

// stdlibSupplier returns a subclass in the standard library that has a member.
func stdlibSupplier(c *world.Class, name string) Supplier {
	if c.File.Origin != schema.InStdlib || c.Scope == nil {
		return Supplier{}
	}
	definers := stdlib.Definers(name)
	for _, subclass := range stdlib.Subclasses(infer.StdlibName(c)) {
		if slices.Contains(definers, subclass) {
			return Supplier{Kind: schema.BySubclass, Source: strings.Replace(subclass, ":", ".", 1)}
		}
	}
	return Supplier{}
}

func (e Finder) hierarchySuppliers(receiver *types.Type, name string, groups []*index.Group) (found Suppliers) {
	if receiver.Has(types.Exact) {
		return nil
	}
	if e.Classes.IsProtocol(receiver.Class) && receiver.Class.File.Origin != schema.InStdlib {
		if class := e.implementer(receiver.Class, name, e.World.Everywhere(receiver.Class.File.Runtime)); class != nil {
			found.Add(ByClass(schema.ByImplementer, class, name))
		}
	}
	// A method of a class that is itself built runs on an instance of that very class too.
	if receiver.Kind == types.Instance && receiver.Has(types.Self) && e.Search.Constructed(receiver.Class) {
		return found
	}
	for _, subclass := range e.Search.Subclasses(receiver.Class) {
		other := &types.Type{Kind: receiver.Kind, Class: subclass}
		if receiver.Kind == types.Super && world.HasGap(e.Classes.OrderAfter(subclass, receiver.Class)) ||
			receiver.Kind != types.Super && (len(e.modelOpenings(other, name)) > 0 || e.librarySupplier(other, name, groups).Kind != "") {
			if subclass.File.Origin != schema.InProject || receiver.Class.File.Name == "builtins" {
				found.Add(ByClass(schema.ByOpenLibrarySubclass, subclass, name))
				continue
			}
			found.Add(ByClass(schema.ByOpenSubclass, subclass, name))
			break
		}
	}
	return found
}

// implementer returns a class that has a member and also all the members of a protocol, or nil.
func (e Finder) implementer(protocol *world.Class, name string, groups []*index.Group) *world.Class {
	for _, f := range e.World.FilesWith(groups, protocol.File.Runtime, python.Defined, name) {
		for _, scope := range f.Scopes {
			if scope.Kind != python.ClassScope || f.ClassAt(scope.Node).Own()[name] == nil {
				continue
			}
			definer := f.ClassAt(scope.Node)
			for _, class := range append([]*world.Class{definer}, e.Search.Subclasses(definer)...) {
				if e.implements(class, protocol) {
					return class
				}
			}
		}
	}
	for _, definer := range stdlib.Definers(name) {
		module, path, _ := strings.Cut(definer, ":")
		if class := protocol.File.Runtime.StdlibFile(module).ClassNamed(path); class != nil && e.implements(class, protocol) {
			return class
		}
	}
	return nil
}

func (e Finder) implements(class, protocol *world.Class) bool {
	hasMethod, hasData := false, true
	for name, member := range protocol.Own() {
		has := name == "__slots__" || e.Classes.MayHave(types.Of(class, 0), name)
		switch {
		case protocol.File.Kind(member.Node()) != syntax.FunctionDef:
			hasData = hasData && has
		case !has:
			return false
		default:
			hasMethod = true
		}
	}
	// Data may be stored on the object later, so the methods decide if there are any.
	return hasMethod || hasData
}

// OtherValue describes a receiver that has a name after all.
func (e Finder) OtherValue(receiver *types.Type, name string) Supplier {
	if m := receiver.Module; m != nil {
		return Supplier{schema.ByOtherValue, m.Name, m.File().At(syntax.None)}
	}
	return ByClass(schema.ByOtherValue, e.Classes.Owner(receiver, name), name)
}
