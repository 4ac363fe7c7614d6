package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hc/hc/extract/notebook"
)

var errIrregular = errors.New("not a regular file")

// checkSize refuses a file that is too large to read.
func checkSize(path string, size int64) error {
	most := int64(16 << 20)
	if notebook.IsName(path) {
		most = notebook.MaxBytes
	}
	if size > most {
		return fmt.Errorf("larger than %d MiB", most>>20)
	}
	return nil
}

// read refuses a file that is too large, or that could block.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errIrregular
	}
	if err := checkSize(path, info.Size()); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// ReadText reads a text file from the disk itself.
func ReadText(path string) (string, error) { return (*View)(nil).ReadText(path) }

// Cause strips the operation and path from a file system error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Decode turns UTF-8, UTF-16 (with or without a byte order mark) or Latin-1 into UTF-8 with
// line feeds.
func Decode(data []byte) string {
	var text string
	if order := utf16Order(data); order != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	} else {
		text = decodeBytes(bytes.TrimPrefix(data, []byte("\ufeff")))
	}
	text = strings.TrimLeft(text, "\ufeff")
	text = strings.TrimSuffix(text, "\x1a") // the end-of-file mark of DOS tools
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func decodeBytes(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	runes := make([]rune, len(data))
	for i, b := range data {
		runes[i] = rune(b)
	}
	return string(runes)
}

// utf16Order returns nil for anything but UTF-16. Without a mark, the zero halves of ASCII
// characters give the order away.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return binary.BigEndian
	}
	sample := data[:min(len(data), 1024)]
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case max(zeros[0], zeros[1]) <= len(sample)/8:
		return nil
	case zeros[1] > zeros[0]:
		return binary.LittleEndian
	}
	return binary.BigEndian
}
