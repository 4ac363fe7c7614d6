package cache

import (
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/hc/hc/engine/atomicfile"
)

const (
	temporaryExtension = atomicfile.Extension

	// useInterval is how exactly a file's mtime records its last use.
	useInterval = 10 * time.Minute
)

// read returns a stored file, or nil, and records that it was used.
func (c *Cache) read(path string) []byte {
	file, s, ok := openRegular(path)
	if !ok {
		return nil
	}
	defer func() { _ = file.Close() }()
	if s.size > c.limit {
		return nil
	}
	data := make([]byte, s.size)
	n, _ := io.ReadFull(file, data)
	if now := c.now(); now.Sub(time.Unix(0, s.mtime)) > useInterval {
		_ = os.Chtimes(path, now, now)
	}
	return data[:n]
}

// readIndex returns a pack's entries without their summaries, if that takes at most budget bytes.
func (c *Cache) readIndex(path string, budget int) []entry {
	file, s, ok := openRegular(path)
	if !ok {
		return nil
	}
	defer func() { _ = file.Close() }()
	header := make([]byte, headerSize)
	if _, err := file.ReadAt(header, 0); err != nil {
		return nil
	}
	index := make([]byte, indexEnd(header, int(min(int64(budget), s.size, c.limit))))
	if _, err := file.ReadAt(index, 0); err != nil {
		return nil
	}
	return decodePack(c.build(), index)
}

// write replaces a stored file in one step, and reports whether it could. It does not sync: what
// a power cut tears, a checksum rejects.
func (c *Cache) write(path string, data []byte) bool {
	if int64(len(data)) > c.limit || os.MkdirAll(c.store(), 0o700) != nil {
		return false
	}
	c.tally(len(data))
	return atomicfile.Write(path, data, atomicfile.Options{Prefix: filepath.Base(path) + ".", NoSync: true}) == nil
}
