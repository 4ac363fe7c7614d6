package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Concrete replaces what only stands for a value, such as a type variable, by what is known of that value.
func (e *Evaluator) Concrete(t *Type) *Type {
	return t.each(func(each *Type) *Type {
		switch {
		case each.Kind == variable:
			return e.upperBound(each.Var)
		case each.Kind == ClassObject && each.Class == nil:
			return classOf(e.Concrete(each.Inner))
		case each.Kind == Instance && each.Class.Qualname == "builtins.object" && !each.Has(Exact),
			each.isInstanceOf("builtins.type"), each.Kind > Super:
			return unknown
		default:
			return each
		}
	})
}

// classOf returns `type(x)`.
func classOf(t *Type) *Type {
	return t.each(func(each *Type) *Type {
		switch {
		case each.Kind == variable:
			return &Type{Kind: ClassObject, Inner: each}
		case each.Kind != Instance || each.Class.Qualname == "builtins.object":
			return unknown
		}
		object := *each
		object.Kind, object.text = ClassObject, ""
		return &object
	})
}

func instanceOf(object *Type) *Type {
	if object.Class == nil {
		return object.Inner
	}
	if instance := object.Class.instance(object.Flags & (Exact | Self | Inferred)); object.Args == nil {
		return instance
	}
	instance := *object
	instance.Kind = Instance
	return &instance
}

// owner returns the first class of an order that has a member, or nil.
func (e *Evaluator) owner(order []*Class, name string) *Class {
	for _, c := range order {
		if c.Own()[name] != nil && !e.hierarchyOf(c).typedDict {
			return c
		}
	}
	for _, c := range order {
		if !c.IsGap() && (c.File.Origin != InStdlib || e.hierarchyOf(c).namedTuple) && slices.Contains(e.traitsOf(c).generated, name) {
			return c
		}
	}
	return nil
}

// ClassHas reports whether a class or one of its bases has a member.
func (e *Evaluator) ClassHas(c *Class, name string) bool { return e.owner(e.Order(c), name) != nil }

// Owner returns the class that gives one concrete receiver a member, or nil.
func (e *Evaluator) Owner(receiver *Type, name string) *Class {
	switch receiver.Kind {
	case Instance:
		return e.owner(e.Order(receiver.Class), name)
	case ClassObject:
		if owner := e.owner(e.Order(receiver.Class), name); owner != nil {
			return owner
		}
		return e.owner(e.Order(e.metaclassOf(receiver.Class)), name)
	case Super:
		return e.owner(e.orderAfter(receiver.Class, receiver.Class), name)
	case FunctionObject:
		if owner := e.owner(e.Order(receiver.Func.File.Runtime.class("types.FunctionType")), name); owner != nil {
			return owner
		}
		return e.owner(e.Order(receiver.Func.File.Runtime.class("types.MethodType")), name)
	default:
		return nil
	}
}

func (e *Evaluator) metaclassOf(c *Class) *Class {
	if metaclass := e.Metaclass(c); metaclass != nil {
		return metaclass
	}
	return c.File.Runtime.class("builtins.type")
}

// orderAfter returns the classes that follow one in the method order of another.
func (e *Evaluator) orderAfter(of, after *Class) []*Class {
	order := e.Order(of)
	return order[slices.Index(order, after)+1:]
}

// Attribute returns the value of `receiver.name`, from those alternatives that have it.
func (e *Evaluator) Attribute(receiver *Type, name string) *Type {
	value := e.Concrete(receiver).each(func(each *Type) *Type {
		value := e.attributeOf(each, name)
		switch {
		case value != nil:
			return value
		case each.IsPlaceholder():
			return never
		default:
			return unknown
		}
	})
	if value.Kind == Never {
		return unknown
	}
	return value
}

