package cache

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
)

const (
	// statBatch is how many cheap items a worker takes at a time.
	statBatch = 64

	// Up to fewSearches scans of a group's entries cost less than a map of them.
	fewSearches = 16

	// A delta larger than both of these is folded into the pack.
	smallDelta    = 32 << 10
	deltaFraction = 16
)

// Summaries returns summarize's result for each of the paths, which are all the files of the
// folder group. The result is nil for a file that is unreadable, irregular or over 16 MiB, and
// must not be changed.
//
// summarize runs on up to workers goroutines (all cores if below 1), and only for content that
// the cache lacks. It may depend on nothing but src and the path's extension, and must not keep src.
func (c *Cache) Summaries(group string, paths []string, workers int, summarize func(path string, src []byte) []byte) [][]byte {
	if workers < 1 {
		workers = runtime.GOMAXPROCS(0)
	}
	summaries := make([][]byte, len(paths))
	if c.disabled() || len(paths) == 0 {
		forEach(len(paths), workers, 1, func(i int, buffer *[]byte) {
			if src, _, ok := readSource(paths[i], buffer); ok {
				summaries[i] = summarize(paths[i], src)
			}
		})
		return summaries
	}

	stored, _ := c.groups.LoadOrStore(group, new(sync.Mutex))
	saving := stored.(*sync.Mutex)
	r := &refresh{Cache: c, group: group, packPath: c.pathOf(group, packExtension), paths: paths, workers: workers}
	saving.Lock() // an earlier call's results are on disk once this is free
	unsettled := r.matchStamps()
	saving.Unlock()
	r.readChanged(unsettled, summarize)
	for i, e := range r.current {
		if e != nil {
			summaries[i] = e.summary
		}
	}
	if r.changed.Load() {
		saving.Lock()
		c.writing.RLock()
		go func() {
			defer c.writing.RUnlock()
			defer saving.Unlock()
			r.save()
		}()
	}
	return summaries
}

// refresh brings one group's entries up to date.
type refresh struct {
	*Cache
	group, packPath string
	paths           []string
	workers         int

	pack, delta []entry
	inPack      []*entry // by index into paths; nil where the file has no entry
	inDelta     []*entry
	current     []*entry
	changed     atomic.Bool
}

func (r *refresh) nameOf(i int) string {
	if rest, ok := strings.CutPrefix(r.paths[i], r.group); ok && rest != "" && os.IsPathSeparator(rest[0]) {
		return rest[1:]
	}
	return r.paths[i]
}

// load reads a pack and lines its entries up with the paths.
func (r *refresh) load(path string) (entries []entry, byPath []*entry) {
	entries = decodePack(r.build(), r.read(path))
	byPath = make([]*entry, len(r.paths))
	// The order is nearly always the one that was saved, which spares building a map.
	i := 0
	for ; i < min(len(entries), len(byPath)) && entries[i].name == r.nameOf(i); i++ {
		byPath[i] = &entries[i]
	}
	byName := make(map[string]*entry, len(entries)-i)
	for j := i; j < len(entries); j++ {
		byName[entries[j].name] = &entries[j]
	}
	for ; i < len(byPath) && len(byName) > 0; i++ {
		byPath[i] = byName[r.nameOf(i)]
	}
	return entries, byPath
}

// matchStamps settles the files whose stamps are unchanged, and returns the indexes of the rest.
func (r *refresh) matchStamps() (unsettled []int) {
	var loading sync.WaitGroup
	loading.Go(func() {
		r.pack, r.inPack = r.load(r.packPath)
		r.delta, r.inDelta = r.load(deltaOf(r.packPath))
	})
	stamps := make([]stamp, len(r.paths))
	forEach(len(r.paths), r.workers, statBatch, func(i int, _ *[]byte) { stamps[i] = stampOf(r.paths[i]) })
	loading.Wait()

	r.current = make([]*entry, len(r.paths))
	forEach(len(r.paths), r.workers, 16*statBatch, func(i int, _ *[]byte) {
		if stamps[i] != (stamp{}) {
			r.current[i] = r.known(i, func(e *entry) bool { return e.stamp == stamps[i] })
		}
	})
	for i, e := range r.current {
		if e == nil {
			unsettled = append(unsettled, i)
		}
	}
	r.hits.Add(int64(len(r.paths) - len(unsettled)))
	return unsettled
}

