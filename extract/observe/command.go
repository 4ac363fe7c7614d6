// Package observe looks at the world for contracts: it digests files and runs commands. It judges
// nothing, and is not for outside use.
package observe

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// drainTime is how long to wait for output that a command's descendants still hold open.
const drainTime = 200 * time.Millisecond

// noProcess is no process's id.
const noProcess = -1

type copyBuffer [32 << 10]byte

var copyBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

// ErrNotFound is the cause when a command's program does not exist.
var ErrNotFound = errors.New("command not found")

// Command is a program to run, with no shell and no terminal.
type Command struct {
	Argv []string
	// Program, if set, is run in place of what Argv[0] names.
	Program string
	Dir     string
	// Env is the whole environment. Its PATH finds the program.
	Env []string
	// Stdin is nil for no input at all.
	Stdin []byte
	// Keep is how many bytes of each stream's start to keep.
	Keep int
	// Mark is an entry of Env that no other command has, by which descendants are known when they
	// leave the process group. If it is "", one is added.
	Mark string
}

// Process is a command that has started. It must be stopped.
type Process struct {
	command        *exec.Cmd
	mark           string
	began          time.Time
	elapsed        time.Duration
	stdout, stderr capture
	pipes          []*os.File
	exited         chan struct{}
	drained        chan struct{}
	stopping       sync.Once
}

// Outcome is how a process ended.
type Outcome struct {
	TimedOut bool
	// ExitCode is -N after death by signal N.
	ExitCode       int
	Stdout, Stderr Output
	Elapsed        time.Duration
}

// Start starts a command in a process group of its own.
func Start(c Command) (*Process, error) {
	program, err := FindProgram(cmp.Or(c.Program, c.Argv[0]), c.Dir, Lookup(c.Env, "PATH"))
	if err != nil {
		return nil, err
	}
	// Python finds itself, and so its packages, by looking its first word up on PATH.
	if onPath, _ := FindProgram(c.Argv[0], c.Dir, Lookup(c.Env, "PATH")); c.Program != "" && onPath != program {
		c.Argv = append([]string{program}, c.Argv[1:]...)
	}
	p := &Process{mark: c.Mark, exited: make(chan struct{}), drained: make(chan struct{})}
	if p.mark == "" {
		p.mark = "HC_RUN_" + rand.Text() + "=1"
		c.Env = append(slices.Clip(c.Env), p.mark)
	}
	p.command = &exec.Cmd{Path: program, Args: c.Argv, Dir: c.Dir, Env: c.Env, WaitDelay: drainTime}
	if c.Stdin != nil {
		p.command.Stdin = bytes.NewReader(c.Stdin)
	}
	isolate(p.command)
	var copying sync.WaitGroup
	for stream, into := range map[*io.Writer]*capture{&p.command.Stdout: &p.stdout, &p.command.Stderr: &p.stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer func() { _ = writer.Close() }()
		*stream, into.keep, p.pipes = writer, c.Keep, append(p.pipes, reader)
		copying.Go(func() {
			buffer := copyBuffers.Get().(*copyBuffer)
			// Hiding WriteTo makes the copy use this buffer.
			_, _ = io.CopyBuffer(into, struct{ io.Reader }{reader}, buffer[:])
			copyBuffers.Put(buffer)
			_ = reader.Close()
		})
	}
	p.began = time.Now()
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.command.Wait()
		p.elapsed = time.Since(p.began)
		close(p.exited)
		copying.Wait()
		close(p.drained)
	}()
	return p, nil
}

// Exited is closed when the command's own process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Wait waits for the command to end. At the timeout, or when ctx is done, it stops it.
// After a normal end, what it left in the background runs on until Stop.
func (p *Process) Wait(ctx context.Context, timeout time.Duration) Outcome {
	var outcome Outcome
	select {
	case <-p.exited:
	case <-ctx.Done():
		p.Stop()
	case <-time.After(timeout - time.Since(p.began)):
		outcome.TimedOut = true
		p.Stop()
	}
	select {
	case <-p.drained:
	case <-time.After(drainTime):
	}
	outcome.ExitCode, outcome.Elapsed = exitCode(p.command.ProcessState), p.elapsed
	outcome.Stdout, outcome.Stderr = p.stdout.output(), p.stderr.output()
	return outcome
}

// Terminate asks the command to end, gives it some time to, and stops it.
func (p *Process) Terminate(ctx context.Context, grace time.Duration) Outcome {
	select {
	case <-p.exited:
	default:
		terminateGroup(p.command.Process)
	}
	outcome := p.Wait(ctx, time.Since(p.began)+grace)
	p.Stop()
	return outcome
}

// Stop kills the command and its descendants, and waits for the command to end.
func (p *Process) Stop() {
	p.stopping.Do(func() {
		leader := p.command.Process.Pid
		select {
		case <-p.exited:
			if isReused(leader) {
				leader = noProcess
			}
		default:
		}
		if leader != noProcess {
			killGroup(p.command.Process)
		}
		p.killMarked(leader)
		<-p.exited
		select {
		case <-p.drained:
		case <-time.After(drainTime):
			for _, pipe := range p.pipes {
				_ = pipe.Close()
			}
		}
	})
}

// FindProgram returns the file that a command's first word names: from dir if it has a slash, and else on a search path.
func FindProgram(name, dir, searchPath string) (string, error) {
	if strings.ContainsAny(name, `/\`) {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
		}
		if found, err := exec.LookPath(path); err == nil {
			return found, nil
		} else if errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("%w: %s", ErrNotFound, name)
		}
		return path, nil // starting it says why it cannot run
	}
	for _, folder := range filepath.SplitList(searchPath) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%w: %s is not on PATH", ErrNotFound, name)
}

// Lookup returns a variable of an environment, or "". The last entry counts, as it does for a child.
func Lookup(environment []string, name string) string {
	for _, entry := range slices.Backward(environment) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// IsStoreAlias recognises the placeholder that Windows runs for Python when there is none.
func IsStoreAlias(program string, outcome Outcome) bool {
	output := strings.TrimSpace(string(outcome.Stdout.Tail) + string(outcome.Stderr.Tail))
	return runtime.GOOS == "windows" && strings.HasPrefix(strings.ToLower(filepath.Base(program)), "python") &&
		(outcome.ExitCode == 9009 || outcome.ExitCode == 49) && (output == "" || strings.HasPrefix(output, "Python"))
}
