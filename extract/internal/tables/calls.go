package tables

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (l lister) callSites() []schema.CallSite {
	var rows []schema.CallSite
	for i := range l.Nodes {
		node := syntax.ID(i)
		if l.Kind(node) != syntax.Call {
			continue
		}
		callee := l.Kid(node, 0)
		row := schema.CallSite{
			File: l.rel, Caller: l.scopeName(node), Name: python.LastName(l.Tree, callee), Callee: l.calleeName(callee),
			ID: l.id(node), FunctionID: l.idIf(l.ScopeAt(node).Frame().Node, syntax.FunctionDef), ImportName: l.importName(callee),
			IsAwaited: l.Kind(l.Parent(node)) == syntax.Await, InLoop: l.isInLoop(node), Deprecation: l.later(callee, lister.deprecation),
		}
		if l.Kind(callee) == syntax.Attribute {
			row.Receiver, _ = l.attributeTarget(callee)
		}
		row.Line, row.Col = l.start(python.NameNode(l.Tree, callee))
		row.EndLine, row.EndCol = l.end(node)
		for _, argument := range l.Kids(node)[1:] {
			switch l.Kind(argument) {
			case syntax.Keyword:
				row.Keywords++
			case syntax.Starred, syntax.DoubleStarred:
				row.Unpacks = true
			default:
				row.Positional++
			}
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b schema.CallSite) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
	return rows
}

func (l lister) calleeName(callee syntax.ID) string {
	target := ""
	switch l.Kind(callee) {
	case syntax.Attribute:
		_, target = l.attributeTarget(callee)
	case syntax.Name:
		if symbol := l.ScopeAt(callee).Lookup(l.Spelling(callee)); symbol == nil || !IsLocalVariable(l.File, symbol) {
			target = l.nameTarget(callee)
		}
	default:
	}
	for _, value := range l.e.Value(l.File, callee).Alternatives() {
		if (value.Kind == types.FunctionObject || value.Kind == types.ClassObject && value.Class != nil) && (target == "" || value.Origin() != schema.InStdlib) {
			if value.Func != nil && value.Func.Name != python.LastName(l.Tree, callee) && target != "" {
				// A decorator's wrapper is not what the caller means.
				return target
			}
			if value.Class != nil {
				return value.Class.Qualname
			}
			return value.Func.Qualname()
		}
	}
	return target
}

// importName spells a dotted name from the module that its first part was imported from, installed or not.
func (l lister) importName(node syntax.ID) (name string) {
	for ; l.Kind(node) == syntax.Attribute; node = l.Kid(node, 0) {
		name = "." + l.Text(l.Kid(node, 1)) + name
	}
	if l.Kind(node) != syntax.Name {
		return ""
	}
	symbol := l.ScopeAt(node).Lookup(l.Spelling(node))
	if symbol == nil || len(symbol.Bindings) == 0 || l.Kind(symbol.Bindings[0]) != syntax.Alias {
		return ""
	}
	switch alias := symbol.Bindings[0]; {
	case l.Kind(l.Parent(alias)) == syntax.ImportFrom:
		return strings.TrimPrefix(l.moduleName(l.Parent(alias))+"."+l.Text(l.Kid(alias, 0))+name, ".")
	case l.Kid(alias, 1) == syntax.None:
		return symbol.Name + name
	default:
		return l.moduleName(alias) + name
	}
}

// isInLoop reports whether a node may run many times in one run of its function.
func (l lister) isInLoop(node syntax.ID) bool {
	return l.within(node, func(outer, child syntax.ID) bool {
		switch l.Kind(outer) {
		case syntax.For:
			return child == l.Kid(outer, 2)
		case syntax.While:
			return child != l.Kid(outer, 2)
		case syntax.ListComp, syntax.SetComp, syntax.DictComp, syntax.GeneratorExp:
			return !l.Contains(l.Kid(l.Kid(outer, 1), 1), node)
		default:
			return false
		}
	}) != syntax.None
}

func (l lister) arguments() (rows []schema.Argument) {
	for _, call := range l.nodes(syntax.Call) {
		nodes := l.Kids(call)[1:]
		if len(nodes) == 0 {
			continue
		}
		callee, starred := l.calleeName(l.Kid(call, 0)), false
		for i, node := range nodes {
			row, value := schema.Argument{Span: l.span(node, node), CallID: l.id(call), Callee: callee, Kind: schema.ArgumentPositional}, node
			switch l.Kind(node) {
			case syntax.Keyword:
				keyword := l.Text(l.Kid(node, 0))
				row.Kind, row.Keyword, row.Parameter, value = schema.ArgumentKeyword, keyword, func() string { return keyword }, l.Kid(node, 1)
			case syntax.Starred:
				row.Kind, value, starred = schema.ArgumentStar, l.Kid(node, 0), true
			case syntax.DoubleStarred:
				row.Kind, value = schema.ArgumentDoubleStar, l.Kid(node, 0)
			default:
				if !starred {
					row.Position, row.Parameter = i+1, l.later(call, func(l lister, call syntax.ID) string { return l.parameterAt(call, i) })
				}
			}
			row.Expression = l.expression(value)
			rows = append(rows, row)
		}
	}
	return rows
}

// reached returns the one function that a call runs, and whether Python passes it its first argument.
func (l lister) reached(callee syntax.ID) (fn *world.Function, bound bool) {
	values := l.e.Value(l.File, callee).Keep(func(value *types.Type) bool { return !value.Has(types.Override) }).Alternatives()
	switch {
	case len(values) != 1:
		return nil, false
	case values[0].Kind == types.FunctionObject:
		return values[0].Func, values[0].Inner != nil
	case values[0].Kind == types.ClassObject && values[0].Class != nil && !l.e.Decorators.GeneratesInit(values[0].Class):
		return l.e.Calls.Constructor(values[0].Class), true
	default:
		return nil, false
	}
}

// parameterAt names the parameter that takes a call's positional argument, counted from 0.
func (l lister) parameterAt(call syntax.ID, position int) string {
	fn, bound := l.reached(l.Kid(call, 0))
	if bound {
		position++
	}
	if fn == nil || l.e.Value(l.File, l.Kid(call, 0)).Some(func(value *types.Type) bool { return value.Has(types.AnyArguments) }) {
		return ""
	}
	for i, param := range fn.Params {
		if param.Kind == syntax.ParamVarArgs || i == position && param.Kind < syntax.ParamVarArgs {
			return param.Name
		}
	}
	return ""
}

// deprecation returns what the callee's own source says against its use.
func (l lister) deprecation(callee syntax.ID) string {
	places := l.e.Modules.Definitions(l.File, callee)
	if l.Kind(callee) == syntax.Attribute && len(places) == 0 {
		name := l.Spelling(l.Kid(callee, 1))
		for _, receiver := range l.e.Members.Receivers(l.e.Value(l.File, l.Kid(callee, 0))) {
			if owner := l.e.Classes.Owner(receiver, name); owner != nil && owner.Own()[name] != nil && owner.Own()[name].Symbol != nil {
				for _, binding := range owner.Own()[name].Symbol.Bindings {
					places = append(places, owner.File.At(binding))
				}
			}
		}
	}
	// One deprecated overload does not speak for the rest.
	message := ""
	for _, place := range places {
		if message = deprecationAt(place.File, place.Node); message == "" {
			break
		}
	}
	return message
}

// deprecationAt reads a definition's @deprecated, or the warning that its body always gives.
func deprecationAt(f *world.File, definition syntax.ID) string {
	if kind := f.Kind(definition); kind != syntax.FunctionDef && kind != syntax.ClassDef {
		return ""
	}
	said := func(call syntax.ID) string {
		text, _ := f.StringValue(f.Kid(call, 1))
		return cmp.Or(strings.Join(strings.Fields(text), " "), "It is deprecated.")
	}
	for _, decorator := range python.Decorators(f.Tree, definition) {
		if cmp.Or(python.CalleeName(f.Tree, decorator), python.LastName(f.Tree, decorator)) == "deprecated" {
			return said(decorator)
		}
	}
	isCategory := func(argument infer.Argument) bool {
		return strings.HasSuffix(python.LastName(f.Tree, argument.Node), "DeprecationWarning")
	}
	for _, statement := range f.Kids(f.Kid(definition, 5)) {
		call := f.Kid(statement, 0)
		if f.Kind(statement) == syntax.ExprStmt && python.CalleeName(f.Tree, call) == "warn" && slices.ContainsFunc(infer.Arguments(f, call), isCategory) {
			return said(call)
		}
		// After a branch, the warning may be for some arguments only.
		if kind := f.Kind(statement); syntax.For <= kind && kind <= syntax.Try {
			break
		}
	}
	return ""
}
