package syntax

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// layouts gives, for each Kind in order, its name and its number of children: exactly (=) or at least (+).
var layouts = func() (out []layout) {
	for _, entry := range strings.Fields(`Invalid=0 Module+0 Block+1 Group+1 Ident=0 FunctionDef=6 ClassDef=5
		Param=3 TypeParam=3 Return=1 Delete+1 Assign+2 AugAssign=2 AnnAssign=3 TypeAlias=3 For=4 While=3
		If=3 With=2 WithItem=2 Match+2 Case=3 Raise=2 Try=4 Handler=3 Assert=2 Import+1 ImportFrom+1
		Alias=2 Dotted+1 Global+1 Nonlocal+1 ExprStmt=1 Pass=0 Break=0 Continue=0 Name=0 Attribute=2
		Subscript=2 Slice=3 Call+1 Keyword=2 Starred=1 DoubleStarred=1 BoolOp+2 BinOp=2 UnaryOp=1 Compare+2
		Comparison=1 NamedExpr=2 Lambda=2 IfExp=3 Await=1 Yield=1 YieldFrom=1 Tuple+0 List+0 Set+1 Dict+0
		Pair=2 ListComp+2 SetComp+2 DictComp+2 GeneratorExp+2 CompFor+2 Str=0 Bytes=0 FString+0 TString+0
		Int=0 Float=0 Imaginary=0 True=0 False=0 NoneLiteral=0 Ellipsis=0 Damaged+0 MatchValue=1 MatchSequence+0
		MatchMapping=2 MatchClass+1 MatchStar=1 MatchAs=2 MatchOr+2`) {
		sign := len(entry) - 2
		out = append(out, layout{entry[:sign], int(entry[sign+1] - '0'), entry[sign] == '='})
	}
	return out
}()

type layout struct {
	name  string
	kids  int
	exact bool
}

func kindName(kind Kind) string { return layouts[kind].name }

var opNames = strings.Fields(`- Add Sub Mult MatMult Div FloorDiv Mod Pow LShift RShift BitOr BitXor BitAnd And Or Not Invert
	UAdd USub Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn positional normal varargs keyword varkeywords`)

func opName(op Op) string { return opNames[op] }

// checkInvariants checks all that kind.go and tree.go promise of any tree.
func checkInvariants(t *testing.T, tree *Tree) {
	t.Helper()
	if tree.Nodes[None] != (Node{}) || int(tree.Root) != len(tree.Nodes)-1 || tree.Parent(tree.Root) != None ||
		!utf8.ValidString(tree.Source) || strings.Contains(tree.Source, "\r") {
		t.Fatalf("bad root or source for %.200q", tree.Source)
	}
	held := 0
	for id := ID(1); id <= tree.Root; id++ {
		kids, want := tree.Kids(id), layouts[tree.Kind(id)]
		if len(kids) < want.kids || want.exact && len(kids) > want.kids || tree.Text(id) == "" && tree.Kind(id) != Module {
			t.Fatalf("%s %q has %d children", want.name, tree.Text(id), len(kids))
		}
		for _, kid := range kids {
			if kid == None {
				continue
			}
			if held++; kid >= id || tree.Parent(kid) != id || !tree.Contains(id, kid) {
				t.Fatalf("%s %q does not hold %q", want.name, tree.Text(id), tree.Text(kid))
			}
		}
		tree.StringValue(id)
		if parts := tree.StringParts(id); parts != nil && (len(parts) > len(kids)+1 || len(kids) > 0 && len(parts) < 2) {
			t.Fatalf("%s has parts %q", tree.Text(id), parts)
		}
	}
	if held != len(tree.Nodes)-2 {
		t.Fatalf("%d nodes are outside the tree of %.200q", len(tree.Nodes)-2-held, tree.Source)
	}
	for _, span := range tree.Comments {
		if text := tree.Source[span.Start:span.End]; text[0] != '#' || strings.Contains(text, "\n") {
			t.Fatalf("bad comment %q", text)
		}
	}
}

// sketch prints a subtree. A leaf is its text, an absent child is _, and flags are suffixes.
func sketch(tree *Tree, id ID) string {
	kind := tree.Kind(id)
	out := kindName(kind)
	switch {
	case id == None:
		return "_"
	case layouts[kind].exact && layouts[kind].kids == 0:
		out = tree.Text(id)
	case kind == ImportFrom:
		out += fmt.Sprint(":", tree.Op(id))
	case tree.Op(id) != OpNone:
		out += ":" + opName(tree.Op(id))
	}
	for i, suffix := range []string{"=", "~", "@async", "@star"} {
		if tree.Has(id, 1<<i) {
			out += suffix
		}
	}
	if len(tree.Kids(id)) == 0 {
		return out
	}
	for _, kid := range tree.Kids(id) {
		out += " " + sketch(tree, kid)
	}
	return "(" + out + ")"
}

func mustParse(t *testing.T, src string) *Tree {
	t.Helper()
	tree, err := Parse([]byte(src))
	if err != nil {
		t.Fatalf("%.200q: %v", src, err)
	}
	checkInvariants(t, tree)
	return tree
}

