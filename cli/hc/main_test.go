package main

import (
	"bytes"
	"errors"
	"html"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hc/hc/cli/internal/commands"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hc": main, "honestcode": main, "honestcode-mcp": main, "invara": main, "invara-mcp": main})
}

func TestScripts(t *testing.T) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(repository, "testdata", "script"),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "write": write},
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, errors.New("unknown condition")
			}
			return os.Geteuid() == 0, nil
		},
		Setup: func(env *testscript.Env) error {
			python := filepath.Join(env.WorkDir, ".python")
			env.Setenv("REPOSITORY", repository)
			env.Setenv("PROGRAM_FOLDER", filepath.SplitList(env.Getenv("PATH"))[0])
			env.Setenv("VIRTUAL_ENV", python)
			env.Setenv("HC_CACHE_DIR", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("HC_STATE_DIR", filepath.Join(env.WorkDir, ".state"))
			return errors.Join(
				os.MkdirAll(filepath.Join(python, "lib", "python3.13", "site-packages"), 0o755),
				os.WriteFile(filepath.Join(python, "pyvenv.cfg"), []byte("version = 3.13.0\n"), 0o644),
			)
		},
	})
}

// exits is the script command `exits STATUS PROGRAM ARGUMENT...`.
func exits(ts *testscript.TestScript, _ bool, arguments []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(arguments[1], arguments[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != arguments[0] {
		ts.Fatalf("exit status %d, want %s", status, arguments[0])
	}
	// Go's own status for a crash is 2 as well.
	if strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("crashed")
	}
}

// write is the script command `write FILE [xCOUNT] TEXT...`. The name and the texts take Go's escapes.
func write(ts *testscript.TestScript, _ bool, arguments []string) {
	unquote := func(text string) string {
		text, err := strconv.Unquote(`"` + text + `"`)
		ts.Check(err)
		return text
	}
	var content []byte
	count := 1
	for _, argument := range arguments[1:] {
		if n, err := strconv.Atoi(strings.TrimPrefix(argument, "x")); err == nil && argument[0] == 'x' {
			count = n
		} else {
			content, count = append(content, strings.Repeat(unquote(argument), count)...), 1
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(unquote(arguments[0])), content, 0o644))
}

func TestSchemaPageIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/schema.md")
	if err != nil {
		t.Fatal(err)
	}
	var output bytes.Buffer
	if commands.Run([]string{"schema", "--format", "markdown"}, nil, &output, &output) != 0 || !bytes.Equal(page, output.Bytes()) {
		t.Error("docs/schema.md is out of date: run `make docs`")
	}
}

func TestThePictureShowsRealOutput(t *testing.T) {
	picture, err := os.ReadFile("../../docs/demo.svg")
	if err != nil {
		t.Fatal(err)
	}
	shown := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(string(picture), ""))
	t.Chdir("../../testdata/demo")
	t.Setenv("HC_CACHE_DIR", t.TempDir())
	var output bytes.Buffer
	for _, arguments := range [][]string{{"verify", "app/login.py"}, {"query", `"select caller, name, callee from call_sites"`}} {
		output.WriteString("$ hc " + strings.Join(arguments, " ") + "\n")
		commands.Run([]string{arguments[0], strings.Trim(arguments[1], `"`)}, nil, &output, io.Discard)
	}
	if !slices.Equal(strings.Fields(shown), strings.Fields(output.String())) {
		t.Errorf("docs/demo.svg should show:\n%s", &output)
	}
}
