package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestDeps(t *testing.T) {
	s, _ := openLookups(t, "-- tool.py --\n# /// script\n# dependencies = [\"rich\"]\n# ///\nimport rich.table, distutils, os\nfrom . import x\nfrom shop.gone import *\nfrom fast import *\n")
	found, err := s.Deps(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range found.Dependencies {
		got = append(got, fmt.Sprint(d))
	}
	want := []string{
		"{elsewhere undeclared false  [elsewhere]  1 shop/cart.py:2 0 }",
		"{fast undeclared true  [fast]  1 tool.py:7 0 }",
		"{pyyaml not imported false  [yaml _yaml] requirements.txt 0  0 PyYAML}",
		"{rich used false  [rich] tool.py 1 tool.py:4 0 rich}",
		"{web-client used true 2.1 [web] requirements.txt 2 shop/cart.py:1 6 web-client}",
	}
	if !slices.Equal(got, want) || !slices.Equal(found.PackagesLoaded, []string{"fast", "web-client"}) || found.TotalAPIs != 6 {
		t.Errorf("got %v and %d of\n%s", found.PackagesLoaded, found.TotalAPIs, strings.Join(got, "\n"))
	}
}

func TestLoadPackage(t *testing.T) {
	s, _ := openLookups(t, "")
	const web = "web.GONE web.Session web.get web.sessions web.sessions.Base web.sessions.Session"
	for name, want := range map[string]string{"web": web, "Web_Client": web, "shop.main": "shop.main.run", "absent": "", "../shop": ""} {
		found, err := s.LoadPackage(t.Context(), name)
		if err != nil || strings.Join(found.APIs, " ") != want || found.APICount != len(strings.Fields(want)) || found.APIs == nil {
			t.Errorf("%s: got %+v, %v", name, found, err)
		}
	}
}
