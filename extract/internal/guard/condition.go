package guard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// test records what it means that a condition has held, or failed.
func (g *finder) test(node syntax.ID, holds bool) {
	f := g.File
	for f.Kind(node) == syntax.UnaryOp && f.Op(node) == syntax.OpNot {
		node, holds = f.Kid(node, 0), !holds
	}
	if IsTypeChecking(f, node) {
		if holds {
			g.add(schema.GuardTypeChecking, "")
		}
		return
	}
	if kind := f.Kind(node); kind == syntax.True || kind == syntax.False || f.Text(node) == "0" {
		if holds != (kind == syntax.True) {
			g.add(schema.GuardNeverRuns, "")
		}
		return
	}
	if value, decided := g.onThisPython(f, node, 0); decided {
		if value != holds {
			g.add(schema.GuardOtherPython, "")
		}
		return
	}
	if text := f.Text(node); text == "str is bytes" || text == "bytes is str" || text == "str is not bytes" || text == "bytes is not str" {
		g.add(schema.GuardPythonVersion, "")
	}
	if (g.probes(f, node) || g.probesReceiver(node, holds)) && (!g.Changed || !asksForAttribute(f, node) || holds && f.Kind(g.Node) != syntax.Call) {
		g.add(schema.GuardProbe, "")
	}
	if asksForSort(f, node) {
		g.add(schema.GuardPredicate, "")
	}
	g.topics(f, node, 0)
}

// asksForSort reports whether a test has a function or a variable named like is_sparse.
func asksForSort(f *world.File, test syntax.ID) (found bool) {
	f.Walk(test, func(node syntax.ID) bool {
		name := python.CalleeName(f.Tree, node)
		if f.Kind(node) == syntax.Name {
			name = f.Text(node)
		} else if len(f.Kids(node)) < 2 {
			name = "" // a method such as path.is_file() asks about its own receiver
		}
		found = found || strings.HasPrefix(strings.TrimPrefix(name, "_"), "is_")
		return !found
	})
	return found
}

// IsTypeChecking reports whether an expression is true for type checkers alone.
func IsTypeChecking(f *world.File, node syntax.ID) bool {
	name := python.LastName(f.Tree, node)
	return name == "TYPE_CHECKING" || name == "MYPY"
}

// topics records what a test is about, going by the names in it and the values behind them.
func (g *finder) topics(f *world.File, test syntax.ID, hops int) {
	f.Walk(test, func(node syntax.ID) bool {
		name := python.LastName(f.Tree, node)
		if name == "" {
			return true
		}
		if topic := topicOf(f, node, name); topic != "" {
			g.add(topic, packageOf(f, node, topic))
			return false
		}
		if hops < mostHops {
			for _, place := range g.e.Modules.Definitions(f, node) {
				g.behind(place, hops+1)
			}
		}
		return true
	})
}

// packageOf returns the package in `package.__version__` or `package.version_info`, or "".
func packageOf(f *world.File, node syntax.ID, topic schema.GuardKind) string {
	if name := python.LastName(f.Tree, node); topic == schema.GuardLibraryVersion && (name == "__version__" || name == "version_info") {
		return python.LastName(f.Tree, f.Kid(node, 0))
	}
	return ""
}

func topicOf(f *world.File, node syntax.ID, name string) schema.GuardKind {
	owner, lower := python.LastName(f.Tree, f.Kid(node, 0)), strings.ToLower(name)
	hasAny := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
	}
	flag := strings.TrimPrefix(strings.TrimLeft(lower, "_"), "is_")
	switch {
	case owner == "sys" && hasAny("version"), hasAny("python_version"),
		strings.HasPrefix(flag, "py") && len(flag) > 2 && (flag[2] == '2' || flag[2] == '3'), flag == "python2", flag == "python3":
		return schema.GuardPythonVersion
	case hasAny("version"):
		return schema.GuardLibraryVersion
	case owner == "os" && name == "name", owner == "platform", hasAny("platform", "windows", "win32", "darwin", "pypy", "jython", "implementation", "uname"):
		return schema.GuardPlatform
	case hasAny("find_spec", "find_loader", "available", "installed", "import"), name == "hasattr", owner == "sys" && name == "modules",
		strings.HasPrefix(name, "HAS_"), strings.HasPrefix(name, "HAVE_"):
		return schema.GuardAvailability
	default:
		return ""
	}
}

