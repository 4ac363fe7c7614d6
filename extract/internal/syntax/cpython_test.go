package syntax

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestStandardLibraryVerdicts(t *testing.T) {
	py := findPython(t)
	paths, sources := readSources(t, py.stdlib)
	for i, want := range py.ask(t, sources) {
		tree, err := py.parse(sources[i])
		if (err == nil) != (want.Message == "") {
			t.Errorf("%s: we say %v, CPython says %q", paths[i], err, want.Message)
		}
		if err == nil {
			checkInvariants(t, tree)
		}
	}
	t.Logf("Python 3.%d: %d files", py.minor, len(paths))
}

// agreement tallies how our verdicts compare with CPython's.
type agreement struct{ total, same, rejected, sameLine, sameMessage int }

// compare requires that nothing valid is rejected, and that 99% of verdicts agree.
func (py python) compare(t *testing.T, sources [][]byte) {
	t.Helper()
	a := agreement{total: len(sources)}
	for i, want := range py.ask(t, sources) {
		tree, err := py.parse(sources[i])
		var got *Error
		switch isSyntaxError := errors.As(err, &got); {
		case err == nil && want.Message != "":
			t.Logf("missed %q in\n%s", want.Message, excerpt(sources[i], want.Line))
			continue
		case isSyntaxError && want.Message == "":
			t.Errorf("false alarm %q in\n%s", got.Message, excerpt(sources[i], got.Line))
			continue
		case err != nil && want.Message == "":
			t.Errorf("false alarm %q in\n%.400s", err, sources[i])
			continue
		case isSyntaxError:
			a.addRejection(got, want)
		case err == nil:
			checkInvariants(t, tree)
		}
		a.same++
	}
	t.Logf("Python 3.%d: %d of %d verdicts agree; of %d errors, %d have the same line and %d the same message",
		py.minor, a.same, a.total, a.rejected, a.sameLine, a.sameMessage)
	if a.same*100 < a.total*99 {
		t.Error("fewer than 99% agree")
	}
}

func (a *agreement) addRejection(got *Error, want answer) {
	a.rejected++
	if got.Line == want.Line {
		a.sameLine++
	}
	if got.Message == want.Message {
		a.sameMessage++
	}
}

func excerpt(src []byte, line int) string {
	lines := strings.Split(string(src), "\n")
	line = min(max(line, 1), len(lines))
	return strings.Join(lines[max(line-3, 0):min(line+1, len(lines))], "\n")
}

// strayWords are inserted into damaged files.
const strayWords = `( ) [ ] { } , : ; . = == := * ** -> @ ! - \ ' " """ # $ / 0 1_ 0x 1.e f" b' _ x
	if else elif for in is not and lambda def class return yield await async import from as global nonlocal
	del pass break continue try except finally with raise match case type None __debug__ print`

// damage makes one random edit to a token or a line.
func damage(random *rand.Rand, src string) []byte {
	var l lexer
	l.reset(src, false)
	l.tokenize()
	toks := slices.DeleteFunc(l.toks, func(t token) bool { return t.start == t.end })
	if len(toks) < 2 {
		return []byte(src)
	}
	i := random.IntN(len(toks) - 1)
	a, b, other := toks[i], toks[i+1], toks[random.IntN(len(toks))]
	words := strings.Fields(strayWords)
	word := words[random.IntN(len(words))]
	line := strings.LastIndexByte(src[:a.start], '\n') + 1
	_, afterLine, _ := strings.Cut(src[line:], "\n")
	edits := [][]string{
		{src[:a.start], src[a.end:]},
		{src[:a.start], src[b.start:b.end], src[a.end:b.start], src[a.start:a.end], src[b.end:]},
		{src[:a.start], word, " ", src[a.start:]},
		{src[:a.start], word, src[a.end:]},
		{src[:a.start], src[other.start:other.end], src[a.end:]},
		{src[:a.end-1], word, src[a.end-1:]},
		{src[:line], []string{" ", "    ", "\t"}[random.IntN(3)], src[line:]},
		{src[:line], strings.TrimPrefix(src[line:], strings.Repeat(" ", 1+random.IntN(8)))},
		{src[:line], afterLine},
		{src[:a.end]},
	}
	return []byte(strings.Join(edits[random.IntN(len(edits))], ""))
}

func damageAll(sources [][]byte, count int) [][]byte {
	random := rand.New(rand.NewPCG(1, 2))
	damaged := make([][]byte, count)
	for i := range damaged {
		damaged[i] = damage(random, string(sources[random.IntN(len(sources))]))
	}
	return damaged
}

func sampleSize(quick, thorough int) int {
	if *full {
		return thorough
	}
	return quick
}

func TestDamagedFiles(t *testing.T) {
	py := findPython(t)
	_, sources := readSources(t, py.stdlib)
	sources = slices.DeleteFunc(sources, func(src []byte) bool { return len(src) < 200 || len(src) > 12_000 })
	py.compare(t, damageAll(sources, sampleSize(1000, 20_000)))
}

// The table cases are dense in rare syntax, so damage to them reaches rules that real files seldom do.
func TestDamagedCases(t *testing.T) {
	var sources [][]byte
	for _, c := range readCases(t) {
		sources = append(sources, []byte(c.source))
	}
	findPython(t).compare(t, append(sources, damageAll(sources, sampleSize(5000, 200_000))...))
}

