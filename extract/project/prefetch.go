package project

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/hc/hc/extract/project/internal/disk"
)

// Store keeps bytes between runs. Load gives back exactly what was stored, or nothing.
type Store interface {
	Load(kind, key string) ([]byte, bool)
	Store(kind, key string, value []byte)
}

const listingsKind = "folders"

// rootWalk is the walk of the root, which may start before anything needs it.
type rootWalk struct {
	once   sync.Once
	tree   tree
	memory *disk.Memory
	// needed is closed when a caller waits for the walk, which until then keeps to one core.
	needed    chan struct{}
	abandoned atomic.Bool
}

// Prefetch starts listing the project's folders on another core, in case Files is called.
// It changes no answer and saves nothing. Call stop when done with the project.
func (p *Project) Prefetch() (stop func()) {
	go p.root.once.Do(p.walkRoot)
	return func() { p.root.abandoned.Store(true) }
}

func (p *Project) walkRoot() {
	if store := p.opts.Store; store != nil {
		p.root.memory = disk.Recall(p.Root, time.Now(), func() []byte {
			listings, _ := store.Load(listingsKind, p.Root)
			return listings
		})
	}
	w := walker{folders: p.folders, top: p.Root, memory: p.root.memory, needed: p.root.needed, abandoned: &p.root.abandoned}
	p.root.tree = w.walkVisible(p.folders.inheritedRules(p.Root))
}

// takeRootWalk may be called once.
func (p *Project) takeRootWalk() tree {
	close(p.root.needed)
	p.root.once.Do(p.walkRoot)
	if p.root.abandoned.Load() {
		return p.walkFolder(p.Root, p.folders.inheritedRules(p.Root))
	}
	if listings := p.root.memory.Updated(); listings != nil {
		p.opts.Store.Store(listingsKind, p.Root, listings)
	}
	t := p.root.tree
	p.root.tree, p.root.memory = tree{}, nil
	return t
}
