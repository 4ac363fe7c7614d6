package python

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// ScopeKind says what opened a scope.
type ScopeKind uint8

// Kinds of scope.
const (
	ModuleScope ScopeKind = iota
	ClassScope
	FunctionScope
	ComprehensionScope
	TypeParamScope
)

// Scope is one namespace of a file.
type Scope struct {
	Kind   ScopeKind
	Node   syntax.ID
	Parent *Scope
	// Qualname is the dotted path from the module, which has "".
	Qualname string
	// Symbols are in order of first binding.
	Symbols []*Symbol
	// Stars holds the `from x import *` statements.
	Stars []syntax.ID
	// Returns and Yields hold those nodes of a function's own body.
	Returns, Yields []syntax.ID
	// End is the flow at the end of the body.
	End FlowID

	index     int32
	className string
	byName    map[string]*Symbol
	// redirects holds the names declared global or nonlocal, with the scope that owns them.
	redirects map[string]*Scope
	// paths holds the key of each name or attribute chain that the body tests, and each chain it assigns.
	paths []Key
}

// Symbol is a name that a scope binds.
type Symbol struct {
	Name  string
	Scope *Scope
	// Bindings holds Name, Param, TypeParam, Alias, FunctionDef and ClassDef nodes,
	// and so also a Name that is only annotated.
	Bindings []syntax.ID
	// Shared is set when another scope binds it, through global or nonlocal.
	Shared  bool
	Deleted bool
	// first backs Bindings for the usual symbol, which is bound once.
	first [1]syntax.ID
}

// Small scopes are searched faster than they are hashed.
const linearSymbols = 16

// symbolsAtOnce fill one of the allocator's sizes.
const symbolsAtOnce = 8

// Own returns the symbol of that name in this very scope, or nil.
func (s *Scope) Own(name string) *Symbol {
	if s.byName != nil {
		return s.byName[name]
	}
	for _, symbol := range s.Symbols {
		if symbol.Name == name {
			return symbol
		}
	}
	return nil
}

// declare takes a new symbol from spare, where they lie closer together than if each were allocated.
func (s *Scope) declare(name string, spare *[]Symbol) *Symbol {
	if symbol := s.Own(name); symbol != nil {
		return symbol
	}
	if len(*spare) == 0 {
		*spare = make([]Symbol, symbolsAtOnce)
	}
	symbol := &(*spare)[0]
	*spare, symbol.Name, symbol.Scope = (*spare)[1:], name, s
	if s.Symbols == nil {
		s.Symbols = make([]*Symbol, 0, 4)
	}
	s.Symbols = append(s.Symbols, symbol)
	switch {
	case s.byName != nil:
		s.byName[name] = symbol
	case len(s.Symbols) > linearSymbols:
		s.byName = make(map[string]*Symbol, linearSymbols*3/2)
		for _, each := range s.Symbols {
			s.byName[each.Name] = each
		}
	}
	return symbol
}

// Lookup finds the symbol that a name means in this scope, or nil when the file does not bind it.
func (s *Scope) Lookup(name string) *Symbol {
	seesClass := true
	for scope := s; scope != nil; scope = scope.Parent {
		if scope.Kind == ClassScope && !seesClass {
			continue
		}
		if owner := scope.redirects[name]; owner != nil {
			return owner.Own(name)
		}
		if symbol := scope.Own(name); symbol != nil {
			return symbol
		}
		// Type parameters sit between a class and its method, and still see the class's names.
		seesClass = seesClass && scope.Kind == TypeParamScope
	}
	return nil
}

// Outer returns the nearest enclosing scope that is not one of type parameters.
func (s *Scope) Outer() *Scope {
	outer := s.Parent
	for outer != nil && outer.Kind == TypeParamScope {
		outer = outer.Parent
	}
	return outer
}

// Frame returns the function or module whose run executes this scope.
func (s *Scope) Frame() *Scope {
	for s.Kind != FunctionScope && s.Kind != ModuleScope {
		s = s.Parent
	}
	return s
}

// Method returns the scope of the nearest enclosing function that stands directly in a class, or nil.
func (s *Scope) Method() *Scope {
	for ; s != nil; s = s.Parent {
		if s.Kind == FunctionScope && s.Outer().Kind == ClassScope {
			return s
		}
	}
	return nil
}

// Mangle spells a private name as the compiler does in this scope.
func (s *Scope) Mangle(name string) string { return mangle(s.className, name) }

func mangle(className, name string) string {
	if !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") {
		return name
	}
	if className = strings.TrimLeft(className, "_"); className == "" {
		return name
	}
	return "_" + className + name
}
