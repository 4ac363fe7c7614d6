package cache

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// A pack is a header, an index and the summaries, with little-endian numbers:
//
//	header   magic (8 bytes), checksum of the index (8), length of the index (8)
//	index    for each entry: size, mtime, ctime, inode, content, checksum of the summary (8 each),
//	         length of the summary (4), length of the name (4), the name
//
// The index has its own checksum so that another group can search it without reading the rest.
const (
	packMagic      = "hcpack1\n"
	headerSize     = 24
	fixedEntrySize = 56

	// nilSummary stands for the length of a summary that is nil rather than empty.
	nilSummary = 1<<32 - 1

	packExtension  = ".pack"
	deltaExtension = ".delta" // the same format, holding the entries that differ from the pack's
)

// entry is what is known about one source file.
type entry struct {
	name     string // relative to the group
	stamp    stamp
	content  uint64
	checksum uint64 // of the summary
	offset   int64  // of the summary in its pack
	length   uint32
	summary  []byte // set once the pack's body is read, and unchecked until intact is asked
}

func (e *entry) setSummary(summary []byte) {
	e.summary, e.checksum, e.length = summary, xxhash.Sum64(summary), uint32(len(summary))
	if summary == nil {
		e.length = nilSummary
	}
}

func (e *entry) summarySize() int64 {
	if e.length == nilSummary {
		return 0
	}
	return int64(e.length)
}

func (e *entry) intact() bool {
	return int64(len(e.summary)) == e.summarySize() && xxhash.Sum64(e.summary) == e.checksum
}

func (e *entry) encodedSize() int { return fixedEntrySize + len(e.name) + len(e.summary) }

func deltaOf(pack string) string { return strings.TrimSuffix(pack, packExtension) + deltaExtension }

// checksum binds data to the build, so that a file copied from another build is a miss.
func checksum(build uint64, data []byte) uint64 { return xxhash.Sum64(data) ^ build }

func encodePack(build uint64, entries []*entry) []byte {
	le := binary.LittleEndian
	data := make([]byte, headerSize, headerSize+totalSize(entries))
	for _, e := range entries {
		for _, number := range [...]uint64{
			uint64(e.stamp.size), uint64(e.stamp.mtime), uint64(e.stamp.ctime), e.stamp.inode, e.content, e.checksum,
		} {
			data = le.AppendUint64(data, number)
		}
		data = le.AppendUint32(le.AppendUint32(data, e.length), uint32(len(e.name)))
		data = append(data, e.name...)
	}
	copy(data, packMagic)
	le.PutUint64(data[8:], checksum(build, data[headerSize:]))
	le.PutUint64(data[16:], uint64(len(data)-headerSize))
	for _, e := range entries {
		data = append(data, e.summary...)
	}
	return data
}

func totalSize(entries []*entry) int {
	size := 0
	for _, e := range entries {
		size += e.encodedSize()
	}
	return size
}

// indexEnd returns where a pack's index ends, or 0 if the header is bad or puts it past limit.
func indexEnd(header []byte, limit int) int {
	if len(header) < headerSize || limit < headerSize || string(header[:len(packMagic)]) != packMagic {
		return 0
	}
	length := binary.LittleEndian.Uint64(header[16:])
	if length > uint64(limit-headerSize) {
		return 0
	}
	return headerSize + int(length)
}

// decodePack returns nil if the index is damaged. The summaries point into data, and those that
// lie past its end stay unset.
func decodePack(build uint64, data []byte) []entry {
	le := binary.LittleEndian
	end := indexEnd(data, len(data))
	if end == 0 || checksum(build, data[headerSize:end]) != le.Uint64(data[8:]) {
		return nil
	}
	names := string(data[:end]) // one allocation for all of them
	entries := make([]entry, 0, end/(fixedEntrySize+16))
	offset := int64(end)
	for at := headerSize; at < end; {
		fixed := data[at:end]
		if len(fixed) < fixedEntrySize || int64(le.Uint32(fixed[52:])) > int64(len(fixed)-fixedEntrySize) {
			return nil
		}
		start := at + fixedEntrySize
		at = start + int(le.Uint32(fixed[52:]))
		e := entry{
			name:     names[start:at],
			stamp:    stamp{int64(le.Uint64(fixed)), int64(le.Uint64(fixed[8:])), int64(le.Uint64(fixed[16:])), le.Uint64(fixed[24:])},
			content:  le.Uint64(fixed[32:]),
			checksum: le.Uint64(fixed[40:]),
			length:   le.Uint32(fixed[48:]),
			offset:   offset,
		}
		offset += e.summarySize()
		if offset <= int64(len(data)) && e.length != nilSummary {
			e.summary = data[e.offset:offset:offset]
		}
		entries = append(entries, e)
	}
	return entries
}
