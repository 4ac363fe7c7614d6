//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hc/hc/engine/guard"
)

const (
	refused     = 125
	effectStore = ".runtime/effects.db"
	// counted is the start of every effect.
	counted = "echo ran >> count"
)

type effectProject struct {
	*testing.T
	dir string
	env []string
}

func newEffectProject(t *testing.T) *effectProject {
	p := &effectProject{T: t, dir: t.TempDir(), env: append(os.Environ(), "XDG_CACHE_HOME="+t.TempDir())}
	p.write("pyproject.toml", "")
	return p
}

func withEffectStore(t *testing.T, name string) *effectProject {
	p := newEffectProject(t)
	content, err := os.ReadFile("../../testdata/effects/" + name)
	p.must(err)
	p.write(effectStore, string(content))
	return p
}

func (p *effectProject) must(errs ...error) {
	p.Helper()
	if err := errors.Join(errs...); err != nil {
		p.Fatal(err)
	}
}

func (p *effectProject) path(name string) string { return filepath.Join(p.dir, name) }

func (p *effectProject) write(name, content string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755), os.WriteFile(p.path(name), []byte(content), 0o600))
}

func (p *effectProject) read(name string) string {
	content, _ := os.ReadFile(p.path(name))
	return string(content)
}

func (p *effectProject) ran(want int) {
	p.Helper()
	if got := strings.Count(p.read("count"), "\n"); got != want {
		p.Fatalf("the effect ran %d times, not %d", got, want)
	}
}

func (p *effectProject) awaitRun() {
	eventually(p, "the effect runs", func() bool { return p.read("count") != "" })
	p.ran(1)
}

// effectProcess is an hc in a session of its own.
type effectProcess struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func (p *effectProject) hc(arguments ...string) *effectProcess {
	c := &effectProcess{Cmd: exec.Command("hc", arguments...), t: p.T}
	c.Dir, c.Env, c.Stdout, c.Stderr, c.SysProcAttr = p.dir, p.env, &c.stdout, &c.stderr, &syscall.SysProcAttr{Setsid: true}
	return c
}

func (p *effectProject) effect(scope, action, target string, words ...string) *effectProcess {
	return p.hc(append([]string{"effect", "run", "--scope", scope, "--action", action, "--target", target, "--approve", "--"}, words...)...)
}

func (p *effectProject) charge(target, script string) *effectProcess {
	return p.effect("order-1", "charge", target, "sh", "-c", script)
}

func (c *effectProcess) start() *effectProcess {
	if err := c.Start(); err != nil {
		c.t.Fatal(err)
	}
	return c
}

func (c *effectProcess) status() int {
	if c.Process == nil {
		c.start()
	}
	_ = c.Wait()
	return c.ProcessState.ExitCode()
}

// gives checks the exit status and a part of stderr, and returns stdout.
func (c *effectProcess) gives(status int, stderr string) string {
	c.t.Helper()
	if got := c.status(); got != status || !strings.Contains(c.stderr.String(), stderr) {
		c.t.Fatalf("%q exited %d with %q; want %d with %q", c.Args, got, &c.stderr, status, stderr)
	}
	return c.stdout.String()
}

func (p *effectProject) records(flags ...string) []guard.Record {
	p.Helper()
	var list struct{ Effects []guard.Record }
	p.must(json.Unmarshal([]byte(p.hc(append([]string{"effect", "list", "--format", "json"}, flags...)...).gives(0, "")), &list))
	return list.Effects
}