func TestShapes(t *testing.T) {
	for src, want := range map[string]string{
		"@d\nasync def f[T](a, /, b: int = 1, *c, d, **e) -> r: pass": "(FunctionDef@async f (Group d) (Group (TypeParam:normal T _ _)) " +
			"(Group (Param:positional a _ _) (Param:normal b int 1) (Param:varargs c _ _) (Param:keyword d _ _) (Param:varkeywords e _ _)) r (Block pass))",
		"class C(B, k=1, *a, **b): ...":     "(ClassDef C _ _ (Group B (Keyword k 1) (Starred a) (DoubleStarred b)) (Block (ExprStmt ...)))",
		"class C(): pass":                   "(ClassDef C _ _ _ (Block pass))",
		"type A[*U, **P, T: b = d] = v":     "(TypeAlias A= (Group (TypeParam:varargs U _ _) (TypeParam:varkeywords P _ _) (TypeParam:normal T b d)) v)",
		"type(x).a = b[0] = c, *d = e":      "(Assign (Attribute= (Call type x) a) (Subscript= b 0) (Tuple c= (Starred d=)) e)",
		"a //= 1":                           "(AugAssign:FloorDiv a= 1)",
		"a: int":                            "(AnnAssign a= int _)",
		"del a, (b.c, [d[0]]),":             "(Delete a~ (Tuple (Attribute~ b c) (List (Subscript~ d 0))))",
		"for a, b in c: break\nelse: pass":  "(For (Tuple a= b=) c (Block break) (Block pass))",
		"while a: continue":                 "(While a (Block continue) _)",
		"if a: pass\nelif b: pass\nelse: c": "(If a (Block pass) (If b (Block pass) (Block (ExprStmt c))))",
		"with (a, b as c,): pass":           "(With (Group (WithItem a _) (WithItem b c=)) (Block pass))",
		"with (a, b) as c: pass":            "(With (Group (WithItem (Tuple a b) c=)) (Block pass))",
		"try: a\nexcept* E as e: b\nfinally: c": "(Try (Block (ExprStmt a)) (Group (Handler@star E e= (Block (ExprStmt b)))) _ " +
			"(Block (ExprStmt c)))",
		"try: pass\nexcept A, B: pass": "(Try (Block pass) (Group (Handler (Tuple A B) _ (Block pass))) _ _)",
		"raise a from b":               "(Raise a b)",
		"assert a":                     "(Assert a _)",
		"import a.b as c, d":           "(Import (Alias (Dotted a b) c) (Alias (Dotted d) _))",
		"from ....a import (b as c,)":  "(ImportFrom:4 (Dotted a) (Alias (Dotted b) c))",
		"from . import *":              "(ImportFrom:1@star _)",
		"global a, b":                  "(Global a b)",
		"a if b else c":                "(ExprStmt (IfExp b a c))",
		"not a < b is not c or d":      "(ExprStmt (BoolOp:Or (UnaryOp:Not (Compare a (Comparison:Lt b) (Comparison:IsNot c))) d))",
		"-a ** -b ** c * d":            "(ExprStmt (BinOp:Mult (UnaryOp:USub (BinOp:Pow a (UnaryOp:USub (BinOp:Pow b c)))) d))",
		"a[:, 1::2]":                   "(ExprStmt (Subscript a (Tuple (Slice _ _ _) (Slice 1 _ 2))))",
		"a[*b]":                        "(ExprStmt (Subscript a (Tuple (Starred b))))",
		"{a: b, **c}":                  "(ExprStmt (Dict (Pair a b) (DoubleStarred c)))",
		"{a: b for a in c if d}":       "(ExprStmt (DictComp (Pair a b) (CompFor a= c d)))",
		"f(a async for a in b)":        "(ExprStmt (Call f (GeneratorExp a (CompFor@async a= b))))",
		"lambda: (a := (yield))":       "(ExprStmt (Lambda _ (NamedExpr a= (Yield _))))",
		"'a' f'{b!r:{c}}' f'{d=}'":     "(ExprStmt (FString b c d))",
		"t'{a}'":                       "(ExprStmt (TString a))",
		"ﬁ.ª":                          "(ExprStmt (Attribute fi a))",
		"match a, b:\n case [None, *_] | -1 as c if d: pass": "(Match (Tuple a b) (Case (MatchAs (MatchOr (MatchSequence (MatchValue None) " +
			"(MatchStar _)) (MatchValue (UnaryOp:USub 1))) c=) d (Block pass)))",
		"match a:\n case {b.c: C(_, k=d), **e}: pass": "(Match a (Case (MatchMapping (Group (Pair (Attribute b c) " +
			"(MatchClass C (MatchAs _ _) (Keyword k (MatchAs _ d=))))) e=) _ (Block pass)))",
	} {
		tree := mustParse(t, src)
		if got := sketch(tree, tree.Kid(tree.Root, 0)); got != want {
			t.Errorf("%s\n got %s\nwant %s", src, got, want)
		}
	}
}

func TestSpansAndPositions(t *testing.T) {
	tree := mustParse(t, "# one\r\n@d\r\ndef f():\r\n    é = (a) + (b)  # two\r\n\r\nx")
	def := tree.Kid(tree.Root, 0)
	sum := tree.Kid(tree.Kid(tree.Kid(def, 5), 0), 1)
	line, col := tree.Position(tree.Nodes[sum].Start)
	got := fmt.Sprintf("%q %q %v %d:%d %v", tree.Text(def), tree.Text(tree.Kid(sum, 0)),
		tree.Has(tree.Kid(sum, 0), FlagParenthesized), line, col, tree.Comments)
	if want := `"@d\ndef f():\n    é = (a) + (b)" "a" true 4:9 [{0 5} {38 43}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
