package infer

import (
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Class is a class statement, or a call that makes a class (namedtuple, NewType).
type Class struct {
	Place
	Name     string
	Qualname string
	// Scope is nil for a class made by a call.
	Scope *python.Scope

	// Known is what the data on libraries says about it, or nil.
	Known *classKnowledge
	// Gap stands in its method order for each base that could not be resolved.
	Gap *Class
	// Typed, Inferred and Signatures hold what those packages have worked out about it.
	Typed, Inferred, Signatures memo.Slot

	isGap    bool
	ownOnce  sync.Once
	own      map[string]*Member
	computed []python.Write
}

// ClassAt returns the class of a ClassDef node, or of a call whose first argument names the class.
func (f *File) ClassAt(node syntax.ID) *Class {
	return f.classes.Get(node, func() *Class {
		c := &Class{Place: Place{f, node}, Scope: f.ScopeOf(node)}
		if c.Scope != nil {
			c.Name, c.Qualname = f.Text(f.Kid(node, 0)), f.Name+"."+c.Scope.Qualname
		} else {
			c.Name, _ = f.StringValue(f.Kid(node, 1))
			c.Qualname = f.Name + "." + c.Name
		}
		c.Known = library().Class[c.Qualname]
		c.Gap = &Class{Place: c.Place, Name: "?", Qualname: "?", isGap: true}
		return c
	})
}

// computedWrites returns the stores on self whose names are computed.
func (c *Class) computedWrites() []python.Write {
	c.Own()
	return c.computed
}

// IsGap reports whether this stands for a base that could not be resolved.
func (c *Class) IsGap() bool { return c.isGap }

// Member is a name that a class defines itself, in its body or by storing it on self.
type Member struct {
	Name   string
	Symbol *python.Symbol
	Writes []python.Write
	// Inferred holds what that package has worked out about it.
	Inferred memo.Slot
}

// Node returns where the member is first defined, or None for a slot or a namedtuple's field.
func (m *Member) Node() syntax.ID {
	switch {
	case m.Symbol != nil:
		return m.Symbol.Bindings[0]
	case len(m.Writes) > 0:
		return m.Writes[0].Node
	default:
		return syntax.None
	}
}

// Own returns the members that the class defines itself.
func (c *Class) Own() map[string]*Member {
	c.ownOnce.Do(c.collectMembers)
	return c.own
}

func (c *Class) collectMembers() {
	if c.IsGap() {
		return
	}
	f := c.File
	c.own = map[string]*Member{}
	member := func(name string) *Member {
		if c.own[name] == nil {
			c.own[name] = &Member{Name: name}
		}
		return c.own[name]
	}
	if c.Scope == nil {
		names, _ := tupleFields(f, c.Node)
		for _, name := range names {
			member(name)
		}
		return
	}
	for _, symbol := range c.Scope.Symbols {
		if len(symbol.Bindings) > 0 {
			member(symbol.Name).Symbol = symbol
		}
	}
	if f.Stub {
		return
	}
	for _, write := range f.Within(c.Node) {
		switch {
		case !c.owns(write) || write.Replaces:
		case write.Computed():
			c.computed = append(c.computed, write)
		default:
			own := member(write.Pattern)
			own.Writes = append(own.Writes, write)
		}
	}
	slots, _ := python.StringList(f.Tree, c.assigned("__slots__"))
	for _, name := range slots {
		member(c.Scope.Mangle(name))
	}
}

func (c *Class) owns(write python.Write) bool {
	scope := c.File.ScopeAt(write.Node)
	if write.Object == syntax.None {
		return write.Local && scope == c.Scope
	}
	if !python.WritesToSelf(c.File.Tree, write) {
		return false
	}
	if c.File.Kind(write.Object) == syntax.Name {
		if symbol := scope.Lookup(c.File.Spelling(write.Object)); symbol != nil {
			scope = symbol.Scope
		}
	}
	method := scope.Method()
	return method != nil && method.Outer() == c.Scope
}

// assigned returns the expression that the class body last assigns to a name.
func (c *Class) assigned(name string) syntax.ID {
	if c.Scope == nil {
		return syntax.None
	}
	if symbol := c.Scope.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
		return python.AssignedValue(c.File.Tree, symbol.Bindings[len(symbol.Bindings)-1])
	}
	return syntax.None
}

