package observe

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// Family returns the ids of the command and its descendants: those in its session, and those whose environment has its mark.
func (p *Process) Family() []int { return p.family(p.candidates(), p.command.Process.Pid) }

func (p *Process) family(candidates []int, leader int) []int {
	var family []int
	entry := []byte("\x00" + p.mark + "\x00")
	own, _ := unix.Getsid(0)
	for _, pid := range candidates {
		session, err := unix.Getsid(pid)
		// Session 0 holds the kernel's threads. A descendant cannot rejoin a session that it was not started in.
		if err != nil || session == 0 || session == own {
			continue
		}
		if session == leader || bytes.Contains(append([]byte{0}, environmentOf(pid)...), entry) {
			family = append(family, pid)
		}
	}
	return family
}

// environmentOf waits for a process that is between two programs, whose environment reads as empty.
func environmentOf(pid int) []byte {
	// These count the fields of stat that follow the name.
	const memory, code, environmentStart, environmentEnd = 20, 23, 47, 48
	const patience = 200
	folder := "/proc/" + strconv.Itoa(pid)
	for range patience {
		if environment, err := readAtOnce(folder + "/environ"); err != nil || len(environment) > 0 {
			return environment
		}
		stat, _ := os.ReadFile(folder + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= environmentEnd || fields[memory] == "0" || fields[code] != "0" && fields[environmentStart] == fields[environmentEnd] {
			break // it has ended, or truly has none
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

// readAtOnce takes one read, as a second would find nothing if the process had changed its program meanwhile.
func readAtOnce(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	for size := 8 << 10; ; size *= 4 {
		buffer := make([]byte, size)
		if n, err := unix.Pread(int(file.Fd()), buffer, 0); err != nil || n < size {
			return buffer[:max(n, 0)], err
		}
	}
}

// killMarked kills the descendants that left the group. It looks again until
// there is no new process, as one may have forked, and ended, meanwhile.
func (p *Process) killMarked(leader int) {
	const rounds = 100
	cleared, killed := map[int]bool{}, map[int]bool{}
	for range rounds {
		fresh := slices.DeleteFunc(p.candidates(), func(pid int) bool { return cleared[pid] || killed[pid] })
		if len(fresh) == 0 {
			return
		}
		family := p.family(fresh, leader)
		for _, pid := range family {
			killed[pid] = true
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		for _, pid := range fresh {
			// An id that a descendant was just giving to its child needs a second look.
			cleared[pid] = len(family) == 0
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
