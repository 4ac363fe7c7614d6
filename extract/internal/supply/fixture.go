package supply

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks for fixtures beyond a test's own class, module and conftest.py files.

// Plugins is what pytest loads for one file, besides each conftest.py.
type Plugins struct {
	Modules []*world.Module
	// Unread is where a plugin is named that cannot be found, and Computed where the names are not spelt out.
	Unread, Computed world.Place
}

var pluginOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s"'=])-p["',\s]*([\w.]+)(:?)`) })

// Plugins returns pytest's own modules, the installed plugins, and those that pytest_plugins names in some files.
func (e Finder) Plugins(from *world.File, files []*world.File) (plugins Plugins) {
	if env := from.Runtime.Env; env != nil {
		for _, name := range env.PytestPlugins() {
			e.addPlugin(&plugins, from.At(syntax.None), name)
		}
	}
	for _, f := range files {
		e.addNamedPlugins(&plugins, f)
	}
	return plugins
}

func (e Finder) addPlugin(plugins *Plugins, at world.Place, name string) {
	parts := strings.Split(name, ".")
	modules, reached := e.World.Import(at.File, nil, parts)
	if reached < len(parts) {
		modules, reached = e.World.Import(at.File, nil, append([]string{"_pytest"}, parts...))
		reached--
	}
	if reached < len(parts) {
		plugins.Unread = at
		return
	}
	for _, m := range modules {
		if f := m.File(); f == nil || f.File == nil {
			plugins.Unread = at
		} else if !slices.Contains(plugins.Modules, m) {
			plugins.Modules = append(plugins.Modules, m)
			e.addNamedPlugins(plugins, f)
		}
	}
}

func (e Finder) addNamedPlugins(plugins *Plugins, f *world.File) {
	for _, at := range e.World.GlobalDefinitions(f, "pytest_plugins", 0) {
		names, spelt := python.StringList(at.File.Tree, python.AssignedValue(at.File.Tree, at.Node))
		if !spelt || len(at.File.Uses("pytest_plugins").Reads) > 0 {
			plugins.Computed = at
		}
		for _, name := range names {
			e.addPlugin(plugins, at, name)
		}
	}
}

// addOptionPlugins adds those that `-p` names in the settings above a file.
func (e Finder) addOptionPlugins(plugins *Plugins, f *world.File) {
	for dir := filepath.Dir(f.Path); e.World.Project.Contains(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"} {
			text, _ := e.World.Project.ReadText(filepath.Join(dir, name))
			_, options, _ := strings.Cut(text, "addopts")
			options, _, _ = strings.Cut(options, "\n[")
			for _, match := range pluginOption().FindAllStringSubmatch(options, -1) {
				if match[2] == "" {
					e.addPlugin(plugins, f.At(syntax.None), match[1])
				}
			}
		}
	}
}

// HasFixture reports whether one of the plugins' own modules holds a fixture under its own name.
func (e Finder) HasFixture(plugins Plugins, name string) bool {
	return slices.ContainsFunc(plugins.Modules, func(m *world.Module) bool {
		return slices.ContainsFunc(e.World.MemberDefinitions(m, name), MayBeFixture)
	})
}

// MayBeFixture reports whether a binding is anything but a class, or a function without a decorator.
func MayBeFixture(at world.Place) bool {
	return !world.IsDefinition(at) || at.File.Kind(at.Node) == syntax.FunctionDef && len(python.Decorators(at.File.Tree, at.Node)) > 0
}

