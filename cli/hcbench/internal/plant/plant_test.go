package plant_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/hc/hc/cli/hcbench/internal/corpus"
	"github.com/hc/hc/cli/hcbench/internal/plant"
	"github.com/hc/hc/cli/hcbench/internal/testenv"
)

const classes = "class Cart:\n    def add(self): ...\n    def clear(self): ...\n    def twice(self): ...\n" +
	"class Bag:\n    def twice(self): ...\n    def _hidden(self): ...\n"

// plantIn returns the survey, and the planted text of shop/a.py.
func plantIn(t *testing.T, env corpus.Env, seed string) (plant.Result, string) {
	t.Helper()
	root := t.TempDir()
	if err := env.Project(root, "shop"); err != nil {
		t.Fatal(err)
	}
	survey, err := plant.Into(t.Context(), env.Python(), root, seed)
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(root, "shop/a.py"))
	if err != nil {
		t.Fatal(err)
	}
	return survey, string(text)
}

func TestEachKindIsPlantedWhereItIsSaidToBe(t *testing.T) {
	source := "from os import sep\r\n"
	for i := range 80 {
		source += fmt.Sprintf("def f%d(c):\r\n    x = 'é', c.add()\r\n    return len(c.items)\r\n", i)
	}
	survey, text := plantIn(t, testenv.New(t, map[string]string{"shop/a.py": source, "shop/b.py": classes}), "1")

	const fresh = `[a-z]+_[a-z]+_[a-z]{5}`
	shapes := map[string]string{
		"import":    `from os import sep, [A-Z]+_[A-Z]+_[A-Z]{5}`,
		"method":    `x = 'é', c\.` + fresh + `\(\)`,
		"borrowed":  `x = 'é', c\.clear\(\)`,
		"attribute": `return len\(c\.` + fresh + `\)`,
		"name":      `return ` + fresh + `\(c\.items\)`,
		"keyword":   `(x = 'é', c\.add\(|return len\(c\.items, )` + fresh + `=1\)`,
		"arity":     `(x = 'é', c\.add\(|return len\(c\.items, )1, 2, 3\)`,
	}
	lines, seen := strings.Split(source, "\r\n"), map[string]bool{}
	for _, invention := range survey.Inventions {
		if !regexp.MustCompile("^" + shapes[invention.Kind] + "$").MatchString(invention.Source) {
			t.Errorf("%s is no invention of kind %s", invention.Source, invention.Kind)
		}
		old := &lines[invention.Line-1]
		*old, seen[invention.Kind] = strings.Replace(*old, strings.TrimSpace(*old), invention.Source, 1), true
	}
	if text != strings.Join(lines, "\r\n") {
		t.Error("the file's changes are not the listed inventions")
	}
	if len(survey.Inventions) != 81 || len(seen) != len(plant.Kinds()) || survey.Lines != 248 {
		t.Errorf("%d inventions of kinds %v in %d lines", len(survey.Inventions), seen, survey.Lines)
	}
}

func TestTheSeedDecides(t *testing.T) {
	env := testenv.New(t, map[string]string{"shop/a.py": "from os import sep\ndef f(c):\n    c.add()\n"})
	_, first := plantIn(t, env, "1")
	_, again := plantIn(t, env, "1")
	_, other := plantIn(t, env, "2")
	if first != again || first == other {
		t.Errorf("seed 1:\n%s\nseed 1 again:\n%s\nseed 2:\n%s", first, again, other)
	}
}

func TestUnfairSitesAreLeftAlone(t *testing.T) {
	survey, _ := plantIn(t, testenv.New(t, map[string]string{
		"shop/a.py": "from __future__ import annotations\nfrom os import *\n" +
			"def suppressed(c):\n    c.add()  # type: ignore\n" +
			"def nested(c):\n    return f'{c.total}', lambda: c.total\n" +
			"def stored(c):\n    c.total = 1\n" +
			"def unpacked(c):\n    c[0](*c), c[0](**c), c[0](x for x in c)\n" +
			strings.Repeat("def bracketed(c):\n    c[0]((c))\n", 8),
		"shop/broken.py": "from os import sep\ndef (",
		"shop/bom.py":    "\ufefffrom os import sep\n",
		"shop/latin.py":  "# coding: latin-1\ndef f(c):\n    return '\xe9', c.total\n",
	}), "1")
	if len(survey.Inventions) > 0 {
		t.Errorf("planted %v", survey.Inventions)
	}
}

func TestAbsentImports(t *testing.T) {
	source := "import os, shop, winreg, __main__\nimport gone.deep\nfrom .gone import a\nfrom gone import (\n    b)\n"
	survey, _ := plantIn(t, testenv.New(t, map[string]string{"shop/a.py": source}), "1")
	want := []plant.Place{{File: "shop/a.py", Line: 2}, {File: "shop/a.py", Line: 4}, {File: "shop/a.py", Line: 5}}
	if !reflect.DeepEqual(survey.Absent, want) {
		t.Errorf("got %v, want %v", survey.Absent, want)
	}
}
