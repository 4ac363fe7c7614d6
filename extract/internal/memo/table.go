package memo

import (
	"sync"
	"sync/atomic"
)

// Table hands out one value for each key. The zero value is ready.
type Table[K comparable, V any] struct {
	mutex  sync.RWMutex
	values map[K]*V
}

// Peek returns the key's value, or nil if it has none yet.
func (t *Table[K, V]) Peek(key K) *V {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	return t.values[key]
}

// Get returns the key's value, made by create (or new, if that is nil) on first use.
func (t *Table[K, V]) Get(key K, create func() *V) *V {
	value := t.Peek(key)
	if value != nil {
		return value
	}
	if create == nil {
		value = new(V)
	} else {
		value = create()
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if first := t.values[key]; first != nil {
		return first
	}
	if t.values == nil {
		t.values = map[K]*V{}
	}
	t.values[key] = value
	return value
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
