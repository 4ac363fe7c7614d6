package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// Unimplemented returns the abstract methods that keep a class from being constructed, and where the first is declared.
func (e Specials) Unimplemented(class *world.Class) (names []string, at world.Place) {
	order, enforced := e.Classes.Order(class), false
	for _, c := range order[:len(order)-1] {
		// The stubs give concrete classes abstract bases that they do not have.
		if c.IsGap() || c.Scope == nil || c.File.Stub && c.File.Name != "typing" && c.File.Name != "abc" || c.Own()["__new__"] != nil && !c.File.Stub {
			return nil, at
		}
		enforced = enforced || e.Classes.IsProtocol(c)
	}
	if metaclass := e.Classes.Metaclass(class); metaclass != nil {
		enforced = metaclass.Qualname == "abc.ABCMeta"
	}
	if !enforced || class.File.Stub || e.Classes.HierarchyOf(class).Ambiguous {
		return nil, at
	}
	for i, c := range order {
		for _, name := range abstractIn(c) {
			if !slices.Contains(names, name) && !slices.ContainsFunc(order, func(other *world.Class) bool {
				return !other.File.Stub && (c.File.Stub || slices.Index(order, other) < i) && (mayBindInBody(other, name) || e.mayGenerate(other, name))
			}) {
				if names = append(names, name); at.File == nil {
					at = c.PlaceOf(name)
				}
			}
		}
	}
	return names, at
}

// generatedMethods are those that dataclasses and attrs can write, after which they count a class's abstract methods again.
var generatedMethods = strings.Fields("__init__ __repr__ __str__ __eq__ __ne__ __lt__ __le__ __gt__ __ge__ __hash__ __setattr__ __delattr__ __getstate__ __setstate__ __replace__")

func (e Specials) mayGenerate(c *world.Class, name string) bool {
	return slices.Contains(generatedMethods, name) && e.Decorators.DecorationOf(c).Fields != syntax.None
}

// mayBindInBody reports whether a class itself gets a name: by a statement, as a slot, or through locals().
func mayBindInBody(c *world.Class, name string) bool {
	return c.Own()[name] != nil && c.Own()[name].Symbol != nil || c.Scope != nil && (strings.Contains(c.File.Text(c.Assigned("__slots__")), name) ||
		slices.ContainsFunc(c.ComputedWrites(), func(write python.Write) bool { return c.File.ScopeAt(write.Node) == c.Scope }))
}

func abstractIn(c *world.Class) (names []string) {
	if c.File.Stub {
		return library.Known().Abstract[c.Qualname]
	}
	for _, symbol := range c.Scope.Symbols {
		if len(symbol.Bindings) > 0 && !slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return !IsAbstract(c.File, binding) }) {
			names = append(names, symbol.Name)
		}
	}
	return names
}

// IsAbstract reports whether a node is an abstract method. It is false under a decorator that may drop the mark.
func IsAbstract(f *world.File, node syntax.ID) bool {
	if f.Kind(node) != syntax.FunctionDef {
		return false
	}
	for _, decorator := range python.Decorators(f.Tree, node) {
		if name := python.LastName(f.Tree, decorator); name != "property" && name != "classmethod" && name != "staticmethod" {
			return name == "abstractmethod" || name == "abstractproperty"
		}
	}
	return false
}
