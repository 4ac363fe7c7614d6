// Package child runs a process under a time limit, and measures it.
package child

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Command is a process to run.
type Command struct {
	Argv    []string
	Dir     string
	Env     []string // NAME=value settings that override the inherited ones
	Stdin   string
	Timeout time.Duration
	Allowed []int // exit statuses, besides 0, that are no failure
}

// Result is what a process printed, and what it cost.
type Result struct {
	Stdout    []byte
	Wall      time.Duration
	PeakBytes int64 // resident; 0 where the system does not tell
}

// Run waits for the command. At the time limit, or when ctx ends, it kills the command and its descendants.
func (c Command) Run(ctx context.Context) (Result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("no answer in %s", c.Timeout))
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, &stdout, &stderr, 5*time.Second
	cmd.Env = append(cmd.Environ(), c.Env...)
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	cancelDescendantsToo(cmd)
	forgetOwnPeak()

	started := time.Now()
	err := cmd.Run()
	wall := time.Since(started)

	name := filepath.Base(c.Argv[0])
	if err != nil && ctx.Err() != nil {
		return Result{}, fmt.Errorf("%s: %w", name, context.Cause(ctx))
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && slices.Contains(c.Allowed, exit.ExitCode()) {
		err = nil
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w%s%s", name, err, tail(stdout.Bytes()), tail(stderr.Bytes()))
	}
	return Result{Stdout: stdout.Bytes(), Wall: wall, PeakBytes: PeakBytes(cmd.ProcessState)}, nil
}

// tail returns the end of a stream, on a line of its own.
func tail(output []byte) string {
	const limit = 1500
	if output = bytes.TrimSpace(output); len(output) == 0 {
		return ""
	}
	return "\n" + strings.ToValidUTF8(string(output[max(0, len(output)-limit):]), "")
}
