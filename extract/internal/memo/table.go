package memo

import (
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/reads"
)

// Table hands out one value for each key. The zero value is ready.
type Table[K comparable, V any] struct {
	mutex   sync.RWMutex
	entries map[K]entry[V]
}

type entry[V any] struct {
	value *V
	reads *reads.Set
}

// Peek returns the key's value, or nil if it has none yet.
func (t *Table[K, V]) Peek(key K) *V {
	t.mutex.RLock()
	found := t.entries[key]
	t.mutex.RUnlock()
	reads.Note(found.reads)
	return found.value
}

// Get returns the key's value, made by create (or new, if that is nil) on first use.
func (t *Table[K, V]) Get(key K, create func() *V) *V {
	made := entry[V]{value: t.Peek(key)}
	switch {
	case made.value != nil:
		return made.value
	case create == nil:
		made.value = new(V)
	default:
		frame := reads.Begin()
		made.value = create()
		made.reads = frame.End()
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if first := t.entries[key]; first.value != nil {
		reads.Note(first.reads)
		return first.value
	}
	if t.entries == nil {
		t.entries = map[K]entry[V]{}
	}
	t.entries[key] = made
	return made.value
}

// Once is sync.OnceValue for an answer that rests on the disk.
func Once[T any](compute func() T) func() T {
	once := sync.OnceValues(func() (value T, read *reads.Set) {
		read = reads.During(func() { value = compute() })
		return value, read
	})
	return func() T {
		value, read := once()
		reads.Note(read)
		return value
	}
}

// Slot lets one package keep its answers about an object of a package that does not import it.
type Slot struct{ value atomic.Value }

// In returns what a slot holds, which is a zero T at first.
func In[T any](slot *Slot) *T {
	if slot.value.Load() == nil {
		slot.value.CompareAndSwap(nil, new(T))
	}
	return slot.value.Load().(*T)
}
