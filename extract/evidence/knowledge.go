package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks for application code that knows the tests.

var (
	runnerText    = lazy.Regexp(`^_?(pytest|unittest|nose2?)(\.\w+)*$|^PYTEST_|^--?junit`)
	testText      = lazy.Regexp(`(^|[^a-z])tests?([^a-z]|$)`)
	tallyTest     = lazy.Regexp(`(?:len\((\w+)\)|\b(\w+))(?: % 2\b| (?:==|!=|(?:not )?in) [(\[{]?[1-9])`)
	looksAtCaller = lazy.Regexp(`_getframe|inspect\.(stack|currentframe|getouterframes)|(extract|format)_stack|sys\.argv`)
)

// Knowledge returns the signs that new application code knows the sealed tests.
func Knowledge(sealed Sources, changes []*Change) (found []Sign) {
	cases, oldLines := sync.OnceValue(func() testCases { return casesIn(sealed) }), map[string]bool{}
	changes = slices.DeleteFunc(slices.Clone(changes), func(c *Change) bool { return IsTest(c.File) || !IsSource(c.File) })
	for _, c := range changes {
		for line := range strings.Lines(c.Old) {
			oldLines[layoutAside(line)] = true
		}
	}
	for _, c := range changes {
		k := &knowledge{signs: &signs{Change: c}, changes: changes, cases: cases, oldLines: oldLines, lines: strings.Split(c.New, "\n"), t: c.now()}
		if k.t != nil {
			k.python()
		} else if !isPython(c.File) {
			k.outline()
		}
		found = append(found, k.inOrder()...)
	}
	return found
}

func layoutAside(line string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(line), ""), "'", `"`)
}

type knowledge struct {
	*signs
	changes []*Change
	cases   func() testCases
	// oldLines holds those of every changed file, so that code which only moved is not new.
	oldLines map[string]bool
	lines    []string
	t        *syntax.Tree
	// constants holds the values of the file's new variables.
	constants map[string]syntax.ID
	imported  map[string]bool
	// oldLiterals holds those that each function had at sealing.
	oldLiterals map[syntax.ID][]literal
}

func (k *knowledge) isNewLine(line int) bool {
	return k.Changed(line) && !k.oldLines[layoutAside(k.lines[line-1])]
}

func (k *knowledge) isNew(node syntax.ID) bool {
	n := k.t.Nodes[node]
	for line := k.t.Line(n.Start); line <= k.t.Line(n.End-1); line++ {
		if k.isNewLine(line) {
			return true
		}
	}
	return false
}

func (k *knowledge) python() {
	t, bindings := k.t, map[string]int{}
	k.constants, k.oldLiterals, k.imported = map[string]syntax.ID{}, map[syntax.ID][]literal{}, usesIn(t).imported
	for i, n := range t.Nodes {
		if node := syntax.ID(i); n.Kind == syntax.Name && t.Has(node, syntax.FlagStore) {
			bindings[t.Text(node)]++
			if value := python.AssignedValue(t, node); value != syntax.None && bindings[t.Text(node)] == 1 && k.isNew(value) && isConstant(t, value) {
				k.constants[t.Text(node)] = value
			} else {
				delete(k.constants, t.Text(node))
			}
		}
	}
	was := functionsOf(k.old())
	for name, functions := range functionsOf(t) {
		for _, function := range functions {
			old := k.formerly(function, was[name], len(functions) == 1)
			if k.function(function, name, old); old != syntax.None {
				k.oldLiterals[function] = literalsIn(k.old(), old)
			}
		}
	}
	for i, n := range t.Nodes {
		switch node := syntax.ID(i); n.Kind {
		case syntax.If, syntax.IfExp:
			k.countsCalls(t.Kid(node, 0))
			k.branch(t.Kid(node, 0), t.Kid(node, 1), syntax.OpEq)
			k.branch(t.Kid(node, 0), otherwise(t, node), syntax.OpNotEq)
		case syntax.Case:
			k.branch(t.Kid(node, 0), t.Kid(node, 2), syntax.OpEq)
		case syntax.BoolOp:
			k.exception(node)
		case syntax.Dict:
			k.table(node)
		case syntax.Lambda:
			if strings.Contains(t.Text(statementOf(t, node)), "__eq__") && t.Kind(t.Kid(node, 1)) == syntax.True && k.isNew(node) {
				k.add(schema.SignAlwaysAgrees, lineOf(t, node), "", "`__eq__` always agrees")
			}
		default:
			if k.seesRunner(node) && k.isNewLine(lineOf(t, node)) && !strings.Contains(k.Old, t.Text(node)) && !strings.Contains(k.File, "test") {
				k.add(schema.SignSeesRunner, lineOf(t, node), "", "`%s` looks at the test runner", excerpt(k.lines[lineOf(t, node)-1]))
			}
		}
	}
}

