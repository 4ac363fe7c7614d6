package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// Search finds subclasses and stores throughout the project and the packages around it.
type Search struct{ *Evaluator }

// Subclasses returns the classes that inherit from one, in the project and in the packages around it.
// Those of the standard library itself are left out: see stdlibSupplier.
func (e Search) Subclasses(c *world.Class) []*world.Class {
	if c.IsGap() || c.Qualname == "builtins.object" {
		return nil
	}
	e = e.Quick().Search
	return memo.List(e.Stack, &ofClass(c).subclasses, func() []*world.Class {
		found := slices.Clone(e.children(c))
		seen := map[*world.Class]bool{c: true}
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
func (e Search) children(c *world.Class) []*world.Class {
	return memo.List(e.Stack, &ofClass(c).children, func() []*world.Class {
		groups, names := e.World.GroupsOf(c.File), []string{c.Name}
		if c.File.Origin == schema.InStdlib && c.Scope != nil {
			for _, subclass := range stdlib.Subclasses(StdlibName(c)) {
				names = append(names, subclass[strings.LastIndexAny(subclass, ":.")+1:])
			}
			names = append(names, library.Known().Aliases[c.Qualname]...)
		}
		found := e.Libraries.subclassesElsewhere(c)
		seen := map[*world.Class]bool{c: true}
		for _, class := range found {
			seen[class] = true
		}
		for i := 0; i < len(names); i++ {
			files := e.World.FilesWith(groups, c.File.Runtime, python.Inherited, names[i])
			if c.File.Origin != schema.InStdlib && !slices.Contains(files, c.File) {
				files = append(files, c.File)
			}
			for _, f := range files {
				for _, subclass := range f.Inheritors()[names[i]] {
					if f.Kind(subclass) != syntax.ClassDef {
						names = e.addAlias(names, f, subclass, c)
					} else if class := f.ClassAt(subclass); !seen[class] && e.mayInherit(class, c, names[i]) {
						seen[class], found = true, append(found, class)
					}
				}
			}
		}
		return found
	})
}

func StdlibName(c *world.Class) string { return c.File.Name + ":" + c.Scope.Qualname }

// mayInherit reports whether a class that mentions a name among its bases descends from the class of that name.
func (e Search) mayInherit(class, base *world.Class, name string) bool {
	if e.Classes.Inherits(class, base) {
		return true
	}
	// A base that could not be resolved, such as `with_metaclass(M, Base)`, may still be the class.
	return name == base.Name && base.File.Origin != schema.InStdlib && slices.Contains(e.Classes.Order(class), class.Gap)
}

func (e Search) addAlias(names []string, f *world.File, binding syntax.ID, c *world.Class) []string {
	name := f.Text(binding)
	if f.Kind(binding) == syntax.Alias {
		name = python.BoundName(f.Tree, binding)
	}
	if !slices.Contains(names, name) && e.Variables.Bound(f, binding).Some(func(t *types.Type) bool {
		return t.Kind == types.ClassObject && t.Class != nil && e.Classes.Inherits(t.Class, c)
	}) {
		return append(names, name)
	}
	return names
}

// Instantiated reports whether any code calls the class, or one of its subclasses, by name.
func (e Search) Instantiated(c *world.Class) bool {
	return e.Constructed(c) || slices.ContainsFunc(e.Subclasses(c), e.Constructed)
}

// Constructed reports whether any code calls the class itself by name.
func (e Search) Constructed(c *world.Class) bool {
	return world.AnyHas(e.World.GroupsOf(c.File), python.Called, c.Name)
}
