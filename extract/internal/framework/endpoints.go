package framework

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// findApps returns the project's calls that make an application, and the classes that extend it.
func (n *Names) findApps() (apps []world.Place) {
	r, class := n.reader(), known().Endpoints.App
	callsOf(n.world.ProjectFilesWith, lastPart(class), func(call world.Place) {
		if r.inherits(r.value(call), class) {
			apps = append(apps, call)
		}
	})
	for _, f := range n.world.ProjectFilesWith(python.Inherited, lastPart(class)) {
		for _, node := range f.Inheritors()[lastPart(class)] {
			if f.Kind(node) == syntax.ClassDef && len(n.world.ProjectFilesWith(python.Called, f.ClassAt(node).Name)) > 0 && r.Classes.InheritsNamed(f.ClassAt(node), class) {
				apps = append(apps, f.At(node))
			}
		}
	}
	return apps
}

// A routeReader finds the endpoints that some files add.
type routeReader struct {
	reader
	files filesWith
	// registrations holds the calls that add a group to an application or to another group.
	registrations []world.Place
	define        func(name string, at world.Place)
}

func (n *Names) readEndpoints() *set {
	s := &set{}
	if len(n.apps()) == 0 {
		return s
	}
	define := func(name string, at world.Place) {
		s.add(definition{name: name, at: at, aside: n.isAside(at.File.Path)})
	}
	for _, app := range n.apps() {
		for _, name := range known().Endpoints.Own {
			define(name, app)
		}
	}
	(&routeReader{reader: n.reader(), files: n.world.ProjectFilesWith, define: define}).read()
	for _, hook := range known().Endpoints.Hooks {
		for _, f := range union(n.mentioning(hook, python.Defined), filesOf(n.apps())...) {
			if f.Mentions(hook) {
				define("*", f.Mention(hook))
			}
		}
	}
	return s
}

func filesOf(places []world.Place) (files []*world.File) {
	for _, at := range places {
		files = union(files, at.File)
	}
	return files
}

// extensions returns the installed packages that the project uses and that build on the framework, and the
// import of one that is not installed.
func (n *Names) extensions() (installed []*world.Module, absent world.Place) {
	data, from := known().Endpoints, n.apps()[0].File
	top := world.TopOf(data.App)
	for _, name := range n.world.UsedPackages(from.Runtime) {
		if owner, _ := from.Runtime.Env.Owner(name); name != top && (slices.Contains(owner.Requires, top) || python.Matches(data.Plugins, name)) {
			installed = append(installed, n.world.InstalledModule(from.Runtime, name))
		}
	}
	index := n.world.ProjectIndex()
	for i, path := range index.Paths() {
		for name := range index.ImportsOf(i) {
			if python.Matches(data.Plugins, name) && len(n.world.TopLevel(from, name)) == 0 && !n.isAside(path) {
				return installed, n.world.File(path).Mention(name)
			}
		}
	}
	return installed, world.Place{}
}

// readPlugins returns the endpoints that extensions may add.
func (n *Names) readPlugins() *set {
	s := &set{}
	define := func(name string, at world.Place) { s.add(definition{name: name, at: at}) }
	installed, absent := n.extensions()
	if absent.File != nil {
		define("*", absent)
	}
	for _, m := range installed {
		(&routeReader{reader: n.reader(), define: define, files: func(role python.Role, word string) []*world.File {
			return n.world.PackageFilesWith(m.Runtime, m.Name, role, word)
		}}).read()
	}
	return s
}

func (r *routeReader) read() {
	data := known().Endpoints
	callsOf(r.files, data.Register, func(call world.Place) { r.registrations = append(r.registrations, call) })
	callsOf(r.files, lastPart(data.Group), func(call world.Place) {
		if r.inherits(r.value(call), data.Group) {
			for _, name := range joined(r.groupNames(call, deepestCall), ".", data.Own) {
				r.define(name, call)
			}
		}
	})
	for _, method := range append([]string{data.Rule}, data.Decorators...) {
		callsOf(r.files, method, func(call world.Place) {
			switch {
			case kindOf(kid(call, 0)) != syntax.Attribute:
			case method == data.Rule:
				r.forEachCaller(call, func(outer world.Place) { r.route(call, outer, method) })
			default:
				r.route(call, call, method)
			}
		})
	}
}

