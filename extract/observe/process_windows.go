package observe

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(leader *os.Process) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	_ = leader.Kill()
}

// isReused assumes the worst of a process that has ended, whose tree taskkill could not find anyway.
func isReused(int) bool { return true }

func (*Process) killMarked(int) {}

// Windows has no way to ask a program without a console to end.
func terminateGroup(leader *os.Process) { killGroup(leader) }

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
