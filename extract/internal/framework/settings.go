package framework

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// settings is what all of a project's settings modules say, taken together.
type settings struct {
	set
	// modules holds those modules and what they star-import, and roots each place that configures the framework.
	modules []*world.File
	roots   []world.Place
	// apps holds the packages on the way to each installed application, and lostApp an entry that could not be read.
	apps    []*world.Module
	lostApp world.Place
}

func (n *Names) readSettings() *settings {
	s, r, data := &settings{}, n.reader(), known().Settings
	for _, marker := range data.Markers {
		for _, f := range n.world.ProjectFilesWith(python.Defined, marker) {
			// In the framework's own source, the defaults are no project's settings.
			if f.Module.Own(marker) != nil && f.Name != data.Defaults {
				n.addModule(s, f)
			}
		}
	}
	for _, value := range valuesOf(n.world.ProjectFilesWith(python.Quoted, data.Variable), data.Variable) {
		n.addNamedModule(s, r, value)
	}
	for _, f := range slices.Clone(s.modules) {
		n.addVariants(s, f)
	}
	for _, f := range s.modules {
		if f.Origin == schema.InProject && slices.ContainsFunc(data.Whole, func(name string) bool { return f.Module.Own(name) != nil }) {
			s.roots = append(s.roots, f.At(syntax.None))
		}
		n.readModule(s, r, f)
	}
	callsOf(n.world.ProjectFilesWith, lastPart(data.Configure), func(call world.Place) {
		// With no argument, it only lets a tool start without a project.
		if r.calls(call, data.Configure) && len(call.File.Kids(call.Node)) > 1 {
			s.roots = append(s.roots, call)
		}
	})
	n.readApps(s, r)
	return s
}

func (n *Names) addModule(s *settings, f *world.File) {
	if f == nil || f.File == nil || slices.Contains(s.modules, f) {
		return
	}
	s.modules = append(s.modules, f)
	for _, star := range f.Module.Stars {
		sources := n.world.Sources(f, star)
		for _, source := range sources {
			n.addModule(s, source.File())
		}
		if len(sources) == 0 {
			// An optional import is of local overrides, which seldom add a name.
			opening := schema.OpenComputedName
			if f.Parent(star) != f.Root {
				opening = schema.OpenOutOfSight
			}
			s.add(definition{"*", f.At(star), opening, n.isAside(f.Path)})
		}
	}
}

// addNamedModule adds the module that the environment variable names. One that is absent, or keeps its settings in
// classes, may have any.
func (n *Names) addNamedModule(s *settings, r reader, value world.Place) {
	for _, name := range r.texts(value) {
		modules := r.modules(value.File, name)
		for _, m := range modules {
			n.addModule(s, m.File())
			if f := m.File(); f != nil && f.File != nil && slices.ContainsFunc(f.Scopes, func(scope *python.Scope) bool {
				return scope.Kind == python.ClassScope && slices.ContainsFunc(known().Settings.Markers, func(marker string) bool { return scope.Own(marker) != nil })
			}) {
				s.add(definition{name: "*", at: f.At(syntax.None), aside: n.isAside(f.Path)})
			}
		}
		if len(modules) > 0 && !n.isAside(filepath.Join(n.world.Project.Root, name)) {
			s.roots = append(s.roots, value)
		}
		if len(modules) == 0 && !strings.Contains(name, "*") {
			s.add(definition{name: "*", at: value, aside: n.isAside(value.File.Path)})
		}
	}
}

// addVariants adds the modules beside one that build on it, as `production` does on `base`.
func (n *Names) addVariants(s *settings, base *world.File) {
	if base.Origin != schema.InProject {
		return
	}
	dir := filepath.Dir(base.Path)
	names, _ := n.world.Project.Names(dir)
	for _, name := range names {
		if filepath.Ext(name) != ".py" {
			continue
		}
		if text, _ := n.world.Project.ReadText(filepath.Join(dir, name)); strings.Contains(text, "import *") {
			if f := n.world.File(filepath.Join(dir, name)); f.File != nil && n.buildsOn(f, s.modules) {
				n.addModule(s, f)
			}
		}
	}
}

func (n *Names) buildsOn(f *world.File, modules []*world.File) bool {
	return slices.ContainsFunc(f.Module.Stars, func(star syntax.ID) bool {
		return slices.ContainsFunc(n.world.Sources(f, star), func(m *world.Module) bool { return slices.Contains(modules, m.File()) })
	})
}

func upperNames(f *world.File) (names []string) {
	if f == nil {
		return nil
	}
	for _, symbol := range f.Module.Symbols {
		if symbol.Name == strings.ToUpper(symbol.Name) && symbol.Name != strings.ToLower(symbol.Name) {
			names = append(names, symbol.Name)
		}
	}
	return names
}

func (n *Names) readModule(s *settings, r reader, f *world.File) {
	aside := f.Origin == schema.InProject && n.isAside(f.Path)
	for _, name := range upperNames(f) {
		s.add(definition{name: name, at: f.PlaceOf(name), aside: aside})
	}
	for _, write := range f.Writes().All {
		if write.Object == syntax.None {
			for _, pattern := range r.Patterns.WrittenNames(f, write) {
				s.add(definition{name: pattern, at: f.At(write.Node), aside: aside})
			}
		}
	}
	if f.Module.Own("__getattr__") != nil || len(f.Damage) > 0 {
		s.add(definition{name: "*", at: f.PlaceOf("__getattr__"), aside: aside})
	}
	for i := range f.Scan() {
		if node := syntax.ID(i); sharesNamespace(f, node) {
			s.add(definition{name: "*", at: f.At(node), aside: aside})
		}
	}
}

