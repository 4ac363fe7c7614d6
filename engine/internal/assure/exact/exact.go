// Package exact reads and writes JSON without ever rounding a number.
//
// A value is a tree of map[string]any, []any, string, json.Number, bool and nil. Each number has one
// spelling for its value and its type, so two trees are equal exactly when reflect.DeepEqual says so.
package exact

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"

	"github.com/hc/hc/engine/internal/canon"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 500

// Parse reads one JSON value. It refuses what would make two different texts look alike: a repeated
// key, bytes that are not UTF-8, and half of a surrogate pair. It also refuses NaN and Infinity, and
// a number or a nesting past the limits.
func Parse(text []byte) (any, error) {
	return canon.Reader{MaxDepth: MaxDepth, Lossless: true, Number: Number}.Parse(text)
}

// Marshal returns the canonical form: sorted keys, no spaces, raw UTF-8. Beside a tree it takes whatever
// encoding/json takes. Anything else, such as a NaN, is a fault of the caller, and it panics.
func Marshal(value any) []byte { return write(value, ",", ":") }

// Delivered returns the form that a system is given: as Marshal, with a space after each comma and colon.
func Delivered(value any) []byte { return write(value, ", ", ": ") }

// Digest returns the SHA-256 of the canonical form, in hex.
func Digest(value any) string {
	sum := sha256.Sum256(Marshal(value))
	return hex.EncodeToString(sum[:])
}

func write(value any, comma, colon string) []byte {
	// A struct may hold a tree that is already as deep as Parse allows, so its depth is not checked again.
	reader := canon.Reader{MaxDepth: math.MaxInt, Number: Number}
	text, err := (&canon.Writer{Comma: comma, Colon: colon, Number: appendNumber, Reader: reader}).Append(nil, value)
	if err != nil {
		panic(fmt.Sprintf("not a JSON value: %v", err))
	}
	return text
}

// appendNumber leaves a number that is past the limits as it is.
func appendNumber(out []byte, text string) ([]byte, error) {
	if normal, err := Number(text); err == nil {
		text = string(normal)
	}
	return append(out, text...), nil
}
