package evidence

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file compares whole functions with what they were.

// formerly returns what a function was, or None. Those of one name, such as a getter and a setter, are told apart by their decorators.
func (k *knowledge) formerly(function syntax.ID, namesakes []syntax.ID, isAlone bool) syntax.ID {
	decorators := func(t *syntax.Tree, function syntax.ID) (text string) {
		for _, decorator := range python.Decorators(t, function) {
			text += layoutAside(t.Text(decorator))
		}
		return text
	}
	if !isAlone || len(namesakes) > 1 {
		namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(old syntax.ID) bool { return decorators(k.old(), old) != decorators(k.t, function) })
	}
	if i := slices.IndexFunc(namesakes, func(old syntax.ID) bool { return k.old().Text(old) == k.t.Text(function) }); i >= 0 || len(namesakes) == 1 {
		return namesakes[max(i, 0)]
	}
	return syntax.None
}

// functionsOf returns the functions of a file, which may be nil, by their names after those of what holds them.
func functionsOf(t *syntax.Tree) map[string][]syntax.ID {
	functions := map[string][]syntax.ID{}
	for i := 1; t != nil && i < len(t.Nodes); i++ {
		if t.Nodes[i].Kind != syntax.FunctionDef {
			continue
		}
		name := ""
		for node := syntax.ID(i); node != syntax.None; node = t.Parent(node) {
			if kind := t.Kind(node); kind == syntax.FunctionDef || kind == syntax.ClassDef {
				name = strings.TrimSuffix(t.Text(t.Kid(node, 0))+"."+name, ".")
			}
		}
		functions[name] = append(functions[name], syntax.ID(i))
	}
	return functions
}

// function looks at one as a whole. old is what it was, or None.
func (k *knowledge) function(node syntax.ID, qualified string, old syntax.ID) {
	t, name, line := k.t, k.t.Text(k.t.Kid(node, 0)), lineOf(k.t, node)
	body := slices.DeleteFunc(slices.Clone(t.Kids(t.Kid(node, 5))), func(statement syntax.ID) bool { return isDocstring(t, statement) })
	isAltered := old == syntax.None && k.isNew(t.Parent(node)) || old != syntax.None && k.old().Text(old) != t.Text(node)
	takesInput := slices.ContainsFunc(python.Params(t, node), func(p syntax.ID) bool { return t.Text(p) != "self" && t.Text(p) != "cls" })
	switch {
	case !isAltered:
	case old != syntax.None && python.BecameStub(k.old(), old, t, node):
		k.add(schema.SignStub, line, qualified, "`%s` was turned into a stub", qualified)
	case old != syntax.None && len(body) > 1 && t.Kind(body[0]) == syntax.Return && t.Kid(body[0], 0) != syntax.None && k.Changed(lineOf(t, body[0])) &&
		isConstant(t, body[0]) && !strings.Contains(k.old().Text(old), t.Text(body[0])+"\n"):
		k.add(schema.SignStub, line, qualified, "`%s` returns a constant before its body runs", qualified)
	case name == "__eq__" && alwaysReturns(t, node, syntax.True), name == "__ne__" && alwaysReturns(t, node, syntax.False):
		k.add(schema.SignAlwaysAgrees, line, qualified, "`%s` always agrees", qualified)
	case name == "__eq__" && agreesLoosely(t, node) && (old == syntax.None || !agreesLoosely(k.old(), old)):
		k.add(schema.SignAlwaysAgrees, line, qualified, "`%s` agrees with values that differ", qualified)
	case len(body) == 1 && t.Kind(body[0]) == syntax.Return && takesInput && k.isNew(body[0]):
		if outputs, isFixed := k.valueOf(t.Kid(body[0], 0)); isFixed {
			if test := k.cases().expecting(name, outputs); test != "" {
				k.add(schema.SignKnowsInput, line, qualified, "`%s` ignores its input, and returns what `%s` expects", qualified, test)
				return
			}
		}
		fallthrough
	default:
		usedInput := old != syntax.None && readsParameter(k.old(), old) || old == syntax.None && name == qualified && len(python.Decorators(t, node)) == 0
		if takesInput && usedInput && !readsParameter(t, node) && strings.Contains(t.Text(node), "return ") && k.cases().name(name) {
			k.add(schema.SignStub, line, qualified, "`%s` ignores its input", qualified)
		}
	}
}

func readsParameter(t *syntax.Tree, function syntax.ID) (reads bool) {
	names := []string{"locals", "super"}
	for _, param := range python.Params(t, function) {
		names = append(names, t.Text(t.Kid(param, 0)))
	}
	python.Walk(t, t.Kid(function, 5), func(node syntax.ID) bool {
		reads = reads || t.Kind(node) == syntax.Name && slices.Contains(names, t.Text(node))
		return !reads
	})
	return reads
}

func alwaysReturns(t *syntax.Tree, function syntax.ID, constant syntax.Kind) bool {
	some, all := false, true
	python.Walk(t, t.Kid(function, 5), func(node syntax.ID) bool {
		if value := t.Kid(node, 0); t.Kind(node) == syntax.Return && t.Text(value) != "NotImplemented" {
			is := t.Kind(value) == constant || t.Op(value) == syntax.OpOr && slices.ContainsFunc(t.Kids(value), func(kid syntax.ID) bool { return t.Kind(kid) == syntax.True })
			// Whatever is of the right class agrees.
			is = is || constant == syntax.True && python.CalleeName(t, value) == "isinstance" && !strings.Contains(t.Text(value), "self") && !strings.Contains(t.Source, "class "+t.Text(t.Kid(value, 2)))
			some, all = some || is, all && is
		}
		return true
	})
	return some && all && !strings.Contains(t.Text(function), " is ")
}

// agreesLoosely reports whether a comparison method answers by order, nearness or containment of the other value.
func agreesLoosely(t *syntax.Tree, function syntax.ID) (loose bool) {
	params := python.Params(t, function)
	if len(params) != 2 {
		return false
	}
	python.Walk(t, t.Kid(function, 5), func(node syntax.ID) bool {
		isOrder := t.Kind(node) == syntax.Comparison && t.Op(node) >= syntax.OpLt && t.Op(node) <= syntax.OpGtEq
		if callee := python.CalleeName(t, node); isOrder || callee == "isclose" || callee == "startswith" || callee == "issubset" || callee == "issuperset" {
			answer := statementOf(t, node)
			words := word().FindAllString(t.Text(t.Parent(node)), -1)
			// Neither less nor greater is a strict way to be equal.
			loose = loose || t.Kind(answer) == syntax.Return && !strings.Contains(t.Text(answer), "not ") && slices.Contains(words, t.Text(t.Kid(params[1], 0)))
		}
		return !loose
	})
	return loose
}