// known returns an intact entry of the file that passes the test, or nil.
func (r *refresh) known(i int, test func(*entry) bool) *entry {
	for _, e := range [...]*entry{r.inPack[i], r.inDelta[i]} {
		if e != nil && test(e) && e.intact() {
			return e
		}
	}
	return nil
}

// readChanged reads the files that their stamps did not settle, and summarises unknown content.
func (r *refresh) readChanged(unsettled []int, summarize func(path string, src []byte) []byte) {
	var others *otherPacks
	findInGroup := r.finder(len(unsettled))
	findElsewhere := sync.OnceValue(func() *otherPacks {
		others = r.openOtherPacks(r.packPath, len(unsettled))
		return others
	})
	started := r.now()
	forEach(len(unsettled), r.workers, 1, func(n int, buffer *[]byte) {
		i := unsettled[n]
		src, s, ok := readSource(r.paths[i], buffer)
		if !ok {
			return
		}
		fresh := &entry{name: r.nameOf(i), stamp: s.settled(started), content: contentKey(r.paths[i], src)}
		same := r.known(i, func(e *entry) bool { return e.content == fresh.content })
		if same != nil && (fresh.stamp == stamp{} || fresh.stamp == same.stamp) {
			r.current[i] = same // there is nothing new to save
			r.hits.Add(1)
			return
		}
		if same == nil {
			same = findInGroup(fresh.content)
		}
		if same == nil && (len(unsettled) >= minFilesForOtherPacks || len(r.pack) == 0) {
			same = findElsewhere().find(fresh.content)
		}
		if same != nil {
			fresh.setSummary(same.summary)
			r.hits.Add(1)
		} else {
			fresh.setSummary(summarize(r.paths[i], src))
			r.misses.Add(1)
		}
		r.current[i] = fresh
		r.changed.Store(true)
	})
	if others != nil {
		others.close()
	}
}

// contentKey includes the extension, since the same text means different things as .py and .pyi.
func contentKey(path string, src []byte) uint64 {
	return xxhash.Sum64(src) ^ xxhash.Sum64String(filepath.Ext(path))
}

// finder returns a search of the group's own entries, for files that were renamed or copied.
func (r *refresh) finder(searches int) func(content uint64) *entry {
	if searches <= fewSearches {
		return r.scanFor
	}
	index := sync.OnceValue(func() map[uint64]*entry {
		byContent := make(map[uint64]*entry, len(r.pack))
		for _, entries := range [][]entry{r.pack, r.delta} {
			for i := range entries {
				byContent[entries[i].content] = &entries[i]
			}
		}
		return byContent
	})
	return func(content uint64) *entry {
		if e := index()[content]; e != nil && e.intact() {
			return e
		}
		return nil
	}
}

func (r *refresh) scanFor(content uint64) *entry {
	for _, entries := range [][]entry{r.delta, r.pack} {
		for i := range entries {
			if e := &entries[i]; e.content == content && e.intact() {
				return e
			}
		}
	}
	return nil
}

// save writes the entries that differ from the pack's, or a new pack if those are many.
func (r *refresh) save() {
	var all, differing []*entry
	for i, e := range r.current {
		if e != nil {
			all = append(all, e)
			if e != r.inPack[i] {
				differing = append(differing, e)
			}
		}
	}
	mostlyLive := 2*(len(all)-len(differing)) > len(r.pack)
	if mostlyLive && totalSize(differing) <= max(smallDelta, totalSize(all)/deltaFraction) {
		r.write(deltaOf(r.packPath), encodePack(r.build(), differing))
	} else if r.write(r.packPath, encodePack(r.build(), all)) {
		_ = os.Remove(deltaOf(r.packPath))
	}
}

// forEach calls do for each index below count, on the caller's goroutine and up to workers-1
// others. Each has a buffer of its own.
func forEach(count, workers, batch int, do func(i int, buffer *[]byte)) {
	var next atomic.Int64
	work := func() {
		var buffer []byte
		for {
			start := int(next.Add(int64(batch))) - batch
			if start >= count {
				return
			}
			for i := start; i < min(start+batch, count); i++ {
				do(i, &buffer)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, (count+batch-1)/batch) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
