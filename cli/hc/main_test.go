// The tests of hc as its users meet it: through processes, files and git. They share one binary, which also
// plays the part of hc, because linking the SQL engine takes seconds. A feature's files and tests share a prefix.
package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var long = flag.Bool("long", false, "run the soak tests in full, which takes many minutes")

// program is the path of hc.
var program string

func TestMain(m *testing.M) {
	testscript.Main(isolated{m}, map[string]func(){"hc": main, "honestcode": main, "honestcode-mcp": main, "invara": main, "invara-mcp": main})
}

// isolated runs the tests apart from the user's caches, project and Python environment.
type isolated struct{ *testing.M }

func (m isolated) Run() int {
	folder, err := os.MkdirTemp("", "hc-test-")
	must(err)
	defer func() { _ = os.RemoveAll(folder) }()
	for name, value := range map[string]string{
		"HC_CACHE_DIR": filepath.Join(folder, "cache"), "HONESTCODE_CACHE_DIR": folder, "HONESTCODE_INDEX_DIR": folder,
		"CLAUDE_PROJECT_DIR": "", "HONESTCODE_TOOLS": "", "VIRTUAL_ENV": "", "CONDA_PREFIX": "",
	} {
		must(os.Setenv(name, value))
	}
	program, err = exec.LookPath("hc")
	must(err)
	return m.M.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func succeed(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// needed returns a variable that names something outside the repository.
func needed(t testing.TB, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" && os.Getenv("CI") == "true" {
		t.Fatal(variable, "is not set")
	} else if value == "" {
		t.Skip(variable, "is not set")
	}
	return value
}

// originalProgram returns a program of the environment that has HonestCode and INVARA.
func originalProgram(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(needed(t, "HC_TEST_ORIGINALS"), "bin", name)
}

// slowInvara returns INVARA for a test that runs it alone, to show that what another test expects of hc is
// INVARA's behaviour. Its sessions are slow and no change to hc can fail them, so only CI and -long run them.
func slowInvara(t testing.TB) string {
	t.Helper()
	if !*long && os.Getenv("CI") != "true" {
		t.Skip("runs with -long, and in CI")
	}
	return originalProgram(t, "invara")
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}