func (e *Evaluator) attributeOf(receiver *Type, name string) *Type {
	switch receiver.Kind {
	case ModuleObject:
		return e.moduleMember(receiver.Module, name)
	case Super:
		return e.superAttribute(receiver, name)
	case Instance, ClassObject:
	default:
		return nil
	}
	if name == "__class__" && receiver.Kind == Instance {
		return classOf(receiver)
	}
	value, declared := e.lookUp(e.Order(receiver.Class), receiver, name)
	if value != nil && isPrivate(name) && value.Kind != FunctionObject && receiver.Class.File.Origin == InStdlib {
		// Nobody checks what the stubs say of these.
		return unknown
	}
	if value == nil && receiver.Kind == ClassObject {
		value, declared = e.metaclassAttribute(receiver, name), true
	}
	if known := e.libraryAttribute(receiver, name, value); known != nil {
		return known
	}
	if value == nil {
		return nil
	}
	if e.mode == thorough {
		value = union(value, e.elsewhere(receiver, name, declared))
	}
	return value.orUnknown()
}

func (e *Evaluator) metaclassAttribute(object *Type, name string) *Type {
	metaclass := e.metaclassOf(object.Class)
	if metaclass.IsGap() {
		return nil
	}
	value, _ := e.lookUp(e.Order(metaclass), metaclass.instance(0), name)
	if value != nil && value.Kind == FunctionObject && value.Inner != nil {
		return value.withInner(object)
	}
	return value
}

func (e *Evaluator) superAttribute(super *Type, name string) *Type {
	value, _ := e.lookUp(e.orderAfter(super.Class, super.Class), super.Inner, name)
	if value == nil || e.mode == quick {
		return value
	}
	own := e.owner(e.orderAfter(super.Class, super.Class), name)
	for _, host := range e.Subclasses(super.Class) {
		if order := e.orderAfter(host, super.Class); e.owner(order, name) != own || hasGap(order) {
			if other, _ := e.lookUp(order, super.Inner, name); other != nil {
				value = union(value, other)
			}
		}
	}
	return value
}

func hasGap(order []*Class) bool { return slices.ContainsFunc(order, (*Class).IsGap) }

// elsewhere returns the other values that an attribute may have: from subclasses, and from stores outside the class.
func (e *Evaluator) elsewhere(receiver *Type, name string, declared bool) *Type {
	result := e.storedOn(receiver, name)
	if !receiver.Has(Exact) {
		order := e.Order(receiver.Class)
		for _, subclass := range e.Subclasses(receiver.Class) {
			redefines := func(c *Class) bool {
				return !slices.Contains(order, c) && (c.Own()[name] != nil || name == "__init__" && e.generatesInit(c))
			}
			if !slices.ContainsFunc(e.Order(subclass), redefines) {
				continue
			}
			other := subclass.instance(receiver.Flags & (Self | Inferred))
			if receiver.Kind == ClassObject {
				other = classOf(other)
			}
			if value, _ := e.lookUp(e.Order(subclass), other, name); value != nil {
				result = union(result, value.each(markOverride))
			}
		}
	}
	if hook := e.method(receiver.Class, "__getattribute__"); hook != nil && !hook.File.Stub {
		return unknown
	}
	if declared || receiver.Class.File.Name == "builtins" {
		return result.known()
	}
	if owner := e.owner(e.Order(receiver.Class), name); owner != nil && owner.Own()[name] != nil && !isDefinition(Place{owner.File, owner.Own()[name].Node()}) &&
		slices.Contains(e.Openings(receiver, name), OpenSetattr) {
		return unknown
	}
	return result
}

func markOverride(t *Type) *Type {
	if t.Kind == FunctionObject {
		return t.with(override)
	}
	return t
}

