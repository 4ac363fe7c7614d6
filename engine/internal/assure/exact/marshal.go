package exact

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hc/hc/engine/internal/canon"
)

// Marshal returns the canonical form: sorted keys, no spaces, raw UTF-8. Beside a tree it takes whatever
// encoding/json takes. Anything else, such as a NaN, is a fault of the caller, and it panics.
func Marshal(value any) []byte { return style{",", ":"}.append(nil, value) }

// Delivered returns the form that a system is given: as Marshal, with a space after each comma and colon.
func Delivered(value any) []byte { return style{", ", ": "}.append(nil, value) }

// Digest returns the SHA-256 of the canonical form, in hex.
func Digest(value any) string {
	sum := sha256.Sum256(Marshal(value))
	return hex.EncodeToString(sum[:])
}

type style struct{ comma, colon string }

func (s style) append(out []byte, value any) []byte {
	switch value := value.(type) {
	case nil, bool, string, int, int64, float64, canon.Raw:
		return must(canon.Append(out, value))
	case json.Number:
		if normal, err := Number(string(value)); err == nil {
			value = normal
		}
		return append(out, value...)
	case []any:
		out = append(out, '[')
		for i, item := range value {
			out = s.append(s.separated(out, i), item)
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			out = s.append(append(canon.AppendString(s.separated(out, i), key), s.colon...), value[key])
		}
		return append(out, '}')
	}
	// A struct may hold a tree that is already as deep as Parse allows, so its depth is not checked again.
	const unlimited = -1 << 30
	return s.append(out, must((&parser{must(json.Marshal(value))}).value(unlimited)))
}

func (s style) separated(out []byte, index int) []byte {
	if index > 0 {
		return append(out, s.comma...)
	}
	return out
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("not a JSON value: %v", err))
	}
	return value
}
