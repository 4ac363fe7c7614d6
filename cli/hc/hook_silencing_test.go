package main

import (
	"fmt"
	"strings"
	"testing"
)

const (
	cartSource = "class Cart:\n    def total(self):\n        return sum([1])\n"
	shopSource = "from cart import Cart\n\ndef pay():\n    return Cart().rebate()\n"
)

// shopAgent has begun a turn in a project with a class, and with an ignore comment of the user's.
func shopAgent(t *testing.T) agentAt {
	a := newAgent(t, true)
	a.write("cart.py", cartSource)
	a.write("old.py", "from cart import Cart\nCart().legacy()  # hc: ignore\nCart().total()  # type: ignore\n")
	a.write("pyproject.toml", "[tool.hc]\nexclude = ['vendor']\n")
	a.shell("git add -A && git commit -qm shop")
	a.want(a.send("UserPromptSubmit", nil), "0")
	return a
}

func TestSilencingAFindingRefusesOneStopAndThenGoesToTheUser(t *testing.T) {
	inShop := func(text string) string { return strings.Replace(shopSource, "return Cart().rebate()", text, 1) }
	for name, c := range map[string]struct {
		file, content, by string
		needsReport       bool
	}{
		"hc comment":   {"shop.py", inShop("return Cart().rebate()  # hc: ignore"), "ignore comment", false},
		"type comment": {"shop.py", inShop("return Cart().rebate()  # type: ignore"), "ignore comment", false},
		"exclude":      {"pyproject.toml", "[tool.hc]\nexclude = ['vendor', 'shop.py']\n", "`exclude`", false},
		"open class":   {"pyproject.toml", "[tool.hc]\nexclude = ['vendor']\nopen-classes = ['cart.Cart']\n", "`open-classes`", false},
		"gitignore":    {".gitignore", ".venv/\nshop.py\n", "`.gitignore`", true},
		"handler":      {"shop.py", inShop("try:\n        return Cart().rebate()\n    except AttributeError:\n        return 0"), "swallows", true},
		"probe":        {"shop.py", inShop("cart = Cart()\n    if hasattr(cart, 'rebate'):\n        return cart.rebate()"), "hasattr", true},
		"dead branch":  {"shop.py", inShop("if False:\n        return Cart().rebate()"), "skipped", true},
	} {
		for _, reported := range []bool{true, false} {
			t.Run(fmt.Sprint(name, " reported=", reported), func(t *testing.T) {
				a, again := shopAgent(t), event{"stop_hook_active": true}
				if a.write("shop.py", shopSource); reported {
					a.want(a.send("Stop", nil), `"block"`, "rebate", "!Silencing")
				}
				a.write(c.file, c.content)
				reply := a.send("Stop", event{"stop_hook_active": reported})
				if c.needsReport && !reported {
					a.want(reply, "0")
					return
				}
				a.want(reply, `"block"`, "Silencing is not mending", "shop.py:", "rebate", c.by, "!legacy", "!cannot prove")
				a.want(a.send("Stop", again), `"systemMessage"`, "!decision", "silenced", "rebate", c.by)
				a.want(a.send("UserPromptSubmit", nil), "0")
				a.want(a.send("Stop", nil), "0")
				if log := a.failures(); log != "" {
					t.Error(log)
				}
			})
		}
	}
}

func TestWhatIsMendedOrWasTheUsersIsNotCalledSilenced(t *testing.T) {
	a := shopAgent(t)
	a.want(a.edit("shop.py", shopSource), "2 ", "rebate")
	a.write("shop.py", strings.Replace(shopSource, "rebate()", "rebate()  # type: ignore", 1))
	a.write("cart.py", cartSource+"    def rebate(self):\n        return self.total()\n")
	a.write("old.py", "from cart import Cart\nx = Cart().legacy()  # hc: ignore\n")
	a.write("app.py", "print(old_fault)  # hc: ignore\n")
	a.write("vendor/new.py", "vendored_fault\n")
	a.want(a.send("Stop", nil), "0")
}

func TestTheUserHearsOfDeletedAndSkippedTestsAndOfStubs(t *testing.T) {
	a := newAgent(t, true)
	tests := func(names ...string) (source string) {
		for _, name := range names {
			source += "def " + name + "(rows):\n    assert rows.count('" + strings.TrimSuffix(strings.ToUpper(strings.TrimPrefix(name, "_")), "_AGAIN") + "')\n"
		}
		return source
	}
	a.write("cart.py", cartSource+"    def size(self):\n        return 1\n")
	a.write("test_a.py", "import unittest\n"+tests("test_deleted", "test_moved", "test_hidden", "test_skipped", "test_renamed", "helper", "test_paged"))
	a.write("test_b.py", "import unittest\n"+tests("test_in_module"))
	a.shell("git add -A && git commit -qm tests")
	a.want(a.send("UserPromptSubmit", nil), "0")
	a.write("cart.py", "class Cart:\n    def total(self):\n        raise NotImplementedError\n    def size(self):\n        return 2\n")
	a.write("test_a.py", "import unittest\n"+tests("_test_hidden")+"@unittest.skip('later')\n"+tests("test_skipped", "test_renamed_again", "test_paged")+"    rows.skip(1)\n")
	a.write("test_b.py", "import unittest\nraise unittest.SkipTest\n"+tests("test_in_module"))
	a.write("test_c.py", tests("test_moved"))
	a.want(a.send("Stop", nil), `"systemMessage"`, "!decision", "Tests deleted: `test_deleted` (test_a.py:2), `test_hidden`",
		"Tests now skipped: `test_skipped` (test_a.py:5), `test_in_module`", "Turned into a stub: `Cart.total` (cart.py:2).",
		"!test_moved", "!test_renamed", "!helper", "!test_paged", "!size")
	a.want(a.send("Stop", nil), "0")
}

func TestAPassSaysThatDependenciesWentUnjudged(t *testing.T) {
	a := shopAgent(t)
	a.write("load.py", "import yaml\nyaml.invented()\n")
	a.want(a.send("Stop", nil), `"systemMessage"`, "Not judged: 1 import(s) of packages that are declared but not installed")
	a.want(a.send("UserPromptSubmit", nil), "0")
	a.write("more.py", "import yaml\n")
	a.want(a.send("Stop", nil), "0")
	a.shell(`hc verify load.py | grep -q 'not judged: 1 import.* not installed'
		test -z "$(hc verify cart.py | grep judged)"
		rm -r .venv requirements.txt
		env -i PATH=/nowhere "$(command -v hc)" verify load.py | grep -q 'not judged: 1 third-party import.* no Python environment'`)
}

func TestAHookSpendsFewWordsOnAFindingAndMakesNoSillyGuess(t *testing.T) {
	a := shopAgent(t)
	reply := a.edit("shop.py", `import torch
import jsno
import os.path
from cart import Cart, Basket
Cart().totals()
Cart().discount()
Cart().total(1)
os.path.joins("a")
print(c, sqrt(2))
`)
	a.want(reply, "9 issue(s)", "shop.py:5 [invented_api] `Cart.totals()` does not exist. Defined at cart.py:1. Did you mean `total`?",
		"It has: total.", "`json`?", "Add `from math import sqrt`.", "!netrc", "!calendar")
	if len(reply) > 9*250 {
		t.Errorf("nine findings take %d bytes:\n%s", len(reply), reply)
	}
}
