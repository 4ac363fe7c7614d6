package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

// openLookups opens testdata/lookup/project.txtar, with any further files.
func openLookups(t *testing.T, more string) (*engine.Snapshot, engine.Options) {
	t.Helper()
	archive, err := os.ReadFile("../testdata/lookup/project.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return openArchive(t, string(archive)+more)
}

func openArchive(t *testing.T, archive string) (*engine.Snapshot, engine.Options) {
	t.Helper()
	opts := unpack(t, []byte(archive), "").options(t, engine.High)
	s, err := engine.Open(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s, opts
}

var apiCases = []struct {
	api    string
	status engine.Existence
	// says is part of the printed answer.
	says string
}{
	{"os.path.join", engine.NameExists, "join(a, *p)"},
	{"len", engine.NameExists, "builtins.len"},
	{"str.removeprefix", engine.NameExists, "Kind:method"},
	{"sys.stdout.write", engine.NameExists, "write("},
	{"xml.etree.ElementTree.parse", engine.NameExists, "Origin:stdlib"},
	{"web.Session.mount", engine.NameExists, "web/sessions.py:6 Signatures:[mount(prefix, adapter=None)] Installed:web-client 2.1"},
	{"web.Session.close", engine.NameExists, "web.sessions.Base.close"},
	{"web.Session.headers", engine.NameExists, "Kind:attribute"},
	{"web.Session", engine.NameExists, "Session(timeout=5)"},
	{"web.sessions", engine.NameExists, "Kind:module"},
	{"shop.cart.Cart.size", engine.NameExists, "Kind:property"},
	{"shop.main.run", engine.NameExists, "shop/main.py:1"},
	{"shop.cart.Cart.mount", engine.NameExists, "Origin:installed"},

	{"os.getcw", engine.NameMissing, "Suggestion:[os.getcwd os.getcwdb"},
	{"os.path.joyn", engine.NameMissing, "Attribute not found on module"},
	{"str.remove_prefix", engine.NameMissing, "[str.removeprefix"},
	{"lenn", engine.NameMissing, "Suggestion:[len"},
	{"jsonn.loads", engine.NameMissing, "Reason:unknown module"},
	{"asyncio.coroutine", engine.NameMissing, "Removed in Python 3.11."},
	{"distutils.core", engine.NameMissing, "Removed in Python 3.12."},
	{"web.Session.mont", engine.NameMissing, "[web.Session.mount"},
	{"web.fetch", engine.NameMissing, "Installed:web-client 2.1 Advice:fetch was removed; use get instead"},
	{"shop.cart.Cart.totl", engine.NameMissing, "[shop.cart.Cart.total"},
	{"shop.nowhere.f", engine.NameMissing, "Owner:shop "},

	{"shop.cart.Proxy.anything", engine.NameUnknown, "__getattr__"},
	{"shop.cart.Heir.anything", engine.NameUnknown, "unresolved base"},
	{"shop.cart.Cart.patched", engine.NameUnknown, "store in shop.views"},
	{"shop.broken.half.anything", engine.NameUnknown, "unknown receiver"},
	{"shop.cart.later.anything", engine.NameUnknown, "unknown receiver"},
	{"fast.anything", engine.NameUnknown, "compiled"},
	{"yaml.safe_load", engine.NameUnknown, "declared but not installed: pyyaml"},
}

func TestCheckAPIAgreesWithVerify(t *testing.T) {
	uses := ""
	for i, c := range apiCases {
		top, _, _ := strings.Cut(c.api, ".")
		line := "import " + top
		if slices.Contains([]string{"len", "lenn", "str"}, top) {
			line = ""
		}
		uses += fmt.Sprintf("-- use%d.py --\n%s\n%s()\n", i, line, c.api)
	}
	s, opts := openLookups(t, uses)
	findings := verify(t, opts).Findings
	for i, c := range apiCases {
		check, err := s.CheckAPI(t.Context(), c.api)
		if err != nil {
			t.Fatal(err)
		}
		if check.Status != c.status || !strings.Contains(fmt.Sprintf("%+v", check), c.says) || len(check.Suggestion) > 3 {
			t.Errorf("got %+v, want %s with %q", check, c.status, c.says)
		}
		refuted := slices.ContainsFunc(findings, func(f engine.Finding) bool {
			return f.File == fmt.Sprintf("use%d.py", i) && (f.Kind == "invented_api" || f.Kind == "undefined_symbol")
		})
		// On the class itself, verify knows that an instance's __getattr__ does not apply.
		if check.Valid == refuted && c.says != "__getattr__" {
			t.Errorf("%s: valid is %v, but verify reports it: %v", c.api, check.Valid, refuted)
		}
	}
}

func TestCheckAPIShowsAModelsFields(t *testing.T) {
	s, err := engine.Open(unpack(t, []byte(`-- shop.py --
from django.db import models
class Dated(models.Model):
    created = models.DateTimeField()
    note = models.TextField()
    class Meta:
        abstract = True
class Book(Dated):
    PAGES = 3
    note = None
    title = models.CharField(max_length=80)
    sequel = models.ForeignKey("self", on_delete=models.CASCADE)
    cites = models.ManyToManyField("Book")
    def read(self): pass
`), realEnvironment(t)).options(t, engine.High))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for api, want := range map[string]string{
		"shop.Book": "[Book(*, created=..., title=..., sequel=...)] " +
			"[created: DateTimeField title: CharField sequel: ForeignKey(shop.Book) cites: ManyToManyField(shop.Book)]",
		"shop.Book.read": "[read()] []",
	} {
		if check, err := s.CheckAPI(t.Context(), api); err != nil || fmt.Sprint(check.Signatures, check.Fields) != want {
			t.Errorf("%s: got %+v, %v; want %s", api, check, err, want)
		}
	}
}

func TestOddNamesAreMissing(t *testing.T) {
	s, _ := openLookups(t, "")
	for _, name := range []string{"os.", ".os", "a b", "shop/cart", "shop/../shop.cart", "x' OR '1", "\\", ":api", "\x00", "\xff"} {
		api, err := s.CheckAPI(t.Context(), name)
		if err != nil || api.Valid {
			t.Errorf("check-api %q: %+v, %v", name, api, err)
		}
		symbol, err := s.CheckSymbol(t.Context(), name, "")
		if err != nil || symbol.Defined {
			t.Errorf("check-symbol %q: %+v, %v", name, symbol, err)
		}
	}
}

func TestCheckSymbol(t *testing.T) {
	s, opts := openLookups(t, "")
	for _, c := range []struct{ symbol, file, want string }{
		{"shop.cart.Cart.total", "", "exists shop/cart.py:11 [shop.cart.Cart.total] []"},
		{"shop.cart.Gift.total", "", "exists shop/cart.py:11 [shop.cart.Cart.total] []"},
		{"shop.cart.Gift.mount", "", "exists shop/cart.py:17 [web.sessions.Session.mount] []"},
		{"shop.cart.Cart.total.add", "", "exists shop/cart.py:12 [shop.cart.Cart.total.add] []"},
		{"shop.cart.Cart.__hidden", "", "exists shop/cart.py:15 [shop.cart.Cart._Cart__hidden] []"},
		{"shop.cart", "", "exists shop/cart.py:1 [shop.cart] []"},
		{"Gift.total", "", "exists shop/cart.py:11 [shop.cart.Cart.total] []"},
		{"total", "", "exists shop/cart.py:11 [shop.cart.Cart.total shop.views.total] []"},
		{"items", "", "exists shop/cart.py:6 [shop.cart.Cart.items] []"},
		{"add", "", "exists shop/cart.py:12 [shop.cart.Cart.total.add] []"},
		{"totl", "", "missing  [] [total]"},
		{"shop.cart.Crt", "", "missing  [] [shop.cart.Cart]"},
		{"Basket", "", "missing  [] []"},
		{"os.getcwd", "", "missing  [] []"},
		{"half", "", "exists shop/broken.py:1 [shop.broken.half] []"},
		{"Proxy.x", "", "unknown  [] []"},
		{"Basket", "shop/views.py", "exists shop/cart.py:4 [shop.cart.Cart] []"},
		{"Basket.total", filepath.Join(opts.Dir, "shop", "views.py"), "exists shop/cart.py:11 [shop.cart.Cart.total] []"},
		{"total", "shop/views.py", "exists shop/views.py:5 [shop.views.total] []"},
		{"total", "shop/cart.py", "exists shop/cart.py:11 [shop.cart.Cart.total] []"},
		{"web.get", "shop/views.py", "exists shop/views.py:1 [web.get] []"},
		{"len", "shop/views.py", "exists  [builtins.len] []"},
		{"shop.cart.Gift", "shop/views.py", "exists shop/cart.py:17 [shop.cart.Gift] []"},
		{"Gift", "shop/views.py", "missing  [] []"},
		{"Baskt", "shop/views.py", "missing  [] [Basket]"},
		{"half", "shop/broken.py", "exists shop/broken.py:1 [shop.broken.half] []"},
	} {
		check, err := s.CheckSymbol(t.Context(), c.symbol, c.file)
		if err != nil {
			t.Fatal(err)
		}
		location, names := "", []string{}
		if check.Location != nil {
			location = fmt.Sprintf("%s:%d", check.Location.File, check.Location.Line)
		}
		for _, definition := range check.Definitions {
			names = append(names, definition.Qualname)
		}
		if got := fmt.Sprint(check.Status, " ", location, " ", names, check.Suggestion); got != c.want || check.Defined == (check.Status == engine.NameMissing) {
			t.Errorf("%s in %q: got %s, want %s", c.symbol, c.file, got, c.want)
		}
	}
}
