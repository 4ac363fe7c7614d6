package python

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/extract/internal/syntax"
)

// Word is the hash of a name in a role. Collisions only ever make a name look better known.
type Word uint32

// WordOf returns the hash of a name in a role.
func WordOf(role Role, name string) Word {
	return Word(uint32(xxhash.Sum64String(name)) + uint32(role)*0x9E3779B1)
}

// Summary tells, without parsing a file again, whether it can matter to a failed lookup.
// It is a count, that many sorted words, and the top-level packages imported, joined by spaces.
type Summary []byte

// Len returns the number of words.
func (s Summary) Len() int {
	if len(s) < 4 {
		return 0
	}
	return int(binary.LittleEndian.Uint32(s))
}

// Word returns one word.
func (s Summary) Word(i int) Word { return Word(binary.LittleEndian.Uint32(s[4+4*i:])) }

// Has reports whether the file has the word.
func (s Summary) Has(word Word) bool {
	n := s.Len()
	if n == 0 {
		return false
	}
	// Hashes are spread evenly, so a word lies near its share of the way.
	i := int(uint64(word) * uint64(n) >> 32)
	for i > 0 && s.Word(i) > word {
		i--
	}
	for i < n-1 && s.Word(i) < word {
		i++
	}
	return s.Word(i) == word
}

// Imports returns the top-level packages that the file imports, joined by spaces.
func (s Summary) Imports() []byte { return s[min(len(s), 4+4*s.Len()):] }

// Summarize parses a file and returns its summary.
func Summarize(src []byte) Summary {
	var summary Summary
	err := syntax.Skim(src, func(t *syntax.Tree) { summary = SummarizeTree(t) })
	if err == nil {
		return summary
	}
	if tree := salvaged(src, err); tree != nil {
		return SummarizeTree(tree)
	}
	return new(summarizer).encode()
}

var summarizers = sync.Pool{New: func() any { return new(summarizer) }}

// SummarizeTree returns the summary of a file that is already parsed.
func SummarizeTree(t *syntax.Tree) Summary {
	s, _ := summarizers.Get().(*summarizer)
	defer summarizers.Put(s)
	s.tree, s.words, s.imports = t, s.words[:0], nil
	for i := range t.Nodes {
		s.node(syntax.ID(i))
	}
	scanWrites(t, s.write)
	for _, damage := range t.Damage {
		for _, name := range damage.Members {
			s.add(Stranded, name)
		}
	}
	s.tree = nil
	return s.encode()
}

type summarizer struct {
	tree    *syntax.Tree
	words   []Word
	imports []string
}

func (s *summarizer) add(role Role, name string) { s.words = append(s.words, WordOf(role, name)) }

func (s *summarizer) encode() Summary {
	slices.Sort(s.words)
	words := slices.Compact(s.words)
	slices.Sort(s.imports)
	imports := strings.Join(slices.Compact(s.imports), " ")
	out := binary.LittleEndian.AppendUint32(make([]byte, 0, 4+4*len(words)+len(imports)), uint32(len(words)))
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, uint32(word))
	}
	return append(out, imports...)
}
