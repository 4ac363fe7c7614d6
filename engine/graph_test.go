package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

func openGraph(t *testing.T, archive string) *engine.Snapshot {
	t.Helper()
	s, err := engine.Open(unpack(t, []byte(archive), "").options(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// Each `# edges:` comment lists all of its line's edges, those to builtins aside.
const graphProject = `-- shop/__init__.py --
from .core import Cart as Basket
from .core import *
-- shop/core.py --
def logged(f): return f
def price(): pass
cost = price  # edges: shop.core reference shop.core.price; shop.core.cost value shop.core.price
class Cart:
    def __init__(self): self.items = []
    def __enter__(self): return self
    def __call__(self): pass
    def __secret(self): pass
    @logged  # edges: shop.core.Cart.total call shop.core.logged
    def total(self): return self.size  # edges: shop.core.Cart.total attribute shop.core.Cart.size
    @property
    def size(self): return self.items  # edges: shop.core.Cart.size attribute shop.core.Cart.items
    def hide(self): self.__secret()  # edges: shop.core.Cart.hide call shop.core.Cart._Cart__secret
class Gift(Cart):  # edges: shop.core.Gift base shop.core.Cart
    def total(self): return super().total()  # edges: shop.core.Gift.total call shop.core.Cart.total
class Plain(Cart): pass
class Order:
    def total(self): pass
-- app.py --
import os.path, shop, absent.api
from os.path import join as glue
from shop.core import Order, Plain, cost
def f(cart: shop.Basket, either: Plain | Order, unknown):
    cart.total()  # edges: app.f call shop.core.Cart.total; app.f dispatch shop.core.Gift.total
    either.total()  # edges: app.f call shop.core.Cart.total; app.f call shop.core.Order.total
    unknown.total()  # edges: app.f call ?total
    made = shop.Basket()  # edges: app.f call shop.core.Cart; app.f call shop.core.Cart.__init__
    made.total()  # edges: app.f call shop.core.Cart.total
    made()  # edges: app.f call shop.core.Cart.__call__
    with made: pass  # edges: app.f call shop.core.Cart.__enter__
    shop.price()  # edges: app.f call shop.core.price
    cost()  # edges: app.f call shop.core.cost; app.f call shop.core.price
    os.path.join("a")  # edges: app.f call os.path.join
    glue("a")  # edges: app.f call os.path.join
    absent.api.get()  # edges: app.f call absent.api.get
    return [lambda: Order for _ in "a"]  # edges: app.f reference shop.core.Order
-- loop_a.py --
from loop_b import x
from loop_b import *
print(x, y)
-- loop_b.py --
from loop_a import x
from loop_a import *
`

func TestEdgesComeFromResolution(t *testing.T) {
	result, err := openGraph(t, graphProject).Query(t.Context(), `SELECT CONCAT(file, ':', line), CONCAT_WS(' ', source, kind, IF(by_name, CONCAT('?', name), target))
		FROM edges WHERE by_name OR target NOT LIKE 'builtins.%' ORDER BY 2`)
	if err != nil {
		t.Fatal(err)
	}
	got := map[any][]string{}
	for _, row := range result.Rows {
		got[row[0]] = append(got[row[0]], row[1].(string))
	}
	header, file, number := regexp.MustCompile(`^-- (.*) --$`), "", 0
	for line := range strings.SplitSeq(graphProject, "\n") {
		if number++; header.MatchString(line) {
			file, number = header.FindStringSubmatch(line)[1], 0
		}
		place := fmt.Sprintf("%s:%d", file, number)
		if _, want, marked := strings.Cut(line, "# edges: "); marked && strings.Join(got[place], "; ") != want {
			t.Errorf("%s: got %q, want %q", place, got[place], want)
		}
	}
}

func TestSymbolsAreFoundAsUsersSpellThem(t *testing.T) {
	s := openGraph(t, graphProject)
	for name, want := range map[string]string{
		"Gift.total": "shop.core.Gift.total", "price": "shop.core.price", "core": "shop.core", "shop": "shop",
		"shop.Basket": "shop.core.Cart", "shop.Basket.total": "shop.core.Cart.total", "Plain.total": "shop.core.Cart.total",
		"Cart.items": "shop.core.Cart.items", "Cart.__secret": "shop.core.Cart._Cart__secret",
		"os.path.join": "os.path.join", "os.path.split": "os.path.split", "eval": "builtins.eval", "absent": "absent",
	} {
		if graph, err := s.CallGraph(t.Context(), name, engine.GraphOptions{}); err != nil || graph.Symbol != want {
			t.Errorf("%s: got %+v, %v; want %s", name, graph, err, want)
		}
	}
	for name, want := range map[string]string{
		"total":        "Symbol is ambiguous: total may be shop.core.Cart.total, shop.core.Gift.total, shop.core.Order.total",
		"prise":        "Symbol not found in project: prise (did you mean shop.core.price?)",
		"os.path.zzzz": "Symbol not found in project: os.path.zzzz",
		`'\:x..%`:      `Symbol not found in project: '\:x..%`,
	} {
		var unknown *engine.SymbolError
		if _, err := s.Impact(t.Context(), name, engine.GraphOptions{}); !errors.As(err, &unknown) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

// The oracle is a breadth-first search of a random call graph, which has cycles.
func TestImpactIsABreadthFirstSearch(t *testing.T) {
	const functions = 40
	random, source := rand.New(rand.NewPCG(4, 4)), "-- m.py --\nclass C:\n"
	type call struct {
		from, to int
		byName   bool
	}
	var calls []call
	for from := range functions {
		source += fmt.Sprintf("    def f%d(self, other):\n        pass\n", from)
		for range random.IntN(4) {
			each, receiver := call{from, random.IntN(functions), random.IntN(3) == 0}, "self"
			if each.byName {
				receiver = "other"
			}
			calls, source = append(calls, each), source+fmt.Sprintf("        %s.f%d(0)\n", receiver, each.to)
		}
	}
	search := func(start int, opts engine.GraphOptions, backwards bool) (found []string) {
		depths := map[int]int{start: 0}
		for depth := 1; depth <= opts.Depth; depth++ {
			for _, each := range calls {
				if backwards {
					each.from, each.to = each.to, each.from
				}
				before, reached := depths[each.from]
				if _, seen := depths[each.to]; reached && before == depth-1 && !seen && (opts.NameMatches || !each.byName) {
					depths[each.to], found = depth, append(found, fmt.Sprintf("m.C.f%d@%d", each.to, depth))
				}
			}
		}
		return slices.Sorted(slices.Values(found))
	}
	s := openGraph(t, source)
	for start := range 24 {
		opts := engine.GraphOptions{Depth: []int{1, 3, engine.MaxDepth}[start%3], NameMatches: start%2 == 0}
		impact, err := s.Impact(t.Context(), fmt.Sprint("f", start), opts)
		if err != nil {
			t.Fatal(err)
		}
		for backwards, reached := range map[bool][]engine.Reached{true: impact.Dependents, false: impact.Dependencies} {
			var got []string
			for _, each := range reached {
				got = append(got, fmt.Sprintf("%s@%d", each.Symbol, each.Depth))
			}
			if slices.Sort(got); !slices.Equal(got, search(start, opts, backwards)) {
				t.Errorf("f%d %+v backwards=%t: got %v, want %v", start, opts, backwards, got, search(start, opts, backwards))
			}
		}
	}
}

func TestTheRecursiveStepsLookEdgesUp(t *testing.T) {
	s := openGraph(t, graphProject)
	statement, err := s.ImpactSQL(t.Context(), "price", engine.GraphOptions{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := s.Query(t.Context(), "EXPLAIN PLAN "+statement)
	if err != nil {
		t.Fatal(err)
	}
	if plan := fmt.Sprint(result.Rows); strings.Count(plan, "key: e.") < 2 {
		t.Errorf("the plan does not look edges up in both walks:\n%s", plan)
	}
}