// TestCPythonsOwnExamples reads the doctests and strings of CPython's tests, where the interpreter ships them.
func TestCPythonsOwnExamples(t *testing.T) {
	py := findPython(t)
	var sources [][]byte
	for _, name := range strings.Fields(`syntax grammar exceptions compile fstring tstring string_literals eof tokenize scope global
		generators genexps coroutines unpack_ex named_expressions positional_only_arg patma except_star type_params type_aliases`) {
		if text, err := os.ReadFile(filepath.Join(py.stdlib, "test", "test_"+name+".py")); err == nil {
			sources = slices.Concat(sources, doctests(string(text)), stringValues(mustParse(t, string(text))))
		}
	}
	if len(sources) == 0 {
		t.Skip("this interpreter ships without its tests")
	}
	py.compare(t, sources)
}

func doctests(text string) (sources [][]byte) {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " ")
		if code, ok := strings.CutPrefix(line, ">>> "); ok {
			sources = append(sources, []byte(code))
		} else if code, ok := strings.CutPrefix(line, "... "); ok && len(sources) > 0 {
			sources[len(sources)-1] = append(sources[len(sources)-1], code...)
		}
	}
	return sources
}

func stringValues(tree *Tree) (sources [][]byte) {
	for id := range tree.Root {
		if value, ok := tree.StringValue(id); ok {
			if strings.HasPrefix(strings.TrimLeft(value, "\n"), " ") {
				value = "if 1:\n" + value
			}
			sources = append(sources, []byte(value))
		}
	}
	return sources
}

func TestTreesMatchAst(t *testing.T) {
	py := findPython(t)
	if py.minor < 9 {
		t.Skip("ast has another shape before Python 3.9")
	}
	paths, all := readSources(t, py.stdlib)
	var names []string
	var sources [][]byte
	for i := 0; i < len(all); i += sampleSize(25, 1) {
		names, sources = append(names, paths[i]), append(sources, all[i])
	}
	for i, want := range py.ask(t, sources, "--shapes") {
		tree, err := Parse(sources[i])
		if err != nil || want.Message != "" || py.minor < 12 && hasKind(tree, FString) {
			continue // before Python 3.12, ast misplaces what is inside an f-string
		}
		got := outline(tree, tree.Root, 0, nil)
		slices.Sort(got)
		slices.Sort(want.Outline)
		same := 0
		for same < min(len(got), len(want.Outline)) && got[same] == want.Outline[same] {
			same++
		}
		if !slices.Equal(got, want.Outline) {
			t.Errorf("%s:\nwe have %.300s\nast has %.300s", names[i], fmt.Sprint(got[same:]), fmt.Sprint(want.Outline[same:]))
		}
	}
}

func hasKind(tree *Tree, kind Kind) bool {
	return slices.ContainsFunc(tree.Nodes, func(n Node) bool { return n.Kind == kind })
}

// outline mirrors the function of that name in oracle.py.
func outline(tree *Tree, id ID, depth int, lines []string) []string {
	if label := astLabel(tree, id); label != "" {
		if n := tree.Nodes[id]; n.Kind >= Name {
			first, last := tree.Line(n.Start), tree.Line(n.End)
			label += fmt.Sprintf(" %d:%d-%d:%d", first, n.Start-tree.lineStarts[first-1], last, n.End-tree.lineStarts[last-1])
		}
		lines = append(lines, fmt.Sprint(depth, " ", label))
		depth++
	}
	for _, kid := range tree.Kids(id) {
		lines = outline(tree, kid, depth, lines)
	}
	return lines
}

// astLabel returns "" for a node that ast has as neither a statement nor an expression.
func astLabel(tree *Tree, id ID) string {
	kind, parent := tree.Kind(id), tree.Kind(tree.Parent(id))
	context := map[Flags]string{0: ":Load", FlagStore: ":Store", FlagDelete: ":Del"}[tree.Nodes[id].Flags&(FlagStore|FlagDelete)]
	switch kind {
	case Invalid, Module, Block, Group, Ident, Param, TypeParam, WithItem, Case, Handler, Alias, Dotted, Keyword, DoubleStarred,
		Comparison, Pair, CompFor, MatchValue, MatchSequence, MatchMapping, MatchClass, MatchStar, MatchAs, MatchOr:
		return ""
	case Name:
		if tree.Has(id, FlagStore) && (parent == Handler || parent >= MatchValue) {
			return ""
		}
		return "Name:" + tree.Text(id) + context
	case Attribute:
		return "Attribute:" + tree.Text(tree.Kid(id, 1)) + context
	case Subscript:
		return "Subscript" + context
	case BinOp, BoolOp, UnaryOp, AugAssign:
		return kindName(kind) + ":" + opName(tree.Op(id))
	case Compare:
		label := "Compare"
		for _, kid := range tree.Kids(id)[1:] {
			label += ":" + opName(tree.Op(kid))
		}
		return label
	case Str:
		value, _ := tree.StringValue(id)
		return fmt.Sprintf("Str:%x", value)
	case FString:
		parts := tree.StringParts(id)
		for i, part := range parts {
			parts[i] = fmt.Sprintf("%x", part)
		}
		return "JoinedStr:" + strings.Join(parts, ",")
	case True, False, NoneLiteral:
		if parent == MatchValue {
			return ""
		}
		return "Constant"
	case Bytes, Int, Float, Imaginary, Ellipsis:
		return "Constant"
	case TString:
		return "TemplateStr"
	case ExprStmt:
		return "Expr"
	}
	if tree.Has(id, FlagAsync) {
		return "Async" + kindName(kind)
	}
	return kindName(kind)
}
