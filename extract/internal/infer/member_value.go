package infer

import (
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// ClassValue returns what the class body binds a member to.
func (e Members) ClassValue(c *world.Class, member *world.Member) *types.Type {
	e = e.within(c.File).Members
	return memo.Get(e.Stack, ofMember(member).onClass.For(e.Evaluator), types.Anything, func() *types.Type {
		value := e.Variables.finalValue(c.File, member.Symbol)
		if value.Kind == types.Never {
			return types.Anything
		}
		return value.Each(func(each *types.Type) *types.Type {
			switch {
			case each.Kind == types.FunctionObject && !each.Has(types.StaticMethod|types.ClassMethod) && each.Func.Class == c && !each.Func.NamesReceiver() && e.Decorators.rewritesBody(c):
				// An interface describes its methods without self.
				return each.With(types.AnyArguments)
			case each.Kind == types.FunctionObject || each.Kind == types.Property:
				return each
			case each.IsInstanceOf("enum.nonmember"):
				return types.Anything
			case e.isEnumMember(c, member):
				return types.Of(c, types.Exact)
			case c.File.Origin != schema.InStdlib && e.Decorators.rewritesBody(c) && (each.Kind != types.ClassObject || each.Class == nil || each.Class.Scope == nil || each.Class.Scope.Outer() != c.Scope):
				return types.Anything
			case each.Kind == types.ClassObject && c.Assigned(member.Name) != syntax.None:
				// A class named in an attribute is a default that users replace with a subclass.
				return each.Reflag(types.Inferred)
			default:
				return each.Inferred()
			}
		})
	})
}

// instanceValue returns what the class's methods store in a member.
func (e Members) instanceValue(c *world.Class, member *world.Member) *types.Type {
	e = e.within(c.File).Members
	return memo.Get(e.Stack, ofMember(member).onInstance.For(e.Evaluator), types.Anything, func() *types.Type {
		result := types.Nothing
		for _, write := range member.Writes {
			value := e.written(c.File, write)
			if c.File.Text(write.Object) != "self" {
				value = value.Each(unbound)
			}
			result = types.Join(result, value)
		}
		return result.Inferred()
	})
}

func (e Members) written(f *world.File, write python.Write) *types.Type {
	switch {
	case f.Kind(write.Node) == syntax.Attribute:
		return e.Variables.Bound(f, write.Node)
	case write.Value != syntax.None:
		return e.Value(f, write.Value)
	default:
		return types.Anything
	}
}

// bind turns a value found on a class into what the receiver sees.
func (e Members) bind(value *types.Type, owner *world.Class, receiver *types.Type) *types.Type {
	switch value.Kind {
	case types.FunctionObject:
		switch {
		case value.Inner != nil || value.Has(types.StaticMethod) || value.Func.Name == "__new__":
			return value
		case value.Func.Class == nil && value.Func.File.Stub:
			// Whether a function binds depends on whether it is compiled, which a stub does not say.
			return value.With(types.AnyArguments)
		case value.Func.Class != nil && value.Func.TakesClass() && !value.Has(types.ClassMethod):
			return e.bind(value.With(types.ClassMethod), owner, receiver)
		case value.Has(types.ClassMethod) && receiver.Kind == types.Instance:
			return value.WithInner(types.ClassOf(receiver))
		case value.Has(types.ClassMethod) || receiver.Kind == types.Instance:
			return value.WithInner(receiver)
		default:
			return value
		}
	case types.Property:
		if receiver.Kind != types.Instance {
			return types.Anything
		}
		return e.Calls.Call(value.Inner.Each(func(getter *types.Type) *types.Type { return e.bind(getter, owner, receiver) }), nil)
	default:
		return e.throughDescriptor(value, receiver)
	}
}

func (e Members) throughDescriptor(value, receiver *types.Type) *types.Type {
	if value.Kind != types.Instance || value.Class.File.Name == "builtins" && value.Class.Name != "property" {
		return value
	}
	order := e.Classes.Order(value.Class)
	if e.Classes.OwnerIn(order, "__get__") == nil {
		if world.HasGap(order) {
			return types.Anything
		}
		return value
	}
	instance, owner := receiver, types.ClassOf(receiver)
	if receiver.Kind != types.Instance {
		instance, owner = types.None(receiver.Class.File.Runtime), receiver
	}
	result := e.Calls.callMethod(value, "__get__", instance, owner)
	if getter := e.Quick().Members.Attribute(value, "__get__"); getter.Kind == types.FunctionObject && !getter.Func.DeclaresResult() {
		// A descriptor returns itself only to its class.
		result = result.Keep(func(each *types.Type) bool { return each.Class != value.Class })
		if receiver.Kind != types.Instance {
			return types.Anything
		}
	}
	return result.OrUnknown()
}

// memberAnnotation returns the type that a class declares for a member, or nil.
func (e Members) memberAnnotation(c *world.Class, member *world.Member) (declared *types.Type, inBody bool) {
	if member.Symbol != nil {
		// Beside a def of the same name, an annotation describes it less well.
		if last := member.Symbol.Bindings[len(member.Symbol.Bindings)-1]; c.File.Kind(last) == syntax.FunctionDef {
			return nil, false
		}
		if declared = e.Variables.declaredType(c.File, member.Symbol); declared != nil {
			if e.isEnumMember(c, member) {
				return nil, false
			}
			return declared, true
		}
	}
	for _, write := range member.Writes {
		if declared = e.Variables.declaration(c.File, write.Node); declared != nil {
			return declared, false
		}
	}
	return nil, false
}

func (e Members) isEnumMember(c *world.Class, member *world.Member) bool {
	return !strings.HasPrefix(member.Name, "_") && c.Assigned(member.Name) != syntax.None && e.Classes.InheritsNamed(c, "enum.Enum")
}

// IsProperty reports whether a member of a class's body is computed on each read.
func (e Members) IsProperty(c *world.Class, member *world.Member) bool {
	return e.ClassValue(c, member).Some(func(t *types.Type) bool { return t.Kind == types.Property })
}
