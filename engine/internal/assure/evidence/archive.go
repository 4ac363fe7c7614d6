package evidence

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"io"

	"github.com/hc/hc/engine/internal/ledger"
)

// The limits of a package. All are checked before anything is expanded.
const (
	mostEntries  = 16
	mostFile     = 256 << 20
	mostExpanded = 512 << 20
	// mostRatio holds for a member that expands to more than ratioFrom bytes.
	mostRatio = 200
	ratioFrom = 1 << 20
)

type member struct {
	name    string
	content []byte
}

func damaged(format string, arguments ...any) error {
	return ledger.Refuse("bad_package", format, arguments...)
}

func tooLarge(format string, arguments ...any) error {
	return ledger.Refuse("package_too_large", format, arguments...)
}

// pack never returns an archive that unpack would refuse.
func pack(members []member) ([]byte, error) {
	archive, err := zipped(members, flate.DefaultCompression)
	if err != nil {
		return nil, err
	}
	if _, err = open(bytes.NewReader(archive), int64(len(archive))); err == nil {
		return archive, nil
	}
	// Repetitive output looks like a bomb. Without back references, nothing shrinks more than eightfold.
	if archive, err = zipped(members, flate.HuffmanOnly); err == nil {
		_, err = open(bytes.NewReader(archive), int64(len(archive)))
	}
	return archive, err
}

func zipped(members []member, level int) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	writer.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, level) })
	for _, m := range members {
		out, err := writer.Create(m.name)
		if err == nil {
			_, err = out.Write(m.content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

// checkEnd reads the record that ends a zip, as archive/zip would read a directory of any length.
func checkEnd(file io.ReaderAt, size int64) error {
	const locatorSize, endSize, mostDirectory = 20, 22, 64 << 10
	tail := make([]byte, locatorSize+endSize)
	if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil || !bytes.HasPrefix(tail[locatorSize:], []byte("PK\x05\x06")) {
		return damaged("it is not a zip file, or is cut short, or has something after its end")
	}
	end, order := tail[locatorSize:], binary.LittleEndian
	entries, length, start := order.Uint16(end[10:]), int64(order.Uint32(end[12:])), int64(order.Uint32(end[16:]))
	switch {
	case bytes.HasPrefix(tail, []byte("PK\x06\x07")):
		return damaged("it uses ZIP64")
	case entries > mostEntries || length > mostDirectory:
		return tooLarge("it has %d entries, and hc's packages have at most %d; INVARA's cannot be inspected", entries, mostEntries)
	case start+length != size-endSize:
		return damaged("its directory is not where it says")
	}
	return nil
}

func usesZip64(extra []byte) bool {
	for len(extra) >= 4 {
		if binary.LittleEndian.Uint16(extra) == 1 {
			return true
		}
		extra = extra[min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:]))):]
	}
	return false
}

func open(file io.ReaderAt, size int64) ([]*zip.File, error) {
	if size > mostFile {
		return nil, tooLarge("the package is over %d MiB", mostFile>>20)
	} else if err := checkEnd(file, size); err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, damaged("%v", err)
	}
	var expanded uint64
	for _, entry := range archive.File {
		switch expanded += entry.UncompressedSize64; {
		case usesZip64(entry.Extra):
			return nil, damaged("it uses ZIP64")
		case expanded > mostExpanded:
			return nil, tooLarge("the package expands to over %d MiB", mostExpanded>>20)
		case entry.UncompressedSize64 > max(ratioFrom, mostRatio*min(entry.CompressedSize64, uint64(size))):
			return nil, tooLarge("%.80q expands more than %d times", entry.Name, mostRatio)
		}
	}
	return archive.File, nil
}

func unpack(file io.ReaderAt, size int64) ([]member, error) {
	entries, err := open(file, size)
	if err != nil {
		return nil, err
	}
	var members []member
	for _, entry := range entries {
		var content []byte
		// The reader fails past the size that the directory gives.
		reader, err := entry.Open()
		if err == nil {
			content, err = io.ReadAll(reader)
		}
		if err != nil {
			return nil, damaged("%.80q: %v", entry.Name, err)
		}
		members = append(members, member{entry.Name, content})
	}
	return members, nil
}
