package project

import (
	"fmt"
	"slices"
	"testing"
)

func TestPrefetchChangesNoAnswer(t *testing.T) {
	s := newSandbox(t, "pyproject.toml", "main.py", ".gitignore: d1/", "sub/pyproject.toml: [broken", "sub/a.py")
	for i := range 100 {
		s.write(fmt.Sprintf("d%d/e%d/m.py", i%10, i))
	}
	notices, files := s.open(".", "main.py").Notices(), s.open(".", "main.py").Files()
	for _, stopEarly := range []bool{false, true} {
		p := s.open(".", "main.py")
		if stop := p.Prefetch(); stopEarly {
			stop()
		}
		p.root.once.Do(p.walkRoot)
		if got := p.Notices(); !slices.Equal(got, notices) {
			t.Errorf("notices: got %q, want %q", got, notices)
		}
		if got := p.Files(); len(got) != 92 || !slices.Equal(got, files) {
			t.Errorf("got %d files, want %d", len(got), len(files))
		}
	}
}
