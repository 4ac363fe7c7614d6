package gitignore

import (
	"path/filepath"
	"strings"
	"testing"
)

// The comparison with git itself is in the project package, which walks real folders.

func ignores(patterns, rel string) bool {
	base := filepath.FromSlash("/base")
	return (*Rules)(nil).With(base, patterns).Ignores(base+filepath.FromSlash("/"+rel), false)
}

func TestManyStarsEnd(t *testing.T) {
	if ignores(strings.Repeat("*a", 40)+"*b?", strings.Repeat("a", 200)) ||
		ignores(strings.Repeat("**/a*/", 30)+"b?", strings.Repeat("a/", 100)+"c") {
		t.Error("matched a path with no b in it")
	}
}

func FuzzShortcutsAgreeWithTheGlob(f *testing.F) {
	for _, seed := range [][2]string{{"**/a/*.py", "a/b.py"}, {"[[:alpha:]-z]x", "bx"}, {`a\*b`, "a*b"}, {"a/**", "a/b/c"}, {"[]-]", "-"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, line, rel string) {
		p, ok := parsePattern(line)
		if !ok || p.negated || p.foldersOnly || strings.Contains(line, "\n") || filepath.ToSlash(rel) != rel {
			return
		}
		text := rel
		if !p.anchored {
			text = rel[strings.LastIndexByte(rel, '/')+1:]
		}
		if got, want := ignores(line, rel), matchGlob(p.glob, 0, text) == matched; got != want {
			t.Errorf("%q on %q: %v, but the glob says %v", line, rel, got, want)
		}
	})
}