// lookUp reads a member through a method order, for an instance or a class. It returns nil when
// no class has it, and whether the value is declared by an annotation.
func (e *Evaluator) lookUp(order []*Class, receiver *Type, name string) (value *Type, declared bool) {
	assigned, onClass := never, false
	for _, c := range order {
		member := c.Own()[name]
		switch {
		case c.IsGap() && !onClass:
			assigned = union(assigned, unknown)
			continue
		case name == "__init__" && !onClass && member == nil && c.File.Origin != InStdlib && e.generatesInit(c):
			return unknown, false
		case name == "__new__" && !onClass && member == nil && e.hierarchyOf(c).namedTuple:
			return unknown, false
		case member == nil || e.hierarchyOf(c).typedDict:
			continue
		}
		value = never
		if annotation, inBody := e.memberAnnotation(c, member); annotation != nil && !onClass || annotation != nil && !assigned.some(isRoutine) {
			// On the class itself, a field is whatever its metaclass made of it.
			replaced := receiver.Kind == ClassObject && c.File.Kind(c.assigned(name)) == syntax.Call && !c.File.Stub && e.rewritesBody(c) &&
				!annotation.some(func(t *Type) bool { return t.Kind == Instance && e.ClassHas(t.Class, "__get__") })
			if replaced || e.mode == thorough && e.mayConvert(c, member, annotation, order[0]) {
				return unknown, false
			}
			annotation = e.specialize(annotation, c, receiver)
			if inBody {
				annotation = annotation.each(func(each *Type) *Type { return e.throughDescriptor(each, receiver) })
			}
			return union(annotation, assigned.known()), true
		}
		if member.Symbol != nil && !onClass {
			onClass = true
			own := e.classValue(c, member)
			assigned = union(assigned, own.each(func(each *Type) *Type { return e.bind(each, c, receiver) }))
			if own.all(func(each *Type) bool { return each.Kind == property }) {
				break
			}
		}
		if len(member.Writes) > 0 {
			assigned = union(assigned, e.specialize(e.instanceValue(c, member), c, receiver))
		} else if member.Symbol == nil && c.Scope == nil {
			assigned = union(assigned, unknown)
		}
	}
	switch {
	case value != nil && e.hierarchyOf(order[0]).ambiguous:
		return union(assigned, unknown), false
	case value != nil:
		return assigned, false
	case e.owner(order, name) != nil:
		return unknown, false
	default:
		return nil, false
	}
}

func isRoutine(t *Type) bool { return t.Kind == FunctionObject }

// memberAnnotation returns the type that a class declares for a member, or nil.
func (e *Evaluator) memberAnnotation(c *Class, member *Member) (declared *Type, inBody bool) {
	if member.Symbol != nil {
		// Beside a def of the same name, an annotation describes it less well.
		if last := member.Symbol.Bindings[len(member.Symbol.Bindings)-1]; c.File.Kind(last) == syntax.FunctionDef {
			return nil, false
		}
		if declared = e.declaredType(c.File, member.Symbol); declared != nil {
			if e.isEnumMember(c, member) {
				return nil, false
			}
			return declared, true
		}
	}
	for _, write := range member.Writes {
		if declared = e.declaration(c.File, write.Node); declared != nil {
			return declared, false
		}
	}
	return nil, false
}

func (e *Evaluator) isEnumMember(c *Class, member *Member) bool {
	return !strings.HasPrefix(member.Name, "_") && c.assigned(member.Name) != syntax.None && e.inheritsNamed(c, "enum.Enum")
}

// classValue returns what the class body binds a member to.
func (e *Evaluator) classValue(c *Class, member *Member) *Type {
	if c.File.Origin == InStdlib {
		e = e.quick()
	}
	return memo.Get(e.Stack, &ofMember(member).onClass[e.mode], unknown, func() *Type {
		value := e.finalValue(c.File, member.Symbol)
		if value.Kind == Never {
			return unknown
		}
		return value.each(func(each *Type) *Type {
			switch {
			case each.Kind == FunctionObject && !each.Has(staticMethod|classMethod) && each.Func.Class == c && !each.Func.namesReceiver() && e.rewritesBody(c):
				// An interface describes its methods without self.
				return each.with(anyArguments)
			case each.Kind == FunctionObject || each.Kind == property:
				return each
			case each.isInstanceOf("enum.nonmember"):
				return unknown
			case e.isEnumMember(c, member):
				return c.instance(Exact)
			case c.File.Origin != InStdlib && e.rewritesBody(c) && (each.Kind != ClassObject || each.Class == nil || each.Class.Scope == nil || each.Class.Scope.Outer() != c.Scope):
				return unknown
			case each.Kind == ClassObject && c.assigned(member.Name) != syntax.None:
				// A class named in an attribute is a default that users replace with a subclass.
				return each.reflag(Inferred)
			default:
				return each.inferred()
			}
		})
	})
}

