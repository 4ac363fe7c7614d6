package signature

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

func (e Reader) classSignatures(object *types.Type) (signatures []Signature, open schema.OpeningKind) {
	classes := []*world.Class{object.Class}
	if e.IsThorough() && !object.Has(types.Exact) {
		classes = append(classes, e.Search.Subclasses(object.Class)...)
		// A class that is only declared, or passed around, is made to be replaced by one with its own parameters.
		if !object.Has(types.Self) && (e.Classes.IsProtocol(object.Class) || object.Class.File.Origin == schema.InStdlib || e.Calls.Constructor(object.Class) == nil) {
			open = schema.OpenConstructor
		}
	}
	for _, class := range classes {
		more, reason := e.constructorSignatures(class)
		for _, signature := range more {
			if signature.Class = class; !slices.ContainsFunc(signatures, func(s Signature) bool { return s.Definition == signature.Definition }) {
				signatures = append(signatures, signature)
			}
		}
		if open == "" {
			open = reason
		}
	}
	return signatures, open
}

func (e Reader) constructorSignatures(class *world.Class) ([]Signature, schema.OpeningKind) {
	h := e.Classes.HierarchyOf(class)
	if call := e.Calls.CustomCall(class); h.Ambiguous || h.TypedDict || call != nil && !e.Calls.PassesOn(call) || e.Classes.InheritsNamed(class, "enum.Enum") || e.Classes.InheritsNamed(class, "builtins.type") {
		return nil, schema.OpenConstructor
	}
	// A base that drops unknown keywords has an __init__ that says as much.
	if e.Decorators.InheritsTransform(class) && !e.Libraries.KnownAncestors(class, func(_ *world.Class, known *library.Class) bool { return known.Keywords == "dropped" }) {
		return nil, schema.OpenConstructor
	}
	if signature, known := e.librarySignature(class); known {
		return []Signature{signature}, ""
	}
	if signature, known := e.modelSignature(class); known {
		return []Signature{signature}, ""
	}
	if e.IsThorough() && (e.Search.StoredOn(types.OfClass(class), "__init__").Kind != types.Never || e.metaclassMaySet(class, "__init__")) {
		return nil, schema.OpenConstructor
	}
	for _, c := range h.Order {
		switch {
		case c.IsGap(), c.Scope == nil && !e.Classes.HierarchyOf(c).NamedTuple:
			return nil, schema.OpenUnresolvedBase
		case c.Qualname == "builtins.object":
			return e.bareConstructor(class)
		case e.Decorators.GeneratesInit(c) && (c.Own()["__init__"] == nil || e.Decorators.DecorationOf(c).Style != infer.DataclassStyle), e.Classes.HierarchyOf(c).NamedTuple:
			if params, ok := e.fieldsOf(c); ok && (e.Decorators.DecorationOf(c).Fields != syntax.None || e.Classes.HierarchyOf(c).NamedTuple) && !defaultsPatched(c.File) {
				return []Signature{{Params: params, Definition: c.Place}}, ""
			}
			return nil, schema.OpenConstructor
		case c.Own()["__init__"] != nil || c.Own()["__new__"] != nil:
			return e.writtenConstructor(class, c)
		}
	}
	return nil, schema.OpenUnresolvedBase
}

func (e Reader) metaclassMaySet(class *world.Class, name string) bool {
	metaclass := e.Classes.Metaclass(class)
	return metaclass != nil && len(infer.Matching(e.Quick().Dynamic.MetaclassOpenings(metaclass), types.Instance, name)) > 0 && e.Classes.Method(class, name) == nil
}

// bareConstructor returns the signature of a class in which nothing defines a constructor.
func (e Reader) bareConstructor(class *world.Class) ([]Signature, schema.OpeningKind) {
	if slices.ContainsFunc(e.Classes.Order(class), func(c *world.Class) bool {
		return c.File.Stub && c.File.Origin != schema.InStdlib || e.Classes.IsProtocol(c) && c == class
	}) {
		return nil, schema.OpenCompiled
	}
	return []Signature{{Definition: class.Place}}, ""
}

func (e Reader) writtenConstructor(class, first *world.Class) ([]Signature, schema.OpeningKind) {
	constructor := e.Calls.Constructor(class)
	if constructor == nil || constructor.Class != first && (world.HasGap(e.Classes.Order(class)) || slices.ContainsFunc(e.Classes.Order(class), e.Decorators.GeneratesInit)) {
		return nil, schema.OpenConstructor
	}
	name := "__init__"
	if constructor == e.Classes.Method(class, "__new__") {
		name = "__new__"
	}
	owner := e.Classes.OwnerIn(e.Classes.Order(class), name)
	if owner.Own()[name] == nil || owner.Own()[name].Symbol == nil || len(owner.Own()[name].Writes) > 0 ||
		first.Own()["__init__"] != nil && e.Classes.Method(first, "__init__") == nil || name == "__new__" && world.HasGap(e.Classes.Order(class)) {
		return nil, schema.OpenConstructor
	}
	return e.Signatures(e.Members.ClassValue(owner, owner.Own()[name]).Each(func(each *types.Type) *types.Type {
		if each.Kind != types.FunctionObject {
			return types.Anything
		}
		return each.WithInner(types.Of(class, types.Exact))
	}))
}

// librarySignature returns the constructor of a class that takes, by keyword, just the names that it has.
func (e Reader) librarySignature(class *world.Class) (signature Signature, known bool) {
	e.Libraries.KnownAncestors(class, func(c *world.Class, about *library.Class) bool {
		initializer := e.Classes.OwnerIn(e.Classes.Order(class), "__init__")
		known = about.Keywords == "members" && c != class && !world.HasGap(e.Classes.Order(class)) && e.Classes.Inherits(c, initializer) &&
			!slices.ContainsFunc(e.Classes.Order(class), e.Decorators.GeneratesInit) && len(e.Dynamic.Openings(types.Of(class, 0), "")) == 0
		return known
	})
	if !known {
		return Signature{}, false
	}
	signature.Definition = class.Place
	if e.Libraries.KnownAncestors(class, func(_ *world.Class, about *library.Class) bool { return about.Positional }) {
		signature.Params = []world.Param{{Name: "args", Kind: syntax.ParamVarArgs}}
	}
	for _, c := range e.Classes.Order(class) {
		for name, member := range c.Own() {
			// What is only stored on self may be a field that is gone, which takes a search to tell.
			if !strings.HasPrefix(name, "__") && (len(member.Writes) == 0 || member.Symbol != nil || c.File.Origin != schema.InProject) && infer.KeywordTarget(signature.Params, name) < 0 {
				signature.Params = append(signature.Params, world.Param{Name: name, Kind: syntax.ParamKeywordOnly})
			}
		}
	}
	slices.SortFunc(signature.Params, func(a, b world.Param) int { return cmp.Or(int(a.Kind)-int(b.Kind), strings.Compare(a.Name, b.Name)) })
	return signature, true
}

// TakesMembers reports whether a signature's keywords are its class's members, which other code may add to.
func (e Reader) TakesMembers(s Signature) bool {
	if s.Class == nil || s.Func != nil {
		return false
	}
	_, known := e.librarySignature(s.Class)
	return known
}