// arguments returns the bases and keywords of the class statement.
func (c *Class) arguments() []syntax.ID {
	if c.Scope == nil {
		return nil
	}
	return c.File.Kids(c.File.Kid(c.Node, 3))
}

// tupleFields reads the field names in a call of namedtuple or NamedTuple.
func tupleFields(f *File, call syntax.ID) (names []string, ok bool) {
	fields := f.Kid(call, 2)
	if text, isString := f.StringValue(fields); isString {
		return strings.Fields(strings.ReplaceAll(text, ",", " ")), true
	}
	if f.Kind(fields) != syntax.List && f.Kind(fields) != syntax.Tuple {
		return nil, false
	}
	for _, field := range f.Kids(fields) {
		if f.Kind(field) == syntax.Tuple {
			field = f.Kid(field, 0)
		}
		name, isString := f.StringValue(field)
		if !isString {
			return nil, false
		}
		names = append(names, name)
	}
	return names, true
}

// hierarchy is a class's place among the others.
type hierarchy struct {
	bases     []*Type
	order     []*Class
	params    []*TypeVar
	metaclass *Class
	// ambiguous is set when a base is one of several classes, all of which are then in the order.
	ambiguous                       bool
	protocol, typedDict, namedTuple bool
}

func (e *Evaluator) hierarchyOf(c *Class) *hierarchy {
	if h := ofClass(c).hierarchy.Load(); h != nil {
		return h
	}
	e = e.quick()
	if c.IsGap() {
		return &hierarchy{order: []*Class{c}}
	}
	if h := memo.Get(e.Stack, &ofClass(c).hierarchy, nil, func() *hierarchy { return e.buildHierarchy(c) }); h != nil {
		return h
	}
	return &hierarchy{order: []*Class{c, c.Gap}}
}

// Order returns the method resolution order, with a gap for each base that could not be resolved.
func (e *Evaluator) Order(c *Class) []*Class { return e.hierarchyOf(c).order }

// Metaclass returns the class's metaclass, or nil for type.
func (e *Evaluator) Metaclass(c *Class) *Class { return e.hierarchyOf(c).metaclass }

// IsProtocol reports whether the class is declared a Protocol.
func (e *Evaluator) IsProtocol(c *Class) bool { return e.hierarchyOf(c).protocol }

// Inherits reports whether base is the class or one of its ancestors.
func (e *Evaluator) Inherits(c, base *Class) bool {
	return c == base || slices.Contains(e.Order(c), base)
}

func (e *Evaluator) inheritsNamed(c *Class, qualname string) bool {
	return slices.ContainsFunc(e.Order(c), func(each *Class) bool { return each.Qualname == qualname })
}

// Longer chains of inheritance are cut, which keeps their cost linear.
const longestOrder = 200

