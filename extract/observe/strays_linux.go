package observe

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// Family returns the ids of the command and its descendants: those in its session, and those whose environment has its mark.
func (p *Process) Family() []int { return p.family(p.command.Process.Pid) }

func (p *Process) family(leader int) []int {
	var family []int
	entry := []byte("\x00" + p.mark + "\x00")
	own, _ := unix.Getsid(0)
	for _, pid := range p.candidates() {
		session, err := unix.Getsid(pid)
		// Session 0 holds the kernel's threads. A descendant cannot rejoin a session that it was not started in.
		if err != nil || session == 0 || session == own {
			continue
		}
		if session != leader {
			environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
			if !bytes.Contains(append([]byte{0}, environment...), entry) {
				continue
			}
		}
		family = append(family, pid)
	}
	return family
}

// killMarked kills the descendants that left the group. It looks again until it finds none, as one may have forked meanwhile.
func (p *Process) killMarked(leader int) {
	const rounds = 100
	killed := map[int]bool{}
	for round, found := 0, true; found && round < rounds; round++ {
		found = false
		for _, pid := range p.family(leader) {
			if !killed[pid] {
				killed[pid], found = true, true
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}

// candidates returns ids among which all descendants are. Ids are given out in order, so until they
// can have gone full circle, only those since the command's own need a look.
func (p *Process) candidates() []int {
	const few, brief = 256, 500 * time.Millisecond
	first := p.command.Process.Pid
	text, _ := os.ReadFile("/proc/sys/kernel/ns_last_pid")
	last, err := strconv.Atoi(string(bytes.TrimSpace(text)))
	if err != nil || last < first || last-first > few || time.Since(p.began) > brief {
		return processes()
	}
	var pids []int
	for pid := first; pid <= last; pid++ {
		pids = append(pids, pid)
	}
	return pids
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
