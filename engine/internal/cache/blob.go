package cache

import (
	"encoding/binary"
	"strconv"
)

// A blob is a checksum of the rest (8 bytes), its name, and the value.
const (
	blobExtension = ".blob"
	checksumSize  = 8
)

// blobName differs for every pair, and no name is the start of another.
func blobName(kind, key string) string {
	return strconv.Itoa(len(kind)) + ":" + kind + strconv.Itoa(len(key)) + ":" + key
}

// Load returns what this build of hc last stored under kind and key.
func (c *Cache) Load(kind, key string) ([]byte, bool) {
	if c.disabled() {
		return nil, false
	}
	name := blobName(kind, key)
	data := c.read(c.pathOf(name, blobExtension))
	start := checksumSize + len(name)
	if len(data) < start || string(data[checksumSize:start]) != name ||
		binary.LittleEndian.Uint64(data) != checksum(c.build(), data[checksumSize:]) {
		c.misses.Add(1)
		return nil, false
	}
	c.hits.Add(1)
	return data[start:], true
}

// Store saves value under kind and key, if it can. The key must cover every input of the value.
func (c *Cache) Store(kind, key string, value []byte) {
	if c.disabled() {
		return
	}
	name := blobName(kind, key)
	data := make([]byte, checksumSize, checksumSize+len(name)+len(value))
	data = append(append(data, name...), value...)
	binary.LittleEndian.PutUint64(data, checksum(c.build(), data[checksumSize:]))
	c.write(c.pathOf(name, blobExtension), data)
}
