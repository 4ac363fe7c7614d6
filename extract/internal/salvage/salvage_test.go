package salvage

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hc/hc/extract/internal/syntax"
)

// summary gives each damage as its lines, and the names that it binds.
func summary(tree *syntax.Tree) string {
	var parts []string
	for _, d := range tree.Damage {
		part := fmt.Sprint(tree.Line(d.Start), "-", tree.Line(d.End-1))
		for _, name := range d.Binds {
			part += " " + tree.Source[name.Start:name.End]
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestDamage(t *testing.T) {
	for source, want := range map[string]string{
		"a = f(1,\nb = 2\n":                                           "1-1 a",
		"a = f(x=1,\ny)\nb = 2\n":                                     "1-2 a y",
		"a = 'some text # b = 1\nc = 2\n":                             "1-1 a",
		"print 'set foo'  # x = 1\nprint 'a', (\nb)\nc = 1\n":         "1-1; 2-3",
		"if a\n    b = 1\n":                                           "",
		"@d\ndef f(:\n    local = 1\nx = 1\n":                         "1-3 f",
		"try:\n    a = 1\nexcept E e:\n    b = 1\nc = 1\n":            "1-4 a b",
		"try:\n    a = 1\nb = 1\n":                                    "1-2 a",
		"from m import (a,\n    b\nc = 1\n":                           "1-2 a b",
		"class A:\n    def f(self:\n        self.x = 1\n    y = 1\n":  "2-3 f x",
		"class A:\n    x = 1\n  y = 1\nz = 1\n":                       "1-3 A x y",
		"def f(a):\nb = a\nreturn b\ndef g(): ...\n":                  "1-3 f b",
		"a = 1\n<<<<<<< x\nb = 1\n=======\nc = 1\n>>>>>>> y\nd = 1\n": "3-5 b c",
		"'''A.'''\ndef f():\n    '''B.\ndef g():\n    '''C.'''\n":     "2-5 f g",
		"def f():\n    '''B.\ndef g():\n    '''A \"b.\n    '''\n":     "1-5 f g",
		"match a:\n    case (:\n        b = 1\nc = 1\n":               "1-3 match a b",
		"def f():\n    await g()\n    x = 1\n":                        "2-2",
		"a = '\xff'\nb = 1\x00\n":                                     "",
	} {
		if got := summary(Parse([]byte(source))); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestHostileInputIsBounded(t *testing.T) {
	stairs := ""
	for i := range 600 {
		stairs += strings.Repeat(" ", i) + "if a:\n"
	}
	for name, source := range map[string]string{
		"errors":    strings.Repeat("a = = 1\n", 2_000),
		"brackets":  "$" + strings.Repeat("([{", 50_000),
		"comments":  "if a:\n    $\n" + strings.Repeat("    # c\n", 50_000),
		"stairs":    stairs + strings.Repeat(" ", 600) + "f'{'",
		"quotes":    strings.Repeat("f'{\"", 50_000),
		"escapes":   "'" + strings.Repeat(`\'`, 100_000),
		"one line":  strings.Repeat("from a, ", 50_000),
		"prints":    strings.Repeat("print a\n", 20_000) + "(",
		"conflicts": strings.Repeat("<<<<<<< a\nb\n=======\nc\n>>>>>>> d\n", 5_000),
	} {
		began := time.Now()
		checkTree(t, []byte(source))
		if took := time.Since(began); took > 30*time.Second {
			t.Errorf("%s took %s", name, took)
		} else {
			t.Log(name, took)
		}
	}
}

func checkTree(t *testing.T, src []byte) {
	tree := Parse(src)
	if tree == nil {
		t.Fatal("no tree")
	}
	for i, node := range tree.Nodes[1:] {
		if id := syntax.ID(i + 1); node.Start > node.End || int(node.End) > len(tree.Source) || id != tree.Root && node.Parent <= id {
			t.Fatalf("node %d is out of place: %+v", id, node)
		}
	}
	for i, d := range tree.Damage {
		if tree.Kind(d.Node) != syntax.Damaged || i > 0 && tree.Damage[i-1].End > d.Start {
			t.Fatalf("damage %d is out of place: %+v", i, d)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("class A(B:\n  @d\n  def f(self):\n    self.x = f'{a\n   print 'a'\n")
	f.Add("try:\n\ta = '''\n<<<<<<< a\nb = (\n=======\n>>>>>>> b\nexcept E, e: \\\n")
	f.Add("def f():\nglobal é; return [x for x in\nmatch a:\n case 1: exec b\n")
	f.Fuzz(func(t *testing.T, source string) { checkTree(t, []byte(source)) })
}
