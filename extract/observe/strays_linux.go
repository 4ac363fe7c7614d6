package observe

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// killMarked kills the descendants that left the group: those in the leader's session, and those
// whose environment has the mark. It looks again until it finds none, as one may have forked meanwhile.
func killMarked(mark string, leader int) {
	const rounds = 100
	entry, killed := []byte("\x00"+mark+"\x00"), map[int]bool{}
	for round, found := 0, true; found && round < rounds; round++ {
		found = false
		for _, pid := range processes() {
			session, err := unix.Getsid(pid)
			// Session 0 holds the kernel's threads. A descendant cannot rejoin a session that it was not started in.
			if err != nil || killed[pid] || session == 0 || session == ownSession() {
				continue
			}
			if session != leader {
				environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
				if !bytes.Contains(append([]byte{0}, environment...), entry) {
					continue
				}
			}
			killed[pid], found = true, true
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

func ownSession() int {
	session, _ := unix.Getsid(0)
	return session
}

func processes() []int {
	folder, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(-1)
	var pids []int
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
