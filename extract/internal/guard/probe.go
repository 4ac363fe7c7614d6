package guard

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// probes reports whether a test asks for the name itself, or for the parameters of what it names.
func (g *finder) probes(f *world.File, test syntax.ID) bool {
	return anyIn(f, test, func(node syntax.ID) bool {
		switch callee := python.CalleeName(f.Tree, node); {
		case asksForAttribute(f, node):
			name, _ := f.StringValue(f.Kid(node, 2))
			return name == g.Name
		case callee == "signature" || callee == "getfullargspec" || callee == "getargspec":
			return g.isCallee(f, f.Kid(node, 1))
		case python.LastName(f.Tree, node) == "__code__":
			return g.isCallee(f, f.Kid(node, 0))
		case f.Kind(node) == syntax.Compare:
			name, _ := f.StringValue(f.Kid(node, 0))
			namespace := f.Kid(f.Kid(node, 1), 0)
			// A module that may be run again asks for one of its names, and then counts on the others.
			rerun := name != "" && g.File.Kind(g.Node) == syntax.Name && f.Module.Own(name) != nil && f.Module.Own(g.Name) != nil
			return (name == g.Name || rerun) && slices.Contains([]string{"dir", "vars", "globals", "locals", "__dict__", "modules", "__builtins__", "builtin_module_names"},
				python.CalleeName(f.Tree, namespace)+python.LastName(f.Tree, namespace))
		default:
			return false
		}
	})
}

// fillsIn reports whether a statement may give the name to what lacks it.
func (g *finder) fillsIn(statement syntax.ID) bool {
	f := g.File
	return anyIn(f, statement, func(node syntax.ID) bool {
		return python.CalleeName(f.Tree, node) == "setattr" || f.Has(node, syntax.FlagStore) && python.LastName(f.Tree, node) == g.Name
	})
}

func (g *finder) isCallee(f *world.File, node syntax.ID) bool {
	if python.LastName(f.Tree, node) == "__init__" && g.Name != "__init__" {
		node = f.Kid(node, 0)
	}
	return g.File.Kind(g.Node) == syntax.Call && python.LastName(f.Tree, node) == g.Name
}

// probesReceiver reports whether a test picks out another kind of receiver than the one that is known.
func (g *finder) probesReceiver(test syntax.ID, holds bool) bool {
	f := g.File
	return g.Receiver != syntax.None && anyIn(f, test, func(node syntax.ID) bool {
		if python.CalleeName(f.Tree, node) == "isinstance" {
			// Asking what one of a module's members is tells its versions apart.
			return f.Text(f.Kid(f.Kid(node, 1), 0)) == f.Text(g.Receiver) && g.e.Value(f, g.Receiver).Kind == types.ModuleObject
		}
		return asksForAttribute(f, node) && f.Text(f.Kid(node, 1)) == f.Text(g.Receiver) && (!holds || !g.passes(node, test))
	})
}

// passes reports whether the known receiver is sure to pass a hasattr that a test requires, which then rules nothing out.
func (g *finder) passes(call, test syntax.ID) bool {
	f := g.File
	for node := call; node != test; node = f.Parent(node) {
		if f.Kind(f.Parent(node)) != syntax.BoolOp {
			return false
		}
	}
	name, _ := f.StringValue(f.Kid(call, 2))
	return types.JoinAll(g.e.Members.Receivers(g.e.Value(f, g.Receiver))).All(func(each *types.Type) bool { return g.e.Members.Has(each, name) })
}

func asksForAttribute(f *world.File, node syntax.ID) bool {
	callee := python.CalleeName(f.Tree, node)
	return callee == "hasattr" || callee == "getattr" && len(f.Kids(node)) > 3
}

func anyIn(f *world.File, root syntax.ID, matches func(syntax.ID) bool) (found bool) {
	f.Walk(root, func(node syntax.ID) bool {
		found = found || matches(node)
		return !found
	})
	return found
}

// imports looks for `import a.b` in a file that reads `a.b`.
func (g *finder) imports() {
	f := g.File
	if f.Kind(g.Node) != syntax.Attribute {
		return
	}
	for _, alias := range *cellsOf(f).imports.Get(struct{}{}, func() *[]syntax.ID { return new(plainImports(f)) }) {
		if strings.HasPrefix(python.DottedName(f.Tree, f.Kid(alias, 0))+".", f.Text(g.Node)+".") {
			g.lookAt(alias)
			g.add(schema.GuardImported, "")
		}
	}
}

// plainImports returns the aliases of a file's `import` statements.
func plainImports(f *world.File) (aliases []syntax.ID) {
	for i := range f.Scan() {
		if alias := syntax.ID(i); f.Kind(alias) == syntax.Alias && f.Kind(f.Parent(alias)) == syntax.Import {
			aliases = append(aliases, alias)
		}
	}
	return aliases
}

var versionFlag = regexp.MustCompile(`(^|_)(OLD|NEW|LEGACY|MODERN)$|^_?IS_(OLD|NEW|LEGACY|MODERN)_|^_?IS_.*\d$|_V\d|_(GE|GT|GTE|LE|LT|LTE|UNDER)_?\d|\d_(PLUS|OR_)`)

// isVersionFlag reports whether a global is named like a flag for a library's version, as IS_QT5 and PYDANTIC_V2
// are, and is worked out at run time.
func isVersionFlag(binding world.Place, value syntax.ID) bool {
	f := binding.File
	literal := f.Kind(value) == syntax.True || f.Kind(value) == syntax.False
	conditional := f.Parent(f.Parent(binding.Node)) != f.Root
	return value != syntax.None && (!literal || conditional) && f.Kind(binding.Node) == syntax.Name && versionFlag.MatchString(f.Text(binding.Node))
}
