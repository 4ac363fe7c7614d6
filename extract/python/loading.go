package python

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// IsMainGuard reports whether a node is the block under `if __name__ == "__main__"`.
func IsMainGuard(t *syntax.Tree, block syntax.ID) bool {
	test := conditionOf(t, block)
	comparison := t.Kid(test, 1)
	if t.Kind(test) != syntax.Compare || t.Op(comparison) != syntax.OpEq || t.Text(t.Kid(test, 0)) != "__name__" {
		return false
	}
	text, _ := t.StringValue(t.Kid(comparison, 0))
	return text == "__main__"
}

// IsForCheckers reports whether a node is the block under `if TYPE_CHECKING`.
func IsForCheckers(t *syntax.Tree, block syntax.ID) bool {
	return strings.HasSuffix(LastName(t, conditionOf(t, block)), "TYPE_CHECKING")
}

func conditionOf(t *syntax.Tree, block syntax.ID) syntax.ID {
	if statement := t.Parent(block); t.Kind(statement) == syntax.If && t.Kid(statement, 1) == block {
		return t.Kid(statement, 0)
	}
	return syntax.None
}

// RunsOnLoad reports whether importing a file may run a node.
func RunsOnLoad(t *syntax.Tree, node syntax.ID) bool {
	for ; node != syntax.None; node = t.Parent(node) {
		if IsDeferred(t, node) {
			return false
		}
	}
	return true
}

// IsDeferred reports whether a node is a body that importing its file does not run, although the statement around it runs.
func IsDeferred(t *syntax.Tree, node syntax.ID) bool {
	switch parent := t.Parent(node); t.Kind(parent) {
	case syntax.FunctionDef:
		return t.Kind(node) == syntax.Block
	case syntax.Lambda:
		return t.Kid(parent, 1) == node
	default:
		return IsMainGuard(t, node) || IsForCheckers(t, node)
	}
}

// SoleTarget returns the Name to which a statement gives a value, if that is all it assigns.
func SoleTarget(t *syntax.Tree, statement syntax.ID) syntax.ID {
	switch kind, target := t.Kind(statement), t.Kid(statement, 0); {
	case t.Kind(target) != syntax.Name:
	case kind == syntax.Assign && len(t.Kids(statement)) == 2, kind == syntax.TypeAlias, kind == syntax.AnnAssign && t.Kid(statement, 2) != syntax.None:
		return target
	}
	return syntax.None
}

// RootName returns the Name at the start of a chain of attributes, subscripts and calls, or None.
func RootName(t *syntax.Tree, node syntax.ID) syntax.ID {
	for kind := t.Kind(node); kind == syntax.Attribute || kind == syntax.Subscript || kind == syntax.Call; kind = t.Kind(node) {
		node = t.Kid(node, 0)
	}
	if t.Kind(node) != syntax.Name {
		return syntax.None
	}
	return node
}
