package cache

import (
	"os"
	"path/filepath"
)

const (
	// Searching other packs pays only for this many unknown files; one edit must stay cheap.
	minFilesForOtherPacks = 8
	maxOtherPacks         = 64

	// indexBytesPerFile is how much index is worth reading to save one summary.
	indexBytesPerFile = 32 << 10
)

// otherPacks finds summaries by content in the recently used packs of other groups.
type otherPacks struct {
	byContent map[uint64]packedEntry
	files     []*os.File
}

type packedEntry struct {
	entry *entry
	file  *os.File
}

func (c *Cache) openOtherPacks(ownPack string, unknownFiles int) *otherPacks {
	d := &otherPacks{byContent: map[uint64]packedEntry{}}
	budget := unknownFiles * indexBytesPerFile
	for _, stored := range c.storedFiles(c.buildPrefix()) {
		if len(d.files) == maxOtherPacks {
			break
		}
		if ext := filepath.Ext(stored.path); ext != packExtension && ext != deltaExtension ||
			stored.path == ownPack || stored.path == deltaOf(ownPack) {
			continue
		}
		// If the pack is replaced between these two steps, the summaries fail their checksums.
		entries := c.readIndex(stored.path, budget)
		if len(entries) == 0 {
			continue
		}
		file, _, ok := openRegular(stored.path)
		if !ok {
			continue
		}
		d.files = append(d.files, file)
		budget -= int(entries[0].offset)
		for i := range entries {
			if e := &entries[i]; e.offset+e.summarySize() <= stored.size {
				d.byContent[e.content] = packedEntry{e, file}
			}
		}
	}
	return d
}

// find returns nil if no pack has an intact summary of the content.
func (d *otherPacks) find(content uint64) *entry {
	found, ok := d.byContent[content]
	if !ok {
		return nil
	}
	e := *found.entry
	if e.length != nilSummary {
		e.summary = make([]byte, e.length)
	}
	if _, err := found.file.ReadAt(e.summary, e.offset); err != nil || !e.intact() {
		return nil
	}
	return &e
}

func (d *otherPacks) close() {
	for _, file := range d.files {
		_ = file.Close()
	}
}
