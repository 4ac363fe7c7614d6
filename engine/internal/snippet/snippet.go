// Package snippet runs Python code in the sandbox, with the project's interpreter and import paths.
package snippet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hc/hc/engine/internal/sandbox"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// MaxBytes is the size of the longest snippet, with its prelude.
const MaxBytes = 1 << 20

// Snippet is Python code to run.
type Snippet struct {
	// Prelude runs before Code, in the same namespace.
	Code, Prelude string
	// KnownNames are offered as corrections after a NameError.
	KnownNames []string
	// Timeout and Memory, in bytes, are limits. For 0 they are HONESTCODE_TIMEOUT and HONESTCODE_MEMORY_MB, or else
	// 10 s and 256 MiB (512 MiB in an environment with its own OpenBLAS).
	Timeout time.Duration
	Memory  int64
	// RequireConfinement refuses to run with any network, or with writes outside the scratch folder.
	RequireConfinement bool
}

// Execution is how a snippet ended.
type Execution struct {
	Success bool
	Stdout  string
	Stderr  string
	// Output repeats Stdout.
	Output string
	// Error is why the snippet was stopped, or else the Stderr of one that failed.
	Error          string
	ErrorType      string
	RuntimeSeconds float64
	// ReturnCode is -N after signal N. It and KnownNames are nil after a timeout.
	ReturnCode  *int
	KnownNames  []string
	Timeout     bool
	Truncated   bool
	Python      string
	Confinement sandbox.Confinement
	Limits      map[string]int64
}

// Execute runs a snippet with the project's Python, in a scratch folder. The snippet's own failure is no error.
func Execute(ctx context.Context, opts workspace.Options, snippet Snippet) (*Execution, error) {
	request, err := snippet.request(opts)
	if err != nil {
		return nil, err
	}
	ran, err := sandbox.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	e := &Execution{
		Stdout: ran.Stdout, Stderr: ran.Stderr, Output: ran.Stdout, ErrorType: ran.Exception, Timeout: ran.TimedOut, Truncated: ran.Truncated,
		RuntimeSeconds: math.Round(ran.Elapsed.Seconds()*1000) / 1000, Python: request.Python, Confinement: ran.Confinement, Limits: ran.Limits,
	}
	if !ran.TimedOut {
		e.ReturnCode, e.KnownNames = &ran.ExitCode, request.KnownNames
	}
	switch {
	case ran.TimedOut:
		e.Error = fmt.Sprintf("Execution timed out after %gs", request.Timeout.Seconds())
	case ran.Flooded:
		e.Error = fmt.Sprintf("Execution stopped after more than %d MiB of output", sandbox.FloodBytes>>20)
	case ran.ExitCode < 0:
		e.Error = fmt.Sprintf("Execution ended by signal %d", -ran.ExitCode)
	case ran.ExitCode > 0:
		e.Error = ran.Stderr
	default:
		e.Success = true
	}
	return e, nil
}

func (s Snippet) request(opts workspace.Options) (r sandbox.Request, err error) {
	switch opts, err = opts.Complete(); {
	case err != nil:
		return r, err
	case len(s.Code)+len(s.Prelude) > MaxBytes:
		return r, fmt.Errorf("the code is longer than %d MiB", MaxBytes>>20)
	case !utf8.ValidString(s.Code) || !utf8.ValidString(s.Prelude):
		return r, errors.New("the code is not UTF-8")
	case s.Timeout < 0 || s.Memory < 0:
		return r, errors.New("a snippet's limits cannot be negative")
	}
	r = sandbox.Request{Code: s.Code, Prelude: s.Prelude, Require: s.RequireConfinement, Getenv: opts.Getenv}
	r.KnownNames = append([]string{}, slices.Compact(slices.Sorted(slices.Values(s.KnownNames)))...)
	if r.Timeout, err = limit(s.Timeout, opts, "HONESTCODE_TIMEOUT", 10*time.Second, time.Second); err != nil {
		return r, err
	}
	opened, err := project.Open(opts.ForProject(), nil)
	if err != nil {
		return r, err
	}
	imports := opened.Context(filepath.Join(opened.Root, "__main__.py"))
	// What lies in the home or temporary folder is no project's code.
	if !opened.IsShared() {
		r.Roots = imports.Roots
	}
	if r.Python, err = interpreterOf(imports.Env); err != nil {
		return r, err
	}
	r.Memory, err = limit(s.Memory, opts, "HONESTCODE_MEMORY_MB", sandbox.DefaultMemory(r.Python), 1<<20)
	return r, err
}

// limit returns the given limit, or else that many units as a variable says, or else the default.
func limit[N ~int64](given N, opts workspace.Options, variable string, byDefault, unit N) (N, error) {
	text := strings.TrimSpace(opts.Getenv(variable))
	if given != 0 || text == "" {
		return cmp.Or(given, byDefault), nil
	}
	count, err := strconv.ParseFloat(text, 64)
	if inRange := count > 0 && count <= 1e9; err != nil || !inRange {
		return 0, fmt.Errorf("%s must be a number above 0 and at most 1e9; got %q", variable, text)
	}
	return N(count * float64(unit)), nil
}

func interpreterOf(environment *project.Environment) (string, error) {
	if environment == nil {
		return "", errors.New("no Python was found: make a .venv in the project, put python3 on PATH, or pass --python")
	}
	version := fmt.Sprint("3.", environment.Minor)
	for _, name := range []string{"bin/python" + version, "bin/pypy" + version, "bin/python3", "bin/python", "Scripts/python.exe", "python.exe"} {
		if found, err := exec.LookPath(filepath.Join(environment.Prefix, name)); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("the environment %s (found by %s) has no Python that can be run", environment.Prefix, environment.FoundBy)
}