func (e *Evaluator) buildHierarchy(c *Class) *hierarchy {
	f, h := c.File, &hierarchy{}
	var orders [][]*Class
	var direct []*Class
	for _, base := range e.baseTypes(c, h) {
		if base.Kind != Instance || slices.Contains(e.Order(base.Class), c) || len(e.Order(base.Class)) > longestOrder {
			if !slices.Contains(direct, c.Gap) {
				orders, direct = append(orders, []*Class{c.Gap}), append(direct, c.Gap)
			}
			continue
		}
		parent := e.hierarchyOf(base.Class)
		h.bases, orders, direct = append(h.bases, base), append(orders, parent.order), append(direct, base.Class)
		h.ambiguous, h.typedDict = h.ambiguous || parent.ambiguous, h.typedDict || parent.typedDict
		// The stubs give built-in classes abstract bases that they do not really have.
		if f.Name != "builtins" {
			h.metaclass = e.moreDerived(h.metaclass, parent.metaclass)
		}
	}
	h.order = append([]*Class{c}, linearize(append(orders, direct))...)
	if object := f.Runtime.class("builtins.object"); c != object {
		h.order = append(slices.DeleteFunc(h.order, func(each *Class) bool { return each.Qualname == object.Qualname }), object)
	}
	if node := python.KeywordValue(f.Tree, c.arguments(), "metaclass"); node != syntax.None {
		if h.metaclass = c.Gap; e.Value(f, node).Kind == ClassObject && e.Value(f, node).Class != nil {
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

func (e *Evaluator) moreDerived(a, b *Class) *Class {
	if a == nil || b != nil && (b.IsGap() || e.Inherits(b, a)) {
		return b
	}
	return a
}

// baseTypes returns an instance of each base, or unknown, and notes the special forms among them.
func (e *Evaluator) baseTypes(c *Class, h *hierarchy) []*Type {
	f := c.File
	if c.Scope == nil {
		if python.CalleeName(f.Tree, c.Node) == "NewType" {
			return e.annotation(f, f.Kid(c.Node, 2)).Alternatives()
		}
		h.namedTuple = true
		return []*Type{f.Runtime.instance("builtins.tuple", 0)}
	}
	if known := c.Known; known != nil && len(known.Bases) > 0 {
		return e.libraryTypes(c, known.Bases)
	}
	for _, param := range f.Kids(f.Kid(c.Node, 2)) {
		h.params = append(h.params, f.variableAt(param))
	}
	var bases []*Type
	for _, node := range c.arguments() {
		if f.Kind(node) == syntax.Keyword {
			continue
		}
		head := node
		if f.Kind(node) == syntax.Subscript {
			head = f.Kid(node, 0)
		}
		value := e.Value(f, head)
		if value.Kind == special {
			bases = append(bases, e.specialBase(f, node, value.text, h)...)
			continue
		}
		h.ambiguous = h.ambiguous || value.Kind == Union
		if head != node || value.Kind == form {
			bases = append(bases, e.annotation(f, node).orUnknown().Alternatives()...)
			continue
		}
		for _, base := range value.orUnknown().Alternatives() {
			if base.Kind == ClassObject && base.Class != nil {
				bases = append(bases, base.Class.instance(0).withArgs(base.Args))
			}
			if base.Kind != ClassObject || !base.Has(Exact) {
				bases = append(bases, unknown)
			}
		}
	}
	return bases
}

func (e *Evaluator) specialBase(f *File, node syntax.ID, name string, h *hierarchy) []*Type {
	switch name {
	case "Generic", "Protocol":
		h.protocol = h.protocol || name == "Protocol"
		if f.Kind(node) == syntax.Subscript {
			h.params = nil
			for _, item := range subscriptItems(f.Tree, node) {
				if variable := e.annotation(f, item).Var; variable != nil {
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
		h.namedTuple = true
		return []*Type{f.Runtime.instance("builtins.tuple", 0)}
	case "TypedDict":
		h.typedDict = true
		return []*Type{f.Runtime.instance("builtins.dict", 0, f.Runtime.instance("builtins.str", 0), unknown)}
	default:
		return []*Type{unknown}
	}
}

// linearize merges method orders by C3. Where Python would refuse, it takes the first head.
func linearize(orders [][]*Class) []*Class {
	if len(orders) == 2 {
		return slices.Clone(orders[0])
	}
	var merged []*Class
	for {
		orders = slices.DeleteFunc(orders, func(order []*Class) bool { return len(order) == 0 })
		if len(orders) == 0 {
			return merged
		}
		next := orders[0][0]
		for _, order := range orders {
			if !slices.ContainsFunc(orders, func(other []*Class) bool { return slices.Contains(other[1:], order[0]) }) {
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
func (e *Evaluator) Bases(c *Class) (nodes []syntax.ID, classes []*Class) {
	for _, node := range c.arguments() {
		if c.File.Kind(node) != syntax.Keyword {
			base := e.quick().Value(c.File, node)
			if base.Kind != ClassObject {
				base = e.annotation(c.File, node)
			}
			nodes, classes = append(nodes, node), append(classes, base.Class)
		}
	}
	return nodes, classes
}
