package fix

import (
	"slices"
	"unicode/utf8"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/span"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// await awaits each coroutine that takes part in the failed operation.
func (x fixer) await(w *world.World, f *world.File) (changes []change) {
	var done []syntax.ID
	e := infer.New(w)
	for _, node := range x.operands() {
		if value := e.Value(f, node); !value.Some(infer.IsCoroutine) {
			continue
		}
		if node = x.origin(f, node); !x.mayAwait(node) {
			return nil
		} else if !slices.Contains(done, node) {
			changes, done = append(changes, x.awaited(node)...), append(done, node)
		}
	}
	return changes
}

// operands returns the expressions at the finding that could be coroutines.
func (x fixer) operands() []syntax.ID {
	f, node := x.File, x.node
	if f.Kind(node) == syntax.Ident {
		if node = f.Parent(node); x.mark.Kind != "missing_await" {
			return []syntax.ID{f.Kid(node, 0)}
		}
	}
	if x.mark.Kind == "missing_await" {
		return []syntax.ID{x.enclosing(f.Parent(node), syntax.Call)}
	}
	switch parent := f.Parent(node); f.Kind(parent) {
	case syntax.BinOp, syntax.AugAssign, syntax.Subscript:
		if f.Kid(parent, 0) == node {
			return f.Kids(parent)
		}
	case syntax.Compare:
		return []syntax.ID{node, f.Kid(f.Kid(parent, 1), 0)}
	case syntax.Comparison:
		links := f.Kids(f.Parent(parent))
		if next := slices.Index(links, parent) + 1; next < len(links) {
			return []syntax.ID{node, f.Kid(links[next], 0)}
		}
	default:
	}
	return []syntax.ID{node}
}

// origin returns the call that a local variable got its coroutine from, or else the expression itself. A coroutine
// can be awaited only once, and the variable may be read many times.
func (x fixer) origin(f *world.File, node syntax.ID) syntax.ID {
	frame := f.ScopeAt(node).Frame()
	if f.Kind(node) != syntax.Name || f.Kind(frame.Node) != syntax.FunctionDef {
		return node
	}
	name := f.Spelling(node)
	symbol := f.ScopeAt(node).Lookup(name)
	isAwaited := func(use syntax.ID) bool { return f.Kind(f.Parent(use)) == syntax.Await }
	if symbol == nil || symbol.Scope != frame || slices.ContainsFunc(f.FunctionAt(frame.Node).Uses(name), isAwaited) {
		return node
	}
	var values []syntax.ID
	for _, binding := range symbol.Bindings {
		if f.Kind(f.Parent(binding)) != syntax.AugAssign {
			values = append(values, python.AssignedValue(f.Tree, binding))
		}
	}
	if len(values) == 1 && f.Kind(values[0]) == syntax.Call {
		return values[0]
	}
	return node
}

// mayAwait leaves generator expressions alone: `await` would make them async, which their consumers are not.
func (x fixer) mayAwait(node syntax.ID) bool {
	f := x.File
	scope := f.ScopeAt(node)
	for scope.Kind == python.ComprehensionScope && f.Kind(scope.Node) != syntax.GeneratorExp {
		scope = scope.Parent
	}
	return f.Kind(scope.Node) == syntax.FunctionDef && f.Has(scope.Node, syntax.FlagAsync) && !f.Has(node, syntax.FlagStore)
}

func (x fixer) awaited(node syntax.ID) []change {
	f, parent := x.File, x.File.Parent(node)
	kind := f.Kind(parent)
	isHead := (kind == syntax.Attribute || kind == syntax.Subscript || kind == syntax.Call || kind == syntax.Await) && f.Kid(parent, 0) == node
	if isHead && !f.Has(node, syntax.FlagParenthesized) {
		return x.surround(node, "(await ", ")")
	}
	if before, _ := utf8.DecodeLastRuneInString(x.Text[:x.start(node)]); span.IsInWord(before) {
		return x.surround(node, " await ", "")
	}
	return x.surround(node, "await ", "")
}