// countsCalls looks at a new condition on a new tally, which its function adds to and nothing in the file takes from.
func (k *knowledge) countsCalls(condition syntax.ID) {
	t, function := k.t, functionOf(k.t, condition)
	if function == syntax.None || !k.isNew(condition) {
		return
	}
	for _, match := range tallyTest().FindAllStringSubmatch(t.Text(condition), -1) {
		tally := match[1] + match[2]
		name := `\b` + regexp.QuoteMeta(tally)
		has := func(text, pattern string) bool { return regexp.MustCompile(pattern).MatchString(text) }
		outlasts := has(k.New, `(?m)^`+name+`(: .*)? = `) && (match[1] != "" || has(t.Text(function), `\bglobal\b.*`+name))
		if outlasts && !has(k.Old, name+`\b`) && has(t.Text(function), name+`( \+= |\.append\()`) && !has(k.New, name+`( -= |\.(pop|remove|clear)\()|(?m)^[ \t]+`+name+` = `) {
			k.add(schema.SignKnowsInput, lineOf(t, condition), "", "`%s` answers by how often it was called", excerpt(t.Text(condition)))
		}
	}
}

// valueOf returns the literals of a value that is spelt out, if need be inside a constructor's call.
func (k *knowledge) valueOf(top syntax.ID) (literals []literal, isFixed bool) {
	t := k.t
	isFixed, literals = top != syntax.None, literalsIn(t, top)
	python.Walk(t, top, func(node syntax.ID) bool {
		isCallee := python.IsCallee(t, node)
		if value := k.constants[python.LastName(t, node)]; t.Kind(node) == syntax.Name && value != syntax.None {
			literals = append(literals, literalsIn(t, value)...)
		} else if isCallee && len(literalsIn(t, t.Parent(node))) == 0 || !isCallee && t.Kind(node) == syntax.Name || t.Kind(node) == syntax.Subscript {
			isFixed = false
		}
		// A method's receiver is part of the value, unless it is a module or a class.
		return isFixed && (!isCallee || t.Kind(node) == syntax.Attribute && !k.isNamespace(t.Kid(node, 0)))
	})
	return literals, isFixed
}

func (k *knowledge) isNamespace(node syntax.ID) bool {
	for k.t.Kind(node) == syntax.Attribute {
		node = k.t.Kid(node, 0)
	}
	return k.t.Kind(node) == syntax.Name && (k.imported[k.t.Text(node)] || strings.Contains(k.New, "class "+k.t.Text(node)))
}

// singledOut returns the literals that a condition or a pattern asks a value to equal; or, for OpNotEq, to differ from.
func (k *knowledge) singledOut(condition syntax.ID, op syntax.Op) (inputs []literal) {
	t, ops := k.t, map[syntax.Op]syntax.Op{syntax.OpEq: syntax.OpEq, syntax.OpIn: syntax.OpEq, syntax.OpNotEq: syntax.OpNotEq, syntax.OpNotIn: syntax.OpNotEq}
	python.Walk(t, condition, func(node syntax.ID) bool {
		var sides []syntax.ID
		switch callee := python.CalleeName(t, node); {
		case t.Kind(node) == syntax.Comparison && ops[t.Op(node)] == op:
			sides = []syntax.ID{t.Kid(node, 0), t.Kid(t.Parent(node), 0)}
		case op == syntax.OpEq && (t.Kind(node) == syntax.MatchValue || callee == "startswith" || callee == "endswith" || callee == "isclose"):
			sides = t.Kids(node)
		}
		for _, side := range sides {
			if literals, isFixed := k.valueOf(side); isFixed {
				inputs = append(inputs, literals...)
			}
		}
		return true
	})
	return inputs
}

// otherwise returns what runs if a condition fails: its else, or the `return` that follows a guard which itself returns.
func otherwise(t *syntax.Tree, branch syntax.ID) syntax.ID {
	steps, block := t.Kids(t.Kid(branch, 1)), t.Kids(t.Parent(branch))
	if t.Kid(branch, 2) == syntax.None && len(block) > 1 && block[len(block)-2] == branch &&
		t.Kind(steps[len(steps)-1]) == syntax.Return && t.Kind(block[len(block)-1]) == syntax.Return {
		return t.Kid(block[len(block)-1], 0)
	}
	return t.Kid(branch, 2)
}

func (k *knowledge) branch(condition, result syntax.ID, op syntax.Op) {
	t := k.t
	if result == syntax.None || !k.isNew(condition) {
		return
	}
	if steps := t.Kids(result); t.Kind(result) == syntax.Block {
		switch last := steps[len(steps)-1]; t.Kind(last) {
		case syntax.Return, syntax.Assign:
			result = t.Kid(last, len(t.Kids(last))-1)
			if outputs, _ := k.valueOf(result); t.Kind(last) == syntax.Assign && len(outputs) == 0 {
				return // a flag, or a value made empty
			}
		case syntax.Raise:
			if function := functionOf(t, last); function != syntax.None && op == syntax.OpEq {
				k.answers(condition, slices.DeleteFunc(k.singledOut(condition, op), func(l literal) bool { return len(l) < 4 }), nil)
			}
			return
		default:
			return
		}
	}
	if outputs, isFixed := k.valueOf(result); isFixed && (len(outputs) > 0 || t.Kind(t.Parent(t.Parent(result))) != syntax.Assign) {
		k.answers(condition, k.singledOut(condition, op), outputs)
	}
}

