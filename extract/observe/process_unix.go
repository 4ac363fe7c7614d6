//go:build unix

package observe

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the command a session of its own: a group to kill, and no terminal to prompt on.
func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(command.SysProcAttr)
}

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

func terminateGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }

// isReused reports whether the id of a process that has ended is now another's, whose group must be left alone.
func isReused(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return -int(status.Signal())
	}
	return state.ExitCode()
}
