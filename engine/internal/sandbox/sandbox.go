// Package sandbox runs a Python snippet within limits, confined as far as the system allows.
//
// The confining is done by launcher.py, in the snippet's own interpreter: Go cannot run code between fork and
// exec, and the program that holds this package need not be hc.
package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/hc/hc/extract/observe"
)

// Limits on output.
const (
	// KeptCharacters is how much of each stream a Result holds.
	KeptCharacters = 50_000
	// FloodBytes is how much a snippet may print before it is stopped.
	FloodBytes = 4 << 20
)

const (
	fileBytes    = 64 << 20
	scratchBytes = 256 << 20
	openFiles    = 256
	processes    = 128
	// cleanUpTime is how long the launcher gets to end the snippet's processes.
	cleanUpTime = 2 * time.Second
)

var (
	//go:embed launcher.py
	launcher string
	//go:embed runner.py
	runner string
)

// Request is a snippet and how to run it.
type Request struct {
	Python        string
	Code, Prelude string
	KnownNames    []string
	// Roots go on the import path.
	Roots   []string
	Timeout time.Duration
	Memory  int64
	// Require refuses to run with any network, or with writes outside the scratch folder.
	Require bool
	Getenv  func(string) string

	// without lets tests do without "namespaces" or "landlock", as some kernels must.
	without []string
}

// Confinement says what held. In each field, "open" means that nothing did.
type Confinement struct {
	// Network is "none", "tcp_blocked" or "open".
	Network string `json:"network"`
	// Writes, Metadata (modes, owners and times) and UnixSockets are "scratch_only" or "open".
	Writes      string `json:"writes"`
	Metadata    string `json:"metadata"`
	UnixSockets string `json:"unix_sockets"`
	// ParentEnvironment is "hidden" or "open".
	ParentEnvironment string `json:"parent_environment"`
	// Children is "contained" if the kernel ends them all, and "tracked" if hc has to find them.
	Children   string   `json:"children"`
	Mechanisms []string `json:"mechanisms"`
}

// Result is how a snippet ended.
type Result struct {
	Stdout, Stderr string
	// Exception is the class of the exception that ended it, or "".
	Exception string
	// ExitCode is -N after death by signal N.
	ExitCode                     int
	TimedOut, Flooded, Truncated bool
	Elapsed                      time.Duration
	Confinement                  Confinement
	// Limits holds those that the system took.
	Limits map[string]int64
}

// Run runs a snippet. An error means that it did not start, or that ctx ended.
func Run(ctx context.Context, r Request) (*Result, error) {
	folder, err := os.MkdirTemp("", "hc-execute-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch folder: %w", err)
	}
	defer remove(folder)
	if folder, err = filepath.Abs(folder); err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return nil, err
	}
	marker := rand.Text()
	command, err := r.prepare(folder, marker)
	if err != nil {
		return nil, fmt.Errorf("cannot fill the scratch folder: %w", err)
	}
	process, err := observe.Start(command)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", r.Python, err)
	}
	timedOut := watch(ctx, process, r.Timeout)
	outcome := process.Terminate(context.WithoutCancel(ctx), cleanUpTime)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	var report struct {
		Confinement Confinement
		Limits      map[string]int64
		Refused     bool
	}
	line, stdout, _ := bytes.Cut(outcome.Stdout.Head, []byte("\n"))
	stderr := strings.ReplaceAll(string(outcome.Stderr.Head), folder+string(filepath.Separator), "")
	switch err := json.Unmarshal(line, &report); {
	case err != nil && timedOut:
		return nil, fmt.Errorf("%s did not start within the time limit of %s", r.Python, r.Timeout)
	case err != nil:
		stderr = strings.TrimSpace(stderr)
		return nil, fmt.Errorf("%s could not start the snippet (status %d): %s", r.Python, outcome.ExitCode, stderr[strings.LastIndexByte(stderr, '\n')+1:])
	case report.Refused:
		return nil, fmt.Errorf("the snippet was not run: confinement is required, and this system gives only network: %s, writes: %s",
			report.Confinement.Network, report.Confinement.Writes)
	}
	result := &Result{
		ExitCode: outcome.ExitCode, TimedOut: timedOut, Flooded: outcome.Stdout.Bytes+outcome.Stderr.Bytes > FloodBytes,
		Elapsed: outcome.Elapsed, Confinement: report.Confinement, Limits: report.Limits,
	}
	if parts := strings.SplitN(stderr, marker, 3); len(parts) == 3 {
		stderr, result.Exception = parts[0]+parts[2], parts[1]
	}
	out, errs := []rune(string(stdout)), []rune(stderr)
	result.Truncated = max(len(out), len(errs)) > KeptCharacters
	// A traceback comes last, so it is the end of stderr that is kept.
	result.Stdout, result.Stderr = string(out[:min(len(out), KeptCharacters)]), string(errs[max(0, len(errs)-KeptCharacters):])
	return result, nil
}

