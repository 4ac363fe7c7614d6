package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
)

// Subclasses returns the classes that inherit from one, in the project and in the packages around it.
// Those of the standard library itself are left out: see stdlibSupplier.
func (e *Evaluator) Subclasses(c *Class) []*Class {
	if c.IsGap() || c.Qualname == "builtins.object" {
		return nil
	}
	e = e.quick()
	return memo.List(e.Stack, &ofClass(c).subclasses, func() []*Class {
		found := slices.Clone(e.children(c))
		seen := map[*Class]bool{c: true}
		for _, each := range found {
			seen[each] = true
		}
		for i := 0; i < len(found); i++ {
			for _, child := range e.children(found[i]) {
				if !seen[child] {
					seen[child], found = true, append(found, child)
				}
			}
		}
		return found
	})
}

// children returns the classes that name this one as a base, or name one of its subclasses in the standard library.
func (e *Evaluator) children(c *Class) []*Class {
	return memo.List(e.Stack, &ofClass(c).children, func() []*Class {
		groups, names := e.World.groupsOf(c.File), []string{c.Name}
		if c.File.Origin == InStdlib && c.Scope != nil {
			for _, subclass := range stdlib.Subclasses(stdlibName(c)) {
				names = append(names, subclass[strings.LastIndexAny(subclass, ":.")+1:])
			}
			names = append(names, library().Aliases[c.Qualname]...)
		}
		var found []*Class
		for i := 0; i < len(names); i++ {
			files := e.World.filesWith(groups, c.File.Runtime, python.Inherited, names[i])
			if c.File.Origin != InStdlib && !slices.Contains(files, c.File) {
				files = append(files, c.File)
			}
			for _, f := range files {
				for _, subclass := range f.Inheritors()[names[i]] {
					if f.Kind(subclass) != syntax.ClassDef {
						names = e.addAlias(names, f, subclass, c)
					} else if class := f.ClassAt(subclass); class != c && !slices.Contains(found, class) && e.mayInherit(class, c, names[i]) {
						found = append(found, class)
					}
				}
			}
		}
		return found
	})
}

func stdlibName(c *Class) string { return c.File.Name + ":" + c.Scope.Qualname }

// mayInherit reports whether a class that mentions a name among its bases descends from the class of that name.
func (e *Evaluator) mayInherit(class, base *Class, name string) bool {
	if e.Inherits(class, base) {
		return true
	}
	// A base that could not be resolved, such as `with_metaclass(M, Base)`, may still be the class.
	return name == base.Name && base.File.Origin != InStdlib && slices.Contains(e.Order(class), class.Gap)
}

func (e *Evaluator) addAlias(names []string, f *File, binding syntax.ID, c *Class) []string {
	name := f.Text(binding)
	if f.Kind(binding) == syntax.Alias {
		name = python.BoundName(f.Tree, binding)
	}
	if !slices.Contains(names, name) && e.Bound(f, binding).some(func(t *Type) bool { return t.Kind == ClassObject && t.Class != nil && e.Inherits(t.Class, c) }) {
		return append(names, name)
	}
	return names
}

// Inheritors maps each name to the class statements that have it among their bases, and the bindings that rename it.
func (f *File) Inheritors() map[string][]syntax.ID {
	f.inheritorsOnce.Do(func() {
		f.inheritors = map[string][]syntax.ID{}
		for _, scope := range f.Scopes {
			if scope.Kind == python.ClassScope {
				f.addInheritor(scope.Node, f.Kid(scope.Node, 3))
			}
			for _, symbol := range scope.Symbols {
				for _, binding := range symbol.Bindings {
					if f.Kind(binding) == syntax.Alias && f.Kid(binding, 1) != syntax.None {
						name := f.Text(f.Kid(binding, 0))
						f.inheritors[name] = append(f.inheritors[name], binding)
					} else if value := python.AssignedValue(f.Tree, binding); f.Kind(binding) == syntax.Name && python.IsAlias(f.Tree, value) {
						f.addInheritor(binding, value)
					}
				}
			}
		}
	})
	return f.inheritors
}

func (f *File) addInheritor(subclass, bases syntax.ID) {
	python.Walk(f.Tree, bases, func(node syntax.ID) bool {
		if name := python.LastName(f.Tree, node); name != "" {
			f.inheritors[name] = append(f.inheritors[name], subclass)
		}
		return true
	})
}

// stdlibSupplier returns a subclass in the standard library that has a member, or "".
func stdlibSupplier(c *Class, name string) string {
	if c.File.Origin != InStdlib || c.Scope == nil {
		return ""
	}
	definers := stdlib.Definers(name)
	for _, subclass := range stdlib.Subclasses(stdlibName(c)) {
		if slices.Contains(definers, subclass) {
			return strings.Replace(subclass, ":", ".", 1)
		}
	}
	return ""
}

// Instantiated reports whether any code calls the class, or one of its subclasses, by name.
func (e *Evaluator) Instantiated(c *Class) bool {
	return e.Constructed(c) || slices.ContainsFunc(e.Subclasses(c), e.Constructed)
}

// Constructed reports whether any code calls the class itself by name.
func (e *Evaluator) Constructed(c *Class) bool {
	return anyHas(e.World.groupsOf(c.File), python.Constructed, c.Name)
}

// implementer returns a class that has a member and also all the members of a protocol, or nil.
func (e *Evaluator) implementer(protocol *Class, name string, groups []*index.Group) *Class {
	for _, f := range e.World.filesWith(groups, protocol.File.Runtime, python.Defined, name) {
		for _, scope := range f.Scopes {
			if scope.Kind != python.ClassScope || f.ClassAt(scope.Node).Own()[name] == nil {
				continue
			}
			definer := f.ClassAt(scope.Node)
			for _, class := range append([]*Class{definer}, e.Subclasses(definer)...) {
				if e.implements(class, protocol) {
					return class
				}
			}
		}
	}
	for _, definer := range stdlib.Definers(name) {
		module, path, _ := strings.Cut(definer, ":")
		if class := protocol.File.Runtime.stdlibFile(module).classNamed(path); class != nil && e.implements(class, protocol) {
			return class
		}
	}
	return nil
}

func (e *Evaluator) implements(class, protocol *Class) bool {
	for name := range protocol.Own() {
		if name != "__slots__" && !e.mayHave(class.instance(0), name) {
			return false
		}
	}
	return true
}