// Fixture finds what could give a value to a name that a test or a fixture asks for. With taken, a fixture that only
// asks for the name counts too.
func (e Finder) Fixture(fn *world.Function, name string, taken bool) (openings []infer.Opening, found Suppliers) {
	f, w := fn.File, e.World
	above := append([]*world.File{f}, infer.Fixtures(e).Conftests(f)...)
	plugins := e.Plugins(f, w.ProjectFilesWith(python.Defined, "pytest_plugins"))
	e.addOptionPlugins(&plugins, f)
	if plugins.Unread.File != nil {
		openings = append(openings, infer.Opening{Kind: schema.OpenPlugin, At: plugins.Unread})
	}
	if e.HasFixture(plugins, name) {
		found.Add(Supplier{Kind: schema.ByFixture, Source: "a plugin"})
	}
	packages := []string{"_pytest"}
	for _, m := range plugins.Modules {
		if m.Origin == schema.InProject {
			above = append(above, m.File())
		} else {
			packages = append(packages, world.TopOf(m.Name))
		}
	}
	for _, each := range above {
		openings = append(openings, e.Dynamic.FileOpenings(each, name, false, nil)...)
		found.Add(e.madeFixtures(each, name, packages))
	}
	// What a fixture asks for, or an inherited test, is sought from wherever it is used.
	shared := plugins.Computed.File != nil || infer.FixtureName(f, fn.Node) != "" || fn.Class != nil && len(e.Search.Subclasses(fn.Class)) > 0
	roles := []python.Role{python.Defined, python.Quoted}
	if taken {
		roles = append(roles, python.Parameter)
	}
	for _, role := range roles {
		for _, other := range w.ProjectFilesWith(role, name) {
			isPlugin := !infer.IsTestModule(other) && filepath.Base(other.Path) != "conftest.py"
			if shared || isPlugin || other != f && slices.Contains(above, other) || taken && other == f || importsFrom(w, above, other) {
				found.Add(fixtureIn(other, name, taken, shared || other != f && !infer.IsTestModule(other)))
			}
		}
		for _, top := range packages {
			for _, other := range w.PackageFilesWith(f.Runtime, top, role, name) {
				found.Add(fixtureIn(other, name, taken, top != "_pytest"))
			}
		}
	}
	if shared {
		for _, other := range w.ProjectFilesWith(python.Called, "parametrize") {
			if strings.HasPrefix(other.Path, filepath.Dir(f.Path)) && infer.Fixtures(e).IsParametrized(other, nil, name) {
				found.Add(ByCode(schema.ByFixture, other.Mention("parametrize")))
			}
		}
	}
	return openings, found
}

// importsFrom reports whether any of some files imports from another, which brings a fixture whatever it is called.
func importsFrom(w *world.World, files []*world.File, source *world.File) bool {
	return slices.ContainsFunc(files, func(f *world.File) bool {
		return f.File != nil && slices.ContainsFunc(f.Kids(f.Root), func(statement syntax.ID) bool {
			return f.Kind(statement) == syntax.ImportFrom && slices.ContainsFunc(w.Sources(f, statement), func(m *world.Module) bool { return m.File() == source })
		})
	})
}

// fixtureIn finds a file's fixture of a name. With quoted, so does a call about fixtures or parameters that quotes the name.
func fixtureIn(f *world.File, name string, taken, quoted bool) Supplier {
	for i := range f.Scan() {
		node := syntax.ID(i)
		if own := infer.FixtureName(f, node); own == name || own != "" && taken && f.ScopeOf(node).Own(name) != nil {
			return ByCode(schema.ByFixture, f.At(node))
		}
		callee := strings.ToLower(python.CalleeName(f.Tree, node))
		gives := strings.Contains(callee, "parametrize") || strings.Contains(callee, "fixture") && callee != "usefixtures" && callee != "getfixturevalue"
		if quoted && gives && slices.Contains(strings.FieldsFunc(f.Text(node), isNoWord), name) {
			return ByCode(schema.ByFixture, f.At(node))
		}
	}
	return Supplier{}
}

func isNoWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// madeFixtures finds where a file makes fixtures or parameters whose names it need not spell: in a hook, or by a call
// at its top level to a plugin, such as a factory's `register`.
func (e Finder) madeFixtures(f *world.File, name string, packages []string) Supplier {
	if f.File == nil {
		return Supplier{}
	}
	for _, word := range []string{"pytest_pycollect_makeitem", "register_fixture", "FixtureDef(", "pluginmanager.register", "import_plugin", "fixturenames.remove", ".funcargs["} {
		if f.Mentions(word) {
			return ByCode(schema.ByPytestHook, f.Mention(word))
		}
	}
	if f.Module.Own("pytest_generate_tests") != nil {
		for _, at := range e.World.GlobalDefinitions(f, "pytest_generate_tests", 0) {
			// It may leave the work to another file.
			if len(at.File.Uses("parametrize").Calls) == 0 || infer.Fixtures(e).IsParametrized(at.File, nil, name) {
				return ByCode(schema.ByPytestHook, at)
			}
		}
	}
	for i := range f.Scan() {
		node := syntax.ID(i)
		callee := f.Kid(node, 0)
		if parent := f.Parent(node); f.Kind(parent) == syntax.Group && f.Kid(f.Parent(parent), 1) == parent && f.Kind(f.Parent(parent)) == syntax.ClassDef {
			if f.Kind(node) != syntax.Call {
				callee = node
			}
		} else if f.Kind(node) != syntax.Call || f.Kind(parent) != syntax.ExprStmt || f.ScopeAt(node) != f.Module {
			continue
		}
		fromPlugin := func(at world.Place) bool { return slices.Contains(packages[1:], world.TopOf(at.File.Name)) }
		if called := python.LastName(f.Tree, callee); called != "usefixtures" && strings.Contains(called, "fixture") || slices.ContainsFunc(e.Modules.Definitions(f, callee), fromPlugin) {
			return ByCode(schema.ByPytestHook, f.At(node))
		}
	}
	return Supplier{}
}
