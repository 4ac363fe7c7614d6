package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// OwnerIn returns the first class of an order that has a member, or nil.
func (e Classes) OwnerIn(order []*world.Class, name string) *world.Class {
	for _, c := range order {
		if c.Own()[name] != nil && !e.HierarchyOf(c).TypedDict {
			return c
		}
	}
	for _, c := range order {
		if slices.Contains(e.generated(c), name) {
			return c
		}
	}
	return nil
}

// generated returns the members that a class is given without spelling them.
func (e Classes) generated(c *world.Class) []string {
	if c.IsGap() || c.File.Origin == schema.InStdlib && !e.HierarchyOf(c).NamedTuple {
		return nil
	}
	return e.Decorators.traitsOf(c).generated
}

// ClassHas reports whether a class or one of its bases has a member.
func (e Classes) ClassHas(c *world.Class, name string) bool {
	return e.OwnerIn(e.Order(c), name) != nil
}

func (e Classes) MayHave(instance *types.Type, name string) bool {
	return e.ClassHas(instance.Class, name) || world.HasGap(e.Order(instance.Class))
}

// Owner returns the class that gives one concrete receiver a member, or nil.
func (e Classes) Owner(receiver *types.Type, name string) *world.Class {
	switch receiver.Kind {
	case types.Instance:
		return e.OwnerIn(e.Order(receiver.Class), name)
	case types.ClassObject:
		if owner := e.OwnerIn(e.Order(receiver.Class), name); owner != nil {
			return owner
		}
		return e.OwnerIn(e.Order(e.metaclassOf(receiver.Class)), name)
	case types.Super:
		return e.OwnerIn(e.OrderAfter(receiver.Class, receiver.Class), name)
	case types.FunctionObject:
		if owner := e.OwnerIn(e.Order(receiver.Func.File.Runtime.StdlibClass("types.FunctionType")), name); owner != nil {
			return owner
		}
		return e.OwnerIn(e.Order(receiver.Func.File.Runtime.StdlibClass("types.MethodType")), name)
	default:
		return nil
	}
}

func (e Classes) metaclassOf(c *world.Class) *world.Class {
	if metaclass := e.Metaclass(c); metaclass != nil {
		return metaclass
	}
	return c.File.Runtime.StdlibClass("builtins.type")
}

// OrderAfter returns the classes that follow one in the method order of another.
func (e Classes) OrderAfter(of, after *world.Class) []*world.Class {
	order := e.Order(of)
	return order[slices.Index(order, after)+1:]
}

// Method returns the plain function that a class or one of its bases, other than object, has under a name; or nil.
func (e Classes) Method(class *world.Class, name string) *world.Function {
	for _, c := range e.Order(class) {
		if member := c.Own()[name]; member != nil && member.Symbol != nil && c.Qualname != "builtins.object" {
			return e.Quick().Members.ClassValue(c, member).Func
		}
	}
	return nil
}
