package engine_test

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

const soundProject = `-- shop.py --
"""A shop."""
import os.path
from collections import (
    Counter,
    namedtuple,
)
from dataclasses import dataclass

Pair = namedtuple("Pair", "left right")
LIMIT, NAME = 3, "shop"
try:
    import tomllib as toml
except ImportError as error:
    toml = None

@dataclass
class Item:
    title: str
    price: int = 0

class Cart:
    """Holds items.

    It is not for threads.
    """
    kind = "cart"

    def __init__(self, owner, *items):
        self.owner = owner
        self.items = list(items)

    @property
    def total(self):
        amount = sum(item.price for item in self.items)
        if amount > LIMIT:
            rebate = 1
        else:
            rebate = 0
        return amount - rebate

    def counts(self, start=0):
        for index, item in enumerate(self.items, start):
            yield Pair(index, item.title)

class GiftCart(Cart):
    def wrap(self):
        with open(os.path.join(NAME, self.kind)) as paper:
            return Counter(paper.read())

def make(owner):
    cart = GiftCart(owner, Item("pen", price=2))
    cart.note = f"for {owner}"
    return cart
-- main.py --
from shop import Cart, Item, LIMIT, make, toml

def send(cart: Cart):
    return cart.wrap().most_common(LIMIT), cart.owner, cart.total, toml

send(make("me")), make("you").note, Item("ink", 1).price
for pair in Cart("me").counts(start=1):
    print(pair.left)
`

// TestDamageCausesNoOtherFinding makes one seeded edit at a time to a sound file.
func TestDamageCausesNoOtherFinding(t *testing.T) {
	t.Parallel()
	s := unpack(t, []byte(soundProject), "")
	opts := s.options(t, engine.Likely)
	if report := verify(t, opts, "."); len(report.Findings) > 0 {
		t.Fatal(describe(report.Findings[0]))
	}
	source, _, _ := strings.Cut(strings.TrimPrefix(soundProject, "-- shop.py --\n"), "-- main.py --")
	// An edit that takes a name away would cause findings that are right.
	marks := regexp.MustCompile(`"""|[][(),:="]|\b(def|class|import|from|for|in|as|return|if|with)\b|(?m)^ +`).FindAllStringIndex(source, -1)
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		at := marks[random.IntN(len(marks))]
		mark := source[at[0]:at[1]]
		edits := []string{" ", " ", mark + mark, mark + "(", mark + ")", mark + "'", mark + " $ ", mark[1:] + "  "}
		damaged := source[:at[0]] + edits[random.IntN(len(edits))] + source[at[1]:]
		write(t, filepath.Join(s.root, "shop.py"), []byte(damaged))
		findings := verify(t, opts, ".").Findings
		isSyntaxError := func(f engine.Finding) bool { return f.Kind == "syntax_error" }
		if !slices.ContainsFunc(findings, isSyntaxError) {
			continue
		}
		for _, f := range slices.DeleteFunc(findings, isSyntaxError) {
			line := strings.Count(source[:at[0]], "\n")
			t.Errorf("with line %d as %q: %s", line+1, strings.Split(damaged, "\n")[line], describe(f))
		}
	}
}
