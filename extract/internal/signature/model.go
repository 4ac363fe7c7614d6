package signature

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// modelSignature returns the constructor of a model that takes any keyword, but requires its fields that have no default.
func (e Reader) modelSignature(class *world.Class) (s Signature, known bool) {
	order := e.Classes.Order(class)
	at := slices.IndexFunc(order, func(c *world.Class) bool { return c.Known != nil && c.Known.Requires != "" })
	if at <= 0 || world.HasGap(order) || e.Classes.HierarchyOf(class).Ambiguous {
		return s, false
	}
	base := order[at]
	// Only a model whose keywords are its fields' names, as they are, has an owner of fields.
	if owner, _ := e.Libraries.FieldOwner(types.OfClass(class)); owner == nil || base.Own()[base.Known.RequiresWith] == nil || e.Classes.Metaclass(class) != e.Classes.Metaclass(base) {
		return s, false
	}
	s = Signature{Definition: class.Place, Raises: base.Known.Requires}
	seen := map[string]bool{}
	for _, c := range order {
		if slices.Contains(e.Classes.Order(base), c) {
			continue
		}
		// A decorator, or code that builds the model again, may have given its fields defaults.
		if c.Scope == nil || c.File.Stub || c.File.Kid(c.Node, 1) != syntax.None || c.File.Mentions("rebuild(force") || slices.ContainsFunc(c.Scope.Symbols, func(symbol *python.Symbol) bool {
			return len(symbol.Bindings) > 0 && (strings.HasSuffix(symbol.Name, "init_subclass__") || symbol.Name == "__new__" || strings.HasSuffix(symbol.Name, "_core_schema__"))
		}) {
			return s, false
		}
		for _, symbol := range c.Scope.Symbols {
			if len(symbol.Bindings) > 0 && !seen[symbol.Name] && e.isRequiredField(c, symbol, order, base.Known.Field) {
				s.Params = append(s.Params, world.Param{Name: symbol.Name, Kind: syntax.ParamKeywordOnly, Required: true})
			}
			seen[symbol.Name] = seen[symbol.Name] || len(symbol.Bindings) > 0
		}
	}
	s.Params = append(s.Params, world.Param{Name: "data", Kind: syntax.ParamVarKeywords})
	return s, true
}

func (e Reader) isRequiredField(c *world.Class, symbol *python.Symbol, order []*world.Class, fieldFunction string) bool {
	f := c.File
	annotation, value := python.Annotation(f.Tree, symbol.Bindings[0]), c.Assigned(symbol.Name)
	if annotation == syntax.None || len(symbol.Bindings) > 1 || strings.HasPrefix(symbol.Name, "_") || symbol.Name == "model_config" ||
		f.Parent(f.Parent(f.Parent(annotation))) != c.Node || e.mayHoldDefault(f.At(e.withoutConstraints(f, annotation, fieldFunction)), 0) {
		return false
	}
	// What a base assigns may serve as the default.
	if slices.ContainsFunc(order, func(other *world.Class) bool {
		return other != c && other.Scope != nil && other.Own()[symbol.Name] != nil && (other.Assigned(symbol.Name) != syntax.None || world.IsDefinition(other.PlaceOf(symbol.Name)))
	}) {
		return false
	}
	return value == syntax.None || f.Kind(value) == syntax.Ellipsis || e.onlyConstrains(f, value, fieldFunction)
}

// withoutConstraints returns the type in `Annotated[type, Field(gt=0)]`, or any other annotation itself.
func (e Reader) withoutConstraints(f *world.File, annotation syntax.ID, fieldFunction string) syntax.ID {
	if items := f.Kids(f.Kid(annotation, 1)); f.Kind(annotation) == syntax.Subscript && python.LastName(f.Tree, f.Kid(annotation, 0)) == "Annotated" &&
		len(items) == 2 && e.onlyConstrains(f, items[1], fieldFunction) {
		return items[0]
	}
	return annotation
}

// onlyConstrains reports whether a value declares a field with neither a default nor another keyword.
func (e Reader) onlyConstrains(f *world.File, value syntax.ID, fieldFunction string) bool {
	return f.Kind(value) == syntax.Call && infer.CalleeName(e.Value(f, f.Kid(value, 0))) == fieldFunction &&
		!slices.ContainsFunc(f.Kids(value)[1:], func(argument syntax.ID) bool {
			keyword := f.Text(f.Kid(argument, 0))
			return f.Kind(argument) != syntax.Ellipsis && (f.Kind(argument) != syntax.Keyword || strings.HasPrefix(keyword, "default") || strings.HasSuffix(keyword, "alias"))
		})
}

// mostAliases bounds how many type aliases are followed.
const mostAliases = 3

// mayHoldDefault reports whether an annotation, or an alias that it is, may give a default, another keyword, or no field at all.
func (e Reader) mayHoldDefault(annotation world.Place, hops int) bool {
	f, head := annotation.File, annotation.Node
	if slices.ContainsFunc([]string{"Annotated", "ClassVar", "Final", "Omit"}, func(word string) bool { return strings.Contains(f.Text(head), word) }) {
		return true
	}
	if f.Kind(head) == syntax.Subscript {
		head = f.Kid(head, 0)
	}
	if f.Kind(head) != syntax.Name && f.Kind(head) != syntax.Attribute {
		text, quoted := f.StringValue(head)
		if symbol := f.Module.Own(text); quoted && symbol != nil && slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return f.Kind(binding) != syntax.ClassDef }) {
			return true
		}
		return f.Kind(head) != syntax.BinOp && !e.Annotation(f, head).IsKnown()
	}
	places := e.Modules.Definitions(f, head)
	return len(places) == 0 && !f.Runtime.HasBuiltin(f.Text(head)) || slices.ContainsFunc(places, func(p world.Place) bool {
		if p.File.Origin == schema.InStdlib || world.IsDefinition(p) {
			return false
		}
		value := python.AssignedValue(p.File.Tree, p.Node)
		return value == syntax.None || hops == mostAliases || e.mayHoldDefault(p.File.At(value), hops+1)
	})
}
