//go:build unix

package disk

import "golang.org/x/sys/unix"

func stampOf(path string) (stamp, bool) {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return stamp{}, false
	}
	return stamp{uint64(info.Dev), info.Ino, info.Mtim.Nano(), info.Ctim.Nano()}, true
}
