//go:build unix

// Package effecttest tests hc effect with real processes: races, kills, signals, and old or broken stores.
package effecttest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hc/hc/cli/internal/commands"
	"github.com/hc/hc/engine/guard"
)

var long = flag.Bool("long", false, "kill 1,000 processes")

// sizeLimit names a variable that gives the test's hc a full disk: no file may grow past so many bytes.
const sizeLimit = "TEST_FILE_SIZE_LIMIT"

const (
	refused = 125
	store   = ".runtime/effects.db"
	// counted is the start of every effect.
	counted = "echo ran >> count"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hc": func() {
		if size, err := strconv.ParseUint(os.Getenv(sizeLimit), 10, 64); err == nil {
			if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}); err != nil {
				panic(err)
			}
		}
		os.Exit(commands.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}})
}

type project struct {
	*testing.T
	dir string
	env []string
}

func newProject(t *testing.T) *project {
	p := &project{T: t, dir: t.TempDir(), env: append(os.Environ(), "XDG_CACHE_HOME="+t.TempDir())}
	p.write("pyproject.toml", "")
	return p
}

func withFixture(t *testing.T, name string) *project {
	p := newProject(t)
	content, err := os.ReadFile("../../../testdata/effects/" + name)
	p.must(err)
	p.write(store, string(content))
	return p
}

func (p *project) must(errs ...error) {
	p.Helper()
	if err := errors.Join(errs...); err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, content string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755), os.WriteFile(p.path(name), []byte(content), 0o600))
}

func (p *project) read(name string) string {
	content, _ := os.ReadFile(p.path(name))
	return string(content)
}

func (p *project) ran(want int) {
	p.Helper()
	if got := strings.Count(p.read("count"), "\n"); got != want {
		p.Fatalf("the effect ran %d times, not %d", got, want)
	}
}

func (p *project) awaitRun() {
	for deadline := time.Now().Add(time.Minute); p.read("count") == "" && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	p.ran(1)
}

// process is an hc in a session of its own.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func (p *project) hc(arguments ...string) *process {
	c := &process{Cmd: exec.Command("hc", arguments...), t: p.T}
	c.Dir, c.Env, c.Stdout, c.Stderr, c.SysProcAttr = p.dir, p.env, &c.stdout, &c.stderr, &syscall.SysProcAttr{Setsid: true}
	return c
}

func (p *project) effect(scope, action, target string, words ...string) *process {
	return p.hc(append([]string{"effect", "run", "--scope", scope, "--action", action, "--target", target, "--approve", "--"}, words...)...)
}

func (p *project) charge(target, script string) *process {
	return p.effect("order-1", "charge", target, "sh", "-c", script)
}

func (c *process) start() *process {
	if err := c.Start(); err != nil {
		c.t.Fatal(err)
	}
	return c
}

func (c *process) status() int {
	if c.Process == nil {
		c.start()
	}
	_ = c.Wait()
	return c.ProcessState.ExitCode()
}

// gives checks the exit status and a part of stderr, and returns stdout.
func (c *process) gives(status int, stderr string) string {
	c.t.Helper()
	if got := c.status(); got != status || !strings.Contains(c.stderr.String(), stderr) {
		c.t.Fatalf("%q exited %d with %q; want %d with %q", c.Args, got, &c.stderr, status, stderr)
	}
	return c.stdout.String()
}

func (p *project) records(flags ...string) []guard.Record {
	p.Helper()
	var list struct{ Effects []guard.Record }
	p.must(json.Unmarshal([]byte(p.hc(append([]string{"effect", "list", "--format", "json"}, flags...)...).gives(0, "")), &list))
	return list.Effects
}
