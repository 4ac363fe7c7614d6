package framework

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// urls holds the names in all of a project's trees of routes, each after its namespaces.
type urls struct {
	set
	roots []world.Place
	// placed holds the calls that define them, and unplaced returns the names of the project's other such calls.
	placed   map[world.Place]bool
	unplaced func() *set
}

// A mount is a place in the tree of routes.
type mount struct {
	reader
	*urls
	definers []library.Argument
	// prefix holds the namespaces so far, each with its colon.
	prefix string
	aside  bool
	// above holds the expressions through which it was reached.
	above []world.Place
}

const deepestMount = 24

func (n *Names) readURLs() *urls {
	u, r, data := &urls{placed: map[world.Place]bool{}}, n.reader(), known().URLs
	top := mount{reader: r, urls: u, definers: definers(n.calls, kindURL)}
	for i, word := range data.Roots {
		for _, value := range n.configured(n.settings(), word) {
			top.aside = value.File.Origin == schema.InProject && n.isAside(value.File.Path)
			// Only the setting is sure to hold routes; the other words may just hand them on.
			if i == 0 {
				u.roots = append(u.roots, value)
			} else if slices.Contains(r.texts(value), "*") {
				continue
			}
			top.modulesAt(value, func(m *world.Module) { top.module(m, value) })
		}
	}
	r.definitions([]library.Names{{Kind: kindURL, Defines: data.Hosts}}, kindURL, n.world.ProjectFilesWith, func(name string, call world.Place) {
		top.aside = n.isAside(call.File.Path)
		for _, m := range r.modules(call.File, name) {
			top.module(m, call)
		}
	})
	u.unplaced = memo.Once(func() *set {
		s := &set{}
		n.reader().definitions(n.calls, kindURL, n.world.ProjectFilesWith, func(name string, at world.Place) {
			if !u.placed[at] {
				s.add(definition{name, at, schema.OpenUnplaced, n.isAside(at.File.Path)})
			}
		})
		return s
	})
	return u
}

func (m mount) define(name string, at world.Place) {
	m.add(definition{name: m.prefix + name, at: at, aside: m.aside && strings.Contains(m.prefix+name, "*")})
}

// lose opens the mount. Where a library computes routes, its source still shows which names they can have.
func (m mount) lose(at world.Place) {
	top := world.TopOf(strings.Trim(at.File.Text(at.Node), `"'`))
	if namespace := known().URLs.Optional[top]; namespace != "" {
		m.define(namespace+":*", at)
	} else if at.File.Origin == schema.Installed {
		m.add(definition{m.prefix + "*", at, schema.OpenOutOfSight, m.aside})
	} else {
		m.define("*", at)
	}
}

// under visits the mount below each of some namespaces, or this one if there are none.
func (m mount) under(namespaces []string, visit func(mount)) {
	if len(namespaces) == 0 {
		visit(m)
	}
	for _, namespace := range union(nil, namespaces...) {
		inner := m
		if namespace != "" {
			inner.prefix += namespace + ":"
		}
		visit(inner)
	}
}

// modulesAt visits the modules that an expression is, or names in a string.
func (m mount) modulesAt(at world.Place, visit func(*world.Module)) {
	if value := m.value(at); value.Kind == types.ModuleObject {
		visit(value.Module)
		return
	}
	for _, name := range m.texts(at) {
		modules := m.modules(at.File, name)
		if name == at.File.Name {
			modules = []*world.Module{m.World.ModuleOf(at.File)}
		}
		if len(modules) == 0 {
			m.lose(at)
		}
		for _, module := range modules {
			visit(module)
		}
	}
}

func (m mount) module(module *world.Module, at world.Place) {
	if f := module.File(); !m.routes().global(module, known().URLs.List) || len(f.Damage) > 0 {
		m.lose(at)
	}
}

// routes returns the list that adds what it meets to the mount.
func (m mount) routes() *list {
	l := &list{reader: m.reader, lost: m.lose}
	l.take = func(at world.Place) bool {
		f, data := at.File, known().URLs
		if slices.Contains(m.above, at) {
			return true
		}
		inner := m
		inner.above = append(slices.Clip(m.above), at)
		switch definer := slices.IndexFunc(m.definers, func(a library.Argument) bool { return m.calls(at, a.Calls...) }); {
		case len(m.above) > deepestMount:
			m.lose(at)
		case definer >= 0:
			inner.route(at, m.definers[definer])
		case m.calls(at, data.Include):
			instances, _ := m.argument(at, library.Argument{Keyword: data.Instance})
			inner.include(kid(at, 1), m.texts(instances), nil)
		case m.calls(at, data.Passes...):
			for _, argument := range f.Kids(at.Node)[1:] {
				if f.Kind(argument) != syntax.Keyword {
					l.follow(f.At(argument))
				}
			}
		case m.isNamespaced(at):
			inner.include(kid(at, 0), m.texts(kid(at, 2)), m.texts(kid(at, 1)))
		case kindOf(at) == syntax.Attribute && python.LastName(f.Tree, at.Node) == data.Property:
			return m.site(at) || m.router(at)
		default:
			return m.isView(at)
		}
		return true
	}
	return l
}

