package types

import (
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/world"
)

// classTypes holds the types of a class that need no arguments, so that each is made once.
type classTypes struct {
	object    atomic.Pointer[Type]
	instances [(Exact | Self | Inferred) + 1]atomic.Pointer[Type]
}

func intern(cell *atomic.Pointer[Type], t Type) *Type {
	if cell.Load() == nil {
		kept := t
		cell.CompareAndSwap(nil, &kept)
	}
	return cell.Load()
}

// Of returns an instance of a class. The flags are any of Exact, Self and Inferred.
func Of(c *world.Class, flags Flags) *Type {
	return intern(&memo.In[classTypes](&c.Typed).instances[flags], Type{Kind: Instance, Class: c, Flags: flags})
}

// ExactInstance returns what calling the class gives.
func ExactInstance(c *world.Class) *Type { return Of(c, Exact) }

// OfClass returns a class as a value.
func OfClass(c *world.Class) *Type {
	return intern(&memo.In[classTypes](&c.Typed).object, Type{Kind: ClassObject, Class: c, Flags: Exact})
}

// OfFunction returns a function as a value.
func OfFunction(fn *world.Function) *Type {
	return intern(memo.In[atomic.Pointer[Type]](&fn.Typed), Type{Kind: FunctionObject, Func: fn})
}

// OfModule returns a module as a value.
func OfModule(m *world.Module) *Type {
	return intern(memo.In[atomic.Pointer[Type]](&m.Typed), Type{Kind: ModuleObject, Module: m})
}

// OfVariable returns a type variable as a type.
func OfVariable(v *world.TypeVar) *Type {
	return intern(memo.In[atomic.Pointer[Type]](&v.Typed), Type{Kind: Variable, Var: v})
}

// OfModules returns the value that is any one of some modules.
func OfModules(modules []*world.Module) *Type {
	result := Nothing
	for _, m := range modules {
		result = Join(result, OfModule(m))
	}
	return result.OrUnknown()
}

// Standard returns an instance of a class of the standard library.
func Standard(r *world.Runtime, qualname string, flags Flags, args ...*Type) *Type {
	class := r.StdlibClass(qualname)
	switch {
	case class == nil:
		return Anything
	case len(args) == 0 && flags&Fixed == 0:
		return Of(class, flags)
	default:
		return Of(class, 0).With(flags).WithArgs(args)
	}
}

func None(r *world.Runtime) *Type { return Standard(r, "types.NoneType", Exact) }

// ClassOf returns `type(x)`.
func ClassOf(t *Type) *Type {
	return t.Each(func(each *Type) *Type {
		switch {
		case each.Kind == Variable:
			return &Type{Kind: ClassObject, Inner: each}
		case each.Kind != Instance || each.Class.Qualname == "builtins.object":
			return Anything
		}
		object := *each
		object.Kind, object.Literal = ClassObject, ""
		return &object
	})
}

func InstanceOf(object *Type) *Type {
	if object.Class == nil {
		return object.Inner
	}
	if instance := Of(object.Class, object.Flags&(Exact|Self|Inferred)); object.Args == nil {
		return instance
	}
	instance := *object
	instance.Kind = Instance
	return &instance
}

func RuntimeOf(receiver *Type) *world.Runtime {
	switch receiver.Kind {
	case ModuleObject:
		return receiver.Module.Runtime
	case FunctionObject:
		return receiver.Func.File.Runtime
	default:
		return receiver.Class.File.Runtime
	}
}
