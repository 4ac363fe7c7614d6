package stdlib

import (
	"bytes"
	"compress/flate"
	_ "embed" // for the table
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"unsafe"
)

// The format of both files is described in generate/table.py.
var (
	//go:embed table/index.tsv
	index string
	//go:embed table/blocks.bin
	blocks string

	inflated sync.Map // block key to its rows
)

// versionMask has bit 0 for the union of all versions, then a bit for each minor from the oldest.
type versionMask uint32

func maskOf(minor int) versionMask {
	if minor == 0 {
		return 1
	}
	return 2 << (min(max(minor, OldestMinor), NewestMinor) - OldestMinor)
}

// Flags of a module's block.
const (
	flagPackage  = "p"
	flagStubOnly = "s"
	flagOpaque   = "o" // nothing is known of what it holds, submodules included
)

// block is a line of the index: one module's facts, or one shard of the name index.
type block struct {
	key      string
	versions versionMask // none for a shard
	flags    string
	deflated string
}

func parseBlock(line string) block {
	var mask, offset, length string
	var b block
	splitRow(line, &b.key, &mask, &b.flags, &offset, &length)
	b.versions = versionMask(parseHex(mask))
	b.deflated = blocks[parseHex(offset):][:parseHex(length)]
	return b
}

func findBlock(key string) (block, bool) {
	line, ok := findRow(index, key)
	if !ok {
		return block{}, false
	}
	return parseBlock(line), true
}

func (b block) has(flag string) bool { return strings.Contains(b.flags, flag) }

// rows decodes the block on first use.
func (b block) rows() string {
	if text, ok := inflated.Load(b.key); ok {
		return text.(string)
	}
	var rows string
	b.borrowRows(func(borrowed string) { rows = strings.Clone(borrowed) })
	inflated.Store(b.key, rows)
	return rows
}

// inflater is kept between blocks, as its tables are larger than most of them.
type inflater struct {
	reader io.ReadCloser
	text   bytes.Buffer
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// borrowRows decodes the block for use, which must not keep the rows.
func (b block) borrowRows(use func(rows string)) {
	inflater, _ := inflaters.Get().(*inflater)
	defer inflaters.Put(inflater)
	var err error
	if reader, ok := inflater.reader.(flate.Resetter); ok {
		err = reader.Reset(strings.NewReader(b.deflated), nil)
	} else {
		inflater.reader = flate.NewReader(strings.NewReader(b.deflated))
	}
	inflater.text.Reset()
	if err == nil {
		_, err = inflater.text.ReadFrom(inflater.reader)
	}
	if err != nil {
		panic(fmt.Sprintf("stdlib: embedded block %q is damaged: %v", b.key, err))
	}
	use(unsafe.String(unsafe.SliceData(inflater.text.Bytes()), inflater.text.Len()))
}

// rowsFrom returns sorted rows from the first whose first column is not below key.
func rowsFrom(rows, key string) string {
	// Both ends stay at the start of a row, so that a long one is crossed once.
	low, high := 0, len(rows)
	for low < high {
		middle := (low + high) / 2
		start := middle + strings.IndexByte(rows[middle:high], '\n') + 1
		if start == high {
			start = low
		}
		end := start + strings.IndexByte(rows[start:], '\n')
		if first, _, _ := strings.Cut(rows[start:end], "\t"); first < key {
			low = end + 1
		} else {
			high = start
		}
	}
	return rows[low:]
}

// findRow returns the one of the sorted rows whose first column is key.
func findRow(rows, key string) (string, bool) {
	line, _, _ := strings.Cut(rowsFrom(rows, key), "\n")
	first, _, _ := strings.Cut(line, "\t")
	return line, line != "" && first == key
}

// splitRow stores a row's columns. Rows leave off their trailing empty ones.
func splitRow(line string, columns ...*string) {
	line = strings.TrimSuffix(line, "\n")
	for _, column := range columns {
		*column, line, _ = strings.Cut(line, "\t")
	}
}

func parseHex(digits string) int {
	n, err := strconv.ParseInt(digits, 16, 32)
	if err != nil {
		panic(fmt.Sprintf("stdlib: the embedded table is damaged: %v", err))
	}
	return int(n)
}
