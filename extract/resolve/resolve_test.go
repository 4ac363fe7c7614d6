package resolve_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/schema"
)

func open(t testing.TB, files ...txtar.File) (*project.Project, *resolve.Program) {
	t.Helper()
	root := t.TempDir()
	for _, file := range files {
		path := filepath.Join(root, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p, err := project.Open(project.Options{Root: root, Dir: root, Getenv: func(string) string { return "" }}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p, resolve.New(p, resolve.Options{Workers: 1})
}

const shop = `
-- shop/__init__.py --
-- shop/cart.py --
import os.path as p
from . import gone
LIMIT = 3
class Cart(dict, gone.Base):
    kind = "cart"
    def __init__(self, owner: str, /, *, size=LIMIT):
        self.owner = owner
    @property
    def total(self):
        return p.join(self.owner.strip(), sep=1)
-- main.py --
from shop.cart import Cart as C
def run(unknown):
    C("a").get(*unknown.keys)
-- broken.py --
def (
`

func TestTablesDescribeTheProject(t *testing.T) {
	_, program := open(t, txtar.Parse([]byte(shop)).Files...)
	source := program.Whole()
	for table, want := range map[*schema.Table][]string{
		schema.Files: {"broken.py broken 0 syntax error invalid syntax", "shop/cart.py shop.cart 10 ok <nil>"},
		schema.Symbols: {
			"shop/cart.py 3 1 3 LIMIT shop.cart.LIMIT variable shop.cart",
			"shop/cart.py 9 9 10 total shop.cart.Cart.total method shop.cart.Cart",
		},
		schema.Classes: {"shop/cart.py 4 Cart shop.cart.Cart <nil> false unresolved base"},
		schema.Bases:   {"shop/cart.py 4 shop.cart.Cart 1 dict builtins.dict", "shop/cart.py 4 shop.cart.Cart 2 gone.Base <nil>"},
		schema.Members: {
			"shop/cart.py 7 shop.cart.Cart owner shop.cart.Cart.owner instance attribute",
			"shop/cart.py 9 shop.cart.Cart total shop.cart.Cart.total property",
		},
		schema.Params: {
			"shop/cart.py 6 shop.cart.Cart.__init__ 2 owner positional_only true str <nil>",
			"shop/cart.py 6 shop.cart.Cart.__init__ 3 size keyword_only false <nil> LIMIT",
		},
		schema.Imports: {"main.py 1 23 shop.cart Cart C project shop/cart.py", "shop/cart.py 1 8 os.path <nil> p stdlib <nil>"},
		schema.Refs: {
			"main.py 3 5 main.run name C true <nil> shop.cart.Cart",
			"main.py 3 25 main.run attribute keys false <nil> <nil>",
			"shop/cart.py 10 18 shop.cart.Cart.total attribute join true os.path os.path.join",
		},
		schema.CallSites: {"main.py 3 5 main.run C shop.cart.Cart 1 0 false", "main.py 3 12 main.run get builtins.dict.get 0 0 true"},
	} {
		rows, err := source.Rows(table)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for row := range rows.Len() {
			var cells []string
			for column := range table.Columns() {
				cells = append(cells, fmt.Sprint(rows.Value(row, column)))
			}
			got = append(got, strings.Join(cells, " "))
		}
		for _, line := range want {
			if !slices.ContainsFunc(got, func(row string) bool { return strings.HasPrefix(row+" ", line+" ") }) {
				t.Errorf("%s lacks the row %q; it has:\n%s", table.Name, line, strings.Join(got, "\n"))
			}
		}
	}
}

// observeAll reads every cell of every table, and fails if any file could not be checked.
func observeAll(t *testing.T, src string) {
	p, program := open(t, txtar.File{Name: "m.py", Data: []byte(src)})
	for _, skipped := range program.Narrow(p.Targets(), nil, nil).Files {
		if strings.Contains(skipped.Problem, "internal error") {
			t.Fatal(skipped.Problem)
		}
	}
	source := program.Whole()
	for _, table := range schema.Tables() {
		if slices.Contains(schema.StoredTables(), table) {
			continue
		}
		rows, err := source.Rows(table)
		if err != nil {
			t.Fatal(err)
		}
		for row := range min(rows.Len(), 100) {
			for column := range table.Columns() {
				rows.Value(row, column)
			}
		}
	}
}

func TestLongChainsAndCyclesEnd(t *testing.T) {
	repeat := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i+1, i)
		}
		return text.String()
	}
	for name, src := range map[string]string{
		"assignments": "def f(): return v3000.x\nv0 = ''\n" + repeat(3000, "v%d = v%d.strip()\n"),
		"rebindings":  "def f(v):\n" + repeat(1500, " if v > %d: v = [v, %d]\n") + " v.x\n",
		"inheritance": "class C0: pass\n" + repeat(1000, "class C%d(C%d): pass\n") + "C1000().x\n",
		"diamonds":    "class C0: pass\n" + repeat(60, "class A%[1]d(C%[2]d): pass\nclass B%[1]d(C%[2]d): pass\nclass C%[1]d(A%[1]d, B%[1]d): pass\n") + "def f(c: C0): c.x\n",
		"returns":     "def f0(): return f2000()\n" + repeat(2000, "def f%[1]d(): return f%[2]d() or f%[2]d()\n") + "f0().x\n",
		"pairs":       "t0 = 1\n" + repeat(200, "t%[1]d = (t%[2]d, t%[2]d) if t0 else [t%[2]d]\n") + "t200.x\n",
		"aliases":     "T0 = int\n" + repeat(200, "T%[1]d = dict[T%[2]d, T%[2]d]\n") + "def f(t: T200): t[0].x\n",
		"forwarding":  "def f0(**k): f0(**k)\n" + repeat(100, "def f%[1]d(**k): f%[2]d(**k); f%[2]d(**k)\n") + "f100(x=1)\n",
		"self":        "class A(B, metaclass=A):\n __call__ = A()\n __get__ = A()\n x = A()\nclass B(A): pass\nA().x().y\ntype T = list[T]\ndef f(t: T): t[0].x\n",
	} {
		t.Run(name, func(t *testing.T) { observeAll(t, src) })
	}
}

func FuzzObserve(f *testing.F) {
	archives, err := filepath.Glob(filepath.Join("..", "..", "testdata", "cases", "*", "*.txtar"))
	if err != nil || len(archives) == 0 {
		f.Fatalf("no seeds: %v", err)
	}
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if file.Name == "main.py" {
				f.Add(string(file.Data))
			}
		}
	}
	f.Fuzz(observeAll)
}
