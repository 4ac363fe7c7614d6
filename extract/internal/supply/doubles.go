package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// double looks, in a file of tests, for a class of its own that has a name and may stand in for a declared one.
func (e Finder) double(from *world.File, receiver *types.Type, name string) Supplier {
	if !from.IsTest() || receiver.Kind != types.Instance || receiver.Has(types.Exact|types.Self) || receiver.Class.File == from || !e.Search.TakesAttributes(receiver) {
		return Supplier{}
	}
	for _, scope := range from.Scopes {
		if scope.Kind == python.ClassScope && from.ClassAt(scope.Node).Own()[name] != nil && !strings.HasPrefix(name, "test") {
			return ByClass(schema.ByDouble, from.ClassAt(scope.Node), name)
		}
	}
	return Supplier{}
}

// MockedInit finds where a file patches the __init__ of a class, or of one of its bases.
func (e Finder) MockedInit(f *world.File, class *world.Class) world.Place {
	for _, write := range f.Writes().ByName["__init__"] {
		words := strings.FieldsFunc(f.Text(write.Node), isSeparator)
		if write.Replaces && slices.ContainsFunc(e.Classes.Order(class), func(c *world.Class) bool { return slices.Contains(words, c.Name) }) {
			return f.At(write.Node)
		}
	}
	return world.Place{}
}

// Mock finds a sign that an expression may be a mock: the file patches a name in it, or is a test that
// reads what only a mock has.
func (e Finder) Mock(f *world.File, expression syntax.ID, name string) Supplier {
	for node := expression; node != syntax.None; node = f.Kid(node, 0) {
		for _, write := range f.Writes().ByName[python.LastName(f.Tree, node)] {
			if write.Replaces {
				return Supplier{schema.ByDouble, "a mock", f.At(write.Node)}
			}
		}
	}
	if name != "" && !strings.HasPrefix(name, "_") && stdlib.Spelled(name) && (f.IsTest() || f.Mentions("mock")) && e.Classes.ClassHas(f.Runtime.StdlibClass("unittest.mock.AsyncMock"), name) {
		return Supplier{schema.ByDouble, "a mock", f.At(expression)}
	}
	return Supplier{}
}
