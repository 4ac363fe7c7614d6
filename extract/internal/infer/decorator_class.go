package infer

import (
	"maps"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// decoration is what a class's decorators do to it.
type decoration struct {
	// replaced is set when the name may be bound to something other than the class.
	replaced bool
	// Names holds the patterns of the attributes that they add.
	Names []string
	// Fields is the decorator that makes fields of the annotations, and style its convention.
	Fields syntax.ID
	Style  string
}

// Conventions by which annotations become a constructor's parameters.
const (
	DataclassStyle = "dataclass"
	otherStyle     = "other"
)

func (e Decorators) DecorationOf(c *world.Class) *decoration {
	e = e.Quick().Decorators
	return memo.Get(e.Stack, &ofClass(c).decoration, &decoration{replaced: true, Names: []string{"*"}}, func() *decoration {
		d := &decoration{}
		for _, node := range python.Decorators(c.File.Tree, c.Node) {
			e.addDecorator(d, c.File, node)
		}
		return d
	})
}

func (e Decorators) addDecorator(d *decoration, f *world.File, node syntax.ID) {
	head := node
	if f.Kind(node) == syntax.Call {
		head = f.Kid(node, 0)
	}
	decorator := e.Value(f, head)
	name := decoratorName(decorator)
	switch {
	case name == "dataclasses.dataclass":
		d.Fields, d.Style = node, DataclassStyle
	case library.Known().Decorators.Fields[name] != "":
		d.Fields, d.Style = node, library.Known().Decorators.Fields[name]
	case decorator.Kind == types.FunctionObject && makesDataclasses(decorator.Func):
		d.Fields, d.Style = node, otherStyle
	case library.Known().Decorators.Aliases[name] != nil:
		for _, word := range quotedIn(f, node) {
			for _, prefix := range library.Known().Decorators.Aliases[name] {
				d.Names = append(d.Names, prefix+word)
			}
		}
	case name == "functools.total_ordering":
		d.Names = append(d.Names, "__lt__", "__le__", "__gt__", "__ge__")
	case decorator.All(IsStandard) && !decorator.Some(mayMakeFields), slices.Contains(library.Known().Decorators.Transparent, name):
		d.replaced = d.replaced || strings.HasPrefix(name, "functools.")
	case decorator.Kind != types.FunctionObject && decorator.Kind != types.ClassObject && onlyMarks(f.Text(head)):
	default:
		if does := e.effectAt(f, node); does.same {
			d.Names = append(d.Names, does.names...)
			return
		}
		if subclass := wrappingSubclass(decorator); subclass != nil && head == node {
			d.Names = slices.AppendSeq(d.Names, maps.Keys(subclass.Own()))
			slices.Sort(d.Names)
			return
		}
		d.Names = append(d.Names, "*")
		class := types.OfClass(f.ClassAt(f.Parent(f.Parent(node))))
		d.replaced = d.replaced || !e.Calls.Call(e.Value(f, node), []Argument{{value: class}}).All(func(t *types.Type) bool { return t.Kind == types.ClassObject && t.Class == class.Class })
	}
}

// mayMakeFields holds for dataclass, where it is only one of the things that a decorator may be, and for a partial of it.
func mayMakeFields(t *types.Type) bool {
	return t.IsInstanceOf("functools.partial") || decoratorName(t) == "dataclasses.dataclass"
}

// wrappingSubclass returns the plain subclass of its argument that a decorator does nothing but define and return, or nil.
func wrappingSubclass(decorator *types.Type) *world.Class {
	if decorator.Kind != types.FunctionObject || decorator.Has(types.Decorated) {
		return nil
	}
	fn := decorator.Func
	f, values := fn.File, fn.ReturnValues()
	if len(values) != 1 || len(fn.Body().Symbols) != len(fn.Params)+1 || fn.Body().Own(f.Text(values[0])) == nil {
		return nil
	}
	node := fn.Body().Own(f.Text(values[0])).Bindings[0]
	if f.Kind(node) != syntax.ClassDef || f.Kid(node, 1) != syntax.None {
		return nil
	}
	class := f.ClassAt(node)
	if bases := class.Arguments(); len(bases) != 1 || f.Text(bases[0]) != fn.FirstParam() || len(class.ComputedWrites()) > 0 ||
		class.Own()["__getattr__"] != nil || class.Own()["__getattribute__"] != nil || class.Own()["__new__"] != nil || slices.ContainsFunc(f.Within(fn.Node), func(w python.Write) bool { return f.Text(w.Object) != "self" }) {
		return nil
	}
	return class
}

// onlyMarks reports whether a decorator's name says that it registers, marks or skips a class, and leaves it as it is.
func onlyMarks(dotted string) bool {
	last := dotted[strings.LastIndexByte(dotted, '.')+1:]
	return strings.HasPrefix(last, "register") || strings.HasPrefix(last, "skip") || strings.Contains(dotted, "mark.")
}

func IsStandard(t *types.Type) bool {
	return t.Func != nil && t.Func.File.Origin == schema.InStdlib || t.Class != nil && t.Class.File.Origin == schema.InStdlib
}

func makesDataclasses(fn *world.Function) bool {
	return slices.ContainsFunc(append([]syntax.ID{fn.Node}, fn.Overloads...), func(node syntax.ID) bool { return transformsToDataclass(world.Place{File: fn.File, Node: node}) })
}

func transformsToDataclass(definition world.Place) bool {
	t := definition.File.Tree
	return slices.ContainsFunc(python.Decorators(t, definition.Node), func(d syntax.ID) bool {
		return strings.Contains(python.CalleeName(t, d), "dataclass_transform")
	})
}

// InheritsTransform reports whether a base or the metaclass declares that it makes a constructor of the annotations.
func (e Decorators) InheritsTransform(class *world.Class) bool {
	transforms := func(c *world.Class) bool { return !c.IsGap() && transformsToDataclass(c.Place) }
	return slices.ContainsFunc(e.Classes.Order(class), transforms) || e.Classes.Metaclass(class) != nil && slices.ContainsFunc(e.Classes.Order(e.Classes.Metaclass(class)), transforms)
}

// traits is what a class gains from outside its own body.
type traits struct {
	// generated holds the members that decorators, its metaclass or its kind of class add.
	generated []string
}

func (e Decorators) traitsOf(c *world.Class) *traits {
	e = e.Quick().Decorators
	return memo.Get(e.Stack, &ofClass(c).traits, &traits{}, func() *traits {
		t := &traits{}
		for _, name := range e.DecorationOf(c).Names {
			if !strings.Contains(name, "*") {
				t.generated = append(t.generated, name)
			}
		}
		if c.File.Stub && c.File.Origin != schema.InStdlib && c.Scope != nil {
			if source := e.World.Twin(c.File).ClassNamed(c.Scope.Qualname); source != nil {
				t.generated = append(t.generated, e.traitsOf(source).generated...)
			}
		}
		if e.Classes.HierarchyOf(c).NamedTuple {
			t.generated = append(t.generated, "_make", "_replace", "_asdict", "_fields", "_field_defaults", "_field_types")
		}
		return t
	})
}

// GeneratesInit reports whether a decorator gives the class its __init__.
func (e Decorators) GeneratesInit(c *world.Class) bool {
	if c.IsGap() || c.Scope == nil || c.File.Kid(c.Node, 1) == syntax.None {
		return false
	}
	d := e.DecorationOf(c)
	if d.Fields != syntax.None {
		return c.File.Kind(DecoratorOption(c.File, d.Fields, "init")) != syntax.False
	}
	return slices.ContainsFunc(d.Names, func(pattern string) bool { return python.Matches(pattern, "__init__") })
}

func DecoratorOption(f *world.File, decorator syntax.ID, keyword string) syntax.ID {
	if f.Kind(decorator) != syntax.Call {
		return syntax.None
	}
	return python.KeywordValue(f.Tree, f.Kids(decorator), keyword)
}

// rewritesBody reports whether what the class body assigns may be replaced as the class is made.
func (e Decorators) rewritesBody(c *world.Class) bool {
	if metaclass := e.Classes.Metaclass(c); metaclass != nil && (metaclass.IsGap() || metaclass.File.Origin != schema.InStdlib) {
		return true
	}
	if c.File.Kid(c.Node, 1) != syntax.None {
		if d := e.DecorationOf(c); d.Fields != syntax.None || slices.Contains(d.Names, "*") {
			return true
		}
	}
	return slices.ContainsFunc(e.Classes.Order(c)[1:], func(base *world.Class) bool {
		return base.IsGap() || base.File.Origin != schema.InStdlib && base.Own()["__init_subclass__"] != nil && base.ComputedWrites() != nil
	})
}
