package index

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/python"
)

// Kinds of fact about the project's index.
const (
	hasFact     reads.Kind = "index has"
	filesFact   reads.Kind = "index files"
	importsFact reads.Kind = "index imports"
)

func (g *Group) note(kind reads.Kind, word python.Word) {
	if g.Tracked {
		q := reads.Question{Kind: kind, Key: string(binary.BigEndian.AppendUint32(nil, uint32(word)))}
		reads.Note(reads.Of(reads.Fact{Question: q, Digest: func() uint64 { return g.Answer(q) }}))
	}
}

// Answer returns the digest of the answer to a question that a group once noted.
func (g *Group) Answer(q reads.Question) uint64 {
	word := python.Word(binary.BigEndian.Uint32([]byte(q.Key)))
	var sum uint64
	switch q.Kind {
	case hasFact:
		return uint64(g.count(word, 1))
	case filesFact:
		g.search(word, func(file int) bool {
			sum += xxhash.Sum64String(g.paths[file])
			return true
		})
	default:
		for _, name := range g.Imports() {
			sum += xxhash.Sum64String(name)
		}
	}
	return sum
}

// Digest changes with any file's path or words. For an installed package, that one fact stands for every search.
func (g *Group) Digest() (sum uint64) {
	for i, path := range g.paths {
		sum += xxhash.Sum64String(path) * (xxhash.Sum64(g.summaries[i]) | 1)
	}
	return sum
}
