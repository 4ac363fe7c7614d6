package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(repository, "testdata", "script"),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exitsCommand, "write": writeCommand},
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

// exitsCommand is the script command `exits STATUS PROGRAM ARGUMENT...`.
func exitsCommand(ts *testscript.TestScript, _ bool, arguments []string) {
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

// writeCommand is the script command `write FILE [xCOUNT] TEXT...`. The name and the texts take Go's escapes.
func writeCommand(ts *testscript.TestScript, _ bool, arguments []string) {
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
