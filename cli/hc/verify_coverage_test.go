//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

const (
	oldShipping = "def untouched(order):\n    return order.items\n"
	newShipping = oldShipping + `

def ship(order, express):
    label = order.strip()
    if express:
        order.upper().split()
        "proved".upper()
        "excused".shout()  # hc: ignore
        return dict(
            when=order.title)
    return label
`
)

func TestVerifyCoverage_ListsWhatWasNeitherProvedNorRun(t *testing.T) {
	p := newPriceList(t)
	p.write("shipping.py", oldShipping)
	p.write("tests/test_shop.py", "import shipping\n\n\ndef test_ship():\n    assert getattr(shipping, 'sh' + 'ip')('a ', False) == 'a'\n")
	p.sh("git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a")
	p.write("shipping.py", newShipping)
	p.write("never_imported.py", "LIMIT = 1\n")
	p.sh("python -m pytest -q --cov=. --cov-report=json --cov-report=xml --cov-report=lcov")
	verify := func(file string, more ...string) []string {
		return append([]string{"verify", "--since", "HEAD", "--coverage", file}, more...)
	}
	for _, file := range []string{".coverage", "coverage.json", "coverage.xml", "coverage.lcov"} {
		var report engine.Report
		if err := json.Unmarshal([]byte(p.exits(0, "hc", verify(file, "--format", "json")...)), &report); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, r := range report.Unproved {
			got = append(got, fmt.Sprint(r.File, ":", r.Line, " ", r.Symbol))
		}
		want := []string{"shipping.py:8 upper", "shipping.py:8 split", "shipping.py:10 shout", "shipping.py:12 title"}
		if !slices.Equal(got, want) || len(report.Summary.Notices) > 0 {
			t.Errorf("%s: got %q with notices %q, want %q", file, got, report.Summary.Notices, want)
		}
		p.sh(fmt.Sprintf("head -c 70 %s > cut%[1]s", file))
		p.contains(p.run("hc", verify("cut"+file)...).stderr, "cannot use the coverage in cut"+file)
	}
	p.contains(p.exits(0, "hc", verify(".coverage")...), "neither proved nor run: 4 new", "shipping.py:8 `upper`, `split`: ", "shipping.py:10 `shout`: fails, but is excused by ignore_comment")
	p.contains(p.exits(0, "hc", verify(".coverage", "--format", "github")...), "::notice file=shipping.py,line=10,col=19,")
	p.contains(p.exits(0, "hc", verify(".coverage", "--format", "json", "shop.py")...), `"unproved": []`)
	if plain := p.exits(0, "hc", "verify", "--since", "HEAD", "--format", "json"); strings.Contains(plain, "unproved") {
		t.Errorf("the key is there without --coverage:\n%s", plain)
	}

	// A finding is not listed a second time.
	p.write("shipping.py", strings.Replace(newShipping, "  # hc: ignore", "", 1))
	p.write("extra.py", "def f(x):\n    return x.title\n")
	p.sh(`touch -t 200101010000 extra.py; touch -t 200201010000 .coverage; echo '{"files": {"other.py": {}}}' > foreign.json`)
	r := p.run("hc", verify(".coverage")...)
	p.contains(r.stdout, "1 issue(s)", "4 new reference(s)", "extra.py:2 `title`")
	p.contains(r.stderr, ".coverage is older than shipping.py", ".coverage does not measure extra.py")

	for message, arguments := range map[string][]string{
		"needs --since": {"verify", "--coverage", ".coverage"}, "needs a file": verify(""),
		"no such file": verify("absent.json"), "names none of the project's files": verify("foreign.json"),
	} {
		if r := p.run("hc", arguments...); r.exit != 2 || !strings.Contains(r.stderr, message) {
			t.Errorf("%q exited %d with %q, want 2 and %q", arguments, r.exit, r.stderr, message)
		}
	}
}
