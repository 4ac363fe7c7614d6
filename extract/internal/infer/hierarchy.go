package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// Classes works out method orders, and which class has a member.
type Classes struct{ *Evaluator }

// hierarchy is a class's place among the others.
type hierarchy struct {
	bases     []*types.Type
	Order     []*world.Class
	params    []*world.TypeVar
	metaclass *world.Class
	// Ambiguous is set when a base is one of several classes, all of which are then in the order.
	Ambiguous                       bool
	protocol, TypedDict, NamedTuple bool
}

func (e Classes) HierarchyOf(c *world.Class) *hierarchy {
	if h := ofClass(c).hierarchy.Peek(); h != nil {
		return h
	}
	e = e.Quick().Classes
	if c.IsGap() {
		return &hierarchy{Order: []*world.Class{c}}
	}
	if h := memo.Get(e.Stack, &ofClass(c).hierarchy, nil, func() *hierarchy { return e.buildHierarchy(c) }); h != nil {
		return h
	}
	return &hierarchy{Order: []*world.Class{c, c.Gap}}
}

// Order returns the method resolution order, with a gap for each base that could not be resolved.
func (e Classes) Order(c *world.Class) []*world.Class { return e.HierarchyOf(c).Order }

// Metaclass returns the class's metaclass, or nil for type.
func (e Classes) Metaclass(c *world.Class) *world.Class { return e.HierarchyOf(c).metaclass }

// IsProtocol reports whether the class is declared a Protocol.
func (e Classes) IsProtocol(c *world.Class) bool { return e.HierarchyOf(c).protocol }

// Inherits reports whether base is the class or one of its ancestors.
func (e Classes) Inherits(c, base *world.Class) bool {
	return c == base || slices.Contains(e.Order(c), base)
}

func (e Classes) InheritsNamed(c *world.Class, qualname string) bool {
	return slices.ContainsFunc(e.Order(c), func(each *world.Class) bool { return each.Qualname == qualname })
}

// Longer chains of inheritance are cut, which keeps their cost linear.
const longestOrder = 200

func (e Classes) buildHierarchy(c *world.Class) *hierarchy {
	f, h := c.File, &hierarchy{}
	var orders [][]*world.Class
	var direct []*world.Class
	for _, base := range e.baseTypes(c, h) {
		if base.Kind != types.Instance || slices.Contains(e.Order(base.Class), c) || len(e.Order(base.Class)) > longestOrder {
			if !slices.Contains(direct, c.Gap) {
				orders, direct = append(orders, []*world.Class{c.Gap}), append(direct, c.Gap)
			}
			continue
		}
		parent := e.HierarchyOf(base.Class)
		h.bases, orders, direct = append(h.bases, base), append(orders, parent.Order), append(direct, base.Class)
		h.Ambiguous, h.TypedDict = h.Ambiguous || parent.Ambiguous, h.TypedDict || parent.TypedDict
		// The stubs give built-in classes abstract bases that they do not really have.
		if f.Name != "builtins" {
			h.metaclass = e.moreDerived(h.metaclass, parent.metaclass)
		}
	}
	h.Order = append([]*world.Class{c}, linearize(append(orders, direct))...)
	if object := f.Runtime.StdlibClass("builtins.object"); c != object {
		h.Order = append(slices.DeleteFunc(h.Order, func(each *world.Class) bool { return each.Qualname == object.Qualname }), object)
	}
	if node := python.KeywordValue(f.Tree, c.Arguments(), "metaclass"); node != syntax.None {
		if h.metaclass = c.Gap; e.Value(f, node).Kind == types.ClassObject && e.Value(f, node).Class != nil {
			h.metaclass = e.Value(f, node).Class
		}
	}
	if h.params == nil {
		for _, base := range h.bases {
			h.params = collectVariables(h.params, base)
		}
	}
	return h
}

func (e Classes) moreDerived(a, b *world.Class) *world.Class {
	if a == nil || b != nil && (b.IsGap() || e.Inherits(b, a)) {
		return b
	}
	return a
}

