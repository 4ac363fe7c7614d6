// Package reads tracks the facts about the disk on which each answer rests, and keeps answers between runs for as long as
// their facts hold.
//
// Work notes each fact that it uses, and the set behind each shared answer that it takes. The notes go to the goroutine's
// innermost open Frame, so the code in between passes nothing along.
package reads

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/petermattis/goid"
)

// Question is about the disk, and can be put again in a later run.
type Question struct {
	Kind Kind
	// File is set if the answer depends on nothing but that file's content.
	File, Key string
}

// Kind says what is asked. The askers define all but these.
type Kind string

const (
	// Content is all of a file.
	Content Kind = "content"
	// Positions is the same, but matters only to an answer that cites lines.
	Positions Kind = "positions"
)

// Fact is the answer to a question.
type Fact struct {
	Question
	// Content is the digest of File.
	Content uint64
	// Digest gives that of the answer, and is called only if the fact is to be kept. It is nil if any change to File counts.
	Digest func() uint64
}

// Set is some facts. It never changes, and nil is the empty one.
type Set struct {
	fact  *Fact
	parts []*Set
	// These serve a Save.
	epoch, index uint32
}

// Of returns the set of one fact.
func Of(fact Fact) *Set { return &Set{fact: &fact} }

// Facts calls visit once for each fact of the set.
func (s *Set) Facts(visit func(*Fact)) {
	seen := map[*Set]bool{nil: true}
	for todo := []*Set{s}; len(todo) > 0; {
		s, todo = todo[len(todo)-1], todo[:len(todo)-1]
		if !seen[s] {
			if seen[s], todo = true, append(todo, s.parts...); s.fact != nil {
				visit(s.fact)
			}
		}
	}
}

// tracking stays off in a process that keeps no answers, which then pays nothing.
var tracking atomic.Bool

// Track turns tracking on for good. Answers that were worked out before have no sets.
func Track() { tracking.Store(true) }

// recorder holds the notes of one goroutine's open frames.
type recorder struct {
	notes []*Set
	// start is where the innermost frame's notes begin.
	start int
	// noted has where a set was last put in notes, and joined some recent unions. Both are indexed by a hash, and forget.
	noted  [1 << 9]int32
	joined [1 << 10]*Set
}

var (
	recorders = sync.Pool{New: func() any { return new(recorder) }}
	// open has, by a goroutine's id, those that have a frame open.
	open      [256]atomic.Pointer[[]opened]
	openMutex sync.Mutex
)

type opened struct {
	goroutine int64
	*recorder
}

func current() *recorder {
	id := goid.Get()
	if bucket := open[uint8(id)].Load(); bucket != nil {
		for _, each := range *bucket {
			if each.goroutine == id {
				return each.recorder
			}
		}
	}
	return nil
}

// setCurrent takes nil to end the goroutine's recording.
func setCurrent(r *recorder) {
	id := goid.Get()
	openMutex.Lock()
	defer openMutex.Unlock()
	var bucket []opened
	if old := open[uint8(id)].Load(); old != nil {
		bucket = slices.DeleteFunc(slices.Clone(*old), func(each opened) bool { return each.goroutine == id })
	}
	if r != nil {
		bucket = append(bucket, opened{id, r})
	}
	open[uint8(id)].Store(&bucket)
}

func hash(s *Set) uint64 { return uint64(uintptr(unsafe.Pointer(s))) * 0x9E3779B97F4A7C15 }

// Note says that the work at hand rests on a set.
func Note(s *Set) {
	if s != nil {
		current().note(s)
	}
}

func (r *recorder) note(s *Set) {
	if r != nil && s != nil && !r.hasNoted(s) {
		r.noted[hash(s)>>(64-9)], r.notes = int32(len(r.notes)), append(r.notes, s)
	}
}

func (r *recorder) hasNoted(s *Set) bool {
	at := int(r.noted[hash(s)>>(64-9)])
	return r.start <= at && at < len(r.notes) && r.notes[at] == s
}

// Frame gathers the notes that its goroutine makes between Begin and End.
// Those of a frame that a panic leaves open go to the one around it.
type Frame struct {
	recorder     *recorder
	start, outer int
	isOutermost  bool
}

// Begin opens a frame.
func Begin() (f Frame) {
	if !tracking.Load() {
		return f
	}
	if f.recorder = current(); f.recorder == nil {
		f.recorder, f.isOutermost = recorders.Get().(*recorder), true
		setCurrent(f.recorder)
	}
	r := f.recorder
	f.start, f.outer, r.start = len(r.notes), r.start, len(r.notes)
	return f
}

// End returns what the frame's work rests on. The frame around it rests on that too.
func (f Frame) End() *Set {
	s := f.close()
	if !f.isOutermost {
		f.recorder.note(s)
	}
	return s
}

func (f Frame) close() *Set {
	r := f.recorder
	if r == nil {
		return nil
	}
	s := r.join(r.notes[f.start:])
	clear(r.notes[f.start:])
	r.notes, r.start = r.notes[:f.start], f.outer
	if f.isOutermost {
		setCurrent(nil)
		recorders.Put(r)
	}
	return s
}

// join makes a new set only if it must: most answers rest on just what one other does, or on what a neighbour does.
func (r *recorder) join(parts []*Set) *Set {
	switch {
	case len(parts) == 0:
		return nil
	case len(parts) == 1:
		return parts[0]
	case len(parts) == 2 && parts[1].has(parts[0]):
		return parts[1]
	case len(parts) == 2 && parts[0].has(parts[1]):
		return parts[0]
	}
	var sum uint64
	for _, part := range parts {
		sum += hash(part)
	}
	recent := &r.joined[sum>>(64-10)]
	if *recent == nil || !slices.Equal((*recent).parts, parts) {
		*recent = &Set{parts: slices.Clone(parts)}
	}
	return *recent
}

func (s *Set) has(part *Set) bool { return slices.Contains(s.parts[:min(len(s.parts), 8)], part) }

// During returns what some work rests on.
func During(work func()) (s *Set) {
	frame := Begin()
	defer func() { s = frame.End() }()
	work()
	return nil
}

// Apart does work whose notes are dropped, because one fact stands for them all.
func Apart(work func()) {
	defer Begin().close()
	work()
}

// IsNoted reports whether the innermost frame is known to have the set already.
func IsNoted(s *Set) bool {
	r := current()
	return r != nil && r.hasNoted(s)
}

// Union joins sets.
func Union(sets ...*Set) *Set {
	return &Set{parts: slices.DeleteFunc(slices.Clone(sets), func(s *Set) bool { return s == nil })}
}