// route defines, at a place, the endpoint that a call adds.
func (r *routeReader) route(call, at world.Place, method string) {
	f, data, parent := call.File, known().Endpoints, call.File.Parent(call.Node)
	var names []string
	switch decorated := f.Parent(parent); {
	case method == data.Rule:
		if names = r.names(call, data.Name); len(names) == 0 {
			view, _ := r.argument(call, data.View)
			names = r.viewNames(view)
		}
	case f.Kind(parent) == syntax.Group && slices.Contains(python.Decorators(f.Tree, decorated), call.Node):
		names = []string{f.Text(f.Kid(decorated, 0))}
	case python.IsCallee(f.Tree, call.Node):
		names = r.viewNames(f.At(f.Kid(parent, 1)))
	case method == data.Decorators[0]:
		names = []string{"*"}
	default:
		return
	}
	if given := r.names(call, library.Argument{Keyword: data.Name.Keyword}); method != data.Rule && len(given) > 0 {
		names = given
	}
	// What is called like a decorator of routes on an unknown object is one only if it looks like one.
	receiver := r.actual(kid(kid(call, 0), 0))
	if !r.value(receiver).IsKnown() && method != data.Rule && method != data.Decorators[0] && f.Kind(parent) != syntax.Group {
		return
	}
	for _, name := range joined(r.prefixes(receiver, deepestCall), "", names) {
		r.define(name, at)
	}
}

// viewNames returns what a view's __name__ may be.
func (r *routeReader) viewNames(view world.Place) (names []string) {
	if slices.Contains(known().URLs.Views, python.CalleeName(view.File.Tree, view.Node)) {
		return r.names(view, library.Argument{Keyword: "name", Position: 1})
	}
	for _, at := range r.Modules.Definitions(view.File, view.Node) {
		value := at.File.At(python.AssignedValue(at.File.Tree, at.Node))
		switch {
		case kindOf(at) == syntax.FunctionDef:
			names = append(names, at.File.Text(at.File.Kid(at.Node, 0)))
		case kindOf(value) == syntax.Call:
			names = append(names, r.viewNames(value)...)
		default:
			names = append(names, "*")
		}
	}
	if len(names) == 0 {
		return []string{"*"}
	}
	return names
}

// prefixes returns what goes before the endpoints that are added to an object; none if it takes no routes.
func (r *routeReader) prefixes(receiver world.Place, depth int) (all []string) {
	data, value := known().Endpoints, r.value(receiver)
	if r.inherits(value, data.App) {
		all = append(all, "")
	}
	isOpaque := value.Some(func(t *types.Type) bool {
		return !t.IsKnown() || t.Class != nil && world.HasGap(r.Classes.Order(t.Class))
	})
	if isOpaque || depth == 0 || value.Some(func(t *types.Type) bool { return t.Class != nil && r.Classes.ClassHas(t.Class, "__getattr__") }) {
		return append(all, "", "*.")
	}
	if !r.inherits(value, data.Group) {
		return all
	}
	made := r.makers(receiver)
	if made == nil {
		return append(all, "*.")
	}
	for _, call := range made {
		all = append(all, joined(r.groupNames(call, depth), ".", []string{""})...)
	}
	return all
}

// makers returns the calls that make the group which an expression names; none if they cannot be listed.
func (r *routeReader) makers(group world.Place) (calls []world.Place) {
	for _, binding := range r.Modules.Definitions(group.File, group.Node) {
		made := binding.File.At(python.AssignedValue(binding.File.Tree, binding.Node))
		if kindOf(made) != syntax.Call || r.value(kid(made, 0)).Kind != types.ClassObject {
			return nil
		}
		calls = append(calls, made)
	}
	return calls
}

// groupNames returns the full names under which a group is registered, or else the one that it is made with.
func (r *routeReader) groupNames(made world.Place, depth int) (names []string) {
	data := known().Endpoints
	own, placed := r.names(made, library.Argument{Keyword: data.Rename}), false
	if len(own) == 0 {
		own = []string{"*"}
	}
	for _, call := range r.registrations {
		group, _ := r.argument(call, library.Argument{Keyword: "blueprint", Position: 1})
		makers := r.makers(group)
		if makers != nil && !slices.Contains(makers, made) {
			continue
		}
		here, parent := own, kid(kid(call, 0), 0)
		if renamed, _ := r.argument(call, library.Argument{Keyword: data.Rename}); renamed.Node != syntax.None {
			here = r.texts(renamed)
		}
		if prefix, _ := r.argument(call, library.Argument{Keyword: data.Prefix}); prefix.Node != syntax.None {
			here = joined(r.texts(prefix), ".", here)
		}
		if r.inherits(r.value(parent), data.Group) {
			here = joined(r.prefixes(parent, depth-1), "", here)
		}
		names, placed = union(names, here...), placed || makers != nil
	}
	if !placed {
		return union(names, own...)
	}
	return names
}

func (n *Names) lookUpEndpoint(a *Answer, name string, aside bool) {
	if !n.configures(n.apps(), aside) {
		a.open(schema.OpenUnconfigured, world.Place{})
		return
	}
	for _, read := range []func() *set{n.endpoints, func() *set { return n.definedByCalls(kindEndpoint) }, n.plugins} {
		s, rest := read(), strings.TrimPrefix(name, ".")
		if a.search(s, rest, aside) {
			return
		}
		// A leading dot stands for the group of the request at hand, which may be any.
		for _, d := range s.all {
			if dot := strings.LastIndexByte(d.name, '.'); rest != name && dot >= 0 && a.search(s, d.name[:dot]+name, aside) {
				return
			}
		}
	}
}