// instanceValue returns what the class's methods store in a member.
func (e *Evaluator) instanceValue(c *Class, member *Member) *Type {
	return memo.Get(e.Stack, &ofMember(member).onInstance[e.mode], unknown, func() *Type {
		result := never
		for _, write := range member.Writes {
			value := e.written(c.File, write)
			if c.File.Text(write.Object) != "self" {
				value = value.each(unbound)
			}
			result = union(result, value)
		}
		return result.inferred()
	})
}

func (e *Evaluator) written(f *File, write python.Write) *Type {
	switch {
	case f.Kind(write.Node) == syntax.Attribute:
		return e.Bound(f, write.Node)
	case write.Value != syntax.None:
		return e.Value(f, write.Value)
	default:
		return unknown
	}
}

// bind turns a value found on a class into what the receiver sees.
func (e *Evaluator) bind(value *Type, owner *Class, receiver *Type) *Type {
	switch value.Kind {
	case FunctionObject:
		switch {
		case value.Inner != nil || value.Has(staticMethod) || value.Func.Name == "__new__":
			return value
		case value.Func.Class == nil && value.Func.File.Stub:
			// Whether a function binds depends on whether it is compiled, which a stub does not say.
			return value.with(anyArguments)
		case value.Func.Class != nil && value.Func.takesClass() && !value.Has(classMethod):
			return e.bind(value.with(classMethod), owner, receiver)
		case value.Has(classMethod) && receiver.Kind == Instance:
			return value.withInner(classOf(receiver))
		case value.Has(classMethod) || receiver.Kind == Instance:
			return value.withInner(receiver)
		default:
			return value
		}
	case property:
		if receiver.Kind != Instance {
			return unknown
		}
		return e.Call(value.Inner.each(func(getter *Type) *Type { return e.bind(getter, owner, receiver) }), nil)
	default:
		return e.throughDescriptor(value, receiver)
	}
}

func (e *Evaluator) throughDescriptor(value, receiver *Type) *Type {
	if value.Kind != Instance || value.Class.File.Name == "builtins" && value.Class.Name != "property" {
		return value
	}
	order := e.Order(value.Class)
	if e.owner(order, "__get__") == nil {
		if hasGap(order) {
			return unknown
		}
		return value
	}
	instance, owner := receiver, classOf(receiver)
	if receiver.Kind != Instance {
		instance, owner = receiver.Class.File.Runtime.none(), receiver
	}
	result := e.callMethod(value, "__get__", instance, owner)
	if getter := e.quick().Attribute(value, "__get__"); getter.Kind == FunctionObject && !getter.Func.declaresResult() {
		// A descriptor returns itself only to its class.
		result = result.keep(func(each *Type) bool { return each.Class != value.Class })
		if receiver.Kind != Instance {
			return unknown
		}
	}
	return result.orUnknown()
}

// MemberNames returns the names that one concrete receiver spells out, split into routines and the rest.
func (e *Evaluator) MemberNames(receiver *Type) (methods, others []string) {
	if receiver.Kind == ModuleObject {
		f := receiver.Module.File()
		for _, name := range e.World.ModuleNames(receiver.Module) {
			if places := e.World.globalDefinitions(f, name, 0); len(places) > 0 && isDefinition(places[0]) {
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
	order := e.Order(receiver.Class)
	if receiver.Kind == Super {
		order = order[1:]
	}
	for _, c := range order {
		for name, member := range c.Own() {
			if member.Symbol != nil && isDefinition(Place{c.File, member.Node()}) && !e.IsProperty(c, member) {
				methods = append(methods, name)
			} else {
				others = append(others, name)
			}
		}
	}
	return methods, others
}

func isDefinition(p Place) bool {
	return p.File.Kind(p.Node) == syntax.FunctionDef || p.File.Kind(p.Node) == syntax.ClassDef
}

// IsProperty reports whether a member of a class's body is computed on each read.
func (e *Evaluator) IsProperty(c *Class, member *Member) bool {
	return e.classValue(c, member).some(func(t *Type) bool { return t.Kind == property })
}

func isPrivate(name string) bool {
	return strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "__")
}
