package reads

import (
	"maps"
	"slices"
	"sync"
)

// Disk answers questions about the project as it is now. It is safe for concurrent use.
type Disk interface {
	// Stamp returns a number that any change to the file since this run began would alter, or 0.
	Stamp(path string) uint64
	// Answer returns the digest that a Fact would have.
	Answer(Question) uint64
	// Each calls work for every index below count, on all the workers.
	Each(count int, work func(i int))
}

// Record holds values from earlier runs, each with the facts that it rests on.
//
// A key has two places: one for the files on the disk, and one for files that are laid over them, as an old revision's are.
// Either may serve any run.
//
// It is stored in two pieces, each complete in itself, so that a small change writes little: the base, and the recent values, which hide the base's.
type Record struct {
	graph
	disk     Disk
	overlaid bool
	// now has what has been found out about each subject, and holds about each fact.
	now   []subjectNow
	holds []verdict
	asked map[string]bool
	// recent has the keys of the recent piece.
	recent map[string]bool
	fresh  []freshEntry
}

// graph is what is stored. A union comes after its parts.
type graph struct {
	subjects []subject
	facts    []fact
	unions   [][]ref
	entries  map[string]*[2]entry
}

// subject is one content of a file. Number 0 is that of the facts that are not about one file.
type subject struct {
	path           string
	content, stamp uint64
}

type fact struct {
	kind    Kind
	subject uint32
	key     string
	digest  uint64
}

// ref is twice the number of a fact, or one more than twice that of a union.
type ref uint32

func (r ref) isUnion() bool { return r&1 == 1 }
func (r ref) index() int    { return int(r >> 1) }

// entry has no value if its place is free.
type entry struct {
	value      []byte
	union      uint32
	citesLines bool
}

type freshEntry struct {
	key   string
	entry entry
	reads *Set
}

type subjectNow struct {
	seen           bool
	content, stamp uint64
}

// verdict says how far facts hold, least first.
type verdict uint8

const (
	unknown verdict = iota
	broken
	linesMoved
	intact
)

// Open reads what Save gave. Anything else is an empty record.
func Open(base, recent []byte, disk Disk, overlaid bool) *Record {
	r := &Record{graph: graph{subjects: make([]subject, 1), entries: map[string]*[2]entry{}}, disk: disk, overlaid: overlaid, asked: map[string]bool{}, recent: map[string]bool{}}
	r.decode(base)
	for _, key := range r.decode(recent) {
		r.recent[key] = true
	}
	r.now, r.holds = make([]subjectNow, len(r.subjects)), make([]verdict, len(r.facts))
	return r
}

func (r *Record) place() int {
	if r.overlaid {
		return 1
	}
	return 0
}

// Lookup returns each key's value, or nil where none still holds.
func (r *Record) Lookup(keys []string) [][]byte {
	values := make([][]byte, len(keys))
	for _, place := range []int{r.place(), 1 - r.place()} {
		candidates, reached := make([]entry, len(keys)), make([]bool, len(r.unions))
		for i, key := range keys {
			if r.asked[key] = true; values[i] == nil && r.entries[key] != nil && r.entries[key][place].value != nil {
				candidates[i] = r.entries[key][place]
				reached[candidates[i].union] = true
			}
		}
		verdicts := r.judge(reached)
		for i, e := range candidates {
			if e.value != nil && (verdicts[e.union] == intact || verdicts[e.union] == linesMoved && !e.citesLines) {
				values[i] = e.value
			}
		}
	}
	return values
}

// judge returns the verdict on some unions.
func (r *Record) judge(reached []bool) []verdict {
	var facts, subjects []int
	for union, parts := range slices.Backward(r.unions) {
		if !reached[union] {
			continue
		}
		for _, part := range parts {
			if i := part.index(); part.isUnion() {
				reached[i] = true
			} else if r.holds[i] == unknown {
				r.holds[i], facts = broken, append(facts, i)
				if s := r.facts[i].subject; s != 0 && !r.now[s].seen {
					r.now[s].seen, subjects = true, append(subjects, int(s))
				}
			}
		}
	}
	r.inBatches(subjects, func(i int) {
		was, now := r.subjects[i], &r.now[i]
		if now.stamp, now.content = r.disk.Stamp(was.path), was.content; now.stamp == 0 || now.stamp != was.stamp {
			now.content = r.disk.Answer(Question{Kind: Content, File: was.path})
		}
	})
	r.inBatches(facts, func(i int) { r.holds[i] = r.check(r.facts[i]) })
	verdicts := make([]verdict, len(r.unions))
	for union, parts := range r.unions {
		if !reached[union] {
			continue
		}
		least := intact
		for _, part := range parts {
			if part.isUnion() {
				least = min(least, verdicts[part.index()])
			} else {
				least = min(least, r.holds[part.index()])
			}
		}
		verdicts[union] = least
	}
	return verdicts
}

func (r *Record) inBatches(items []int, work func(item int)) {
	const size = 64
	r.disk.Each((len(items)+size-1)/size, func(batch int) {
		for _, item := range items[batch*size : min(len(items), (batch+1)*size)] {
			work(item)
		}
	})
}