// behind looks at how a variable in a test got its value.
func (g *finder) behind(binding world.Place, hops int) {
	f := binding.File
	if f.Origin == schema.InStdlib || f.Kind(binding.Node) == syntax.Param {
		return
	}
	value := python.AssignedValue(f.Tree, binding.Node)
	global := f.ScopeAt(binding.Node) == f.Module
	if symbol := f.ScopeAt(binding.Node).Lookup(f.Text(binding.Node)); symbol != nil && symbol.Scope == f.Module {
		global = true
	}
	if global && isVersionFlag(binding, value) {
		g.add(schema.GuardLibraryVersion, "")
	}
	if f.Kind(binding.Node) == syntax.FunctionDef {
		// A one-line predicate is as good as its expression.
		if returns := f.ScopeOf(binding.Node).Returns; len(returns) == 1 && len(python.Params(f.Tree, binding.Node)) == 0 {
			value = f.Kid(returns[0], 0)
		}
	}
	// A test that was saved in a variable narrows nothing, so it counts as a probe.
	saved := g.Receiver != syntax.None && f == g.File && strings.Contains(f.Text(value), "isinstance("+f.Text(g.Receiver)+",")
	if saved || value != syntax.None && g.probes(f, value) {
		g.add(schema.GuardProbe, "")
	}
	if kind := f.Kind(value); global || kind == syntax.Compare || kind == syntax.BoolOp || kind == syntax.UnaryOp {
		g.topics(f, value, hops)
	} else if python.LastName(f.Tree, value) == "parameters" && hops < mostHops {
		for _, signature := range g.e.Modules.Definitions(f, f.Kid(value, 0)) {
			g.behind(signature, hops+1)
		}
	}
	for node := f.Parent(binding.Node); global && node != syntax.None; node = f.Parent(node) {
		switch f.Kind(node) {
		case syntax.Try:
			g.add(schema.GuardAvailability, "")
		case syntax.If:
			g.topics(f, f.Kid(node, 0), hops)
		default:
		}
	}
}

// onThisPython evaluates a test that depends only on the version of Python.
func (g *finder) onThisPython(f *world.File, node syntax.ID, hops int) (value, decided bool) {
	switch f.Kind(node) {
	case syntax.UnaryOp:
		value, decided = g.onThisPython(f, f.Kid(node, 0), hops)
		return !value, decided && f.Op(node) == syntax.OpNot
	case syntax.Compare:
		return compareVersion(f, node, g.File.Runtime.Minor)
	case syntax.BoolOp:
		settles := f.Op(node) == syntax.OpOr
		decided = true
		for _, operand := range f.Kids(node) {
			each, known := g.onThisPython(f, operand, hops)
			if known && each == settles {
				return settles, true
			}
			decided = decided && known
		}
		return !settles, decided
	default:
		if places := g.e.Modules.Definitions(f, node); len(places) == 1 && hops < mostHops {
			return g.onThisPython(places[0].File, python.AssignedValue(places[0].File.Tree, places[0].Node), hops+1)
		}
		return false, false
	}
}

func compareVersion(f *world.File, test syntax.ID, minor int) (value, decided bool) {
	if len(f.Kids(test)) != 2 {
		return false, false
	}
	left, comparison := f.Kid(test, 0), f.Kid(test, 1)
	// A micro version of -1 is one that is not known.
	have := []int{3, minor, -1}
	if minor == 0 {
		have[1] = -1
	}
	if python.LastName(f.Tree, left) != "version_info" {
		part := f.Text(f.Kid(left, 1))
		if left = f.Kid(left, 0); python.LastName(f.Tree, left) != "version_info" {
			return false, false
		}
		switch part {
		case "0", "major", ":1":
			have = have[:1]
		case "1", "minor":
			have = have[1:2]
		case ":2", "0:2":
			have = have[:2]
		case ":3":
		default:
			return false, false
		}
	}
	if f.Kind(left) == syntax.Attribute && python.LastName(f.Tree, f.Kid(left, 0)) != "sys" || f.Kind(left) == syntax.Name && !f.Mentions("from sys import") {
		return false, false
	}
	order, decided := compareNumbers(f, have, f.Kid(comparison, 0))
	switch f.Op(comparison) {
	case syntax.OpLt:
		return order < 0, decided
	case syntax.OpLtEq:
		return order <= 0, decided
	case syntax.OpGt:
		return order > 0, decided
	case syntax.OpGtEq:
		return order >= 0, decided
	case syntax.OpEq:
		return order == 0, decided
	case syntax.OpNotEq:
		return order != 0, decided
	default:
		return false, false
	}
}

// compareNumbers orders a version against a number or a tuple of numbers.
func compareNumbers(f *world.File, have []int, literal syntax.ID) (order int, decided bool) {
	items := []syntax.ID{literal}
	if f.Kind(literal) == syntax.Tuple {
		items = f.Kids(literal)
	}
	for i, item := range items[:min(len(items), len(have))] {
		want, err := strconv.Atoi(f.Text(item))
		if err != nil || have[i] < 0 {
			return 0, false
		}
		if have[i] != want {
			return have[i] - want, true
		}
	}
	return len(have) - len(items), true
}
