package tables

import (
	"math/big"
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// later returns a cell that is worked out when it is read, on whatever goroutine that is.
func (l lister) later(node syntax.ID, cell func(lister, syntax.ID) string) func() string {
	return func() string { return cell(lister{l.File, l.rel, l.world, infer.New(l.world)}, node) }
}

func (l lister) expression(node syntax.ID) schema.Expression {
	if node == syntax.None {
		return schema.Expression{}
	}
	return schema.Expression{
		ValueID: l.id(node), Value: l.constant(node), IsFormatted: l.isFormatted(node, world.LongestReexport), Text: l.Text(node),
		Class: l.later(node, lister.className), Target: l.later(node, lister.targetName),
	}
}

// className returns the one class of a value.
func (l lister) className(node syntax.ID) string {
	if _, class := literal(l.Tree, node); class != "" {
		return class
	}
	return oneClass(l.e.Members.Receivers(l.e.Value(l.File, node)), types.Instance)
}

// oneClass names the class that some values share, if they are all of the kinds.
func oneClass(values []*types.Type, kinds ...types.Kind) (name string) {
	for _, value := range values {
		if !slices.Contains(kinds, value.Kind) || value.Class == nil || name != "" && name != value.Class.Qualname {
			return ""
		}
		name = value.Class.Qualname
	}
	return name
}

// targetName returns the qualified name of what an expression names or calls.
func (l lister) targetName(node syntax.ID) string {
	if l.Kind(node) == syntax.Await {
		node = l.Kid(node, 0)
	}
	if l.Kind(node) == syntax.Call {
		node = l.Kid(node, 0)
	} else if kind := l.Kind(node); kind != syntax.Name && kind != syntax.Attribute {
		return ""
	}
	return l.calleeName(node)
}

var literalClasses = map[syntax.Kind]string{
	syntax.Str: "builtins.str", syntax.Bytes: "builtins.bytes", syntax.Int: "builtins.int", syntax.Float: "builtins.float",
	syntax.Imaginary: "builtins.complex", syntax.True: "builtins.bool", syntax.False: "builtins.bool", syntax.NoneLiteral: "types.NoneType",
}

func isNegativeNumber(t *syntax.Tree, node syntax.ID) bool {
	kind := t.Kind(t.Kid(node, 0))
	return t.Kind(node) == syntax.UnaryOp && t.Op(node) == syntax.OpMinus && syntax.Int <= kind && kind <= syntax.Imaginary
}

// literal returns the value and the class of a literal. For any other node the class is "".
func literal(t *syntax.Tree, node syntax.ID) (value, class string) {
	if isNegativeNumber(t, node) {
		value, class = literal(t, t.Kid(node, 0))
		return "-" + value, class
	}
	value, class = t.Text(node), literalClasses[t.Kind(node)]
	// Converting takes quadratic time.
	const longestConverted = 100
	if text, ok := t.StringValue(node); ok {
		value = text
	} else if t.Kind(node) == syntax.Int && len(value) <= longestConverted {
		if number, ok := new(big.Int).SetString(value, 0); ok {
			value = number.String()
		}
	}
	return value, class
}

// constant returns the value of a literal, or of a name that stands for one.
func (l lister) constant(node syntax.ID) *string {
	at := l.At(node)
	for range world.LongestReexport {
		if value, class := literal(at.File.Tree, at.Node); class != "" {
			return &value
		}
		places := l.e.Modules.Definitions(at.File, at.Node)
		if len(places) != 1 || places[0].File.Stub || places[0].File.Origin == schema.InStdlib || places[0].File.Kind(places[0].Node) != syntax.Name {
			break
		}
		at = places[0].File.At(python.AssignedValue(places[0].File.Tree, places[0].Node))
	}
	return nil
}

// isFormatted reports whether an expression builds a string from values that are not constant.
func (l lister) isFormatted(node syntax.ID, hops int) bool {
	varies := func(part syntax.ID) bool {
		if l.Kind(part) == syntax.Keyword {
			part = l.Kid(part, 1)
		}
		return l.constant(part) == nil
	}
	switch l.Kind(node) {
	case syntax.FString:
		return slices.ContainsFunc(l.Kids(node), varies)
	case syntax.Call:
		callee := l.Kid(node, 0)
		return l.Kind(callee) == syntax.Attribute && python.LastName(l.Tree, callee) == "format" && l.isText(l.Kid(callee, 0)) && slices.ContainsFunc(l.Kids(node)[1:], varies)
	case syntax.BinOp:
		if right := l.Kid(node, 1); l.Op(node) == syntax.OpMod && l.isText(l.Kid(node, 0)) {
			return l.Kind(right) == syntax.Tuple && slices.ContainsFunc(l.Kids(right), varies) || l.Kind(right) != syntax.Tuple && varies(right)
		}
		var parts []syntax.ID
		for ; l.Kind(node) == syntax.BinOp && l.Op(node) == syntax.OpAdd; node = l.Kid(node, 0) {
			parts = append(parts, l.Kid(node, 1))
		}
		parts = append(parts, node)
		return len(parts) > 1 && slices.ContainsFunc(parts, l.isText) && slices.ContainsFunc(parts, varies)
	case syntax.Name:
		return hops > 0 && l.holdsFormatted(node, hops-1)
	default:
		return false
	}
}

// holdsFormatted looks at the last few assignments of a variable that stand before a use.
func (l lister) holdsFormatted(name syntax.ID, hops int) bool {
	symbol := l.ScopeAt(name).Lookup(l.Spelling(name))
	if symbol == nil {
		return false
	}
	before, _ := slices.BinarySearchFunc(symbol.Bindings, l.Nodes[name].Start, func(binding syntax.ID, use uint32) int {
		return int(l.Nodes[l.Parent(binding)].End) - int(use) - 1
	})
	const few = 32
	for _, binding := range slices.Backward(symbol.Bindings[max(0, before-few):before]) {
		statement := l.Parent(binding)
		if l.Kind(statement) != syntax.AugAssign {
			return l.isFormatted(python.AssignedValue(l.Tree, binding), hops)
		}
		if l.Op(statement) == syntax.OpAdd && l.isFormatted(l.Kid(statement, 1), 0) {
			return true
		}
	}
	return false
}

func (l lister) isText(node syntax.ID) bool {
	kind := l.Kind(node)
	return kind == syntax.Str || kind == syntax.FString || l.constant(node) != nil && l.className(node) == literalClasses[syntax.Str]
}

func (l lister) literals() (rows []schema.Literal) {
	for _, node := range l.nodes(syntax.Str, syntax.Bytes, syntax.Int, syntax.Float, syntax.Imaginary, syntax.True, syntax.False, syntax.NoneLiteral) {
		if isNegativeNumber(l.Tree, l.Parent(node)) {
			node = l.Parent(node)
		}
		row := schema.Literal{Span: l.span(node, node), ID: l.id(node), Scope: l.scopeName(node)}
		row.Value, row.Class = literal(l.Tree, node)
		row.IsDocstring = l.Kind(node) == syntax.Str && l.Kind(l.Parent(node)) == syntax.ExprStmt
		rows = append(rows, row)
	}
	return rows
}

func (l lister) subscripts() (rows []schema.Subscript) {
	for _, node := range l.nodes(syntax.Subscript) {
		values := l.e.Members.Receivers(l.e.Value(l.File, l.Kid(node, 0)))
		if l.isInAnnotation(node) || slices.ContainsFunc(values, isType) {
			continue
		}
		rows = append(rows, schema.Subscript{
			Span: l.span(node, node), Scope: l.scopeName(node), Receiver: oneClass(values, types.Instance),
			IsRead: python.IsRead(l.Tree, node), Expression: l.expression(l.Kid(node, 1)),
		})
	}
	return rows
}

func isType(value *types.Type) bool {
	return value.Kind == types.ClassObject || value.Kind == types.Special || value.Kind == types.Form
}

func (l lister) isInAnnotation(node syntax.ID) bool {
	return l.within(node, func(outer, child syntax.ID) bool {
		kind := l.Kind(outer)
		return (kind == syntax.Param || kind == syntax.AnnAssign) && child == l.Kid(outer, 1) || kind == syntax.FunctionDef && child == l.Kid(outer, 4)
	}) != syntax.None
}
