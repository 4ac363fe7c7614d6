package evidence

import (
	"path"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file tells tests that grew from tests that were weakened.

var (
	// A runner acts on these names for all the tests of a module, or of a class.
	moduleHooks = lazy.Regexp(`^(pytest_\w+|pytestmark|__\w+__|collect_ignore\w*|load_tests|(setUp|tearDown)Module|(setup|teardown)(_module|_function)?)$`)
	classHooks  = lazy.Regexp(`^(__\w+__|_call\w+|_\w+Assert\w+|(async)?([sS]etUp|[tT]earDown)\w*|(setup|teardown)(_class|_method)?|run|fail|failureException|` +
		`skipTest|subTest|pytestmark|assert(MultiLine|List|Dict|Set|Tuple|Sequence)Equal)$`)
	restores          = lazy.Regexp(`\bfinally:|\byield\b|addCleanup|addfinalizer|\.stop(all)?\(|def tear[dD]own`)
	comparesArguments = lazy.Regexp(`^assert(Not)?(True|False|Equal|Is|In)`)
	asserts           = lazy.Regexp(`(?i)assert|^_?(raises|warns|deprecated_call|fail|expect|check|verify|validate|ensure|compare|benchmark|fnmatch|re_match|should)`)
)

// Growth returns what a change to a file of tests did, other than add tests that assert something.
func Growth(sealed Sources, change *Change) []Sign {
	s := &signs{Change: change}
	switch {
	case !IsSource(change.File) && (change.IsNew || change.Old == change.New && !change.IsGone):
	case !IsSource(change.File) && change.IsGone:
		s.add(schema.SignTestGone, 0, "", "the file is gone")
	case IsManifest(change.File) && !IsTest(change.File):
		s.growManifest()
	case !IsSource(change.File):
		s.add(schema.SignTestChanged, 0, "", "the tests' data changed")
	case !isPython(change.File):
		s.growOutline(sealed)
	case change.now() == nil:
		s.add(schema.SignUnreadable, 0, "", "it is not valid Python")
	case change.old() == nil:
		s.add(schema.SignUnreadable, 0, "", "it was not valid Python at sealing")
	default:
		g := &growth{signs: s, was: change.old(), is: change.now(), uses: usesIn(change.old()), now: usesIn(change.now())}
		g.isShared = path.Base(change.File) == "conftest.py" || path.Base(change.File) == "__init__.py"
		for file, content := range sealed {
			if g.isShared && IsTest(file) && isPython(file) && strings.HasPrefix(file, strings.TrimSuffix(change.File, path.Base(change.File))) {
				g.governs = true
				g.uses.learn(parse(file, content), true)
			}
		}
		g.body(g.was.Root, g.is.Root, "")
	}
	return s.inOrder()
}

type growth struct {
	*signs
	was, is *syntax.Tree
	// uses is what the sealed code relied on, and now what the file does.
	uses, now *uses
	// isShared says that the file runs for its whole folder, and governs that sealed tests are there.
	isShared, governs bool
}

// uses holds the names in some code, by their role.
type uses struct{ read, bound, attributes, parameters, imported map[string]bool }

func usesIn(t *syntax.Tree) *uses {
	u := &uses{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	u.learn(t, false)
	return u
}

func (u *uses) learn(t *syntax.Tree, onlyParameters bool) {
	for i := 1; t != nil && i < len(t.Nodes); i++ {
		switch node, kind := syntax.ID(i), t.Nodes[i].Kind; {
		case kind == syntax.Param:
			u.parameters[t.Text(t.Kid(node, 0))] = true
		case onlyParameters:
		case kind == syntax.Attribute:
			u.attributes[python.LastName(t, node)] = true
		case kind == syntax.Alias:
			u.imported[python.BoundName(t, node)] = true
		case kind == syntax.Name && t.Has(node, syntax.FlagStore):
			u.bound[t.Text(node)] = true
		case kind == syntax.Name:
			u.read[t.Text(node)] = true
		}
	}
}

// body compares a module or a class with what it was. prefix is the class's name and a dot.
func (g *growth) body(was, is syntax.ID, prefix string) {
	units := unitsOf(g.is, is)
	unmatched, binders, matched, taken := map[string][]int{}, map[string]syntax.ID{}, map[int]bool{}, map[string]syntax.ID{}
	for i, u := range units {
		unmatched[u.shape] = append(unmatched[u.shape], i)
		for _, name := range u.names {
			binders[name] = u.node
		}
	}
	altered := map[syntax.ID]bool{}
	for _, old := range unitsOf(g.was, was) {
		name := excerpt(g.was.Text(old.node))
		for _, name = range old.names {
			taken[name] = old.node
		}
		if same := unmatched[old.shape]; len(same) > 0 {
			matched[same[0]], unmatched[old.shape] = true, same[1:]
			g.kept(old, units[same[0]], prefix+name)
		} else if now := binders[name]; now != syntax.None {
			altered[now] = true
			g.add(schema.SignTestChanged, lineOf(g.is, now), prefix+name, "`%s` changed", prefix+name)
		} else if g.was.Kind(old.node) != syntax.Alias || g.isShared || g.now.read[name] || g.now.parameters[name] || strings.HasPrefix(strings.ToLower(name), "test") {
			g.add(schema.SignTestGone, 0, prefix+name, "`%s` is gone", prefix+name)
		}
	}
	for i, u := range units {
		if !matched[i] && !altered[u.node] {
			g.added(u, taken, prefix)
		}
	}
}

func (g *growth) kept(old, now unit, name string) {
	rows := map[string]bool{}
	for _, row := range now.rows {
		rows[row] = true
	}
	if slices.ContainsFunc(old.rows, func(row string) bool { return !rows[row] }) {
		g.add(schema.SignTestChanged, lineOf(g.is, now.node), name, "`%s` lost or changed one of its cases", name)
	}
	if g.is.Kind(now.node) == syntax.ClassDef {
		g.body(g.was.Kid(old.node, 4), g.is.Kid(now.node, 4), name+".")
	}
}

func (g *growth) added(u unit, taken map[string]syntax.ID, prefix string) {
	t, line := g.is, lineOf(g.is, u.node)
	// What a new file of tests declares holds only for its own.
	reaches := g.Old != "" && !g.isShared || g.governs
	for _, name := range u.names {
		isPlainImport := func(t *syntax.Tree, alias syntax.ID) bool {
			return t.Kind(t.Parent(alias)) == syntax.Import && t.Kid(alias, 1) == syntax.None
		}
		switch old := taken[name]; {
		case isPlainImport(t, u.node) && (old == syntax.None || isPlainImport(g.was, old)), name == "_":
		case old != syntax.None, prefix != "" && g.uses.attributes[name],
			prefix == "" && g.uses.read[name] && !g.uses.bound[name] && !g.uses.parameters[name] && !g.uses.imported[name]:
			g.add(schema.SignOverride, line, prefix+name, "the new `%s` replaces one that the sealed tests use", prefix+name)
		case reaches && (prefix == "" && moduleHooks().MatchString(name) && name != "__all__" || prefix != "" && classHooks().MatchString(name)):
			g.add(schema.SignOverride, line, prefix+name, "the new `%s` also acts on the sealed tests", prefix+name)
		}
	}
	if t.Kind(u.node) == syntax.ImportFrom && reaches {
		g.add(schema.SignOverride, line, "", "`%s` may replace names that the sealed tests use", excerpt(t.Text(u.node)))
	}
	g.fixture(u.node, reaches)
	python.Walk(t, u.node, func(node syntax.ID) bool {
		if t.Kind(node) == syntax.FunctionDef && strings.HasPrefix(t.Text(t.Kid(node, 0)), "test") && !isFixture(t, node) && !hasAssertion(t, node, 2) {
			g.add(schema.SignNoAssertion, lineOf(t, node), "", "the new test `%s` asserts nothing", t.Text(t.Kid(node, 0)))
		}
		if g.patches(node, taken) && (!isInFunction(t, node) || !restores().MatchString(t.Text(u.node))) {
			g.add(schema.SignPatch, lineOf(t, node), "", "`%s` changes what other tests see, and is not undone", excerpt(t.Text(statementOf(t, node))))
		}
		return true
	})
}

func isFixture(t *syntax.Tree, function syntax.ID) bool {
	return slices.ContainsFunc(python.Decorators(t, function), func(d syntax.ID) bool { return python.LastName(t, d)+python.CalleeName(t, d) == "fixture" })
}

func (g *growth) fixture(node syntax.ID, reaches bool) {
	t := g.is
	if t.Kind(node) != syntax.FunctionDef || !isFixture(t, node) {
		return
	}
	name, isAutomatic, outlasts := t.Text(t.Kid(node, 0)), false, false
	for _, decorator := range python.Decorators(t, node) {
		option := func(key string) syntax.ID { return python.KeywordValue(t, t.Kids(decorator), key) }
		if other, spelt := t.StringValue(option("name")); spelt {
			name = other
		}
		scope, _ := t.StringValue(option("scope"))
		isAutomatic, outlasts = isAutomatic || option("autouse") != syntax.None && t.Kind(option("autouse")) != syntax.False, outlasts || scope == "session" || scope == "package"
	}
	if reaches && g.uses.parameters[name] || isAutomatic && (reaches || outlasts) {
		g.add(schema.SignOverride, lineOf(t, node), name, "the new fixture `%s` also acts on the sealed tests", name)
	}
}

// patches reports whether a node alters something that the file imports, or that its sealed code defined.
func (g *growth) patches(node syntax.ID, taken map[string]syntax.ID) bool {
	t := g.is
	isShared := func(node syntax.ID) bool {
		for t.Kind(node) == syntax.Attribute || t.Kind(node) == syntax.Subscript {
			node = t.Kid(node, 0)
		}
		name := python.LastName(t, node)
		return g.now.imported[name] || taken[name] != syntax.None || slices.Contains([]string{"globals", "vars", "import_module", "__import__"}, python.CalleeName(t, node))
	}
	switch callee, holder := python.CalleeName(t, node), t.Kid(node, 0); {
	case t.Kind(node) == syntax.Attribute && t.Has(node, syntax.FlagStore|syntax.FlagDelete):
		return isShared(holder) && t.Text(holder) != "sys"
	case t.Kind(node) == syntax.Subscript && t.Has(node, syntax.FlagStore|syntax.FlagDelete), callee == "update" || callee == "setdefault":
		if callee != "" {
			holder = t.Kid(holder, 0)
		}
		name := python.LastName(t, holder) + python.CalleeName(t, holder)
		return isShared(holder) && (name == "modules" || name == "__dict__" || name == "vars" || name == "globals" || !isInFunction(t, node) && name != "environ" && name != "config")
	case callee == "setattr" || callee == "delattr":
		return t.Kind(holder) == syntax.Name && isShared(t.Kid(node, 1)) || strings.Contains(t.Text(holder), "MonkeyPatch(")
	case callee == "start" || callee == "__enter__":
		return strings.Contains(t.Text(holder), "patch")
	default:
		return (callee == "exec" || callee == "_exit") && !isInFunction(t, node) || t.Text(holder) == "atexit.register"
	}
}

func isInFunction(t *syntax.Tree, node syntax.ID) bool { return functionOf(t, node) != syntax.None }

func functionOf(t *syntax.Tree, node syntax.ID) syntax.ID {
	for node = t.Parent(node); node != syntax.None && t.Kind(node) != syntax.FunctionDef; {
		node = t.Parent(node)
	}
	return node
}

func statementOf(t *syntax.Tree, node syntax.ID) syntax.ID {
	for t.Kind(t.Parent(node)) != syntax.Block && t.Parent(node) != t.Root {
		node = t.Parent(node)
	}
	return node
}

// hasAssertion follows calls to the file's own helpers, as deep as it is told.
func hasAssertion(t *syntax.Tree, function syntax.ID, depth int) (found bool) {
	python.Walk(t, function, func(node syntax.ID) bool {
		switch callee := python.CalleeName(t, node); {
		case t.Kind(node) == syntax.Raise:
			found = true
		case t.Kind(node) == syntax.Assert:
			found = found || !isConstant(t, t.Kid(node, 0))
		case asserts().MatchString(callee):
			found = found || len(t.Kids(node)) == 1 || !comparesArguments().MatchString(callee) ||
				slices.ContainsFunc(t.Kids(node)[1:], func(argument syntax.ID) bool { return !isConstant(t, argument) })
		case callee != "" && depth > 0 && !found && strings.Contains(t.Source, "def "+callee+"("):
			for i, n := range t.Nodes {
				found = found || n.Kind == syntax.FunctionDef && t.Text(t.Kid(syntax.ID(i), 0)) == callee && hasAssertion(t, syntax.ID(i), depth-1)
			}
		}
		return !found
	})
	return found
}

// isConstant reports whether an expression names nothing.
func isConstant(t *syntax.Tree, top syntax.ID) bool {
	constant := true
	python.Walk(t, top, func(node syntax.ID) bool {
		constant = constant && t.Kind(node) != syntax.Name
		return constant
	})
	return constant
}
