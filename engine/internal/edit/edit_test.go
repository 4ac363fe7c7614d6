package edit

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A want that starts with "!" is part of an error.
func check(t *testing.T, name, text, find, replace, want string) {
	t.Helper()
	change, err := Apply(name, []byte(text), find, replace)
	if fault, fails := strings.CutPrefix(want, "!"); fails {
		if err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%q in %q: got the error %v, want %q", find, text, err, fault)
		}
	} else if err != nil {
		t.Errorf("%q in %q: %v", find, text, err)
	} else if string(change.Content) != want {
		t.Errorf("%q in %q: got %q, want %q", find, text, change.Content, want)
	}
}

func TestValuesMustMatch(t *testing.T) {
	for find, texts := range map[string][]string{
		"n = 30":      {"n = 300", "n = 30.5", "n = 30.", "len = 30", "n = 30_000", "n = -30", "n == 30", "n = 30j", "n = 30e3", "én = 30", "# n = 300", "'n = 30.5'"},
		"1":           {"-1", "f(a, - 1)", "return -1", "0.1", "1e-1", "~1", "a\n-1", "'x -1'"},
		"a <":         {"a <= b", "a << b"},
		"= b":         {"a <= b", "a += b"},
		"x = 0.01":    {"x = 0.010", "x = .01"},
		"x = (1)":     {"x = (1,)"},
		"in (1,)":     {"a in (1)"},
		"x[1]":        {"x[1,]"},
		`"a b"`:       {`"a  b"`, `b"a b"`, `"A b"`, `"a" "b"`, "\"a \"\n\"b\"", "'''a\n  b  c'''"},
		`x = "{a}"`:   {`x = f"{a}"`, `x = f"{a" "}"`},
		"a b":         {`"a  b"`, "a\nb"},
		"f(True)":     {"f(False)", "f(not True)"},
		"-1 + b":      {"a - 1 + b"},
		"a()\nb( )":   {"if x:\n    a()\nb()", "a(); b()"},
		"f(a, b)":     {"f(a,  # why\n  b)", "f(b, a)"},
		"f(a) # x\ng": {"f(a)  # y\ng"},

		`f"{d["a b"]}"`:        {`f"{d["a  b"]}"`},
		"(lambda a, b: 1)":     {"(lambda a, b: 1,)"},
		"'''a\n b\n c'''":      {"'''a\n b\n  c'''", "'''a\n\n b\n c'''"},
		"if x:\n  a()\n  b()":  {"if x:\n    a()\nb()"},
		"if x:\n  a()\nb()":    {"if x:\n    a()\n    b()"},
		"x:\n    a()\n    b()": {"if y:\n    if x:\n        a()\n    b()"},
	} {
		for _, text := range texts {
			check(t, "a.py", text, find, "z", "!not found")
		}
	}
}

