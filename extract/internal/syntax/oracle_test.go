package syntax

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var full = flag.Bool("full", false, "compare with CPython on far more inputs")

// python is a real CPython: the one that HC_TEST_PYTHON names, else python3.
type python struct {
	path   string
	minor  int
	stdlib string
}

// answer is CPython's view of one source. Message is empty if it compiles.
type answer struct {
	Message string
	Line    int
	Outline []string
}

func findPython(t testing.TB) python {
	t.Helper()
	py := python{path: cmp.Or(os.Getenv("HC_TEST_PYTHON"), "python3")}
	out, err := exec.Command(py.path, "-c", "import sys, sysconfig; print(sys.version_info[1], sysconfig.get_path('stdlib'))").Output()
	if err != nil {
		if os.Getenv("CI") == "true" || os.Getenv("HC_TEST_PYTHON") != "" {
			t.Fatalf("cannot run %s: %v", py.path, err)
		}
		t.Skipf("cannot run %s: %v", py.path, err)
	}
	minor, stdlib, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	if _, err := fmt.Sscan(minor, &py.minor); err != nil {
		t.Fatal(err)
	}
	py.stdlib = stdlib
	return py
}

func (py python) ask(t *testing.T, sources [][]byte, flags ...string) []answer {
	t.Helper()
	var input []byte
	for _, src := range sources {
		input = append(base64.StdEncoding.AppendEncode(input, src), '\n')
	}
	cmd := exec.Command(py.path, append([]string{"-I", filepath.Join("testdata", "oracle.py")}, flags...)...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers, decoder := make([]answer, len(sources)), json.NewDecoder(bytes.NewReader(out))
	for i := range answers {
		if err := decoder.Decode(&answers[i]); err != nil {
			t.Fatal(err)
		}
	}
	return answers
}

// parse is Parse narrowed to the syntax that this interpreter has.
func (py python) parse(src []byte) (*Tree, error) {
	tree, err := Parse(src)
	if err != nil {
		return nil, err
	}
	for _, f := range tree.Features {
		if f.Minor > py.minor {
			return nil, fmt.Errorf("%s needs Python 3.%d", f.Name, f.Minor)
		}
	}
	if tree.Retired != nil && tree.Retired.LastMinor < py.minor {
		return nil, fmt.Errorf("needs Python 3.%d or older", tree.Retired.LastMinor)
	}
	return tree, nil
}

// readSources returns every .py file under a folder, leaving out packages installed below it.
func readSources(t testing.TB, root string) (paths []string, sources [][]byte) {
	t.Helper()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "site-packages" && path != root:
			return fs.SkipDir
		case !entry.Type().IsRegular() || filepath.Ext(path) != ".py":
			return nil
		}
		src, err := os.ReadFile(path)
		paths, sources = append(paths, path), append(sources, src)
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d files in %s: %v", len(paths), root, err)
	}
	return paths, sources
}