func (r *Record) check(f fact) verdict {
	switch was := r.subjects[f.subject]; {
	case f.subject != 0 && r.now[f.subject].content == was.content:
		return intact
	case f.kind == Positions:
		return linesMoved
	case f.kind != Content && r.disk.Answer(Question{f.kind, was.path, f.key}) == f.digest:
		return intact
	default:
		return broken
	}
}

// Put adds a value, which must not be empty. With citesLines, it holds only while the lines that were looked up stay where they are.
func (r *Record) Put(key string, value []byte, read *Set, citesLines bool) {
	r.fresh = append(r.fresh, freshEntry{key, entry{value: value, citesLines: citesLines}, read})
}

// numbering guards the numbers that a Save writes into sets.
var numbering struct {
	sync.Mutex
	epoch uint32
}

// Save returns the piece to write, or nil if none is worth it. After a new base, the recent piece is empty. Save ends the record's use.
// Of the keys that were not looked up, a base leaves out those that are no longer wanted.
func (r *Record) Save(isWanted func(key string) bool) (data []byte, isBase bool) {
	isOutdated := r.refresh()
	if len(r.fresh) == 0 && !isOutdated {
		return nil, false
	}
	old := len(r.facts)
	digests := r.addFresh()
	const recentShare = 8
	isBase = isOutdated || len(r.recent) > len(r.entries)/recentShare
	maps.DeleteFunc(r.entries, func(key string, _ *[2]entry) bool {
		return isBase && !r.asked[key] && !isWanted(key) || !isBase && !r.recent[key]
	})
	used := r.flatten()
	var pending []int
	for i, digest := range digests {
		if used[old+i] && digest != nil {
			pending = append(pending, i)
		}
	}
	r.inBatches(pending, func(i int) { r.facts[old+i].digest = digests[i]() })
	r.inBatches(r.unstamped(), func(i int) { r.subjects[i].stamp = r.disk.Stamp(r.subjects[i].path) })
	return r.encode(used), isBase
}

// unstamped lists the subjects that this run read for itself.
func (r *Record) unstamped() (subjects []int) {
	for i := len(r.now); i < len(r.subjects); i++ {
		subjects = append(subjects, i)
	}
	return subjects
}

// refresh moves each fact that survived an edit to the new content, so that no later run has to ask it again.
// It reports whether so many files have changed, or got stamps, that a new base pays.
func (r *Record) refresh() bool {
	if r.overlaid {
		return false
	}
	const many = 32
	restamped, successors, moved := 0, map[uint32]uint32{}, map[uint32]bool{}
	for i, now := range r.now {
		switch was := &r.subjects[i]; {
		case !now.seen:
		case now.content != was.content:
			successors[uint32(i)], r.subjects = uint32(len(r.subjects)), append(r.subjects, subject{path: was.path, content: now.content})
		case now.stamp != was.stamp && now.stamp != 0:
			was.stamp = now.stamp
			restamped++
		}
	}
	for i, f := range r.facts {
		if next, changed := successors[f.subject]; changed && r.holds[i] == intact {
			r.facts[i].subject, moved[next] = next, true
		}
	}
	return restamped >= many || len(moved) >= many
}

// addFresh puts this run's values and sets into the graph, and returns how to get the digest of each new fact.
func (r *Record) addFresh() (digests []func() uint64) {
	numbering.Lock()
	defer numbering.Unlock()
	numbering.epoch++
	subjects := map[subject]uint32{{}: 0}
	var add func(s *Set) ref
	add = func(s *Set) ref {
		if s.epoch == numbering.epoch {
			return ref(s.index)
		}
		if f := s.fact; f != nil {
			about := subject{path: f.File, content: f.Content}
			if _, known := subjects[about]; !known {
				subjects[about], r.subjects = uint32(len(r.subjects)), append(r.subjects, about)
			}
			s.index, r.facts, digests = uint32(2*len(r.facts)), append(roomy(r.facts), fact{kind: f.Kind, subject: subjects[about], key: f.Key}), append(roomy(digests), f.Digest)
		} else {
			parts := make([]ref, len(s.parts))
			for i, part := range s.parts {
				parts[i] = add(part)
			}
			s.index, r.unions = uint32(2*len(r.unions)+1), append(roomy(r.unions), parts)
		}
		s.epoch = numbering.epoch
		return ref(s.index)
	}
	for _, fresh := range r.fresh {
		fresh.entry.union = uint32(add(Union(fresh.reads)).index())
		if r.entries[fresh.key] == nil {
			r.entries[fresh.key] = new([2]entry)
		}
		// What an edit displaces is likely to be the old revision's.
		places := r.entries[fresh.key]
		if places[1].value == nil {
			places[1] = places[0]
		}
		places[r.place()], r.recent[fresh.key] = fresh.entry, true
	}
	return digests
}

// roomy doubles a full slice. append grows a long one by a quarter, and so leaves four times its size in garbage.
func roomy[T any](items []T) []T {
	if len(items) < cap(items) {
		return items
	}
	return slices.Grow(items, len(items))
}
