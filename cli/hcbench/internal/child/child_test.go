//go:build unix

package child

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) Command {
	return Command{Argv: []string{"sh", "-c", script}, Timeout: time.Minute}
}

func TestOnlyAllowedStatusesPass(t *testing.T) {
	command := shell("echo found; echo because >&2; exit 3")
	if _, err := command.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "because") {
		t.Errorf("got %v, want an error that quotes stderr", err)
	}
	command.Allowed = []int{3}
	if result, err := command.Run(t.Context()); err != nil || string(result.Stdout) != "found\n" {
		t.Errorf("got %q, %v", result.Stdout, err)
	}
}

func TestTimeoutKillsDescendants(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pipe.Close() }()
	command := shell(`(sleep 20; echo survived) >"$PIPE" 2>&1 & wait`)
	command.Env, command.Timeout = []string{"PIPE=" + path}, 300*time.Millisecond
	if _, err := command.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "no answer in 300ms") {
		t.Errorf("got %v, want a timeout", err)
	}
	if said, err := io.ReadAll(pipe); len(said) > 0 || errors.Is(err, syscall.EAGAIN) {
		t.Errorf("the grandchild outlived the timeout: %q, %v", said, err)
	}
}

func TestPeakIsTheChildsOwn(t *testing.T) {
	const size = 128 << 20
	runtime.KeepAlive(strings.Repeat("x", size))
	result, err := shell("true").Run(t.Context())
	if err != nil || result.PeakBytes < 100<<10 || result.PeakBytes >= size {
		t.Errorf("a shell's peak is %d bytes, error %v", result.PeakBytes, err)
	}
}
