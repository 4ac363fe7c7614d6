package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// literals looks at literals that must match a definition.
func (o *observer) literals() {
	f, namespaces := o.file, namespaces{}
	for i := range f.Scan() {
		node := syntax.ID(i)
		switch kind := f.Kind(node); {
		case kind != syntax.Attribute && kind != syntax.Call && kind != syntax.Subscript && kind != syntax.BinOp, f.IsDamaged(node):
		case kind == syntax.Attribute:
			o.option(node, namespaces)
		case kind == syntax.Subscript:
			o.key(node)
		case f.Op(node) == syntax.OpMod:
			o.percentFormat(node)
		case kind == syntax.Call:
			o.literalCall(node)
		}
	}
}

func (o *observer) literalCall(call syntax.ID) {
	f := o.file
	switch name := python.CalleeName(f.Tree, call); name {
	case "format":
		o.braceFormat(call)
	case "getattr":
		attribute, spelt := f.StringValue(f.Kid(call, 2))
		if fn := o.e.Value(f, f.Kid(call, 0)).Func; spelt && len(f.Kids(call)) == 3 && fn != nil && fn.Qualname() == "builtins.getattr" {
			o.quotedAttribute(call, f.Kid(call, 2), f.Kid(call, 1), attribute)
		}
	case "debug", "info", "log", "warning", "warn", "error", "exception", "critical", "fatal":
		o.logFormat(call, name)
	}
}

// quotedAttribute looks up an attribute that a call reads from an expression, and whose name stands in a string.
func (o *observer) quotedAttribute(call, quote, expression syntax.ID, name string) {
	receivers := o.e.Members.Receivers(o.e.Value(o.file, expression))
	if !slices.ContainsFunc(receivers, isObject) || slices.ContainsFunc(receivers, func(t *types.Type) bool { return !t.IsKnown() || supply.With(o.e).Has(t, name) }) {
		return
	}
	o.fail(schema.MissAttribute, quote, name, func(q *inquiry) {
		q.IsCall = python.IsCallee(o.file.Tree, call)
		q.lookIntoMember(receivers, expression, name)
		q.findGuards(call, expression, name)
	})
}

// constant returns the expression behind a variable that is assigned just once, or else the expression itself.
func (o *observer) constant(node syntax.ID) world.Place {
	if places := o.e.Modules.Definitions(o.file, node); len(places) == 1 && !places[0].File.Stub {
		if at := places[0]; python.AssignedValue(at.File.Tree, at.Node) != syntax.None {
			return at.File.At(python.AssignedValue(at.File.Tree, at.Node))
		}
	}
	return o.file.At(node)
}

// supersede drops what the main walk made of a name, when more is known of its receiver than the class.
func (o *observer) supersede(ident syntax.ID) {
	line, col := o.file.Position(o.file.Nodes[ident].Start)
	o.misses = slices.DeleteFunc(o.misses, func(m *Miss) bool { return m.Line == line && m.Col == col })
	o.references = slices.DeleteFunc(o.references, func(r Reference) bool { return r.Site == Site{o.rel, line, col} })
}

// findKeyTests looks, in the function around a use, for `"name" in x`, `x.get("name")` and the like.
func (q *inquiry) findKeyTests(use syntax.ID, name string) {
	f := q.file
	f.Walk(f.ScopeAt(use).Frame().Node, func(node syntax.ID) bool {
		if text, _ := f.StringValue(node); text == name && f.Kind(node) == syntax.Str {
			parent := f.Parent(node)
			op, callee := f.Op(f.Kid(parent, 1)), python.CalleeName(f.Tree, parent)
			if f.Kind(parent) == syntax.Compare && (op == syntax.OpIn || op == syntax.OpNotIn) || callee == "get" {
				q.guardAt(schema.GuardProbe, node)
			}
		}
		return true
	})
}

func (q *inquiry) guardAt(kind schema.GuardKind, node syntax.ID) {
	q.guards = append(q.guards, guard.Guard{Kind: kind, Line: q.file.At(node).Line()})
}
