//go:build unix

package project

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestFIFOsNeverBlock(t *testing.T) {
	s := newSandbox(t, "a.py")
	for _, name := range []string{"pipe.py", "requirements.txt", "pyproject.toml", ".gitignore"} {
		s.must(syscall.Mkfifo(s.path(name), 0o600))
	}
	p := s.open("")
	s.expect("files", listed(p.Files()), "a.py !pipe.py")
	if !p.Declared(s.path("a.py"), "").Incomplete {
		t.Error("unreadable manifests count as complete")
	}
	s.expect("notices", strings.Join(p.Notices()[:2], "; "),
		"cannot read pyproject.toml: not a regular file; cannot read requirements.txt: not a regular file")
}

// A path too long to open is unreadable even for the superuser.
func TestUnreadableFolderIsReported(t *testing.T) {
	s := newSandbox(t, "a.py")
	root, err := os.OpenRoot(s.dir)
	s.must(err)
	s.must(root.MkdirAll(strings.Repeat(strings.Repeat("d", 200)+"/", 25), 0o755))
	s.must(root.Close())
	if files := s.open("").Files(); len(files) != 2 || !strings.HasPrefix(files[1].Problem, "cannot read the folder: ") {
		t.Errorf("files = %v", files)
	}
	p, at := s.open(""), Location{Dirs: []string{s.dir}}
	for found := true; found && at.Source == ""; {
		at, found = p.Locate(at.Dirs, strings.Repeat("d", 200))
	}
	if at.Source == "" {
		t.Error("the folder passes for an empty namespace package")
	}
}
