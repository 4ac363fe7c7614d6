//go:build !unix

package cache

import "os"

const nonBlocking = 0

// stampOf gives no stamp: without a change time, only its content shows that a file is the same.
func stampOf(string) stamp { return stamp{} }

func stampOfFile(file *os.File) (stamp, bool) {
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}, false
	}
	return stamp{size: info.Size(), mtime: info.ModTime().UnixNano()}, true
}
