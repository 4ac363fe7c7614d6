package disk

import (
	"bytes"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Witness keeps each file and folder as it was first read, and can tell whether any has changed
// since. It is safe for concurrent use.
type Witness struct {
	// earlier lends the content of the files that have not changed.
	earlier atomic.Pointer[Witness]

	mutex  sync.Mutex
	byPath map[sighted]*sighting
	all    []*sighting
}

type sighted struct {
	path     string
	isFolder bool
}

// sighting is one file or folder as it was read.
type sighting struct {
	sighted
	once sync.Once
	done atomic.Bool
	// trusted is a stamp that any later change must alter, or nil if only the content can tell.
	trusted atomic.Pointer[stamp]
	// unread marks a file of which only the stamp was taken.
	unread  bool
	content []byte
	entries []Entry
	err     error
}

// NewWitness returns a witness that takes unchanged files from an earlier one, which may be nil.
func NewWitness(earlier *Witness) *Witness {
	w := &Witness{byPath: map[sighted]*sighting{}}
	if earlier != nil {
		earlier.earlier.Store(nil)
		w.earlier.Store(earlier)
	}
	return w
}

// find returns nil unless the path has been read.
func (w *Witness) find(key sighted) *sighting {
	if w == nil {
		return nil
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if s := w.byPath[key]; s != nil && s.done.Load() {
		return s
	}
	return nil
}

// sight calls look the first time that a path is asked for. The stamp is taken before it, so that
// a write in between shows as a change.
func (w *Witness) sight(key sighted, look func(s *sighting)) *sighting {
	w.mutex.Lock()
	s := w.byPath[key]
	if s == nil {
		s = &sighting{sighted: key}
		w.byPath[key], w.all = s, append(w.all, s)
	}
	w.mutex.Unlock()
	s.once.Do(func() {
		now := s.settledStamp()
		s.trusted.Store(now)
		if old := w.earlier.Load().find(key); old != nil && old.hasStamp(now) {
			s.content, s.entries, s.err = old.content, old.entries, old.err
		} else {
			look(s)
		}
		s.done.Store(true)
	})
	return s
}

func (w *Witness) read(path string) ([]byte, error) {
	s := w.sight(sighted{path, false}, func(s *sighting) { s.content, s.err = read(path) })
	return s.content, s.err
}

func (w *Witness) list(dir string, memory *Memory) (Folder, error) {
	s := w.sight(sighted{dir, true}, func(s *sighting) {
		var folder Folder
		folder, s.err = memory.List(dir)
		s.entries = folder.Entries
	})
	return Folder{Path: dir, Entries: s.entries, Unlisted: s.err != nil}, s.err
}

func (w *Witness) holds(path string) bool { return w.find(sighted{path, false}) != nil }

// note keeps only a file's stamp, where that is enough.
func (w *Witness) note(path string) {
	s := &sighting{sighted: sighted{path, false}, unread: true}
	if s.trusted.Store(s.settledStamp()); s.trusted.Load() == nil {
		_, _ = w.read(path)
		return
	}
	s.done.Store(true)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.all = append(w.all, s)
}

// Changed reports whether anything that was read would now read differently.
func (w *Witness) Changed() bool {
	const batch = 256
	w.mutex.Lock()
	all := w.all
	w.mutex.Unlock()
	var changed atomic.Bool
	var next atomic.Int64
	check := func() {
		for start := int(next.Add(batch)) - batch; start < len(all) && !changed.Load(); start = int(next.Add(batch)) - batch {
			if slices.ContainsFunc(all[start:min(start+batch, len(all))], (*sighting).changed) {
				changed.Store(true)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(all)/batch) {
		workers.Go(check)
	}
	check()
	workers.Wait()
	return changed.Load()
}

func (s *sighting) changed() bool {
	// A read that is under way may have begun before the change.
	for !s.done.Load() {
		time.Sleep(time.Microsecond)
	}
	if trusted := s.trusted.Load(); trusted != nil {
		if now, _ := stampOf(s.path); now == *trusted {
			return false
		}
	}
	if s.unread {
		return true
	}
	now, same := s.settledStamp(), false
	if s.isFolder {
		folder, err := List(s.path)
		same = (err == nil) == (s.err == nil) && slices.Equal(folder.Entries, s.entries)
	} else {
		content, err := read(s.path)
		same = (err == nil) == (s.err == nil) && bytes.Equal(content, s.content)
	}
	if same {
		s.trusted.Store(now)
	}
	return !same
}

func (s *sighting) hasStamp(now *stamp) bool {
	trusted := s.trusted.Load()
	return trusted != nil && now != nil && *trusted == *now
}

// settledStamp returns nil unless any later change must give another stamp.
func (s *sighting) settledStamp() *stamp {
	limit := time.Now().Add(-settleTime).UnixNano()
	now, ok := stampOf(s.path)
	if !ok || max(now.mtime, now.ctime) > limit {
		return nil
	}
	if s.isFolder {
		if _, trusted := trustedDevice(s.path); !trusted {
			return nil
		}
	}
	return &now
}
