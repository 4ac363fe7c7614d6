// Package canon reads JSON strictly, and writes it in the one form that is hashed: INVARA's, which is
// what Python's json.dumps gives with sorted keys, no spaces and no escaping of non-ASCII text.
package canon

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Raw is JSON that is already canonical.
type Raw string

// Marshal returns the canonical form of a value. A struct goes through encoding/json first, where a
// whole float64 would lose its ".0": give such a field the type Float.
func Marshal(value any) ([]byte, error) { return Append(nil, value) }

// Digest returns the SHA-256 of a value's canonical form, in hex.
func Digest(value any) (string, error) {
	text, err := Marshal(value)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:]), err
}

// Append adds the canonical form of a value to out.
func Append(out []byte, value any) ([]byte, error) { return canonical.Append(out, value) }

var canonical = &Writer{Comma: ",", Colon: ":", Number: appendNumber, Reader: Reader{MaxDepth: maxDepth}}

// Writer writes JSON with sorted keys and raw UTF-8.
type Writer struct {
	Comma, Colon string
	// Number spells a json.Number.
	Number func(out []byte, text string) ([]byte, error)
	// Reader reads back what encoding/json makes of a value that is no tree.
	Reader Reader
}

// Append adds a value to out.
func (w *Writer) Append(out []byte, value any) (_ []byte, err error) {
	switch value := value.(type) {
	case nil:
		return append(out, "null"...), nil
	case bool:
		return strconv.AppendBool(out, value), nil
	case string:
		return AppendString(out, value), nil
	case Raw:
		return append(out, value...), nil
	case int:
		return strconv.AppendInt(out, int64(value), 10), nil
	case int64:
		return strconv.AppendInt(out, value, 10), nil
	case float64:
		return appendFloat(out, value)
	case json.Number:
		return w.Number(out, string(value))
	case []any:
		out = append(out, '[')
		for i := 0; i < len(value) && err == nil; i++ {
			out, err = w.Append(w.separated(out, i), value[i])
		}
		return append(out, ']'), err
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			if out, err = w.Append(append(AppendString(w.separated(out, i), key), w.Colon...), value[key]); err != nil {
				return nil, err
			}
		}
		return append(out, '}'), nil
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	tree, err := w.Reader.Parse(text)
	if err != nil {
		return nil, err
	}
	return w.Append(out, tree)
}

func (w *Writer) separated(out []byte, index int) []byte {
	if index > 0 {
		return append(out, w.Comma...)
	}
	return out
}

// AppendString adds a quoted string to out. Bytes that are not UTF-8 become U+FFFD.
func AppendString(out []byte, text string) []byte {
	const special, escaped = "\"\\\b\f\n\r\t", `"\bfnrt`
	text, out = strings.ToValidUTF8(text, "\uFFFD"), append(out, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c >= ' ' && c != '"' && c != '\\':
			out = append(out, c)
		case strings.IndexByte(special, c) >= 0:
			out = append(out, '\\', escaped[strings.IndexByte(special, c)])
		default:
			out = fmt.Appendf(out, `\u%04x`, c)
		}
	}
	return append(out, '"')
}

func appendNumber(out []byte, text string) ([]byte, error) {
	switch {
	case text == "-0":
		return append(out, '0'), nil
	case !strings.ContainsAny(text, ".eE"):
		return append(out, text...), nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil, fmt.Errorf("the number %.40s is out of range", text)
	}
	return appendFloat(out, number)
}

func appendFloat(out []byte, number float64) ([]byte, error) {
	switch size := math.Abs(number); {
	case math.IsNaN(number) || math.IsInf(number, 0):
		return nil, fmt.Errorf("JSON has no number %v", number)
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.AppendFloat(out, number, 'e', -1, 64), nil
	case number == math.Trunc(number):
		return append(strconv.AppendFloat(out, number, 'f', -1, 64), ".0"...), nil
	}
	return strconv.AppendFloat(out, number, 'f', -1, 64), nil
}

// Float is a number that stays fractional in JSON, even when it is whole.
type Float float64

// MarshalJSON writes the canonical form.
func (f Float) MarshalJSON() ([]byte, error) { return appendFloat(nil, float64(f)) }
