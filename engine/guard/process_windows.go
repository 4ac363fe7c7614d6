package guard

import (
	"os"

	"golang.org/x/sys/windows"
)

func isAlive(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	event, _ := windows.WaitForSingleObject(process, 0)
	return event == uint32(windows.WAIT_TIMEOUT)
}

// fatalSignal is 0, as Windows has only exit statuses.
func fatalSignal(*os.ProcessState) int { return 0 }

// passOn does nothing, as the console tells all of its processes.
func passOn(*os.Process, os.Signal) {}
