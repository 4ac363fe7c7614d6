//go:build unix

package guard

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func isAlive(pid int) bool { return !errors.Is(unix.Kill(pid, 0), unix.ESRCH) }

// fatalSignal returns the number of the signal that ended a process, or 0.
func fatalSignal(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return int(status.Signal())
	}
	return 0
}

// passOn sends a signal to a child, unless the terminal has: to many programs a second Ctrl-C means "do not clean up".
func passOn(child *os.Process, signal os.Signal) {
	if (signal != syscall.SIGINT && signal != syscall.SIGQUIT) || !inForeground() {
		_ = child.Signal(signal)
	}
}

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer func() { _ = terminal.Close() }()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
