package supply

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// Mixin finds a sign that a class which nothing instantiates is meant to be combined with code that is out of sight.
// Each of its last subclasses must show one: a subclass that shows none is a host, and lacks the name.
func (e Finder) Mixin(class *world.Class, name string) (sign Supplier) {
	family := append([]*world.Class{class}, e.Search.Subclasses(class)...)
	isBase := map[*world.Class]bool{}
	for _, c := range family {
		for _, base := range e.Classes.Order(c)[1:] {
			isBase[base] = true
		}
	}
	for _, c := range family {
		if isBase[c] {
			continue
		}
		if sign = e.declaredMixin(c); sign.Kind == "" {
			sign = e.computedHost(c, name)
		}
		if sign.Kind == "" {
			sign = e.host(class, c, name)
		}
		if sign.Kind == "" {
			break
		}
	}
	return sign
}

func (e Finder) declaredMixin(c *world.Class) Supplier {
	words := strings.Fields(strings.ToLower(wordStart().ReplaceAllString(strings.ReplaceAll(c.Name, "_", " "), " $0")))
	isMarker := func(word string) bool { return word == "mixin" || word == "base" || word == "abstract" }
	switch {
	case slices.ContainsFunc(words, isMarker), strings.HasSuffix(c.Name, "MixIn"), strings.Contains(c.File.Name, "mixin"):
		return Supplier{schema.ByMixinName, c.Qualname, c.Place}
	case e.isAbstract(c):
		return Supplier{schema.ByAbstractClass, c.Qualname, c.Place}
	default:
		return Supplier{}
	}
}

var wordStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z][a-z]`) })

// isAbstract reports whether a class leaves a method of its own to subclasses, or says that it is no concrete class.
func (e Finder) isAbstract(c *world.Class) bool {
	f := c.File
	if c.Scope == nil || e.Classes.IsProtocol(c) || slices.ContainsFunc(c.Arguments(), func(base syntax.ID) bool { return strings.Contains(f.Text(base), "ABC") }) {
		return true
	}
	for name, member := range c.Own() {
		switch node := member.Node(); f.Kind(node) {
		case syntax.FunctionDef:
			body := f.Kids(f.BodyOf(node))
			if last := body[len(body)-1]; python.HasDecorator(f.Tree, node, "abstractmethod") || f.Kind(last) == syntax.Raise && strings.Contains(f.Text(last), "NotImplementedError") {
				return true
			}
		case syntax.ClassDef:
			if f.Kind(f.ClassAt(node).Assigned("abstract")) == syntax.True {
				return true
			}
		default:
			if strings.Trim(name, "_") == "abstract" && f.Kind(c.Assigned(name)) == syntax.True {
				return true
			}
		}
	}
	return false
}

// computedHost finds a class that has a name and whose bases are computed, as by `type(name, bases, {})`, where
// its file or the mixin's uses the mixin as a value.
func (e Finder) computedHost(mixin *world.Class, name string) Supplier {
	files := []*world.File{mixin.File}
	if len(e.World.ProjectIndex().Files(python.Defined, name)) <= mostHostFiles {
		files = append(files, e.World.ProjectFilesWith(python.Defined, name)...)
	}
	for _, f := range files {
		if !isHandedOn(mixin.File, mixin.Name) && !isHandedOn(f, mixin.Name) {
			continue
		}
		for _, scope := range f.Scopes {
			if scope.Kind != python.ClassScope {
				continue
			}
			if c := f.ClassAt(scope.Node); c.Own()[name] != nil && world.HasGap(e.Classes.Order(c)) {
				return ByClass(schema.ByHost, c, name)
			}
		}
	}
	return Supplier{}
}

// A name that more files define than this has hosts enough for any mixin.
const mostHostFiles = 40

// host finds a class that has a name, and also another that the class reads from self and that its last subclass lacks.
func (e Finder) host(class, last *world.Class, name string) Supplier {
	f := class.File
	var others []string
	f.Walk(class.Node, func(node syntax.ID) bool {
		if owner := f.Kid(node, 0); f.Kind(node) == syntax.Attribute && (f.Text(owner) == "self" || f.Text(owner) == "cls" || python.CalleeName(f.Tree, owner) == "super") {
			other := python.LastName(f.Tree, node)
			order := e.Classes.Order(last)
			if f.Kind(owner) == syntax.Call {
				order = e.Classes.OrderAfter(last, class)
			}
			if other != name && e.Classes.OwnerIn(order, other) == nil {
				others = append(others, other)
			}
		}
		return true
	})
	if others == nil {
		return Supplier{}
	}
	hosts := func(c *world.Class) bool {
		return c != nil && e.Classes.ClassHas(c, name) && slices.ContainsFunc(others, func(other string) bool { return e.Classes.ClassHas(c, other) })
	}
	for _, definer := range stdlib.Definers(name) {
		module, path, _ := strings.Cut(definer, ":")
		if c := f.Runtime.StdlibFile(module).ClassNamed(path); hosts(c) {
			return ByClass(schema.ByHost, c, name)
		}
	}
	// Indexing the installed packages is slow, and a host is usually in the project.
	if found := e.hostIn([]*index.Group{e.World.ProjectIndex()}, class, name, hosts); found.Kind != "" {
		return found
	}
	return e.hostIn(e.World.Everywhere(f.Runtime), class, name, hosts)
}

func (e Finder) hostIn(groups []*index.Group, class *world.Class, name string, hosts func(*world.Class) bool) Supplier {
	f := class.File
	for _, group := range groups {
		if len(group.Files(python.Defined, name)) > mostHostFiles {
			return Supplier{schema.ByHost, "many classes", class.Place}
		}
		for _, file := range e.World.FilesWith([]*index.Group{group}, f.Runtime, python.Defined, name) {
			for _, scope := range file.Scopes {
				if scope.Kind != python.ClassScope || file.ClassAt(scope.Node).Own()[name] == nil {
					continue
				}
				definer := file.ClassAt(scope.Node)
				candidates := append([]*world.Class{definer}, e.Search.Subclasses(definer)...)
				if i := slices.IndexFunc(candidates, hosts); i >= 0 {
					return ByClass(schema.ByHost, candidates[i], name)
				}
			}
		}
	}
	return Supplier{}
}