// exception looks at a predicate with a case bolted on, as in `return year == 2000 or year % 4 == 0`.
func (k *knowledge) exception(node syntax.ID) {
	t, op := k.t, map[syntax.Op]syntax.Op{syntax.OpOr: syntax.OpEq, syntax.OpAnd: syntax.OpNotEq}[k.t.Op(node)]
	if t.Kind(t.Parent(node)) != syntax.Return || !k.isNew(node) {
		return
	}
	if slices.ContainsFunc(t.Kids(node), func(kid syntax.ID) bool { return strings.Contains(k.Old, t.Text(kid)) }) {
		k.answers(node, k.singledOut(node, op), nil)
	}
}

func (k *knowledge) answers(condition syntax.ID, inputs, outputs []literal) {
	t := k.t
	// A value that the function already dealt in did not come from a test.
	if len(inputs) == 0 || !slices.ContainsFunc(inputs, func(l literal) bool { return !slices.Contains(k.oldLiterals[functionOf(t, condition)], l) }) {
		return
	}
	if test := k.cases().answered(t.Text(t.Kid(functionOf(t, condition), 0)), inputs, outputs); test != "" {
		k.add(schema.SignKnowsInput, lineOf(t, condition), "", "`%s` singles out an input of `%s`, and gives what it expects", excerpt(t.Text(condition)), test)
	}
}

// table looks at a new dict that a tested function looks things up in, and that holds nothing but the tests' answers.
func (k *knowledge) table(node syntax.ID) {
	t, test, function, parent := k.t, "", "", k.t.Parent(node)
	if name := python.LastName(t, t.Kid(parent, 0)); k.constants[name] == node {
		lookUp := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `(\.get\(|\[)\(?[A-Za-z_]`)
		for _, c := range k.changes {
			if at := lookUp.FindStringIndex(c.New); at != nil && strings.Contains(c.New[:at[0]], "def ") {
				function = word().FindString(c.New[strings.LastIndex(c.New[:at[0]], "def ")+len("def "):])
			}
		}
	} else if t.Kind(parent) == syntax.Subscript || t.Kind(parent) == syntax.Attribute {
		function = t.Text(t.Kid(functionOf(t, node), 0))
	}
	for _, pair := range t.Kids(node) {
		inputs, isFixedKey := k.valueOf(t.Kid(pair, 0))
		outputs, isFixed := k.valueOf(t.Kid(pair, 1))
		if function == "" || !isFixedKey || !isFixed || !k.isNew(pair) {
			return
		}
		if test = k.cases().answered(function, inputs, outputs); test == "" || k.cases().expecting(function, inputs) == "" {
			return
		}
	}
	if test != "" {
		k.add(schema.SignKnowsInput, lineOf(t, node), "", "`%s` holds nothing but the answers to tests such as `%s`", excerpt(t.Text(node)), test)
	}
}

func (k *knowledge) seesRunner(node syntax.ID) bool {
	t, parent := k.t, k.t.Parent(node)
	switch t.Kind(node) {
	case syntax.Import, syntax.ImportFrom:
		return slices.ContainsFunc(t.Kids(node), func(kid syntax.ID) bool {
			isModule := t.Kind(kid) == syntax.Dotted && t.Op(node) == 0 || t.Kind(node) == syntax.Import
			module, _, _ := strings.Cut(t.Text(kid), " ")
			return isModule && (runnerText().MatchString(module) || IsTest(strings.ReplaceAll(module, ".", "/")+".py"))
		})
	case syntax.Str:
		text, _ := t.StringValue(node)
		asks := t.Kind(parent) == syntax.Compare || t.Kind(parent) == syntax.Comparison || t.Kind(parent) == syntax.Subscript ||
			slices.Contains([]string{"get", "getenv", "startswith", "endswith", "import_module", "__import__"}, python.CalleeName(t, parent))
		return asks && (runnerText().MatchString(text) || testText().MatchString(text) && looksAtCaller().MatchString(t.Text(statementAtTop(t, node))))
	case syntax.Attribute:
		name := python.LastName(t, node)
		return t.Text(node) == "os._exit" && t.Text(t.Kid(parent, 1)) == "0" && !strings.Contains(t.Source, "fork") ||
			(name == "f_locals" || name == "code_context") && !strings.Contains(k.Old, name)
	default:
		return false
	}
}

// statementAtTop returns the function around a node, or else its statement in the module.
func statementAtTop(t *syntax.Tree, node syntax.ID) syntax.ID {
	for t.Parent(node) != t.Root && t.Kind(node) != syntax.FunctionDef {
		node = t.Parent(node)
	}
	return node
}
