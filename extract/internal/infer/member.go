package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Members gives the values of attributes.
type Members struct{ *Evaluator }

// Attribute returns the value of `receiver.name`, from those alternatives that have it.
func (e Members) Attribute(receiver *types.Type, name string) *types.Type {
	value := e.Concrete(receiver).Each(func(each *types.Type) *types.Type {
		value := e.attributeOf(each, name)
		switch {
		case value != nil:
			return value
		case each.IsPlaceholder() || each.Has(types.StandIn|types.Maybe):
			return types.Nothing
		default:
			return types.Anything
		}
	})
	if value.Kind == types.Never {
		return types.Anything
	}
	return value
}

func (e Members) attributeOf(receiver *types.Type, name string) *types.Type {
	switch receiver.Kind {
	case types.ModuleObject:
		return e.Modules.moduleMember(receiver.Module, name)
	case types.Super:
		return e.superAttribute(receiver, name)
	case types.Instance, types.ClassObject:
	default:
		return nil
	}
	if name == "__class__" && receiver.Kind == types.Instance {
		return types.ClassOf(receiver)
	}
	value, declared := e.lookUp(e.Classes.Order(receiver.Class), receiver, name)
	if value != nil && isPrivate(name) && value.Kind != types.FunctionObject && receiver.Class.File.Origin == schema.InStdlib {
		// Nobody checks what the stubs say of these.
		return types.Anything
	}
	if declared && receiver.Kind == types.ClassObject && e.Libraries.isColumn(receiver.Class, name) {
		return types.Anything
	}
	if value == nil && receiver.Kind == types.ClassObject {
		value, declared = e.metaclassAttribute(receiver, name), true
	}
	if known := e.Libraries.libraryAttribute(receiver, name, value); known != nil {
		return known
	}
	if value == nil {
		return nil
	}
	if e.mode == thorough {
		value = types.Join(value, e.elsewhere(receiver, name, declared))
		value = types.Join(value, claims(e).ofLibrary(receiver, name))
	}
	return value.OrUnknown()
}

func (e Members) metaclassAttribute(object *types.Type, name string) *types.Type {
	metaclass := e.Classes.metaclassOf(object.Class)
	if metaclass.IsGap() {
		return nil
	}
	value, _ := e.lookUp(e.Classes.Order(metaclass), types.Of(metaclass, 0), name)
	if value != nil && value.Kind == types.FunctionObject && value.Inner != nil {
		return value.WithInner(object)
	}
	return value
}

func (e Members) superAttribute(super *types.Type, name string) *types.Type {
	value, _ := e.lookUp(e.Classes.OrderAfter(super.Class, super.Class), super.Inner, name)
	if value == nil || e.mode == quick {
		return value
	}
	own := e.Classes.OwnerIn(e.Classes.OrderAfter(super.Class, super.Class), name)
	for _, host := range e.Search.Subclasses(super.Class) {
		if order := e.Classes.OrderAfter(host, super.Class); e.Classes.OwnerIn(order, name) != own || world.HasGap(order) {
			if other, _ := e.lookUp(order, super.Inner, name); other != nil {
				value = types.Join(value, other)
			}
		}
	}
	return value
}

// elsewhere returns the other values that an attribute may have: from subclasses, and from stores outside the class.
func (e Members) elsewhere(receiver *types.Type, name string, declared bool) *types.Type {
	result := e.Search.StoredOn(receiver, name)
	if !receiver.Has(types.Exact) {
		order := e.Classes.Order(receiver.Class)
		for _, subclass := range e.Search.Redefiners(receiver.Class, name) {
			redefines := func(c *world.Class) bool {
				return !slices.Contains(order, c) && (c.Own()[name] != nil || name == "__init__" && e.Decorators.GeneratesInit(c))
			}
			if !slices.ContainsFunc(e.Classes.Order(subclass), redefines) {
				continue
			}
			other := types.Of(subclass, receiver.Flags&(types.Self|types.Inferred))
			if receiver.Kind == types.ClassObject {
				other = types.ClassOf(other)
			}
			if value, _ := e.lookUp(e.Classes.Order(subclass), other, name); value != nil {
				result = types.Join(result, value.Each(markOverride))
			}
		}
	}
	if hook := e.Classes.Method(receiver.Class, "__getattribute__"); hook != nil && !hook.File.Stub {
		return types.Anything
	}
	if declared || receiver.Class.File.Name == "builtins" {
		return result.Known()
	}
	if owner := e.Classes.OwnerIn(e.Classes.Order(receiver.Class), name); owner != nil && owner.Own()[name] != nil && !world.IsDefinition(world.Place{File: owner.File, Node: owner.Own()[name].Node()}) &&
		(HasOpening(e.Dynamic.Openings(receiver, name), schema.OpenSetattr) || slices.ContainsFunc(e.Classes.Order(receiver.Class), replacesValues)) {
		return types.Anything
	}
	return result
}

func markOverride(t *types.Type) *types.Type {
	if t.Kind == types.FunctionObject {
		return t.With(types.Override)
	}
	return t
}

