package python

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// BecameStub compares two states of a function. It leaves out a method that was made abstract, whose subclasses do the work.
func BecameStub(before *syntax.Tree, old syntax.ID, t *syntax.Tree, now syntax.ID) bool {
	return isStub(t, now) && !isStub(before, old) && !HasDecorator(t, now, "abstractmethod")
}

// isStub reports whether a function's body does nothing, or only returns a constant.
func isStub(t *syntax.Tree, function syntax.ID) bool {
	return !slices.ContainsFunc(t.Kids(t.Kid(function, 5)), func(statement syntax.ID) bool {
		value := t.Kid(statement, 0)
		switch t.Kind(statement) {
		case syntax.Pass:
			return false
		case syntax.ExprStmt, syntax.Return, syntax.Assert:
			return value != syntax.None && !isPlainConstant(t, value)
		case syntax.Raise:
			return !strings.HasPrefix(t.Text(value), "NotImplemented")
		default:
			return true
		}
	})
}

func isPlainConstant(t *syntax.Tree, value syntax.ID) bool {
	switch t.Kind(value) {
	case syntax.Str, syntax.Bytes, syntax.Int, syntax.Float, syntax.True, syntax.False, syntax.NoneLiteral, syntax.Ellipsis:
		return true
	case syntax.List, syntax.Tuple, syntax.Dict:
		return len(t.Kids(value)) == 0
	default:
		return false
	}
}
