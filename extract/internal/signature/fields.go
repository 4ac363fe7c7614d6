package signature

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// fieldsOf returns the parameters of a generated constructor; ok is false when they cannot be listed.
func (e Reader) fieldsOf(c *world.Class) (params []world.Param, ok bool) {
	e = With(e.Quick())
	params = memo.List(e.Stack, memo.In[memo.Cell[[]world.Param]](&c.Signatures), func() []world.Param {
		if c.Scope == nil {
			return tupleParams(c)
		}
		fields := []world.Param{}
		for _, each := range slices.Backward(e.Classes.Order(c)) {
			switch {
			case each.IsGap():
				return nil
			case each.Scope == nil || each != c && e.Decorators.DecorationOf(each).Fields == syntax.None:
				if each.Scope != nil && slices.Contains(e.Decorators.DecorationOf(each).Names, "*") {
					return nil
				}
			case each.File.Stub || !e.addFields(&fields, each):
				return nil
			}
		}
		slices.SortStableFunc(fields, func(a, b world.Param) int { return int(a.Kind) - int(b.Kind) })
		return fields
	})
	return params, params != nil
}

func tupleParams(c *world.Class) []world.Param {
	names, ok := world.TupleFields(c.File, c.Node)
	if !ok {
		return nil
	}
	required := python.KeywordValue(c.File.Tree, c.File.Kids(c.Node), "defaults") == syntax.None
	params := make([]world.Param, len(names))
	for i, name := range names {
		params[i] = world.Param{Name: name, Kind: syntax.ParamNormal, Required: required}
	}
	return params
}

func (e Reader) addFields(fields *[]world.Param, c *world.Class) bool {
	f, d := c.File, e.Decorators.DecorationOf(c)
	option := infer.DecoratorOption(f, d.Fields, "kw_only")
	// With either option, attrs may take its fields from elsewhere than the annotations.
	automatic := infer.DecoratorOption(f, d.Fields, "auto_attribs")
	redirected := automatic != syntax.None && f.Kind(automatic) != syntax.True || infer.DecoratorOption(f, d.Fields, "these") != syntax.None
	if redirected || d.Fields != syntax.None && d.Style != infer.DataclassStyle && d.Style != "attrs" || option != syntax.None && !isBoolean(f, option) ||
		f.Kind(d.Fields) == syntax.Call && slices.ContainsFunc(f.Kids(d.Fields), func(n syntax.ID) bool { return f.Kind(n) == syntax.DoubleStarred }) {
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
			if d.Style == "attrs" && f.Kind(c.Assigned(symbol.Name)) == syntax.Call {
				return false
			}
			continue
		}
		annotation := python.Annotation(f.Tree, symbol.Bindings[i])
		switch {
		case f.Parent(f.Parent(f.Parent(annotation))) != c.Node:
			return false
		case strings.Contains(f.Text(annotation), "ClassVar"):
		case e.Annotation(f, annotation).Has(types.KeywordOnlyMarker):
			kind = syntax.ParamKeywordOnly
		default:
			field := world.Param{Name: symbol.Name, Kind: kind, Annotation: world.Place{File: f, Node: annotation}}
			if !e.addField(fields, c, symbol, field, d.Style) {
				return false
			}
		}
	}
	return true
}

func isBoolean(f *world.File, node syntax.ID) bool {
	return f.Kind(node) == syntax.True || f.Kind(node) == syntax.False
}

func (e Reader) addField(fields *[]world.Param, c *world.Class, symbol *python.Symbol, field world.Param, style string) bool {
	f, value := c.File, c.Assigned(symbol.Name)
	// A class attribute of that name, even a base's or a later def, is the field's default.
	field.Required = value == syntax.None && len(symbol.Bindings) == 1 && !slices.ContainsFunc(e.Classes.Order(c)[1:], func(base *world.Class) bool {
		inherited := base.Own()[symbol.Name]
		return inherited != nil && (base.Assigned(symbol.Name) != syntax.None || inherited.Symbol != nil && world.IsDefinition(world.Place{File: base.File, Node: inherited.Node()}))
	})
	if style == "attrs" {
		field.Name = strings.TrimLeft(field.Name, "_")
	}
	included := true
	if f.Kind(value) == syntax.Call {
		maker := e.Value(f, f.Kid(value, 0))
		switch options := f.Kids(value); {
		case infer.CalleeName(maker) == "dataclasses.field" || style == "attrs" && maker.Kind == types.FunctionObject:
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
		case maker.Kind != types.ClassObject && !maker.All(infer.IsStandard):
			// A helper may return a field that is keyword-only, or left out.
			return false
		}
	}
	switch i := slices.IndexFunc(*fields, func(p world.Param) bool { return p.Name == field.Name }); {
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
