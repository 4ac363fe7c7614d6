package infer

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Evaluator answers questions about a World, on one goroutine.
//
// Answers are shared between evaluators unless working them out ran into a cycle. Such an answer
// depends on where the cycle was entered, so it stays with its evaluator. That is why neither the
// number of workers nor the choice of files can change a result.
type Evaluator struct {
	*session
	// mode is thorough when attributes are read with their overrides in subclasses and their
	// stores in other files. That searches the project, so it is for lookups that have failed.
	mode mode
}

type mode uint8

const (
	quick mode = iota
	thorough
)

type session struct {
	world      *World
	byMode     [2]Evaluator
	stack      []unsafe.Pointer
	deep       map[unsafe.Pointer]bool
	depth      int
	private    map[unsafe.Pointer]unsafe.Pointer
	sawPrivate bool
	// nesting counts calls made on behalf of calls, which no memo bounds.
	nesting int
}

// NewEvaluator returns an evaluator that has seen no cycle yet.
func (w *World) NewEvaluator() *Evaluator {
	s := &session{world: w}
	s.byMode = [2]Evaluator{{s, quick}, {s, thorough}}
	return &s.byMode[quick]
}

func (e *Evaluator) quick() *Evaluator { return &e.byMode[quick] }

// Thorough returns the evaluator that also weighs subclasses and stores from elsewhere.
func (e *Evaluator) Thorough() *Evaluator { return &e.byMode[thorough] }

const (
	shallowStack = 48
	// deepestQuestion keeps a chain of definitions well inside Go's stack.
	deepestQuestion = 50_000
)

func (s *session) working(key unsafe.Pointer) bool {
	for _, each := range s.stack {
		if each == key {
			return true
		}
	}
	return s.depth > shallowStack && s.deep[key]
}

func (s *session) push(key unsafe.Pointer) {
	if s.depth++; s.depth <= shallowStack {
		s.stack = append(s.stack, key)
		return
	}
	if s.deep == nil {
		s.deep = map[unsafe.Pointer]bool{}
	}
	s.deep[key] = true
}

func (s *session) pop(key unsafe.Pointer) {
	if s.depth--; s.depth < shallowStack {
		s.stack = s.stack[:s.depth]
	} else {
		delete(s.deep, key)
	}
}

// remember returns the cell's value, computing it if need be. A cycle gets inCycle.
func remember[T any](e *Evaluator, cell *atomic.Pointer[T], inCycle *T, compute func() *T) *T {
	if value := cell.Load(); value != nil {
		return value
	}
	s, key := e.session, unsafe.Pointer(cell)
	if value, ok := s.private[key]; ok {
		s.sawPrivate = true
		return (*T)(value)
	}
	if s.depth >= deepestQuestion || s.working(key) {
		s.sawPrivate = true
		return inCycle
	}
	sawBefore, nesting := s.sawPrivate, s.nesting
	s.sawPrivate, s.nesting = false, 0
	s.push(key)
	value := compute()
	s.pop(key)
	switch {
	case s.sawPrivate:
		if s.private == nil {
			s.private = map[unsafe.Pointer]unsafe.Pointer{}
		}
		s.private[key] = unsafe.Pointer(value)
	case !cell.CompareAndSwap(nil, value):
		value = cell.Load()
	}
	s.sawPrivate, s.nesting = s.sawPrivate || sawBefore, nesting
	return value
}

// rememberList is remember for a slice; a cycle gets none.
func rememberList[T any](e *Evaluator, cell *atomic.Pointer[[]T], compute func() []T) []T {
	list := remember(e, cell, nil, func() *[]T {
		items := compute()
		return &items
	})
	if list == nil {
		return nil
	}
	return *list
}

// registry hands out one value for each key.
type registry[K comparable, V any] struct {
	mutex  sync.RWMutex
	values map[K]*V
}

func (r *registry[K, V]) peek(key K) *V {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return r.values[key]
}

// get returns the key's value, made by create (or new, if that is nil) on first use.
func (r *registry[K, V]) get(key K, create func() *V) *V {
	value := r.peek(key)
	if value != nil {
		return value
	}
	if create == nil {
		value = new(V)
	} else {
		value = create()
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if first := r.values[key]; first != nil {
		return first
	}
	if r.values == nil {
		r.values = map[K]*V{}
	}
	r.values[key] = value
	return value
}
