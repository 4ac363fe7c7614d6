package infer

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// decoration is what a class's decorators do to it.
type decoration struct {
	// replaced is set when the name may be bound to something other than the class.
	replaced bool
	// names holds the patterns of the attributes that they add.
	names []string
	// fields is the decorator that makes fields of the annotations, and style its convention.
	fields syntax.ID
	style  string
}

// Conventions by which annotations become a constructor's parameters.
const (
	dataclassStyle = "dataclass"
	otherStyle     = "other"
)

func (e *Evaluator) decorationOf(c *Class) *decoration {
	e = e.quick()
	return memo.Get(e.Stack, &ofClass(c).decoration, &decoration{replaced: true, names: []string{"*"}}, func() *decoration {
		d := &decoration{}
		for _, node := range python.Decorators(c.File.Tree, c.Node) {
			e.addDecorator(d, c.File, node)
		}
		return d
	})
}

func (e *Evaluator) addDecorator(d *decoration, f *File, node syntax.ID) {
	head := node
	if f.Kind(node) == syntax.Call {
		head = f.Kid(node, 0)
	}
	decorator := e.Value(f, head)
	name := calleeName(decorator)
	switch {
	case name == "dataclasses.dataclass":
		d.fields, d.style = node, dataclassStyle
	case library().Decorators.Fields[name] != "":
		d.fields, d.style = node, library().Decorators.Fields[name]
	case decorator.Kind == FunctionObject && decorator.Func.transformsToDataclass():
		d.fields, d.style = node, otherStyle
	case name == "functools.total_ordering":
		d.names = append(d.names, "__lt__", "__le__", "__gt__", "__ge__")
	case decorator.all(isStandard) && !decorator.isInstanceOf("functools.partial"), slices.Contains(library().Decorators.Transparent, name):
		d.replaced = d.replaced || strings.HasPrefix(name, "functools.")
	case decorator.Kind != FunctionObject && decorator.Kind != ClassObject && onlyMarks(f.Text(head)):
	default:
		if does := e.effectAt(f, node); does.same {
			d.names = append(d.names, does.names...)
			return
		}
		d.names = append(d.names, "*")
		class := f.ClassAt(f.Parent(f.Parent(node))).Object()
		d.replaced = d.replaced || !e.Call(e.Value(f, node), []Argument{{value: class}}).all(func(t *Type) bool { return t.Kind == ClassObject && t.Class == class.Class })
	}
}

// onlyMarks reports whether a decorator's name says that it registers, marks or skips a class, and leaves it as it is.
func onlyMarks(dotted string) bool {
	last := dotted[strings.LastIndexByte(dotted, '.')+1:]
	return strings.HasPrefix(last, "register") || strings.HasPrefix(last, "skip") || strings.Contains(dotted, "mark.")
}

func isStandard(t *Type) bool {
	return t.Func != nil && t.Func.File.Origin == InStdlib || t.Class != nil && t.Class.File.Origin == InStdlib
}

func (fn *Function) transformsToDataclass() bool {
	return slices.ContainsFunc(append([]syntax.ID{fn.Node}, fn.overloads...), func(node syntax.ID) bool { return transformsToDataclass(Place{fn.File, node}) })
}

func transformsToDataclass(definition Place) bool {
	t := definition.File.Tree
	return slices.ContainsFunc(python.Decorators(t, definition.Node), func(d syntax.ID) bool {
		return strings.Contains(python.CalleeName(t, d), "dataclass_transform")
	})
}

// inheritsTransform reports whether a base or the metaclass declares that it makes a constructor of the annotations.
func (e *Evaluator) inheritsTransform(class *Class) bool {
	transforms := func(c *Class) bool { return !c.IsGap() && transformsToDataclass(c.Place) }
	return slices.ContainsFunc(e.Order(class), transforms) || e.Metaclass(class) != nil && slices.ContainsFunc(e.Order(e.Metaclass(class)), transforms)
}

