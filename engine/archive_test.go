package engine_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

var (
	// The txtar package is not used: it takes an archive for text, and adds a last newline to it.
	fileHeader    = regexp.MustCompile(`(?m)^-- (.+) --\r?\n`)
	markerComment = regexp.MustCompile(`# want(-likely)?: (\w+) (\S+)`)
)

// marker is a `# want: KIND SYMBOL` or `# want-likely: KIND SYMBOL` comment. The symbol `-` is any.
type marker struct {
	file         string
	line         int
	kind, symbol string
	likely       bool
}

// matches leaves a syntax error's line open, as parsers differ on it.
func (m marker) matches(f engine.Finding) bool {
	return f.File == m.file && f.Kind == m.kind && (f.Line == m.line || m.kind == "syntax_error") &&
		(f.Confidence == engine.Likely) == m.likely &&
		(m.symbol == "-" || strings.Contains(f.Symbol+f.Message, m.symbol))
}

// sample is a small project, written out from an archive.
type sample struct {
	// before holds files as they were at the revision since.
	before map[string][]byte
	since  string

	root    string
	python  string
	sources []string
	markers []marker
}

// unpack gives the project the environment python, or an empty one if that is "", unless it has its own .venv
// or the archive begins with "No environment.".
func unpack(t *testing.T, archive []byte, python string) *sample {
	t.Helper()
	s := &sample{root: tempFolder(t), python: python}
	headers := fileHeader.FindAllSubmatchIndex(archive, -1)
	for i, header := range headers {
		name, content := string(archive[header[2]:header[3]]), archive[header[1]:]
		if i+1 < len(headers) {
			content = archive[header[1]:headers[i+1][0]]
		}
		if name, isOld := strings.CutPrefix(name, "before/"); isOld {
			if s.before == nil {
				s.before = map[string][]byte{}
			}
			s.before[name] = content
			continue
		}
		stored := content
		if strings.HasSuffix(name, ".ipynb") && bytes.HasPrefix(content, []byte("# %%")) {
			stored, content = asNotebook(t, content)
		}
		write(t, filepath.Join(s.root, name), stored)
		if strings.HasPrefix(name, ".venv/") {
			s.python = filepath.Join(s.root, ".venv")
		} else if strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".ipynb") {
			s.sources = append(s.sources, name)
		}
		for number, line := range bytes.Split(content, []byte("\n")) {
			for _, found := range markerComment.FindAllStringSubmatch(string(line), -1) {
				s.markers = append(s.markers, marker{name, number + 1, found[2], found[3], found[1] != ""})
			}
		}
	}
	s.commitBefore(t)
	if bytes.HasPrefix(archive, []byte("No environment.")) {
		return s
	}
	if s.python == "" {
		s.python = tempFolder(t)
	}
	if s.python != python {
		makeEnvironment(t, s.python)
	}
	return s
}

// commitBefore makes HEAD the project with the files under before/ in place of their namesakes.
func (s *sample) commitBefore(t *testing.T) {
	if s.before == nil {
		return
	}
	now := map[string][]byte{}
	for name, content := range s.before {
		now[name], _ = os.ReadFile(filepath.Join(s.root, name))
		write(t, filepath.Join(s.root, name), content)
	}
	for _, arguments := range [][]string{{"init", "-q"}, {"add", "."}, {"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "before"}} {
		if out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", s.root}, arguments...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", arguments[0], err, out)
		}
	}
	for name, content := range now {
		write(t, filepath.Join(s.root, name), content)
	}
	s.since = "HEAD"
}

// asNotebook makes a code cell of what follows each line `# %% [TAG...]`. It also returns the code without those lines.
func asNotebook(t *testing.T, script []byte) (stored, code []byte) {
	var cells []map[string]any
	for _, cell := range strings.Split("\n"+string(script), "\n# %%")[1:] {
		tags, source, _ := strings.Cut(strings.TrimSuffix(cell, "\n"), "\n")
		cells = append(cells, map[string]any{"cell_type": "code", "source": source, "metadata": map[string]any{"tags": strings.Fields(tags)}})
		code = append(code, source+"\n"...)
	}
	return []byte(asJSON(t, map[string]any{"cells": cells})), code
}

// makeEnvironment makes a folder a Python 3.13 environment, unless it is one already.
func makeEnvironment(t *testing.T, folder string) {
	t.Helper()
	config := filepath.Join(folder, "pyvenv.cfg")
	if _, err := os.Stat(config); err == nil {
		return
	}
	write(t, config, []byte("include-system-site-packages = false\nversion = 3.13.0\n"))
	if err := os.MkdirAll(filepath.Join(folder, "lib", "python3.13", "site-packages"), 0o755); err != nil {
		t.Fatal(err)
	}
}

func tempFolder(t *testing.T) string {
	t.Helper()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
}

// options have an empty cache of their own, and see none of the machine's variables.
func (s *sample) options(t *testing.T, least engine.Confidence) engine.Options {
	variables := map[string]string{"HC_CACHE_DIR": t.TempDir()}
	return engine.Options{
		Dir: s.root, Python: s.python, Workers: 4, MinConfidence: least, Since: s.since,
		Getenv: func(name string) string { return variables[name] },
	}
}

func verify(t *testing.T, opts engine.Options, paths ...string) *engine.Report {
	t.Helper()
	report, err := engine.Verify(t.Context(), opts, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
