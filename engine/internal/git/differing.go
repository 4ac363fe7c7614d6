package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/extract/notebook"
)

// largestFile is more than hc reads of any file but a notebook.
const largestFile = 16 << 20

// Memory keeps data between runs.
type Memory interface {
	Load(kind, key string) ([]byte, bool)
	Store(kind, key string, value []byte)
	// Stamp returns a number that any change to a file after a moment must alter, or 0.
	Stamp(path string, since time.Time) uint64
}

// differing leaves out each file that holds its blob.
func (r *Repository) differing(paths, ids []string) (otherPaths, otherIDs []string) {
	// A proof is a hash that says: the file with this stamp holds this blob.
	const kind, proofSize, worthWriting = "git blobs", 8, 32
	proved, now := map[uint64]bool{}, time.Now()
	if r.Memory != nil {
		data, _ := r.Memory.Load(kind, r.Top)
		for ; len(data) >= proofSize; data = data[proofSize:] {
			proved[binary.LittleEndian.Uint64(data)] = true
		}
	}
	proofs, same := make([]uint64, len(paths)), make([]bool, len(paths))
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for first := range count {
		workers.Go(func() {
			for i := first; i < len(paths); i += count {
				if r.Memory != nil {
					if stamp := r.Memory.Stamp(paths[i], now); stamp != 0 {
						proofs[i] = stamp ^ xxhash.Sum64String(paths[i]+ids[i])
					}
				}
				same[i] = proved[proofs[i]] || holdsBlob(paths[i], ids[i])
			}
		})
	}
	workers.Wait()
	var data []byte
	fresh := 0
	for i, proof := range proofs {
		if !same[i] {
			otherPaths, otherIDs = append(otherPaths, paths[i]), append(otherIDs, ids[i])
		} else if proof != 0 {
			if data = binary.LittleEndian.AppendUint64(data, proof); !proved[proof] {
				fresh++
			}
		}
	}
	if fresh >= worthWriting {
		r.Memory.Store(kind, r.Top, data)
	}
	return otherPaths, otherIDs
}

func holdsBlob(path, id string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	} else if info.Size() > largestFile && (!notebook.IsName(path) || info.Size() > notebook.MaxBytes) {
		return true // not read either way
	}
	content, err := os.ReadFile(path)
	digest := sha1.New()
	if len(id) == 2*sha256.Size {
		digest = sha256.New()
	}
	_, _ = fmt.Fprintf(digest, "blob %d\x00%s", len(content), content)
	return err == nil && hex.EncodeToString(digest.Sum(nil)) == id
}
