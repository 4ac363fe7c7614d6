package reads

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// A piece of a record is five counts, and then the lists of subjects, facts, unions and entries. Only the build that wrote one reads it.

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
	size := 0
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
			unionNumbers[string(unions[start:])], size = number, size+len(numbers)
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
	for _, count := range []int{len(subjectNumbers) - 1, len(factNumbers), len(unionNumbers), size, len(g.entries)} {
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

// decode adds a piece to the graph, and returns its keys. It keeps parts of the data, and adds no entry if that is faulty.
func (g *graph) decode(data []byte) (keys []string) {
	r := &reader{data: data}
	subjects, facts, unions, parts, entries := r.count(), r.count(), r.count(), r.count(), r.count()
	firstSubject, firstFact, firstUnion := len(g.subjects), len(g.facts), len(g.unions)
	// The room is for the piece that follows, and for this run's own.
	g.subjects, g.facts, g.unions = slices.Grow(g.subjects, subjects+subjects/8), slices.Grow(g.facts, facts+facts/8), slices.Grow(g.unions, unions+unions/8)
	for range subjects {
		g.subjects = append(g.subjects, subject{r.text(), r.digest(), r.digest()})
	}
	for range facts {
		f := fact{Kind(r.text()), uint32(r.below(subjects + 1)), r.text(), r.digest()}
		if f.subject != 0 {
			f.subject += uint32(firstSubject - 1)
		}
		g.facts = append(g.facts, f)
	}
	all, limits, shifts := make([]ref, 0, parts), [2]int{facts, 0}, [2]ref{ref(2 * firstFact), ref(2 * firstUnion)}
	for limits[1] = 0; limits[1] < unions && !r.faulty; limits[1]++ {
		start, part := len(all), ref(0)
		for range r.count() {
			part += ref(r.below(1 << 31))
			r.faulty = r.faulty || part.index() >= limits[part&1]
			all = append(all, part+shifts[part&1])
		}
		g.unions = append(g.unions, all[start:len(all):len(all)])
	}
	places := make([][2]entry, entries)
	for i := range places {
		keys = append(keys, r.text())
		for place := range places[i] {
			if value := r.take(r.count()); len(value) > 0 {
				tagged := r.below(2 * unions)
				places[i][place] = entry{value, uint32(firstUnion + tagged>>1), tagged&1 == 1}
			}
		}
	}
	if r.faulty {
		g.unions = g.unions[:firstUnion]
		return nil
	}
	for i, key := range keys {
		g.entries[key] = &places[i]
	}
	return keys
}
