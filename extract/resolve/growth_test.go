package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/schema"
)

// numbered repeats a text, with each number below count in place of #.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

// missesOf returns the name and the suggestion of each failed lookup.
func missesOf(t *testing.T, program *resolve.Narrowed) map[any]any {
	rows, err := program.Rows(schema.Misses)
	if err != nil {
		t.Fatal(err)
	}
	columns, misses := map[string]int{}, map[any]any{}
	for i, column := range schema.Misses.Columns() {
		columns[column.Name] = i
	}
	for row := range rows.Len() {
		misses[rows.Value(row, columns["name"])] = rows.Value(row, columns["did_you_mean"])
	}
	return misses
}

// There are more ways through these modules than could ever be tried.
func TestStarImportsEnterEachModuleOnce(t *testing.T) {
	const count = 60
	chain := "-- m0.py --\ndef first(): pass\n"
	for i := 1; i < count; i++ {
		chain += fmt.Sprintf("-- m%d.py --\nfrom m%d import *\nfrom m%d import *\nfrom m%d import *\nlen([])\n", i, i-1, max(i-2, 0), max(i-3, 0))
	}
	tangle := "-- m0.py --\ndef first(): pass\n" + numbered(count/3, "-- n#.py --\nfrom m0 import *\nSTARS\nlen([])\n")
	for last, archive := range map[string]string{"m59": chain, "n7": strings.ReplaceAll(tangle, "STARS", numbered(count/3, "from n# import *\n"))} {
		p, program := open(t, txtar.Parse([]byte(archive+"-- main.py --\nfrom "+last+" import *\nfirst()\nfrist()\n")).Files...)
		if got := missesOf(t, program.Narrow(p.Targets(), nil, nil)); len(got) != 1 || got["frist"] != "first" {
			t.Errorf("through %s: got %v", last, got)
		}
	}
}

// Allocations stand for work, as they do not depend on the machine.
func TestWorkGrowsAsTheCodeDoes(t *testing.T) {
	for name, shape := range map[string]struct{ archive, repeated, miss, suggestion string }{
		"re-exports":  {"-- p/__init__.py --\n@-- main.py --\nfrom p import *\nGood7_(), God7_()\n@@", "from .m# import *\n@-- p/m#.py --\nclass Good#_: pass\n@-- u#.py --\nfrom p import *\nlen(Good#_())\n", "God7_", "Good7_"},
		"names":       {"-- m.py --\n@", "name_# = 1\nprint(nmae_#)\n", "nmae_7", "name_7"},
		"methods":     {"-- m.py --\nclass K:\n@@", " def method_#(self): pass\n@K().methd_#()\n", "methd_7", "method_7"},
		"subclasses":  {"-- m.py --\nclass Base:\n def run(self): pass\n@Base().rnu\n", "class M#(Base):\n f# = 1\ndef u#(m: Base): return m.f#\n", "rnu", "run"},
		"conditional": {"-- m.py --\nclass K:\n def again(self): return self\ndef f(c):\n x = K()\n@ x.agian()\n", " if c == #:\n  x = x.again()\n", "agian", "again"},
	} {
		work := func(count int) float64 {
			archive := shape.archive
			for part := range strings.SplitSeq(shape.repeated, "@") {
				archive = strings.Replace(archive, "@", numbered(count, part), 1)
			}
			p, _ := open(t, txtar.Parse([]byte(archive)).Files...)
			return testing.AllocsPerRun(1, func() {
				got := missesOf(t, resolve.New(p, resolve.Options{Workers: 1}).Narrow(p.Targets(), nil, nil))
				if got[shape.miss] != shape.suggestion {
					t.Errorf("%s: %s gets %v, want %s", name, shape.miss, got[shape.miss], shape.suggestion)
				}
			})
		}
		if small, large := work(200), work(1000); large > 7*small {
			t.Errorf("%s: five times the code takes %.0f allocations, and not %.0f", name, large, small)
		}
	}
}
