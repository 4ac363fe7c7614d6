package python

import (
	"golang.org/x/text/encoding"

	"github.com/hc/hc/extract/internal/syntax"
)

// DeclaredEncoding returns the codec that a file's coding line names, or "" for UTF-8. The table is nil for
// "ascii", and for a codec that hc cannot read.
func DeclaredEncoding(text string) (name string, table encoding.Encoding) {
	return syntax.DeclaredEncoding(text)
}
