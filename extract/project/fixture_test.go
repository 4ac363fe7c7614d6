package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sandbox is a folder of files, with its own environment variables. In the text of files and
// variables, $ROOT stands for the folder.
type sandbox struct {
	testing.TB
	dir string
	env map[string]string
}

// newSandbox makes the files, each given as "name", "name: text", "name -> link target" or "folder/".
func newSandbox(t testing.TB, files ...string) *sandbox {
	s := &sandbox{t, realPath(t.TempDir()), map[string]string{}}
	s.write(files...)
	return s
}

func (s *sandbox) path(rel string) string { return filepath.Join(s.dir, rel) }

func (s *sandbox) expand(text string) string {
	return strings.ReplaceAll(text, "$ROOT", filepath.ToSlash(s.dir))
}

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) write(files ...string) {
	s.Helper()
	for _, file := range files {
		name, text, _ := strings.Cut(file, ": ")
		name, target, isLink := strings.Cut(name, " -> ")
		s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
		switch {
		case isLink:
			s.must(os.Symlink(s.expand(target), s.path(name)))
		case strings.HasSuffix(name, "/"):
			s.must(os.MkdirAll(s.path(name), 0o755))
		default:
			s.must(os.WriteFile(s.path(name), []byte(s.expand(text)), 0o644))
		}
	}
}

func (s *sandbox) options(workingDir string) Options {
	return Options{Dir: s.path(workingDir), Getenv: func(name string) string { return s.expand(s.env[name]) }}
}

func (s *sandbox) open(workingDir string, targets ...string) *Project {
	s.Helper()
	p, err := Open(s.options(workingDir), targets)
	s.must(err)
	return p
}

// short joins paths, relative to the sandbox.
func (s *sandbox) short(paths ...string) string {
	var rels []string
	for _, path := range paths {
		if path != "" {
			rels = append(rels, relative(s.dir, path))
		}
	}
	return strings.Join(rels, " ")
}

func (s *sandbox) expect(what, got, want string) {
	s.Helper()
	if got != want {
		s.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

// run starts a real tool in the sandbox, unaffected by the user's settings.
func (s *sandbox) run(program string, arguments ...string) string {
	s.Helper()
	if _, err := exec.LookPath(program); err != nil {
		if os.Getenv("CI") == "true" {
			s.Fatal(err)
		}
		s.Skip(err)
	}
	command := exec.Command(program, arguments...)
	command.Dir, command.Stderr = s.dir, s.Output()
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "HOME=" + s.path("home")}
	output, err := command.Output()
	s.must(err)
	return strings.TrimSpace(string(output))
}

// listed joins the files' names, marking the excluded with "-" and those with a problem with "!".
func listed(files []File) string {
	var names []string
	for _, file := range files {
		name := file.Rel
		if file.Excluded {
			name = "-" + name
		}
		if file.Problem != "" {
			name = "!" + name
		}
		names = append(names, name)
	}
	return strings.Join(names, " ")
}
