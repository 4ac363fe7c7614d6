package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Refusal says why an attribute cannot be assigned to on an instance, and where that is decided; or "".
func (e Specials) Refusal(instance *types.Type, name string) (schema.Refusal, world.Place) {
	order := e.Classes.Order(instance.Class)
	if slices.ContainsFunc(order, func(c *world.Class) bool {
		return c.IsGap() || c.Qualname != "builtins.object" && c.Own()["__setattr__"] != nil
	}) || e.Classes.HierarchyOf(instance.Class).Ambiguous {
		return "", world.Place{}
	}
	for _, c := range order {
		if c.File.Stub || c.Scope == nil || c.File.Kid(c.Node, 1) == syntax.None {
			continue
		}
		// A plain subclass of a frozen class may set names of its own.
		if e.dataclassOption(c, "frozen") && (c == instance.Class || c.Scope.Own(name) != nil && python.Annotation(c.File.Tree, c.Own()[name].Node()) != syntax.None) {
			return schema.Frozen, c.Place
		}
	}
	for _, c := range order {
		member := c.Own()[name]
		switch {
		case member == nil || member.Symbol == nil && c.Scope != nil:
			continue
		case c.File.Stub:
		case e.Classes.HierarchyOf(c).NamedTuple:
			return schema.TupleField, c.Place
		case len(member.Symbol.Bindings) == 1 && isPlainProperty(c.File, member.Node()) && !e.Decorators.rewritesBody(c) && !e.Classes.IsProtocol(c):
			return schema.NoSetter, c.PlaceOf(name)
		}
		// It may be a descriptor.
		return "", world.Place{}
	}
	if len(order) > 1 && !slices.ContainsFunc(order[:len(order)-1], func(c *world.Class) bool { return e.mayStore(c, name) }) {
		return schema.NoSlot, instance.Class.Place
	}
	return "", world.Place{}
}

func (e Specials) dataclassOption(c *world.Class, option string) bool {
	d := e.Decorators.DecorationOf(c)
	return d.Style == DataclassStyle && len(d.Names) == 0 && c.File.Kind(DecoratorOption(c.File, d.Fields, option)) == syntax.True
}

func isPlainProperty(f *world.File, node syntax.ID) bool {
	if f.Kind(node) != syntax.FunctionDef {
		return false
	}
	decorators := python.Decorators(f.Tree, node)
	return len(decorators) == 1 && f.Text(decorators[0]) == "property" && f.Module.Own("property") == nil
}

// mayStore reports whether a class gives its instances a __dict__, or a slot of some name.
func (e Specials) mayStore(c *world.Class, name string) bool {
	if c.File.Stub || c.Scope == nil {
		return true
	}
	if e.dataclassOption(c, "slots") {
		return false
	}
	slots, listed := python.StringList(c.File.Tree, c.Assigned("__slots__"))
	return !listed || len(c.Scope.Own("__slots__").Bindings) > 1 || e.Decorators.rewritesBody(c) ||
		slices.ContainsFunc(slots, func(slot string) bool { return slot == "__dict__" || c.Scope.Mangle(slot) == name })
}
