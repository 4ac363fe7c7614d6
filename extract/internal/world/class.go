package world

import (
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/library"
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
	Known *library.Class
	// Gap stands in its method order for each base that could not be resolved.
	Gap *Class
	// Typed, Inferred, Signatures and Supplied hold what those packages have worked out about it.
	Typed, Inferred, Signatures, Supplied memo.Slot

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
		c.Known = library.Known().Class[c.Qualname]
		c.Gap = &Class{Place: c.Place, Name: "?", Qualname: "?", isGap: true}
		return c
	})
}

// ComputedWrites returns the stores on self whose names are computed.
func (c *Class) ComputedWrites() []python.Write {
	c.Own()
	return c.computed
}

// IsGap reports whether this stands for a base that could not be resolved.
func (c *Class) IsGap() bool { return c.isGap }

func HasGap(order []*Class) bool { return slices.ContainsFunc(order, (*Class).IsGap) }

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
		names, _ := TupleFields(f, c.Node)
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
		for _, name := range c.declaredOnSelf() {
			member(name)
		}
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
	slots, _ := python.StringList(f.Tree, c.Assigned("__slots__"))
	for _, name := range slots {
		member(c.Scope.Mangle(name))
	}
}

// declaredOnSelf returns the attributes that a stub declares inside __init__, whose body is not bound.
func (c *Class) declaredOnSelf() (names []string) {
	f, constructor := c.File, c.Scope.Own("__init__")
	if constructor == nil {
		return nil
	}
	for _, binding := range constructor.Bindings {
		for _, statement := range f.Kids(f.BodyOf(binding)) {
			if target := f.Kid(statement, 0); f.Has(target, syntax.FlagStore) && f.Text(f.Kid(target, 0)) == "self" {
				names = append(names, python.LastName(f.Tree, target))
			}
		}
	}
	return names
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

// Assigned returns the expression that the class body last assigns to a name.
func (c *Class) Assigned(name string) syntax.ID {
	if c.Scope == nil {
		return syntax.None
	}
	if symbol := c.Scope.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
		return python.AssignedValue(c.File.Tree, symbol.Bindings[len(symbol.Bindings)-1])
	}
	return syntax.None
}

// Arguments returns the bases and keywords of the class statement.
func (c *Class) Arguments() []syntax.ID {
	if c.Scope == nil {
		return nil
	}
	return c.File.Kids(c.File.Kid(c.Node, 3))
}

// TupleFields reads the field names in a call of namedtuple or NamedTuple.
func TupleFields(f *File, call syntax.ID) (names []string, ok bool) {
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

// PlaceOf returns where the class first defines a member, or else the class statement.
func (c *Class) PlaceOf(name string) Place {
	if member := c.Own()[name]; member != nil && member.Node() != syntax.None {
		return c.File.At(member.Node())
	}
	return c.Place
}
