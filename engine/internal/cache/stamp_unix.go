//go:build unix

package cache

import (
	"os"

	"golang.org/x/sys/unix"
)

const nonBlocking = unix.O_NONBLOCK

// stampOf returns the zero stamp unless path is a regular file.
func stampOf(path string) stamp {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return stamp{}
	}
	s, _ := stampOfStat(&info)
	return s
}

func stampOfFile(file *os.File) (stamp, bool) {
	var info unix.Stat_t
	for {
		switch unix.Fstat(int(file.Fd()), &info) {
		case nil:
			return stampOfStat(&info)
		case unix.EINTR:
		default:
			return stamp{}, false
		}
	}
}

func stampOfStat(info *unix.Stat_t) (stamp, bool) {
	if info.Mode&unix.S_IFMT != unix.S_IFREG {
		return stamp{}, false
	}
	return stamp{info.Size, info.Mtim.Nano(), info.Ctim.Nano(), info.Ino}, true
}
