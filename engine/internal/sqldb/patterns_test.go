package sqldb

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestGlobs(t *testing.T) {
	paths := []string{"a.py", "b.pyi", "src/a.py", "src/tests/test_é.py", "tests/a.py", "tests/deep/b.py"}
	for glob, want := range map[string]string{
		"":              strings.Join(paths, " "),
		".":             strings.Join(paths, " "),
		"*.py":          "a.py src/a.py src/tests/test_é.py tests/a.py tests/deep/b.py",
		"**/a.py":       "a.py src/a.py tests/a.py",
		"./a.py":        "a.py",
		"/a.py":         "a.py",
		"tests/**":      "tests/a.py tests/deep/b.py",
		"tests/*.py":    "tests/a.py",
		"tests/**/*.py": "tests/a.py tests/deep/b.py",
		"tests/":        "src/tests/test_é.py tests/a.py tests/deep/b.py",
		"b.{py,pyi}":    "b.pyi tests/deep/b.py",
		"[!a].py":       "tests/deep/b.py",
		"test_?.py":     "src/tests/test_é.py",
		"*é.py":         "src/tests/test_é.py",
		"a.p":           "",
		"a+.py":         "",
	} {
		compiled, err := CompileGlob(glob)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, path := range paths {
			if compiled.MatchString(path) {
				got = append(got, path)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q matches %v, want %s", glob, got, want)
		}
	}
	for _, glob := range []string{"[a", "{a,b", "[z-a]"} {
		if _, err := CompileGlob(glob); err == nil {
			t.Errorf("%q is accepted", glob)
		}
	}
}

func FuzzEscapedGlobMatchesItself(f *testing.F) {
	f.Add("a/{b}[c]*?.py")
	plain := regexp.MustCompile(`^[^./\x{FFFD}]([^\x{FFFD}]*[^/\x{FFFD}])?$`)
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
	f.Fuzz(func(t *testing.T, path string) {
		_, _ = CompileGlob(path)
		if compiled, err := CompileGlob(escape.Replace(path)); plain.MatchString(path) && (err != nil || !compiled.MatchString(path)) {
			t.Errorf("%q does not match itself: %v", path, err)
		}
	})
}

func TestNeedlesLoseNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, pieces ...string) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	filtered := 0
	for range 4000 {
		pattern, err := CompileRegex(draw(6, "a", "ks", "B", "_", "é", "|", "|", "(?i)", "(", ")", "(a|B)", "*", "+", "?", ".", "^", `\b`, "[aB]", "{0,2}"))
		if err != nil {
			continue
		}
		if pattern.needles != nil {
			filtered++
		}
		for range 20 {
			text := draw(5, "a", "A", "b", "B", "ks", "KS", "\u212as", "k\u017f", "é", "É", "_", " ")
			if got, want := pattern.find(text), pattern.FindStringIndex(text); !slices.Equal(got, want) {
				t.Fatalf("%s in %q: got %v, want %v", pattern, text, got, want)
			}
		}
	}
	if filtered < 500 {
		t.Errorf("only %d patterns had needles", filtered)
	}
}
