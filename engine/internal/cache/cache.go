// Package cache keeps per-file summaries and whole-run results between runs.
//
// Reuse is safe because every stored item is a fact that stays true: "this build of hc gives this
// summary for this content", and "the file with this stamp has that content". Items are
// checksummed and files are replaced whole, so processes need no locks. The worst that a race,
// a crash or damage can cause is a miss.
package cache

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
)

const defaultLimit = 512 << 20

// Cache is safe for concurrent use. A nil *Cache works, and caches nothing.
type Cache struct {
	dir   string // "" if the user has no cache folder
	limit int64
	build func() uint64
	now   func() time.Time

	groups       sync.Map     // a *sync.Mutex per group, held while its pack is read or written
	writing      sync.RWMutex // read-locked by each write in the background
	wrote        atomic.Bool
	hits, misses atomic.Int64
}

// Open returns the cache in HC_CACHE_DIR, or else in the user's cache folder, limited to
// HC_CACHE_MAX_MB. It touches no file. A nil getenv is os.Getenv.
func Open(getenv func(string) string) *Cache {
	if getenv == nil {
		getenv = os.Getenv
	}
	c := &Cache{dir: folder(getenv), limit: defaultLimit, build: sync.OnceValue(BuildIdentity), now: time.Now}
	if megabytes, err := strconv.ParseInt(getenv("HC_CACHE_MAX_MB"), 10, 64); err == nil && megabytes > 0 {
		c.limit = min(megabytes, math.MaxInt32) << 20
	}
	return c
}

func folder(getenv func(string) string) string {
	if dir := getenv("HC_CACHE_DIR"); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	base, below := getenv("XDG_CACHE_HOME"), "hc"
	switch {
	case runtime.GOOS == "windows":
		base = getenv("LocalAppData")
	case runtime.GOOS == "darwin":
		base, below = getenv("HOME"), "Library/Caches/hc"
	case !filepath.IsAbs(base):
		base, below = getenv("HOME"), ".cache/hc"
	}
	if !filepath.IsAbs(base) {
		return ""
	}
	return filepath.Join(base, below)
}

// IsOn reports whether it has a folder.
func (c *Cache) IsOn() bool { return !c.disabled() }

func (c *Cache) disabled() bool { return c == nil || c.dir == "" }

// store is the one folder that the cache writes to and deletes from.
func (c *Cache) store() string { return filepath.Join(c.dir, "store") }

// buildPrefix starts the name of every file that this build writes.
func (c *Cache) buildPrefix() string { return fmt.Sprintf("%016x-", c.build()) }

func (c *Cache) pathOf(name, extension string) string {
	return filepath.Join(c.store(), fmt.Sprintf("%s%016x%s", c.buildPrefix(), xxhash.Sum64String(name), extension))
}

// Close finishes the writes in progress, and trims the cache if enough has been written since
// that was last done. The cache stays usable.
func (c *Cache) Close() {
	if c.disabled() {
		return
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if c.wrote.Swap(false) && c.trimIsDue() {
		c.trim()
	}
}

// Stats describes a cache.
type Stats struct {
	Dir     string `json:"dir"`
	Bytes   int64  `json:"bytes"` // on disk, from all builds of hc
	Limit   int64  `json:"limit"`
	Packs   int    `json:"packs"`   // groups that this build has cached
	Entries int    `json:"entries"` // source files in those groups
	Hits    int64  `json:"hits"`    // summaries and blobs that this process reused
	Misses  int64  `json:"misses"`  // those that it had to compute
}

// Stats finishes the writes in progress and measures the cache.
func (c *Cache) Stats() Stats {
	if c == nil {
		return Stats{}
	}
	stats := Stats{Dir: c.dir, Limit: c.limit, Hits: c.hits.Load(), Misses: c.misses.Load()}
	if c.disabled() {
		return stats
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	for _, file := range c.storedFiles("") {
		stats.Bytes += file.size
	}
	for _, file := range c.storedFiles(c.buildPrefix()) {
		if filepath.Ext(file.path) != packExtension {
			continue
		}
		names := map[string]bool{}
		for _, path := range []string{file.path, deltaOf(file.path)} {
			for _, e := range c.readIndex(path, math.MaxInt) {
				names[e.name] = true
			}
		}
		if len(names) > 0 {
			stats.Packs++
			stats.Entries += len(names)
		}
	}
	return stats
}