// sharesNamespace reports whether a node lets other code write into its module.
func sharesNamespace(f *world.File, node syntax.ID) bool {
	switch name, parent := python.CalleeName(f.Tree, node), f.Parent(node); {
	case name == "globals" || name == "locals" || name == "vars" && len(f.Kids(node)) == 1:
		return slices.Contains([]syntax.Kind{syntax.Call, syntax.Keyword, syntax.Assign}, f.Kind(parent))
	case f.Kind(node) == syntax.Name && f.Text(node) == "__name__":
		return f.Kind(parent) == syntax.Subscript || f.Kind(parent) == syntax.Call && f.Kind(f.Parent(parent)) == syntax.ExprStmt
	default:
		return slices.Contains(known().Settings.Fills, name)
	}
}

// configured returns all that the project gives to a setting, in its settings modules or elsewhere.
func (n *Names) configured(s *settings, name string) []world.Place {
	return valuesOf(union(slices.Clone(s.modules), n.mentioning(name, python.Defined, python.Keyworded, python.Stored, python.Quoted)...), name)
}

func (n *Names) readApps(s *settings, r reader) {
	name := known().Settings.Apps
	apps := &list{reader: r, lost: func(at world.Place) {
		if (s.lostApp.File == nil || kindOf(at) == syntax.Str) && !n.isAside(at.File.Path) {
			s.lostApp = at
		}
	}}
	apps.take = func(at world.Place) bool {
		text, isString := at.File.StringValue(at.Node)
		if parts, ok := python.SplitDotted(text); ok {
			for i := range parts {
				s.apps = union(s.apps, r.modules(at.File, strings.Join(parts[:i+1], "."))...)
			}
			if r.modules(at.File, parts[0]) == nil {
				// It is not installed here, and may bring any template.
				apps.lost(at)
			}
		}
		return isString
	}
	for _, f := range s.modules {
		apps.variable(f.At(syntax.None), name)
	}
	for _, value := range n.configured(s, name) {
		apps.follow(value)
	}
}

// lostAppOpening tells an application that is known to be wanted from a computed list, which may add none.
func (s *settings) lostAppOpening() schema.OpeningKind {
	if kindOf(s.lostApp) == syntax.Str {
		return schema.OpenComputedName
	}
	return schema.OpenOutOfSight
}

// defaults returns the module of the framework's own settings, or nil.
func (n *Names) defaults(from *world.File) *world.File {
	if from == nil {
		return nil
	}
	for _, m := range n.reader().modules(from, known().Settings.Defaults) {
		if f := m.File(); f != nil && f.File != nil {
			return f
		}
	}
	return nil
}

func (n *Names) lookUpSetting(a *Answer, use Use, aside bool) {
	name := use.Name
	if f := n.defaults(use.At.File); f != nil && f.Module.Own(name) != nil && name == strings.ToUpper(name) {
		a.Target = f.PlaceOf(name)
		return
	}
	s := n.settings()
	// Only upper-case names are copied from a settings module, however it gets them.
	if name == strings.ToUpper(name) {
		if a.search(&s.set, name, aside) || a.search(n.definedByCalls(kindSetting), name, aside) {
			return
		}
		if !n.configures(s.roots, aside) {
			a.open(schema.OpenUnconfigured, world.Place{})
			return
		}
		if forTests := s.exact[name]; len(forTests) > 0 {
			a.open(schema.OpenUnplaced, forTests[0].at)
		}
		for _, f := range n.world.ProjectFilesWith(python.Defined, name) {
			if f.Module.Own(name) != nil && (aside || !n.isAside(f.Path)) && n.buildsOn(f, s.modules) {
				a.Target = f.PlaceOf(name)
				return
			}
		}
	}
	n.lookUpStore(a, name, func(role python.Role, word string) []*world.File {
		return slices.DeleteFunc(n.world.ProjectFilesWith(role, word), func(f *world.File) bool { return !aside && n.isAside(f.Path) })
	})
	for _, app := range s.apps {
		if !a.Found() && app.Origin == schema.Installed && app.Name == world.TopOf(app.Name) && app.Name != world.TopOf(known().Settings.Object) {
			n.lookUpStore(a, name, func(role python.Role, word string) []*world.File {
				return n.world.PackageFilesWith(app.Runtime, app.Name, role, word)
			})
		}
	}
}

// lookUpStore finds the code that puts a setting on the object itself.
func (n *Names) lookUpStore(a *Answer, name string, files filesWith) {
	data := known().Settings
	object := lastPart(data.Object)
	isOnObject := func(f *world.File, write python.Write) bool { return strings.Contains(f.Text(write.Object), object) }
	for _, f := range files(python.Stored, name) {
		for _, write := range f.Writes().ByName[name] {
			if isOnObject(f, write) {
				a.Target = f.At(write.Node)
				return
			}
		}
	}
	for _, f := range files(python.Patched, object) {
		for _, write := range f.Writes().Computed {
			if isOnObject(f, write) && python.Matches(write.Pattern, name) && len(files(python.Quoted, name))+len(files(python.Defined, name)) > 0 {
				a.open(schema.OpenComputedName, f.At(write.Node))
			}
		}
	}
	for _, f := range files(python.Inherited, data.Prefixed) {
		for _, scope := range f.Scopes {
			if scope.Kind == python.ClassScope && slices.ContainsFunc(scope.Symbols, func(each *python.Symbol) bool { return strings.HasSuffix("_"+name, "_"+each.Name) }) {
				a.open(schema.OpenComputedName, f.At(scope.Node))
			}
		}
	}
}
