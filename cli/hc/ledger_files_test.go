//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestLedger_ABrokenFileIsRefusedAndKept(t *testing.T) {
	s := copyOfLedger(t, "hc-1")
	whole := s.read(s.path)
	for name, content := range map[string]string{
		"one byte": "x", "text": strings.Repeat("no ledger\n", 999), "zeros": string(make([]byte, 8192)),
		"only a header": whole[:100], "half": whole[:len(whole)/2], "less a page": whole[:len(whole)-4096], "less a byte": whole[:len(whole)-1],
	} {
		t.Run(name, func(t *testing.T) {
			s := newLedger(t)
			s.write(".runtime/verify.db", content)
			s.refuses(`"ok": false`, "folder")
			s.hc(3, "REFUSED store_corrupt", "seal", s.task("t", "true"))
			if s.read(s.path) != content {
				t.Error("the file changed")
			}
		})
	}
}

func TestLedger_AnEmptyFileIsAnEmptyLedger(t *testing.T) {
	s := newLedger(t)
	s.write(".runtime/verify.db", "")
	s.hc(0, "nothing sealed yet", "list")
	s.seal("t", "true")
	s.hc(0, "recorded", "judge", "t", "--commit")
}

func TestLedger_WhatIsNoFileIsNamed(t *testing.T) {
	for problem, create := range map[string]func(path string) error{
		"is a folder":           func(path string) error { return os.Mkdir(path, 0o755) },
		"is not a regular file": func(path string) error { return syscall.Mkfifo(path, 0o644) },
		"no such file":          func(path string) error { return os.Symlink("unmounted/verify.db", path) },
	} {
		s := newLedger(t)
		s.must(os.Mkdir(filepath.Dir(s.path), 0o755), create(s.path))
		s.hc(3, problem, "chain")
		s.hc(3, problem, "seal", s.task("t", "true"))
	}
	s := newLedger(t)
	s.write(".runtime", "a file")
	s.hc(3, "not a directory", "seal", s.task("t", "true"))
}

func TestLedger_ALedgerMayHaveAnyName(t *testing.T) {
	for _, name := range []string{"a?mode=memory", "a#b", "100%", "%41 &=.db", "원장 é.db", ":memory:", "file:x"} {
		s := newLedger(t)
		s.path = filepath.Join(s.dir, name, name)
		s.seal("t", "true")
		s.sound(acknowledged(s.hc(0, "recorded", "judge", "t", "--commit")))
		if files, err := os.ReadDir(filepath.Dir(s.path)); err != nil || len(files) != 1 || files[0].Name() != name {
			t.Errorf("%s was stored as %v: %v", name, files, err)
		}
	}
}

func TestLedger_AReadOnlyLedgerIsReadAndLeftAlone(t *testing.T) {
	for _, fixture := range []string{"hc-1", "invara-0.3.0"} {
		for name, modes := range map[string][2]os.FileMode{"file": {0o444, 0o777}, "folder": {0o666, 0o555}, "both": {0o444, 0o555}} {
			t.Run(fixture+"/"+name, func(t *testing.T) {
				s := copyOfLedger(t, fixture)
				s.seal("t", "true")
				original, folder := s.read(s.path), filepath.Dir(s.path)
				s.dropPrivilege()
				run := func(status int, text string, arguments ...string) {
					t.Helper()
					got, output := finish(s.process(arguments...))
					s.expect(arguments, got, output, status, text)
				}
				s.must(os.Chmod(s.path, modes[0]), os.Chmod(folder, modes[1]))
				t.Cleanup(func() { s.must(os.Chmod(folder, 0o777)) })
				run(0, "every verdict matches", "replay", "--all")
				run(0, "the dry run left no trace", "judge", "t")
				run(3, "read-only", "judge", "t", "--commit")
				if files, _ := os.ReadDir(folder); len(files) != 1 || s.read(s.path) != original {
					t.Errorf("the file changed, or has company: %v", files)
				}
				s.must(os.Chmod(s.path, 0o666), os.Chmod(folder, 0o777))
				run(0, "recorded", "judge", "t", "--commit")
			})
		}
	}
}

// dropPrivilege is for root, whom permissions do not stop. It opens up the test's own temporary folders.
func (s *ledger) dropPrivilege() {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	s.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	program, err := exec.LookPath("hc")
	s.must(err)
	for _, dir := range []string{s.dir, filepath.Dir(s.dir), filepath.Dir(program), filepath.Dir(filepath.Dir(program))} {
		s.must(os.Chmod(dir, 0o755))
	}
}
