package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
)

const (
	// A name that more files, or classes of the standard library, define than this points to no class.
	mostDefiners   = 12
	mostLookalikes = 16
)

// Lookalikes returns the classes that a receiver is used like: those of the project or the standard library that
// have most of the other names which its file reads from it. It is weak evidence, which shows only that the
// receiver is an ordinary object, and no proxy whose names come from data.
func (e Search) Lookalikes(f *world.File, receiver syntax.ID, name string) []*types.Type {
	e = e.Quick().Search
	used := e.usageOf(f, receiver)
	others := len(used.names)
	isRead := slices.Contains(used.names, name)
	if isRead {
		others--
	}
	var best []*world.Class
	most := 0
	for _, each := range used.definers {
		count := each.count
		if each.name == name || count < most {
			continue
		}
		if isRead && e.Classes.ClassHas(each.class, name) {
			count--
		}
		// One name is enough only if it is the project's own coinage.
		if count < most || count == 1 && stdlib.Spelled(each.name) || slices.Contains(best, each.class) {
			continue
		}
		if count > most {
			best, most = nil, count
		}
		best = append(best, each.class)
	}
	if 2*most < others || len(best) > mostLookalikes {
		return nil
	}
	instances := make([]*types.Type, len(best))
	for i, class := range best {
		instances[i] = types.Of(class, types.Inferred)
	}
	return instances
}

// usage is the names that a file reads from whatever has one last name, and the classes that define them.
type usage struct {
	names    []string
	definers []definer
}

// definer is a class that defines a name of a usage, and has count of them all.
type definer struct {
	name  string
	class *world.Class
	count int
}

func (e Search) usageOf(f *world.File, receiver syntax.ID) *usage {
	return memo.Get(e.Stack, ofFile(f).usages.Get(python.LastName(f.Tree, receiver), nil), &usage{}, func() *usage {
		used, counts := &usage{names: namesReadFrom(f, receiver, "")}, map[*world.Class]int{}
		for _, name := range used.names {
			for _, class := range e.definers(f.Runtime, name) {
				if _, counted := counts[class]; !counted {
					counts[class] = 0
					for _, each := range used.names {
						if e.Classes.ClassHas(class, each) {
							counts[class]++
						}
					}
				}
				used.definers = append(used.definers, definer{name, class, counts[class]})
			}
		}
		return used
	})
}

// UsedUnlikeDefiners reports whether a receiver that is called with a method's name can be of no class that has it:
// the name is only that of methods in the project, and their classes have none of the other names read from it.
func (e Search) UsedUnlikeDefiners(f *world.File, receiver syntax.ID, name string) bool {
	e = e.Quick().Search
	project := e.World.ProjectIndex()
	if receiver == syntax.None || !python.IsCallee(f.Tree, f.Parent(receiver)) || len(project.Files(python.Defined, name)) > mostDefiners ||
		project.Has(python.Stored, name) || stdlib.Spelled(name) {
		return false
	}
	others := namesReadFrom(f, receiver, name)
	if len(others) == 0 {
		return false
	}
	definers := 0
	for _, home := range e.World.ProjectFilesWith(python.Defined, name) {
		if home.Module.Own(name) != nil {
			return false
		}
		for _, scope := range home.Scopes {
			if scope.Kind != python.ClassScope || home.ClassAt(scope.Node).Own()[name] == nil {
				continue
			}
			definers++
			class := home.ClassAt(scope.Node)
			for _, each := range append([]*world.Class{class}, e.Subclasses(class)...) {
				if world.HasGap(e.Classes.Order(each)) || slices.ContainsFunc(others, func(other string) bool { return e.Classes.ClassHas(each, other) }) {
					return false
				}
			}
		}
	}
	return definers > 0 && !e.World.InstalledIndex(f.Runtime).Has(python.Defined, name)
}

// namesReadFrom returns the names, other than one, that a file reads from whatever has a receiver's own last name.
func namesReadFrom(f *world.File, receiver syntax.ID, except string) (names []string) {
	last := python.LastName(f.Tree, receiver)
	if last == "" || last == "self" || last == "cls" {
		return nil
	}
	for _, use := range f.Uses(last).Reads {
		if read := f.Parent(use); f.Kind(read) == syntax.Attribute && python.IsRead(f.Tree, read) {
			if name := python.LastName(f.Tree, read); name != except && !strings.HasPrefix(name, "__") && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// definers returns the classes of the project, tests aside, and of the standard library that define a name themselves.
func (e Search) definers(r *world.Runtime, name string) []*world.Class {
	return memo.List(e.Stack, ofWorld(e.World).definers.Get(definersKey{r, name}, nil), func() []*world.Class { return e.findDefiners(r, name) })
}

type definersKey struct {
	runtime *world.Runtime
	name    string
}

func (e Search) findDefiners(r *world.Runtime, name string) (classes []*world.Class) {
	if paths := e.World.ProjectIndex().Files(python.Defined, name); len(paths) <= mostDefiners {
		for _, f := range e.World.ProjectFilesWith(python.Defined, name) {
			for _, scope := range f.Scopes {
				if scope.Kind == python.ClassScope && !f.IsTest() && f.ClassAt(scope.Node).Own()[name] != nil {
					classes = append(classes, f.ClassAt(scope.Node))
				}
			}
		}
	}
	if definers := stdlib.Definers(name); len(definers) <= mostDefiners {
		for _, definer := range definers {
			module, path, _ := strings.Cut(definer, ":")
			if class := r.StdlibFile(module).ClassNamed(path); class != nil {
				classes = append(classes, class)
			}
		}
	}
	return classes
}
