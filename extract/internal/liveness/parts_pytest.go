package liveness

import (
	"path"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// collector finds the tests as pytest does, and what each runs.
type collector struct {
	*index
	g        *partGraph
	fixtures map[*definition]*fixtureSet
	// plugins holds the fixtures of the files that are neither tests nor a conftest.py, which any test may see.
	plugins *fixtureSet
	asked   map[*definition][]string
}

// fixtureSet is the fixtures of a file or class.
type fixtureSet struct {
	named map[string][]*definition
	// unasked holds those that are autouse, or whose names are computed.
	unasked []*definition
}

func (g *partGraph) addTests(x *index, sources []*source) {
	c := &collector{index: x, g: g, fixtures: map[*definition]*fixtureSet{}, asked: map[*definition][]string{}, plugins: &fixtureSet{named: map[string][]*definition{}}}
	for _, s := range sources {
		if s.File != nil && !s.isTestFile() && path.Base(s.file.Rel) != "conftest.py" && s.Mentions("fixture") {
			c.plugins.add(s.top.members)
		}
	}
	for _, s := range sources {
		name := path.Base(s.file.Rel)
		switch {
		case s.File == nil && s.isTestFile():
			g.use(c.newTest(s, ""), s.top.ID, schema.UseTest)
		case s.File != nil && (s.isTestFile() || strings.HasPrefix(name, "test")):
			// A tests.py that the product imports is part of it.
			c.collect(s, s.isCollected() || s.isTestFile() && !s.plugins.isImported)
		}
	}
}

func (c *collector) newTest(s *source, name string) int {
	id := len(c.all) + len(c.g.tests) + 1
	c.g.tests = append(c.g.tests, schema.TestCase{ID: id, File: s.file.Rel, NodeID: strings.TrimSuffix(s.file.Rel+"::"+name, "::")})
	return id
}

// collect lists a file's tests. In a file that is not named as pytest's are, it takes only unittest's classes.
func (c *collector) collect(s *source, isPytest bool) {
	before := len(c.g.tests)
	scopes := []*fixtureSet{c.fixturesOf(s.top), c.plugins}
	for _, conftest := range (infer.Fixtures{Evaluator: s.e}).Conftests(s.File) {
		if from := c.byFile[conftest]; from != nil {
			scopes = append(scopes, c.fixturesOf(from.top))
		}
	}
	// pytest fails when it is given a name that it does not collect, so a test that may not be there goes by its file.
	mayVanish := s.Mentions("allow_module_level") || s.Mentions("__test__") || slices.ContainsFunc(s.Kids(s.Root), s.skipsFile)
	for _, d := range s.visible() {
		binding := d.symbol.Bindings[len(d.symbol.Bindings)-1]
		isSure := !mayVanish && d.source == s && s.Parent(binding) == s.Root && !d.symbol.Deleted && !s.isRenamed(binding)
		switch value := d.source.e.Variables.Bound(d.source.File, binding); {
		case d.Kind == schema.DefinesClass && d.source.Kind(binding) == syntax.ClassDef:
			c.collectClass(s, d, d.source.ClassAt(binding), scopes, isSure)
		case d.Kind != schema.DefinesFunction && value.Class != nil && value.Kind == types.ClassObject && value.Class.Scope != nil && c.definitionAt(value.Class.Place) != nil:
			c.collectClass(s, d, value.Class, scopes, false)
		case !isPytest || infer.FixtureName(d.source.File, binding) != "":
		case c.naming.fits("functions", d.Name) && d.Kind == schema.DefinesFunction:
			c.link(s, nameIf(isSure, d.Name), scopes, d)
		case d.Kind == schema.DefinesVariable && (c.naming.fits("functions", d.Name) || c.naming.fits("classes", d.Name)):
			c.link(s, "", scopes, d)
		case c.naming.fits("functions", d.Name) && value.Kind == types.FunctionObject:
			c.link(s, "", scopes, d, c.behind(d)...)
		}
	}
	// Its tests may be made as it loads.
	if len(c.g.tests) == before && isPytest && s.isCollected() {
		c.link(s, "", scopes, s.top, s.top.members...)
	}
}

func nameIf(isSure bool, name string) string {
	if isSure {
		return name
	}
	return ""
}

// skipsFile reports whether a statement may skip the whole file.
func (s *source) skipsFile(statement syntax.ID) bool {
	return !world.IsDefinition(s.At(statement)) && (strings.Contains(s.Text(statement), "importorskip") || strings.Contains(s.Text(statement), "SkipTest"))
}

func (s *source) isRenamed(definition syntax.ID) bool {
	return slices.ContainsFunc(python.Decorators(s.Tree, definition), func(decorator syntax.ID) bool {
		return s.RenamingDecorators.matches(python.CalleeName(s.Tree, decorator) + python.LastName(s.Tree, decorator))
	})
}

// visible returns a file's globals, with those that its star imports bring.
func (s *source) visible() (globals []*definition) {
	files := []*source{s}
	for i := 0; i < len(files); i++ {
		for _, d := range files[i].top.members {
			if d.symbol != nil && (i == 0 || isPublic(d.Name)) {
				globals = append(globals, d)
			}
		}
		for _, star := range files[i].Module.Stars {
			for _, module := range s.world.Sources(files[i].File, star) {
				if from := s.byFile[module.File()]; from != nil && !slices.Contains(files, from) {
					files = append(files, from)
				}
			}
		}
	}
	return globals
}

// behind returns the definitions that an import leads to.
func (x *index) behind(d *definition) (found []*definition) {
	for _, place := range x.world.BindingsOf(d.source.File, d.symbol, 0) {
		if each := x.definitionAt(place); each != nil && each != d {
			found = append(found, each)
		}
	}
	return found
}

func (c *collector) collectClass(s *source, d *definition, class *world.Class, scopes []*fixtureSet, isSure bool) {
	order := s.e.Classes.Order(class)
	isCase := slices.ContainsFunc(order, func(base *world.Class) bool { return base.Name == "TestCase" && base.File.Origin != schema.InProject })
	if !isCase && !c.naming.fits("classes", d.Name) && !world.HasGap(order) {
		return
	}
	holders, hasOthers := []*definition{d}, false
	for _, base := range order {
		switch holder := c.definitionAt(base.Place); {
		case base.IsGap():
			// It may be no test class, or bring tests of its own.
			isSure, hasOthers = false, hasOthers || strings.Contains(d.Name, "Test")
		case holder != nil:
			holders, scopes = append(holders, holder), append(slices.Clip(scopes), c.fixturesOf(holder))
			isSure = isSure && (isCase || base.Own()["__init__"] == nil && base.Own()["__new__"] == nil) && !base.File.Mentions("__test__") &&
				!strings.Contains(base.File.Text(base.Node), "abstractmethod")
		}
	}
	if metaclass := s.e.Classes.Metaclass(class); metaclass != nil && metaclass.File.Origin != schema.InStdlib {
		isSure, hasOthers = false, true
	}
	met := map[string]bool{}
	for _, base := range order {
		if base.Scope == nil || base.File.Origin == schema.InStdlib || base.IsGap() {
			continue
		}
		for _, symbol := range base.Scope.Symbols {
			name, method := symbol.Name, c.bySymbol[symbol]
			if met[name] || len(symbol.Bindings) == 0 {
				continue
			}
			met[name] = true
			isNamed := c.naming.fits("functions", name)
			if isCase || world.HasGap(order) {
				isNamed = strings.HasPrefix(name, "test")
			}
			switch binding := symbol.Bindings[len(symbol.Bindings)-1]; {
			case !isNamed && !c.naming.fits("classes", name) && name != "runTest", infer.FixtureName(base.File, binding) != "":
			case method == nil || !isNamed || base.File.Kind(binding) != syntax.FunctionDef:
				hasOthers = true // a nested class, an assigned test, or one from outside
			default:
				isPlain := base.File.Parent(base.File.Parent(binding)) == base.Node && !method.source.isRenamed(binding)
				c.link(s, nameIf(isSure && isPlain, d.Name+"::"+name), scopes, method, holders...)
			}
		}
	}
	if hasOthers {
		c.link(s, "", scopes, d, holders...)
	}
}

// link adds a test that runs some definitions, and the fixtures that they ask for.
func (c *collector) link(s *source, name string, scopes []*fixtureSet, test *definition, around ...*definition) {
	id, met, names := c.newTest(s, name), map[*definition]bool{}, map[string]bool{}
	queue := append([]*definition{test}, around...)
	if marks := c.bySymbol[s.Module.Own("pytestmark")]; marks != nil {
		queue = append(queue, marks)
	}
	own := len(queue)
	for _, scope := range scopes {
		queue = append(queue, scope.unasked...)
	}
	for i := 0; i < len(queue); i++ {
		d, how := queue[i], schema.UseTest
		if met[d] {
			continue
		}
		if met[d] = true; i >= own {
			how = schema.UseFixture
		}
		c.g.use(id, d.ID, how)
		for _, asked := range c.requests(d) {
			if names[asked] {
				continue
			}
			names[asked] = true
			c.g.mentions = append(c.g.mentions, schema.Mention{Name: asked, PartID: id, How: schema.MentionFixture})
			for _, scope := range scopes {
				queue = append(queue, scope.named[asked]...)
			}
		}
	}
}

// anyFixture is asked for by a computed name.
const anyFixture = "*"

// requests returns the names by which a definition may ask for a fixture: its parameters, and its strings,
// as in usefixtures, getfixturevalue and lazy fixtures.
func (c *collector) requests(d *definition) []string {
	names, known := c.asked[d]
	if known || d.symbol == nil {
		return names
	}
	s := d.source
	for _, binding := range d.symbol.Bindings {
		if s.Kind(binding) == syntax.Name {
			binding = s.Parent(binding)
		}
		python.Walk(s.Tree, binding, func(node syntax.ID) bool {
			switch text, _ := s.StringValue(node); {
			case s.Kind(node) == syntax.Param:
				names = append(names, s.Text(s.Kid(node, 0)))
			case text != "" && isWord(text):
				names = append(names, text)
			case python.CalleeName(s.Tree, node) == "getfixturevalue" && s.Kind(s.Kid(node, 1)) != syntax.Str:
				names = append(names, anyFixture)
			}
			// A class's methods ask for themselves.
			return node == binding || s.Kind(node) != syntax.FunctionDef || s.ScopeAt(node) != s.ScopeOf(binding) || d.Kind != schema.DefinesClass
		})
	}
	c.asked[d] = names
	return names
}

func (c *collector) fixturesOf(owner *definition) *fixtureSet {
	if c.fixtures[owner] == nil {
		c.fixtures[owner] = &fixtureSet{named: map[string][]*definition{}}
		if owner.OwnerID == 0 {
			c.fixtures[owner].add(owner.source.visible())
		} else {
			c.fixtures[owner].add(owner.members)
		}
	}
	return c.fixtures[owner]
}

// add takes any global for a fixture of its name, as a decorator of the project's own or a factory can make it one.
func (set *fixtureSet) add(members []*definition) {
	for _, d := range members {
		if d.symbol == nil || d.Kind == schema.DefinesClass {
			continue
		}
		ways := append([]*definition{d}, d.source.behind(d)...)
		for _, each := range ways {
			s := each.source
			for _, binding := range each.symbol.Bindings {
				marks := python.Decorators(s.Tree, binding)
				if s.Kind(binding) == syntax.Name {
					marks = []syntax.ID{python.AssignedValue(s.Tree, binding)}
				}
				if len(marks) == 0 || isTest(each) && infer.FixtureName(s.File, binding) == "" {
					continue
				}
				name := infer.FixtureName(s.File, binding)
				for _, key := range []string{d.Name, name, anyFixture} {
					set.named[key] = append(set.named[key], ways...)
				}
				if strings.Contains(name, "*") || slices.ContainsFunc(marks, s.isAutouse) {
					set.unasked = append(set.unasked, ways...)
				}
			}
		}
	}
}

func (s *source) isAutouse(decorator syntax.ID) (found bool) {
	python.Walk(s.Tree, decorator, func(node syntax.ID) bool {
		found = found || s.Kind(node) == syntax.Keyword && s.Text(s.Kid(node, 0)) == "autouse" && s.Kind(s.Kid(node, 1)) != syntax.False
		return !found
	})
	return found
}
