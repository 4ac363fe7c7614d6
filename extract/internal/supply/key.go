package supply

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Key finds what may put a key into a dictionary that is declared as a TypedDict with other keys.
func (e Finder) Key(class *world.Class, declared []string, name string) Supplier {
	for _, subclass := range e.Search.Subclasses(class) {
		if slices.ContainsFunc(e.Classes.Order(subclass), func(c *world.Class) bool { return c.Own()[name] != nil }) {
			return ByClass(schema.ByKey, subclass, name)
		}
	}
	for _, f := range slices.Concat(e.World.ProjectFilesWith(python.Quoted, name), e.World.ProjectFilesWith(python.Keyworded, name)) {
		for i := range f.Scan() {
			if node := syntax.ID(i); spellsKey(f, node) == name && e.writesKey(f, node, class, declared) {
				return ByCode(schema.ByKey, f.At(node))
			}
		}
	}
	return Supplier{}
}

// spellsKey returns the key in an item of a display, a keyword, a store by subscript or a call of setdefault; or "".
func spellsKey(f *world.File, node syntax.ID) (key string) {
	switch kind := f.Kind(node); {
	case kind == syntax.Keyword:
		key = f.Text(f.Kid(node, 0))
	case kind == syntax.Pair:
		key, _ = f.StringValue(f.Kid(node, 0))
	case kind == syntax.Subscript && f.Has(node, syntax.FlagStore) && f.Kind(f.Parent(node)) != syntax.AugAssign, python.CalleeName(f.Tree, node) == "setdefault":
		key, _ = f.StringValue(f.Kid(node, 1))
	}
	return key
}

// writesKey reports whether a key may go into a dictionary of a class: by a store, or beside the keys that the class declares.
func (e Finder) writesKey(f *world.File, node syntax.ID, class *world.Class, declared []string) bool {
	mayBe := func(object syntax.ID) bool {
		return e.Concrete(e.Value(f, object)).Some(func(t *types.Type) bool {
			return !t.IsKnown() || t.Kind == types.Instance && (e.Classes.Inherits(class, t.Class) || e.Classes.Inherits(t.Class, class) || t.Class.Name == "dict")
		})
	}
	holder := f.Parent(node)
	switch f.Kind(node) {
	case syntax.Subscript:
		return mayBe(f.Kid(node, 0))
	case syntax.Call:
		return mayBe(f.Kid(f.Kid(node, 0), 0))
	default:
	}
	for _, call := range []syntax.ID{holder, f.Parent(holder)} {
		if python.CalleeName(f.Tree, call) == "update" {
			return mayBe(f.Kid(f.Kid(call, 0), 0))
		}
	}
	if callee := python.CalleeName(f.Tree, holder); f.Kind(node) == syntax.Keyword && callee != "dict" && callee != class.Name {
		return false
	}
	return f.Op(f.Parent(holder)) == syntax.OpBitOr || slices.ContainsFunc(f.Kids(holder), func(item syntax.ID) bool {
		return f.Kind(item) == syntax.DoubleStarred || slices.Contains(declared, spellsKey(f, item))
	})
}

// EnumName finds what may give an Enum a member that its body does not spell.
func (e Finder) EnumName(class *world.Class, name string) Supplier {
	if writes := class.ComputedWrites(); len(writes) > 0 {
		return ByCode(schema.ByKey, class.File.At(writes[0].Node))
	}
	if metaclass := e.Classes.Metaclass(class); metaclass != nil && metaclass.File.Origin == schema.InProject {
		return ByClass(schema.ByKey, metaclass, name)
	}
	for _, f := range append(e.World.ProjectFilesWith(python.Quoted, name), class.File) {
		for _, word := range []string{"_add_alias_", "_member_map_", "extend_enum"} {
			if f.Mentions(word) {
				return ByCode(schema.ByKey, f.Mention(word))
			}
		}
	}
	return Supplier{}
}
