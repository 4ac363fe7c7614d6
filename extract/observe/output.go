package observe

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"
	"sync"
)

// tailBytes is how much of a stream's end is kept.
const tailBytes = 64 << 10

// Output is what is kept of a stream, however long it was. Head and Tail overlap in a short one.
type Output struct {
	Head, Tail []byte
	Bytes      int64
	// Digest is the SHA-256 of it all.
	Digest string
}

type capture struct {
	keep int

	mutex      sync.Mutex
	head, tail []byte
	bytes      int64
	digest     hash.Hash
}

func (c *capture) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.digest == nil {
		c.digest = sha256.New()
	}
	c.bytes += int64(len(data))
	c.head = append(c.head, data[:min(len(data), c.keep-len(c.head))]...)
	if c.tail = append(c.tail, data...); len(c.tail) > 4*tailBytes {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-tailBytes:]...)
	}
	return c.digest.Write(data)
}

func (c *capture) output() Output {
	_, _ = c.Write(nil)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return Output{slices.Clip(c.head), slices.Clone(c.tail[max(0, len(c.tail)-tailBytes):]), c.bytes, hex.EncodeToString(c.digest.Sum(nil))}
}

func (c *capture) size() int64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.bytes
}

// Printed returns how many bytes the command has written so far, to both streams.
func (p *Process) Printed() int64 { return p.stdout.size() + p.stderr.size() }
