package project

import (
	"sync"

	"github.com/hc/hc/extract/project/internal/disk"
)

// memo computes one value per key, once. A computation may ask for other keys.
type memo[V any] struct {
	cells sync.Map
}

type cell[V any] struct {
	once  sync.Once
	value V
}

func (m *memo[V]) get(key string, compute func() V) V {
	stored, ok := m.cells.Load(key)
	if !ok {
		stored, _ = m.cells.LoadOrStore(key, new(cell[V]))
	}
	c := stored.(*cell[V])
	c.once.Do(func() { c.value = compute() })
	return c.value
}

// folders caches listings, so that a folder reads the same for a whole run.
type folders struct {
	view       *disk.View
	sealed     *Sealed
	sealedRoot string
	listings   memo[disk.Folder]
}

// list returns an empty listing for a folder that is missing or unreadable.
func (f *folders) list(dir string) disk.Folder {
	return f.listings.get(dir, func() disk.Folder {
		folder, _ := f.view.List(dir)
		return folder
	})
}

func (f *folders) remember(folder disk.Folder) {
	f.listings.get(folder.Path, func() disk.Folder { return folder })
}

func (f *folders) isPackage(dir string) bool {
	return isPackage(f.list(dir))
}

func isPackage(folder disk.Folder) bool {
	return folder.Has("__init__.py", "__init__.pyi")
}
