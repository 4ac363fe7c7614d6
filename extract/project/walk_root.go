package project

import (
	"time"

	"github.com/hc/hc/extract/project/internal/disk"
)

// Store keeps bytes between runs. Load gives back exactly what was stored, or nothing.
type Store interface {
	Load(kind, key string) ([]byte, bool)
	Store(kind, key string, value []byte)
}

const listingsKind = "folders"

// walkRoot lists the project's files, reusing the listings of folders that have not changed.
func (p *Project) walkRoot() tree {
	w, store := walker{folders: p.folders, top: p.Root}, p.opts.Store
	if p.opts.SpareShared && p.IsShared() {
		var top tree
		w.read(visit{p.Root, p.folders.inheritedRules(p.Root)}, nil, &top)
		return top
	}
	if store != nil {
		w.memory = disk.Recall(p.Root, time.Now(), func() []byte {
			listings, _ := store.Load(listingsKind, p.Root)
			return listings
		})
	}
	t := w.walkVisible(p.folders.inheritedRules(p.Root))
	if listings := w.memory.Updated(); listings != nil {
		store.Store(listingsKind, p.Root, listings)
	}
	return t
}
