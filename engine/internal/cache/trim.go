package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// The tally file grows by a byte for each 1/tallyUnits of the limit that is written, and by at
	// least one per write. Its size tells all processes when to trim, without a scan or a lock.
	tallyUnits = 2048
	trimAfter  = tallyUnits / 8

	// abandonedAfter is the age at which a temporary file cannot still have a writer.
	abandonedAfter = time.Hour
)

func (c *Cache) tallyPath() string { return filepath.Join(c.store(), "tally") }

func (c *Cache) tally(written int) {
	c.wrote.Store(true)
	file, err := os.OpenFile(c.tallyPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND|nonBlocking, 0o600)
	if err == nil {
		_, _ = file.Write(make([]byte, int64(written)*tallyUnits/c.limit+1))
		_ = file.Close()
	}
}

func (c *Cache) trimIsDue() bool {
	info, err := os.Stat(c.tallyPath())
	return err != nil || !info.Mode().IsRegular() || info.Size() >= trimAfter
}

// trim deletes the least recently used files, leaving room for what is written until the next trim.
func (c *Cache) trim() {
	_ = os.Remove(c.tallyPath())
	room := c.limit - c.limit*trimAfter/tallyUnits
	for _, file := range c.storedFiles("") {
		if filepath.Ext(file.path) == temporaryExtension && c.now().Sub(file.used) > abandonedAfter {
			_ = os.Remove(file.path)
		} else if room -= file.size; room < 0 {
			_ = os.Remove(file.path)
		}
	}
}

type storedFile struct {
	path string
	size int64
	used time.Time
}

// storedFiles lists the cache's own files whose names start with prefix, most recently used first.
func (c *Cache) storedFiles(prefix string) []storedFile {
	entries, _ := os.ReadDir(c.store())
	var files []storedFile
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !isStoredName(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, storedFile{filepath.Join(c.store(), entry.Name()), info.Size(), info.ModTime()})
		}
	}
	slices.SortStableFunc(files, func(a, b storedFile) int { return b.used.Compare(a.used) })
	return files
}

// isStoredName keeps trim away from other files when HC_CACHE_DIR names a folder already in use.
func isStoredName(name string) bool {
	hashes, _, _ := strings.Cut(name, ".")
	switch filepath.Ext(name) {
	case packExtension, deltaExtension, blobExtension, temporaryExtension:
		return len(hashes) == 2*16+1 && strings.Trim(hashes, "0123456789abcdef") == "-"
	}
	return false
}
