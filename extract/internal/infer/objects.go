package infer

import (
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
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

// instance returns an instance of a class. The flags are any of Exact, Self and Inferred.
func (c *Class) instance(flags Flags) *Type {
	return intern(&memo.In[classTypes](&c.Typed).instances[flags], Type{Kind: Instance, Class: c, Flags: flags})
}

// ExactInstance returns what calling the class gives.
func (c *Class) ExactInstance() *Type { return c.instance(Exact) }

// Object returns a class as a value.
func (c *Class) Object() *Type {
	return intern(&memo.In[classTypes](&c.Typed).object, Type{Kind: ClassObject, Class: c, Flags: Exact})
}

// Object returns a function as a value.
func (fn *Function) Object() *Type {
	return intern(memo.In[atomic.Pointer[Type]](&fn.Typed), Type{Kind: FunctionObject, Func: fn})
}

// Object returns a module as a value.
func (m *Module) Object() *Type {
	return intern(memo.In[atomic.Pointer[Type]](&m.Typed), Type{Kind: ModuleObject, Module: m})
}

// Object returns a type variable as a type.
func (v *TypeVar) Object() *Type {
	return intern(memo.In[atomic.Pointer[Type]](&v.Typed), Type{Kind: variable, Var: v})
}