func (m mount) route(call world.Place, name library.Argument) {
	m.placed[call] = true
	names := m.names(call, name)
	for _, each := range names {
		m.define(each, call)
	}
	if view, _ := m.argument(call, library.Argument{Keyword: "view", Position: 2}); len(names) == 0 || m.calls(view, known().URLs.Include) {
		m.routes().follow(view)
	}
}

// isNamespaced recognises `(routes, app_name)` and `(routes, app_name, namespace)`.
func (m mount) isNamespaced(at world.Place) bool {
	size := len(at.File.Kids(at.Node))
	return kindOf(at) == syntax.Tuple && (size == 2 || size == 3) && (kindOf(kid(at, 1)) == syntax.NoneLiteral || m.value(kid(at, 1)).IsInstanceOf("builtins.str"))
}

// include mounts a module or a list. It is found under the name of its application, and of its instance.
func (m mount) include(at world.Place, instances, apps []string) {
	value := m.value(at)
	switch {
	case kindOf(at) == syntax.Keyword:
		m.include(kid(at, 1), instances, apps)
	case kindOf(at) == syntax.Tuple && len(at.File.Kids(at.Node)) == 2 && (kindOf(kid(at, 1)) != syntax.Call || m.isNamespaced(at)):
		m.include(kid(at, 0), instances, m.texts(kid(at, 1)))
	case value.Kind == types.ModuleObject || value.IsInstanceOf("builtins.str"):
		// A module that cannot be found still has the namespace that it is given.
		m.under(slices.Concat(instances, apps), func(named mount) {
			named.modulesAt(at, func(module *world.Module) {
				own := apps
				for _, binding := range m.World.MemberDefinitions(module, known().URLs.Namespace) {
					own = slices.Concat(own, m.texts(binding.File.At(python.AssignedValue(binding.File.Tree, binding.Node))))
				}
				m.under(slices.Concat(instances, own), func(inner mount) { inner.module(module, at) })
			})
		})
	case len(apps) == 0 && len(instances) > 0:
		// The application's name is in a pair that is made elsewhere.
		pairs := m.routes()
		pairs.take = func(each world.Place) bool {
			if kindOf(each) == syntax.Tuple {
				m.include(kid(each, 0), instances, m.texts(kid(each, 1)))
			}
			return kindOf(each) == syntax.Tuple
		}
		pairs.lost = func(each world.Place) { m.under(instances, func(inner mount) { inner.lose(each) }) }
		pairs.follow(at)
	default:
		m.under(slices.Concat(instances, apps), func(inner mount) { inner.routes().follow(at) })
	}
}

// isView reports whether an expression is a view, or else holds no named route.
func (m mount) isView(at world.Place) bool {
	f := at.File
	switch kindOf(at) {
	case syntax.Lambda, syntax.FunctionDef, syntax.ClassDef:
		return true
	case syntax.Call:
		// What is given just a view is a decorator.
		if slices.Contains(known().URLs.Views, python.CalleeName(f.Tree, at.Node)) ||
			kindOf(kid(at, 1)) != syntax.Invalid && slices.Contains([]syntax.Kind{syntax.Invalid, syntax.Keyword}, kindOf(kid(at, 2))) && m.isDecorated(kid(at, 1)) {
			return true
		}
	default:
	}
	return m.value(at).All(func(t *types.Type) bool {
		return t.Kind == types.FunctionObject || t.Kind == types.Instance && m.Classes.ClassHas(t.Class, "__call__")
	})
}

func (m mount) isDecorated(at world.Place) bool {
	return m.isView(at) || slices.ContainsFunc(m.Modules.Definitions(at.File, at.Node), func(p world.Place) bool { return kindOf(p) == syntax.FunctionDef })
}

// site opens the namespaces of an object that computes its routes, as the admin does for each model.
func (m mount) site(property world.Place) bool {
	owner := kid(property, 0)
	for class, namespace := range known().URLs.Sites {
		if !m.inherits(m.value(owner), class) {
			continue
		}
		namespaces := []string{namespace}
		for _, binding := range m.Modules.Definitions(owner.File, owner.Node) {
			if made := binding.File.At(python.AssignedValue(binding.File.Tree, binding.Node)); kindOf(made) == syntax.Call {
				namespaces = append(namespaces, m.names(made, library.Argument{Keyword: "name", Position: 1})...)
			}
		}
		m.under(namespaces, func(inner mount) { inner.define("*", property) })
		return true
	}
	return false
}

func (n *Names) lookUpURL(a *Answer, name string, aside bool) {
	u := n.urls()
	if a.search(&u.set, name, aside) || a.search(n.definedByCalls(kindURL), name, aside) {
		return
	}
	if !n.configures(u.roots, aside) {
		a.open(schema.OpenUnconfigured, world.Place{})
		return
	}
	bare := name[strings.LastIndexByte(name, ':')+1:]
	for _, opening := range a.Openings {
		from := opening.At.File
		groups := n.world.GroupsOf(from)
		files := func(role python.Role, word string) []*world.File {
			return n.world.FilesWith(groups, from.Runtime, role, word)
		}
		n.reader().definitions(n.calls, kindURL, files, func(pattern string, at world.Place) {
			if !u.placed[at] && python.Matches(pattern, bare) {
				a.open(schema.OpenComputedName, at)
			}
		})
	}
	a.search(u.unplaced(), bare, aside)
}
