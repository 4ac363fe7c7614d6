package disk

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"syscall"
)

// Offsets in struct linux_dirent64.
const (
	lengthOffset = 16
	typeOffset   = 18
	nameOffset   = 19
)

// readEntries calls getdents itself: os.ReadDir's file object, finalizer and per-entry
// allocations cost as much as the system calls do.
func readEntries(dir string) ([]Entry, error) {
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if err == syscall.EINTR {
		return readEntriesPortably(dir)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: err}
	}
	defer func() { _ = syscall.Close(fd) }()

	var buffer [8192]byte
	var few [32]Entry
	entries := few[:0]
	for {
		n, err := syscall.ReadDirent(fd, buffer[:])
		if err != nil {
			return readEntriesPortably(dir)
		}
		if n <= 0 {
			return append([]Entry(nil), entries...), nil
		}
		for records := buffer[:n]; len(records) > nameOffset; {
			length := binary.NativeEndian.Uint16(records[lengthOffset:])
			name, _, _ := bytes.Cut(records[nameOffset:length], []byte{0})
			kind := kindOfType(records[typeOffset])
			if kind == Missing {
				return readEntriesPortably(dir)
			}
			if string(name) != "." && string(name) != ".." {
				entries = append(entries, Entry{string(name), kind})
			}
			records = records[length:]
		}
	}
}

// kindOfType gives Missing where the file system does not report types.
func kindOfType(direntType byte) Kind {
	switch direntType {
	case syscall.DT_REG:
		return Regular
	case syscall.DT_DIR:
		return Directory
	case syscall.DT_LNK:
		return Link
	case syscall.DT_UNKNOWN:
		return Missing
	}
	return Special
}