// DefaultMemory returns a limit under which an interpreter can use NumPy. The OpenBLAS of conda and of Linux
// distributions reserves two buffers of 128 MiB, which count although they are hardly touched. That of wheels does not.
func DefaultMemory(python string) int64 {
	prefix := os.DirFS(filepath.Dir(filepath.Dir(python)))
	for _, pattern := range []string{"lib/libopenblas*", "lib64/libopenblas*", "lib/*-linux-gnu/libopenblas*"} {
		if found, _ := fs.Glob(prefix, pattern); len(found) > 0 {
			return 512 << 20
		}
	}
	return 256 << 20
}

// prepare writes the run's files beside its scratch folder.
func (r Request) prepare(folder, marker string) (observe.Command, error) {
	scratch := filepath.Join(folder, "scratch")
	settings, err := json.Marshal(map[string]any{
		"argv":    append([]string{r.Python, filepath.Join(folder, "runner.py"), marker}, r.Roots...),
		"scratch": scratch, "roots": append([]string{}, r.Roots...), "require": r.Require, "without": strings.Join(r.without, " "),
		"memory_bytes": r.Memory, "file_bytes": fileBytes, "scratch_bytes": scratchBytes, "open_files": openFiles, "processes": processes,
		// This one matters only if hc and the launcher are both gone.
		"cpu_seconds": (int64(r.Timeout.Seconds()) + 2) * int64(runtime.NumCPU()),
	})
	if err != nil {
		return observe.Command{}, err
	}
	for name, text := range map[string]string{
		"launcher.py": launcher, "runner.py": runner, "settings.json": string(settings),
		"prelude.py": r.Prelude, "snippet.py": r.Code, "known_names": strings.Join(r.KnownNames, "\n"),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return observe.Command{}, err
		}
	}
	mark := "HC_RUN=" + marker
	return observe.Command{
		Argv: []string{r.Python, "-I", "-S", "-B", filepath.Join(folder, "launcher.py"), filepath.Join(folder, "settings.json")},
		Dir:  folder, Env: append(r.environment(scratch), mark), Mark: mark, Keep: FloodBytes,
	}, os.Mkdir(scratch, 0o700)
}

func (r Request) environment(scratch string) []string {
	environment := []string{
		"PATH=" + strings.TrimSuffix(filepath.Dir(r.Python)+string(filepath.ListSeparator)+r.Getenv("PATH"), string(filepath.ListSeparator)),
		"TMPDIR=" + scratch, "TEMP=" + scratch, "TMP=" + scratch,
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1", "PYTHONUTF8=1", "PYTHONIOENCODING=utf-8",
		// Numeric libraries otherwise reserve memory for each core, which counts against the limit.
		"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "ARROW_DEFAULT_MEMORY_POOL=system",
	}
	for name := range strings.FieldsSeq("HOME LANG LC_ALL LC_CTYPE TZ LD_LIBRARY_PATH DYLD_LIBRARY_PATH PYTHONUSERBASE SYSTEMROOT APPDATA PATHEXT") {
		if value := r.Getenv(name); value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}

// watch returns when the process has ended or must be stopped.
func watch(ctx context.Context, process *observe.Process, timeout time.Duration) (timedOut bool) {
	deadline, tick := time.After(timeout), time.Tick(10*time.Millisecond)
	for process.Printed() <= FloodBytes {
		select {
		case <-process.Exited():
			return false
		case <-ctx.Done():
			return false
		case <-deadline:
			return true
		case <-tick:
		}
	}
	return false
}

// remove also removes folders that the snippet made read-only.
func remove(folder string) {
	if os.RemoveAll(folder) == nil {
		return
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(folder)
}
