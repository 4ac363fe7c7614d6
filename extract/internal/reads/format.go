package reads

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// A record is four counted lists: subjects, facts, unions and entries. Only the build that wrote one reads it.

type writer []byte

func (w *writer) number(n uint32) { *w = binary.AppendUvarint(*w, uint64(n)) }
func (w *writer) digest(n uint64) { *w = binary.LittleEndian.AppendUint64(*w, n) }

func (w *writer) text(s string) {
	w.number(uint32(len(s)))
	*w = append(*w, s...)
}

// encode writes the used facts and the unions that are not nil, each only once.
func (g *graph) encode(used []bool) []byte {
	var subjects, facts, unions, entries writer
	subjectNumbers, factNumbers, unionNumbers := map[subject]uint32{{}: 0}, make(map[fact]uint32, len(used)/2), map[string]uint32{}
	newSubject, newRef := make([]uint32, len(g.subjects)), make([]uint32, 2*max(len(g.facts), len(g.unions)))
	for i, f := range g.facts {
		if !used[i] {
			continue
		}
		if s := g.subjects[f.subject]; f.subject != 0 && newSubject[f.subject] == 0 {
			if subjectNumbers[s] == 0 {
				subjectNumbers[s] = uint32(len(subjectNumbers))
				subjects.text(s.path)
				subjects.digest(s.content)
				subjects.digest(s.stamp)
			}
			newSubject[f.subject] = subjectNumbers[s]
		}
		f.subject = newSubject[f.subject]
		number, known := factNumbers[f]
		if !known {
			number = uint32(len(factNumbers))
			factNumbers[f] = number
			facts.text(string(f.kind))
			facts.number(f.subject)
			facts.text(f.key)
			facts.digest(f.digest)
		}
		newRef[2*i] = 2 * number
	}
	var numbers []uint32
	for i, parts := range g.unions {
		if parts == nil {
			continue
		}
		numbers = numbers[:0]
		for _, part := range parts {
			numbers = append(numbers, newRef[part])
		}
		slices.Sort(numbers)
		numbers = slices.Compact(numbers)
		start, last := len(unions), uint32(0)
		unions.number(uint32(len(numbers)))
		for _, number := range numbers {
			unions.number(number - last)
			last = number
		}
		number, known := unionNumbers[string(unions[start:])]
		if known {
			unions = unions[:start]
		} else {
			number = uint32(len(unionNumbers))
			unionNumbers[string(unions[start:])] = number
		}
		newRef[2*i+1] = 2*number + 1
	}
	for key, places := range g.entries {
		entries.text(key)
		for _, e := range places {
			if entries.text(string(e.value)); e.value != nil && e.citesLines {
				entries.number(newRef[2*e.union+1])
			} else if e.value != nil {
				entries.number(newRef[2*e.union+1] - 1)
			}
		}
	}
	var counts writer
	for _, count := range []int{len(subjectNumbers) - 1, len(factNumbers), len(unionNumbers), len(g.entries)} {
		counts.number(uint32(count))
	}
	return slices.Concat(counts, subjects, facts, unions, entries)
}

// reader gives zeros once the data has proved faulty.
type reader struct {
	data   []byte
	faulty bool
}

func (r *reader) take(size int) []byte {
	if r.faulty = r.faulty || size > len(r.data); r.faulty {
		return nil
	}
	taken := r.data[:size:size]
	r.data = r.data[size:]
	return taken
}

// below reads a number that must be less than a limit.
func (r *reader) below(limit int) int {
	n, size := binary.Uvarint(r.data)
	if r.faulty = r.faulty || size <= 0 || n >= uint64(limit); r.faulty {
		return 0
	}
	r.data = r.data[size:]
	return int(n)
}

// count reads the length of a list whose items take at least a byte each.
func (r *reader) count() int { return r.below(len(r.data)) }

func (r *reader) text() string {
	data := r.take(r.count())
	return unsafe.String(unsafe.SliceData(data), len(data))
}

func (r *reader) digest() uint64 {
	if data := r.take(8); data != nil {
		return binary.LittleEndian.Uint64(data)
	}
	return 0
}

// decode keeps parts of the data.
func decode(data []byte) graph {
	r := &reader{data: data}
	g := graph{subjects: make([]subject, 1+r.count()), facts: make([]fact, r.count()), unions: make([][]ref, r.count())}
	keys := r.count()
	for i := range g.subjects[1:] {
		g.subjects[i+1] = subject{r.text(), r.digest(), r.digest()}
	}
	for i := range g.facts {
		g.facts[i] = fact{Kind(r.text()), uint32(r.below(len(g.subjects))), r.text(), r.digest()}
	}
	for i := range g.unions {
		g.unions[i] = make([]ref, r.count())
		var part ref
		for j := range g.unions[i] {
			part += ref(r.below(1 << 31))
			g.unions[i][j] = part
			r.faulty = r.faulty || part.isUnion() && part.index() >= i || !part.isUnion() && part.index() >= len(g.facts)
		}
	}
	g.entries = make(map[string]*[2]entry, keys)
	for range keys {
		key, places := r.text(), new([2]entry)
		for i := range places {
			if value := r.take(r.count()); len(value) > 0 {
				tagged := r.below(2 * len(g.unions))
				places[i] = entry{value, uint32(tagged >> 1), tagged&1 == 1}
			}
		}
		g.entries[key] = places
	}
	if r.faulty {
		return graph{subjects: make([]subject, 1), entries: map[string]*[2]entry{}}
	}
	return g
}
