package disk

import (
	"encoding/binary"
	"strings"
	"sync"
	"time"
)

const (
	// settleTime covers the coarsest clock: within it, a second change can leave the times as the first set them.
	settleTime = 3 * time.Second
	// fewFolders cost less to list again than to save.
	fewFolders = 32
)

// stamp changes with a file's content, with the names in a folder, and with permissions.
type stamp struct {
	device, inode uint64
	mtime, ctime  int64
}

func (s stamp) appendTo(data []byte) []byte {
	for _, number := range [...]uint64{s.device, s.inode, uint64(s.mtime), uint64(s.ctime)} {
		data = binary.LittleEndian.AppendUint64(data, number)
	}
	return data
}

const stampSize = 32

// Memory lists the folders below one top, and reuses an earlier run's listing of each one whose stamp
// is unchanged. It is safe for concurrent use. A nil *Memory remembers nothing.
//
// A record is a stamp, then for each entry its kind (never 0), its name and a slash, and then a NUL.
type Memory struct {
	device  uint64
	settled int64             // a stamp with a later time is not saved
	saved   map[string]string // records by their stamps

	mutex  sync.Mutex
	reused []string
	fresh  []byte
	listed int // the number of records in fresh
}

// Recall decodes what Updated gave. It returns nil where a stamp cannot be trusted to show each change.
func Recall(top string, now time.Time, load func() []byte) *Memory {
	device, ok := trustedDevice(top)
	if !ok {
		return nil
	}
	records := string(load())
	const usualRecordSize = 64
	m := &Memory{device: device, settled: now.Add(-settleTime).UnixNano(), saved: make(map[string]string, len(records)/usualRecordSize)}
	for len(records) > stampSize {
		end := stampSize + strings.IndexByte(records[stampSize:], 0)
		if end < stampSize {
			break
		}
		m.saved[records[:stampSize]], records = records[:end+1], records[end+1:]
	}
	m.reused = make([]string, 0, len(m.saved))
	return m
}

// List is the package's List.
func (m *Memory) List(dir string) (Folder, error) {
	if m == nil {
		return List(dir)
	}
	s, ok := stampOf(dir)
	if !ok || s.device != m.device || max(s.mtime, s.ctime) > m.settled {
		return List(dir)
	}
	var key [stampSize]byte
	if record, ok := m.saved[string(s.appendTo(key[:0]))]; ok {
		m.mutex.Lock()
		m.reused = append(m.reused, record)
		m.mutex.Unlock()
		return Folder{Path: dir, Entries: decodeEntries(record[stampSize : len(record)-1])}, nil
	}
	folder, err := List(dir)
	// In between, the path may have come to name another folder.
	if after, _ := stampOf(dir); err == nil && after == s {
		m.note(s, folder.Entries)
	}
	return folder, err
}

func decodeEntries(text string) []Entry {
	entries := make([]Entry, 0, strings.Count(text, "/"))
	for len(text) > 1 {
		entry := Entry{Kind: Kind(text[0])}
		entry.Name, text, _ = strings.Cut(text[1:], "/")
		entries = append(entries, entry)
	}
	return entries
}

func (m *Memory) note(s stamp, entries []Entry) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.fresh = s.appendTo(m.fresh)
	for _, entry := range entries {
		m.fresh = append(append(append(m.fresh, byte(entry.Kind)), entry.Name...), '/')
	}
	m.fresh = append(m.fresh, 0)
	m.listed++
}

// Updated returns the listings to save, or nil if too few are new to be worth it. Call it last.
func (m *Memory) Updated() []byte {
	if m == nil || m.listed < fewFolders {
		return nil
	}
	data := m.fresh
	for _, record := range m.reused {
		data = append(data, record...)
	}
	return data
}