// traits is what a class gains from outside its own body.
type traits struct {
	// generated holds the members that decorators, its metaclass or its kind of class add.
	generated []string
}

func (e *Evaluator) traitsOf(c *Class) *traits {
	e = e.quick()
	return memo.Get(e.Stack, &ofClass(c).traits, &traits{}, func() *traits {
		t := &traits{}
		for _, name := range e.decorationOf(c).names {
			if !strings.Contains(name, "*") {
				t.generated = append(t.generated, name)
			}
		}
		if e.hierarchyOf(c).namedTuple {
			t.generated = append(t.generated, "_make", "_replace", "_asdict", "_fields", "_field_defaults", "_field_types")
		}
		return t
	})
}

// generatesInit reports whether a decorator gives the class its __init__.
func (e *Evaluator) generatesInit(c *Class) bool {
	if c.IsGap() || c.Scope == nil || c.File.Kid(c.Node, 1) == syntax.None {
		return false
	}
	d := e.decorationOf(c)
	if d.fields != syntax.None {
		return c.File.Kind(decoratorOption(c.File, d.fields, "init")) != syntax.False
	}
	return slices.ContainsFunc(d.names, func(pattern string) bool { return python.Matches(pattern, "__init__") })
}

func decoratorOption(f *File, decorator syntax.ID, keyword string) syntax.ID {
	if f.Kind(decorator) != syntax.Call {
		return syntax.None
	}
	return python.KeywordValue(f.Tree, f.Kids(decorator), keyword)
}

// rewritesBody reports whether what the class body assigns may be replaced as the class is made.
func (e *Evaluator) rewritesBody(c *Class) bool {
	if metaclass := e.Metaclass(c); metaclass != nil && (metaclass.IsGap() || metaclass.File.Origin != InStdlib) {
		return true
	}
	if c.File.Kid(c.Node, 1) != syntax.None {
		if d := e.decorationOf(c); d.fields != syntax.None || slices.Contains(d.names, "*") {
			return true
		}
	}
	return slices.ContainsFunc(e.Order(c)[1:], func(base *Class) bool {
		return base.IsGap() || base.File.Origin != InStdlib && base.Own()["__init_subclass__"] != nil && base.computedWrites() != nil
	})
}

// fieldsOf returns the parameters of a generated constructor; ok is false when they cannot be listed.
func (e *Evaluator) fieldsOf(c *Class) (params []Param, ok bool) {
	e = e.quick()
	params = memo.List(e.Stack, memo.In[atomic.Pointer[[]Param]](&c.Signatures), func() []Param {
		if c.Scope == nil {
			return tupleParams(c)
		}
		fields := []Param{}
		for _, each := range slices.Backward(e.Order(c)) {
			switch {
			case each.IsGap():
				return nil
			case each.Scope == nil || each != c && e.decorationOf(each).fields == syntax.None:
				if each.Scope != nil && slices.Contains(e.decorationOf(each).names, "*") {
					return nil
				}
			case each.File.Stub || !e.addFields(&fields, each):
				return nil
			}
		}
		slices.SortStableFunc(fields, func(a, b Param) int { return int(a.Kind) - int(b.Kind) })
		return fields
	})
	return params, params != nil
}

func tupleParams(c *Class) []Param {
	names, ok := tupleFields(c.File, c.Node)
	if !ok {
		return nil
	}
	required := python.KeywordValue(c.File.Tree, c.File.Kids(c.Node), "defaults") == syntax.None
	params := make([]Param, len(names))
	for i, name := range names {
		params[i] = Param{Name: name, Kind: syntax.ParamNormal, Required: required}
	}
	return params
}

