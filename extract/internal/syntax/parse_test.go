package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// tableCase is one line of testdata/cases.txt.
type tableCase struct{ source, want string }

func readCases(t testing.TB) (cases []tableCase) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "cases.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if source, want, ok := strings.Cut(strings.TrimRight(line, "\r\n"), " ⇒ "); ok {
			cases = append(cases, tableCase{strings.NewReplacer("⏎", "\n", "⇥", "\t").Replace(source) + "\n", want})
		}
	}
	return cases
}

// verdict words the result of Parse as cases.txt does.
func verdict(tree *Tree, err error) string {
	var syntaxError *Error
	if errors.As(err, &syntaxError) {
		return fmt.Sprintf("%d: %s", syntaxError.Line, syntaxError.Message)
	} else if err != nil {
		return err.Error()
	}
	out := "ok"
	for _, f := range tree.Features {
		out += fmt.Sprintf(" from 3.%d", f.Minor)
	}
	if tree.Retired != nil {
		out += fmt.Sprintf(" until 3.%d", tree.Retired.LastMinor)
	}
	return out
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		if got := verdict(Parse([]byte(c.source))); got != c.want {
			t.Errorf("%s got %s\nwant %s", c.source, got, c.want)
		}
	}
}

func TestErrorColumnCountsCharacters(t *testing.T) {
	_, err := Parse([]byte("x\né = 'ü' $"))
	if want := (&Error{2, 9, "invalid syntax"}); !reflect.DeepEqual(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func TestLimits(t *testing.T) {
	r := strings.Repeat
	nest := func(header string, n int) (out string) {
		for i := range n {
			out += r(" ", i) + header + "\n"
		}
		return out + r(" ", n) + "pass\n"
	}
	deep := ErrTooDeep.Error()
	for name, c := range map[string]tableCase{
		"200 brackets":        {r("(", 200) + r(")", 200), "ok"},
		"201 brackets":        {r("(", 201) + r(")", 201), "1: too many nested parentheses"},
		"1000 brackets":       {r("[", 1000) + r("]", 1000), "1: too many nested parentheses"},
		"1001 brackets":       {r("[", 1001) + r("]", 1001), deep},
		"open brackets":       {r("(", 1<<20), deep},
		"1000 signs":          {r("-", 1000) + "1", "ok"},
		"1001 signs":          {r("-", 1001) + "1", deep},
		"mixed":               {r("(not ", 600) + "a" + r(")", 600), deep},
		"lambdas":             {r("lambda: ", 1001) + "1", deep},
		"lambda defaults":     {r("lambda a=", 5000), deep},
		"f-strings":           {r("f'{", 5000), deep},
		"99 blocks":           {nest("if a:", 99), "ok"},
		"100 blocks":          {nest("if a:", 100), "101: too many levels of indentation"},
		"1001 blocks":         {nest("if a:", 1001), deep},
		"21 loops":            {nest("while a:", 21), "ok"},
		"22 loops":            {nest("while a:", 22), "22: too many statically nested blocks"},
		"long sum":            {r("a+", 19_000) + "a", "ok"},
		"longer sum":          {r("a+", 20_000) + "a", deep},
		"long method chain":   {"a" + r(".b()", 5000), "ok"},
		"longer method chain": {"a" + r(".b()", 50_000), deep},
		"chain of chains":     {"a" + r(".b", 15_000) + r("+a", 15_000), deep},
		"long elif":           {"if a: pass\n" + r("elif a: pass\n", 5000), "ok"},
		"longer elif":         {"if a: pass\n" + r("elif a: pass\n", 30_000), deep},
		"powers":              {r("a**", 100_000) + "a", deep},
		"conditionals":        {r("a if b else ", 100_000) + "a", deep},
		"many stars":          {r("*a,", 200_000) + "= b", "1: multiple starred expressions in assignment"},
		"late star":           {r("a,", 256) + "*b = c", "1: too many expressions in star-unpacking assignment"},
		"many keywords":       {"f(" + r("a,", 200_000) + "b=1, b=2)", "1: keyword argument repeated: b"},
		"largest":             {r(" ", MaxBytes), "ok"},
		"too large":           {r(" ", MaxBytes+1), ErrTooLarge.Error()},
	} {
		if got := verdict(Parse([]byte(c.source))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestDecode(t *testing.T) {
	for src, want := range map[string]string{
		"\xef\xbb\xbfa\r\nb\rc":                     "a\nb\nc",
		"#!x\n# -*- coding: Latin-1-unix -*-\n\xe9": "#!x\n# -*- coding: Latin-1-unix -*-\né",
		"#coding=windows-1252\n\x80":                "#coding=windows-1252\n€",
		"#coding:koi8-r\n\xc1":                      "#coding:koi8-r\nа",
		"#coding:sjis\n\x95\x5c":                    "#coding:sjis\n表",
		"#coding:gbk\n\xd6\xd0":                     "#coding:gbk\n中",
		"#coding:utf8\né":                           "#coding:utf8\né",
		"a # caf\xe9\n":                             "a # caf\uFFFD\n",
		"a\n#coding:latin-1\n'\xe9'":                "3: (unicode error) 'utf-8' codec can't decode byte 0xe9",
		"#coding:ascii\né":                          "2: (unicode error) 'ascii' codec can't decode byte 0xc3",
		"\n#coding:uft-8":                           "2: unknown encoding: uft-8",
		"\xef\xbb\xbf#coding:cp1252":                "1: encoding problem: cp1252 with BOM",
		"a\n\x00":                                   "2: source code string cannot contain null bytes",
		"#coding:utf-7\n":                           ErrUnsupportedEncoding.Error() + ": utf-7",
	} {
		got, err := Decode([]byte(src))
		if err != nil {
			got = verdict(nil, err)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
	if _, err := Parse([]byte("#coding:mac-greek\n\xe1")); !errors.Is(err, ErrUnsupportedEncoding) {
		t.Errorf("got %v for an encoding without a table", err)
	}
}

func TestParseExpression(t *testing.T) {
	for text, want := range map[string]string{
		" a.b[\r\n c]\n | None ": "(BinOp:BitOr (Subscript (Attribute a b) c) None)",
		"*Ts":                    "(Starred Ts)",
		"a, b":                   "(Tuple a b)",
		"":                       "1: invalid syntax",
		"a b":                    "1: invalid syntax",
		"a) + (b":                "1: unmatched ')'",
		"a[":                     "1: '[' was never closed",
	} {
		tree, err := ParseExpression(text)
		got := verdict(tree, err)
		if err == nil {
			checkInvariants(t, tree)
			got = sketch(tree, tree.Root)
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestStrings(t *testing.T) {
	for src, want := range map[string][]string{
		`''`:                                {""},
		`"""a"b"""`:                         {`a"b`},
		`'' 'a' # '` + "\n" + `r'\n' u"{{"`: {`a\n{{`},
		`'\x41\101\u00e9\N{em dash}\q\'\` + "\n'": {"AAé—\\q'"},
		`f'a{{{b:{c}}}}\t' 'd' rf'\t{e = !r}'`:    {"a{", "}\td\\te = ", ""},
		`t'{f"a{b}"}\N{DIGIT ONE}'`:               {"", "1"},
		"f'{a = # c\n}'":                          {"a = \n", ""},
		`b'a'`:                                    nil,
	} {
		tree, err := ParseExpression(src)
		if err != nil {
			t.Fatal(src, err)
		}
		got := tree.StringParts(tree.Root)
		if value, ok := tree.StringValue(tree.Root); ok {
			got = append(got, value)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", src, got, want)
		}
	}
}

func TestPlainStringValueDoesNotAllocate(t *testing.T) {
	tree := mustParse(t, `"plain"`)
	if n := testing.AllocsPerRun(10, func() { tree.StringValue(1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTreeOutlivesLaterParses(t *testing.T) {
	tree := mustParse(t, "ﬁ = a[*b] # c\n")
	describe := func() string {
		return fmt.Sprint(sketch(tree, tree.Root), tree.Comments, tree.Features, tree.lineStarts)
	}
	before := describe()
	mustParse(t, "#\n\ntype ª = 1\n")
	if after := describe(); after != before {
		t.Errorf("%s became %s", before, after)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add([]byte(c.source))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		tree, err := Parse(src)
		if (tree == nil) == (err == nil) {
			t.Fatalf("tree %v with error %v", tree, err)
		}
		if err == nil {
			checkInvariants(t, tree)
		}
		skimErr := Skim(src, func(skimmed *Tree) {
			if !slices.Equal(skimmed.Nodes, tree.Nodes) {
				t.Fatal("Skim and Parse build different trees")
			}
		})
		if !reflect.DeepEqual(err, skimErr) {
			t.Fatalf("Parse says %v, Skim says %v", err, skimErr)
		}
		if tree, err := ParseExpression(string(src)); err == nil {
			checkInvariants(t, tree)
		}
	})
}

// benchmarkCorpus runs over the folder that HC_BENCH_CORPUS names, else the standard library.
func benchmarkCorpus(b *testing.B, parse func([]byte)) {
	_, sources := readSources(b, cmp.Or(os.Getenv("HC_BENCH_CORPUS"), findPython(b).stdlib))
	b.SetBytes(int64(len(slices.Concat(sources...))))
	b.ReportAllocs()
	for b.Loop() {
		for _, src := range sources {
			parse(src)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	benchmarkCorpus(b, func(src []byte) { _, _ = Parse(src) })
}

func BenchmarkSkim(b *testing.B) {
	benchmarkCorpus(b, func(src []byte) { _ = Skim(src, func(*Tree) {}) })
}

func BenchmarkParseExpression(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := ParseExpression("dict[str, models.User | None]"); err != nil {
			b.Fatal(err)
		}
	}
}
