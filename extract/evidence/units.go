package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// unit is a statement of a module or a class, or one name of an import.
type unit struct {
	node  syntax.ID
	shape string
	names []string
	// rows holds the cases of a parametrized test, to which more may be added.
	rows []string
}

func unitsOf(t *syntax.Tree, body syntax.ID) (units []unit) {
	for _, statement := range t.Kids(body) {
		switch kind := t.Kind(statement); {
		case kind == syntax.Pass, isDocstring(t, statement):
		case kind == syntax.Import, kind == syntax.ImportFrom && !t.Has(statement, syntax.FlagStar):
			for _, alias := range t.Kids(statement) {
				if t.Kind(alias) == syntax.Alias {
					from := ""
					if kind == syntax.ImportFrom {
						from = fmt.Sprint(t.Op(statement), t.Text(t.Kid(statement, 0)))
					}
					units = append(units, unit{node: alias, shape: from + " " + strings.Join(strings.Fields(t.Text(alias)), " "), names: boundBy(t, alias)})
				}
			}
		default:
			u := unit{node: statement, names: boundBy(t, statement)}
			u.shape = u.spell(t, statement)
			units = append(units, u)
		}
	}
	return units
}

func isDocstring(t *syntax.Tree, node syntax.ID) bool {
	return t.Kind(node) == syntax.ExprStmt && t.Kind(t.Kid(node, 0)) == syntax.Str
}

// spell gives a node's syntax without its layout, comments and quotes. It leaves out the body of the unit's own class, and its rows.
func (u *unit) spell(t *syntax.Tree, top syntax.ID) string {
	var text strings.Builder
	python.Walk(t, top, func(node syntax.ID) bool {
		kind, parent := t.Kind(node), t.Parent(node)
		if t.Kind(parent) == syntax.Keyword {
			parent = t.Parent(parent)
		}
		switch {
		case isDocstring(t, node), kind == syntax.Block && parent == u.node && t.Kind(parent) == syntax.ClassDef:
			return false
		case (kind == syntax.List || kind == syntax.Tuple) && parent == top && t.Kind(top) == syntax.Assign && len(u.names) == 1 &&
			strings.Contains(t.Source, "parametrize") && onlyParametrizes(t, u.names[0]):
			for _, row := range t.Kids(node) {
				u.rows = append(u.rows, u.spell(t, row))
			}
			return false
		case node != top && (kind == syntax.List || kind == syntax.Tuple) && python.CalleeName(t, parent) == "parametrize" && node != t.Kid(parent, 1):
			for _, row := range t.Kids(node) {
				u.rows = append(u.rows, t.Text(t.Kid(parent, 1))[1:2]+u.spell(t, row))
			}
			return false
		case kind == syntax.Str:
			value, _ := t.StringValue(node)
			fmt.Fprintf(&text, "%q", value)
		case kind == syntax.FString:
			fmt.Fprintf(&text, "%q", t.StringParts(node))
		case len(t.Kids(node)) == 0:
			text.WriteString(strings.ReplaceAll(t.Text(node), "'", `"`))
		}
		// The depth and the slot keep the tree's form.
		depth := 0
		for at := node; at != top; at = t.Parent(at) {
			depth++
		}
		slot := 0
		if kids := t.Kids(t.Parent(node)); node != top && t.Kind(t.Parent(node)) != syntax.Block && len(kids) <= 6 {
			slot = slices.Index(kids, node)
		}
		fmt.Fprint(&text, " ", kind, t.Op(node), t.Has(node, syntax.FlagAsync), depth, slot, ";")
		return true
	})
	return text.String()
}

// onlyParametrizes reports whether a name is read, and only to give tests their cases.
func onlyParametrizes(t *syntax.Tree, name string) (does bool) {
	for i, n := range t.Nodes {
		if node := syntax.ID(i); n.Kind == syntax.Name && !t.Has(node, syntax.FlagStore) && t.Text(node) == name {
			if does = python.CalleeName(t, n.Parent) == "parametrize" && node != t.Kid(n.Parent, 1); !does {
				return false
			}
		}
	}
	return does
}

// boundBy returns the names that a statement binds or deletes in its own scope.
func boundBy(t *syntax.Tree, statement syntax.ID) (names []string) {
	python.Walk(t, statement, func(node syntax.ID) bool {
		switch kind := t.Kind(node); {
		case kind == syntax.FunctionDef, kind == syntax.ClassDef:
			names = append(names, t.Text(t.Kid(node, 0)))
			return false
		case kind == syntax.Alias:
			names = append(names, python.BoundName(t, node))
		case kind == syntax.Name && t.Has(node, syntax.FlagStore|syntax.FlagDelete):
			names = append(names, t.Text(node))
		}
		return t.Kind(node) != syntax.CompFor
	})
	return names
}