// lookUp reads a member through a method order, for an instance or a class. It returns nil when
// no class has it, and whether the value is declared by an annotation.
func (e Members) lookUp(order []*world.Class, receiver *types.Type, name string) (value *types.Type, declared bool) {
	assigned, onClass := types.Nothing, false
	for _, c := range order {
		member := c.Own()[name]
		switch {
		case c.IsGap() && !onClass:
			assigned = types.Join(assigned, types.Anything)
			continue
		case name == "__init__" && !onClass && member == nil && c.File.Origin != schema.InStdlib && e.Decorators.GeneratesInit(c):
			return types.Anything, false
		case name == "__new__" && !onClass && member == nil && e.Classes.HierarchyOf(c).NamedTuple:
			return types.Anything, false
		case member == nil || e.Classes.HierarchyOf(c).TypedDict:
			continue
		}
		value = types.Nothing
		if annotation, inBody := e.memberAnnotation(c, member); annotation != nil && !onClass || annotation != nil && !assigned.Some(isRoutine) {
			// On the class itself, a field is whatever its metaclass made of it.
			replaced := receiver.Kind == types.ClassObject && c.File.Kind(c.Assigned(name)) == syntax.Call && !c.File.Stub && e.Decorators.rewritesBody(c) &&
				!annotation.Some(func(t *types.Type) bool { return t.Kind == types.Instance && e.Classes.ClassHas(t.Class, "__get__") })
			if replaced || e.mode == thorough && e.Libraries.mayConvert(c, member, annotation, order[0]) {
				return types.Anything, false
			}
			annotation = e.Generics.specialize(annotation, c, receiver)
			if inBody {
				annotation = annotation.Each(func(each *types.Type) *types.Type { return e.throughDescriptor(each, receiver) })
			}
			annotation = types.Join(annotation, claims(e).ofMember(c, member, annotation))
			return types.Join(annotation, assigned.Known()), true
		}
		if member.Symbol != nil && !onClass {
			onClass = true
			own := e.ClassValue(c, member)
			assigned = types.Join(assigned, own.Each(func(each *types.Type) *types.Type { return e.bind(each, c, receiver) }))
			if own.All(func(each *types.Type) bool { return each.Kind == types.Property }) {
				break
			}
		}
		if len(member.Writes) > 0 {
			assigned = types.Join(assigned, e.Generics.specialize(e.instanceValue(c, member), c, receiver))
		} else if member.Symbol == nil && c.Scope == nil {
			assigned = types.Join(assigned, types.Anything)
		}
	}
	switch {
	case value != nil && e.Classes.HierarchyOf(order[0]).Ambiguous:
		return types.Join(assigned, types.Anything), false
	case value != nil:
		return assigned, false
	case e.Classes.OwnerIn(order, name) != nil:
		return types.Anything, false
	default:
		return nil, false
	}
}

func isRoutine(t *types.Type) bool { return t.Kind == types.FunctionObject }

// MemberNames returns the names that one concrete receiver spells out, split into routines and the rest.
// The caller must not change them.
func (e Members) MemberNames(receiver *types.Type) (methods, others []string) {
	if receiver.Kind == types.ModuleObject {
		f := receiver.Module.File()
		for _, name := range e.World.ModuleNames(receiver.Module) {
			if places := e.World.GlobalDefinitions(f, name, 0); len(places) > 0 && world.IsDefinition(places[0]) {
				methods = append(methods, name)
			} else {
				others = append(others, name)
			}
		}
		return methods, others
	}
	if receiver.Class == nil {
		return nil, nil
	}
	if receiver.Kind == types.Super {
		return e.namesIn(e.Classes.Order(receiver.Class)[1:])
	}
	names := memo.Get(e.Stack, &ofClass(receiver.Class).names, &memberNames{}, func() *memberNames {
		methods, others := e.Quick().Members.namesIn(e.Classes.Order(receiver.Class))
		return &memberNames{slices.Clip(methods), slices.Clip(others)}
	})
	return names.methods, names.others
}

type memberNames struct{ methods, others []string }

func (e Members) namesIn(order []*world.Class) (methods, others []string) {
	for _, c := range order {
		for name, member := range c.Own() {
			if member.Symbol != nil && world.IsDefinition(world.Place{File: c.File, Node: member.Node()}) && !e.IsProperty(c, member) {
				methods = append(methods, name)
			} else {
				others = append(others, name)
			}
		}
	}
	return methods, others
}

func isPrivate(name string) bool {
	return strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "__")
}

// Receivers returns what a value may be, leaving out None and sentinels unless there is nothing else.
func (e Members) Receivers(value *types.Type) []*types.Type {
	all := e.Concrete(value).Alternatives()
	if !slices.ContainsFunc(all, (*types.Type).IsPlaceholder) || len(all) == 1 {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), (*types.Type).IsPlaceholder)
}

// Has reports whether one concrete receiver spells out a member.
func (e Members) Has(receiver *types.Type, name string) bool {
	if receiver.Kind == types.ModuleObject {
		return e.World.ModuleHas(receiver.Module, name)
	}
	return e.Classes.Owner(receiver, name) != nil
}
