package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/past"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// alteredCall looks at the call of a function that a change made async, or gave other parameters.
func (o *observer) alteredCall(call syntax.ID) {
	f := o.file
	expression := f.Kid(call, 0)
	name := python.LastName(f.Tree, expression)
	for _, change := range o.Past.Altered(name) {
		now := change.At.File.FunctionAt(change.At.Node)
		callee := o.e.Concrete(o.e.Value(f, expression))
		known := callee.Some(func(t *types.Type) bool { return t.Func == now })
		if !known && (!callee.Some(types.IsUnknown) || f.Kind(expression) != syntax.Attribute || now.Class == nil) || !isPlainlyDefined(now) {
			continue
		}
		bound := !known && !python.HasDecorator(now.File.Tree, now.Node, "staticmethod") || callee.Some(func(t *types.Type) bool { return t.Func == now && t.Inner != nil })
		arguments := infer.Arguments(f, call)
		fits := func(fn *world.Function) bool {
			if bound && len(fn.Params) > 0 && fn.Params[0].Kind != syntax.ParamVarArgs {
				return infer.Pair(fn.Params[1:], arguments, nil)
			}
			return infer.Pair(fn.Params, arguments, nil)
		}
		if change.What == schema.NewSignature && (fits(now) || !fits(change.Old)) || change.What == schema.MadeAsync && !o.isLeftUnawaited(call) {
			continue
		}
		o.fail(schema.MissBroken, python.NameNode(f.Tree, expression), name, func(q *inquiry) {
			q.describeChange(change)
			q.IsCall, q.Raises = true, "TypeError"
			q.findOtherCallees(call, change, arguments)
			if change.What == schema.MadeAsync && f.Kind(f.Parent(call)) != syntax.ExprStmt && f.Kind(f.Parent(call)) != syntax.Attribute && !isTested(f, call) && !isKept(f, call) {
				q.supply(supply.ByCode(schema.ByConsumer, f.At(f.Parent(call))))
			}
			q.supply(supply.With(q.e).Mock(f, expression, ""))
			q.findGuards(call, syntax.None, name)
		})
		return
	}
}

// isPlainlyDefined reports whether a function is called as its def says.
func isPlainlyDefined(fn *world.Function) bool {
	return !slices.ContainsFunc(python.Decorators(fn.File.Tree, fn.Node), func(decorator syntax.ID) bool {
		name := python.LastName(fn.File.Tree, decorator)
		return name != "staticmethod" && name != "classmethod" && name != "abstractmethod" && name != "override"
	})
}

// isLeftUnawaited reports whether a call is not awaited, and its line is as it was before its callee became async.
func (o *observer) isLeftUnawaited(call syntax.ID) bool {
	f := o.file
	parent := f.Parent(call)
	if f.Kind(parent) == syntax.Await {
		return false
	}
	if f.Kind(parent) == syntax.Assign && f.Kind(f.Kid(parent, 0)) == syntax.Name && strings.Contains(f.Text(f.ScopeAt(call).Frame().Node), "await "+f.Text(f.Kid(parent, 0))) {
		return false
	}
	start, end := int(f.Nodes[call].Start), int(f.Nodes[call].End)
	line, _, _ := strings.Cut(f.Source()[end:], "\n")
	return f.Kind(parent) == syntax.ExprStmt || o.Past.Had(f, strings.TrimSpace(f.Source()[strings.LastIndexByte(f.Source()[:start], '\n')+1:end]+line))
}

// isKept reports whether a value is assigned in a function that awaits nothing, and so is taken for a result.
func isKept(f *world.File, node syntax.ID) bool {
	kind, frame := f.Kind(f.Parent(node)), f.Text(f.ScopeAt(node).Frame().Node)
	return (kind == syntax.Assign || kind == syntax.AnnAssign) && !strings.Contains(frame, "await") && !strings.Contains(frame, "asyncio")
}

// findOtherCallees looks for something else that a call may reach, and that takes it as it is written.
func (q *inquiry) findOtherCallees(call syntax.ID, change *past.Change, arguments []infer.Argument) {
	f, thorough := q.file, q.e.Thorough()
	callee := thorough.Value(f, f.Kid(call, 0))
	signatures, open := signature.With(thorough).Signatures(callee)
	if open != "" {
		// The list is empty if anything but a function goes by the name.
		if signatures = signature.With(q.e).Namesakes(f.Runtime, change.Name); len(signatures) == 0 {
			q.supply(supply.Supplier{Kind: schema.ByNamesake, Source: change.Name})
		}
	}
	for _, s := range signatures {
		isAsync := s.Func != nil && s.Func.File.Has(s.Func.Node, syntax.FlagAsync)
		if change.What == schema.MadeAsync && !isAsync || change.What == schema.NewSignature && s.Accepts(arguments) {
			q.supply(supply.ByCode(schema.ByNamesake, s.Definition))
		}
	}
}
