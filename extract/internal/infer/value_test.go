package infer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
)

// Each snippet passes one expression to reveal.
func TestTypeOfAnExpression(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"literal", "reveal('a')", "str"},
		{"operator", "reveal(1 / 2)", "float"},
		{"method of a builtin", "reveal('a b'.split()[0])", "str"},
		{"class", "class A: ...\nreveal(A)", "type[m.A]"},
		{"module", "import os\nreveal(os)", "os"},
		{"absent module", "import absent\nreveal(absent.thing)", "?"},
		{"last binding", "x = 1\nx = 'a'\nreveal(x)", "str"},
		{"branches", "if input():\n    x = 1\nelse:\n    x = 'a'\nreveal(x)", "int | str"},
		{"isinstance", "def f(x: int | str):\n    if not isinstance(x, int):\n        reveal(x)", "str"},
		{"early return", "def f(x: str | None):\n    if x is None:\n        return\n    reveal(x)", "str"},
		{"unpacking", "a, *b, c = 1, 2, 'c'\nreveal(c)", "str"},
		{"loop", "def f(d: dict[str, bytes]):\n    for k, v in d.items():\n        reveal(v)", "bytes"},
		{"handler", "try:\n    input()\nexcept (KeyError, OSError) as e:\n    reveal(e)", "KeyError | OSError"},
		{"inferred result", "def f():\n    return b''\nreveal(f())", "bytes"},
		{"recursion", "def f():\n    return f()\nreveal(f())", "?"},
		{"await", "async def f() -> int: ...\nasync def g():\n    reveal(await f())", "int"},
		{"type variable", "def first[T](items: list[T]) -> T: ...\ndef f(a: list[str]):\n    reveal(first(a))", "str"},
		{"Self", "from typing import Self\nclass A:\n    def copy(self) -> Self: ...\nclass B(A): ...\nreveal(B().copy())", "m.B"},
		{"overload", "reveal(open('a', 'rb').read())", "bytes"},
		{"property", "class A:\n    @property\n    def size(self) -> int: ...\nreveal(A().size)", "int"},
		{"store on self", "class A:\n    def __init__(self):\n        self.items = []\nreveal(A().items)", "list"},
		{"method order", "class A:\n    x = 1\nclass B(A): ...\nclass C(A):\n    x = 'c'\nclass D(B, C): ...\nreveal(D().x)", "str"},
		{"context manager", "import contextlib\n@contextlib.contextmanager\ndef f():\n    yield 1\nwith f() as x:\n    reveal(x)", "int"},
		{"decorator that keeps", "def keep(f):\n    return f\n@keep\ndef f() -> int: ...\nreveal(f())", "int"},
		{"unknown decorator", "from absent import wrap\n@wrap\ndef f() -> int: ...\nreveal(f())", "?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if got := revealed(t, c.source); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// revealed names the alternatives of the argument of reveal, in order of name.
func revealed(t *testing.T, source string) string {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "m.py"), []byte(source+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := project.Open(project.Options{Root: root, Dir: root, Getenv: func(string) string { return "" }}, []string{"."})
	if err != nil {
		t.Fatal(err)
	}
	w := world.New(p, 1, func(string, []string, func(string, []byte) []byte) [][]byte {
		panic("a quick evaluator searched the project")
	}, nil)
	f := w.File(p.Targets()[0].Path)
	if f.Err != nil {
		t.Fatal(f.Err)
	}
	var names []string
	for i := range f.Scan() {
		if call := syntax.ID(i); python.CalleeName(f.Tree, call) == "reveal" {
			for _, each := range infer.New(w).Value(f, f.Kid(call, 1)).Alternatives() {
				names = append(names, strings.TrimPrefix(each.Describe(), "builtins."))
			}
		}
	}
	slices.Sort(names)
	return strings.Join(names, " | ")
}