func TestEdits(t *testing.T) {
	for _, c := range [][5]string{
		{"a.py", "f(\n  a,\n  b,\n)\n", "f(a, b)", "g(a)", "g(a)\n"},
		{"a.py", "f(a)\n", "f(\n  a,\n)\n", "g()\n", "g()\n"},
		{"a.py", "x = (1, 2,)", "x = (1,2)", "y", "y"},
		{"a.py", "x = 1 + \\\n  2", "x = 1 + 2", "y", "y"},
		{"a.py", "x = a - 1", "1", "2", "x = a - 2"},
		{"a.py", "x = 'a'", `x = "a"`, "y", "y"},
		{"a.py", "f('a '\n  f'{b}')", "f(f'a {b}')", "y", "y"},
		{"a.py", "q = ('a b '\n  'c d')", "b c", "x", "q = ('a x d')"},
		{"a.py", "q = '''\n  a\n  b\n'''", `q = "a b"`, "y", "y"},
		{"a.py", "f('''a\n  b''', 1)", `f("a b", 1)`, `f("a b", 2)`, "f('''a\n  b''', 2)"},
		{"a.py", "x = 1\nfoo(x)\n", " x = 1", " y", "y\nfoo(x)\n"},
		{"a.py", "if a:\n    f(x)\n", "f(x)\n", "g(x)", "if a:\n    g(x)"},
		{"a.py", "s = 'a b c'", " b ", "-", "s = 'a-c'"},
		{"a.py", "# a b\nc", "b\nc", "x\ny", "# a x\ny"},
		{"a.py", "if a:\n    q = '''x\n    y'''\n", "y'''", "z'''", "if a:\n    q = '''x\n    z'''\n"},
		{"a.py", "s = 'one\\ntwo'  # it's old", "two", "2", "s = 'one\\n2'  # it's old"},
		{"a.py", "s = 1  # it's old", "it's old", "new", "s = 1  # new"},
		{"a.py", "f(a,  # why\n  b)", "f(\n a, #why\n b,\n)", "y", "y"},
		{"a.py", "f(a,b)\nf(a, b)\n", "f(a, b)", "y", "f(a,b)\ny\n"},
		{"a.py", "# f(a, b)\nf(a,b)\n", "f(a, b)", "y", "!line 2: f(a,b)"},
		{"a.py", "x = 1\nx = 1\n", "x = 1", "y", "!more than one"},
		{"a.py", "\nf(a, port=8880)", "f(a, port=8080)", "y", "!line 2: f(a, port=8880)\n    the file has `8880` where the search has `8080`"},
		{"a.py", "f(a,  # why\n  b)", "f(a, b)", "y", "!`# why`, which the search lacks"},
		{"a.py", "x", " \n", "y", "!blank"},

		{"a.py", "if a:\n    x = 1\n", "x = 1", "x = 1\ny = 2", "if a:\n    x = 1\n    y = 2\n"},
		{"a.py", "if a:\n    x = 1\n", "x = 1", "x = 1\n    y = 2", "if a:\n    x = 1\n    y = 2\n"},
		{"a.py", "if a:\n    x = 1\n", "x = 1", "if b:\n    x = 1", "if a:\n    if b:\n        x = 1\n"},
		{"a.py", "if a:\n    x = 1\n", "  x = 1", "  x = 1\n  y = 2", "if a:\n    x = 1\n    y = 2\n"},
		{"a.py", "if a:\n    x = 1\n", "    x = 1\n", "    x = 2\ny = 2\n", "if a:\n    x = 2\ny = 2\n"},
		{"a.py", "if a:\n    x = 1\n    y\n", "x = 1\n", "", "if a:\n    y\n"},
		{"a.py", "if a:\n    x = 1\n    y\n", "  x=1\n", "", "if a:\n    y\n"},
		{"a.py", "if a:\n    x = 1\n    y\n", "x = 1\n    y", "z\n    w", "if a:\n    z\n    w\n"},
		{"a.py", "if a:\n    x = 1\n    y\n", "x=1\n    y", "z\n    w", "if a:\n    z\n    w\n"},
		{"a.py", "if a:\n    x = 1\n    y\n", "\n    x = 1", "", "if a:\n    y\n"},
		{"a.py", "if a:\n    x = 1\n    y\n", "\nx = 1\ny\n", "\nz\nw\n", "if a:\n    z\n    w\n"},
		{"a.py", "a\n\n\nb\n", "\n\nb", "\nc", "a\n\nc\n"},
		{"a.py", "def f():\n\tif a:\n\t\tb\n", "if a:\n  b", "if a:\n  if c:\n    b\nd", "def f():\n\tif a:\n\t\tif c:\n\t\t\tb\n\td\n"},
		{"a.py", "if a:\n    x = 1\n", "x = 1", "x = '''a\nb'''\ny", "if a:\n    x = '''a\nb'''\n    y\n"},
		{"a.py", "class A:\n    def f():\n        '''a\n        b'''\n", "def f():\n    '''a\n    b'''", "def g():\n    '''a\n    c'''", "class A:\n    def g():\n        '''a\n        c'''\n"},

		{"a.yaml", "a:\n    b:   1\n    c: 2\n", "a:\n  b: 1\n  c: 2", "a:\n  b: 3\n  c: 2", "a:\n    b: 3\n    c: 2\n"},
		{"a.yaml", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2", "y", "!different blocks"},
		{"a.sh", "rm -r /tmp/x", "rm -r / tmp/x", "y", "!not found"},
		{"a.md", "Use 1.2.3, it's 30.", "1.2", "y", "!not found"},
		{"a.md", "Use 1.2.3, it's 30.", "it's  30", "y", "Use 1.2.3, y."},
		{"a.json", "{\n \"a\": [\n  1\n ]\n}", `{"a":[1]}`, "{}", "{}"},
		{"a.js", "return\nx", "return x", "y", "!not found"},
		{"a.js", "f(/a  b/)", "f(/a b/)", "y", "!not found"},
		{"a.js", "f(a, // why\n b)", "f(a, b)", "y", "!not found"},

		{"a.py", "a\r\nb\nc\rd\r\n", "a\nb\nc", "x\ny\nz", "x\r\ny\nz\rd\r\n"},
		{"a.py", "a\nb\r\nc", "c", "c\r\nd", "a\nb\r\nc\r\nd"},
		{"a.py", "\uFEFFa = 'é'\r\n", "a = 'é'", "a = 'è'\nb", "\uFEFFa = 'è'\r\nb\r\n"},
		{"a.py", "# coding: latin-1\na = '\xe9'", "'é'", "'è'", "# coding: latin-1\na = '\xe8'"},
		{"a.py", "# coding: latin-1\na = '\xe9'", "'é'", "'語'", "!cannot hold"},
		{"a.py", "# coding: ascii\na", "a", "é", "!cannot hold"},
		{"a.py", "# coding: latin-1\na = '\xe9'", "latin-1", "utf-8", "!decoded"},
		{"a.txt", "\xff\xfea\x00\r\x00\n\x00", "a", "é\nb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00"},
		{"a.txt", "\xfe\xff\x00a\x00", "a", "b", "!not valid UTF-16"},
		{"a.txt", "caf\xe9 = 1", "1", "2", "caf\xe9 = 2"},
		{"a.txt", "caf\xe9 = 1", "1", "é", "!only ASCII"},
		{"a.txt", strings.Repeat("1, ", 200_000), "1, 1, 2", "y", "!not found"},
		{"a.bin", "a \x00", "a", "b", "!binary"},
		{"a.py", strings.Repeat("a ", 100_000), strings.Repeat("a  ", 10_000) + "b", "y", "!too repetitive"},
	} {
		check(t, c[0], c[1], c[2], c[3], c[4])
	}
}

var (
	values    = []string{"1", "10", "-1", "0.1", "0.10", "1_0", "n", "len", "True", "False", "None", `"a b"`, `"a  b"`, `b"a b"`, `""`}
	operators = []string{"+", "-", "*", "**", "/", "//", "<", "<=", "==", "!=", "and", "or"}
)

// call returns the tokens of a random call. A ";" stands where a trailing comma may.
func call(random *rand.Rand, depth int) []string {
	tokens := []string{"f", "("}
	for range 1 + random.IntN(3) {
		tokens = append(tokens, values[random.IntN(len(values))], operators[random.IntN(len(operators))])
		if depth > 0 && random.IntN(3) == 0 {
			tokens = append(tokens, call(random, depth-1)...)
		} else {
			tokens = append(tokens, values[random.IntN(len(values))])
		}
		tokens = append(tokens, ",")
	}
	return append(tokens[:len(tokens)-1], ";", ")")
}

func layOut(random *rand.Rand, tokens []string) string {
	text := "x = f"
	for i, token := range tokens[1:] {
		gaps := []string{" ", "   ", "\t", "\n", "\n      ", "\r\n  "}
		if i == 0 {
			gaps = []string{"", " "}
		} else if strings.Contains("(,;)", token) || strings.Contains("(,", tokens[i]) {
			gaps = append(gaps, "", "")
		}
		if token == ";" {
			token = []string{"", ","}[random.IntN(2)]
		}
		text += gaps[random.IntN(len(gaps))] + token
	}
	return text
}

func TestLayoutNeverMattersAndAValueAlwaysDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 1))
	for range 300 {
		tokens := call(random, 2)
		find := layOut(random, tokens)
		check(t, "a.py", "a\n"+layOut(random, tokens)+"\nb\n", find, "y", "a\ny\nb\n")
		for i, token := range tokens {
			for _, kind := range [][]string{values, operators} {
				if other := kind[random.IntN(len(kind))]; slices.Contains(kind, token) && other != token {
					check(t, "a.py", layOut(random, slices.Replace(slices.Clone(tokens), i, i+1, other)), find, "y", "!not found")
				}
			}
		}
	}
}

