package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hc/hc/engine/internal/canon"
)

// hasher hashes the rows of one table, with the order of their keys worked out once.
type hasher struct {
	members []member
	buffer  []byte
}

// member is one column, as it enters the hashed object.
type member struct {
	column int
	key    string
	// opening is the text before its value.
	opening        string
	isTime, isJSON bool
}

func newHasher(t *Table) *hasher {
	h := &hasher{}
	for i, column := range t.Columns {
		m := member{column: i, key: column, isTime: strings.HasSuffix(column, "_at")}
		if t.embedsJSON {
			m.key, m.isJSON = strings.CutSuffix(column, "_json")
		}
		m.opening = `,"` + m.key + `":`
		h.members = append(h.members, m)
	}
	slices.SortFunc(h.members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	h.members[0].opening = "{" + h.members[0].opening[1:]
	return h
}

// hash takes embedded JSON as it is stored, which both INVARA and hc do in canonical form. It refuses
// each value that could change without changing the hashed bytes.
func (h *hasher) hash(r Record) (_ string, err error) {
	if len(r.values) != len(h.members) {
		return "", fmt.Errorf("a row has %d values, not %d", len(h.members), len(r.values))
	}
	out := append(h.buffer[:0], r.PrevHash...)
	for _, m := range h.members {
		out = append(out, m.opening...)
		value := r.values[m.column]
		text, isText := value.(string)
		_, isTime := value.(float64)
		switch {
		case m.isTime && isTime:
			if out, err = canon.Append(out, value); err != nil {
				return "", err
			}
		case m.isTime || !isText || !utf8.ValidString(text):
			return "", fmt.Errorf("%s has the wrong type", m.key)
		case !m.isJSON:
			out = canon.AppendString(out, text)
		case h.mayStraddle(text) && !json.Valid([]byte(text)):
			return "", fmt.Errorf("%s is not JSON", m.key)
		default:
			out = append(out, text...)
		}
	}
	h.buffer = append(out, '}')
	sum := sha256.Sum256(h.buffer)
	return hex.EncodeToString(sum[:]), nil
}

// mayStraddle says if JSON holds the text that separates two columns of JSON, so that a piece could
// have been moved from one to the other. It spares parsing every row.
func (h *hasher) mayStraddle(text string) bool {
	return slices.ContainsFunc(h.members[1:], func(m member) bool { return m.isJSON && strings.Contains(text, m.opening) })
}

// fault says why a row cannot follow the chain so far, or returns "".
func (h *hasher) fault(r Record, before Chain) string {
	if r.PrevHash != before.Head || r.Seq != int64(before.Count)+1 {
		return "chain break"
	}
	if hash, err := h.hash(r); err == nil && hash == r.Hash {
		return ""
	}
	return "hash mismatch"
}
