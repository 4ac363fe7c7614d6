package probe

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// descriptor is an open file of a process: a link in /proc, and what it names.
type descriptor struct{ link, target string }

// checkHoldsPort makes sure that something listens on the port, and that all that does is the service.
func (s *service) checkHoldsPort() error {
	if target, err := os.Readlink(s.socket.link); err == nil && target == s.socket.target {
		return nil
	}
	// The kernel's table of sockets is slow to read, so it waits until the service has one.
	if len(s.sockets()) == 0 {
		return errNotListening
	}
	listening, own := listeners(s.port), s.sockets()
	if len(listening) == 0 {
		return errNotListening
	}
	for _, socket := range listening {
		if own[socket] == "" {
			return errPortTaken
		}
	}
	s.socket = descriptor{own[listening[0]], listening[0]}
	return nil
}

// hasRival reports whether another process listens on the port.
func (s *service) hasRival() bool {
	listening, own := listeners(s.port), s.sockets()
	for _, socket := range listening {
		if own[socket] == "" {
			return true
		}
	}
	return false
}

// sockets returns a link to each socket that the service's processes have open, by its name.
func (s *service) sockets() map[string]string {
	links := map[string]string{}
	for _, pid := range s.Family() {
		folder := "/proc/" + strconv.Itoa(pid) + "/fd/"
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if target, _ := os.Readlink(folder + entry.Name()); strings.HasPrefix(target, "socket:") && links[target] == "" {
				links[target] = folder + entry.Name()
			}
		}
	}
	return links
}

// listeners returns the names of the sockets that listen on a port.
func listeners(port int) (sockets []string) {
	const address, state, inode, listen = 1, 3, 9, "0A"
	suffix := fmt.Sprintf(":%04X", port)
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		file, err := os.Open(table)
		if err != nil {
			continue
		}
		lines := bufio.NewScanner(file)
		lines.Scan() // the heading
		for lines.Scan() {
			fields := strings.Fields(lines.Text())
			if len(fields) <= inode || fields[state] != listen {
				break // listeners come first
			} else if strings.HasSuffix(fields[address], suffix) {
				sockets = append(sockets, "socket:["+fields[inode]+"]")
			}
		}
		_ = file.Close()
	}
	return sockets
}
