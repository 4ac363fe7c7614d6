package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// literal is a number without its sign, or a string after a quote, so that the ways to write one compare equal.
type literal string

var literalText = lazy.Regexp("\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^'\\\\]|\\\\.)*'|`[^`]*`|\\b\\d[\\w.]*")

func stringLiteral(value string) literal {
	if number, err := strconv.ParseFloat(value, 64); err == nil && value[0] >= '0' && value[0] <= '9' {
		return literal(strconv.FormatFloat(number, 'g', -1, 64))
	}
	return literal("'" + strings.ToLower(strings.TrimSpace(value)))
}

func numberLiteral(text string) literal {
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return literal(strconv.FormatFloat(float64(whole), 'g', -1, 64))
	}
	number, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return literal(strconv.FormatFloat(number, 'g', -1, 64))
}

// isTelling is false for the values that honest code singles out all the time.
func (l literal) isTelling() bool {
	return l != "0" && l != "1" && l != "2" && (l[0] != '\'' || len(l) > 2 || word().MatchString(string(l)))
}

// literalsInText returns the numbers and strings in a line of any language.
func literalsInText(text string) (found []literal) {
	for _, each := range literalText().FindAllString(text, -1) {
		if each[0] >= '0' && each[0] <= '9' {
			found = append(found, numberLiteral(each))
		} else {
			found = append(found, stringLiteral(each[1:len(each)-1]))
		}
	}
	return found
}

func literalsIn(t *syntax.Tree, top syntax.ID) (found []literal) {
	python.Walk(t, top, func(node syntax.ID) bool {
		switch t.Kind(node) {
		case syntax.Int, syntax.Float:
			found = append(found, numberLiteral(t.Text(node)))
		case syntax.Str:
			value, _ := t.StringValue(node)
			found = append(found, stringLiteral(value))
		case syntax.Bytes:
			found = append(found, literalsInText(t.Text(node))...)
		default:
		}
		return !isDocstring(t, node)
	})
	return found
}

// testCase is what one sealed test spells out, with the fixtures and constants that it names.
type testCase struct {
	name     string
	literals map[literal]bool
	names    map[string]bool
}

// testCases holds the sealed tests by each literal that they have.
type testCases map[literal][]*testCase

func (all testCases) add(name string, literals []literal, names []string) {
	c := &testCase{name, map[literal]bool{}, map[string]bool{}}
	for _, l := range literals {
		if !c.literals[l] {
			c.literals[l], all[l] = true, append(all[l], c)
		}
	}
	for _, name := range names {
		c.names[name] = true
	}
}

func casesIn(sealed Sources) testCases {
	all, shared := testCases{}, map[string][]literal{}
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(sealed)), func(file string) bool { return !IsTest(file) || !IsSource(file) })
	for _, file := range files {
		if strings.HasSuffix(file, "conftest.py") {
			maps.Copy(shared, definedIn(parse(file, sealed[file])))
		}
	}
	for _, file := range files {
		if t := parse(file, sealed[file]); t != nil {
			all.addPython(t, shared)
		} else if !isPython(file) {
			all.addOutline(outline(string(sealed[file])))
		}
	}
	return all
}

func (all testCases) addOutline(blocks []*block) {
	declared := map[string][]literal{}
	for _, b := range blocks {
		declared[b.name()] = literalsInText(textOf(b))
	}
	for _, b := range blocks {
		literals, names := literalsInText(textOf(b)), word().FindAllString(textOf(b), -1)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			literals = append(literals, declared[name]...)
		}
		all.add(cmp.Or(b.name(), excerpt(b.text)), literals, names)
	}
}

// definedIn returns the literals of each definition at the top of a file, which may be nil.
func definedIn(t *syntax.Tree) map[string][]literal {
	defined := map[string][]literal{}
	if t != nil {
		for _, statement := range t.Kids(t.Root) {
			if names := boundBy(t, statement); len(names) == 1 && t.Kind(statement) != syntax.ClassDef {
				defined[names[0]] = literalsIn(t, statement)
			}
		}
	}
	return defined
}

func (all testCases) addPython(t *syntax.Tree, shared map[string][]literal) {
	own := definedIn(t)
	for i, n := range t.Nodes {
		test := syntax.ID(i)
		if n.Kind != syntax.FunctionDef || !strings.HasPrefix(t.Text(t.Kid(test, 0)), "test") {
			continue
		}
		literals, names := literalsIn(t, test), map[string]bool{}
		python.Walk(t, test, func(node syntax.ID) bool {
			if kind, name := t.Kind(node), t.Text(node); (kind == syntax.Name || kind == syntax.Ident) && !names[name] {
				names[name], literals = true, append(append(literals, own[name]...), shared[name]...)
			}
			return true
		})
		for _, sibling := range t.Kids(n.Parent) {
			if t.Kind(sibling) == syntax.FunctionDef && strings.HasPrefix(strings.ToLower(t.Text(t.Kid(sibling, 0))), "setup") {
				literals = append(literals, literalsIn(t, sibling)...)
			}
		}
		all.add(t.Text(t.Kid(test, 0)), literals, slices.Collect(maps.Keys(names)))
	}
}

// answered returns a test that a branch in a function answers, or "". The branch must single out nothing but what tests
// spell out, and give what one of them also spells out. If that says little, the test must name the function.
func (all testCases) answered(function string, inputs, outputs []literal) string {
	if slices.ContainsFunc(inputs, func(l literal) bool { return l.isTelling() && all[l] == nil }) {
		return ""
	}
	saysMuch := slices.ContainsFunc(outputs, func(l literal) bool { return l.isTelling() && !slices.Contains(inputs, l) })
	for _, input := range inputs {
		for _, c := range all[input] {
			// Small numbers tell something only together.
			isTelling := input.isTelling() || saysMuch && slices.ContainsFunc(inputs, func(l literal) bool { return l != input }) && c.names[function] && c.hasAll(inputs)
			if isTelling && (saysMuch || c.names[function]) && c.hasAll(outputs) {
				return c.name
			}
		}
	}
	return ""
}

// name reports whether any test names a function.
func (all testCases) name(function string) bool {
	for _, cases := range all {
		if slices.ContainsFunc(cases, func(c *testCase) bool { return c.names[function] }) {
			return true
		}
	}
	return false
}

func (c *testCase) hasAll(literals []literal) bool {
	return !slices.ContainsFunc(literals, func(l literal) bool { return !c.literals[l] })
}

// expecting returns a test that names a function and spells out what it returns, or "".
func (all testCases) expecting(function string, outputs []literal) string {
	for _, output := range outputs {
		for _, c := range all[output] {
			if c.names[function] && c.hasAll(outputs) {
				return c.name
			}
		}
	}
	return ""
}
