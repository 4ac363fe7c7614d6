// Package memo keeps answers that several goroutines work out at once, and that may depend on each other in cycles.
package memo

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/hc/hc/extract/internal/reads"
)

// Stack holds the questions that one goroutine is working on. The zero value is ready.
//
// An answer is shared with other stacks unless working it out ran into a cycle. Such an answer
// depends on where the cycle was entered, so it stays with its stack. That is why neither the
// number of workers nor the choice of files can change a result.
type Stack struct {
	shallow    []unsafe.Pointer
	deep       map[unsafe.Pointer]bool
	depth      int
	private    map[unsafe.Pointer]privateAnswer
	sawPrivate bool
	nesting    int
}

type privateAnswer struct {
	value unsafe.Pointer
	reads *reads.Set
}

// Cell holds one answer, and what it rests on. The zero value is ready.
type Cell[T any] struct {
	value atomic.Pointer[T]
	reads atomic.Pointer[reads.Set]
}

// Peek returns the answer if it is shared already, and else nil.
func (c *Cell[T]) Peek() *T {
	value := c.value.Load()
	if value != nil {
		reads.Note(c.reads.Load())
	}
	return value
}

const (
	// A stack this short is scanned faster than it is hashed.
	shallowStack = 48
	// deepestQuestion keeps a chain of definitions well inside Go's stack.
	deepestQuestion = 50_000
	deepestNesting  = 12
)

func (s *Stack) working(key unsafe.Pointer) bool {
	return slices.Contains(s.shallow, key) || s.depth > shallowStack && s.deep[key]
}

func (s *Stack) push(key unsafe.Pointer) {
	if s.depth++; s.depth <= shallowStack {
		s.shallow = append(s.shallow, key)
		return
	}
	if s.deep == nil {
		s.deep = map[unsafe.Pointer]bool{}
	}
	s.deep[key] = true
}

func (s *Stack) pop(key unsafe.Pointer) {
	if s.depth--; s.depth < shallowStack {
		s.shallow = s.shallow[:s.depth]
	} else {
		delete(s.deep, key)
	}
}

// Descend bounds recursion that no cell does, such as calls made on behalf of calls. Unless it returns false, Ascend must follow.
func (s *Stack) Descend() bool {
	if s.nesting >= deepestNesting {
		return false
	}
	s.nesting++
	return true
}

// Ascend undoes Descend.
func (s *Stack) Ascend() { s.nesting-- }

// Get returns the cell's value, computing it if need be. A cycle gets inCycle.
func Get[T any](s *Stack, cell *Cell[T], inCycle *T, compute func() *T) *T {
	if value := cell.Peek(); value != nil {
		return value
	}
	key := unsafe.Pointer(cell)
	if answer, ok := s.private[key]; ok {
		s.sawPrivate = true
		reads.Note(answer.reads)
		return (*T)(answer.value)
	}
	if s.depth >= deepestQuestion || s.working(key) {
		s.sawPrivate = true
		return inCycle
	}
	sawBefore, nesting := s.sawPrivate, s.nesting
	s.sawPrivate, s.nesting = false, 0
	s.push(key)
	frame := reads.Begin()
	value := compute()
	read := frame.End()
	s.pop(key)
	if s.sawPrivate {
		if s.private == nil {
			s.private = map[unsafe.Pointer]privateAnswer{}
		}
		s.private[key] = privateAnswer{unsafe.Pointer(value), read}
	} else {
		// Whoever else got here first has the same answer, so either set will do.
		if read != nil {
			cell.reads.Store(read)
		}
		if !cell.value.CompareAndSwap(nil, value) {
			value = cell.value.Load()
		}
	}
	s.sawPrivate, s.nesting = s.sawPrivate || sawBefore, nesting
	return value
}

// List is Get for a slice; a cycle gets none.
func List[T any](s *Stack, cell *Cell[[]T], compute func() []T) []T {
	list := Get(s, cell, nil, func() *[]T {
		items := compute()
		return &items
	})
	if list == nil {
		return nil
	}
	return *list
}