func (e *Evaluator) addFields(fields *[]Param, c *Class) bool {
	f, d := c.File, e.decorationOf(c)
	option := decoratorOption(f, d.fields, "kw_only")
	if d.fields != syntax.None && d.style != dataclassStyle && d.style != "attrs" || option != syntax.None && !isBoolean(f, option) ||
		f.Kind(d.fields) == syntax.Call && slices.ContainsFunc(f.Kids(d.fields), func(n syntax.ID) bool { return f.Kind(n) == syntax.DoubleStarred }) {
		return false
	}
	kind := syntax.ParamNormal
	if f.Kind(option) == syntax.True {
		kind = syntax.ParamKeywordOnly
	}
	for _, symbol := range c.Scope.Symbols {
		i := slices.IndexFunc(symbol.Bindings, func(b syntax.ID) bool { return python.Annotation(f.Tree, b) != syntax.None })
		if i < 0 {
			// Without annotations attrs takes its fields from the calls that it finds.
			if d.style == "attrs" && f.Kind(c.assigned(symbol.Name)) == syntax.Call {
				return false
			}
			continue
		}
		annotation := python.Annotation(f.Tree, symbol.Bindings[i])
		switch {
		case f.Parent(f.Parent(f.Parent(annotation))) != c.Node:
			return false
		case strings.Contains(f.Text(annotation), "ClassVar"):
		case e.annotation(f, annotation).Has(keywordOnlyMarker):
			kind = syntax.ParamKeywordOnly
		default:
			field := Param{Name: symbol.Name, Kind: kind, Annotation: Place{f, annotation}}
			if !e.addField(fields, c, symbol, field, d.style) {
				return false
			}
		}
	}
	return true
}

func isBoolean(f *File, node syntax.ID) bool {
	return f.Kind(node) == syntax.True || f.Kind(node) == syntax.False
}

func (e *Evaluator) addField(fields *[]Param, c *Class, symbol *python.Symbol, field Param, style string) bool {
	f, value := c.File, c.assigned(symbol.Name)
	// A class attribute of that name, even a base's or a later def, is the field's default.
	field.Required = value == syntax.None && len(symbol.Bindings) == 1 && !slices.ContainsFunc(e.Order(c)[1:], func(base *Class) bool {
		inherited := base.Own()[symbol.Name]
		return inherited != nil && (base.assigned(symbol.Name) != syntax.None || inherited.Symbol != nil && isDefinition(Place{base.File, inherited.Node()}))
	})
	if style == "attrs" {
		field.Name = strings.TrimLeft(field.Name, "_")
	}
	included := true
	if f.Kind(value) == syntax.Call {
		maker := e.Value(f, f.Kid(value, 0))
		switch options := f.Kids(value); {
		case calleeName(maker) == "dataclasses.field" || style == "attrs" && maker.Kind == FunctionObject:
			if slices.ContainsFunc(options, func(n syntax.ID) bool { return f.Kind(n) == syntax.DoubleStarred }) {
				return false
			}
			option := func(keyword string) syntax.ID { return python.KeywordValue(f.Tree, options, keyword) }
			field.Required = style != "attrs" && option("default") == syntax.None && option("default_factory") == syntax.None && option("init") == syntax.None
			included = f.Kind(option("init")) != syntax.False
			if alias, ok := f.StringValue(option("alias")); ok {
				field.Name = alias
			}
			if keywordOnly := option("kw_only"); f.Kind(keywordOnly) == syntax.True {
				field.Kind = syntax.ParamKeywordOnly
			} else if keywordOnly != syntax.None {
				field.Kind = syntax.ParamNormal
			}
		case maker.Kind != ClassObject && !maker.all(isStandard):
			// A helper may return a field that is keyword-only, or left out.
			return false
		}
	}
	switch i := slices.IndexFunc(*fields, func(p Param) bool { return p.Name == field.Name }); {
	case i >= 0 && style == "attrs":
		return false
	case i >= 0 && included:
		(*fields)[i] = field
	case i >= 0:
		*fields = slices.Delete(*fields, i, i+1)
	case included:
		*fields = append(*fields, field)
	}
	return true
}
