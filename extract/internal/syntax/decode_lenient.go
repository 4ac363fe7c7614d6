package syntax

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// DecodeLeniently is Decode for showing a file to people. Where Python would refuse the file, it reads it
// as UTF-16 if it starts with that byte order mark, and else as UTF-8, with U+FFFD for bad bytes.
func DecodeLeniently(src []byte) string {
	if text, err := Decode(src); err == nil {
		return text
	}
	if bytes.HasPrefix(src, []byte{0xff, 0xfe}) || bytes.HasPrefix(src, []byte{0xfe, 0xff}) {
		if decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(src); err == nil {
			src = decoded
		}
	}
	return strings.ToValidUTF8(unixLines(strings.TrimPrefix(string(src), "\uFEFF")), "\uFFFD")
}