// baseTypes returns an instance of each base, or unknown, and notes the special forms among them.
func (e Classes) baseTypes(c *world.Class, h *hierarchy) []*types.Type {
	f := c.File
	if c.Scope == nil {
		if python.CalleeName(f.Tree, c.Node) == "NewType" {
			return e.Annotation(f, f.Kid(c.Node, 2)).Alternatives()
		}
		h.NamedTuple = true
		return []*types.Type{types.Standard(f.Runtime, "builtins.tuple", 0)}
	}
	if known := c.Known; known != nil && len(known.Bases) > 0 {
		return e.Libraries.libraryTypes(c, known.Bases)
	}
	for _, param := range f.Kids(f.Kid(c.Node, 2)) {
		h.params = append(h.params, f.VariableAt(param))
	}
	var bases []*types.Type
	for _, node := range c.Arguments() {
		if f.Kind(node) == syntax.Keyword {
			continue
		}
		head := node
		if f.Kind(node) == syntax.Subscript {
			head = f.Kid(node, 0)
		}
		value := e.Value(f, head)
		if value.Kind == types.Special {
			bases = append(bases, e.specialBase(f, node, value.Literal, h)...)
			continue
		}
		h.Ambiguous = h.Ambiguous || value.Kind == types.Union
		if head != node || value.Kind == types.Form {
			bases = append(bases, e.Annotation(f, node).OrUnknown().Alternatives()...)
			continue
		}
		for _, base := range value.OrUnknown().Alternatives() {
			if base.Kind == types.ClassObject && base.Class != nil {
				bases = append(bases, types.Of(base.Class, 0).WithArgs(base.Args))
			}
			if base.Kind != types.ClassObject || !base.Has(types.Exact) {
				bases = append(bases, types.Anything)
			}
		}
	}
	return bases
}

func (e Classes) specialBase(f *world.File, node syntax.ID, name string, h *hierarchy) []*types.Type {
	switch name {
	case "Generic", "Protocol":
		h.protocol = h.protocol || name == "Protocol"
		if f.Kind(node) == syntax.Subscript {
			h.params = nil
			for _, item := range subscriptItems(f.Tree, node) {
				if variable := e.Annotation(f, item).Var; variable != nil {
					h.params = append(h.params, variable)
				}
				// Unpacked parameters shift the rest by an unknown amount.
				if f.Kind(item) != syntax.Name && f.Kind(item) != syntax.Attribute {
					break
				}
			}
		}
		return nil
	case "NamedTuple":
		h.NamedTuple = true
		return []*types.Type{types.Standard(f.Runtime, "builtins.tuple", 0)}
	case "TypedDict":
		h.TypedDict = true
		return []*types.Type{types.Standard(f.Runtime, "builtins.dict", 0, types.Standard(f.Runtime, "builtins.str", 0), types.Anything)}
	default:
		return []*types.Type{types.Anything}
	}
}

// linearize merges method orders by C3. Where Python would refuse, it takes the first head.
func linearize(orders [][]*world.Class) []*world.Class {
	if len(orders) == 2 {
		return slices.Clone(orders[0])
	}
	var merged []*world.Class
	for {
		orders = slices.DeleteFunc(orders, func(order []*world.Class) bool { return len(order) == 0 })
		if len(orders) == 0 {
			return merged
		}
		next := orders[0][0]
		for _, order := range orders {
			if !slices.ContainsFunc(orders, func(other []*world.Class) bool { return slices.Contains(other[1:], order[0]) }) {
				next = order[0]
				break
			}
		}
		if !slices.Contains(merged, next) {
			merged = append(merged, next)
		}
		for i, order := range orders {
			if order[0] == next {
				orders[i] = order[1:]
			}
		}
	}
}

// Bases returns each base as written, with its class or nil.
func (e Classes) Bases(c *world.Class) (nodes []syntax.ID, classes []*world.Class) {
	for _, node := range c.Arguments() {
		if c.File.Kind(node) != syntax.Keyword {
			base := e.Quick().Value(c.File, node)
			if base.Kind != types.ClassObject {
				base = e.Annotation(c.File, node)
			}
			nodes, classes = append(nodes, node), append(classes, base.Class)
		}
	}
	return nodes, classes
}
