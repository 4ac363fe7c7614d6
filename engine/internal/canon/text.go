package canon

import (
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a file as UTF-8. It takes UTF-8, and UTF-16 with a byte order mark, as PowerShell writes it.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	for offset := 0; err == nil && offset < len(text); {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size == 1 {
			return nil, fmt.Errorf("%s: not UTF-8; save the file as UTF-8", exactly(text, offset))
		}
		offset += size
	}
	return text, err
}
