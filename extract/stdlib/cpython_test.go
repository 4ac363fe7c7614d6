package stdlib_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hc/hc/extract/stdlib"
)

// runPython runs the test interpreter, isolated and without site packages, and returns its lines.
func runPython(t *testing.T, stdin []byte, args ...string) []string {
	t.Helper()
	python, err := exec.LookPath(cmp.Or(os.Getenv("HC_TEST_PYTHON"), "python3"))
	if err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	var stderr bytes.Buffer
	cmd := exec.Command(python, append([]string{"-I", "-S", "-B"}, args...)...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", python, err, &stderr)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(out), "\r", "")), "\n")
}

func allDeclarations(t *testing.T, minor int) map[string]string {
	t.Helper()
	texts := map[string]string{}
	pending := append(stdlib.Submodules("", minor), "_typeshed", "typing_extensions", "sys._monitoring", "sys.__jit")
	for ; len(pending) > 0; pending = pending[1:] {
		module := pending[0]
		if text, ok := stdlib.Declarations(module, minor); ok {
			texts[module] = string(text)
		} else if !stdlib.IsStubOnly(module) {
			t.Errorf("%s is listed for minor %d but has no declarations", module, minor)
		}
		for _, name := range stdlib.Submodules(module, minor) {
			pending = append(pending, module+"."+name)
		}
	}
	return texts
}

func asJSON(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEveryVersionsDeclarationsParse(t *testing.T) {
	distinct := map[string]string{}
	for minor := stdlib.OldestMinor; minor <= stdlib.NewestMinor; minor++ {
		for module, text := range allDeclarations(t, minor) {
			distinct[text] = module
		}
	}
	const parse = `import ast, json, sys
print(sum(bool(ast.parse(t, m)) for t, m in json.load(sys.stdin).items()))`
	if got := runPython(t, asJSON(t, distinct), "-c", parse)[0]; got != strconv.Itoa(len(distinct)) {
		t.Errorf("parsed %s of %d texts", got, len(distinct))
	}
}

func TestDeclarationsCoverARealInterpreter(t *testing.T) {
	own, err := strconv.Atoi(runPython(t, nil, "-c", "import sys; print(sys.version_info.minor)")[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, minor := range []int{own, 0} {
		lines := runPython(t, asJSON(t, allDeclarations(t, minor)), "testdata/check_declarations.py")
		last := len(lines) - 1
		// A patch release that the generator did not see may have a few private names of its own.
		faults := lines[:last]
		isPublic := func(fault string) bool { return !strings.Contains(fault, "._") }
		if len(faults) > 10 || slices.ContainsFunc(faults, isPublic) {
			t.Errorf("minor %d:\n%s", minor, strings.Join(faults, "\n"))
		} else if len(faults) > 0 {
			t.Logf("minor %d: %q", minor, faults)
		}
		if compared, _ := strconv.Atoi(lines[last]); compared < 30_000 {
			t.Errorf("minor %d: compared only %q names", minor, lines[last])
		}
	}
}
