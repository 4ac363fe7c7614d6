package python_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

func extract(t *testing.T, src string) *python.File {
	t.Helper()
	file, err := python.Extract([]byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// lastRead returns the last place where a name is read.
func lastRead(f *python.File, name string) (found syntax.ID) {
	python.Walk(f.Tree, f.Root, func(node syntax.ID) bool {
		if f.Kind(node) == syntax.Name && f.Text(node) == name && !f.Has(node, syntax.FlagStore|syntax.FlagDelete) {
			found = node
		}
		return true
	})
	return found
}

func TestANameBelongsToTheScopeThatPythonGivesIt(t *testing.T) {
	for src, want := range map[string]string{
		"x = 1\nclass C:\n x = 2\n def m(self): return x":                 "module",
		"class C:\n x = 2\n def m(self, a=x): pass":                       "C",
		"class C:\n x = 2\n y = [1 for _ in x]":                           "C",
		"class C:\n x = 2\n y = [x for _ in ()]":                          "none",
		"class C:\n x = 2\n def m[T](self, a: x): pass":                   "C",
		"def f():\n x = 1\n def g():\n  global x\n  return x":             "none",
		"def f():\n def g():\n  nonlocal x\n  x = 2\n  return x\n x = 1":  "f",
		"def f():\n global x\n x = 1\ndef g(): return x":                  "module",
		"def f():\n [x := 1 for _ in ()]\n return x":                      "f",
		"[x for x in ()]\nx":                                              "none",
		"def f(v):\n match v:\n  case {'k': [*x]}: pass\n return x":       "f",
		"def f():\n try: pass\n except OSError as x: return lambda: x":    "f",
		"def f():\n import x.y\n return x":                                "f",
		"def f():\n from y import z as x\n class C:\n  def m(self): x\n ": "f",
	} {
		f := extract(t, src)
		got := "none"
		if symbol := f.ScopeAt(lastRead(f, "x")).Lookup("x"); symbol != nil {
			if got = symbol.Scope.Qualname; got == "" {
				got = "module"
			}
		}
		if got != want {
			t.Errorf("x belongs to %s, not %s, in:\n%s", got, want, src)
		}
	}
}

func TestANameIsUnboundOnlyIfNoPathBindsIt(t *testing.T) {
	for body, want := range map[string]bool{
		"print(x); x = 1":                                     true,
		"x = 1; del x; print(x)":                              true,
		"x = x + 1":                                           true,
		"x = 1; print(x)":                                     false,
		"for _ in c:\n  if c: print(x)\n  x = 1":              false,
		"x = 1\n if c: del x\n print(x)":                      false,
		"return\n print(x); x = 1":                            false,
		"g = lambda: x; x = 1":                                false,
		"try: x = 1; del x\n except OSError: print(x)":        false,
		"while c:\n  try: break\n  finally: x = 1\n print(x)": false,
	} {
		f := extract(t, "def f(c):\n "+body)
		node := lastRead(f, "x")
		if got := f.IsUnbound(node, f.ScopeAt(node).Lookup("x")); got != want {
			t.Errorf("unbound is %v in:\n %s", got, body)
		}
	}
}

func TestWritesAreFoundHoweverTheyAreSpelt(t *testing.T) {
	for src, want := range map[string]string{
		"a.b, (c.d, *e.f) = v":                      "a.b c.d e.f",
		"setattr(a, 'b', 1)":                        "a.b",
		"setattr(a, f'get_{n}_now', 1)":             "a.get_*_now",
		"setattr(a, 'on_%s' % n, 1)":                "a.on_*",
		"setattr(a, '{}_id'.format(n), 1)":          "a.*_id",
		"object.__setattr__(a, n + '_x', 1)":        "a.*_x",
		"a.__dict__.update(b=1, **c)":               "a.b a.*",
		"vars(a)['b'] = 1":                          "a.b",
		"globals()[n] = 1":                          ".*",
		"def f(a):\n d = a.__dict__\n d['b'] = 1":   "a.b",
		"def f(a):\n d = a.__dict__\n return d[1]":  "",
		"class C:\n def m(self): self.__b = 1":      "self._C__b",
		"a.__dict__ = b.__dict__":                   "",
		"print(sorted(globals()), getattr(a, 'b'))": "",
		"patch.object(a, 'b')":                      "a.b?",
		"monkeypatch.setattr(a, 'b', 1, raising=0)": "a.b",
	} {
		f := extract(t, src)
		var got []string
		for _, write := range f.Writes().All {
			if got = append(got, f.Text(write.Object)+"."+write.Pattern); write.Replaces {
				got[len(got)-1] += "?"
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q writes %q, want %q", src, got, want)
		}
	}
}

func TestMatches(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a", "a"}: true, {"a", "ab"}: false, {"*", ""}: true, {"get_*", "get_x"}: true, {"*_id", "id"}: false,
		{"a*a", "a"}: false, {"a*b*c", "a-b-c"}: true, {"a*b*c", "a-c-b"}: false, {"**", "x"}: true,
	} {
		if got := python.Matches(pair[0], pair[1]); got != want {
			t.Errorf("Matches(%q, %q) = %v", pair[0], pair[1], got)
		}
	}
}

func TestIgnoreComments(t *testing.T) {
	f := extract(t, "a  # hc: ignore[x, y]\nb  # noqa # hc:ignore\nc = '# hc: ignore'\nd  # hc: ignored\ne  # hc: ignore[x\n")
	if got, want := fmt.Sprint(python.Ignores(f.Tree)), "[{1 x} {1 y} {2 }]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASummaryKnowsEachWordInItsRole(t *testing.T) {
	summary := python.Summarize([]byte(`
import os.path, yaml
from . import near
class Cart(shop.Base):
    "Prose mentions docword."
    def total(self):
        local = Item(price=1)
        self.own = other.foreign = "--dry-run"
        self.ﬁle = 1
`))
	roles := map[string][]python.Role{
		"total": {python.Defined}, "own": {python.Defined}, "file": {python.Defined}, "foreign": {python.Stored}, "Base": {python.Inherited},
		"Item": {python.Called}, "price": {python.Keyworded}, "dry_run": {python.Quoted}, "cart": {python.ClassNamed}, "local": nil, "docword": nil,
	}
	for name, want := range roles {
		for role := python.Defined; role <= python.Stranded; role++ {
			if got := summary.Has(python.WordOf(role, name)); got != slices.Contains(want, role) {
				t.Errorf("%s in role %d: %v", name, role, got)
			}
		}
	}
	if got := string(summary.Imports()); got != "os yaml" {
		t.Errorf("imports: %q", got)
	}
	if broken := python.Summarize([]byte("def half(:\n")); !broken.Has(python.WordOf(python.Defined, "half")) {
		t.Error("a file that does not parse lost its definitions")
	}
}

func FuzzExtract(f *testing.F) {
	f.Add("class C[T](B):\n def m(self, *a):\n  try:\n   for x in [y := 1 for _ in a]: del x\n  finally: return\n")
	f.Add("match v:\n case [a, *b] | C(k=a) if a: setattr(v, f'{a}_%s' % b, globals())\nwhile 1:\n with raises(E): break\n")
	f.Fuzz(func(t *testing.T, src string) {
		python.Summarize([]byte(src))
		file, err := python.Extract([]byte(src))
		if err != nil {
			return
		}
		file.Writes()
		for id, point := range file.Flows[1:] {
			if at := python.FlowID(id + 1); point.Prev >= at || point.Dominator >= at || point.Kind == python.FlowJoin && point.Other >= at {
				t.Fatalf("point %d has a back edge: %+v", at, point)
			}
		}
		for i := range file.Nodes {
			if node := syntax.ID(i); file.Kind(node) == syntax.Name && file.Has(node, syntax.FlagStore) && file.ScopeAt(node).Lookup(file.Spelling(node)) == nil {
				t.Fatalf("%s is stored but has no symbol", file.Text(node))
			}
		}
	})
}
