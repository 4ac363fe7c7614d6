package cache

import (
	"encoding/binary"
	"io"
	"os"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	maxSourceSize = 16 << 20

	// settleTime covers the coarsest file system clocks: within it, a second write can leave
	// the times as the first one set them.
	settleTime = 3 * time.Second
)

// stamp is what stat says about a regular file. The zero stamp matches nothing.
type stamp struct {
	size, mtime, ctime int64
	inode              uint64
}

// settled returns s if any write after the time now must change it, and else the zero stamp.
func (s stamp) settled(now time.Time) stamp {
	if s.ctime == 0 || max(s.mtime, s.ctime) > now.Add(-settleTime).UnixNano() {
		return stamp{}
	}
	return s
}

// Stamp returns a number that any change to a file after a moment must alter, or 0 if there is none.
func (*Cache) Stamp(path string, since time.Time) uint64 {
	s := stampOf(path).settled(since)
	if s == (stamp{}) {
		return 0
	}
	var fields [32]byte
	for i, field := range []uint64{uint64(s.size), uint64(s.mtime), uint64(s.ctime), s.inode} {
		binary.LittleEndian.PutUint64(fields[8*i:], field)
	}
	return xxhash.Sum64(fields[:])
}

// openRegular opens a file for reading, unless it is a folder, FIFO or device.
func openRegular(path string) (*os.File, stamp, bool) {
	file, err := os.OpenFile(path, os.O_RDONLY|nonBlocking, 0)
	if err != nil {
		return nil, stamp{}, false
	}
	s, ok := stampOfFile(file)
	if !ok {
		_ = file.Close()
		return nil, stamp{}, false
	}
	return file, s, true
}

// readSource reads a file into *buffer. The stamp is taken first, so that a write during the read
// leaves a stamp that never matches again.
func readSource(path string, buffer *[]byte) (src []byte, _ stamp, ok bool) {
	file, s, ok := openRegular(path)
	if !ok {
		return nil, s, false
	}
	defer func() { _ = file.Close() }()
	if s.size > maxSourceSize {
		return nil, s, false
	}
	*buffer = (*buffer)[:0]
	for room := int(s.size) + 1; len(*buffer) <= maxSourceSize; room = 4096 {
		*buffer = slices.Grow(*buffer, room)
		n, err := file.Read((*buffer)[len(*buffer):cap(*buffer)])
		if err != nil {
			return *buffer, s, err == io.EOF
		}
		*buffer = (*buffer)[:len(*buffer)+n]
	}
	return nil, s, false
}

// IsUnchangedSince reports whether a file's change time, which no program can set back, is before a moment.
func IsUnchangedSince(path string, moment time.Time) bool {
	// A file's time can lag the clock by a tick.
	s := stampOf(path)
	return s != stamp{} && s.ctime < moment.Add(-10*time.Millisecond).UnixNano()
}