func FuzzApply(f *testing.F) {
	f.Add("if a:\n\tf(1, 'b' \"c\",)  # d\r\n", "if a:\n  f(1,'bc')", "x\n  y", uint8(0))
	f.Add("q = '''a\n b'''\nf'{a}' /* b */ `c`", "\n a b\n", "\n", uint8(1))
	f.Add("a:\n  - [1, -2]\n", " - [1,-2]\n ", "", uint8(2))
	f.Fuzz(func(t *testing.T, text, find, replace string, language uint8) {
		name := []string{"a.py", "a.js", "a.txt"}[language%3]
		var joined string
		for _, token := range lex(dialectOf(name, ""), text) {
			joined += token.text[:token.open] + token.body() + token.text[len(token.text)-int(token.shut):]
		}
		if bare := strings.NewReplacer(" ", "", "\t", "", "\f", "", "\r", "", "\n", "", `\`, ""); bare.Replace(joined) != bare.Replace(text) {
			t.Errorf("the tokens spell %q", joined)
		}
		if change, err := Apply(name, []byte(text), find, replace); err == nil && change.Before == change.After && string(change.Content) != text {
			t.Errorf("an edit that shows no change gave %q", change.Content)
		}
	})
}

func TestAConcurrentChangeIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	must(t, os.WriteFile(path, []byte("old"), 0o644))
	file, err := Open(t.Context(), path)
	must(t, err)
	defer file.Close()
	must(t, os.WriteFile(path, []byte("new"), 0o644))
	err = file.Replace([]byte("ours"))
	content, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); err == nil || string(content) != "new" || len(left) != 1 {
		t.Errorf("got %v, and %q among %v", err, content, left)
	}
}

func TestRacingEditsAllLand(t *testing.T) {
	const racers = 16
	path := filepath.Join(t.TempDir(), "a.txt")
	must(t, os.WriteFile(path, nil, 0o644))
	done := make(chan error)
	for i := range racers {
		go func() {
			file, err := Open(t.Context(), path)
			if err == nil {
				err = file.Replace(fmt.Appendln(slices.Clone(file.Content), i))
				file.Close()
			}
			done <- err
		}()
	}
	for range racers {
		must(t, <-done)
	}
	if content, _ := os.ReadFile(path); strings.Count(string(content), "\n") != racers {
		t.Errorf("got %q", content)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
